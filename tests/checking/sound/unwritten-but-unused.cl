/*!
[test]
global_size: 4
local_size: 4
arg_out: 0 buffer int[4] 1 3 0 0
arg_in: 1 local int[8]
arg_in: 2 int 2
!*/
kernel void k(global int *out, local int *tile, int count) {
    int i = get_local_id(0);
    if (i <= count)
        tile[i] = i;
    barrier(CLK_LOCAL_MEM_FENCE);
    int sum = tile[i] + tile[i + 1];
    barrier(CLK_LOCAL_MEM_FENCE);
    tile[i] = sum;
    out[i] = i < count ? sum : 0;
}
