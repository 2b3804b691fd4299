// Little but the work-item itself.
// global: 4096
// local: 64
// args: f32[4096] f32[4096]=0
kernel void run(global const float *from, global float *to) {
    to[get_global_id(0)] = from[get_global_id(0)];
}
