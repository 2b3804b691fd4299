/*!
# The lanes' copies of an array are interleaved, so a uniform index is contiguous.
[test]
global_size: 64
local_size: 64
arg_in: 0 buffer int[64] repeat 2 3
arg_out: 1 buffer int[64] repeat 8 12
arg_in: 2 int 5
expect_report: private load, contiguous
expect_report: private store, contiguous
!*/
kernel void k(global const int *in, global int *out, int count) {
    int x = in[get_global_id(0)], multiples[40];
    for (int i = 0; i < count; i++)
        multiples[i] = x * i;
    out[get_global_id(0)] = multiples[count - 1];
}
