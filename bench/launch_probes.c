/* The probes of short launches, of printf, and of ManyCL's own ways to launch. */
#include "bench/counter.h"

#include <CL/cl_ext_manycl.h>
#include <stdlib.h>
#include <string.h>

enum { SHORT_CHAIN = 50, PRINTING_ITEMS = 1024, RESERVED_PES = 2, CHUNKS = 4, SETS = 4 };

static void short_chain(void *counter) {
    for (unsigned i = 1; i < SHORT_CHAIN; i++)
        enqueue_count(counter, NULL);
    round_trip(counter);
}

/* The job is the launch's size, as in "4096 items". */
static struct counter open_job(struct probe *probe) {
    return open_counter(probe, strtoul(probe->job, NULL, 10));
}

void probe_launches(struct probe *probe) {
    struct counter counter = open_job(probe);
    report_figure(probe, "round trip", "us", time_action(probe, round_trip, &counter) * 1e6);
    report_figure(probe, "chained", "us",
                  time_action(probe, short_chain, &counter) * 1e6 / SHORT_CHAIN);
    check_counts(&counter);
}

void probe_printf(struct probe *probe) {
    if (!freopen("/dev/null", "w", stdout))
        fail("cannot open /dev/null");
    struct counter counter = open_counter(probe, PRINTING_ITEMS);
    use_source(&counter,
               "kernel void run(global uint *counts) {"
               "    uint count = counts[get_global_id(0)] += 1;"
               "    printf(\"%d: %u, %.2f\\n\", (int)get_global_id(0), count, count * 0.5f); }");
    report_figure(probe, "a line", "ns",
                  time_action(probe, round_trip, &counter) * 1e9 / PRINTING_ITEMS);
    check_counts(&counter);
}

/* Extensions */

struct spreader {
    struct counter counter;
    cl_uint *counts; /* the host's copy */
    clSetKernelPEReservationMANYCL_fn reserve;
    clEnqueueSplitKernelMANYCL_fn split;
    clEnqueuePlacedKernelMANYCL_fn place;
    clEnqueuePipelinedKernelMANYCL_fn pipeline;
    clEnqueueSweepKernelMANYCL_fn sweep;
};

static void finish_count(struct counter *counter) {
    counter->launches++;
    MUST(clFinish(counter->probe->queue));
}

static void split(void *state) {
    struct spreader *spreader = state;
    struct counter *counter = &spreader->counter;
    MUST(spreader->split(counter->probe->queue, counter->kernel, 1, NULL, &counter->items, NULL, 1,
                         &counter->probe->device, NULL, 0, NULL, NULL));
    finish_count(counter);
}

static void place(void *state) {
    struct spreader *spreader = state;
    struct counter *counter = &spreader->counter;
    MUST(spreader->place(counter->probe->queue, counter->kernel, 1, NULL, &counter->items, NULL,
                         NULL, 0, NULL, NULL));
    finish_count(counter);
}

static void pipeline(void *state) {
    struct spreader *spreader = state;
    struct counter *counter = &spreader->counter;
    cl_pipeline_transfer_manycl download = {CL_PIPELINE_DOWNLOAD_MANYCL, counter->buffer,
                                            spreader->counts, sizeof(cl_uint), 0};
    MUST(spreader->pipeline(counter->probe->queue, counter->kernel, 1, NULL, &counter->items, NULL,
                            CHUNKS, CL_PIPELINE_DEPTH_FIRST_MANYCL, 1, &download, 0, NULL, NULL));
    finish_count(counter);
}

static void sweep(void *state) {
    struct spreader *spreader = state;
    struct counter *counter = &spreader->counter;
    size_t items = counter->items / SETS;
    cl_sweep_arg_manycl counts = {.size = items * sizeof(cl_uint), .buffer = counter->buffer};
    MUST(spreader->sweep(counter->probe->queue, counter->kernel, 1, NULL, &items, NULL, SETS, 1,
                         &counts, CL_SWEEP_AUTO_MANYCL, NULL, 0, NULL, NULL));
    finish_count(counter);
}

/* `function` is the address of a function pointer. */
static bool find_call(const struct probe *probe, const char *name, void *function) {
    cl_platform_id platform;
    MUST(clGetDeviceInfo(probe->device, CL_DEVICE_PLATFORM, sizeof(cl_platform_id), &platform,
                         NULL));
    void *address = clGetExtensionFunctionAddressForPlatform(platform, name);
    memcpy(function, &address, sizeof address);
    return address != NULL;
}

/* The plain launch is the yardstick, and all that another platform reports. */
void probe_extensions(struct probe *probe) {
    struct spreader spreader = {.counter = open_job(probe)};
    struct counter *counter = &spreader.counter;
    spreader.counts = allocate(counter->items * sizeof(cl_uint));
    report_figure(probe, "plain", "us", time_action(probe, round_trip, counter) * 1e6);
    if (find_call(probe, "clEnqueueSplitKernelMANYCL", &spreader.split))
        report_aside(probe, "split", "us", time_action(probe, split, &spreader) * 1e6);
    if (find_call(probe, "clEnqueuePlacedKernelMANYCL", &spreader.place))
        report_aside(probe, "placed", "us", time_action(probe, place, &spreader) * 1e6);
    if (find_call(probe, "clEnqueuePipelinedKernelMANYCL", &spreader.pipeline))
        report_aside(probe, "pipelined", "us", time_action(probe, pipeline, &spreader) * 1e6);
    if (find_call(probe, "clEnqueueSweepKernelMANYCL", &spreader.sweep))
        report_aside(probe, "swept", "us", time_action(probe, sweep, &spreader) * 1e6);
    if (find_call(probe, "clSetKernelPEReservationMANYCL", &spreader.reserve)) {
        MUST(spreader.reserve(counter->kernel, RESERVED_PES));
        report_aside(probe, "reserved", "us", time_action(probe, round_trip, counter) * 1e6);
    }
    check_counts(counter);
    free(spreader.counts);
}
