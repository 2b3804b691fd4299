/* What becomes of a launch's accesses on their way to memory: how many leave the PE, and how many
 * pass the shared cache. It follows from the launch's footprint, by the rules of docs/model.md. */
#ifndef MANYCL_MODEL_TRAFFIC_H
#define MANYCL_MODEL_TRAFFIC_H

#include "abi/footprint.h"
#include "model/arithmetic.h"

/* For each byte that a stream accesses, as ratios. */
struct stream_rates {
    uint64_t touched;   /* bytes of the lines that it spans, counted at each access */
    uint64_t distinct;  /* bytes of the distinct lines of its work-group */
    uint64_t requested; /* bytes that the PE asks for or hands over */
    uint64_t missed;    /* bytes of those that memory has to move */
    uint64_t scattered; /* the share of these that open a page of their own */
};

/* One buffer of a launch. */
struct buffer_use {
    const struct memory_profile *memory;
    uint64_t size;
    uint64_t bytes[STREAM_KIND_COUNT];               /* that the whole launch accesses */
    const struct stream *streams[STREAM_KIND_COUNT]; /* NULL where nothing is known */

    /* From find_rates. */
    struct stream_rates rates[STREAM_KIND_COUNT];
    uint64_t hottest; /* the share of its atomics that take turns on one line, as a ratio */
};

struct launch_use {
    const struct footprint *footprint; /* or NULL */
    uint64_t group_count;
    size_t buffer_count;
    struct buffer_use *buffers;
};

/* Sets the rates for a launch on `pe_count` PEs, with a ratio of the shared cache to itself. */
void find_rates(struct launch_use *use, const struct profile *profile, unsigned pe_count,
                uint64_t cache_share);

/* A stream of which nothing is known is taken to be contiguous, and to miss every cache. */
static inline struct stream_rates stream_rates_of(const struct buffer_use *buffer,
                                                  enum stream_kind kind) {
    return buffer->streams[kind]
               ? buffer->rates[kind]
               : (struct stream_rates){RATIO_ONE, RATIO_ONE, RATIO_ONE, RATIO_ONE, 0};
}

/* The bytes in which a PE asks for what it reads, and those in which the memory moves it. */
uint64_t read_unit(const struct profile *profile, const struct memory_profile *memory);
uint64_t memory_unit(const struct profile *profile, const struct memory_profile *memory);

/* The bytes of all the lines that the launch touches, at the size in which memory moves them. */
uint64_t touched_bytes(const struct launch_use *use, const struct profile *profile);

#endif
