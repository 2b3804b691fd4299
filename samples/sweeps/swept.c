#include "samples/sweeps/swept.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MODE_COUNT = 3 };

size_t swept_rounds = 20;

static const char *const mode_names[MODE_COUNT] = {
    [CL_SWEEP_AUTO_MANYCL] = "picked",
    [CL_SWEEP_DATA_PARALLEL_MANYCL] = "data-parallel",
    [CL_SWEEP_TASK_PARALLEL_MANYCL] = "task-parallel",
};

void sweep_once(struct swept_job *job) {
    static clEnqueueSweepKernelMANYCL_fn enqueue_sweep;
    if (!enqueue_sweep)
        enqueue_sweep = EXTENSION_CALL(clEnqueueSweepKernelMANYCL);
    MUST(enqueue_sweep(job->queue, job->kernel, job->dimensions, NULL, job->global_size, NULL,
                       job->set_count, job->swept_count, job->swept, job->mode, &job->mode_used, 0,
                       NULL, NULL));
}

static size_t count_mismatches(const struct swept_job *job, cl_mem buffer) {
    size_t size = buffer_size(buffer), count = 0;
    char *results = allocate(size, 1);
    take_results(job->queue, buffer, results);
    for (size_t at = 0; at < size; at += sizeof(cl_int))
        count += memcmp(results + at, (const char *)job->expected + at, sizeof(cl_int)) != 0;
    free(results);
    return count;
}

static void print_times(const double *times, cl_uint picked) {
    double data = times[CL_SWEEP_DATA_PARALLEL_MANYCL], task = times[CL_SWEEP_TASK_PARALLEL_MANYCL];
    printf("Measured on this host, best of %zu:\n", swept_rounds);
    for (cl_uint mode = CL_SWEEP_DATA_PARALLEL_MANYCL; mode < MODE_COUNT; mode++)
        printf("  %-14s %9.3f ms\n", mode_names[mode], times[mode]);
    double time = times[CL_SWEEP_AUTO_MANYCL];
    printf("  %-14s %9.3f ms\n", mode_names[CL_SWEEP_AUTO_MANYCL], time);
    printf("The pick is %s: it takes %.2f times as long as the faster mode, and gains %.2f times "
           "on the slower.\n",
           mode_names[picked], time / fmin(data, task), fmax(data, task) / time);
}

/* The modes alternate, so that each meets the same conditions. */
size_t compare_sweeps(const struct sample *sample, struct swept_job *job) {
    double times[MODE_COUNT] = {INFINITY, INFINITY, INFINITY};
    size_t mismatches = 0;
    cl_uint picked = CL_SWEEP_AUTO_MANYCL;
    job->queue = sample_queue(sample, 0);
    printf("%u parameter sets\n", job->set_count);
    for (size_t trial = 0; trial < swept_rounds * MODE_COUNT; trial++) {
        job->mode = trial % MODE_COUNT;
        double start = milliseconds_now();
        cl_mem results = job->run(job);
        MUST(clFinish(job->queue));
        times[job->mode] = fmin(times[job->mode], milliseconds_now() - start);
        mismatches += count_mismatches(job, results);
        if (job->mode == CL_SWEEP_AUTO_MANYCL)
            picked = job->mode_used;
    }
    print_times(times, picked);
    return mismatches;
}
