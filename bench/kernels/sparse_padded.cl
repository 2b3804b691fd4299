// The same product with rows padded to one length and stored by column.
// global: 131072
// args: i32[2097152]<131072 f32[2097152] f32[131072] f32[131072]=0 i32:16
kernel void run(global const int *columns, global const float *values, global const float *x,
                global float *y, int width) {
    int row = get_global_id(0), rows = get_global_size(0);
    float sum = 0;
    for (int i = 0; i < width; i++)
        sum += values[i * rows + row] * x[columns[i * rows + row]];
    y[row] = sum;
}
