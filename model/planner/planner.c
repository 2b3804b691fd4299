/* Plans for one size of array, and the search over sizes for the smallest that meets the goals. */
#include "model/planner/planner.h"

#include "common/settings.h"
#include "model/needs.h"
#include "model/planner/search.h"

#include <stdlib.h>
#include <string.h>

/* The shares of the effort that go to one size while it is doubled and halved, and afterwards. */
enum { BISECTION_SHARES = 16, SWEEP_SHARES = 256 };

enum { OPENING_LENGTH = 128, LONG_RUN = 8 * OPENING_LENGTH };

static bool opening_stands_alone(const struct run *run) {
    for (size_t i = 0; i < OPENING_LENGTH; i++)
        for (size_t j = 0; j < run->commands[i].dependency_count; j++)
            if (run->commands[i].dependencies[j] >= OPENING_LENGTH)
                return false;
    return true;
}

/* A long run allows few trials, but tends to repeat itself. So its first commands are planned on
 * their own, which leaves a hint in `plan`. Chains name commands beyond those. */
static bool plan_opening(struct plan_request request, struct plan *plan) {
    if (request.run->command_count < LONG_RUN || !opening_stands_alone(request.run))
        return false;
    for (size_t i = 0; i < request.goal_count; i++)
        if (request.goals[i].chain)
            return false;
    struct run opening = *request.run;
    opening.command_count = OPENING_LENGTH;
    request.run = &opening;
    request.show_progress = NULL;
    uint64_t trial_count = plan->trial_count;
    struct replay *replay = replay_create(&opening, request.profiles);
    if (replay)
        search_plans(&request, replay, 0, plan, &(picoseconds){0});
    replay_destroy(replay);
    plan->trial_count = trial_count;
    return true;
}

static enum replay_status plan_until(struct plan_request request, picoseconds good_enough,
                                     bool has_hint, struct plan *plan, picoseconds *score) {
    struct replay *replay = replay_create(request.run, request.profiles);
    if (!replay)
        return REPLAY_OUT_OF_MEMORY;
    struct plan_request half = request;
    half.effort /= 2;
    bool has_opening = !has_hint && plan_opening(half, plan);
    enum replay_status status =
        search_plans(has_opening ? &half : &request, replay, good_enough, plan, score);
    replay_destroy(replay);
    return status;
}

static void clear_plan(struct plan *plan, size_t kernel_count) {
    memset(plan->reservations, 0, kernel_count * sizeof *plan->reservations);
    plan->hold_count = plan->trial_count = plan->effort_spent = 0;
}

enum replay_status plan_reservations(const struct plan_request *request, struct plan *plan) {
    clear_plan(plan, request->run->kernel_count);
    return plan_until(*request, 0, false, plan, &(picoseconds){0});
}

struct sizing {
    const struct plan_request *request;
    struct plan *plan;  /* the latest, from which the next size starts */
    struct plan enough; /* the one that met the goals on `fewest_pes` */
    enum replay_status status;
    unsigned fewest_pes;      /* known to be enough, or 0 */
    unsigned too_few_to_wait; /* on these or fewer, the program might hang */
};

static void copy_choices(struct plan *to, const struct plan *from, size_t kernel_count) {
    memcpy(to->reservations, from->reservations, kernel_count * sizeof *to->reservations);
    memcpy(to->holds, from->holds, from->hold_count * sizeof *to->holds);
    to->hold_count = from->hold_count;
}

/* A probe stops at the first plan that meets the goals. Returns whether one does. */
static bool plan_at(struct sizing *sizing, unsigned pe_count, uint64_t shares, bool is_probe) {
    struct profile profiles[MAX_DEVICES];
    struct plan_request request = *sizing->request;
    for (unsigned device = 0; device < request.run->device_count; device++) {
        profiles[device] = request.profiles[device];
        profile_resize(&profiles[device], pe_count);
    }
    request.profiles = profiles;
    request.effort /= shares;
    if (sizing->fewest_pes)
        copy_choices(sizing->plan, &sizing->enough, request.run->kernel_count);
    picoseconds passing = passing_score(&request), score = TIME_NEVER;
    sizing->status = plan_until(request, is_probe ? passing : 0, pe_count == sizing->fewest_pes,
                                sizing->plan, &score);
    return sizing->status == REPLAY_DONE && score <= passing;
}

static bool is_enough(struct sizing *sizing, unsigned pe_count, uint64_t shares) {
    bool meets_goals = plan_at(sizing, pe_count, shares, true);
    if (sizing->status == REPLAY_TOO_LONG)
        sizing->status = REPLAY_DONE;
    if (meets_goals) {
        sizing->fewest_pes = pe_count;
        copy_choices(&sizing->enough, sizing->plan, sizing->request->run->kernel_count);
    }
    return meets_goals;
}

static void bisect_sizes(struct sizing *sizing, unsigned most_pes) {
    unsigned too_few = sizing->too_few_to_wait;
    while (sizing->status == REPLAY_DONE && too_few < most_pes &&
           sizing->fewest_pes != too_few + 1) {
        unsigned pe_count = sizing->fewest_pes
                                ? (too_few + sizing->fewest_pes) / 2
                                : (unsigned)smaller_of(larger_of(2 * too_few, 1), most_pes);
        if (!is_enough(sizing, pe_count, BISECTION_SHARES))
            too_few = pe_count;
    }
}

/* One more PE can make a schedule longer, so bisection may have passed over a smaller answer. */
static void sweep_smaller_sizes(struct sizing *sizing) {
    uint64_t limit = sizing->plan->effort_spent + sizing->request->effort / 4;
    for (unsigned pe_count = sizing->fewest_pes; pe_count-- > sizing->too_few_to_wait + 1;)
        if (sizing->status == REPLAY_DONE && sizing->plan->effort_spent < limit)
            is_enough(sizing, pe_count, SWEEP_SHARES);
}

static void find_size(struct sizing *sizing, unsigned most_pes) {
    const struct plan_request *request = sizing->request;
    struct needs needs;
    if (!needs_find(&needs, request->run, request->profiles)) {
        sizing->status = REPLAY_OUT_OF_MEMORY;
        return;
    }
    for (unsigned device = 0; device < request->run->device_count; device++)
        if (needs.fewest_pes[device] > sizing->too_few_to_wait)
            sizing->too_few_to_wait = needs.fewest_pes[device] - 1;
    needs_free(&needs);
    bisect_sizes(sizing, most_pes);
    sweep_smaller_sizes(sizing);
    /* This goes on from the plan that was good enough, for more time to spare. */
    if (sizing->status == REPLAY_DONE)
        plan_at(sizing, sizing->fewest_pes ? sizing->fewest_pes : most_pes, BISECTION_SHARES,
                false);
}

enum replay_status plan_for_goals(const struct plan_request *request, unsigned most_pes,
                                  struct plan *plan) {
    size_t kernel_count = request->run->kernel_count;
    struct sizing sizing = {request, plan,
                            .enough = {.reservations = calloc(kernel_count + 1, sizeof(unsigned)),
                                       .holds = calloc(kernel_count + 1, sizeof(struct hold))}};
    clear_plan(plan, kernel_count);
    if (sizing.enough.reservations && sizing.enough.holds)
        find_size(&sizing, most_pes);
    else
        sizing.status = REPLAY_OUT_OF_MEMORY;
    free(sizing.enough.reservations);
    free(sizing.enough.holds);
    return sizing.status;
}
