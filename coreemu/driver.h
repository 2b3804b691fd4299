/* An array of PEs as the runtime sees it: the seam where a driver for real hardware would go.
 *
 * The runtime decides which launch has which PEs; the driver runs work-groups on them. Any thread
 * may call, holding locks of its own. The driver calls back with none held. In the child of a
 * fork, it has forgotten every launch. */
#ifndef MANYCL_COREEMU_DRIVER_H
#define MANYCL_COREEMU_DRIVER_H

#include "abi/kernel.h"
#include "common/list.h"

enum {
    /* Less work than this, in nanoseconds, is over before a second PE could be of help. */
    ARRAY_BRIEF_TIME = 8000,
    ARRAY_ALARM_TIME = 10000000,
    ARRAY_MOST_SHARES = 8,
};

struct array;
struct array_launch;

struct array_launch_calls {
    /* Asked again for each batch of work-groups. */
    const struct kernel_code *(*code)(struct array_launch *launch);
    /* Reports the time that a batch took, and returns whether it took time itself. May be NULL. */
    bool (*account)(struct array_launch *launch, const struct kernel_code *code, uint64_t groups,
                    uint64_t nanoseconds);
    /* A recalled PE has left the launch. */
    void (*yielded)(struct array_launch *launch, unsigned pe);
    /* Every PE has left, and the driver will not touch the launch again. */
    void (*finished)(struct array_launch *launch);
};

/* Which of a range's work-groups a launch runs: `length` in a row from `first`, and as many again
 * every `step`. Zeroed, it stands for all of them. */
struct group_runs {
    uint64_t first, length, step;
};

/* The number in the whole range of a launch's own work-group `index`. */
static inline uint64_t group_in_range(struct group_runs runs, uint64_t index) {
    return runs.length ? runs.first + index / runs.length * runs.step + index % runs.length : index;
}

/* The caller zeroes it, and then sets the first group of fields. */
struct array_launch {
    const struct array_launch_calls *calls;
    struct kernel_launch kernel;
    struct group_runs runs;
    uint64_t group_count;   /* in all its runs */
    uint64_t group_granule; /* batches start at multiples of this */
    bool reserved;          /* the first work-groups start on a PE each, and all make progress */
    bool is_gang;           /* while work-groups do not end, the next ones start on further PEs */
    uint64_t time_limit;    /* nanoseconds for which PEs may be at work on it; 0 for no limit */
    atomic_bool brief;      /* expected to take less than ARRAY_BRIEF_TIME */
    /* If set, it calls the entry for the driver, and so can watch each range of work-groups. */
    void (*call_entry)(struct array_launch *launch, const struct kernel_code *code,
                       struct pe_context *pe, uint64_t first_group, uint64_t end_group);

    /* Results, in nanoseconds, for when it has finished. */
    atomic_bool failed; /* a PE ran out of memory */
    bool timed_out;     /* it was cancelled, through pe_context.cancel */
    uint64_t start_time, end_time, busy_time;

    /* The driver's own. */
    atomic_uint_fast64_t next_group[ARRAY_MOST_SHARES];
    struct array *array;
    uint64_t share_size;
    unsigned share_count;
    unsigned width;        /* the PEs that share the work-groups */
    unsigned worker_count; /* those at work now */
    struct link standby;   /* the PEs that it has but that have not been woken */
    struct link workers;   /* those that have, unless it is reserved */
    struct link understaffed, limited;
    uint64_t time_used, timed_at;
    uint64_t groups_ended; /* of a gang, at the last tick */
    unsigned stalled_ticks;
};

/* `ring` is called once, about ARRAY_ALARM_TIME after the alarm is set. */
struct array_alarm {
    void (*ring)(struct array_alarm *alarm);
    /* The driver's own. */
    struct link link;
    uint64_t due;
};

enum array_outcome {
    ARRAY_RUNNING,
    ARRAY_NOT_NEEDED, /* no work-group is left for more PEs; the launch will finish without them */
};

struct array_driver {
    /* Returns NULL when memory runs out. */
    struct array *(*start)(unsigned pe_count, size_t local_memory_size);
    /* No launch may be under way. */
    void (*stop)(struct array *array);

    /* Gets what a launch needs to keep this many PEs at work at once, and keeps it until the array
     * stops. Such a launch can then always run, if only after others. False if it cannot be had. */
    bool (*provide)(struct array *array, unsigned pe_count);
    /* Begins a launch on idle PEs, or adds them to one that is not reserved. */
    enum array_outcome (*run)(struct array *array, struct array_launch *launch, const uint16_t *pes,
                              unsigned count);
    /* Takes a PE from its launch. True if it is idle already; else `yielded` or `finished` comes.
     */
    bool (*recall)(struct array *array, unsigned pe);
    /* The most PEs from which a launch without a reservation can gain. */
    unsigned (*useful_width)(void);

    /* Only while a launch is under way, and not again before it has rung. */
    void (*set_alarm)(struct array_alarm *alarm);
};

/* The emulator: a POSIX thread for each PE that is at work. */
extern const struct array_driver emulated_array;

#endif
