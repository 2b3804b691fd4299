/* An integer kernel split over two devices: a sort in which each work-item places one key. */
#include "samples/splitting/divided.h"

#include <stdlib.h>

extern const char split_sort_source[];

enum { GROUP_SIZE = 16 };

static size_t size = 4096;

static const struct sample_option options[] = {
    {"--size", "keys, rounded down to a multiple of 16", &size, GROUP_SIZE, 1 << 20},
    DIVIDED_OPTIONS,
    {0},
};

static int compare_keys(const void *left, const void *right) {
    cl_int a = *(const cl_int *)left, b = *(const cl_int *)right;
    return (a > b) - (a < b);
}

int main(int argc, char **argv) {
    struct sample sample = divided_open(argc, argv, "Sorts integers on two unequal devices.",
                                        options, split_sort_source);
    size -= size % GROUP_SIZE;
    size_t bytes = size * sizeof(cl_int);
    cl_int *keys = sample_array(bytes, 1), *sorted = sample_array(bytes, 1), count = (cl_int)size;
    for (size_t i = 0; i < size; i++)
        keys[i] = (cl_int)(random_fraction() * count);

    struct divided_job job = {sample_kernel(&sample, "sort"),
                              1,
                              {size},
                              {GROUP_SIZE},
                              sample_buffer(&sample, bytes, NULL)};
    cl_mem key_buffer = sample_buffer(&sample, bytes, keys);
    SET_ARGUMENT(job.kernel, 0, job.results);
    SET_ARGUMENT(job.kernel, 1, key_buffer);
    SET_ARGUMENT(job.kernel, 2, count);
    size_t mismatches = compare_splits(&sample, &job, argv, sorted);
    qsort(keys, size, sizeof *keys, compare_keys);
    for (size_t i = 0; i < size; i++)
        mismatches += sorted[i] != keys[i];
    sample_close(&sample);
    return report_mismatches(mismatches);
}
