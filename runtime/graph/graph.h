/* The command graph: which command waits for which, and what happens when one ends.
 *
 * One lock guards all queues, events and schedulers. Nothing slow is done under it, and no code
 * of the application. The graph has no thread: whoever ends a command starts its successors. */
#ifndef MANYCL_RUNTIME_GRAPH_GRAPH_H
#define MANYCL_RUNTIME_GRAPH_GRAPH_H

#include "common/thread.h"
#include "runtime/graph/event.h"

void graph_lock(void);

/* First starts every command that has become ready, and may perform a few small ones. */
void graph_unlock(void);

/* These need the lock. */

void graph_mark_running(cl_event command);

/* Ends a command that has released what it held, and drops the graph's reference to it. */
void graph_finish(cl_event command, cl_int status);

/* These must be called without it. */

/* Takes over one reference. A caller that `will_wait` also performs a slow command itself. */
void graph_add(cl_event command, cl_uint wait_count, const cl_event *wait_list, bool will_wait);

struct addition {
    cl_event command;
    cl_uint wait_count;
    cl_event *wait_list;
};

/* The same for several commands, with no other thread's command coming between them. */
void graph_add_all(size_t count, const struct addition *additions);

/* Takes over the callback, and runs it if its event is that far already. */
void graph_add_callback(struct event_callback *callback);

/* False if the event had ended before. */
bool graph_end_user_event(cl_event event, cl_int status);

void graph_release_held(cl_event command);

/* For a PE that is about to finish a brief command. If the application is still enqueueing, this
 * lets it get a few commands ahead. Handing each command over singly costs far more than running
 * it. */
void graph_let_host_lead(cl_event command);

/* Returns the final status. */
cl_int graph_wait(cl_event event);
void graph_wait_for_queue(cl_command_queue queue);

#endif
