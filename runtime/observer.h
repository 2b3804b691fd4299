/* How a layer above the core watches a program's commands. The core does not know who that is.
 *
 * Each call is made on the thread that does the thing, with no lock held. None can fail. */
#ifndef MANYCL_RUNTIME_OBSERVER_H
#define MANYCL_RUNTIME_OBSERVER_H

#include "runtime/graph/event.h"

struct kernel_binding;
struct pe_command;
struct run_buffer;

/* What a launch was made from. All zero for a native kernel. */
struct launch_origin {
    cl_kernel kernel; /* with the launch's arguments */
    const struct kernel_binding *binding;
    const struct run_buffer *placements; /* by parameter, or NULL */
};

struct observer {
    unsigned instrumentation; /* that it needs in every kernel */

    /* A command is made, described if it has work, and then enqueued or else discarded. */
    void (*event_made)(cl_event event);
    void (*launch_made)(struct pe_command *command, struct launch_origin origin);
    /* Either side is NULL for the application's memory, and so is the source of a fill. */
    void (*transfer_made)(cl_event command, cl_mem target, cl_mem source, uint64_t bytes);
    void (*will_enqueue)(cl_event command, cl_uint wait_count, const cl_event *wait_list);
    void (*will_set_user_event)(cl_event event);

    /* The application waits for an event, or if that is NULL, for all of a queue. */
    void (*will_wait)(cl_event event, cl_command_queue queue);
    void (*has_waited)(void);

    /* These do the work in the core's place. */
    void (*perform)(cl_event command);
    void (*call_back)(const struct event_callback *callback);
};

/* NULL if nobody watches. It is set only while the library is being loaded. */
extern const struct observer *observer;

#endif
