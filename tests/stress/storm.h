/* A storm: 16 host threads create, enqueue, wait on and release objects. Their commands form one
 * random graph over shared and private queues, with random reservations. */
#ifndef MANYCL_TESTS_STRESS_STORM_H
#define MANYCL_TESTS_STRESS_STORM_H

#include "tests/support/fixture.h"

enum { STORM_THREADS = 16 };

struct storm_plan {
    uint64_t seed;
    cl_uint pe_count;
    cl_uint step_count; /* for each thread */
    bool fills_array;   /* now and then a kernel has a work-group for each PE that it reserves */
};

struct storm;
struct storm *storm_start(struct storm_plan plan);

/* The steps that all threads have taken together. */
cl_uint storm_progress(const struct storm *storm);

/* Uses the objects that the threads share. For the child of a fork. */
void storm_visit(struct storm *storm);

/* Checks that each command ran once, after all that it waited for, and frees everything. */
void storm_finish(struct storm *storm);

#endif
