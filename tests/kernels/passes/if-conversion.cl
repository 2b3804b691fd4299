/*!
# A short branch becomes a select.
[test]
global_size: 64
local_size: 64
arg_in: 0 buffer int[64] repeat -3 4
arg_out: 1 buffer int[64] repeat -2 28
expect_ir: 1 times = select
expect_ir: 0 times .y
!*/
kernel void k(global const int *in, global int *out) {
    int x = in[get_global_id(0)], y;
    if (x < 0)
        y = x + 1;
    else
        y = x * 7;
    out[get_global_id(0)] = y;
}
