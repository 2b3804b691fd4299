/*!
[test]
global_size: 8
local_size: 4
arg_in: 0 buffer int[8] 1 2 3 4 10 20 30 40
arg_out: 0 buffer int[8] 10 10 10 10 100 100 100 100
!*/

/* A loop made with goto may hold barriers, as long as the whole group goes round it. */
kernel void k(global int *data)
{
    local int shared[4];
    int id = get_local_id(0), sum = data[get_global_id(0)], stride = 1;
round:
    shared[id] = sum;
    barrier(CLK_LOCAL_MEM_FENCE);
    sum += shared[id ^ stride];
    barrier(CLK_LOCAL_MEM_FENCE);
    if ((stride *= 2) < 4)
        goto round;
    data[get_global_id(0)] = sum;
}
