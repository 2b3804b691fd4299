/*!
[test]
name: many work-items on one word
global_size: 140
local_size: 70
arg_in: 0 buffer int[9] 0 0 0 0 0 0 -1 0 0
arg_out: 0 buffer int[9] 9730 -9730 140 -140 -70 69 -1048576 1048575 140
arg_in: 1 buffer uint[2] 100 100
arg_out: 1 buffer uint[2] 0 4294967295
arg_in: 2 buffer long[3] 0 0 0
arg_out: 2 buffer long[3] 601295421440 -139 9730

[test]
name: each gives the old value
kernel_name: exchanges
arg_in: 0 buffer int[5] 7 0 0 0 0
arg_out: 0 buffer int[5] 3 7 7 9 2
arg_in: 1 buffer float[2] 1.5 0
arg_out: 1 buffer float[2] -2.5 1.5
!*/

#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable

kernel void k(global int *ints, global uint *uints, global long *longs)
{
    local long sum;
    int i = get_global_id(0);
    if (get_local_id(0) == 0)
        sum = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    atomic_add(&ints[0], i);
    atomic_sub(&ints[1], i);
    atomic_inc(&ints[2]);
    atom_dec(&ints[3]);
    atomic_min(&ints[4], i - 70);
    atomic_max(&ints[5], i - 70);
    atomic_and(&ints[6], ~(1 << i % 20));
    atomic_or(&ints[7], 1 << i % 20);
    atomic_xor(&ints[8], i + 1);
    atomic_min(&uints[0], i - 70);
    atomic_max(&uints[1], i - 70);
    atom_add(&longs[0], 1L << 32);
    atom_min(&longs[1], (long)-i);
    atom_add(&sum, (long)i);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (get_local_id(0) == 0)
        atom_add(&longs[2], sum);
}

kernel void exchanges(global int *ints, global float *floats)
{
    ints[1] = atomic_cmpxchg(ints, 8, 100);
    ints[2] = atomic_cmpxchg(ints, 7, 9);
    mem_fence(CLK_GLOBAL_MEM_FENCE);
    ints[3] = atomic_xchg(ints, 2);
    ints[4] = atomic_inc(ints);
    floats[1] = atomic_xchg(floats, -2.5f);
}
