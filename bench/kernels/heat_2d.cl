// One step of heat diffusion on a plate whose edges are insulated.
// global: 1536 1024
// args: f32[1572864] f32[1572864]=0 f32:0.2
kernel void run(global const float *old, global float *next, float rate) {
    int x = get_global_id(0), y = get_global_id(1);
    int width = get_global_size(0), height = get_global_size(1), at = y * width + x;
    float here = old[at];
    float west = x > 0 ? old[at - 1] : here, east = x < width - 1 ? old[at + 1] : here;
    float north = y > 0 ? old[at - width] : here, south = y < height - 1 ? old[at + width] : here;
    next[at] = here + rate * (west + east + north + south - 4 * here);
}
