/*!
# A uint index may wrap, so only 32-bit offsets show that it is contiguous.
[test]
global_size: 64
local_size: 64
arg_in: 0 buffer int[66] repeat 1 2
arg_out: 1 buffer int[64] repeat 2 1
arg_in: 2 uint 1
expect_report: global load, contiguous
!*/
kernel void k(global const int *in, global int *out, uint first) {
    out[get_global_id(0)] = in[(uint)get_global_id(0) + first];
}
