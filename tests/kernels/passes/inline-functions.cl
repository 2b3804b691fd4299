/*!
[test]
name: sine and cosine share a reduction, and a huge angle goes to the library
kernel_name: circular
global_size: 4
arg_in: 0 buffer float[4] 0.5 -4 1000 1e10
arg_out: 1 buffer float[8] 0.479425539 0.877582562 0.756802495 -0.653643621 0.826879541 \
  0.562379076 -0.487506025 0.873119623 tolerance 4 ulp
expect_ir: 1 times = absolute
expect_ir: 1 times = sin
expect_ir: 1 times = cos

[test]
name: exponentials and logarithms make no call
kernel_name: powers
global_size: 4
arg_in: 0 buffer float[4] 0.5 1 3 10
arg_out: 1 buffer float[8] 1.64872127 -1 2.71828183 0 20.0855369 1.58496250 22026.4658 3.32192809 \
  tolerance 3 ulp
expect_ir: 0 times = exp
expect_ir: 0 times = log

[test]
name: whole powers are exact
kernel_name: whole_powers
global_size: 8
arg_in: 0 buffer float[16] 10 2 10 7 3 15 2 -20 7 8 81 0.5 0 3 -5 3
arg_out: 1 buffer float[8] 100 10000000 14348907 0x1p-20 5764801 9 0 -125
!*/

kernel void circular(global const float *in, global float2 *out)
{
    float x = in[get_global_id(0)];
    out[get_global_id(0)] = (float2)(sin(x), cos(x));
}

kernel void powers(global const float *in, global float2 *out)
{
    float x = in[get_global_id(0)];
    out[get_global_id(0)] = (float2)(exp(x), log2(x));
}

kernel void whole_powers(global const float2 *in, global float *out)
{
    out[get_global_id(0)] = pow(in[get_global_id(0)].x, in[get_global_id(0)].y);
}
