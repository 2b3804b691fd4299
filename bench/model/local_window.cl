// Local memory, with one barrier.
// global: 512
// local: 64
// args: f32[512] f32[512]=0 i32:24
kernel void run(global const float *in, global float *out, int width) {
    local float window[128];
    int id = get_local_id(0);
    window[id] = window[id + 64] = in[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    float sum = 0;
    for (int k = 0; k < width; k++)
        sum += window[id + k] * window[k];
    out[get_global_id(0)] = sum;
}
