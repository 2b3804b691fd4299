// One function with generic pointers serves global, local and private memory.
// options: -cl-std=CL3.0
// global: 524288
// local: 128
// args: f32[524296] f32[524288]=0
float weigh(const float *x, int count) {
    float sum = 0;
    for (int i = 0; i < count; i++)
        sum += x[i] * (i + 1);
    return sum;
}

kernel void run(global const float *in, global float *out) {
    local float tile[136];
    size_t i = get_global_id(0), me = get_local_id(0);
    tile[me] = weigh(in + i, 8);
    if (me < 8)
        tile[128 + me] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    float parts[2] = {weigh(tile + me, 8), 1};
    out[i] = weigh(parts, 2);
}
