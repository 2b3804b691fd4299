/*!
[test]
name: classes of zero, subnormal, normal, infinite and NaN
global_size: 5
arg_in: 0 buffer float[5] -0.0 1e-40 2 -inf nan
arg_out: 1 buffer int8[5] \
  1 0 0 0 1 1 0 1 \
  1 0 0 0 0 1 0 1 \
  1 0 0 1 0 1 0 0 \
  0 1 0 0 1 1 0 1 \
  0 0 1 0 0 0 1 0
arg_out: 2 buffer long4[5] -1 0 0 -1   -1 -1 0 -1   -1 -1 -1 0   0 0 0 -1   0 0 0 -1

[test]
name: a vector selects by top bits, and a scalar by being nonzero
kernel_name: choose
arg_in: 0 uchar4 1 128 0 255
arg_out: 1 buffer int[10] 10 20 10 20 20 1 0 1 0 -2
!*/

kernel void k(global const float *in, global int8 *scalars, global long4 *vectors)
{
    size_t i = get_global_id(0);
    float x = in[i];
    double2 wide = x;
    scalars[i] = (int8)(isfinite(x), isinf(x), isnan(x), isnormal(x), signbit(x),
                        isordered(x, 1.0f), isunordered(1.0f, x), islessgreater(x, 2.0f));
    vectors[i] = (long4)(isfinite(wide).y, isgreater(wide, (double2)0).x,
                         isequal((float3)x, (float3)2).z, isnotequal(wide, (double2)2).y);
}

kernel void choose(uchar4 mask, global int *out)
{
    char4 signs = as_char4(mask);
    vstore4(convert_int4(select((char4)10, (char4)20, mask)), 0, out);
    out[4] = select((char)10, (char)20, mask.x);
    out[5] = any(signs);
    out[6] = all(signs.yzw);
    out[7] = all((char16)signs.w);
    out[8] = any(signs.x);
    out[9] = bitselect(2.0f, -1.0f, -0.0f);
}
