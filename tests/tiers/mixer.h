/* The kernel that the hosts run. It mixes integers, which the host can check, and computes reals,
 * whose bits must never change. */
#ifndef MANYCL_TESTS_TIERS_MIXER_H
#define MANYCL_TESTS_TIERS_MIXER_H

#include "tests/tiers/workshop.h"

enum { MIXER_ITEMS = 4096 };

struct mixer {
    struct fixture cl;
    cl_kernel kernel;
    cl_mem buffer;
    cl_uint addend;
    bool has_run;
    cl_uint first_results[2 * MIXER_ITEMS];
};

/* The options must define ADDEND as `addend`, or define INCLUDES and let addend.h do that. */
struct mixer *open_mixer_with(const char *options, cl_uint addend);
struct mixer *open_mixer(void);
void close_mixer(struct mixer *mixer);

/* Each launch's results are checked. */
void run_mixer(struct mixer *mixer);
void run_until_log(struct mixer *mixer, const char *text);
void run_until_compiling(struct mixer *mixer);

/* Whole hosts. */
void mix_once(void);
void mix_until_optimised(void);

#endif
