/*!
[test]
global_size: 1
arg_in: 0 buffer int[1] 7
arg_out: 0 buffer int[1] 7
arg_in: 1 buffer int[1] 8
!*/
kernel void k(global int *out, global int *other) {
    other[((long)out - (long)other) / 4] = 1;
    //^ out-of-bounds access: write of 4 bytes at offset * of global argument 'other' *
}
