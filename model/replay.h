/* Replays a run in virtual time, through the scheduler of the live device.
 *
 * The same run and options always give the same result. The run's indices must be in range, and
 * its PE sets made for their devices. Nothing here prints, and no state is shared. */
#ifndef MANYCL_MODEL_REPLAY_H
#define MANYCL_MODEL_REPLAY_H

#include "common/settings.h"
#include "model/run.h"
#include "scheduler/scheduler.h"

#include <limits.h>

#define NO_COMMAND SIZE_MAX
#define AS_RECORDED UINT_MAX

/* From model/periods.h. The arrays have an entry for each command. */
struct releases {
    const picoseconds *times; /* before which it cannot begin */
    const size_t *origins;    /* the periodic launch that it is or follows from, or NO_COMMAND */
    picoseconds span;         /* to the end of the last period */
};

struct hold {
    size_t kernel;
    unsigned count;
};

struct replay_options {
    enum scheduler_policy policy;
    /* PEs for each kernel name, 0 for elastic, in place of all the recorded reservations. NULL
     * keeps those, and AS_RECORDED keeps one kernel's. A count is cut down to what the launch's
     * device has. */
    const unsigned *reservations;
    bool wants_spans, wants_usage;
    const struct releases *releases; /* or NULL */
    /* They are set in this order on each device, as MANYCL_HOLD's are. */
    const struct hold *holds;
    size_t hold_count;
};

enum wait_reason { WAITED_FOR_DEPENDENCY, WAITED_FOR_PES, WAITED_FOR_DMA };

struct command_timing {
    /* It was released and its dependencies had ended; it got its first PE or its DMA channel; it
     * ended. A launch's copies to the array come before its start, and its copies back before its
     * end. */
    picoseconds ready, start, end;
    picoseconds busy;      /* in work-groups, summed over PEs */
    picoseconds copy_time; /* in DMA for buffers that are copied in or back */
    unsigned asked_pes;    /* its reservation, or else all that its device has */
    unsigned most_pes;     /* that ran its work-groups at once */
    size_t cause;          /* the command that held it up last, or NO_COMMAND */
    enum wait_reason reason;
};

/* Neighbouring PEs that each ran work-groups of one launch, without a break. */
struct pe_span {
    size_t command;
    unsigned first_pe, pe_count; /* of the command's device */
    picoseconds start, end;
};

/* What holds a launch back. */
enum bound {
    BOUND_COMPUTING,
    BOUND_LATENCY,
    BOUND_BANDWIDTH,
    BOUND_ATOMICS,
    BOUND_WORK_GROUPS, /* too few for its PEs */
    BOUND_COUNT
};

/* Lines that reads asked a cache for, as ratios. */
struct cache_usage {
    wide lookups, misses;
};

/* What a launch or a transfer did, or several of them. */
struct usage {
    struct operation_counts operations;
    uint64_t items;
    uint64_t accesses;           /* loads and stores in global memory */
    struct bytes_moved accessed; /* by those, atomics and asynchronous copies */
    struct bytes_moved moved[MEMORY_KIND_COUNT];
    struct cache_usage pe_cache, shared_cache;
    uint64_t touched_bytes;                 /* of distinct lines; of several launches, the most */
    picoseconds time_by_bound[BOUND_COUNT]; /* summed over PEs */
    double joules;
};

/* Traffic that is spread evenly over a time: of a transfer, or of work-groups on `pe_count` PEs. */
struct flow {
    size_t command;
    unsigned pe_count;
    picoseconds start, end;
    picoseconds demand[MEMORY_KIND_COUNT];
    uint64_t bytes[MEMORY_KIND_COUNT];
    double joules;
    double idle_watts; /* that its PEs would take otherwise */
};

struct replay_result {
    picoseconds makespan;
    const struct command_timing *timings; /* for each command */
    size_t span_count;
    const struct pe_span *spans; /* in order of their ends */
    uint64_t steps;              /* a measure of the replay's own work, for bounding searches */
    picoseconds memory_busy[MAX_DEVICES][MEMORY_KIND_COUNT]; /* at its whole bandwidth */

    const struct releases *releases; /* the options' */
    size_t refused;                  /* the launch, under REPLAY_LAUNCH_REFUSED */

    /* Under `wants_usage`. */
    const struct usage *usages; /* for each command */
    size_t flow_count;
    const struct flow *flows;
};

enum replay_status {
    REPLAY_DONE,
    REPLAY_OUT_OF_MEMORY,
    REPLAY_CIRCULAR,
    REPLAY_TOO_LONG,
    REPLAY_HOLDS_REFUSED,
    REPLAY_LAUNCH_REFUSED
};

/* A sentence for a status other than REPLAY_DONE. */
const char *replay_problem(enum replay_status status);

struct replay;

/* Prices the run for `profiles`, one for each device, or for its own if that is NULL. Where a
 * device has another size than it had, sub-devices and pinned sets keep their proportions.
 * The run must outlive the replay. Returns NULL when memory runs out. */
struct replay *replay_create(const struct run *run, const struct profile *profiles);
void replay_destroy(struct replay *replay);

/* May be called many times. The result's arrays last until the next call. */
enum replay_status replay_play(struct replay *replay, const struct replay_options *options,
                               struct replay_result *result);

/* Where a launch's buffer is in the model: in place if the array has no room for it. */
enum placement replay_placement(const struct profile *profile, const struct run_launch *launch,
                                size_t buffer);

#endif
