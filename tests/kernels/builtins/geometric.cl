/*!
[test]
name: ordinary, huge, tiny, zero and infinite vectors side by side
global_size: 6
arg_in: 0 buffer float4[6] 3 4 12 0   0x3p100 0x4p100 0 0   0x3p-140 0 0 -0x4p-140 \
  0 -0.0 0 0   inf 5 -inf 0   1 1 1 1
arg_out: 1 buffer float[6] 13 0x5p100 0x5p-140 0 inf 2 tolerance 2 ulp
arg_out: 2 buffer float4[6] 0.230769231 0.307692308 0.923076923 0   0.6 0.8 0 0   0.6 0 0 -0.8 \
  0 -0.0 0 0   0.707106781 0 -0.707106781 0   0.5 0.5 0.5 0.5 tolerance 3 ulp

[test]
name: products and the fast forms
kernel_name: products
arg_in: 0 float3 1 2 3
arg_in: 1 float3 4 -2 3
arg_out: 2 buffer float[14] 9 12 9 -10 0 5 5 3 0.6 -0.8 0 4 5 1 tolerance 1 ulp
!*/

kernel void k(global const float4 *vectors, global float *lengths, global float4 *directions)
{
    size_t i = get_global_id(0);
    lengths[i] = length(vectors[i]);
    directions[i] = normalize(vectors[i]);
}

kernel void products(float3 a, float3 b, global float *out)
{
    out[0] = dot(a, b);
    vstore4(cross((float4)(a, 7), (float4)(b, 8)), 0, out + 1);
    out[5] = distance(a, b);
    out[6] = fast_distance(a.xy, b.xy);
    out[7] = fast_length(-a.z);
    vstore2(fast_normalize((float2)(a.z, -b.x)), 0, out + 8);
    out[10] = fast_normalize(a - a).x;
    out[11] = dot(a.x, b.x);
    out[12] = length((double2)(a.z, b.x) * 1e300) / 1e300;
    out[13] = normalize(b.x);
}
