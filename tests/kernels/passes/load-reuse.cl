/*!
# With no store between them, two loads of one place are one.
[test]
global_size: 64
local_size: 64
arg_in: 0 buffer int[64] repeat 2 3
arg_out: 1 buffer int[64] repeat 4 9
expect_ir: 1 times = load global
!*/
kernel void k(global const int *in, global int *out) {
    size_t i = get_global_id(0);
    out[i] = in[i] * in[i];
}
