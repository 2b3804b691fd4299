/* Zero-copy or copy, chosen for each buffer: the nearest of a few sites to each of many points.
 * All the data is in the host's memory. */
#include "samples/support/modelled.h"
#include "samples/support/sample.h"

#include <stdio.h>
#include <stdlib.h>

extern const char nearest_neighbour_source[];

enum way { PLAIN, NEVER_COPY, ALWAYS_COPY, CHOSEN, WAY_COUNT };
enum argument { NEAREST, QUERIES, SITES, SITE_COUNT };
enum { GROUP_SIZE = 128, GRID = 30000 };

static size_t size = 1 << 18, site_count = 32, only;

static const struct sample_option options[] = {
    {"--size", "queries, rounded down to a multiple of 128", &size, GROUP_SIZE, 1 << 27},
    {"--sites", "sites to choose from", &site_count, 1, 1 << 20},
    {"--only", "run just this row of the table, once", &only, 1, WAY_COUNT},
    {0},
};

static const struct {
    const char *name;
    cl_uint placement;
} ways[WAY_COUNT] = {
    [PLAIN] = {"plain launch", 0},
    [NEVER_COPY] = {"never copy", CL_PLACEMENT_IN_PLACE_MANYCL},
    [ALWAYS_COPY] = {"always copy", CL_PLACEMENT_COPIED_MANYCL},
    [CHOSEN] = {"chosen for each buffer", CL_PLACEMENT_AUTO_MANYCL},
};

static cl_int2 *random_points(size_t count) {
    cl_int2 *points = sample_array(count, sizeof *points);
    for (size_t i = 0; i < 2 * count; i++)
        points[i / 2].s[i % 2] = (cl_int)(random_fraction() * GRID);
    return points;
}

static cl_int *find_in_c(const cl_int2 *queries, const cl_int2 *sites) {
    cl_int *nearest = sample_array(size, sizeof *nearest);
    for (size_t i = 0; i < size; i++) {
        cl_int least = CL_INT_MAX;
        for (size_t site = 0; site < site_count; site++) {
            cl_int x = sites[site].s[0] - queries[i].s[0], y = sites[site].s[1] - queries[i].s[1];
            if (x * x + y * y < least) {
                least = x * x + y * y;
                nearest[i] = (cl_int)site;
            }
        }
    }
    return nearest;
}

static cl_mem pass_host_memory(const struct sample *sample, cl_kernel kernel, enum argument index,
                               void *memory, size_t bytes) {
    cl_int status;
    cl_mem buffer = clCreateBuffer(sample->context, CL_MEM_USE_HOST_PTR, bytes, memory, &status);
    must_succeed(status, "clCreateBuffer");
    SET_ARGUMENT(kernel, index, buffer);
    return buffer;
}

static void print_choices(cl_event event) {
    static const char *const arguments[] = {"nearest", "queries", "sites"};
    static const char *const placements[] = {[CL_PLACEMENT_IN_PLACE_MANYCL] = "in place",
                                             [CL_PLACEMENT_COPIED_MANYCL] = "copied in",
                                             [CL_PLACEMENT_COPIED_AND_BACK_MANYCL] =
                                                 "copied in and back"};
    printf("On this device:");
    cl_uint placement = 0;
    for (cl_uint i = NEAREST; i <= SITES; i++) {
        MUST(EXTENSION_CALL(clGetEventPlacementMANYCL)(event, i, &placement, NULL));
        printf(" %s %s%s", arguments[i], placements[placement], i < SITES ? "," : "\n");
    }
    if (placement == CL_PLACEMENT_IN_PLACE_MANYCL)
        printf("MANYCL_PROFILE=accelerator gives it memory of its own to copy to.\n");
}

static void enqueue(cl_command_queue queue, cl_kernel kernel, enum way way) {
    size_t group_size = GROUP_SIZE;
    if (way == PLAIN) {
        MUST(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &size, &group_size, 0, NULL, NULL));
        return;
    }
    const cl_spread_properties_manycl properties[] = {CL_PLACE_ALL_MANYCL, ways[way].placement, 0};
    cl_event event;
    MUST(EXTENSION_CALL(clEnqueuePlacedKernelMANYCL)(queue, kernel, 1, NULL, &size, &group_size,
                                                     properties, 0, NULL, &event));
    if (way == CHOSEN)
        print_choices(event);
    MUST(clReleaseEvent(event));
}

static size_t count_mismatches(cl_command_queue queue, cl_mem buffer, const cl_int *expected) {
    cl_int *nearest = allocate(size, sizeof *nearest);
    take_results(queue, buffer, nearest);
    size_t count = 0;
    for (size_t i = 0; i < size; i++)
        count += nearest[i] != expected[i];
    free(nearest);
    return count;
}

static void print_modelled(char **argv) {
    double cycles[WAY_COUNT];
    if (!modelled_variants("accelerator", argv, WAY_COUNT, cycles))
        return;
    printf("Modelled cycles with the accelerator profile, and gain over the plain launch\n");
    for (enum way way = PLAIN; way < WAY_COUNT; way++)
        printf("  %-24s%12.0f (%.2f)\n", ways[way].name, cycles[way], cycles[PLAIN] / cycles[way]);
}

int main(int argc, char **argv) {
    struct sample sample =
        sample_open(argc, argv, "Finds nearest sites, with each buffer in place or copied.",
                    options, nearest_neighbour_source);
    size -= size % GROUP_SIZE;
    cl_int2 *queries = random_points(size), *sites = random_points(site_count);
    cl_int *expected = find_in_c(queries, sites), *nearest = sample_array(size, sizeof *nearest);

    cl_command_queue queue = sample_queue(&sample, 0);
    cl_kernel kernel = sample_kernel(&sample, "find_nearest");
    cl_mem buffers[] = {
        pass_host_memory(&sample, kernel, NEAREST, nearest, size * sizeof *nearest),
        pass_host_memory(&sample, kernel, QUERIES, queries, size * sizeof *queries),
        pass_host_memory(&sample, kernel, SITES, sites, site_count * sizeof *sites),
    };
    cl_int count = (cl_int)site_count;
    SET_ARGUMENT(kernel, SITE_COUNT, count);
    size_t mismatches = 0;
    for (enum way way = PLAIN; way < WAY_COUNT; way++) {
        if (only && way != only - 1)
            continue;
        enqueue(queue, kernel, way);
        mismatches += count_mismatches(queue, buffers[NEAREST], expected);
    }
    if (!only)
        print_modelled(argv);

    for (enum argument i = NEAREST; i <= SITES; i++)
        MUST(clReleaseMemObject(buffers[i]));
    sample_close(&sample);
    return report_mismatches(mismatches);
}
