/* The observer that gives each event its precedents in checked mode: the commands that are bound to
 * finish before it, through queues, wait lists, and what the application had seen finish when it
 * enqueued it. A command that merely happened to finish early is not among them. */
#include "checker/checker.h"
#include "runtime/graph/graph.h"

/* Under the graph's lock. What one thread has seen counts for all, as they may talk. */
static struct precedents seen_by_host;
static size_t unfinished_count;

static void on_enqueue(cl_event command) {
    unfinished_count++;
    precedents_merge(&command->notes.precedents, &seen_by_host);
    precedents_merge(&command->notes.precedents, &command->queue->notes.before_barriers);
}

static void on_follow(cl_event command, cl_event finished) {
    precedents_merge(&command->notes.precedents, &finished->notes.precedents);
}

static void on_start(cl_event command) {
    if (command->follows_all)
        precedents_merge(&command->notes.precedents, &command->queue->notes.finished);
}

static void on_finish(cl_event command) {
    if (!command->queue) { /* a user event, which the application sets */
        command->notes.precedents = seen_by_host;
        return;
    }
    unfinished_count--;
    precedents_merge(&command->queue->notes.finished, &command->notes.precedents);
    if (command->is_barrier)
        precedents_merge(&command->queue->notes.before_barriers, &command->notes.precedents);
}

/* The application has learnt that these commands have finished. */
static void observe(const struct precedents *seen) {
    graph_lock();
    precedents_merge(&seen_by_host, seen);
    struct precedents settled = seen_by_host;
    bool is_idle = unfinished_count == 0;
    graph_unlock();
    if (is_idle)
        checker_forget_commands(&settled);
}

static void on_wait(cl_event event, cl_command_queue queue) {
    observe(event ? &event->notes.precedents : &queue->notes.finished);
}

static void on_call_back(struct event_callback *callback) {
    if (callback->status <= CL_COMPLETE)
        observe(&callback->event->notes.precedents);
}

__attribute__((constructor)) static void offer_ordering(void) {
    static const struct observer ordering = {
        .is_for_checked_mode = true,
        .has_waited = on_wait,
        .will_call_back = on_call_back,
        .joins_queue = on_enqueue,
        .follows = on_follow,
        .starts = on_start,
        .finishes = on_finish,
    };
    observer_offer(&ordering);
}
