/* The shared locks are held across the fork, so that the child finds all that they guard whole.
 * This is also the order in which they nest everywhere else. */
#include "runtime/fork.h"

#include "runtime/device.h"
#include "runtime/graph.h"
#include "runtime/workers.h"

static void before_fork(void) {
    devices_before_fork();
    graph_lock();
    workers_before_fork();
    array_driver->before_fork();
}

static void after_fork(bool in_child) {
    array_driver->after_fork(in_child);
    workers_after_fork(in_child);
    if (in_child)
        graph_fail_everything();
    graph_unlock();
    devices_after_fork(in_child);
}

static void resume_parent(void) {
    after_fork(false);
}

static void resume_child(void) {
    after_fork(true);
}

void watch_for_forks(void) {
    pthread_atfork(before_fork, resume_parent, resume_child);
}
