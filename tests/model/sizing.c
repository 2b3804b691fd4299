/* The fewest PEs for periodic tasks: the planner against exhaustive search, on random cases.
 * Arguments give another seed, the most PEs, and the planner's effort. */
#include "common/hash.h"
#include "model/planner/planner.h"
#include "tests/model/sketch.h"

enum { CASE_COUNT = 100, MOST_TASKS = 3, MOST_KERNELS = 4, USUAL_MOST_PES = 8, SPAN = 2400 };

/* A hundredth of the usual, which is too little to try every choice on more than two PEs. */
#define LOW_EFFORT (PLAN_USUAL_EFFORT / 100)

static uint64_t random_state;

static unsigned random_in(unsigned least, unsigned most) {
    random_state = hash_word(random_state, 12345);
    return least + (unsigned)((random_state >> 20) % (most - least + 1));
}

/* Cases */

struct tasks {
    struct sketch *sketch;
    struct releases releases;
    size_t count;
    struct chain chains[MOST_TASKS];
    struct goal goals[MOST_TASKS];
    unsigned most_pes;
};

/* Returns its latency in nanoseconds: about what it takes alone on a few PEs, or else a period.
 * The first task is mostly a control loop, whose work-groups are few and short. */
static unsigned add_task(struct sketch *sketch, unsigned stage_count, unsigned period,
                         unsigned most_pes) {
    bool is_control = sketch->run.kernel_count == 0 && random_in(0, 7) > 0;
    struct groups stages[2];
    unsigned share = random_in(1, is_control ? 2 : most_pes / 2), alone = 0;
    for (unsigned i = 0; i < stage_count; i++) {
        unsigned count = is_control ? random_in(1, 3) : random_in(2, most_pes + 2);
        unsigned longest = period / stage_count / (is_control ? 10 : 2);
        stages[i] = (struct groups){count, random_in(longest / 3, longest),
                                    is_control || random_in(0, 2) ? 0 : random_in(1, 40)};
        alone += (unsigned)(divide_rounding_up(count, share) * stages[i].operations);
    }
    size_t first_kernel = sketch->run.kernel_count;
    for (unsigned i = 0; i < SPAN / period * stage_count; i++) {
        size_t launch = sketch_launch(sketch, (char)('a' + first_kernel + i % stage_count), 0,
                                      stages[i % stage_count]);
        if (i > 0)
            sketch_dependency(sketch, launch - 1, launch);
    }
    bool is_tight = is_control || random_in(0, 1);
    return is_tight ? (unsigned)smaller_of(alone * random_in(105, 150) / 100, period) : period;
}

/* A fourth kernel multiplies the choices, so it comes with fewer PEs. */
static void make_tasks(struct tasks *tasks, unsigned most_pes) {
    static const unsigned stage_counts[][MOST_TASKS] = {{1, 1},    {1, 2},    {2, 1}, {1, 1, 1},
                                                        {1, 1, 1}, {1, 1, 1}, {2, 2}, {1, 1, 2}};
    static const unsigned period_choices[][2] = {{300, 600}, {700, 1100}, {900, 1200}};
    const unsigned *stages = stage_counts[random_in(0, COUNT_OF(stage_counts) - 1)];
    most_pes = stages[0] + stages[1] + stages[2] == MOST_KERNELS ? most_pes * 2 / 3 : most_pes;
    struct sketch *sketch =
        sketch_create("[pe]\ncount = 1\nclock = 1 GHz\n[shared_memory]\nbandwidth = 2 GB/s\n");
    *tasks = (struct tasks){sketch, .most_pes = most_pes};
    picoseconds periods[MOST_KERNELS] = {0};
    for (size_t i = 0; i < MOST_TASKS && stages[i]; i++, tasks->count++) {
        size_t first = sketch->run.kernel_count, last = first + stages[i] - 1;
        unsigned period = random_in(period_choices[i][0], period_choices[i][1]);
        picoseconds limit = add_task(sketch, stages[i], period, most_pes);
        periods[first] = (picoseconds)period * NANOSECOND;
        tasks->chains[i] = find_chain(&sketch->arena, &sketch->run, first, last);
        tasks->goals[i] = (struct goal){&tasks->chains[i], last, limit * NANOSECOND};
    }
    tasks->releases = find_releases(&sketch->arena, &sketch->run, periods);
}

/* Judging, with nothing of the planner's */

static struct replay *replay_on(const struct tasks *tasks, unsigned pe_count) {
    struct profile profile = tasks->sketch->devices[0].profile;
    profile_resize(&profile, pe_count);
    struct replay *replay = replay_create(&tasks->sketch->run, &profile);
    CHECK(replay);
    return replay;
}

/* A task's launches are consecutive, so a chain starts as many commands back as kernels. */
static bool meets_latencies(const struct tasks *tasks, struct replay *replay,
                            const struct plan *plan) {
    struct replay_options options = {SCHEDULE_RESERVE, plan->reservations,
                                     .releases = &tasks->releases, plan->holds, plan->hold_count};
    struct replay_result result;
    CHECK_EQUAL(replay_play(replay, &options, &result), REPLAY_DONE);
    for (size_t i = 0; i < tasks->sketch->run.command_count; i++) {
        size_t kernel = tasks->sketch->commands[i].launch.kernel;
        for (const struct goal *goal = tasks->goals; goal < tasks->goals + tasks->count; goal++)
            if (goal->kernel == kernel &&
                result.timings[i].end >
                    tasks->releases.times[i - (kernel - goal->chain->first_kernel)] + goal->limit)
                return false;
    }
    return true;
}

/* Counts up, with each digit from 0 to its limit. False when it is back at zero. */
static bool next_digits(unsigned *digits, const unsigned *limits, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (digits[i]++ < limits[i])
            return true;
        digits[i] = 0;
    }
    return false;
}

/* A reservation beyond the PEs that its kernel can use would only be cut down to them. */
static bool any_reservations_do(const struct tasks *tasks, struct replay *replay, unsigned pe_count,
                                const unsigned *held) {
    size_t kernel_count = tasks->sketch->run.kernel_count;
    unsigned reservations[MOST_KERNELS] = {0}, usable[MOST_KERNELS], held_count = 0;
    struct hold holds[MOST_KERNELS];
    struct plan plan = {.reservations = reservations, .holds = holds};
    for (size_t kernel = 0; kernel < kernel_count; kernel++) {
        held_count += held[kernel];
        if (held[kernel] > 0)
            holds[plan.hold_count++] = (struct hold){kernel, held[kernel]};
    }
    if (held_count >= pe_count)
        return false;
    for (size_t kernel = 0; kernel < kernel_count; kernel++)
        usable[kernel] = pe_count - held_count + held[kernel];
    while (!meets_latencies(tasks, replay, &plan))
        if (!next_digits(reservations, usable, kernel_count))
            return false;
    return true;
}

/* What it takes to meet the latencies on some number of PEs. */
enum means { MEANS_NOTHING, MEANS_RESERVATIONS, MEANS_HOLDS, MEANS_NONE_DO, MEANS_COUNT };

static enum means try_everything(const struct tasks *tasks, unsigned pe_count) {
    struct replay *replay = replay_on(tasks, pe_count);
    unsigned held[MOST_KERNELS] = {0}, limits[] = {pe_count, pe_count, pe_count, pe_count};
    enum means means = meets_latencies(tasks, replay, &(struct plan){.reservations = held})
                           ? MEANS_NOTHING
                           : MEANS_RESERVATIONS;
    while (means != MEANS_NONE_DO && !any_reservations_do(tasks, replay, pe_count, held))
        means = next_digits(held, limits, tasks->sketch->run.kernel_count) ? MEANS_HOLDS
                                                                           : MEANS_NONE_DO;
    replay_destroy(replay);
    return means;
}

/* Both give one more than the most if nothing is enough. */

static unsigned fewest_of_all(const struct tasks *tasks, enum means *means) {
    unsigned pe_count = 1;
    while (pe_count <= tasks->most_pes &&
           (*means = try_everything(tasks, pe_count)) == MEANS_NONE_DO)
        pe_count++;
    return pe_count;
}

/* Below the most PEs, the planner gives only plans that it approves. */
static unsigned fewest_planned(const struct tasks *tasks, uint64_t effort, bool *is_exhaustive) {
    struct plan plan = {.reservations = (unsigned[MOST_KERNELS]){0},
                        .holds = (struct hold[MOST_KERNELS]){{0}}};
    struct plan_request request = {&tasks->sketch->run, &tasks->sketch->devices[0].profile,
                                   &tasks->releases,    tasks->goals,
                                   tasks->count,        .effort = effort};
    CHECK_EQUAL(plan_for_goals(&request, tasks->most_pes + 2, &plan), REPLAY_DONE);
    struct replay *replay = replay_on(tasks, plan.pe_count);
    CHECK(meets_latencies(tasks, replay, &plan) || plan.pe_count == tasks->most_pes + 2);
    replay_destroy(replay);
    *is_exhaustive = plan.is_exhaustive;
    return plan.pe_count;
}

/* Twelve work-groups of 5 within 20 take 3 PEs, and twelve of 95 within 300 take 4 others. No plain
 * choice has those counts, and the effort allows few more replays of the whole run. */
static void a_long_run_is_sized_from_its_opening(void) {
    static const struct groups groups[] = {{12, 5, 0}, {12, 95, 0}};
    static const picoseconds periods[] = {130 * NANOSECOND, 300 * NANOSECOND},
                             limits[] = {20 * NANOSECOND, 300 * NANOSECOND};
    struct sketch *sketch = sketch_create("[pe]\ncount = 1\nclock = 1 GHz\n");
    struct tasks tasks = {sketch, .count = 2, .most_pes = 16};
    for (picoseconds time = 0; time < 1000 * periods[1]; time += 10 * NANOSECOND)
        for (size_t i = 0; i < tasks.count; i++)
            if (time % periods[i] == 0)
                sketch_launch(sketch, (char)('a' + i), 0, groups[i]);
    for (size_t i = 0; i < tasks.count; i++) {
        tasks.chains[i] = find_chain(&sketch->arena, &sketch->run, i, i);
        tasks.goals[i] = (struct goal){&tasks.chains[i], i, limits[i]};
    }
    tasks.releases = find_releases(&sketch->arena, &sketch->run, periods);
    CHECK_EQUAL(fewest_planned(&tasks, 5 * LOW_EFFORT, &(bool){0}), 7);
    sketch_destroy(sketch);
}

static uint64_t argument(int argc, char **argv, int index, uint64_t usual) {
    return index < argc ? strtoull(argv[index], NULL, 10) : usual;
}

int main(int argc, char **argv) {
    a_long_run_is_sized_from_its_opening();
    random_state = argument(argc, argv, 1, 0);
    unsigned by_means[MEANS_COUNT] = {0}, by_excess[3] = {0}, exhaustive_count = 0;
    for (unsigned i = 0; i < CASE_COUNT; i++) {
        struct tasks tasks;
        make_tasks(&tasks, (unsigned)argument(argc, argv, 2, USUAL_MOST_PES));
        enum means means = MEANS_NONE_DO;
        bool is_exhaustive;
        unsigned fewest = fewest_of_all(&tasks, &means);
        unsigned planned =
            fewest_planned(&tasks, argument(argc, argv, 3, LOW_EFFORT), &is_exhaustive);
        CHECK(planned >= fewest);
        by_means[means]++;
        by_excess[means == MEANS_NONE_DO ? 0 : smaller_of(planned - fewest, 2)]++;
        exhaustive_count += is_exhaustive;
        sketch_destroy(tasks.sketch);
    }
    printf("Cases that need nothing: %u, reservations: %u, holds: %u, more PEs than are tried: %u\n"
           "Plans on the fewest PEs: %u, on one more: %u, on even more: %u; exhaustive: %u\n",
           by_means[MEANS_NOTHING], by_means[MEANS_RESERVATIONS], by_means[MEANS_HOLDS],
           by_means[MEANS_NONE_DO], by_excess[0], by_excess[1], by_excess[2], exhaustive_count);
    CHECK(by_means[MEANS_RESERVATIONS] + by_means[MEANS_HOLDS] >= CASE_COUNT / 2);
    CHECK(by_excess[0] >= 95 && by_excess[2] == 0);
    return 0;
}
