/* When periodic launches are released, and how long after its release each launch or chain ends.
 * docs/real-time.md gives the rules. What is made here lives in the caller's arena, and running out
 * of memory takes that arena's escape. */
#ifndef MANYCL_MODEL_PERIODS_H
#define MANYCL_MODEL_PERIODS_H

#include "common/arena.h"
#include "model/replay.h"

/* `periods` has one for each kernel name, or 0. */
struct releases find_releases(struct arena *arena, const struct run *run,
                              const picoseconds *periods);

/* That of the periodic launch that the command is or follows from; else when it was ready. */
picoseconds release_of(const struct replay_result *result, size_t command);

/* A launch of a chain's last kernel, and the launch of its first that it follows from. */
struct chain_link {
    size_t first, last;
};

/* The two kernels may be one. It has no links if the last never follows from the first. */
struct chain {
    size_t first_kernel, last_kernel;
    size_t link_count;
    const struct chain_link *links; /* in the order of `first` */
};

struct chain find_chain(struct arena *arena, const struct run *run, size_t first_kernel,
                        size_t last_kernel);

/* One pass through a chain. */
struct passage {
    picoseconds release, end;
    size_t last; /* the launch that ended it */
};

/* Start with `*link` at 0. False after the last. */
bool next_passage(const struct chain *chain, const struct replay_result *result, size_t *link,
                  struct passage *passage);

struct passage slowest_passage(const struct chain *chain, const struct replay_result *result);

struct latencies {
    uint64_t count;
    picoseconds worst, mean, percentile_99;
};

/* It sorts them. */
struct latencies latencies_of(picoseconds *times, size_t count);

#endif
