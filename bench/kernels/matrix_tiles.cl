// A matrix product through 32 by 32 tiles in local memory, four elements to a work-item.
// global: 448 112
// local: 32 8
// args: f32[200704] f32[200704] f32[200704]=0 i32:448
#define TILE 32
#define SHARE 4
#define GAP (TILE / SHARE)

kernel void run(global const float *a, global const float *b, global float *product, int n) {
    local float left[TILE][TILE], right[TILE][TILE];
    int x = get_local_id(0), y = get_local_id(1);
    int column = get_global_id(0), row = get_group_id(1) * TILE + y;
    float sums[SHARE] = {0};
    for (int start = 0; start < n; start += TILE) {
        for (int i = 0; i < SHARE; i++) {
            left[y + i * GAP][x] = a[(row + i * GAP) * n + start + x];
            right[y + i * GAP][x] = b[(start + y + i * GAP) * n + column];
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int k = 0; k < TILE; k++)
            for (int i = 0; i < SHARE; i++)
                sums[i] += left[y + i * GAP][k] * right[k][x];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    for (int i = 0; i < SHARE; i++)
        product[(row + i * GAP) * n + column] = sums[i];
}
