// Reads 32 MB and writes 32 MB, with almost no operations.
// global: 8388608
// args: f32[8388608]=0 f32[8388608]=0
kernel void run(global const float *from, global float *to) {
    to[get_global_id(0)] = from[get_global_id(0)];
}
