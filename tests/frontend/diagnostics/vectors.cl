void f(float4 f, float3 t, int4 i, char4 c, int n, double d)
{
    f + t;                       // error: cannot combine 'float4' and 'float3'
    f + i;                       // error: cannot combine
    i * 0.5f;                    // error: cannot combine
    c + n;                       // error: cannot combine
    f * d;                       // error: cannot combine
    f = i;                       // error: only through convert_
    f = (float4)i;               // error: only through convert_
    n = i;                       // error: cannot convert
    f = (float4)(1, 2, 3);       // error: has 4 components, not 3
    f = (float4)(i.xy, f.xy);    // error: cannot convert 'int2' to 'float2'
    t.w;                         // error: does not select components
}
// ----
void f(float4 f, int4 i, char4 c, int n)
{
    f.xyzwx;                     // error: does not select components
    f.xs1;                       // error: does not select components
    f.xx = 1;                    // error: one component twice
    &f.x;                        // error: no address
    f++;                         // error: '++' does not apply
    n << i;                      // error: does not apply
    f ? i : i;                   // error: cannot select
    c ? i : i;                   // error: cannot select
    if (i) {}                    // error: must be a scalar
    as_int2(f);                  // error: cannot reinterpret
}
