/*!
[test]
arg_in: 0 float 4
arg_out: 1 buffer float[28] repeat -0.756802495 -0.653643621 1.15782128 54.5981500 16 10000 \
  1.38629436 2 0.602059991 2 0.5 0.25 0.75 8 tolerance 16 ulp
!*/

#define ALL(prefix, out)                                                                           \
    vstore8((float8)(prefix##sin(x), prefix##cos(x), prefix##tan(x), prefix##exp(x),               \
                     prefix##exp2(x), prefix##exp10(x), prefix##log(x), prefix##log2(x)), 0, out); \
    vstore3((float3)(prefix##log10(x), prefix##sqrt(x), prefix##rsqrt(x)), 0, out + 8);            \
    vstore3((float3)(prefix##recip(x), prefix##divide(3.0f, x), prefix##powr(x, 1.5f)), 0, out + 11)

kernel void k(float x, global float *out)
{
    ALL(native_, out);
    ALL(half_, out + 14);
}
