/*!
# An early return becomes an arm of an IF, and then a select.
[test]
global_size: 64
local_size: 64
arg_in: 0 buffer int[64] repeat -3 4
arg_out: 1 buffer int[64] repeat 0 28
expect_ir: 1 times = select
expect_ir: 0 times block
!*/
int scaled(int x) {
    if (x < 0)
        return 0;
    return x * 7;
}

kernel void k(global const int *in, global int *out) {
    out[get_global_id(0)] = scaled(in[get_global_id(0)]);
}
