/* Precedents flow along the graph's edges as commands finish. That a command happened to finish
 * early gives it no place among the precedents of those that never waited for it. */
#include "runtime/checking/ordering.h"

#include "checker/checker.h"
#include "runtime/graph/graph.h"

/* Under the graph's lock. What one thread has seen counts for all, as they may talk. */
static struct precedents seen_by_host;
static size_t unfinished_count;

void ordering_enqueue(cl_event command) {
    unfinished_count++;
    precedents_merge(&command->precedents, &seen_by_host);
    precedents_merge(&command->precedents, &command->queue->before_barriers);
}

void ordering_follow(cl_event command, cl_event finished) {
    precedents_merge(&command->precedents, &finished->precedents);
}

void ordering_start(cl_event command) {
    if (command->follows_all)
        precedents_merge(&command->precedents, &command->queue->finished);
}

void ordering_finish(cl_event command) {
    unfinished_count--;
    precedents_merge(&command->queue->finished, &command->precedents);
    if (command->is_barrier)
        precedents_merge(&command->queue->before_barriers, &command->precedents);
}

void ordering_set_user_event(cl_event event) {
    event->precedents = seen_by_host;
}

void ordering_observe(const struct precedents *seen) {
    graph_lock();
    precedents_merge(&seen_by_host, seen);
    struct precedents settled = seen_by_host;
    bool is_idle = unfinished_count == 0;
    graph_unlock();
    if (is_idle)
        checker_forget_commands(&settled);
}
