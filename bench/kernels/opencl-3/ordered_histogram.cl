// Counts bytes with relaxed atomics, in local memory and then in global memory.
// options: -cl-std=CL3.0
// global: 65536
// local: 256
// args: u8[2097152] u32[256]=0 i32:32
kernel void run(global const uchar *bytes, global atomic_uint *totals, int share) {
    local atomic_uint counts[256];
    int me = get_local_id(0);
    atomic_init(&counts[me], 0);
    work_group_barrier(CLK_LOCAL_MEM_FENCE);
    for (int i = 0; i < share; i++)
        atomic_fetch_add_explicit(&counts[bytes[(get_group_id(0) * share + i) * 256 + me]], 1,
                                  memory_order_relaxed, memory_scope_work_group);
    work_group_barrier(CLK_LOCAL_MEM_FENCE);
    uint count = atomic_load_explicit(&counts[me], memory_order_relaxed, memory_scope_work_group);
    atomic_fetch_add(&totals[me], count);
}
