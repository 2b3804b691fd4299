/* Which job gets which PEs, and when: a state machine with no threads and no clock.
 *
 * Tell it what happened (a job is ready, a PE was yielded, a job finished, a tick), then
 * call scheduler_decide until it has nothing to say. The same calls always get the same answers.
 * The caller keeps calls on one scheduler apart. docs/scheduling.md gives the rules. */
#ifndef MANYCL_SCHEDULER_SCHEDULER_H
#define MANYCL_SCHEDULER_SCHEDULER_H

#include "common/policies.h"
#include "scheduler/job.h"

/* How often later jobs may start on PEs that the first job of a line waits for. */
enum { SCHEDULER_PASS_LIMIT = 16 };

enum decision_kind {
    DECISION_GRANT,  /* start the job on these PEs, or add them to an elastic job */
    DECISION_RECALL, /* have the job yield each of these PEs after its next work-group */
};

struct decision {
    enum decision_kind kind;
    struct job *job;
    const pe_id *pes; /* valid until the next decision */
    unsigned count;
};

struct scheduler;

/* While `elastic_limit` elastic jobs run, another starts only if none is on its allowed PEs.
 * Returns NULL when memory runs out. No other call allocates. */
struct scheduler *scheduler_create(unsigned pe_count, enum scheduler_policy policy,
                                   unsigned elastic_limit);
void scheduler_destroy(struct scheduler *scheduler);

/* Forgets every job. */
void scheduler_reset(struct scheduler *scheduler);

/* The job's dependencies are met. A reservation must fit in its allowed set. */
void scheduler_submit(struct scheduler *scheduler, struct job *job);

/* An elastic job no longer uses the PE. If that was not recalled, the job has run out of
 * work-groups to hand out, and gets no more PEs. */
void scheduler_yield(struct scheduler *scheduler, unsigned pe);

/* Frees the job's PEs, if it has any, and forgets it. */
void scheduler_finish(struct scheduler *scheduler, struct job *job);

/* A job that is held back for an older reservation may be what the running jobs wait for. Only the
 * passing of time can show that, so tick at a steady rate for as long as ticks are wanted, which
 * changes with each scheduler_decide. Where no job waits for another, they may be left out. */
bool scheduler_wants_ticks(const struct scheduler *scheduler);
void scheduler_tick(struct scheduler *scheduler);

/* Gives the next thing to do, and takes it as done. */
bool scheduler_decide(struct scheduler *scheduler, struct decision *decision);

#endif
