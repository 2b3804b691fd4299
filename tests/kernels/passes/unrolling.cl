/*!
# A short loop with a known trip count is unrolled in full.
[test]
global_size: 64
local_size: 64
arg_in: 0 buffer float[64] repeat 256 6561
arg_out: 1 buffer float[64] repeat 2 3
expect_ir: 3 times = square_root
!*/
kernel void k(global const float *in, global float *out) {
    float x = in[get_global_id(0)];
    for (int i = 0; i < 3; i++)
        x = sqrt(x);
    out[get_global_id(0)] = x;
}
