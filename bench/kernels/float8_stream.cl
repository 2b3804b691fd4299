// Wide vectors with almost no arithmetic, on data that fits in cache.
// global: 65536
// args: f32[524288] f32[524288] f32[524288]=0 f32:1.5
kernel void run(global const float8 *x, global const float8 *y, global float8 *out, float scale) {
    size_t id = get_global_id(0);
    out[id] = scale * x[id] + y[id];
}
