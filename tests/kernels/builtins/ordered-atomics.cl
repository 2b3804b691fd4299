/*!
[config]
build_options: -cl-std=CL3.0
global_size: 140
local_size: 70

[test]
kernel_name: updates
arg_in: 0 buffer int[7] 0 0 -1 0 0 0 0
arg_out: 0 buffer int[7] 9730 -140 -1048576 1048575 140 -70 69
arg_in: 1 buffer ulong[2] 0 0
arg_out: 1 buffer ulong[2] 601295421440 18446744073709551615
expect_report: coalesced:

[test]
kernel_name: loads_and_stores
arg_in: 0 buffer double[140] repeat 1.5 -2
arg_out: 0 buffer double[140] repeat 4 -3
expect_report: coalesced: ... load, contiguous ... store, contiguous

[test]
kernel_name: retries
arg_in: 0 buffer float[1] 0
arg_out: 0 buffer float[1] 70
arg_in: 1 buffer long[1] 1
arg_out: 1 buffer long[1] 281
expect_report: coalesced:

[test]
kernel_name: failed_swap
global_size: 1
local_size: 1
arg_in: 0 buffer int[4] 7 3 9 9
arg_out: 0 buffer int[4] 5 7 0 1

[test]
kernel_name: flag_lock
arg_in: 0 buffer int[2] 0 0
arg_out: 0 buffer int[2] 0 140
expect_report: a work-item may wait for another

[test]
kernel_name: swap_lock
arg_in: 0 buffer int[2] 0 0
arg_out: 0 buffer int[2] 0 140
expect_report: a work-item may wait for another

[test]
kernel_name: ticket_lock
arg_in: 0 buffer int[3] 0 0 0
arg_out: 0 buffer int[3] 140 140 140
expect_report: a work-item may wait for another

[test]
name: a lock whose space shows only at run time
kernel_name: either_lock
arg_in: 0 buffer int[2] 0 0
arg_out: 0 buffer int[2] 140 140
arg_in: 1 int 0
expect_report: a work-item may wait for another
!*/

kernel void updates(global atomic_int *ints, global atomic_ulong *longs) {
    local atomic_int count;
    int i = get_global_id(0);
    if (get_local_id(0) == 0)
        atomic_init(&count, 0);
    work_group_barrier(CLK_LOCAL_MEM_FENCE);
    atomic_fetch_add_explicit(&count, 1, memory_order_relaxed, memory_scope_work_group);
    work_group_barrier(CLK_LOCAL_MEM_FENCE, memory_scope_device);
    atomic_fetch_add(&ints[0], i);
    atomic_fetch_sub_explicit(&ints[1], atomic_load(&count) / 70, memory_order_acq_rel);
    atomic_fetch_and(&ints[2], ~(1 << i % 20));
    atomic_fetch_or(&ints[3], 1 << i % 20);
    atomic_fetch_xor(&ints[4], i + 1);
    atomic_fetch_min(&ints[5], i - 70);
    atomic_fetch_max_explicit(&ints[6], i - 70, memory_order_release, memory_scope_all_devices);
    atomic_fetch_add(&longs[0], 1UL << 32);
    atomic_fetch_max(&longs[1], -i);
}

kernel void loads_and_stores(global atomic_double *a) {
    atomic_double *mine = a + get_global_id(0);
    atomic_store_explicit(mine, 2 * atomic_load_explicit(mine, memory_order_acquire), memory_order_release);
    atomic_work_item_fence(CLK_GLOBAL_MEM_FENCE, memory_order_seq_cst, memory_scope_device);
    atomic_store(mine, atomic_exchange(mine, 0) + 1);
}

/* A swap that fails has let another lane through, so these loops wait for nobody. */
kernel void retries(global atomic_float *sum, global atomic_long *count) {
    float old = atomic_load(sum);
    while (!atomic_compare_exchange_weak(sum, &old, old + 0.5f))
        continue;
    long seen = atomic_load_explicit(count, memory_order_relaxed), next;
    do
        next = seen + 2;
    while (!atomic_compare_exchange_strong_explicit(count, &seen, next, memory_order_acq_rel,
                                                    memory_order_relaxed, memory_scope_device));
}

kernel void failed_swap(global int *a) {
    a[2] = atomic_compare_exchange_strong((global atomic_int *)a, a + 1, 5);
    a[3] = atomic_compare_exchange_strong((global atomic_int *)a, a + 1, 5);
}

/* Only the lock makes this right. */
void count_slowly(atomic_int *count) {
    atomic_store_explicit(count, atomic_load_explicit(count, memory_order_relaxed) + 1, memory_order_relaxed);
}

kernel void flag_lock(global atomic_flag *a) {
    while (atomic_flag_test_and_set_explicit(a, memory_order_acquire))
        continue;
    count_slowly(a + 1);
    atomic_flag_clear(a);
}

kernel void swap_lock(global atomic_int *a) {
    int unlocked = 0;
    while (!atomic_compare_exchange_weak(a, &unlocked, 1))
        unlocked = 0;
    count_slowly(a + 1);
    atomic_store(a, 0);
}

kernel void ticket_lock(global atomic_int *a) {
    int ticket = atomic_fetch_add(a, 1);
    while (atomic_load_explicit(a + 1, memory_order_acquire) != ticket)
        continue;
    count_slowly(a + 2);
    atomic_store_explicit(a + 1, ticket + 1, memory_order_release);
}

kernel void either_lock(global atomic_int *a, int is_local) {
    local atomic_int unused[2];
    atomic_int *lock = is_local ? (atomic_int *)unused : a;
    int ticket = atomic_fetch_add(lock, 1);
    while (atomic_load(lock + 1) != ticket)
        continue;
    atomic_store(lock + 1, ticket + 1);
}
