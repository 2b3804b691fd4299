/* The host's cores: which of them PE threads are on, and who may spin there.
 *
 * Threads are not bound to cores, so the system can still move them away from other processes.
 * A thread that finds itself sharing a core while another is empty moves itself once. */
#ifndef MANYCL_COREEMU_HOST_CORES_H
#define MANYCL_COREEMU_HOST_CORES_H

#include "common/thread.h"

enum { NO_CPU = -1 };

/* Where a PE thread is counted while it is awake. */
struct core_claim {
    int cpu;
    uint64_t next_move_time;
};

/* The CPUs in the set that the process was given, or fewer if its quota of time is less.
 * Call it before anything else here. */
unsigned cores_count(void);

/* Lets a new thread use the whole set, however its creator was bound. */
void cores_join(void);

/* Count a PE thread as awake on its last core, and no longer. */
void cores_occupy(const struct core_claim *claim);
void cores_vacate(const struct core_claim *claim);

/* Notes where the calling PE thread is, and moves it if that is crowded. */
void cores_settle(struct core_claim *claim);

/* Moves another PE thread elsewhere, if it is waiting for the caller's core. */
void cores_send_away(pthread_t thread);

/* Spin briefly, for as long as no thread with work to do needs the core.
 * True once `word` no longer holds `value`. */
bool cores_spin_as_pe(struct core_claim *claim, atomic_int *word, int value);
bool cores_spin_as_host(atomic_int *word, int value);

/* A host thread's core is free for PEs while it sleeps. */
void cores_sleep_as_host(atomic_int *word, int value);
void cores_wake_host(atomic_int *word);

/* In the child of a fork, where no PE thread is left. */
void cores_forget_threads(void);

#endif
