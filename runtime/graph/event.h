/* Events. A command is an event with work attached: each kind of command is a struct that starts
 * with one, in a single allocation with all that it needs. */
#ifndef MANYCL_RUNTIME_GRAPH_EVENT_H
#define MANYCL_RUNTIME_GRAPH_EVENT_H

#include "runtime/graph/queue.h"
#include "runtime/objects/workers.h"

enum event_time { TIME_QUEUED, TIME_SUBMITTED, TIME_STARTED, TIME_ENDED, TIME_COUNT };

/* Says that `waiter` waits for the event in whose list it is. It is part of the waiter. */
struct dependency {
    struct link link;
    cl_event waiter;
    bool passes_failure; /* it comes from a wait list, not from the order of a queue */
};

struct event_callback {
    struct task task;
    cl_event event;
    cl_int status; /* that it waits for, and then that it reports */
    void(CL_CALLBACK *notify)(cl_event event, cl_int status, void *user_data);
    void *user_data;
    struct callback_notes notes;
};

struct _cl_event {
    struct object object;
    atomic_int status;
    atomic_bool has_sleeper, has_successor;
    cl_command_type type;
    cl_context context;     /* retained through the queue, if there is one */
    cl_command_queue queue; /* NULL for a user event */

    /* At most one is set. `submit` hands the command to the PEs, under the graph's lock.
     * `perform` does it on the host, under no lock. */
    void (*submit)(cl_event command);
    void (*perform)(cl_event command);
    bool is_slow;     /* too much for `perform` to do in passing */
    bool follows_all; /* it waits for every earlier command of its queue */
    bool is_barrier;  /* every later one waits for it */

    /* Of a part of a composite command: the command that waits for it and shows its progress, times
     * and failure. */
    cl_event parent;

    /* A bit for each PE of its queue's array that it, or a part of it, has had. May be NULL. */
    uint64_t *granted;

    /* The objects that it uses, which it releases before it completes. */
    unsigned held_count;
    void **held;

    struct event_notes notes;
    void *query_data; /* what a kind of command keeps for queries, or NULL; freed with the event */

    bool is_profiled;
    cl_ulong times[TIME_COUNT];

    /* Only graph.c changes these, under its lock. */
    cl_int outcome; /* an error, once the command is bound to fail */
    size_t unmet_count;
    uint64_t sequence; /* its place in its queue */
    struct link in_queue, dependents, callbacks;
    cl_event next_in_inbox;
    struct task task;
    struct dependency *dependencies; /* room for its wait list and a barrier */
};

extern const struct object_type event_type;

/* The event must be zeroed. */
void event_initialize(cl_event event, cl_context context, cl_command_type type, cl_int status);

/* Checks that each is an event, else `invalid_code`, and that they belong to `context`.
 * With a null context, that of the first will do. */
bool check_events(cl_context context, cl_uint count, const cl_event *events, cl_int invalid_code);

#endif
