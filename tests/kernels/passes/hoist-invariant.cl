/*!
# What no iteration changes is computed before the loops.
[test]
global_size: 64
local_size: 64
arg_in: 0 buffer float[64] repeat 1 2
arg_out: 1 buffer float[64] repeat 3 6
arg_in: 2 float 9
expect_ir: = square_root ... loop
expect_ir: 0 times loop ... = square_root
!*/
kernel void k(global const float *in, global float *out, float factor) {
    out[get_global_id(0)] = in[get_global_id(0)] * sqrt(factor);
}
