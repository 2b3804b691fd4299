/* A trial runs one probe in a new process: this program again, with PROBE_FLAG first. */
#ifndef MANYCL_BENCH_TRIAL_H
#define MANYCL_BENCH_TRIAL_H

#include "bench/options.h"

#define PROBE_FLAG "--probe"

/* Returns the lines that the probe printed, for the caller to free, or NULL if it failed. */
char *run_trial(const struct options *options, size_t platform, const struct measure *measure,
                const char *job);

/* Where a platform's last trial left its workload's buffers, for the caller to free. */
char *outputs_path(size_t platform);

/* Adds every platform that the loader lists. This process itself never loads one. */
void discover_platforms(struct options *options);

/* The new process's main function. */
int serve_trial(int argc, char **argv);

#endif
