/* One emulated PE: a thread that sleeps until it is signalled, and its memories. */
#ifndef MANYCL_COREEMU_PE_H
#define MANYCL_COREEMU_PE_H

#include "common/thread.h"
#include "coreemu/array.h"
#include "coreemu/cores.h"

#include <stdalign.h>

enum pe_signal { PE_ASLEEP, PE_AWAKE, PE_SIGNALLED };

struct pe {
    /* The mailbox. The emulator's lock guards changes to all but `signal`. */
    alignas(CACHE_LINE_SIZE) atomic_int signal;
    atomic_bool recalled;
    bool is_working, has_thread, has_worked;
    struct array_launch *launch; /* that it works on or stands by for */
    unsigned rank;               /* among the launch's workers, which says where it starts */
    struct pe *followers[2]; /* that it signals before it starts on a reserved launch, or NULL */
    struct link standby;
    pthread_t thread;

    /* The thread's own. */
    alignas(CACHE_LINE_SIZE) struct pe_context context;
    size_t local_memory_size, scratch_size;
    struct core_claim core;
    void (*serve)(struct pe *pe);
};

/* Starts the thread unless it runs already. It calls `serve` once for each signal. */
bool pe_start(struct pe *pe, void (*serve)(struct pe *pe));

/* Ends the thread, if there is one, and frees the memories. The PE must have no launch. It may be
 * started again. */
void pe_stop(struct pe *pe);

/* Sets the PE to work on its launch. */
void pe_signal(struct pe *pe);

bool pe_is_awake(const struct pe *pe);

/* Makes `context.scratch` at least this large. For the PE's own thread. */
bool pe_reserve_scratch(struct pe *pe, size_t size);

#endif
