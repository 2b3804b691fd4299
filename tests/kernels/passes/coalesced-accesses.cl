/*!
# Coalescing tells uniform, contiguous, strided and gathered accesses apart.
[test]
global_size: 64
local_size: 64
arg_in: 0 buffer int[192] repeat 1 2
arg_out: 1 buffer int[64] repeat 4 5
expect_report: global load, uniform
expect_report: global load, strided
expect_report: global load, gathered
expect_report: global store, contiguous
!*/
kernel void k(global const int *in, global int *out) {
    size_t i = get_global_id(0);
    out[i] = in[0] + in[3 * i] + in[i * i % 64 | 1];
}
