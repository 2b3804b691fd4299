/*!
[test]
global_size: 4
arg_in: 0 buffer float[4] -1 0.5 1.5 9
arg_out: 1 buffer float8[4] \
  0 -4 0 0 0.5 -1 0 0 \
  0.5 11 0 0.15625 0.5 0.5 1 0.5 \
  1 21 1 0.84375 1.5 1 1 1.5 \
  1 96 1 1 9 1 1 2
!*/

/* Scalar arguments are also given beside vectors. */
kernel void k(global const float *in, global float8 *out)
{
    float x = in[get_global_id(0)];
    out[get_global_id(0)] =
        (float8)(clamp(x, 0.0f, 1.0f), mix(6.0f, 16.0f, x), step(1.0f, x), smoothstep(0.0f, 2.0f, x),
                 max((float2)(0, x), 0.5f).y, min((double3)x, 1.0).z, step(0.5f, (float4)x).w,
                 clamp((float16)x, 0.0f, 2.0f).sf);
}
