/* The optimising tier. A variant that has run for a moment is looked for in the disk cache. One
 * that has run for as long as compiling it would take is compiled: at worst that doubles its cost,
 * and it usually repays it many times. One background thread does both, and ends when idle. */
#include "common/fork.h"
#include "compiler/backend/disk_cache.h"
#include "compiler/variant.h"

#include <sched.h>
#include <unistd.h>

enum { PROBE_AFTER_NANOSECONDS = 2 * MILLISECOND };

static struct lock lock;
static struct kernel_variant *queue, *in_hand; /* each has retained its program */
static bool has_worker;

/* Has the variant ask again when it next runs. Its program stays retained, like all that work in
 * flight held at the fork. */
static void take_back(struct kernel_variant *variant) {
    bool is_optimised = variant->best == &variant->machine_code[DIALECT_CC].code;
    variant->stage = is_optimised ? STAGE_FINAL : STAGE_NEW;
}

static void forget_worker(void) {
    if (in_hand)
        take_back(in_hand);
    for (; queue; queue = queue->next_queued)
        take_back(queue);
    in_hand = NULL;
    has_worker = false;
}

GUARD_AGAINST_FORK(lock, RANK_LEAF, forget_worker)

/* Takes the variant that has run longest, or ends the worker's term. */
static struct kernel_variant *take_hottest(void) {
    lock_acquire(&lock);
    struct kernel_variant **hottest = &queue;
    for (struct kernel_variant **link = &queue; *link; link = &(*link)->next_queued)
        if ((*link)->spent > (*hottest)->spent)
            hottest = link;
    struct kernel_variant *variant = in_hand = *hottest;
    if (variant)
        *hottest = variant->next_queued;
    has_worker = variant != NULL;
    lock_release(&lock);
    return variant;
}

static void put_down(struct kernel_variant *variant) {
    lock_acquire(&lock);
    in_hand = NULL;
    lock_release(&lock);
    program_release(variant->program);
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
        put_down(variant);
    }
    return unused;
}

/* Moves the variant to the next stage and queues it, unless another PE has. If no thread can be
 * had, the variant just keeps its code. */
static void hand_to_worker(struct kernel_variant *variant, enum tier_stage from,
                           enum tier_stage to) {
    lock_acquire(&lock);
    if (variant->stage == from) {
        has_worker = has_worker || thread_start(NULL, work, NULL);
        variant->stage = has_worker ? to : STAGE_FINAL;
        if (has_worker) {
            program_retain(variant->program);
            variant->next_queued = queue;
            queue = variant;
        }
    }
    lock_release(&lock);
}

void variant_account(struct kernel_variant *variant, uint64_t nanoseconds) {
    enum tier_stage stage = atomic_load_explicit(&variant->stage, memory_order_relaxed);
    if (stage == STAGE_FINAL)
        return;
    uint64_t spent =
        atomic_fetch_add_explicit(&variant->spent, nanoseconds, memory_order_relaxed) + nanoseconds;
    if (stage == STAGE_NEW && spent >= PROBE_AFTER_NANOSECONDS) {
        if (disk_cache_exists())
            hand_to_worker(variant, STAGE_NEW, STAGE_PROBING);
        else
            atomic_compare_exchange_strong(&variant->stage, &stage, STAGE_PROBED);
    }
    if (spent >= variant->compile_estimate && variant->stage == STAGE_PROBED)
        hand_to_worker(variant, STAGE_PROBED, STAGE_FINAL);
}
