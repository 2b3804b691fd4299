/* What the samples of parameter sweeps share: timing one job in each mode. */
#ifndef MANYCL_SAMPLES_SWEEPS_SWEPT_H
#define MANYCL_SAMPLES_SWEEPS_SWEPT_H

#include "samples/support/sample.h"

extern size_t swept_rounds;

#define SWEPT_OPTIONS                                                                              \
    { "--rounds", "times to run each mode; the best counts", &swept_rounds, 1, 10000 }

struct swept_job {
    cl_kernel kernel;
    cl_uint dimensions;
    size_t global_size[3];
    cl_uint set_count, swept_count;
    cl_sweep_arg_manycl *swept;
    /* Does the job through sweep_once. Returns the buffer of results, which are 32 bits each. */
    cl_mem (*run)(struct swept_job *job);
    const void *expected;

    /* Set by compare_sweeps. */
    cl_command_queue queue;
    cl_uint mode, mode_used;
};

void sweep_once(struct swept_job *job);

/* Prints the times and the pick. Returns how many results were not as expected. */
size_t compare_sweeps(const struct sample *sample, struct swept_job *job);

#endif
