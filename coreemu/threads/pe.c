#include "coreemu/threads/pe.h"

#include "coreemu/threads/memory.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/prctl.h>

enum {
    /* Enough for most kernels, which then need no memory once they are enqueued. */
    FIRST_SCRATCH_SIZE = 64 << 10,
    /* The address space that a pool's further threads leave to the rest of the process. */
    HEADROOM = 32 << 20,
};

enum signal { ASLEEP, AWAKE, SIGNALLED };

struct pe_thread {
    alignas(CACHE_LINE_SIZE) atomic_int signal;
    struct pe *pe; /* that it serves, or served last; a signal with none ends the thread */
    struct link in_pool, idle;
    pthread_t handle;

    /* The thread's own. */
    alignas(CACHE_LINE_SIZE) struct core_claim core;
    void (*serve)(struct pe *pe);
    struct window_heap *memory;
    void *local_memory, *scratch;
    size_t local_size, scratch_size;
};

/* A thread's life */

static void wait_while_idle(struct pe_thread *thread) {
    if (!cores_spin_as_pe(&thread->core, &thread->signal, AWAKE)) {
        cores_vacate(&thread->core);
        int awake = AWAKE;
        if (!atomic_compare_exchange_strong(&thread->signal, &awake, ASLEEP))
            cores_occupy(&thread->core);
    }
    while (atomic_load(&thread->signal) == ASLEEP)
        thread_sleep_on(&thread->signal, ASLEEP);
}

/* Of the thread and one that withdraws its signal, only one succeeds. */
static bool take_signal(struct pe_thread *thread) {
    int signalled = SIGNALLED;
    return atomic_compare_exchange_strong(&thread->signal, &signalled, AWAKE);
}

/* Moving to another core can take long, so the signal can be withdrawn until that is over. */
static void await_signal(struct pe_thread *thread) {
    do {
        wait_while_idle(thread);
        cores_settle(&thread->core);
    } while (!take_signal(thread));
}

static void send_signal(struct pe_thread *thread) {
    int awake = AWAKE;
    if (atomic_compare_exchange_strong(&thread->signal, &awake, SIGNALLED))
        return;
    /* Claiming its core now stops others from spinning there while it wakes. */
    cores_occupy(&thread->core);
    atomic_store(&thread->signal, SIGNALLED);
    thread_wake(&thread->signal);
}

static void take_name(const struct pe *pe) {
    char name[24];
    snprintf(name, sizeof name, "manycl-pe%u", pe->context.id);
    prctl(PR_SET_NAME, name);
}

static void *run_thread(void *argument) {
    struct pe_thread *thread = argument;
    thread_adopt("manycl-pe");
    cores_join();
    const struct pe *named_after = NULL;
    for (await_signal(thread); thread->pe; await_signal(thread)) {
        struct pe *pe = thread->pe;
        if (pe != named_after)
            take_name(pe);
        named_after = pe;
        pe->context.local_memory = (char *)thread->local_memory + KERNEL_LOCAL_MARGIN;
        pe->context.scratch = thread->scratch;
        thread->serve(pe);
    }
    cores_vacate(&thread->core);
    return NULL;
}

/* The pool */

static void free_thread(struct pe_thread *thread) {
    pe_memory_free(thread->memory, thread->local_memory, thread->local_size);
    pe_memory_free(thread->memory, thread->scratch, thread->scratch_size);
    free(thread);
}

static bool has_headroom(void) {
    size_t size = THREAD_STACK_SIZE + HEADROOM;
    void *room = mmap(NULL, size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    return room != MAP_FAILED && munmap(room, size) == 0;
}

static bool add_thread(struct pe_pool *pool) {
    if (pool->thread_count > 0 && !has_headroom())
        return false;
    struct pe_thread *thread = aligned_alloc(alignof(struct pe_thread), sizeof *thread);
    if (!thread)
        return false;
    size_t local_size = pool->local_memory_size + 2 * (size_t)KERNEL_LOCAL_MARGIN;
    *thread = (struct pe_thread){
        .core.cpu = NO_CPU,
        .serve = pool->serve,
        .memory = pool->memory,
        .local_memory = pe_memory_allocate(pool->memory, local_size),
        .local_size = local_size,
        .scratch = pe_memory_allocate(pool->memory, FIRST_SCRATCH_SIZE),
        .scratch_size = FIRST_SCRATCH_SIZE,
    };
    if (!thread->local_memory || !thread->scratch ||
        !thread_start(&thread->handle, run_thread, thread)) {
        free_thread(thread);
        return false;
    }
    list_insert(&pool->threads, &thread->in_pool);
    list_insert(&pool->idle, &thread->idle);
    pool->thread_count++;
    pool->idle_count++;
    return true;
}

static struct pe_thread *thread_at(const struct link *link) {
    return CONTAINER_OF(link, struct pe_thread, in_pool);
}

static void leave_pool(struct pe_pool *pool, struct pe_thread *thread) {
    pool->thread_count--;
    pool->idle_count -= !list_is_empty(&thread->idle);
    list_remove(&thread->in_pool);
    list_remove(&thread->idle);
    if (thread->pe)
        thread->pe->thread = NULL;
    thread->pe = NULL;
}

/* The latest go first. */
static void shrink_pool(struct pe_pool *pool, unsigned thread_count, bool threads_exist) {
    for (struct link *link = pool->threads.previous; pool->thread_count > thread_count;) {
        struct pe_thread *thread = thread_at(link);
        link = link->previous;
        leave_pool(pool, thread);
        if (threads_exist) {
            send_signal(thread);
            thread_join(thread->handle);
        }
        free_thread(thread);
    }
}

bool pool_make_idle(struct pe_pool *pool, unsigned count) {
    unsigned count_before = pool->thread_count;
    while (pool->idle_count < count) {
        if (!add_thread(pool)) {
            shrink_pool(pool, count_before, true);
            return false;
        }
    }
    return true;
}

void pool_stop(struct pe_pool *pool) {
    shrink_pool(pool, 0, true);
}

void pool_forget_threads(struct pe_pool *pool) {
    shrink_pool(pool, 0, false);
}

/* PEs */

void pe_take_thread(struct pe *pe, struct pe_pool *pool) {
    if (!pe->thread) {
        pe->thread = CONTAINER_OF(pool->idle.previous, struct pe_thread, idle);
        if (pe->thread->pe)
            pe->thread->pe->thread = NULL;
        pe->thread->pe = pe;
    }
    list_remove(&pe->thread->idle);
    pool->idle_count--;
}

void pe_release_thread(struct pe *pe, struct pe_pool *pool) {
    list_insert(&pool->idle, &pe->thread->idle);
    pool->idle_count++;
}

void pe_signal(struct pe *pe) {
    send_signal(pe->thread);
}

bool pe_withdraw_signal(struct pe *pe) {
    return take_signal(pe->thread);
}

void pe_send_away(const struct pe *pe) {
    cores_send_away(pe->thread->handle);
}

bool pe_worked_last(const struct pe *pe, const struct pe_pool *pool) {
    return pe->thread && pool->idle.previous == &pe->thread->idle;
}

bool pe_is_awake(const struct pe *pe) {
    return pe->thread && atomic_load_explicit(&pe->thread->signal, memory_order_relaxed) != ASLEEP;
}

bool pe_reserve_scratch(struct pe *pe, size_t size) {
    struct pe_thread *thread = pe->thread;
    if (size <= thread->scratch_size)
        return true;
    void *scratch = pe_memory_allocate(thread->memory, size);
    if (!scratch)
        return false;
    void *smaller = thread->scratch;
    size_t smaller_size = thread->scratch_size;
    pe->context.scratch = thread->scratch = scratch;
    thread->scratch_size = size;
    pe_memory_free(thread->memory, smaller, smaller_size);
    return true;
}
