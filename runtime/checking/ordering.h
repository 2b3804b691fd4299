/* In checked mode, gives each event its precedents: the commands that are bound to finish before
 * it, through queues, wait lists, and what the application had seen finish when it enqueued it. */
#ifndef MANYCL_RUNTIME_CHECKING_ORDERING_H
#define MANYCL_RUNTIME_CHECKING_ORDERING_H

#include "runtime/graph/event.h"

/* The graph calls these, under its lock. */

void ordering_enqueue(cl_event command);
void ordering_follow(cl_event command, cl_event finished);
void ordering_start(cl_event command);
void ordering_finish(cl_event command);
void ordering_set_user_event(cl_event event);

/* The application has learnt that these commands have finished. It needs no lock. */
void ordering_observe(const struct precedents *seen);

#endif
