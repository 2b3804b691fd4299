// An exclusive prefix sum by sweeping up and down a tree, two elements to a work-item.
// global: 524288
// local: 128
// args: i32[1048576]<100 i32[1048576]=0 local[1024]
kernel void run(global const int *in, global int *out, local int *tree) {
    int me = get_local_id(0), id = get_global_id(0), n = 2 * get_local_size(0), gap = 1;
    tree[2 * me] = in[2 * id];
    tree[2 * me + 1] = in[2 * id + 1];
    for (int busy = n / 2; busy > 0; busy /= 2, gap *= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (me < busy)
            tree[gap * (2 * me + 2) - 1] += tree[gap * (2 * me + 1) - 1];
    }
    if (me == 0)
        tree[n - 1] = 0;
    for (int busy = 1; busy < n; busy *= 2) {
        gap /= 2;
        barrier(CLK_LOCAL_MEM_FENCE);
        if (me < busy) {
            int left = gap * (2 * me + 1) - 1, right = left + gap, sum = tree[left];
            tree[left] = tree[right];
            tree[right] += sum;
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    out[2 * id] = tree[2 * me];
    out[2 * id + 1] = tree[2 * me + 1];
}
