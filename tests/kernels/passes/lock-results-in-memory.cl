/*!
[config]
global_size: 64
local_size: 64

[test]
kernel_name: in_local
arg_in: 0 buffer int[2] 0 0
arg_out: 0 buffer int[2] 0 64

[test]
kernel_name: in_global
arg_in: 0 buffer int[2] 0 0
arg_out: 0 buffer int[2] 0 64
arg_in: 1 buffer int[64] repeat 0

[test]
kernel_name: in_private
arg_in: 0 buffer int[2] 0 0
arg_out: 0 buffer int[2] 0 64
arg_in: 1 int 1
!*/

void count_and_unlock(volatile global int *a)
{
    atomic_inc(&a[1]);
    atomic_xchg(&a[0], 0);
}

kernel void in_local(volatile global int *a)
{
    local int occupied[64];
    size_t me = get_local_id(0);
    do
        occupied[me] = atomic_xchg(&a[0], 1);
    while (occupied[me]);
    count_and_unlock(a);
}

kernel void in_global(volatile global int *a, global int *has_lock)
{
    while (!has_lock[get_global_id(0)])
        if (atomic_cmpxchg(&a[0], 0, 1) == 0)
            has_lock[get_global_id(0)] = 1;
    count_and_unlock(a);
}

kernel void in_private(volatile global int *a, int slot)
{
    int busy[3] = {1, 1, 1};
    while (busy[slot])
        busy[slot] = atomic_xchg(&a[0], 1);
    count_and_unlock(a);
}
