/* A sweep with irregular accesses: all-pairs shortest paths, with the source vertex as the
 * parameter. A vertex reads wherever its edges lead, but it does so for every source alike. */
#include "samples/sweeps/swept.h"

#include <stdlib.h>
#include <string.h>

extern const char shortest_paths_source[];

enum { UNREACHED = CL_INT_MAX / 2, LONGEST_EDGE = 100 };

static size_t vertex_count = 512, mean_degree = 16;

static const struct sample_option options[] = {
    {"--size", "vertices", &vertex_count, 1, 1 << 14},
    {"--degree", "edges into the mean vertex", &mean_degree, 1, 1024},
    SWEPT_OPTIONS,
    {0},
};

static struct { cl_int *first_edges, *origins, *lengths; } graph;

static void make_graph(void) {
    graph.first_edges = sample_array(vertex_count + 1, sizeof(cl_int));
    graph.origins = sample_array(vertex_count * 2 * mean_degree, sizeof(cl_int));
    graph.lengths = sample_array(vertex_count * 2 * mean_degree, sizeof(cl_int));
    cl_int edge = 0;
    for (size_t vertex = 0; vertex < vertex_count; vertex++) {
        cl_int end = edge + 1 + (cl_int)(random_fraction() * (double)(2 * mean_degree - 1));
        for (; edge < end; edge++) {
            graph.origins[edge] = (cl_int)(random_fraction() * (double)vertex_count);
            graph.lengths[edge] = 1 + (cl_int)(random_fraction() * LONGEST_EDGE);
        }
        graph.first_edges[vertex + 1] = end;
    }
}

static void find_paths_in_c(size_t source, cl_int *distances) {
    for (size_t vertex = 0; vertex < vertex_count; vertex++)
        distances[vertex] = vertex == source ? 0 : UNREACHED;
    for (bool has_changed = true; has_changed;) {
        has_changed = false;
        for (size_t vertex = 0; vertex < vertex_count; vertex++) {
            for (cl_int i = graph.first_edges[vertex]; i < graph.first_edges[vertex + 1]; i++) {
                cl_int distance = distances[graph.origins[i]] + graph.lengths[i];
                has_changed |= distance < distances[vertex];
                distances[vertex] = distance < distances[vertex] ? distance : distances[vertex];
            }
        }
    }
}

enum { DISTANCES, NEXT, HAS_CHANGED, SWEPT_COUNT };

static cl_kernel start_kernel;
static cl_int *sources, *flags; /* one for each set */

static void sweep_start(const struct swept_job *relaxing) {
    struct swept_job job = *relaxing;
    job.kernel = start_kernel;
    job.swept_count = 2;
    job.swept = (cl_sweep_arg_manycl[]){
        {0, sizeof *sources, .values = sources},
        {1, relaxing->swept[DISTANCES].size, .buffer = relaxing->swept[DISTANCES].buffer}};
    sweep_once(&job);
}

/* Returns whether any distance has changed. */
static bool sweep_round(struct swept_job *job) {
    cl_mem flag_buffer = job->swept[HAS_CHANGED].buffer, old = job->swept[DISTANCES].buffer;
    size_t size = vertex_count * sizeof *flags;
    memset(flags, 0, size);
    MUST(clEnqueueWriteBuffer(job->queue, flag_buffer, CL_FALSE, 0, size, flags, 0, NULL, NULL));
    sweep_once(job);
    MUST(clEnqueueReadBuffer(job->queue, flag_buffer, CL_TRUE, 0, size, flags, 0, NULL, NULL));
    job->swept[DISTANCES].buffer = job->swept[NEXT].buffer;
    job->swept[NEXT].buffer = old;
    return memchr(flags, 1, size) != NULL;
}

static cl_mem sweep_sources(struct swept_job *job) {
    sweep_start(job);
    while (sweep_round(job))
        continue;
    return job->swept[DISTANCES].buffer;
}

static size_t find_paths_on_device(const struct sample *sample, const cl_int *expected) {
    size_t row_size = vertex_count * sizeof(cl_int);
    size_t edges_size = graph.first_edges[vertex_count] * sizeof(cl_int);
    cl_sweep_arg_manycl swept[SWEPT_COUNT] = {
        {DISTANCES, row_size, .buffer = sample_buffer(sample, vertex_count * row_size, NULL)},
        {NEXT, row_size, .buffer = sample_buffer(sample, vertex_count * row_size, NULL)},
        {HAS_CHANGED, sizeof *flags, .buffer = sample_buffer(sample, row_size, NULL)},
    };
    cl_mem shared[] = {sample_buffer(sample, row_size + sizeof(cl_int), graph.first_edges),
                       sample_buffer(sample, edges_size, graph.origins),
                       sample_buffer(sample, edges_size, graph.lengths)};
    struct swept_job job = {.kernel = sample_kernel(sample, "relax"),
                            .dimensions = 1,
                            .global_size = {vertex_count},
                            .set_count = (cl_uint)vertex_count,
                            .swept_count = SWEPT_COUNT,
                            .swept = swept,
                            .run = sweep_sources,
                            .expected = expected};
    start_kernel = sample_kernel(sample, "start");
    for (cl_uint i = 0; i < 3; i++)
        SET_ARGUMENT(job.kernel, SWEPT_COUNT + i, shared[i]);
    size_t mismatches = compare_sweeps(sample, &job);

    return mismatches;
}

int main(int argc, char **argv) {
    struct sample sample =
        sample_open(argc, argv, "Finds all shortest paths in a graph, by sweeping the source.",
                    options, shortest_paths_source);
    make_graph();
    sources = sample_array(vertex_count, sizeof *sources);
    flags = sample_array(vertex_count, sizeof *flags);
    cl_int *expected = sample_array(vertex_count * vertex_count, sizeof *expected);
    for (size_t source = 0; source < vertex_count; source++) {
        sources[source] = (cl_int)source;
        find_paths_in_c(source, expected + source * vertex_count);
    }
    size_t mismatches = find_paths_on_device(&sample, expected);

    sample_close(&sample);
    return report_mismatches(mismatches);
}
