/*!
[test]
global_size: 4
local_size: 4
arg_out: 0 buffer int[4] any
!*/
kernel void k(global int *out) {
    volatile local int sums[4];
    int i = get_local_id(0);
    sums[i] = i;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int step = 2; step > i; step /= 2)
        sums[i] += sums[i + step];
        //^ data race: write * by work-item 1 *; it races with the volatile read * by work-item 0 *
    out[i] = sums[i];
}
