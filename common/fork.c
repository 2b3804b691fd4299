#include "common/fork.h"

enum { FORKING = -1 };

static struct fork_guard *guards[RANK_COUNT];

/* How many threads postpone forks, or FORKING. */
static atomic_int postponers;

void fork_add_guard(struct fork_guard *guard, enum lock_rank rank) {
    guard->next = guards[rank];
    guards[rank] = guard;
}

void fork_postpone(void) {
    for (;;) {
        int count = atomic_load(&postponers);
        if (count == FORKING)
            thread_sleep_on(&postponers, FORKING);
        else if (atomic_compare_exchange_weak(&postponers, &count, count + 1))
            return;
    }
}

void fork_allow(void) {
    if (atomic_fetch_sub(&postponers, 1) == 1)
        thread_wake(&postponers);
}

static void before_fork(void) {
    for (int count = 0; !atomic_compare_exchange_strong(&postponers, &count, FORKING); count = 0)
        thread_sleep_on(&postponers, count);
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
    atomic_store(&postponers, 0);
    thread_wake(&postponers);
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
