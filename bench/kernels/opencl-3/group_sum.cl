// Sums each work-group's products with one collective function.
// options: -cl-std=CL3.0
// global: 1048576
// local: 256
// args: f32[1048576] f32[1048576] f32[4096]=0
kernel void run(global const float *a, global const float *b, global float *totals) {
    size_t i = get_global_linear_id();
    float total = work_group_reduce_add(a[i] * b[i]);
    if (get_local_linear_id() == 0)
        totals[get_group_id(0)] = total;
}
