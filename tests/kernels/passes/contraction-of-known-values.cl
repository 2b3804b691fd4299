/*!
[test]
global_size: 1
arg_out: 0 buffer int[3] 1 1 1
arg_in: 1 buffer float[2] 0.1 10
!*/

float less_one(float a, float b) { return a * b - 1.0f; }

/* Whether an operation is fused does not depend on how much the compiler knows of its operands. */
kernel void k(global int *out, global const float *in)
{
    float step = 0.1f, n = 10.0f, loaded = in[0] * in[1] - 1.0f;
    out[0] = step * n - 1.0f == loaded;
    out[1] = less_one(0.1f, 10.0f) == loaded;
    out[2] = mad(0.1f, 10.0f, -1.0f) == loaded;
}
