/*!
# The components of a vector load as one record.
[test]
global_size: 64
local_size: 64
arg_in: 0 buffer int[256] repeat 1 2 3 4
arg_out: 1 buffer int[64] repeat 14
expect_report: global load, as records: 4
expect_ir: 4 times field=
!*/
kernel void k(global const int4 *in, global int *out) {
    int4 v = in[get_global_id(0)];
    out[get_global_id(0)] = v.x * v.y + v.z * v.w;
}
