/* Pipelining a stream: many queries go up and their k nearest neighbours come back. Every query
 * needs all of the points, so those go up whole, before the first chunk. */
#include "samples/pipelining/pipelined.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

extern const char k_nearest_source[];

enum { K = 4, AXES = 4 };

static size_t query_count = 1 << 17, point_count = 32;

static const struct sample_option options[] = {
    {"--size", "queries", &query_count, 1, 1 << 26},
    {"--points", "points to search", &point_count, K, 1 << 20},
    PIPELINED_OPTIONS,
    {0},
};

/* Small whole numbers, so that distances are exact. */
static cl_float4 *random_places(size_t count) {
    cl_float4 *places = sample_array(count, sizeof *places);
    for (size_t i = 0; i < count; i++)
        for (unsigned axis = 0; axis < AXES; axis++)
            places[i].s[axis] = (float)floor(random_fraction() * 1000);
    return places;
}

static float squared_distance(cl_float4 a, cl_float4 b) {
    float sum = 0;
    for (unsigned axis = 0; axis < AXES; axis++)
        sum += (a.s[axis] - b.s[axis]) * (a.s[axis] - b.s[axis]);
    return sum;
}

static bool agrees_with_c(cl_float4 query, const cl_float4 *points, cl_int4 found) {
    float distances[K + 1] = {INFINITY, INFINITY, INFINITY, INFINITY};
    cl_int nearest[K + 1] = {0};
    for (size_t point = 0; point < point_count; point++) {
        float distance = squared_distance(query, points[point]);
        size_t place = K;
        for (; place > 0 && distance < distances[place - 1]; place--) {
            distances[place] = distances[place - 1];
            nearest[place] = nearest[place - 1];
        }
        distances[place] = distance;
        nearest[place] = (cl_int)point;
    }
    return memcmp(nearest, found.s, sizeof found.s) == 0;
}

int main(int argc, char **argv) {
    struct sample sample = sample_open(
        argc, argv, "Finds each query's 4 nearest points, with transfers beside the kernel.",
        options, k_nearest_source);
    cl_float4 *queries = random_places(query_count), *points = random_places(point_count);
    cl_int4 *neighbours = sample_array(query_count, sizeof *neighbours);
    const cl_pipeline_transfer_manycl transfers[] = {
        {CL_PIPELINE_UPLOAD_MANYCL, sample_buffer(&sample, query_count * sizeof *queries, NULL),
         queries, .slice_size = sizeof *queries},
        {CL_PIPELINE_UPLOAD_MANYCL, sample_buffer(&sample, point_count * sizeof *points, NULL),
         points, .slice_size = 0},
        {CL_PIPELINE_DOWNLOAD_MANYCL,
         sample_buffer(&sample, query_count * sizeof *neighbours, NULL), neighbours,
         .slice_size = sizeof *neighbours},
    };
    cl_kernel kernel = sample_kernel(&sample, "k_nearest");
    cl_int count = (cl_int)point_count;
    SET_ARGUMENT(kernel, 0, transfers[0].buffer);
    SET_ARGUMENT(kernel, 1, transfers[1].buffer);
    SET_ARGUMENT(kernel, 2, count);
    SET_ARGUMENT(kernel, 3, transfers[2].buffer);

    struct pipelined_job job = {.kernel = kernel,
                                .dimensions = 1,
                                .global_size = {query_count},
                                .transfer_count = 3,
                                .transfers = transfers,
                                .step_count = 1};
    size_t mismatches = compare_pipelining(&sample, &job, argv);
    for (size_t i = 0; i < query_count; i++)
        mismatches += !agrees_with_c(queries[i], points, neighbours[i]);
    sample_close(&sample);
    return report_mismatches(mismatches);
}
