/* The two stages of the pipeline. Matrices are square, and stored row by row. */

kernel void multiply(global const float *left, global const float *right, global float *product,
                     int size) {
    int column = get_global_id(0), row = get_global_id(1);
    float sum = 0;
    for (int k = 0; k < size; k++)
        sum += left[row * size + k] * right[k * size + column];
    product[row * size + column] = sum;
}

kernel void transpose(global const float *matrix, global float *transposed, int size) {
    int column = get_global_id(0), row = get_global_id(1);
    transposed[row * size + column] = matrix[column * size + row];
}
