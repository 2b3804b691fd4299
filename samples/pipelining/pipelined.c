#include "samples/pipelining/pipelined.h"

#include "samples/support/modelled.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum way { UNPIPELINED, DEPTH_FIRST, BREADTH_FIRST, WAY_COUNT };

size_t pipelined_chunks = 4, pipelined_rounds = 100, pipelined_only;

static void enqueue_transfers(cl_command_queue queue, const struct pipelined_job *job,
                              cl_uint direction) {
    for (cl_uint i = 0; i < job->transfer_count; i++) {
        cl_mem buffer = job->transfers[i].buffer;
        void *host = job->transfers[i].host_ptr;
        if (job->transfers[i].direction != direction)
            continue;
        if (direction == CL_PIPELINE_UPLOAD_MANYCL)
            MUST(clEnqueueWriteBuffer(queue, buffer, CL_FALSE, 0, buffer_size(buffer), host, 0,
                                      NULL, NULL));
        else
            MUST(clEnqueueReadBuffer(queue, buffer, CL_FALSE, 0, buffer_size(buffer), host, 0, NULL,
                                     NULL));
    }
}

static void enqueue_step(cl_command_queue queue, const struct pipelined_job *job, enum way way) {
    if (way == UNPIPELINED) {
        enqueue_transfers(queue, job, CL_PIPELINE_UPLOAD_MANYCL);
        MUST(clEnqueueNDRangeKernel(queue, job->kernel, job->dimensions, NULL, job->global_size,
                                    NULL, 0, NULL, NULL));
        enqueue_transfers(queue, job, CL_PIPELINE_DOWNLOAD_MANYCL);
        return;
    }
    cl_uint order =
        way == DEPTH_FIRST ? CL_PIPELINE_DEPTH_FIRST_MANYCL : CL_PIPELINE_BREADTH_FIRST_MANYCL;
    MUST(EXTENSION_CALL(clEnqueuePipelinedKernelMANYCL)(
        queue, job->kernel, job->dimensions, NULL, job->global_size, NULL,
        (cl_uint)pipelined_chunks, order, job->transfer_count, job->transfers, 0, NULL, NULL));
}

static const cl_pipeline_transfer_manycl *results_of(const struct pipelined_job *job) {
    return &job->transfers[job->transfer_count - 1];
}

/* Returns the milliseconds that it takes. */
static double run(cl_command_queue queue, const struct pipelined_job *job, enum way way) {
    const cl_pipeline_transfer_manycl *results = results_of(job);
    if (job->first_contents)
        memcpy(results->host_ptr, job->first_contents, buffer_size(results->buffer));
    else
        memset(results->host_ptr, 0, buffer_size(results->buffer));
    double start = milliseconds_now();
    for (size_t step = 0; step < job->step_count; step++)
        enqueue_step(queue, job, way);
    MUST(clFinish(queue));
    return milliseconds_now() - start;
}

/* So that a chunk which runs too early cannot find an earlier run's bytes. */
static void clear_buffers(cl_command_queue queue, const struct pipelined_job *job) {
    for (cl_uint i = 0; i < job->transfer_count; i++) {
        cl_mem buffer = job->transfers[i].buffer;
        void *zeros = allocate(buffer_size(buffer), 1);
        MUST(clEnqueueWriteBuffer(queue, buffer, CL_TRUE, 0, buffer_size(buffer), zeros, 0, NULL,
                                  NULL));
        free(zeros);
    }
}

static size_t count_differing_runs(cl_command_queue queue, const struct pipelined_job *job) {
    const cl_pipeline_transfer_manycl *results = results_of(job);
    size_t size = buffer_size(results->buffer), count = 0;
    run(queue, job, UNPIPELINED);
    void *expected = memcpy(allocate(size, 1), results->host_ptr, size);
    for (enum way way = DEPTH_FIRST; way < WAY_COUNT; way++) {
        clear_buffers(queue, job);
        run(queue, job, way);
        count += memcmp(results->host_ptr, expected, size) != 0;
    }
    free(expected);
    return count;
}

static void print_row(const char *label, const double times[WAY_COUNT], int decimals) {
    printf("%-42s%12.*f", label, decimals, times[UNPIPELINED]);
    for (enum way way = DEPTH_FIRST; way < WAY_COUNT; way++)
        printf("%12.*f (%.2f)", decimals, times[way], times[UNPIPELINED] / times[way]);
    printf("\n");
}

/* The ways alternate, so that each meets the same conditions. */
static void print_measured(cl_command_queue queue, const struct pipelined_job *job) {
    double times[WAY_COUNT] = {INFINITY, INFINITY, INFINITY};
    for (size_t trial = 0; trial < pipelined_rounds * WAY_COUNT; trial++)
        times[trial % WAY_COUNT] =
            fmin(times[trial % WAY_COUNT], run(queue, job, trial % WAY_COUNT));
    print_row("measured on this host, ms", times, 3);
}

static void print_modelled(const char *profile, char **argv) {
    double cycles[WAY_COUNT];
    char label[64];
    snprintf(label, sizeof label, "modelled, %s profile, cycles", profile);
    if (modelled_variants(profile, argv, WAY_COUNT, cycles))
        print_row(label, cycles, 0);
}

size_t compare_pipelining(const struct sample *sample, const struct pipelined_job *job,
                          char **argv) {
    static const char *const profiles[] = {"accelerator", "uniform", "mixed"};
    cl_command_queue queue = sample_queue(sample, 0);
    size_t differing = 0;
    if (pipelined_only) {
        run(queue, job, (enum way)(pipelined_only - 1));
    } else {
        differing = count_differing_runs(queue, job);
        printf("Time (and gain) with %zu chunks\n%42s%12s%19s%19s\n", pipelined_chunks, "",
               "unpipelined", "depth-first", "breadth-first");
        print_measured(queue, job);
        for (size_t i = 0; i < sizeof profiles / sizeof *profiles; i++)
            print_modelled(profiles[i], argv);
    }
    return differing;
}
