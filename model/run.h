/* A run of a program as the timing model sees it: a graph of commands, and what each one did.
 *
 * It is plain data. Whoever builds it, from a recording or by hand, owns all that it points to.
 * The order of the commands is that in which they were enqueued, and settles ties. */
#ifndef MANYCL_MODEL_RUN_H
#define MANYCL_MODEL_RUN_H

#include "common/policies.h"
#include "model/cost.h"

/* A root device. A sub-device is the `pes` of the launches on it. */
struct run_device {
    struct profile profile; /* the live device's, with its number of PEs */
};

/* A buffer or an image that a launch is given. */
struct run_buffer {
    const char *name; /* of the kernel's parameter */
    uint64_t size;
    enum placement placement;
    bool is_overridden; /* the programmer chose the placement, not the compiler */
};

/* Consecutive work-groups that each did the same. */
struct run_stretch {
    uint64_t group_count;
    const struct operation_counts *operations; /* of one work-group */
    const struct memory_traffic *traffic;      /* of one work-group, for each buffer */
};

/* Whether a work-group may wait for another, of any launch. */
enum waiting { WAITING_IMPOSSIBLE, WAITING_POSSIBLE, WAITING_UNKNOWN };

struct run_launch {
    size_t kernel;                   /* an index into the run's kernel names */
    const struct pe_set *pes;        /* those of its sub-device, or NULL for the whole device */
    unsigned reserved_count;         /* 0 for an elastic launch */
    const struct pe_set *pinned_pes; /* or NULL */
    unsigned held_count;             /* the PEs that were held for its kernel */
    enum waiting waiting;
    uint64_t group_size,
        local_memory_size; /* what a work-group needs, to check against a profile */
    size_t buffer_count, stretch_count;
    const struct run_buffer *buffers;
    const struct run_stretch *stretches; /* none if the launch failed */
    const struct footprint *footprint;   /* or NULL, if its addresses are not known */
    bool is_assumed;                     /* that is another launch's, which may differ */
};

struct run_transfer {
    enum transfer_route route;
    uint64_t bytes;
};

enum run_command_kind {
    RUN_LAUNCH,
    RUN_TRANSFER,
    RUN_HOST_WAIT, /* takes no time; what the host enqueued afterwards depends on it */
    RUN_MARKER,    /* anything else that only orders commands: markers, maps, user events */
};

struct run_command {
    enum run_command_kind kind;
    const char *name; /* for people: the kernel's, or such as "write buffer" */
    unsigned device;
    /* All that must end before it starts: its wait list, what its queue puts before it, and the
     * last host wait of the thread that enqueued it. They may come later in the run. */
    size_t dependency_count;
    const size_t *dependencies;
    union {
        struct run_launch launch;
        struct run_transfer transfer;
    };
};

struct run {
    unsigned device_count; /* from 1 to MAX_DEVICES */
    const struct run_device *devices;
    enum scheduler_policy policy; /* that it ran under */
    size_t kernel_count, command_count;
    const char *const *kernel_names; /* each name once */
    const struct run_command *commands;
};

static inline uint64_t launch_group_count(const struct run_launch *launch) {
    uint64_t count = 0;
    for (size_t i = 0; i < launch->stretch_count; i++)
        count += launch->stretches[i].group_count;
    return count;
}

#endif
