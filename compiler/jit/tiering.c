/* The optimising tier. A variant that has run for as long as compiling it would take is compiled:
 * at worst that doubles its cost, and it usually repays it many times. Background workers do that,
 * and end when idle.
 *
 * They take cores from the PEs, so one works at a time, unless its job drags on: then the next
 * starts beside it. */
#include "common/fork.h"
#include "compiler/jit/variant.h"

#include <sched.h>
#include <unistd.h>

enum {
    /* What the system compiler takes: measured with GCC 12, and only a rough guide. */
    COMPILE_BASE_COST = 60 * MILLISECOND,
    COMPILE_COST_PER_NODE = 60 * MICROSECOND,
    PATIENCE_NANOSECONDS = 300 * MILLISECOND,
    MOST_JOBS = 8,
};

static struct lock lock;
static struct kernel_variant *queue; /* these and those of the jobs have retained their programs */
static struct job {
    struct kernel_variant *variant; /* NULL if this place is free */
    uint64_t start;
} jobs[MOST_JOBS];
static bool has_idle_worker; /* there is at most one, and it takes the next job */
static atomic_int jobs_ended;

/* Has the variant ask again when it next runs. Its program stays retained, like all that work in
 * flight held at the fork. */
static void take_back(struct kernel_variant *variant) {
    variant->is_settled = variant->best == &variant->machine_code[DIALECT_CC].code;
}

static void forget_workers(void) {
    for (struct job *job = jobs; job < jobs + MOST_JOBS; job++) {
        if (job->variant)
            take_back(job->variant);
        job->variant = NULL;
    }
    for (; queue; queue = queue->next_queued)
        take_back(queue);
    has_idle_worker = false;
}

GUARD_AGAINST_FORK(lock, RANK_LEAF, forget_workers)

/* Takes the variant that has run longest. */
static struct kernel_variant *take_hottest(void) {
    struct kernel_variant **hottest = &queue;
    for (struct kernel_variant **link = &queue; *link; link = &(*link)->next_queued)
        if ((*link)->spent > (*hottest)->spent)
            hottest = link;
    struct kernel_variant *variant = *hottest;
    *hottest = variant->next_queued;
    return variant;
}

/* Waits until a place is free and every running job has dragged on. The lock is held. */
static struct job *await_place(void) {
    for (;;) {
        struct job *place = NULL;
        uint64_t now = time_now(), due = now;
        for (struct job *job = jobs; job < jobs + MOST_JOBS; job++) {
            if (job->variant)
                due = larger_of(due, job->start + PATIENCE_NANOSECONDS);
            else
                place = job;
        }
        if (place && due == now)
            return place;
        int seen = jobs_ended;
        lock_release(&lock);
        thread_sleep_at_most(&jobs_ended, seen, place ? due - now : PATIENCE_NANOSECONDS);
        lock_acquire(&lock);
    }
}

static void *work(void *unused);

/* For the idle worker. NULL ends its term. */
static struct job *begin_job(void) {
    lock_acquire(&lock);
    struct job *job = queue ? await_place() : NULL;
    if (job && queue)
        *job = (struct job){take_hottest(), time_now()};
    has_idle_worker = queue && thread_start(NULL, work, NULL);
    lock_release(&lock);
    return job;
}

/* Returns whether the caller is now the idle worker. */
static bool end_job(struct job *job) {
    struct program *program = job->variant->prepared->program;
    lock_acquire(&lock);
    job->variant = NULL;
    jobs_ended++;
    thread_wake(&jobs_ended);
    bool stays = !has_idle_worker;
    has_idle_worker = true;
    lock_release(&lock);
    program_release(program);
    return stays;
}

static void *work(void *unused) {
    thread_adopt("manycl-optimise");
    /* It was started by a PE, whose core it should not be bound to. */
    cpu_set_t cpus;
    if (sched_getaffinity(getpid(), sizeof cpus, &cpus) == 0)
        sched_setaffinity(0, sizeof cpus, &cpus);
    for (struct job *job = begin_job(); job; job = end_job(job) ? begin_job() : NULL)
        optimise_variant(job->variant);
    return unused;
}

/* Queues the variant, unless another PE has. If no thread can be had, it just keeps its code. */
static void hand_to_worker(struct kernel_variant *variant) {
    lock_acquire(&lock);
    if (!atomic_exchange(&variant->is_settled, true)) {
        has_idle_worker = has_idle_worker || thread_start(NULL, work, NULL);
        if (has_idle_worker) {
            program_retain(variant->prepared->program);
            variant->next_queued = queue;
            queue = variant;
        }
    }
    lock_release(&lock);
}

void variant_account(struct kernel_variant *variant, uint64_t nanoseconds) {
    if (atomic_load_explicit(&variant->is_settled, memory_order_relaxed))
        return;
    uint64_t spent =
        atomic_fetch_add_explicit(&variant->spent, nanoseconds, memory_order_relaxed) + nanoseconds;
    if (spent >= COMPILE_BASE_COST + COMPILE_COST_PER_NODE * variant->prepared->summary.node_count)
        hand_to_worker(variant);
}
