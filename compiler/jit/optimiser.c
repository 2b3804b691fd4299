/* Background workers run the system compiler, and end when idle.
 *
 * They and their compilers have a low priority. One works at a time, unless its job drags on: then
 * the next starts beside it. */
#include "common/fork.h"
#include "compiler/jit/variant.h"

#include <sched.h>
#include <sys/resource.h>
#include <unistd.h>

enum {
    PATIENCE_NANOSECONDS = 300 * MILLISECOND,
    MOST_JOBS = 8,
    NICENESS = 10, /* which leaves about a tenth of a core that a PE wants too */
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
    if (variant->optimising == ASKED)
        variant->optimising = NOT_ASKED;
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
        if ((*link)->heat > (*hottest)->heat)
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
    setpriority(PRIO_PROCESS, (id_t)gettid(), getpriority(PRIO_PROCESS, (id_t)getpid()) + NICENESS);
    for (struct job *job = begin_job(); job; job = end_job(job) ? begin_job() : NULL)
        job->variant->optimising = compile_optimised(job->variant) ? COMPILED : FAILED;
    return unused;
}

/* If no thread can be had, the variant just keeps its code. */
void optimise_in_background(struct kernel_variant *variant, uint64_t heat) {
    lock_acquire(&lock);
    has_idle_worker = has_idle_worker || thread_start(NULL, work, NULL);
    variant->optimising = has_idle_worker ? ASKED : FAILED;
    if (has_idle_worker) {
        program_retain(variant->prepared->program);
        variant->heat = heat;
        variant->next_queued = queue;
        queue = variant;
    }
    lock_release(&lock);
}
