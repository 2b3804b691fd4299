// A prefix sum of each row, a work-group's width at a time.
// options: -cl-std=CL3.0
// global: 65536
// local: 256
// args: u32[1048576]<1000 u32[1048576]=0 i32:16
kernel void run(global const uint *in, global uint *out, int steps) {
    uint carry = 0, size = get_local_size(0);
    for (int step = 0; step < steps; step++) {
        size_t i = (get_group_id(0) * steps + step) * size + get_local_id(0);
        uint sum = carry + work_group_scan_inclusive_add(in[i]);
        out[i] = sum;
        carry = work_group_broadcast(sum, size - 1);
    }
}
