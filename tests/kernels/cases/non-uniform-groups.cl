/*!
[config]
build_options: -cl-std=CL2.0

[test]
name: no work-item beyond the range runs
kernel_name: mark
global_size: 37
global_offset: 2
local_size: 16
arg_in: 0 buffer int[64] repeat 0
arg_out: 0 buffer int[64] 0 0 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 \
  1 1 1 1 1 1 1 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0

[test]
name: a range shorter than one group
kernel_name: mark
global_size: 3
local_size: 64
arg_in: 0 buffer int[4] repeat 0
arg_out: 0 buffer int[4] 1 1 1 0

[test]
name: sizes and barriers in one dimension
kernel_name: count
global_size: 100
local_size: 48
arg_in: 0 buffer int[3] repeat 0
arg_out: 0 buffer int[3] 4848 4848 4804

[test]
name: the same kernel, uniform
kernel_name: count
global_size: 96
local_size: 48
arg_in: 0 buffer int[2] repeat 0
arg_out: 0 buffer int[2] 4848 4848

[test]
name: only the second dimension
kernel_name: count
dimensions: 2
global_size: 16 5
local_size: 16 3
arg_in: 0 buffer int[2] repeat 0
arg_out: 0 buffer int[2] 4848 4832

[test]
name: all three
kernel_name: count
dimensions: 3
global_size: 11 5 3
global_offset: 7 1 2
local_size: 8 3 2
arg_in: 0 buffer int[8] repeat 0
arg_out: 0 buffer int[8] 4848 4818 4832 4812 4824 4809 4816 4806

[test]
name: memory that runs along the second dimension
kernel_name: columns
dimensions: 2
global_size: 19 21
local_size: 8 16
arg_in: 0 buffer int[399] repeat 0
arg_out: 0 buffer int[399] repeat 1

[test]
name: an asynchronous copy by a short group
kernel_name: copy
global_size: 11
local_size: 8
arg_in: 0 buffer int[16] 0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15
arg_in: 1 buffer int[11] repeat 0
arg_out: 1 buffer int[11] 7 6 5 4 3 2 1 0 15 14 13
!*/
kernel void mark(global int *a) { a[get_global_id(0)] += 1; }

/* Out of line, so that a callee asks for the sizes. */
__attribute__((noinline)) int true_size(void) {
    int size = 1;
    for (uint d = 0; d < get_work_dim() + 1; d++)
        size *= get_local_size(d);
    return size;
}

/* A hundred times the enqueued size, plus the work-items that each group has. */
kernel void count(global int *sums) {
    local int ones[64];
    int size = true_size();
    int i = (get_local_id(2) * get_local_size(1) + get_local_id(1)) * get_local_size(0) + get_local_id(0);
    ones[i] = 1;
    for (int step = 32; step > 0; step /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (i < step && i + step < size)
            ones[i] += ones[i + step];
    }
    size_t group = (get_group_id(2) * get_num_groups(1) + get_group_id(1)) * get_num_groups(0) + get_group_id(0);
    size_t enqueued = get_enqueued_local_size(0) * get_enqueued_local_size(1) *
                      get_enqueued_local_size(2) * get_enqueued_local_size(3);
    if (i == 0)
        sums[group] = 100 * enqueued + ones[0];
}

kernel void columns(global int *a) { a[get_global_id(0) * 21 + get_global_id(1)] += 1; }

kernel void copy(global const int *in, global int *out) {
    local int tile[8];
    event_t done = async_work_group_copy(tile, in + 8 * get_group_id(0), 8, 0);
    wait_group_events(1, &done);
    out[get_global_id(0)] = tile[7 - get_local_id(0)];
}
