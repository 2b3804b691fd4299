// Adds two long vectors: all memory traffic, with a guard for the padded end.
// global: 3000064
// args: f32[3000000] f32[3000000] f32[3000000]=0 u32:3000000
kernel void run(global const float *a, global const float *b, global float *sum, uint count) {
    size_t i = get_global_id(0);
    if (i >= count)
        return;
    sum[i] = a[i] + b[i];
}
