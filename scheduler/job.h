/* A launch as the scheduler sees it. */
#ifndef MANYCL_SCHEDULER_JOB_H
#define MANYCL_SCHEDULER_JOB_H

#include "common/list.h"
#include "scheduler/pe_set.h"

/* The caller owns a job, and keeps it and its `allowed` set from submission until it finishes.
 * A job is pinned by reserving as many PEs as it is allowed. */
struct job {
    const struct pe_set *allowed;
    unsigned pe_count; /* exactly this many if reserved, else the most that it can use; not 0 */
    bool reserved;
    /* Its work-groups may wait for each other. It starts like an elastic job, on as few as one PE,
     * but then counts as reserved, and is the first to get free PEs until it has `pe_count`. */
    bool is_gang;
    const struct pe_set *preferred; /* allowed PEs that it takes first, or NULL: see holds.h */

    /* The scheduler's own. */
    bool is_waiting, has_started, is_in_backlog;
    pe_id first_pe, lowest_allowed;
    unsigned held, recalled, passes;
    uint64_t ticket;
    uint64_t waited, patience; /* ticks for which it has held others back, and may do so */
    uint64_t set_aside_at;     /* the tick, or 0 if it is not set aside */
    struct link waiting;       /* all the waiting jobs */
    struct link peers;         /* the ring of its line, a backlog, or a list of running jobs */
    struct link heads;         /* the list of lines, while it is the first of one */
};

static inline struct job *waiting_at(const struct link *link) {
    return CONTAINER_OF(link, struct job, waiting);
}

static inline struct job *peer_at(const struct link *link) {
    return CONTAINER_OF(link, struct job, peers);
}

static inline struct job *head_at(const struct link *link) {
    return CONTAINER_OF(link, struct job, heads);
}

#endif
