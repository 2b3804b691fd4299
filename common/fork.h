/* Keeps the library usable in the child of a fork, which has only the thread that forked.
 *
 * Every lock that outlives a call is a static one, guarded here. A fork waits for all of them, so
 * the child finds what they guard whole, and no lock held by a thread that it does not have. */
#ifndef MANYCL_COMMON_FORK_H
#define MANYCL_COMMON_FORK_H

#include "common/thread.h"

/* The lock order. A thread that holds a lock may take only those of a later rank. */
enum lock_rank {
    RANK_DEVICES,
    RANK_GRAPH,
    RANK_ARRAYS,
    RANK_LEAF, /* no other lock is taken under it */
    RANK_COUNT,
};

struct fork_guard {
    struct lock *lock;
    void (*reset_in_child)(void);
    struct fork_guard *next;
};

/* Use once in the file that owns a static lock. `reset_in_child` may be NULL. It is called with the
 * lock held and those of later ranks free, and forgets what the lost threads were doing. */
#define GUARD_AGAINST_FORK(lock, rank, reset_in_child)                                             \
    __attribute__((constructor)) static void guard_against_fork(void) {                            \
        static struct fork_guard guard = {&(lock), (reset_in_child), NULL};                        \
        fork_add_guard(&guard, (rank));                                                            \
    }

/* Only while the library is being loaded. */
void fork_add_guard(struct fork_guard *guard, enum lock_rank rank);

#endif
