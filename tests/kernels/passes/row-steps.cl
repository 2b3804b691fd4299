/*!
# The lanes span several short rows, and each register still loads neighbours.
[test]
dimensions: 2
global_size: 8 8
local_size: 4 8
arg_in: 0 buffer int[64] repeat 1 2 3 4 5 6 7 8
arg_out: 1 buffer int[64] repeat 1 2 3 4 5 6 7 8
arg_in: 2 int 8
expect_ir: 2 times row_step=4
!*/
kernel void k(global const int *in, global int *out, int width) {
    int i = get_global_id(1) * width + get_global_id(0), x = in[i];
    barrier(CLK_GLOBAL_MEM_FENCE);
    out[i] = x;
}
