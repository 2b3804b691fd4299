/* What the samples of split launches share: running one job on two unequal devices, alone and by
 * each rule, on the host and in the timing model. */
#ifndef MANYCL_SAMPLES_SPLITTING_DIVIDED_H
#define MANYCL_SAMPLES_SPLITTING_DIVIDED_H

#include "samples/support/sample.h"

extern size_t divided_rounds, divided_only;

/* clang-format off */
#define DIVIDED_OPTIONS                                                                            \
    {"--rounds", "times to run each way; the best counts", &divided_rounds, 1, 10000},             \
    {"--only", "run just this row of the table, once", &divided_only, 1, 6}
/* clang-format on */

struct divided_job {
    cl_kernel kernel;
    cl_uint dimensions;
    size_t global_size[2], local_size[2];
    cl_mem results;
};

/* Like sample_open, but for the platform's first two devices. If there is just one, it is divided
 * into a quarter of its PEs and the rest. */
struct sample divided_open(int argc, char **argv, const char *purpose,
                           const struct sample_option *options, const char *source);

/* Prints the times, and stores the results. `argv` is the program's.
 * Returns how many runs did not give the very bytes of the plain launch. */
size_t compare_splits(const struct sample *sample, const struct divided_job *job, char **argv,
                      void *results);

#endif
