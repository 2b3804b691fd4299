/* A light kernel split over two devices: linear interpolation in a table of sines. */
#include "samples/splitting/divided.h"

#include <math.h>
#include <stdlib.h>

extern const char split_interpolation_source[];

enum { GROUP_SIZE = 256, INTERVALS = 1024 };

static size_t size = 1 << 20;

static const struct sample_option options[] = {
    {"--size", "positions, rounded down to a multiple of 256", &size, GROUP_SIZE, 1 << 28},
    DIVIDED_OPTIONS,
    {0},
};

int main(int argc, char **argv) {
    struct sample sample =
        divided_open(argc, argv, "Interpolates in a table on two unequal devices.", options,
                     split_interpolation_source);
    size -= size % GROUP_SIZE;
    size_t bytes = size * sizeof(float);
    float table[INTERVALS + 1], *positions = sample_array(bytes, 1),
                                *values = sample_array(bytes, 1);
    for (int i = 0; i <= INTERVALS; i++)
        table[i] = (float)sin((double)i / INTERVALS);
    for (size_t i = 0; i < size; i++)
        positions[i] = (float)random_fraction();

    struct divided_job job = {sample_kernel(&sample, "interpolate"),
                              1,
                              {size},
                              {GROUP_SIZE},
                              sample_buffer(&sample, bytes, NULL)};
    cl_mem position_buffer = sample_buffer(&sample, bytes, positions);
    cl_mem table_buffer = sample_buffer(&sample, sizeof table, table);
    cl_int intervals = INTERVALS;
    SET_ARGUMENT(job.kernel, 0, job.results);
    SET_ARGUMENT(job.kernel, 1, position_buffer);
    SET_ARGUMENT(job.kernel, 2, table_buffer);
    SET_ARGUMENT(job.kernel, 3, intervals);
    size_t mismatches = compare_splits(&sample, &job, argv, values);
    for (size_t i = 0; i < size; i++)
        mismatches += !(fabsf(values[i] - sinf(positions[i])) <= 1e-6F);
    sample_close(&sample);
    return report_mismatches(mismatches);
}
