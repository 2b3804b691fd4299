/* The library's own threads, and how they wait for each other. */
#ifndef MANYCL_COMMON_THREAD_H
#define MANYCL_COMMON_THREAD_H

#include "common/basics.h"

#include <pthread.h>
#include <stdatomic.h>

enum { CACHE_LINE_SIZE = 64, MICROSECOND = 1000, MILLISECOND = 1000 * MICROSECOND };

/* Nanoseconds on the monotonic clock. */
uint64_t time_now(void);

enum { THREAD_STACK_SIZE = 8 << 20 };

/* Starts a thread with every signal blocked. With a null `thread` it is detached. */
bool thread_start(pthread_t *thread, void *(*run)(void *), void *argument);

/* Waits for a thread to end, having carried out any wake that was put off. */
void thread_join(pthread_t thread);

/* A started thread calls this first. It takes a name and the default floating-point mode. */
void thread_adopt(const char *name);

/* False on the application's threads. */
bool thread_is_ours(void);

/* One turn of a spinning loop. */
static inline void thread_relax(void) {
#if defined(__x86_64__) || defined(__i386__)
    __builtin_ia32_pause();
#elif defined(__aarch64__)
    __asm__ volatile("yield");
#endif
}

/* Sleeps if `word` still holds `value`. It may return early, so call it in a loop. */
void thread_sleep_on(atomic_int *word, int value);
void thread_sleep_at_most(atomic_int *word, int value, uint64_t nanoseconds);

/* Wakes all that sleep on `word`, as soon as the caller holds no lock: a woken thread often takes
 * the caller's core, and would then find the lock taken. The word may have been freed by then. */
void thread_wake(atomic_int *word);

/* A lock for short stretches: it spins briefly before it sleeps. All zeros is unlocked.
 * See fork.h for the order of locks. */
struct lock {
    atomic_int state;
};

void lock_acquire(struct lock *lock);
void lock_release(struct lock *lock);

#endif
