/* A heavy kernel split over two devices: the product of two square matrices. */
#include "samples/splitting/divided.h"

#include <math.h>
#include <stdlib.h>

extern const char split_matrix_source[];

enum { GROUP_WIDTH = 32, GROUP_HEIGHT = 2 };

static size_t size = 256;

static const struct sample_option options[] = {
    {"--size", "rows and columns, rounded down to a multiple of 32", &size, GROUP_WIDTH, 8192},
    DIVIDED_OPTIONS,
    {0},
};

static size_t count_mismatches(const float *left, const float *right, const float *product) {
    size_t count = 0;
    for (size_t row = 0; row < size; row++) {
        for (size_t column = 0; column < size; column++) {
            double sum = 0;
            for (size_t i = 0; i < size; i++)
                sum += (double)left[row * size + i] * right[i * size + column];
            count += !(fabs(product[row * size + column] - sum) <= 1e-4 * sum);
        }
    }
    return count;
}

int main(int argc, char **argv) {
    struct sample sample =
        divided_open(argc, argv, "Multiplies two matrices on two unequal devices.", options,
                     split_matrix_source);
    size -= size % GROUP_WIDTH;
    size_t bytes = size * size * sizeof(float);
    float *left = sample_array(bytes, 1), *right = sample_array(bytes, 1),
          *product = sample_array(bytes, 1);
    for (size_t i = 0; i < size * size; i++) {
        left[i] = (float)random_fraction();
        right[i] = (float)random_fraction();
    }

    struct divided_job job = {sample_kernel(&sample, "multiply"),
                              2,
                              {size, size},
                              {GROUP_WIDTH, GROUP_HEIGHT},
                              sample_buffer(&sample, bytes, NULL)};
    cl_mem left_buffer = sample_buffer(&sample, bytes, left);
    cl_mem right_buffer = sample_buffer(&sample, bytes, right);
    cl_int length = (cl_int)size;
    SET_ARGUMENT(job.kernel, 0, job.results);
    SET_ARGUMENT(job.kernel, 1, left_buffer);
    SET_ARGUMENT(job.kernel, 2, right_buffer);
    SET_ARGUMENT(job.kernel, 3, length);
    size_t mismatches = compare_splits(&sample, &job, argv, product);
    mismatches += count_mismatches(left, right, product);
    sample_close(&sample);
    return report_mismatches(mismatches);
}
