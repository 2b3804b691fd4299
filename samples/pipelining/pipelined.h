/* What the samples of pipelined transfers share: running one job unpipelined and in both orders, on
 * the host and in the timing model. */
#ifndef MANYCL_SAMPLES_PIPELINING_PIPELINED_H
#define MANYCL_SAMPLES_PIPELINING_PIPELINED_H

#include "samples/support/sample.h"

extern size_t pipelined_chunks, pipelined_rounds, pipelined_only;

/* clang-format off */
#define PIPELINED_OPTIONS                                                                          \
    {"--chunks", "chunks of a pipeline", &pipelined_chunks, 1, 1 << 16},                           \
    {"--rounds", "times to run each way; the best counts", &pipelined_rounds, 1, 10000},           \
    {"--only", "run once: 1 unpipelined, 2 depth-first, 3 breadth-first", &pipelined_only, 1, 3}
/* clang-format on */

struct pipelined_job {
    cl_kernel kernel;
    cl_uint dimensions;
    size_t global_size[3];
    cl_uint transfer_count;
    const cl_pipeline_transfer_manycl *transfers; /* the last one downloads the results */
    size_t step_count;                            /* how often it is all done */
    const void *first_contents; /* of the results' memory; may be NULL if it is not an input */
};

/* Prints the times, and leaves the results in the host's memory. `argv` is the program's.
 * Returns how many runs did not give the very bytes of the unpipelined one. */
size_t compare_pipelining(const struct sample *sample, const struct pipelined_job *job,
                          char **argv);

#endif
