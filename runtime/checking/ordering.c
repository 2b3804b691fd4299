/* The observer that gives each event its predecessors in checked mode: the commands that are bound
 * to finish before it, through queues, wait lists, and what the application had seen finish when it
 * enqueued it. A command that merely happened to finish early is not among them. */
#include "checker/checker.h"
#include "runtime/graph/graph.h"

/* Under the graph's lock. What one thread has seen counts for all, as they may talk. */
static struct predecessors seen_by_host;
static size_t unfinished_count;

static void on_enqueue(cl_event command) {
    unfinished_count++;
    predecessors_merge(&command->notes.predecessors, &seen_by_host);
    predecessors_merge(&command->notes.predecessors, &command->queue->notes.before_barriers);
}

static void on_follow(cl_event command, cl_event finished) {
    predecessors_merge(&command->notes.predecessors, &finished->notes.predecessors);
}

static void on_start(cl_event command) {
    if (command->follows_all)
        predecessors_merge(&command->notes.predecessors, &command->queue->notes.finished);
}

static void on_finish(cl_event command) {
    if (!command->queue) { /* a user event, which the application sets */
        command->notes.predecessors = seen_by_host;
        return;
    }
    unfinished_count--;
    predecessors_merge(&command->queue->notes.finished, &command->notes.predecessors);
    if (command->is_barrier)
        predecessors_merge(&command->queue->notes.before_barriers, &command->notes.predecessors);
}

/* The application has learnt that these commands have finished. */
static void observe(const struct predecessors *seen) {
    graph_lock();
    predecessors_merge(&seen_by_host, seen);
    struct predecessors settled = seen_by_host;
    bool is_idle = unfinished_count == 0;
    graph_unlock();
    if (is_idle)
        checker_forget_commands(&settled);
}

static void on_wait(cl_event event, cl_command_queue queue) {
    observe(event ? &event->notes.predecessors : &queue->notes.finished);
}

static void on_call_back(struct event_callback *callback) {
    if (callback->status <= CL_COMPLETE)
        observe(&callback->event->notes.predecessors);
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
