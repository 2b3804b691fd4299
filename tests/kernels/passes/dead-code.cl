/*!
# A value that nothing uses is not computed.
[test]
global_size: 64
local_size: 64
arg_in: 0 buffer float[64] repeat 4 9
arg_out: 1 buffer float[64] repeat 5 10
expect_ir: 0 times square_root
!*/
kernel void k(global const float *in, global float *out) {
    float x = in[get_global_id(0)], unused = sqrt(x);
    out[get_global_id(0)] = x + 1;
}
