// Scales the values of each 16 by 16 tile to the range between its least and its greatest.
// options: -cl-std=CL3.0
// global: 1024 1024
// local: 16 16
// args: u32[1048576]<100000 f32[1048576]=0
kernel void run(global const uint *in, global float *out) {
    uint x = in[get_global_linear_id()];
    uint least = work_group_reduce_min(x), greatest = work_group_reduce_max(x);
    out[get_global_linear_id()] = (float)(x - least) / (greatest - least + 1);
}
