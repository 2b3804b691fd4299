// A dense matrix times a vector, one row to a work-item: each walks its own stretch of memory.
// global: 2048
// args: f32[2097152] f32[1024] f32[2048]=0 i32:1024
kernel void run(global const float *matrix, global const float *x, global float *y, int n) {
    int row = get_global_id(0);
    float sum = 0;
    for (int i = 0; i < n; i++)
        sum += matrix[row * n + i] * x[i];
    y[row] = sum;
}
