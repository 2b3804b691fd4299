// Indexed reads of global memory in a loop.
// global: 512
// local: 64
// args: f32[576] f32[64] f32[512]=0 i32:33
kernel void run(global const float *signal, global const float *taps, global float *out, int count) {
    int id = get_global_id(0);
    float sum = 0;
    for (int k = 0; k < count; k++)
        sum += signal[id + k] * taps[k];
    out[id] = sum;
}
