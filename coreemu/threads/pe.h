/* Emulated PEs, and the threads that do their work.
 *
 * An array's threads form a pool. A PE keeps the thread that it had last, unless another PE has
 * needed it since, so there are only as many threads as PEs have been at work at once.
 * The emulator's lock guards all calls but pe_signal and pe_reserve_scratch. */
#ifndef MANYCL_COREEMU_THREADS_PE_H
#define MANYCL_COREEMU_THREADS_PE_H

#include "common/thread.h"
#include "coreemu/driver.h"
#include "coreemu/host/cores.h"

#include <stdalign.h>

struct pe {
    alignas(CACHE_LINE_SIZE) atomic_bool recalled;
    bool is_working;
    struct array_launch *launch; /* that it works on or stands by for */
    unsigned rank;               /* among the launch's workers, which says where it starts */
    struct pe *followers[2];  /* that it signals before it starts on a reserved launch, or NULL */
    struct link in_launch;    /* on standby, or among the workers */
    struct pe_thread *thread; /* or NULL */

    alignas(CACHE_LINE_SIZE) struct pe_context context; /* its thread's, while it is at work */
};

struct pe_pool {
    void (*serve)(struct pe *pe); /* a PE's thread calls it once for each signal */
    size_t local_memory_size;
    struct window_heap *memory; /* may be NULL */
    struct link threads, idle;  /* the latest last */
    unsigned thread_count, idle_count;
};

/* Starts threads until `count` are idle. If it cannot, the new ones end again, or the process would
 * be left with none to spare. */
bool pool_make_idle(struct pe_pool *pool, unsigned count);

/* Ends all threads. No PE may be at work, and the lock is not needed. */
void pool_stop(struct pe_pool *pool);

/* In the child of a fork, where the threads are gone. */
void pool_forget_threads(struct pe_pool *pool);

/* Takes an idle thread for the PE, of which there must be one, and gives it back. */
void pe_take_thread(struct pe *pe, struct pe_pool *pool);
void pe_release_thread(struct pe *pe, struct pe_pool *pool);

/* Sets the PE, which has taken a thread, to work on its launch. */
void pe_signal(struct pe *pe);

/* Takes the signal back. False if the PE's thread has already begun. */
bool pe_withdraw_signal(struct pe *pe);

/* See cores_send_away. */
void pe_send_away(const struct pe *pe);

bool pe_is_awake(const struct pe *pe);

/* Whether its thread was the last to become idle, and so is the likeliest to be on a core. */
bool pe_worked_last(const struct pe *pe, const struct pe_pool *pool);

/* Makes `context.scratch` at least this large. For the PE's own thread. */
bool pe_reserve_scratch(struct pe *pe, size_t size);

#endif
