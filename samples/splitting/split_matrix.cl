/* Matrices are stored by rows, and dimension 0 runs along a row. */
kernel void multiply(global float *product, global const float *left, global const float *right,
                     int size) {
    int column = get_global_id(0), row = get_global_id(1);
    float sum = 0;
    for (int i = 0; i < size; i++)
        sum += left[row * size + i] * right[i * size + column];
    product[row * size + column] = sum;
}
