/* The scheduling rules, one small scenario each. */
#include "scheduler/scheduler.h"
#include "tests/check.h"

enum { ELASTIC_LIMIT = 3 };

static struct scheduler *scheduler;
static struct pe_set all;

static void begin(unsigned pe_count, enum scheduler_policy policy) {
    scheduler_destroy(scheduler);
    scheduler = scheduler_create(pe_count, policy, ELASTIC_LIMIT);
    CHECK(scheduler);
    pe_set_fill(&all, pe_count);
}

/* Takes every decision, and answers recalls at once. Jobs then show what they hold. */
static void settle(void) {
    struct decision decision;
    while (scheduler_decide(scheduler, &decision))
        for (unsigned i = 0; decision.kind == DECISION_RECALL && i < decision.count; i++)
            scheduler_yield(scheduler, decision.pes[i]);
}

static void submit(struct job *job, const struct pe_set *allowed, unsigned count, bool reserved) {
    *job = (struct job){.allowed = allowed, .pe_count = count, .reserved = reserved};
    scheduler_submit(scheduler, job);
    settle();
}

static void finish(struct job *job) {
    scheduler_finish(scheduler, job);
    settle();
}

static void reservations_that_fit_run_together(void) {
    begin(23, SCHEDULE_RESERVE);
    struct job jobs[4];
    const unsigned counts[] = {13, 7, 3, 1};
    for (unsigned i = 0; i < 4; i++)
        submit(&jobs[i], &all, counts[i], true);
    CHECK(jobs[0].held == 13 && jobs[1].held == 7 && jobs[2].held == 3 && jobs[3].held == 0);
    finish(&jobs[2]);
    CHECK_EQUAL(jobs[3].held, 1);
}

static void small_jobs_pass_a_large_one_only_so_often(void) {
    begin(4, SCHEDULE_RESERVE);
    struct job first, large, small;
    submit(&first, &all, 1, true);
    submit(&large, &all, 4, true);
    for (unsigned i = 0; i < SCHEDULER_PASS_LIMIT; i++) {
        submit(&small, &all, 1, true);
        CHECK_EQUAL(small.held, 1);
        finish(&small);
    }
    submit(&small, &all, 1, true);
    CHECK_EQUAL(small.held, 0);
    finish(&first);
    CHECK_EQUAL(large.held, 4);
}

static void elastic_jobs_share_and_give_way(void) {
    begin(12, SCHEDULE_RESERVE);
    struct job a, b, c, reserved;
    submit(&a, &all, 12, false);
    CHECK_EQUAL(a.held, 12);
    submit(&b, &all, 12, false);
    CHECK(a.held == 6 && b.held == 6);
    submit(&c, &all, 12, false);
    CHECK(a.held == 4 && b.held == 4 && c.held == 4);
    submit(&reserved, &all, 12, true);
    CHECK(reserved.held == 12 && a.held + b.held + c.held == 0);
    finish(&reserved);
    CHECK(a.held == 4 && b.held == 4 && c.held == 4);
    finish(&b);
    CHECK(a.held == 6 && c.held == 6);
}

static void only_so_many_elastic_jobs_run_on_the_same_pes(void) {
    begin(12, SCHEDULE_RESERVE);
    struct job jobs[ELASTIC_LIMIT + 1], apart;
    for (unsigned i = 0; i <= ELASTIC_LIMIT; i++)
        submit(&jobs[i], &all, 1, false);
    struct pe_set last;
    pe_set_clear(&last, 12);
    pe_set_add(&last, 11);
    submit(&apart, &last, 1, false);
    CHECK(jobs[ELASTIC_LIMIT].held == 0 && apart.held == 1);
    finish(&apart);
    finish(&jobs[0]);
    CHECK_EQUAL(jobs[ELASTIC_LIMIT].held, 1);
}

static void a_job_that_yields_unasked_gets_no_more(void) {
    begin(2, SCHEDULE_RESERVE);
    struct job job;
    submit(&job, &all, 2, false);
    scheduler_yield(scheduler, 1);
    settle();
    CHECK_EQUAL(job.held, 1);
}

static void a_long_line_does_not_hold_up_other_pes(void) {
    enum { LENGTH = 20000 };
    begin(4096, SCHEDULE_RESERVE);
    struct pe_set one, others;
    pe_set_clear(&one, 4096);
    pe_set_add(&one, 4000);
    pe_set_difference(&others, &all, &one);
    static struct job line[LENGTH];
    for (unsigned i = 0; i < LENGTH; i++)
        submit(&line[i], &one, 1, true);
    struct job other;
    submit(&other, &others, 4095, true);
    CHECK_EQUAL(other.held, 4095);
    for (unsigned i = 0; i < LENGTH; i++) {
        CHECK(line[i].held == 1 && line[i].first_pe == 4000);
        finish(&line[i]);
    }
}

static void the_exclusive_policy_ignores_reservations(void) {
    begin(8, SCHEDULE_EXCLUSIVE);
    struct job a, b;
    submit(&a, &all, 2, true);
    submit(&b, &all, 1, false);
    CHECK(a.held == 8 && b.held == 0);
    finish(&a);
    CHECK_EQUAL(b.held, 8);
}

int main(void) {
    reservations_that_fit_run_together();
    small_jobs_pass_a_large_one_only_so_often();
    elastic_jobs_share_and_give_way();
    only_so_many_elastic_jobs_run_on_the_same_pes();
    a_job_that_yields_unasked_gets_no_more();
    a_long_line_does_not_hold_up_other_pes();
    the_exclusive_policy_ignores_reservations();
    scheduler_destroy(scheduler);
    return 0;
}
