/* An array of PEs as the runtime sees it: all that a driver for a board must implement.
 *
 * The runtime decides which launch has which PEs; the driver runs work-groups on them. Any thread
 * may call, holding locks of its own. The driver calls back with none held. In the child of a
 * fork, it has forgotten every launch. */
#ifndef MANYCL_COREEMU_DRIVER_H
#define MANYCL_COREEMU_DRIVER_H

#include "abi/kernel.h"
#include "common/drivers.h"
#include "common/list.h"
#include "common/process/toolchain.h"
#include "common/window.h"

enum {
    /* Less work than this, in nanoseconds, is over before a second PE could be of help. */
    ARRAY_BRIEF_TIME = 8000,
    ARRAY_ALARM_TIME = 10000000,
    ARRAY_MOST_SHARES = 8,
};

struct array;
struct array_launch;

struct array_launch_calls {
    /* Asked again for each batch of work-groups. It takes no lock, so the driver may hold one. */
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

#define ARRAY_LACKS_MEMORY "its PEs lack memory"

struct array_fault {
    const char *cause; /* NULL if there was none */
    bool is_trap;      /* and so has these: */
    unsigned pe;
    uint32_t address;
};

/* The caller zeroes it, and then sets the first group of fields. */
struct array_launch {
    const struct array_launch_calls *calls;
    struct kernel_launch kernel;
    size_t argument_size;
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
    struct array_fault fault; /* the first, which ended it */
    bool timed_out;
    uint64_t start_time, end_time, busy_time;
    uint64_t instruction_count; /* 0 unless the PEs count them */

    /* The driver's own. */
    atomic_uint_fast64_t next_group[ARRAY_MOST_SHARES];
    struct array *array;
    unsigned width;        /* the PEs that share the work-groups */
    unsigned worker_count; /* those at work now */
    uint64_t time_used, timed_at;
    union {
        struct { /* for threads */
            uint64_t share_size;
            unsigned share_count;
            struct link standby; /* the PEs that it has but that have not been woken */
            struct link workers; /* those that have, unless it is reserved */
            struct link understaffed, limited;
            uint64_t groups_ended; /* of a gang, at the last tick */
            unsigned stalled_ticks;
        };
        struct { /* for PEs with mailboxes */
            struct link in_array;
            void *device_copy;
            bool is_loading;
        };
    };
};

/* For a driver to call every so often. Time spent waiting for PEs does not count, and nor does a
 * gap over `longest_gap`, which means that the process was stopped. True once, as it times out. */
static inline bool launch_times_out(struct array_launch *launch, uint64_t now,
                                    uint64_t longest_gap) {
    uint64_t gap = now - launch->timed_at;
    launch->timed_at = now;
    if (launch->worker_count == 0 || launch->timed_out)
        return false;
    launch->time_used += smaller_of(gap, longest_gap);
    launch->timed_out = launch->time_used > launch->time_limit;
    return launch->timed_out;
}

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

struct array_shape {
    unsigned pe_count;
    size_t local_memory_size;
    struct window_heap *memory; /* NULL unless its pointers have 32 bits */
};

struct array_driver {
    unsigned most_pes;
    uint64_t most_memory;      /* for buffers, where pointers have 32 bits */
    const char *usual_profile; /* the name of the one to use if none is given */
    /* NULL if PEs run the host's instructions. Otherwise they have 32-bit pointers, and cannot run
     * functions of the host program or of the checker and the recorder. */
    const struct toolchain *toolchain;

    /* The one memory of all its arrays with 32-bit pointers, or NULL if it cannot be had. */
    struct window_heap *(*device_memory)(void);

    /* Returns NULL if it fails, and says why unless memory ran out. Calls do not overlap. */
    struct array *(*start)(struct array_shape shape, char problem[PROBLEM_SIZE]);
    /* No launch may be under way. */
    void (*stop)(struct array *array);

    /* Gets what a launch needs to keep this many PEs at work at once, and keeps it until the array
     * stops. Such a launch can then always run, if only after others. Returns NULL, or what is
     * wrong. */
    const char *(*provide)(struct array *array, unsigned pe_count);
    /* Begins a launch on idle PEs, or adds them to one that is not reserved. */
    enum array_outcome (*run)(struct array *array, struct array_launch *launch, const uint16_t *pes,
                              unsigned count);
    /* Takes a PE from its launch. True if it is idle already; else `yielded` or `finished` comes.
     */
    bool (*recall)(struct array *array, unsigned pe);
    /* The most PEs from which a launch without a reservation can gain. */
    unsigned (*useful_width)(void);

    /* Only while a launch is under way, and not again before it has rung. */
    void (*set_alarm)(struct array *array, struct array_alarm *alarm);
};

/* The one that a row of common/drivers.h stands for. */
const struct array_driver *array_driver_of(enum driver_setting setting);

#endif
