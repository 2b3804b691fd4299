/* Lines are served oldest head first. Only the front of each line is looked at, so a decision costs
 * the same however many jobs wait.
 *
 * A PE is free, taken by a reservation, or lent to an elastic job. Lent PEs can be recalled. */
#include "scheduler/scheduler.h"

#include "scheduler/lines.h"

#include <stdlib.h>

enum { NO_PE = UINT16_MAX, LOOKAHEAD = 32, FIRST_PATIENCE = 2, PATIENCE_GROWTH = 8 };

/* The PEs of one job form a list. */
struct seat {
    struct job *owner;
    pe_id previous, next;
    uint64_t taken_at; /* the tick */
};

struct scheduler {
    unsigned pe_count, elastic_limit;
    enum scheduler_policy policy;
    unsigned free_count, lent_count, recalled_count;
    unsigned borrower_count;  /* elastic jobs that hold a PE */
    unsigned missing_count;   /* PEs that those could use on top of what they hold */
    unsigned waiting_elastic; /* elastic jobs in the lines */
    struct lines lines;
    struct link borrowers;
    struct link gangs; /* that run on fewer PEs than they need, oldest first */
    struct pe_set free, lent, recalled;

    uint64_t ticks, last_stall; /* the tick at which jobs were last set aside */
    size_t aside_count;
    bool needs_review; /* a PE that those may wait for has been freed */

    /* Worked out afresh for each decision. */
    bool holds_back;      /* some job was kept from free PEs, or was not looked at */
    struct pe_set closed; /* kept for jobs that have been passed too often */
    struct pe_set wanted; /* about to be enough for a reservation, once recalls are answered */

    pe_id *chosen;
    struct seat seats[];
};

struct scheduler *scheduler_create(unsigned pe_count, enum scheduler_policy policy,
                                   unsigned elastic_limit) {
    size_t size_per_pe = sizeof(struct seat) + sizeof(struct line_group) + sizeof(pe_id);
    struct scheduler *scheduler = malloc(sizeof *scheduler + pe_count * size_per_pe);
    if (!scheduler)
        return NULL;
    scheduler->pe_count = pe_count;
    scheduler->policy = policy;
    scheduler->elastic_limit = elastic_limit;
    scheduler_reset(scheduler);
    return scheduler;
}

void scheduler_destroy(struct scheduler *scheduler) {
    free(scheduler);
}

void scheduler_reset(struct scheduler *scheduler) {
    unsigned pe_count = scheduler->pe_count;
    struct line_group *groups = (struct line_group *)(scheduler->seats + pe_count);
    *scheduler = (struct scheduler){
        .pe_count = pe_count,
        .policy = scheduler->policy,
        .elastic_limit = scheduler->elastic_limit,
        .free_count = pe_count,
        .gangs = EMPTY_LIST(scheduler->gangs),
        .borrowers = EMPTY_LIST(scheduler->borrowers),
        .chosen = (pe_id *)(groups + pe_count),
    };
    lines_reset(&scheduler->lines, groups, pe_count);
    pe_set_fill(&scheduler->free, pe_count);
    pe_set_clear(&scheduler->lent, pe_count);
    pe_set_clear(&scheduler->recalled, pe_count);
}

/* Waiting */

static void join_line(struct scheduler *scheduler, struct job *job) {
    job->is_waiting = true;
    job->passes = job->waited = job->set_aside_at = 0;
    job->patience = FIRST_PATIENCE;
    scheduler->waiting_elastic += !job->reserved;
    lines_add(&scheduler->lines, job);
}

static void leave_line(struct scheduler *scheduler, struct job *job) {
    lines_remove(&scheduler->lines, job);
    job->is_waiting = false;
    scheduler->waiting_elastic -= !job->reserved;
    scheduler->aside_count -= job->set_aside_at != 0;
}

/* Holding */

/* A borrower's share of the totals is taken out before its PEs change, and put back after. */
static void uncount_borrower(struct scheduler *scheduler, struct job *job) {
    if (job->reserved || job->held == 0)
        return;
    list_remove(&job->peers);
    scheduler->borrower_count--;
    scheduler->lent_count -= job->held;
    scheduler->missing_count -= job->pe_count - job->held;
}

static void count_borrower(struct scheduler *scheduler, struct job *job) {
    if (job->reserved || job->held == 0)
        return;
    list_insert(&scheduler->borrowers, &job->peers);
    scheduler->borrower_count++;
    scheduler->lent_count += job->held;
    scheduler->missing_count += job->pe_count - job->held;
}

static void take_pe(struct scheduler *scheduler, struct job *job, pe_id pe) {
    scheduler->seats[pe] = (struct seat){job, NO_PE, job->first_pe, scheduler->ticks};
    if (job->first_pe != NO_PE)
        scheduler->seats[job->first_pe].previous = pe;
    job->first_pe = pe;
    job->held++;
    scheduler->free_count--;
    pe_set_remove(&scheduler->free, pe);
    if (!job->reserved)
        pe_set_add(&scheduler->lent, pe);
}

static void free_pe(struct scheduler *scheduler, struct job *job, unsigned pe) {
    struct seat seat = scheduler->seats[pe];
    *(seat.previous == NO_PE ? &job->first_pe : &scheduler->seats[seat.previous].next) = seat.next;
    if (seat.next != NO_PE)
        scheduler->seats[seat.next].previous = seat.previous;
    job->held--;
    scheduler->needs_review |= seat.taken_at < scheduler->last_stall;
    scheduler->free_count++;
    pe_set_add(&scheduler->free, pe);
    pe_set_remove(&scheduler->lent, pe);
    if (pe_set_has(&scheduler->recalled, pe)) {
        pe_set_remove(&scheduler->recalled, pe);
        scheduler->recalled_count--;
        job->recalled--;
    }
}

/* What happened */

void scheduler_submit(struct scheduler *scheduler, struct job *job) {
    if (scheduler->policy == SCHEDULE_EXCLUSIVE) {
        job->pe_count = pe_set_count_common(job->allowed, job->allowed, scheduler->pe_count);
        job->reserved = true;
        job->is_gang = false;
    }
    job->has_started = false;
    job->first_pe = NO_PE;
    job->held = job->recalled = 0;
    join_line(scheduler, job);
}

void scheduler_yield(struct scheduler *scheduler, unsigned pe) {
    struct job *job = scheduler->seats[pe].owner;
    uncount_borrower(scheduler, job);
    if (!pe_set_has(&scheduler->recalled, pe))
        job->pe_count = job->held - 1;
    free_pe(scheduler, job, pe);
    count_borrower(scheduler, job);
    if (job->is_gang)
        list_remove(&job->peers);
    if (job->held == 0 && job->pe_count > 0)
        join_line(scheduler, job);
}

void scheduler_finish(struct scheduler *scheduler, struct job *job) {
    if (job->is_waiting)
        leave_line(scheduler, job);
    uncount_borrower(scheduler, job);
    list_remove(&job->peers);
    while (job->held > 0)
        free_pe(scheduler, job, job->first_pe);
}

/* Stalls
 *
 * When the oldest reservation has held others back for as long as its patience lasts, the running
 * jobs may be waiting for those. So each reservation that needs the running jobs' PEs is set aside
 * until they let go of enough. It comes back with more patience, and so in the end outlasts any
 * jobs that do end by themselves. */

/* All PEs but those that have been held since before `tick` and cannot be had by a recall. */
static void find_obtainable(const struct scheduler *scheduler, uint64_t tick, struct pe_set *pes) {
    pe_set_fill(pes, scheduler->pe_count);
    for (unsigned pe = 0; pe < scheduler->pe_count; pe++) {
        const struct seat *seat = &scheduler->seats[pe];
        if (!pe_set_has(&scheduler->free, pe) && seat->taken_at < tick &&
            (seat->owner->reserved || seat->owner->recalled > 0))
            pe_set_remove(pes, pe);
    }
}

static bool fits(const struct job *job, const struct pe_set *pes) {
    unsigned needed = job->reserved ? job->pe_count : 1;
    return pe_set_count_common(job->allowed, pes, needed) == needed;
}

static void set_blocked_jobs_aside(struct scheduler *scheduler) {
    struct pe_set obtainable;
    find_obtainable(scheduler, scheduler->ticks, &obtainable);
    struct link *jobs = &scheduler->lines.jobs, *link = jobs->next;
    while (link != jobs && !fits(waiting_at(link), &obtainable))
        link = link->next;
    if (link == jobs) /* none would gain */
        return;
    for (link = jobs->next; link != jobs; link = link->next) {
        struct job *job = waiting_at(link);
        if (job->reserved && !job->set_aside_at && !fits(job, &obtainable)) {
            job->set_aside_at = scheduler->last_stall = scheduler->ticks;
            scheduler->aside_count++;
        }
    }
    lines_rebuild(&scheduler->lines);
}

/* Jobs that started after one was set aside do not count against it, or it might never return. */
static void bring_jobs_back(struct scheduler *scheduler) {
    struct pe_set obtainable;
    uint64_t found_for = 0;
    size_t count_before = scheduler->aside_count;
    struct link *jobs = &scheduler->lines.jobs;
    for (struct link *link = jobs->next; link != jobs; link = link->next) {
        struct job *job = waiting_at(link);
        if (!job->set_aside_at)
            continue;
        if (found_for != job->set_aside_at)
            find_obtainable(scheduler, job->set_aside_at, &obtainable);
        found_for = job->set_aside_at;
        if (!fits(job, &obtainable))
            continue;
        /* The time for which it was set aside is how much longer it should have waited. */
        uint64_t absence = scheduler->ticks - job->set_aside_at;
        job->patience += FIRST_PATIENCE + smaller_of(absence, PATIENCE_GROWTH * job->patience);
        job->set_aside_at = job->waited = 0;
        scheduler->aside_count--;
    }
    if (scheduler->aside_count < count_before)
        lines_rebuild(&scheduler->lines);
}

bool scheduler_wants_ticks(const struct scheduler *scheduler) {
    return scheduler->holds_back || scheduler->aside_count > 0;
}

void scheduler_tick(struct scheduler *scheduler) {
    scheduler->ticks++;
    struct link *heads = &scheduler->lines.heads, *line = heads->next;
    while (line != heads && !head_at(line)->reserved)
        line = line->next;
    if (!scheduler->holds_back || line == heads)
        return;
    struct job *oldest = head_at(line);
    if (++oldest->waited >= oldest->patience) {
        oldest->waited = 0;
        set_blocked_jobs_aside(scheduler);
    }
}

/* Granting */

static void count_passes(struct scheduler *scheduler, const struct job *job, unsigned count) {
    struct link *heads = &scheduler->lines.heads;
    for (struct link *line = heads->next; line != heads && head_at(line)->ticket < job->ticket;
         line = line->next) {
        bool competes = false;
        for (unsigned i = 0; i < count && !competes; i++)
            competes = pe_set_has(head_at(line)->allowed, scheduler->chosen[i]);
        head_at(line)->passes += competes;
    }
}

static unsigned choose(struct scheduler *scheduler, const struct job *job,
                       const struct pe_set *candidates, unsigned limit) {
    if (!job->preferred)
        return pe_set_list_common(candidates, &scheduler->free, limit, scheduler->chosen);
    struct pe_set first, others;
    pe_set_difference(&others, candidates, job->preferred);
    pe_set_difference(&first, candidates, &others);
    unsigned count = pe_set_list_common(&first, &scheduler->free, limit, scheduler->chosen);
    return count +
           pe_set_list_common(&others, &scheduler->free, limit - count, scheduler->chosen + count);
}

/* Gives the job up to `limit` of the free PEs among `candidates`, if there are any. */
static bool grant(struct scheduler *scheduler, struct job *job, const struct pe_set *candidates,
                  unsigned limit, struct decision *decision) {
    unsigned count = choose(scheduler, job, candidates, limit);
    if (count == 0)
        return false;
    if (job->is_waiting) {
        count_passes(scheduler, job, count);
        leave_line(scheduler, job);
    }
    if (job->is_gang && !job->has_started) {
        job->reserved = true;
        list_insert(&scheduler->gangs, &job->peers);
    }
    job->has_started = true;
    uncount_borrower(scheduler, job);
    for (unsigned i = 0; i < count; i++)
        take_pe(scheduler, job, scheduler->chosen[i]);
    count_borrower(scheduler, job);
    if (job->is_gang && job->held == job->pe_count)
        list_remove(&job->peers);
    *decision = (struct decision){DECISION_GRANT, job, scheduler->chosen, count};
    return true;
}

/* Recalling */

static unsigned kept_by(const struct job *job) {
    return job->held - job->recalled;
}

static bool can_recall(const struct scheduler *scheduler, const struct pe_set *from, unsigned pe) {
    return pe_set_has(from, pe) && !pe_set_has(&scheduler->recalled, pe);
}

/* The borrower that keeps the most PEs, if that is more than `floor` and one is in `from`. */
static struct job *richest_borrower(const struct scheduler *scheduler, const struct pe_set *from,
                                    unsigned floor) {
    struct job *richest = NULL;
    for (struct link *at = scheduler->borrowers.next; at != &scheduler->borrowers; at = at->next) {
        struct job *job = peer_at(at);
        if (kept_by(job) <= floor)
            continue;
        unsigned pe = job->first_pe;
        while (pe != NO_PE && !can_recall(scheduler, from, pe))
            pe = scheduler->seats[pe].next;
        if (pe != NO_PE) {
            richest = job;
            floor = kept_by(job);
        }
    }
    return richest;
}

static void recall(struct scheduler *scheduler, struct job *job, const struct pe_set *from,
                   unsigned limit, struct decision *decision) {
    unsigned count = 0;
    for (pe_id pe = job->first_pe; pe != NO_PE && count < limit; pe = scheduler->seats[pe].next) {
        if (can_recall(scheduler, from, pe)) {
            pe_set_add(&scheduler->recalled, pe);
            scheduler->chosen[count++] = pe;
        }
    }
    job->recalled += count;
    scheduler->recalled_count += count;
    *decision = (struct decision){DECISION_RECALL, job, scheduler->chosen, count};
}

static bool some_borrower_has_several(const struct scheduler *scheduler) {
    return scheduler->lent_count > scheduler->borrower_count;
}

/* Evens things out between an elastic job and the one that holds the most PEs, among those with
 * some in `from`. */
static bool recall_share(struct scheduler *scheduler, const struct job *job,
                         const struct pe_set *from, struct decision *decision) {
    struct job *donor = richest_borrower(scheduler, from, job->held + 1);
    if (!donor)
        return false;
    uint64_t share = smaller_of((kept_by(donor) - job->held) / 2, job->pe_count - job->held);
    recall(scheduler, donor, from, (unsigned)share, decision);
    return true;
}

/* Serving the lines */

static bool serve_reservation(struct scheduler *scheduler, struct job *job,
                              const struct pe_set *open, struct decision *decision) {
    if (job->pe_count > scheduler->free_count + scheduler->lent_count)
        return false;
    unsigned missing = job->pe_count - pe_set_count_common(open, &scheduler->free, job->pe_count);
    if (missing == 0)
        return grant(scheduler, job, open, job->pe_count, decision);
    if (pe_set_count_common(open, &scheduler->lent, missing) < missing)
        return false;

    pe_set_union(&scheduler->wanted, &scheduler->wanted, open);
    missing -= pe_set_count_common(open, &scheduler->recalled, missing);
    struct job *donor = missing ? richest_borrower(scheduler, open, 0) : NULL;
    if (!donor)
        return false;
    /* Half at a time spreads the loss over the borrowers. */
    recall(scheduler, donor, open, (unsigned)smaller_of(missing, (kept_by(donor) + 1) / 2),
           decision);
    return true;
}

static bool serve_elastic(struct scheduler *scheduler, struct job *job, const struct pe_set *open,
                          struct decision *decision) {
    if (scheduler->borrower_count >= scheduler->elastic_limit &&
        pe_set_count_common(job->allowed, &scheduler->lent, 1) > 0)
        return false;
    struct pe_set unwanted;
    if (job->has_started) { /* or it would take back what it has just yielded */
        pe_set_difference(&unwanted, open, &scheduler->wanted);
        open = &unwanted;
    }
    uint64_t share = job->is_gang
                         ? job->pe_count
                         : divide_rounding_up(scheduler->free_count, scheduler->waiting_elastic);
    if (grant(scheduler, job, open, (unsigned)smaller_of(job->pe_count, share), decision))
        return true;
    return some_borrower_has_several(scheduler) &&
           pe_set_count_common(open, &scheduler->recalled, 1) == 0 &&
           recall_share(scheduler, job, open, decision);
}

static bool serve_line(struct scheduler *scheduler, struct job *head, struct decision *decision) {
    struct pe_set open;
    pe_set_difference(&open, head->allowed, &scheduler->closed);
    struct job *job = head;
    for (unsigned place = 0; place < LOOKAHEAD; place++) {
        if (job->reserved ? serve_reservation(scheduler, job, &open, decision)
                          : serve_elastic(scheduler, job, &open, decision))
            return true;
        if (head->reserved && head->passes >= SCHEDULER_PASS_LIMIT) {
            pe_set_union(&scheduler->closed, &scheduler->closed, head->allowed);
            break;
        }
        job = peer_at(job->peers.next);
        if (job == head)
            return false;
    }
    scheduler->holds_back |= head->reserved;
    return false;
}

static bool complete_gangs(struct scheduler *scheduler, struct decision *decision) {
    for (struct link *at = scheduler->gangs.next; at != &scheduler->gangs; at = at->next) {
        struct job *job = peer_at(at);
        if (grant(scheduler, job, job->allowed, job->pe_count - job->held, decision))
            return true;
    }
    return false;
}

/* Serving the elastic jobs that run on fewer PEs than they could use */

static bool lend_free_pes(struct scheduler *scheduler, struct decision *decision) {
    struct pe_set spare;
    pe_set_difference(&spare, &scheduler->free, &scheduler->wanted);
    struct job *poorest = NULL;
    unsigned hungry_count = 0;
    for (struct link *at = scheduler->borrowers.next; at != &scheduler->borrowers; at = at->next) {
        struct job *job = peer_at(at);
        if (job->held == job->pe_count || pe_set_count_common(job->allowed, &spare, 1) == 0)
            continue;
        hungry_count++;
        if (!poorest || job->held < poorest->held)
            poorest = job;
    }
    if (!poorest)
        return false;
    uint64_t share = smaller_of(divide_rounding_up(scheduler->free_count, hungry_count),
                                poorest->pe_count - poorest->held);
    pe_set_difference(&spare, poorest->allowed, &scheduler->wanted);
    return grant(scheduler, poorest, &spare, (unsigned)share, decision);
}

static bool even_out_borrowers(struct scheduler *scheduler, struct decision *decision) {
    if (scheduler->recalled_count > 0 || !some_borrower_has_several(scheduler))
        return false;
    const struct job *richest = richest_borrower(scheduler, &scheduler->lent, 0);
    for (struct link *at = scheduler->borrowers.next; at != &scheduler->borrowers; at = at->next) {
        const struct job *job = peer_at(at);
        if (job->held == job->pe_count || !richest || job->held + 1 >= richest->held)
            continue;
        struct pe_set from;
        pe_set_difference(&from, job->allowed, &scheduler->wanted);
        if (recall_share(scheduler, job, &from, decision))
            return true;
    }
    return false;
}

/* The policies */

static bool decide_exclusively(struct scheduler *scheduler, struct decision *decision) {
    if (list_is_empty(&scheduler->lines.jobs) || scheduler->free_count < scheduler->pe_count)
        return false;
    struct job *oldest = waiting_at(scheduler->lines.jobs.next);
    return grant(scheduler, oldest, oldest->allowed, oldest->pe_count, decision);
}

static bool decide_with_reservations(struct scheduler *scheduler, struct decision *decision) {
    if (scheduler->needs_review && scheduler->aside_count > 0)
        bring_jobs_back(scheduler);
    scheduler->needs_review = scheduler->holds_back = false;
    if (complete_gangs(scheduler, decision))
        return true;
    struct link *heads = &scheduler->lines.heads;
    if (list_is_empty(heads) && scheduler->missing_count == 0)
        return false;
    if (scheduler->free_count + scheduler->lent_count == 0)
        return false;
    pe_set_clear(&scheduler->closed, scheduler->pe_count);
    pe_set_clear(&scheduler->wanted, scheduler->pe_count);
    scheduler->holds_back = scheduler->lines.backlog_count > 0;
    for (struct link *line = heads->next; line != heads; line = line->next)
        if (serve_line(scheduler, head_at(line), decision))
            return true;
    if (scheduler->missing_count == 0)
        return false;
    return (scheduler->free_count > 0 && lend_free_pes(scheduler, decision)) ||
           even_out_borrowers(scheduler, decision);
}

bool scheduler_decide(struct scheduler *scheduler, struct decision *decision) {
    static bool (*const deciders[POLICY_COUNT])(struct scheduler *, struct decision *) = {
        [SCHEDULE_RESERVE] = decide_with_reservations,
        [SCHEDULE_EXCLUSIVE] = decide_exclusively,
    };
    return deciders[scheduler->policy](scheduler, decision);
}
