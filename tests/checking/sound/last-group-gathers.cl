/*!
[test]
global_size: 4
local_size: 1
arg_in: 0 buffer int[6] repeat 0
arg_out: 0 buffer int[6] 0 1 2 3 4 6
!*/
/* Volatile accesses, a fence and an atomic hand data on. */
kernel void k(volatile global int *data) {
    data[get_global_id(0)] = get_global_id(0);
    mem_fence(CLK_GLOBAL_MEM_FENCE);
    if (atomic_inc(&data[4]) == 3)
        data[5] = data[0] + data[1] + data[2] + data[3];
}
