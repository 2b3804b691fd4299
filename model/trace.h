/* A device's use of its memories and of power over time, from the flows of a replay. */
#ifndef MANYCL_MODEL_TRACE_H
#define MANYCL_MODEL_TRACE_H

#include "model/replay.h"

/* It holds from its time until the next step's. The last one is of an idle array. */
struct trace_step {
    picoseconds time;
    unsigned busy_pes;
    double utilisation[MEMORY_KIND_COUNT]; /* from 0 to 1; 0 if the bandwidth has no limit */
    double bytes_per_second[MEMORY_KIND_COUNT];
    double watts;
};

struct trace {
    size_t step_count;
    struct trace_step *steps; /* the caller frees them */
    struct trace_step peak;   /* the most of each figure, at whatever time */
};

/* Both return false when memory runs out. `profiles` are those of the replay. */
bool trace_make(struct trace *trace, const struct run *run, const struct profile *profiles,
                const struct replay_result *result, unsigned device);

/* Of all devices together. `peaks` has one for each kernel name, and then one for everything. */
bool find_peak_watts(const struct run *run, const struct profile *profiles,
                     const struct replay_result *result, double *peaks);

#endif
