// A dot product: each work-item sums a strided share, and each group folds its sums in a tree.
// global: 131072
// local: 128
// args: f32[2097152] f32[2097152] f32[1024]=0 local[512] u32:2097152
kernel void run(global const float *a, global const float *b, global float *totals,
                local float *sums, uint count) {
    uint me = get_local_id(0);
    float sum = 0;
    for (uint i = get_global_id(0); i < count; i += get_global_size(0))
        sum += a[i] * b[i];
    sums[me] = sum;
    for (uint busy = get_local_size(0) >> 1; busy; busy >>= 1) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (me < busy)
            sums[me] += sums[me + busy];
    }
    if (me == 0)
        totals[get_group_id(0)] = sums[0];
}
