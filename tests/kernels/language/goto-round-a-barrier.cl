/*!
[test]
global_size: 8
local_size: 4
arg_in: 0 buffer int[8] 1 2 3 4 10 20 30 40
arg_out: 0 buffer int[8] 10 10 10 10 100 100 100 100
!*/

/* A loop made with goto may hold barriers, as long as the whole group goes round it. Work-items
 * that take different jumps in between meet again before each barrier. */
kernel void k(global int *data)
{
    local int shared[4];
    int id = get_local_id(0), sum = data[get_global_id(0)], stride = 1, count = 0;
    if (id < 1)
        goto inside;
    for (; count < 3; count++) {
    inside:;
    }
round:
    count = -id;
again:
    if (count++ < 0)
        goto again;
    if (id & 1)
        goto skip;
    count = 1;
skip:
    shared[id] = sum * count;
    barrier(CLK_LOCAL_MEM_FENCE);
    sum += shared[id ^ stride];
    barrier(CLK_LOCAL_MEM_FENCE);
    if ((stride *= 2) < 4)
        goto round;
    data[get_global_id(0)] = sum;
}
