// Vectors in global memory.
// global: 1024
// local: 64
// args: f32[4096] f32[4096] f32[4096]=0
kernel void run(global const float4 *a, global const float4 *b, global float4 *out) {
    int id = get_global_id(0);
    out[id] = a[id] * b[id] + a[id].wzyx;
}
