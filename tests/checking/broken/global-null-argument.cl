/*!
[test]
global_size: 1
arg_out: 0 buffer int[4] any
arg_in: 1 buffer int[1] NULL
!*/
kernel void k(global int *out, global int *in) {
    out[0] = in[2];
    //^ out-of-bounds access: read of 4 bytes at offset 8 of global argument 'in' (a null pointer) *
}
