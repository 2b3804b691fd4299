/* Pipelining with a halo: Jacobi steps on a pressure field that the host wants back after each one.
 * The coefficients stay on the device. A plane needs the planes on either side of it. */
#include "samples/pipelining/pipelined.h"

#include <math.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>

extern const char himeno_source[];

enum { SOURCE = 9, SCALE, MASK, COEFFICIENT_COUNT };

static size_t side = 64, step_count = 2;

static const struct sample_option options[] = {
    {"--size", "planes and rows of the grid, whose rows are twice as long", &side, 3, 256},
    {"--steps", "Jacobi steps", &step_count, 1, 1000},
    PIPELINED_OPTIONS,
    {0},
};

static size_t point_count(void) {
    return side * side * 2 * side;
}

/* Near those of an even grid: six neighbours of weight 1, and no cross terms. */
static float *make_coefficients(void) {
    static const double even_grid[COEFFICIENT_COUNT] = {1, 1, 1, 1, 1, 1, [SCALE] = 1.0 / 6, 1};
    float *coefficients = sample_array(COEFFICIENT_COUNT * point_count(), sizeof *coefficients);
    for (size_t i = 0; i < COEFFICIENT_COUNT * point_count(); i++)
        coefficients[i] = (float)(even_grid[i / point_count()] + (random_fraction() - 0.5) / 50);
    return coefficients;
}

static float relax_in_c(const float *p, const float *c) {
    ptrdiff_t row = 2 * (ptrdiff_t)side, steps[] = {row * (ptrdiff_t)side, row, 1};
    size_t points = point_count();
    float sum = c[SOURCE * points];
    for (size_t axis = 0; axis < 3; axis++) {
        ptrdiff_t a = steps[axis], b = steps[(axis + 1) % 3];
        sum += c[axis * points] * p[a] + c[(3 + axis) * points] * p[-a] +
               c[(6 + axis) * points] * (p[a + b] - p[a - b] - p[b - a] + p[-a - b]);
    }
    return *p + 0.8F * (sum * c[SCALE * points] - *p) * c[MASK * points];
}

static void step_in_c(float *pressure, const float *coefficients) {
    float *old = allocate(point_count(), sizeof *old);
    memcpy(old, pressure, point_count() * sizeof *old);
    for (size_t plane = 1; plane < side - 1; plane++) {
        for (size_t row = 1; row < side - 1; row++) {
            size_t start = (plane * side + row) * 2 * side;
            for (size_t at = start + 1; at < start + 2 * side - 1; at++)
                pressure[at] = relax_in_c(old + at, coefficients + at);
        }
    }
    free(old);
}

/* `reference` holds the first field, and is used up. */
static size_t count_mismatches(const float *pressure, float *reference, const float *coefficients) {
    for (size_t step = 0; step < step_count; step++)
        step_in_c(reference, coefficients);
    size_t count = 0;
    for (size_t i = 0; i < point_count(); i++)
        count += !(fabsf(pressure[i] - reference[i]) <= 1e-4F * (1 + fabsf(reference[i])));
    return count;
}

int main(int argc, char **argv) {
    struct sample sample =
        sample_open(argc, argv, "Solves for a pressure field, with transfers beside the kernel.",
                    options, himeno_source);
    size_t size = point_count() * sizeof(float), plane_size = size / side;
    float *coefficients = make_coefficients();
    float *first = sample_array(1, size), *pressure = sample_array(1, size);
    for (size_t i = 0; i < point_count(); i++)
        first[i] = (float)random_fraction();

    cl_kernel kernel = sample_kernel(&sample, "jacobi");
    cl_mem buffers[] = {sample_buffer(&sample, size, NULL), sample_buffer(&sample, size, NULL),
                        sample_buffer(&sample, COEFFICIENT_COUNT * size, coefficients)};
    for (cl_uint i = 0; i < 3; i++)
        SET_ARGUMENT(kernel, i, buffers[i]);
    const cl_pipeline_transfer_manycl transfers[] = {
        {CL_PIPELINE_UPLOAD_MANYCL, buffers[0], pressure, plane_size, .halo = 1},
        {CL_PIPELINE_DOWNLOAD_MANYCL, buffers[1], pressure, plane_size, .halo = 0},
    };
    struct pipelined_job job = {.kernel = kernel,
                                .dimensions = 3,
                                .global_size = {2 * side, side, side},
                                .transfer_count = 2,
                                .transfers = transfers,
                                .step_count = step_count,
                                .first_contents = first};
    size_t mismatches = compare_pipelining(&sample, &job, argv);
    mismatches += count_mismatches(pressure, first, coefficients);
    sample_close(&sample);
    return report_mismatches(mismatches);
}
