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

/* Returns how many ticks it took. */
static unsigned tick_until_running(const struct job *job) {
    unsigned count = 0;
    for (; job->held == 0; count++) {
        CHECK(scheduler_wants_ticks(scheduler) && count < 1000);
        scheduler_tick(scheduler);
        settle();
    }
    return count;
}

static void only_one_producer_is_delayed_by_large_jobs(unsigned large_count) {
    begin(4, SCHEDULE_RESERVE);
    struct job consumer, large[100], producer;
    submit(&consumer, &all, 1, true);
    for (unsigned i = 0; i < large_count; i++)
        submit(&large[i], &all, 4, true);
    unsigned delayed = 0;
    for (unsigned i = 0; i < 200; i++) {
        submit(&producer, &all, 1, i % 2);
        delayed += tick_until_running(&producer) > 0;
        finish(&producer);
    }
    CHECK_EQUAL(delayed, 1);
    finish(&consumer);
    for (unsigned i = 0; i < large_count; i++) {
        CHECK_EQUAL(large[i].held, 4);
        finish(&large[i]);
    }
    CHECK(!scheduler_wants_ticks(scheduler));
}

static void long_jobs_that_overlap_do_not_starve_a_large_one(void) {
    enum { LENGTH = 1000 };
    begin(4, SCHEDULE_RESERVE);
    struct job small[2], large;
    unsigned run_time[2] = {0, LENGTH / 2};
    submit(&small[0], &all, 1, true);
    submit(&small[1], &all, 1, true);
    submit(&large, &all, 4, true);
    for (unsigned time = 0; large.held == 0; time++) {
        CHECK(time < SCHEDULER_PASS_LIMIT * LENGTH);
        for (unsigned i = 0; i < 2; i++) {
            if (small[i].held > 0 && ++run_time[i] % LENGTH == 0) {
                finish(&small[i]);
                submit(&small[i], &all, 1, true);
            }
        }
        scheduler_tick(scheduler);
        settle();
    }
}

static void a_gang_keeps_its_pes_and_is_first_to_get_more(void) {
    begin(8, SCHEDULE_RESERVE);
    struct job early, late, gangs[2];
    submit(&early, &all, 2, true);
    for (unsigned i = 0; i < 2; i++) {
        gangs[i] = (struct job){.allowed = &all, .pe_count = 8, .is_gang = true};
        scheduler_submit(scheduler, &gangs[i]);
    }
    submit(&late, &all, 1, true);
    CHECK(gangs[0].held == 6 && gangs[1].held == 0 && late.held == 0);
    finish(&early);
    CHECK_EQUAL(gangs[0].held, 8);
    finish(&gangs[0]);
    CHECK_EQUAL(gangs[1].held, 8);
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

/* A decision walks the lines, so their number is its cost. */
static void many_pinned_jobs_make_few_lines(void) {
    enum { COUNT = 16 * 16 * 16 };
    begin(64, SCHEDULE_RESERVE);
    static struct pe_set sets[COUNT];
    static struct job jobs[COUNT];
    for (unsigned i = 0; i < COUNT; i++) {
        pe_set_clear(&sets[i], 64);
        for (unsigned digit = 0; digit < 3; digit++)
            pe_set_add(&sets[i], 16 * digit + (i >> 4 * digit) % 16);
        submit(&jobs[i], &sets[i], 3, true);
    }
    unsigned line_count = 0;
    for (unsigned i = 0; i < COUNT; i++)
        line_count += !list_is_empty(&jobs[i].heads);
    CHECK(line_count > 0 && line_count <= 64);
    for (unsigned left = COUNT, before = 0; left > 0;) {
        CHECK(left != before);
        before = left;
        for (unsigned i = 0; i < COUNT; i++) {
            if (jobs[i].held > 0) {
                finish(&jobs[i]);
                left--;
            }
        }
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
    only_one_producer_is_delayed_by_large_jobs(1);
    only_one_producer_is_delayed_by_large_jobs(100);
    long_jobs_that_overlap_do_not_starve_a_large_one();
    a_gang_keeps_its_pes_and_is_first_to_get_more();
    elastic_jobs_share_and_give_way();
    only_so_many_elastic_jobs_run_on_the_same_pes();
    a_job_that_yields_unasked_gets_no_more();
    a_long_line_does_not_hold_up_other_pes();
    many_pinned_jobs_make_few_lines();
    the_exclusive_policy_ignores_reservations();
    scheduler_destroy(scheduler);
    return 0;
}
