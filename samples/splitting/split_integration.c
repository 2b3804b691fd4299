/* A kernel with barriers split over two devices: pi, by the trapezoid rule. It relies on the global
 * size and the group numbers being those of the whole range. */
#include "samples/splitting/divided.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

extern const char split_integration_source[];

enum { GROUP_SIZE = 64, STEPS = 64 };

static size_t size = 1 << 16;

static const struct sample_option options[] = {
    {"--size", "strips of 64 trapezoids, rounded down to a multiple of 64", &size, GROUP_SIZE,
     1 << 24},
    DIVIDED_OPTIONS,
    {0},
};

int main(int argc, char **argv) {
    struct sample sample =
        divided_open(argc, argv, "Integrates 4 / (1 + x * x) on two unequal devices.", options,
                     split_integration_source);
    size_t group_count = size / GROUP_SIZE;
    float *areas = sample_array(group_count, sizeof *areas);

    struct divided_job job = {sample_kernel(&sample, "integrate"),
                              1,
                              {group_count * GROUP_SIZE},
                              {GROUP_SIZE},
                              sample_buffer(&sample, group_count * sizeof *areas, NULL)};
    cl_int steps = STEPS;
    SET_ARGUMENT(job.kernel, 0, job.results);
    MUST(clSetKernelArg(job.kernel, 1, GROUP_SIZE * sizeof(cl_float), NULL));
    SET_ARGUMENT(job.kernel, 2, steps);
    size_t mismatches = compare_splits(&sample, &job, argv, areas);

    double area = 0;
    for (size_t i = 0; i < group_count; i++)
        area += areas[i];
    printf("The area is %.6f\n", area);
    mismatches += !(fabs(area - 4 * atan(1)) <= 1e-5);
    sample_close(&sample);
    return report_mismatches(mismatches);
}
