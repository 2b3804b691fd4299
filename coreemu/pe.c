#include "coreemu/pe.h"

#include <stdio.h>
#include <stdlib.h>

static void await_signal(struct pe *pe) {
    if (!cores_spin_as_pe(&pe->core, &pe->signal, PE_AWAKE)) {
        cores_vacate(&pe->core);
        int awake = PE_AWAKE;
        if (!atomic_compare_exchange_strong(&pe->signal, &awake, PE_ASLEEP))
            cores_occupy(&pe->core);
    }
    while (atomic_load(&pe->signal) == PE_ASLEEP)
        thread_sleep_on(&pe->signal, PE_ASLEEP);
    atomic_store_explicit(&pe->signal, PE_AWAKE, memory_order_relaxed);
}

static void *run_thread(void *argument) {
    struct pe *pe = argument;
    char name[24];
    snprintf(name, sizeof name, "manycl-pe%u", pe->context.id);
    thread_adopt(name);
    cores_join();
    for (await_signal(pe); pe->launch; await_signal(pe)) {
        cores_settle(&pe->core);
        pe->serve(pe);
    }
    cores_vacate(&pe->core);
    return NULL;
}

bool pe_start(struct pe *pe, void (*serve)(struct pe *pe)) {
    if (pe->has_thread)
        return true;
    if (!pe->context.local_memory)
        pe->context.local_memory = aligned_alloc(KERNEL_MEMORY_ALIGNMENT, pe->local_memory_size);
    pe->serve = serve;
    pe->core = (struct core_claim){.cpu = NO_CPU};
    atomic_store(&pe->signal, PE_ASLEEP);
    pe->has_thread = pe->context.local_memory && thread_start(&pe->thread, run_thread, pe);
    return pe->has_thread;
}

void pe_stop(struct pe *pe) {
    if (pe->has_thread) {
        pe_signal(pe);
        thread_join(pe->thread);
    }
    free(pe->context.local_memory);
    free(pe->context.scratch);
    pe->context.local_memory = pe->context.scratch = NULL;
    pe->scratch_size = 0;
    pe->has_thread = false;
}

void pe_signal(struct pe *pe) {
    int awake = PE_AWAKE;
    if (atomic_compare_exchange_strong(&pe->signal, &awake, PE_SIGNALLED))
        return;
    /* Claiming its core now stops others from spinning there while it wakes. */
    cores_occupy(&pe->core);
    atomic_store(&pe->signal, PE_SIGNALLED);
    thread_wake(&pe->signal);
}

bool pe_is_awake(const struct pe *pe) {
    return atomic_load_explicit(&pe->signal, memory_order_relaxed) != PE_ASLEEP;
}

bool pe_reserve_scratch(struct pe *pe, size_t size) {
    if (size <= pe->scratch_size)
        return true;
    void *scratch = NULL;
    if (posix_memalign(&scratch, KERNEL_MEMORY_ALIGNMENT, size) != 0)
        return false;
    void *smaller = pe->context.scratch;
    pe->context.scratch = scratch;
    pe->scratch_size = size;
    free(smaller);
    return true;
}
