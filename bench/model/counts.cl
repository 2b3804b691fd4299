// Atomics.
// global: 512
// local: 64
// args: u32[512] u32[64]=0 i32:16
kernel void run(global const uint *values, global uint *counts, int rounds) {
    uint x = values[get_global_id(0)];
    for (int i = 0; i < rounds; i++, x >>= 1) {
        atomic_inc(&counts[x & 63]);
        atomic_or(counts, x);
    }
}
