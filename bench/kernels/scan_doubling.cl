// An inclusive prefix sum in each work-group, by doubling the distance.
// global: 1048576
// local: 256
// args: i32[1048576]<100 i32[1048576]=0
kernel void run(global const int *in, global int *out) {
    local int sums[256];
    int me = get_local_id(0);
    sums[me] = in[get_global_id(0)];
    for (int gap = 1; gap < 256; gap *= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        int before = me >= gap ? sums[me - gap] : 0;
        barrier(CLK_LOCAL_MEM_FENCE);
        sums[me] += before;
    }
    out[get_global_id(0)] = sums[me];
}
