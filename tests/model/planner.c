/* The planner against exhaustive search, on random graphs that are small enough for that.
 * An argument gives the number of graphs. */
#include "model/planner/planner.h"
#include "common/hash.h"
#include "tests/model/sketch.h"

enum { USUAL_GRAPH_COUNT = 60, MOST_KERNELS = 4, MOST_LAUNCHES = 8, MOST_PES = 14 };

static uint64_t random_state;

static unsigned random_in(unsigned least, unsigned most) {
    random_state = hash_word(random_state, 12345);
    return least + (unsigned)((random_state >> 20) % (most - least + 1));
}

static struct groups random_groups(unsigned pe_count) {
    uint64_t count = random_in(1, 3 * pe_count), operations = random_in(10, 400);
    return (struct groups){count, operations, random_in(0, 2) ? 0 : random_in(1, 200)};
}

static struct sketch *random_graph(void) {
    unsigned kernel_count = random_in(2, MOST_KERNELS);
    unsigned pe_count = random_in(3, kernel_count == MOST_KERNELS ? MOST_PES / 2 : MOST_PES);
    unsigned slow_count = random_in(0, 2) ? 0 : random_in(1, pe_count - 1);
    char profile[256];
    snprintf(profile, sizeof profile,
             "launch = %u ns\n[pe]\ncount = %u\nclock = 1 GHz\n[pe]\ncount = %u\nclock = 250 MHz\n"
             "[shared_memory]\nbandwidth = 2 GB/s\n",
             random_in(0, 30), pe_count - slow_count, slow_count);
    struct sketch *sketch = sketch_create(profile);
    for (unsigned i = 0, count = random_in(kernel_count, MOST_LAUNCHES); i < count; i++) {
        unsigned kernel = i < kernel_count ? i : random_in(0, kernel_count - 1);
        sketch_launch(sketch, (char)('a' + kernel), 0, random_groups(pe_count));
        if (random_in(0, 3) == 0)
            sketch_more_groups(sketch, i, random_groups(pe_count));
        for (unsigned earlier = 0; earlier < i; earlier++)
            if (random_in(0, 4) == 0)
                sketch_dependency(sketch, earlier, i);
    }
    return sketch;
}

static struct replay_result play(struct replay *replay, const unsigned *reservations) {
    struct replay_result result;
    CHECK_EQUAL(
        replay_play(replay, &(struct replay_options){.reservations = reservations}, &result),
        REPLAY_DONE);
    return result;
}

/* No PE does two things at once, and no launch runs early or beyond its reservation. */
static void check_schedule(struct sketch *sketch, const unsigned *reservations) {
    struct replay *replay = replay_create(&sketch->run, NULL);
    struct replay_options options = {.reservations = reservations, .wants_spans = true};
    struct replay_result result;
    CHECK_EQUAL(replay_play(replay, &options, &result), REPLAY_DONE);
    picoseconds free_at[MOST_PES] = {0}, busy[MOST_LAUNCHES] = {0};
    for (const struct pe_span *span = result.spans; span < result.spans + result.span_count;
         span++) {
        const struct command_timing *timing = &result.timings[span->command];
        CHECK(timing->start <= span->start && span->end <= timing->end);
        busy[span->command] += (span->end - span->start) * span->pe_count;
        for (unsigned pe = span->first_pe; pe < span->first_pe + span->pe_count; pe++) {
            CHECK(free_at[pe] <= span->start);
            free_at[pe] = span->end;
        }
    }
    for (size_t i = 0; i < sketch->run.command_count; i++) {
        const struct run_command *command = &sketch->commands[i];
        unsigned reserved = reservations[command->launch.kernel];
        CHECK_EQUAL(result.timings[i].busy, busy[i]);
        CHECK(reserved == 0 || result.timings[i].most_pes <= reserved);
        for (size_t j = 0; j < command->dependency_count; j++)
            CHECK(result.timings[command->dependencies[j]].end <= result.timings[i].start);
    }
    replay_destroy(replay);
}

/* Also gives the effort of that, in `steps`. */
static picoseconds best_of_all(const struct run *run, const struct profile *profile,
                               uint64_t *steps) {
    struct replay *replay = replay_create(run, profile);
    unsigned choices = 1, base = profile_pe_count(profile) + 1;
    for (size_t kernel = 0; kernel < run->kernel_count; kernel++)
        choices *= base;
    picoseconds best = TIME_NEVER;
    for (unsigned choice = 0; choice < choices; choice++) {
        unsigned reservations[MOST_KERNELS];
        for (unsigned kernel = 0, rest = choice; kernel < MOST_KERNELS; kernel++, rest /= base)
            reservations[kernel] = rest % base;
        struct replay_result result = play(replay, reservations);
        best = smaller_of(best, result.makespan);
        *steps += result.steps;
    }
    replay_destroy(replay);
    return best;
}

/* The makespan of a plan's reservations. */
static picoseconds time_of(const struct sketch *sketch, const unsigned *reservations) {
    struct replay *replay = replay_create(&sketch->run, NULL);
    picoseconds makespan = play(replay, reservations).makespan;
    replay_destroy(replay);
    return makespan;
}

static const unsigned no_reservations[MOST_KERNELS];

static struct plan planned(const struct sketch *sketch, uint64_t effort) {
    static unsigned reservations[MOST_KERNELS];
    struct plan plan = {.reservations = reservations, .holds = (struct hold[MOST_KERNELS]){{0}}};
    struct plan_request request = {&sketch->run, &sketch->devices[0].profile, .effort = effort};
    CHECK_EQUAL(plan_reservations(&request, &plan), REPLAY_DONE);
    CHECK_EQUAL(plan.hold_count, 0);
    plan.holds = NULL;
    return plan;
}

/* With its usual effort the planner tries every choice on such graphs. With less than that takes,
 * it searches as it does on large ones. */
static void plans_are_near_the_best(unsigned graph_count) {
    unsigned gains = 0, searches = 0, misses = 0;
    for (unsigned graph = 0; graph < graph_count; graph++) {
        struct sketch *sketch = random_graph();
        uint64_t steps = 0;
        picoseconds best = best_of_all(&sketch->run, &sketch->devices[0].profile, &steps);
        struct plan plan = planned(sketch, PLAN_USUAL_EFFORT);
        CHECK_EQUAL(time_of(sketch, plan.reservations), best);
        check_schedule(sketch, plan.reservations);
        check_schedule(sketch, (unsigned[MOST_KERNELS]){0, 2});
        gains += best * 102 < time_of(sketch, no_reservations) * 100;
        plan = planned(sketch, steps);
        searches += !plan.is_exhaustive;
        misses += time_of(sketch, plan.reservations) * 100 > best * 102;
        sketch_destroy(sketch);
    }
    printf("Reservations gain over 2%% on %u of %u graphs. Of %u local searches, %u end over 2%% "
           "from the best.\n",
           gains, graph_count, searches, misses);
    CHECK(gains > graph_count / 4 && searches > graph_count / 2);
    CHECK(misses <= graph_count / 100);
}

/* Three chains that repeat. The effort allows only a few replays of the whole run, and about as
 * many of its opening as there are choices. */
static void a_long_run_is_planned_from_its_opening(void) {
    static const struct groups stages[] = {{2, 200, 0}, {5, 20, 0}, {7, 160, 0}};
    struct sketch *sketch = sketch_create("[pe]\ncount = 5\nclock = 1 GHz\n");
    for (size_t i = 0; i < 3000; i++) {
        sketch_launch(sketch, (char)('a' + i % 3), 0, stages[i % 3]);
        if (i >= 3)
            sketch_dependency(sketch, i - 3, i);
    }
    picoseconds best = best_of_all(&sketch->run, &sketch->devices[0].profile, &(uint64_t){0});
    struct plan plan = planned(sketch, 4000000);
    CHECK(plan.trial_count < 10 && time_of(sketch, plan.reservations) * 100 <= best * 102);
    CHECK(best * 105 < time_of(sketch, no_reservations) * 100);
    sketch_destroy(sketch);
}

/* A plan, and when it ends what its deadline is for. */
struct sized_plan {
    unsigned pe_count, reservations[MOST_KERNELS];
    picoseconds time;
};

static struct sized_plan planned_for(const struct sketch *sketch, size_t kernel,
                                     picoseconds deadline, unsigned most_pes) {
    struct sized_plan sized;
    struct goal goal = {NULL, kernel, deadline};
    struct profile profile = sketch->devices[0].profile;
    struct plan plan = {.reservations = sized.reservations,
                        .holds = (struct hold[MOST_KERNELS]){{0}}};
    struct plan_request request = {&sketch->run, &profile, NULL,
                                   &goal,        1,        .effort = PLAN_USUAL_EFFORT / 20};
    CHECK_EQUAL(plan_for_goals(&request, most_pes, &plan), REPLAY_DONE);
    profile_resize(&profile, sized.pe_count = plan.pe_count);
    struct replay *replay = replay_create(&sketch->run, &profile);
    struct replay_result result = play(replay, sized.reservations);
    sized.time = worst_passage(&sketch->run, &result, &goal).end;
    replay_destroy(replay);
    return sized;
}

static void deadlines_get_the_fewest_pes(void) {
    struct sketch *sketch = sketch_create("[pe]\ncount = 64\nclock = 1 GHz\n");
    sketch_launch(sketch, 'a', 0, (struct groups){136, 100, 0});
    sketch_launch(sketch, 'b', 0, (struct groups){72, 100, 0});
    sketch_launch(sketch, 'c', 0, (struct groups){72, 100, 0});
    /* 280 work-groups in five rounds; 136 in two; and never less than one round. */
    CHECK_EQUAL(planned_for(sketch, WHOLE_RUN, 500 * NANOSECOND, MAX_PES).pe_count, 56);
    struct sized_plan plan = planned_for(sketch, 0, 200 * NANOSECOND, MAX_PES);
    CHECK(plan.pe_count == 68 && plan.reservations[0] == 68 && plan.time == 200 * NANOSECOND);
    plan = planned_for(sketch, WHOLE_RUN, 99 * NANOSECOND, 300);
    CHECK(plan.pe_count == 300 && plan.time == 100 * NANOSECOND);
    sketch_destroy(sketch);
}

static void deadlines_match_a_search_of_every_size(void) {
    for (unsigned graph = 0; graph < 8; graph++) {
        struct sketch *sketch = random_graph();
        picoseconds best[5];
        for (unsigned i = 0; i < COUNT_OF(best); i++) {
            struct profile profile = sketch->devices[0].profile;
            profile_resize(&profile, i + 1);
            best[i] = best_of_all(&sketch->run, &profile, &(uint64_t){0});
        }
        picoseconds deadline = best[random_in(0, COUNT_OF(best) - 1)];
        unsigned fewest = 1;
        while (best[fewest - 1] > deadline)
            fewest++;
        struct sized_plan plan = planned_for(sketch, WHOLE_RUN, deadline, COUNT_OF(best));
        CHECK(plan.pe_count == fewest && plan.time <= deadline);
        sketch_destroy(sketch);
    }
}

int main(int argc, char **argv) {
    plans_are_near_the_best(argc > 1 ? (unsigned)strtoul(argv[1], NULL, 10) : USUAL_GRAPH_COUNT);
    a_long_run_is_planned_from_its_opening();
    deadlines_get_the_fewest_pes();
    deadlines_match_a_search_of_every_size();
    return 0;
}
