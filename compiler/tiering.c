/* The optimising tier. A variant that has run for a moment is looked for in the disk cache. One
 * that has run for as long as compiling it would take is compiled: at worst that doubles its cost,
 * and it usually repays it many times. One background thread does both, and ends when idle. */
#include "common/thread.h"
#include "compiler/backend/disk_cache.h"
#include "compiler/variant.h"

#include <pthread.h>
#include <sched.h>
#include <unistd.h>

enum { PROBE_AFTER_NANOSECONDS = 2 * MILLISECOND };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct kernel_variant *queue; /* each has retained its program */
static bool has_worker;

static void take_lock(void) {
    pthread_mutex_lock(&lock);
}

static void give_lock(void) {
    pthread_mutex_unlock(&lock);
}

static void reset_in_child(void) {
    has_worker = false;
    give_lock();
}

static void prepare_for_fork(void) {
    pthread_atfork(take_lock, give_lock, reset_in_child);
}

/* Takes the variant that has run longest, or ends the worker's term. */
static struct kernel_variant *take_hottest(void) {
    take_lock();
    struct kernel_variant **hottest = &queue;
    for (struct kernel_variant **link = &queue; *link; link = &(*link)->next_queued)
        if ((*link)->spent > (*hottest)->spent)
            hottest = link;
    struct kernel_variant *variant = *hottest;
    if (variant)
        *hottest = variant->next_queued;
    has_worker = variant != NULL;
    give_lock();
    return variant;
}

static void optimise(struct kernel_variant *variant) {
    char problem[PROBLEM_SIZE];
    if (variant->stage == STAGE_PROBING) {
        bool is_cached =
            compile_variant(variant, COMPILE_FROM_CACHE, NULL, problem) == LAUNCH_READY;
        variant->stage = is_cached ? STAGE_FINAL : STAGE_PROBED;
    } else {
        compile_variant(variant, COMPILE_WITH_SYSTEM, NULL, problem);
    }
}

static void *work(void *unused) {
    thread_adopt("manycl-optimise");
    /* It was started by a PE, whose core it should not be bound to. */
    cpu_set_t cpus;
    if (sched_getaffinity(getpid(), sizeof cpus, &cpus) == 0)
        sched_setaffinity(0, sizeof cpus, &cpus);
    for (struct kernel_variant *variant = take_hottest(); variant; variant = take_hottest()) {
        optimise(variant);
        program_release(variant->program);
    }
    return unused;
}

/* If no thread can be had, the variant just keeps its code. */
static void hand_to_worker(struct kernel_variant *variant) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, prepare_for_fork);
    take_lock();
    has_worker = has_worker || thread_start(NULL, work, NULL);
    if (has_worker) {
        program_retain(variant->program);
        variant->next_queued = queue;
        queue = variant;
    }
    give_lock();
}

static bool advance(struct kernel_variant *variant, enum tier_stage from, enum tier_stage to) {
    return atomic_compare_exchange_strong(&variant->stage, &from, to);
}

void variant_account(struct kernel_variant *variant, uint64_t nanoseconds) {
    if (atomic_load_explicit(&variant->stage, memory_order_relaxed) == STAGE_FINAL)
        return;
    uint64_t spent =
        atomic_fetch_add_explicit(&variant->spent, nanoseconds, memory_order_relaxed) + nanoseconds;
    if (spent >= PROBE_AFTER_NANOSECONDS && advance(variant, STAGE_NEW, STAGE_PROBING)) {
        if (disk_cache_exists())
            hand_to_worker(variant);
        else
            variant->stage = STAGE_PROBED;
    }
    if (spent >= variant->compile_estimate && advance(variant, STAGE_PROBED, STAGE_FINAL))
        hand_to_worker(variant);
}
