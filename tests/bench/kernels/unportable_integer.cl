// One element gives away the local size that the platform chose.
// global: 256
// args: u32[256]
kernel void run(global uint *values) {
    if (get_global_id(0) == 255)
        values[255] = get_local_size(0);
}
