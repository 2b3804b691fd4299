// Halves numbers until none in the work-group is large.
// options: -cl-std=CL3.0
// global: 262144
// local: 64
// args: u32[262144]<4096 u32[262144]=0
kernel void run(global const uint *in, global uint *out) {
    uint x = in[get_global_id(0)];
    while (work_group_any(x > 15))
        x /= 2;
    out[get_global_id(0)] = x + work_group_all(x > 0);
}
