/*!
[test]
global_size: 2
arg_in: 0 float 1.5
arg_out: 1 buffer float8[2] 1 2.25 1 1.5 3 1.5 -2 0.25   1 2.25 1 1.5 3 1.5 -2 0.25
arg_out: 2 buffer long4[2] 4294967298 -254 -21 -11   4294967298 -254 -24 -14
!*/

/* The first calls are ambiguous by the rules of C++, but real programs make them. */
kernel void k(float x, global float8 *reals, global long4 *integers)
{
    size_t i = get_global_id(0);
    int seven = 7 + i;
    reals[i] = (float8)(max(i, 1), pow(x, 2), clamp(x, 0, 1), fmax(x, 0.25), sqrt(9),
                        fmin((float2)x, 2.0).y, mad(x, 2, -5), native_recip(4));
    integers[i] = (long4)(upsample(1, 2u), upsample((char)-1, (uchar)2), mul24(seven, -3),
                          mad24(seven, -3, 10));
}
