/*!
[config]
build_options: -cl-std=CL2.0

[test]
name: one row
kernel_name: against_loops
global_size: 200
local_size: 100
arg_in: 0 buffer long[200] random 1
arg_out: 1 buffer int[200] repeat 0
expect_report: coalesced:

[test]
name: smaller last groups, in three dimensions
kernel_name: against_loops
dimensions: 3
global_size: 13 5 3
local_size: 5 3 2
global_offset: 7 1 2
arg_in: 0 buffer long[195] random 2
arg_out: 1 buffer int[195] repeat 0

[test]
name: the largest group, and one of one work-item
kernel_name: in_a_loop
global_size: 1025
local_size: 1024
arg_out: 0 buffer int[1025] repeat 1

[test]
name: the same bits at every width
kernel_name: floats
dimensions: 2
global_size: 24 20
local_size: 12 10
arg_in: 0 buffer float[480] random 3
arg_out: 1 buffer float[480] any
arg_out: 2 buffer double[480] any

[test]
kernel_name: identities
global_size: 3
local_size: 3
arg_out: 0 buffer float2[3] inf -inf 0 0 0 1
arg_out: 1 buffer uint2[3] 4294967295 32 0 0 0 1
!*/

/* Gives a bit for each function that is wrong. */
kernel void against_loops(global const long *in, global int *faults) {
    local long all[100];
    size_t me = get_local_linear_id();
    size_t size = get_local_size(0) * get_local_size(1) * get_local_size(2);
    long x = all[me] = in[get_global_linear_id()];
    work_group_barrier(CLK_LOCAL_MEM_FENCE);
    long total = 0, least = LONG_MAX, sum_before = 0;
    uint greatest = 0, greatest_so_far = 0;
    int least_before = INT_MAX, has_eighth = 0, are_small = 1;
    for (size_t i = 0; i < size; i++) {
        total += all[i];
        least = min(least, all[i]);
        greatest = max(greatest, (uint)all[i]);
        sum_before += i < me ? all[i] : 0;
        least_before = i < me ? min(least_before, (int)all[i]) : least_before;
        greatest_so_far = i <= me ? greatest : greatest_so_far;
        has_eighth |= all[i] % 8 == 0;
        are_small &= all[i] % 32 < 30;
    }
    size_t last_row = get_local_size(1) - 1, last_layer = get_local_size(2) - 1;
    faults[get_global_linear_id()] =
        (work_group_reduce_add(x) != total) | (work_group_reduce_min(x) != least) << 1 |
        (work_group_reduce_max((uint)x) != greatest) << 2 |
        (work_group_scan_exclusive_add(x) != sum_before) << 3 |
        (work_group_scan_inclusive_add(x) != sum_before + x) << 4 |
        (work_group_scan_exclusive_min((int)x) != least_before) << 5 |
        (work_group_scan_inclusive_max((uint)x) != greatest_so_far) << 6 |
        (work_group_any(x % 8 == 0) != has_eighth) << 7 |
        (work_group_all(x % 32 < 30) != are_small) << 8 |
        (work_group_broadcast(x, 1, last_row, last_layer) != all[size - get_local_size(0) + 1]) << 9;
}

/* The first work-items start each call while the last have yet to read the answer before. */
kernel void in_a_loop(global int *is_right) {
    int me = get_local_id(0), size = get_local_size(0), right = 1;
    for (int i = 0; work_group_any(i < 3 && me == 0); i++) {
        right &= work_group_reduce_add(i) == i * size;
        right &= work_group_broadcast(me + i, 0) == i;
    }
    for (int i = 0; i < 3; i++)
        right &= work_group_scan_exclusive_add(i) == i * me;
    for (int i = 0; i < 3; i++)
        right &= work_group_broadcast(me + i, 0) == i;
    is_right[get_global_id(0)] = right;
}

kernel void floats(global const float *in, global float *sums, global double *scans) {
    size_t across = get_global_id(0) * get_global_size(1) + get_global_id(1);
    sums[across] = work_group_reduce_add(in[across]) + work_group_scan_inclusive_add(in[across]);
    scans[across] = work_group_scan_exclusive_add(in[across] / 3.0);
}

kernel void identities(global float2 *reals, global uint2 *integers) {
    uint i = get_global_id(0);
    reals[i] = (float2)(work_group_scan_exclusive_min((float)i), work_group_scan_exclusive_max((float)i));
    integers[i] = (uint2)(work_group_scan_exclusive_min(i), ctz(i));
}
