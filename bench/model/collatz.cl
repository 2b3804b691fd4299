// Branches that depend on the data.
// global: 256
// local: 64
// args: u32[256]<5000
kernel void run(global uint *values) {
    uint x = values[get_global_id(0)] + 1, steps = 0;
    for (; x != 1 && steps < 200; steps++) {
        if (x & 1)
            x = 3 * x + 1;
        else
            x >>= 1;
    }
    values[get_global_id(0)] = steps;
}
