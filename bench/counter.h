/* A kernel that counts its launches, so that a probe can check its result without a peer. */
#ifndef MANYCL_BENCH_COUNTER_H
#define MANYCL_BENCH_COUNTER_H

#include "bench/probe.h"

enum { CHAIN_LENGTH = 1000 };

extern const char counting_source[];

struct counter {
    const struct probe *probe;
    size_t items;
    cl_mem buffer;
    cl_kernel kernel;
    cl_uint launches;
};

/* Opens the device too. */
struct counter open_counter(struct probe *probe, size_t items);
void use_source(struct counter *counter, const char *source);

/* `after` may be NULL. */
void enqueue_count(struct counter *counter, cl_event after);
void check_counts(const struct counter *counter);

/* Actions on a counter: one launch or CHAIN_LENGTH of them, and then a wait. */
void round_trip(void *state);
void chain(void *counter);

#endif
