/* A device's use of its memories over time, from the flows of a replay. */
#ifndef MANYCL_MODEL_TRACE_H
#define MANYCL_MODEL_TRACE_H

#include "model/replay.h"

/* It holds from its time until the next step's. The last one is all zeros. */
struct trace_step {
    picoseconds time;
    unsigned busy_pes;
    double utilisation[MEMORY_KIND_COUNT]; /* from 0 to 1; 0 if the bandwidth has no limit */
    double bytes_per_second[MEMORY_KIND_COUNT];
};

struct trace {
    size_t step_count;
    struct trace_step *steps; /* the caller frees them */
    struct trace_step peak;   /* the most of each figure, at whatever time */
};

/* False when memory runs out. */
bool trace_make(struct trace *trace, const struct run *run, const struct replay_result *result,
                unsigned device);

#endif
