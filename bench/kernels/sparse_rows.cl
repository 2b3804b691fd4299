// A sparse matrix in compressed rows times a vector. Rows have 1 to 24 entries.
// global: 131072
// args: u32[131072]<24 u32[3145728]<131072 f32[3145728] f32[131072] f32[131072]=0
kernel void run(global const uint *lengths, global const uint *columns, global const float *values,
                global const float *x, global float *y) {
    size_t row = get_global_id(0);
    float sum = 0;
    for (uint at = row * 24, end = at + lengths[row] + 1; at < end; at++)
        sum += values[at] * x[columns[at]];
    y[row] = sum;
}
