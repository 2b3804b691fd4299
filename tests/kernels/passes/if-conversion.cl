/*!
# A short branch becomes a select. This one is uniform, or coalescing would make a select too.
[test]
global_size: 64
local_size: 64
arg_in: 0 buffer int[64] repeat -3 4
arg_out: 1 buffer int[64] repeat -21 28
arg_in: 2 int 1
expect_ir: 1 times = select
expect_ir: 0 times .y
!*/
kernel void k(global const int *in, global int *out, int mode) {
    int x = in[get_global_id(0)], y;
    if (mode < 0)
        y = x + 1;
    else
        y = x * 7;
    out[get_global_id(0)] = y;
}
