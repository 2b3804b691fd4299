// Neighbours in two dimensions.
// global: 64 32
// local: 16 4
// args: f32[2244] f32[2048]=0 i32:66
kernel void run(global const float *image, global float *out, int pitch) {
    int x = get_global_id(0), y = get_global_id(1), at = (y + 1) * pitch + x + 1;
    float across = image[at + 1] - image[at - 1], down = image[at + pitch] - image[at - pitch];
    out[y * get_global_size(0) + x] = fabs(across) + fabs(down);
}
