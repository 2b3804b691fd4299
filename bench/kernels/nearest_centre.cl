// The assignment step of k-means, counting members with global atomics.
// global: 131072
// outliers: 0.07
// args: f32[1048576] f32[256] i32[131072]=0 i32[32]=0 i32:32 i32:8
kernel void run(global const float *points, constant float *centres, global int *labels,
                global int *members, int count, int dimensions) {
    int id = get_global_id(0), best = 0;
    float least = MAXFLOAT;
    for (int c = 0; c < count; c++) {
        float square = 0;
        for (int d = 0; d < dimensions; d++) {
            float gap = points[id * dimensions + d] - centres[c * dimensions + d];
            square += gap * gap;
        }
        if (square < least) {
            least = square;
            best = c;
        }
    }
    labels[id] = best;
    if (id % 64 == 0)
        atomic_inc(&members[best]);
}
