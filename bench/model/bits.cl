// Simple integer operations.
// global: 256
// local: 64
// args: u32[256] i32:50
kernel void run(global uint *values, int rounds) {
    uint x = values[get_global_id(0)], y = x >> 3;
    for (int i = 0; i < rounds; i++) {
        x ^= x << 13;
        y += x & 0x7f0;
        x ^= x >> 17;
        y = (y | 5) - x;
    }
    values[get_global_id(0)] = x + y;
}
