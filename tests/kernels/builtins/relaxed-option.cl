/*!
[config]
build_options: -cl-unsafe-math-optimizations

[test]
name: floats are divided by a reciprocal, and doubles are not
kernel_name: divide
global_size: 4
arg_in: 0 float 41
arg_in: 1 buffer float[4] 41 82 0 -41
arg_out: 1 buffer float[4] 0x1.fffffep-1 0x1.fffffep0 0 -0x1.fffffep-1
arg_in: 2 buffer double[4] 49 98 0 -49
arg_out: 2 buffer double[4] 1 2 0 -1
expect_ir: 0 times f32* = divide

[test]
name: functions make no call, and keep the edge cases that programs lean on
kernel_name: functions
global_size: 4
arg_in: 0 buffer float[8] 0 2.5 0 0 -2 3 -2 -2
arg_out: 1 buffer float[16] 0 1 0 1  1 1 0 1  -8 0 -0.909297427 -0.416146837 \
  0.25 0 -0.909297427 -0.416146837 tolerance 4 ulp
expect_ir: 0 times = sin
expect_ir: 0 times = pow
!*/

kernel void divide(float by, global float *floats, global double *doubles)
{
    floats[get_global_id(0)] /= by;
    doubles[get_global_id(0)] /= by + 8;
}

kernel void functions(global const float2 *in, global float4 *out)
{
    float2 v = in[get_global_id(0)];
    out[get_global_id(0)] = (float4)(pow(v.x, v.y), exp(1000 * v.x), sin(v.x), cos(v.x));
}
