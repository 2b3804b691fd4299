/*!
[test]
global_size: 4
local_size: 4
arg_out: 0 buffer int[4] 0 5 6 7
arg_in: 1 buffer int[4] 5 6 7 8
!*/
/* A refused read gives zero. */
kernel void k(global int *out, global const int *in) {
    int i = get_global_id(0);
    out[i] = in[i - 1];
    //^ out-of-bounds access: read of 4 bytes at offset -4 of global argument 'in' (16 bytes)
    //+ by work-item 0 *
}
