// Reads and writes arrays of atomics, with acquire and release and in sequential order.
// options: -cl-std=CL3.0
// global: 524288
// args: u32[524288] u32[524288]=0 u32[524288]=0 u32[524288]=0
kernel void run(global atomic_uint *in, global atomic_uint *out, global atomic_uint *flags,
                global atomic_uint *owners) {
    size_t i = get_global_id(0);
    uint x = atomic_load_explicit(&in[i], memory_order_acquire);
    atomic_store_explicit(&out[i], x + 1, memory_order_release);
    atomic_store(&flags[i], atomic_load(&in[i]) & 1);
    atomic_exchange(&owners[i], i);
}
