// Turns weights into their running totals within each work-group.
// options: -cl-std=CL3.0
// global: 1048576
// local: 128
// args: f32[1048576] f32[1048576]=0
kernel void run(global const float *weights, global float *starts) {
    starts[get_global_id(0)] = work_group_scan_exclusive_add(weights[get_global_id(0)]);
}
