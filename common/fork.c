#include "common/fork.h"

static struct fork_guard *guards[RANK_COUNT];

void fork_add_guard(struct fork_guard *guard, enum lock_rank rank) {
    guard->next = guards[rank];
    guards[rank] = guard;
}

static void before_fork(void) {
    for (int rank = 0; rank < RANK_COUNT; rank++)
        for (const struct fork_guard *guard = guards[rank]; guard; guard = guard->next)
            lock_acquire(guard->lock);
}

static void after_fork(bool in_child) {
    for (int rank = RANK_COUNT; rank-- > 0;) {
        for (const struct fork_guard *guard = guards[rank]; guard; guard = guard->next) {
            if (in_child && guard->reset_in_child)
                guard->reset_in_child();
            lock_release(guard->lock);
        }
    }
}

static void resume_parent(void) {
    after_fork(false);
}

static void resume_child(void) {
    after_fork(true);
}

__attribute__((constructor)) static void watch_for_forks(void) {
    pthread_atfork(before_fork, resume_parent, resume_child);
}
