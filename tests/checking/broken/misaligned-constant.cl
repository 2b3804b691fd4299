/*!
[test]
global_size: 1
arg_out: 0 buffer int[4] any
arg_in: 1 buffer int[4] 1 2 3 4
!*/
kernel void k(global int *out, constant char *bytes) {
    out[0] = *(constant int *)(bytes + 3);
    //^ misaligned access: read of 4 bytes at offset 3 of constant argument 'bytes' *
}
