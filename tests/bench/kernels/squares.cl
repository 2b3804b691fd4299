// The same on every platform.
// global: 16 8
// local: 8 2
// args: f32[128] i32[128]<10 f64[128]=0 local[64] f32:0.5
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
kernel void run(global const float *x, global const int *n, global double *out, local int *staged,
                float scale) {
    size_t id = get_global_id(1) * 16 + get_global_id(0), me = id % 8 + get_local_id(1) * 8;
    staged[me] = n[id];
    out[id] = x[id] * x[id] * scale + staged[me];
}
