/* How checked mode and the recorder watch a program's commands. The objects, the graph and the
 * commands announce what they do here, and do not know who listens. */
#ifndef MANYCL_RUNTIME_OBSERVER_H
#define MANYCL_RUNTIME_OBSERVER_H

#include "checker/predecessors.h"
#include "runtime/opencl.h"

#include <stdatomic.h>

struct event_callback;
struct extent;
struct pe_command;
struct place;

/* What observers keep in each event, queue and callback. */

struct event_notes {
    uint64_t number;
    struct predecessors predecessors;
    struct launch_checks *checks;
    struct sample_notes {
        struct address_slice *slice; /* NULL if the launch has no addresses to sample */
        uint64_t key; /* all that its addresses depend on, but for buffers' contents */
        uint32_t local_memory_size;
        atomic_int state;
    } sample;
};

struct queue_notes {
    atomic_uint_fast64_t number;
    struct predecessors finished, before_barriers;
};

struct callback_notes {
    struct thread_history {
        bool has_begun, is_first;
        uint64_t last_wait, wait_start;
    } interrupted;
};

/* What a launch was made from. All zero for a native kernel. */
struct launch_origin {
    cl_kernel kernel; /* with the launch's arguments */
    const struct kernel_binding *binding;
    struct kernel_variant *variant;      /* NULL for a C function */
    const struct run_buffer *placements; /* by parameter, or NULL */
};

/* Each call is made on the thread that acts. Any may be NULL. */
struct observer {
    bool is_for_checked_mode;
    unsigned instrumentation; /* that it needs in every kernel */

    /* With no lock held. A command is made, described if it has work, and then enqueued or else
     * discarded. Only launch_made can fail, and then it refuses the call. */
    void (*event_made)(cl_event event);
    bool (*launch_made)(struct pe_command *command, struct launch_origin origin);
    /* Either side is NULL for the application's memory, and so is the source of a fill. */
    void (*transfer_made)(cl_event command, cl_mem target, cl_mem source, uint64_t bytes);
    void (*will_enqueue)(cl_event command, cl_uint wait_count, const cl_event *wait_list);
    void (*will_set_user_event)(cl_event event);
    void (*will_free)(cl_mem memory);

    /* With no lock held, after a command's work. These may set its outcome. */
    void (*has_run)(struct pe_command *command);
    void (*has_copied)(cl_event command, struct place target, struct place source,
                       struct extent extent);
    void (*has_performed)(cl_event command, uint64_t start_time);

    /* With no lock held. The application waits for an event, or if that is NULL, for a queue. */
    void (*will_wait)(cl_event event, cl_command_queue queue);
    void (*has_waited)(cl_event event, cl_command_queue queue);
    void (*will_call_back)(struct event_callback *callback);
    void (*has_called_back)(struct event_callback *callback);

    /* Under the graph's lock, as commands move through it. */
    void (*joins_queue)(cl_event command);
    void (*follows)(cl_event command, cl_event finished);
    void (*starts)(cl_event command);
    void (*finishes)(cl_event event);
};

/* Fixed from the first context on. */
extern struct observers {
    unsigned count, instrumentation;
    bool watch_queues; /* one of them has joins_queue */
    const struct observer *list[3];
} observers;

/* An observer offers itself as the library loads. Those for checked mode are kept or dropped when
 * the first context is made, since the program may set its environment until then. */
void observer_offer(const struct observer *observer);
void observers_choose(void);

#define NOTIFY(call, ...)                                                                          \
    for (unsigned each = 0; each < observers.count; each++)                                        \
    observers.list[each]->call ? observers.list[each]->call(__VA_ARGS__) : (void)0

bool notify_launch_made(struct pe_command *command, struct launch_origin origin);

#endif
