#include "common/thread.h"

#include <errno.h>
#include <fenv.h>
#include <limits.h>
#include <linux/futex.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

enum { FIRST_BACKOFF = 4, LAST_BACKOFF = 128, MOST_DELAYED_WAKES = 16 };
enum { UNLOCKED, LOCKED, LOCKED_WITH_SLEEPERS };

static _Thread_local struct {
    bool is_ours;
    unsigned locks_held, wake_count;
    atomic_int *wakes[MOST_DELAYED_WAKES];
} self;

uint64_t time_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000 * MILLISECOND + (uint64_t)now.tv_nsec;
}

bool thread_start(pthread_t *thread, void *(*run)(void *), void *argument) {
    pthread_attr_t attributes;
    if (pthread_attr_init(&attributes) != 0)
        return false;
    pthread_attr_setstacksize(&attributes, THREAD_STACK_SIZE);
    if (!thread)
        pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);

    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    pthread_t detached;
    int error = pthread_create(thread ? thread : &detached, &attributes, run, argument);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    pthread_attr_destroy(&attributes);
    return error == 0;
}

void thread_adopt(const char *name) {
    self.is_ours = true;
    prctl(PR_SET_NAME, name);
    fesetenv(FE_DFL_ENV);
}

bool thread_is_ours(void) {
    return self.is_ours;
}

static void futex(atomic_int *word, int operation, int value) {
    int saved_errno = errno;
    syscall(SYS_futex, word, operation, value, NULL, NULL, 0);
    errno = saved_errno;
}

void thread_sleep_on(atomic_int *word, int value) {
    futex(word, FUTEX_WAIT_PRIVATE, value);
}

void thread_sleep_at_most(atomic_int *word, int value, uint64_t nanoseconds) {
    const uint64_t second = UINT64_C(1000) * MILLISECOND;
    struct timespec limit = {(time_t)(nanoseconds / second), (long)(nanoseconds % second)};
    int saved_errno = errno;
    syscall(SYS_futex, word, FUTEX_WAIT_PRIVATE, value, &limit, NULL, 0);
    errno = saved_errno;
}

void thread_wake(atomic_int *word) {
    if (self.locks_held && self.wake_count < MOST_DELAYED_WAKES)
        self.wakes[self.wake_count++] = word;
    else
        futex(word, FUTEX_WAKE_PRIVATE, INT_MAX);
}

static void carry_out_wakes(void) {
    for (unsigned i = 0; i < self.wake_count; i++)
        futex(self.wakes[i], FUTEX_WAKE_PRIVATE, INT_MAX);
    self.wake_count = 0;
}

void thread_join(pthread_t thread) {
    carry_out_wakes();
    pthread_join(thread, NULL);
}

static bool try_lock(struct lock *lock) {
    int expected = UNLOCKED;
    return atomic_compare_exchange_strong(&lock->state, &expected, LOCKED);
}

void lock_acquire(struct lock *lock) {
    self.locks_held++;
    if (try_lock(lock))
        return;
    /* Each look at the lock slows its holder down, so they get rarer. */
    for (unsigned spins = FIRST_BACKOFF; spins <= LAST_BACKOFF; spins *= 2) {
        for (unsigned spin = 0; spin < spins; spin++)
            thread_relax();
        if (atomic_load_explicit(&lock->state, memory_order_relaxed) == UNLOCKED && try_lock(lock))
            return;
    }
    while (atomic_exchange(&lock->state, LOCKED_WITH_SLEEPERS) != UNLOCKED)
        thread_sleep_on(&lock->state, LOCKED_WITH_SLEEPERS);
}

void lock_release(struct lock *lock) {
    if (atomic_exchange(&lock->state, UNLOCKED) == LOCKED_WITH_SLEEPERS)
        futex(&lock->state, FUTEX_WAKE_PRIVATE, 1);
    if (--self.locks_held == 0)
        carry_out_wakes();
}
