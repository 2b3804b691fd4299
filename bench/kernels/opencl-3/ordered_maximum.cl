// Keeps the greatest value of each cell by compare-and-exchange, and of each block directly.
// options: -cl-std=CL3.0
// global: 524288
// args: u32[524288] u32[262144]=0 u32[262144]=0
kernel void run(global const uint *values, global atomic_uint *cells, global atomic_uint *blocks) {
    uint x = values[get_global_id(0)];
    global atomic_uint *cell = &cells[x % 262144];
    uint old = atomic_load_explicit(cell, memory_order_relaxed);
    while (!atomic_compare_exchange_weak(cell, &old, max(old, x)))
        continue;
    atomic_fetch_max(&blocks[get_global_id(0) / 2], x);
}
