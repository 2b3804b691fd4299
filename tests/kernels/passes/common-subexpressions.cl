/*!
# A value that is written twice is computed once.
[test]
global_size: 64
local_size: 64
arg_in: 0 buffer float[64] repeat 4 9
arg_out: 1 buffer float[64] repeat 4 9
expect_ir: 1 times = square_root
!*/
kernel void k(global const float *in, global float *out) {
    float x = in[get_global_id(0)];
    out[get_global_id(0)] = sqrt(x) * sqrt(x);
}
