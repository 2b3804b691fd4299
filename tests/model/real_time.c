/* Periods, holds and energy against hand calculation. Times are in nanoseconds: at 1 GHz an
 * operation takes one, and at 1 GB/s a byte. */
#include "tests/model/sketch.h"

#include <math.h>

#define PES(count) "[pe]\ncount = " #count "\nclock = 1 GHz\n"

enum { A, B, C };

static struct groups computing(uint64_t count, uint64_t operations) {
    return (struct groups){count, operations, 0};
}

/* As in an in-order queue whose last command is `*last`. */
static size_t enqueue(struct sketch *sketch, size_t *last, size_t command) {
    if (*last != NO_COMMAND)
        sketch_dependency(sketch, *last, command);
    return *last = command;
}

static const struct releases *with_periods(struct sketch *sketch, uint64_t of_a, uint64_t of_b) {
    picoseconds periods[MOST_SKETCHED_KERNELS] = {of_a * NANOSECOND, of_b * NANOSECOND};
    struct releases *releases = ARENA_NEW(&sketch->arena, struct releases);
    *releases = find_releases(&sketch->arena, &sketch->run, periods);
    return releases;
}

static struct summary summarise(struct sketch *sketch, struct replay_options options) {
    options.wants_usage = true;
    sketch_play(sketch, NULL, options);
    struct summary summary;
    CHECK(summary_make(&summary, &sketch->run, &sketch->devices[0].profile, &sketch->result));
    return summary;
}

static uint64_t slowest(struct sketch *sketch, size_t first_kernel, size_t last_kernel) {
    struct chain chain = find_chain(&sketch->arena, &sketch->run, first_kernel, last_kernel);
    struct passage passage = slowest_passage(&chain, &sketch->result);
    return (passage.end - passage.release) / NANOSECOND;
}

#define CHECK_TIME(time, nanoseconds) CHECK_EQUAL(time, (nanoseconds)*NANOSECOND)
#define CHECK_LATENCIES(figures, launches, at_worst, on_average, at_99)                            \
    (CHECK_EQUAL((figures).count, launches), CHECK_TIME((figures).worst, at_worst),                \
     CHECK_TIME((figures).mean, on_average), CHECK_TIME((figures).percentile_99, at_99))
#define CHECK_CLOSE(actual, expected) CHECK_EQUAL(llround((actual) / (expected)*1e6), 1000000)

/* Periods */

/* Period k has a from 1000k to 1000k + 100, and then b until 1000k + 300, + 400 and + 500. */
static void followers_inherit_the_release(void) {
    struct sketch *sketch = sketch_create(PES(1));
    size_t last = NO_COMMAND;
    for (unsigned k = 0; k < 3; k++) {
        enqueue(sketch, &last, sketch_launch(sketch, 'a', 0, computing(1, 100)));
        enqueue(sketch, &last, sketch_launch(sketch, 'b', 0, computing(2 + k, 100)));
    }
    struct summary summary =
        summarise(sketch, (struct replay_options){.releases = with_periods(sketch, 1000, 0)});
    for (size_t k = 0; k < 3; k++)
        CHECK_TIME(sketch->result.timings[2 * k].start, 1000 * k);
    CHECK_TIME(sketch->result.makespan, 2500);
    CHECK_TIME(summary.duration, 3000);
    CHECK_LATENCIES(summary.kernels[A].latencies, 3, 100, 100, 100);
    CHECK_LATENCIES(summary.kernels[B].latencies, 3, 500, 400, 500);
    CHECK_EQUAL(slowest(sketch, A, B), 500);
    summary_free(&summary);

    /* With no period the launches follow at once, and each counts from when it was ready. */
    summary = summarise(sketch, (struct replay_options){0});
    CHECK_TIME(summary.duration, 1200);
    CHECK_LATENCIES(summary.kernels[B].latencies, 3, 400, 300, 400);
    CHECK_EQUAL(slowest(sketch, A, B), 500);
    summary_free(&summary);
    sketch_destroy(sketch);
}

/* Launch k is released at 100k and ends at 110(k + 1), so it takes 110 + 10k. Of 200, the last
 * takes 2100 and the 198th 2080, and the mean is (110 + 2100) / 2. */
static void a_backlog_grows(void) {
    struct sketch *sketch = sketch_create(PES(4));
    size_t last = NO_COMMAND;
    for (unsigned k = 0; k < 200; k++)
        enqueue(sketch, &last, sketch_launch(sketch, 'a', 0, computing(1, 110)));
    struct summary summary =
        summarise(sketch, (struct replay_options){.releases = with_periods(sketch, 100, 0)});
    CHECK_LATENCIES(summary.kernels[A].latencies, 200, 2100, 1105, 2080);
    CHECK_TIME(summary.duration, 22000);
    summary_free(&summary);
    sketch_destroy(sketch);
}

/* The rank is 99% of the count, rounded up. */
static void the_percentile_is_by_nearest_rank(void) {
    static const size_t ranks[][2] = {{1, 1}, {99, 99}, {100, 99}, {101, 100}, {250, 248}};
    for (size_t i = 0; i < COUNT_OF(ranks); i++) {
        picoseconds times[250];
        for (size_t j = 0; j < ranks[i][0]; j++)
            times[j] = ranks[i][0] - j;
        CHECK_EQUAL(latencies_of(times, ranks[i][0]).percentile_99, ranks[i][1]);
    }
}

/* Each period has a for 100, a transfer that reads and writes 25 bytes, and b twice for 200 each:
 * 550 in all. */
static void a_chain_ends_with_its_last_launch(void) {
    struct sketch *sketch = sketch_create(PES(2) "[shared_memory]\nbandwidth = 1 GB/s\n");
    size_t last = NO_COMMAND;
    for (unsigned k = 0; k < 2; k++) {
        enqueue(sketch, &last, sketch_launch(sketch, 'a', 0, computing(1, 100)));
        enqueue(sketch, &last, sketch_transfer(sketch, ROUTE_IN_SHARED, 25));
        enqueue(sketch, &last, sketch_launch(sketch, 'b', 0, computing(1, 200)));
        enqueue(sketch, &last, sketch_launch(sketch, 'b', 0, computing(1, 200)));
    }
    sketch_launch(sketch, 'c', 0, computing(1, 10));
    sketch_play(sketch, NULL, (struct replay_options){.releases = with_periods(sketch, 1000, 0)});
    struct chain chain = find_chain(&sketch->arena, &sketch->run, A, B);
    struct passage passage;
    size_t link = 0;
    for (size_t k = 0; k < 2; k++) {
        CHECK(next_passage(&chain, &sketch->result, &link, &passage));
        CHECK_TIME(passage.release, 1000 * k);
        CHECK_TIME(passage.end, 1000 * k + 550);
    }
    CHECK(!next_passage(&chain, &sketch->result, &link, &passage));
    CHECK_EQUAL(find_chain(&sketch->arena, &sketch->run, A, C).link_count, 0);
    sketch_destroy(sketch);
}

/* One thread waits for b's second launch, from 300 to 310, and then enqueues c twice. The first is
 * in a's queue, so it belongs to a's release at 0. The second has only the wait to go by. */
static void host_waits_count_only_as_a_fallback(void) {
    struct sketch *sketch = sketch_create(PES(4));
    size_t of_a = sketch_launch(sketch, 'a', 0, computing(1, 100)), last = NO_COMMAND;
    enqueue(sketch, &last, sketch_launch(sketch, 'b', 0, computing(1, 10)));
    enqueue(sketch, &last, sketch_launch(sketch, 'b', 0, computing(1, 10)));
    size_t wait = enqueue(sketch, &last, sketch_command(sketch, RUN_HOST_WAIT));
    size_t queued = enqueue(sketch, &of_a, sketch_launch(sketch, 'c', 0, computing(1, 20)));
    size_t alone = sketch_launch(sketch, 'c', 0, computing(1, 20));
    sketch_dependency(sketch, wait, queued);
    sketch_dependency(sketch, wait, alone);
    CHECK_EQUAL(sketch_play(sketch, NULL,
                            (struct replay_options){.releases = with_periods(sketch, 1000, 300)}),
                330);
    CHECK_TIME(release_of(&sketch->result, queued), 0);
    CHECK_TIME(release_of(&sketch->result, alone), 300);
    sketch_destroy(sketch);
}

/* Holds */

static struct replay_options holding(const struct hold *holds, size_t count) {
    return (struct replay_options){.holds = holds, .hold_count = count};
}

/* On 2 PEs, a takes 10 in each of five periods of 100. From 10 on, b has two work-groups of 450. */
static void a_hold_keeps_long_groups_out_of_the_way(void) {
    struct sketch *sketch = sketch_create(PES(2));
    size_t last = NO_COMMAND;
    for (unsigned k = 0; k < 5; k++)
        enqueue(sketch, &last, sketch_launch(sketch, 'a', 0, computing(1, 10)));
    sketch_dependency(sketch, 0, sketch_launch(sketch, 'b', 0, computing(2, 450)));
    const struct releases *releases = with_periods(sketch, 100, 0);

    /* b has both PEs until 460, reservation or not. The launches of 100, 200, 300 and 400 end at
     * 470, 480, 490 and 500, and the mean is (10 + 370 + 280 + 190 + 100) / 5. */
    for (unsigned reserved = 0; reserved <= 1; reserved++) {
        struct summary summary =
            summarise(sketch, (struct replay_options){.reservations = (unsigned[]){reserved, 0},
                                                      .releases = releases});
        CHECK_LATENCIES(summary.kernels[A].latencies, 5, 370, 190, 370);
        CHECK_TIME(summary.kernels[B].last_end, 460);
        summary_free(&summary);
    }

    /* b has one PE, though the other is nearly always idle, and ends at 10 + 2 x 450. */
    struct replay_options options = holding(&(struct hold){A, 1}, 1);
    options.releases = releases;
    struct summary summary = summarise(sketch, options);
    CHECK_LATENCIES(summary.kernels[A].latencies, 5, 10, 10, 10);
    CHECK_TIME(summary.kernels[B].last_end, 910);
    summary_free(&summary);
    sketch_destroy(sketch);
}

/* Six work-groups of 100 on 4 PEs, of which two are held for them. */
static void a_holder_takes_shared_pes_only_by_reservation(void) {
    struct sketch *sketch = sketch_create(PES(4));
    sketch_launch(sketch, 'a', 0, computing(6, 100));
    struct replay_options options = holding(&(struct hold){A, 2}, 1);
    CHECK_EQUAL(sketch_play(sketch, NULL, options), 300);
    options.reservations = (unsigned[]){3};
    CHECK_EQUAL(sketch_play(sketch, NULL, options), 200);
    sketch_destroy(sketch);
}

static const char *outcome(struct sketch *sketch, struct replay_options options) {
    struct replay *replay = replay_create(&sketch->run, NULL);
    enum replay_status status = replay_play(replay, &options, &sketch->result);
    replay_destroy(replay);
    return replay_problem(status);
}

/* Of 4 PEs, three can be held. The three work-groups of c wait for each other. */
static void holds_that_starve_are_refused(void) {
    struct sketch *sketch = sketch_create(PES(4));
    sketch_launch(sketch, 'a', 0, computing(1, 100));
    sketch_launch(sketch, 'b', 0, computing(1, 100));
    CHECK_EQUAL(sketch_play(sketch, NULL, holding((struct hold[]){{A, 2}, {B, 1}}, 2)), 100);
    CHECK_CONTAINS(outcome(sketch, holding(&(struct hold){A, 4}, 1)), "leave no PE");
    CHECK_CONTAINS(outcome(sketch, holding((struct hold[]){{A, 2}, {B, 2}}, 2)), "leave no PE");

    size_t gang = sketch_launch(sketch, 'c', 0, computing(3, 100));
    sketch->commands[gang].launch.waiting = WAITING_POSSIBLE;
    CHECK_CONTAINS(outcome(sketch, holding(&(struct hold){A, 1}, 1)), "no problem");
    CHECK_CONTAINS(outcome(sketch, holding(&(struct hold){A, 2}, 1)), "could never run");
    CHECK_EQUAL(sketch->result.refused, gang);
    sketch_destroy(sketch);
}

/* Energy. A picojoule in a nanosecond is a milliwatt. */

#define POWER "integer_energy = 10 pJ\nbusy_power = 5 mW\nidle_power = 1 mW\n"

/* In each of two periods of 1000, a has two PEs for 100 and b has one for 300.
 *
 * A busy PE takes 10 + 5 mW. So a takes 2 x 2 x 100 x 15 = 6000 pJ, and b 2 x 300 x 15 = 9000.
 * Of 4 x 2000 of PE time 1000 is busy, and the rest takes 7000 pJ. At the peak one PE is idle. */
static void operations_and_power_add_up(void) {
    struct sketch *sketch = sketch_create(PES(4) POWER);
    for (unsigned k = 0; k < 2; k++) {
        sketch_launch(sketch, 'a', 0, computing(2, 100));
        sketch_launch(sketch, 'b', 0, computing(1, 300));
    }
    struct summary summary =
        summarise(sketch, (struct replay_options){.releases = with_periods(sketch, 1000, 1000)});
    CHECK_CLOSE(summary.kernels[A].usage.joules, 6000e-12);
    CHECK_CLOSE(summary.kernels[B].usage.joules, 9000e-12);
    CHECK_CLOSE(summary.joules, 22000e-12);
    CHECK_CLOSE(mean_watts(&summary, summary.kernels[A].usage.joules), 3e-3);
    CHECK_CLOSE(mean_watts(&summary, summary.joules), 11e-3);
    CHECK_CLOSE(summary.peak_watts[A], 30e-3);
    CHECK_CLOSE(summary.peak_watts[B], 15e-3);
    CHECK_CLOSE(summary.peak_watts[sketch->run.kernel_count], 46e-3);

    /* Over time: both, then b alone, then nothing, and the same again. */
    static const unsigned steps[][2] = {{0, 46},    {100, 18},  {300, 4},
                                        {1000, 46}, {1100, 18}, {1300, 4}};
    CHECK_EQUAL(summary.traces[0].step_count, COUNT_OF(steps));
    for (size_t i = 0; i < COUNT_OF(steps); i++) {
        CHECK_TIME(summary.traces[0].steps[i].time, steps[i][0]);
        CHECK_CLOSE(summary.traces[0].steps[i].watts, steps[i][1] * 1e-3);
    }
    summary_free(&summary);
    sketch_destroy(sketch);
}

/* A transfer reads and writes 64 bytes, for 128 x 100 = 12800 pJ. Then a reads 640 bytes in 640,
 * with 40 operations: 64000 + 400 + 640 x 5 = 67600 pJ, as its PE is busy while it waits for
 * memory. Of 2 x 768 of PE time, 896 is idle. */
static void bytes_take_energy(void) {
    struct sketch *sketch =
        sketch_create(PES(2) POWER "[shared_memory]\nbandwidth = 1 GB/s\nbyte_energy = 100 pJ\n");
    size_t last = sketch_transfer(sketch, ROUTE_IN_SHARED, 64);
    enqueue(sketch, &last, sketch_launch(sketch, 'a', 0, (struct groups){1, 40, 640}));
    struct summary summary = summarise(sketch, (struct replay_options){0});
    CHECK_TIME(summary.duration, 768);
    CHECK_CLOSE(summary.kernels[A].usage.joules, 67600e-12);
    CHECK_CLOSE(summary.joules, (12800 + 67600 + 896) * 1e-12);
    CHECK_CLOSE(summary.peak_watts[A], 67600e-3 / 640);
    CHECK_CLOSE(summary.peak_watts[sketch->run.kernel_count], 67600e-3 / 640 + 1e-3);
    summary_free(&summary);
    sketch_destroy(sketch);
}

/* The fast PE takes 100 x 15 pJ and then idles for 300 at 1 mW. The slow one takes 400, for
 * 100 x 2 + 400 x 1 pJ. */
static void each_class_has_its_own_figures(void) {
    struct sketch *sketch =
        sketch_create(PES(1) POWER "[pe]\ncount = 1\nclock = 250 MHz\ninteger_energy = 2 pJ\n"
                                   "busy_power = 1 mW\nidle_power = 0.5 mW\n");
    sketch_launch(sketch, 'a', 0, computing(2, 100));
    struct summary summary = summarise(sketch, (struct replay_options){0});
    CHECK_CLOSE(summary.kernels[A].usage.joules, 2100e-12);
    CHECK_CLOSE(summary.joules, 2400e-12);
    CHECK_CLOSE(summary.peak_watts[sketch->run.kernel_count], 16.5e-3);
    summary_free(&summary);
    sketch_destroy(sketch);
}

int main(void) {
    followers_inherit_the_release();
    a_backlog_grows();
    the_percentile_is_by_nearest_rank();
    a_chain_ends_with_its_last_launch();
    host_waits_count_only_as_a_fallback();
    a_hold_keeps_long_groups_out_of_the_way();
    a_holder_takes_shared_pes_only_by_reservation();
    holds_that_starve_are_refused();
    operations_and_power_add_up();
    bytes_take_energy();
    each_class_has_its_own_figures();
    return 0;
}
