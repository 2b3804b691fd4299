/* Command queues. Commands go to the graph as they are enqueued, so there is nothing to flush. */
#ifndef MANYCL_RUNTIME_GRAPH_QUEUE_H
#define MANYCL_RUNTIME_GRAPH_QUEUE_H

#include "common/thread.h"
#include "runtime/objects/context.h"
#include "runtime/observer.h"

struct _cl_command_queue {
    struct object object;
    cl_context context;
    cl_device_id device;
    _Atomic cl_command_queue_properties properties;
    struct property_list given_properties;
    atomic_bool has_lost_work; /* a launch lacked memory or PEs, and no call has said so yet */
    struct queue_notes notes;

    _Atomic(cl_event)
        inbox; /* commands on their way to `unfinished`, latest first; NULL if closed */

    /* Only graph.c changes these, under its lock. PEs write here at every command, hence the
     * distance. */
    char padding[CACHE_LINE_SIZE];
    struct link unfinished; /* commands, oldest first */
    struct link busy;       /* the queues that have some */
    cl_event barrier;       /* the latest one, until it finishes */
    uint64_t command_count;
    atomic_uint waiter_count; /* threads that wait for its commands */
};

extern const struct object_type queue_type;

/* Checks nothing. NULL and a refusal if memory runs out. */
cl_command_queue queue_create(cl_context context, cl_device_id device,
                              cl_command_queue_properties properties);

/* For calls that have waited for the queue's commands. It refuses one call for each loss. */
bool check_no_work_lost(cl_command_queue queue);

static inline bool check_queue(cl_command_queue queue) {
    return check_handle(queue, &queue_type, "command_queue");
}

#endif
