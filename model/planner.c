/* Plans for one size of array, and the search over sizes for the smallest that meets a deadline. */
#include "model/planner.h"

#include "common/settings.h"
#include "model/needs.h"
#include "model/search.h"

#include <stdlib.h>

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
 * their own, for a hint. Returns that for the caller to free, or NULL. */
static unsigned *plan_opening(struct plan_request request, struct plan *plan) {
    if (request.run->command_count < LONG_RUN || !opening_stands_alone(request.run))
        return NULL;
    struct run opening = *request.run;
    opening.command_count = OPENING_LENGTH;
    request.run = &opening;
    request.show_progress = NULL;
    struct plan hint = {.reservations = calloc(opening.kernel_count + 1, sizeof(unsigned))};
    struct replay *replay = replay_create(&opening, request.profiles);
    if (replay && hint.reservations)
        search_reservations(&request, replay, NULL, 0, &hint);
    replay_destroy(replay);
    plan->effort_spent += hint.effort_spent;
    return hint.reservations;
}

/* With `good_enough` not 0, the plan is only a probe, and has no exclusive time. */
static enum replay_status plan_until(struct plan_request request, picoseconds good_enough,
                                     struct plan *plan) {
    struct replay *replay = replay_create(request.run, request.profiles);
    if (!replay)
        return REPLAY_OUT_OF_MEMORY;
    struct plan_request half = request;
    half.effort /= 2;
    unsigned *hint = plan_opening(half, plan);
    enum replay_status status =
        search_reservations(hint ? &half : &request, replay, hint, good_enough, plan);
    free(hint);
    if (status == REPLAY_DONE && good_enough == 0) {
        struct replay_result result;
        status =
            replay_play(replay, &(struct replay_options){.policy = SCHEDULE_EXCLUSIVE}, &result);
        plan->exclusive_time = time_to_beat(&request, &result);
    }
    replay_destroy(replay);
    return status;
}

enum replay_status plan_reservations(const struct plan_request *request, struct plan *plan) {
    plan->trial_count = plan->effort_spent = 0;
    return plan_until(*request, 0, plan);
}

struct sizing {
    const struct plan_request *request;
    picoseconds deadline;
    struct plan *plan;
    enum replay_status status;
    unsigned fewest_pes;      /* known to be enough, or 0 */
    uint64_t its_effort;      /* that found so */
    unsigned too_few_to_wait; /* on these or fewer, the program might hang */
};

static void plan_at(struct sizing *sizing, unsigned pe_count, uint64_t effort,
                    picoseconds good_enough) {
    struct profile profiles[MAX_DEVICES];
    struct plan_request request = *sizing->request;
    for (unsigned device = 0; device < request.run->device_count; device++) {
        profiles[device] = request.profiles[device];
        profile_resize(&profiles[device], pe_count);
    }
    request.profiles = profiles;
    request.effort = effort;
    sizing->status = plan_until(request, good_enough, sizing->plan);
}

static bool is_enough(struct sizing *sizing, unsigned pe_count, uint64_t shares) {
    uint64_t effort = sizing->request->effort / shares;
    plan_at(sizing, pe_count, effort, sizing->deadline);
    if (sizing->status == REPLAY_TOO_LONG) {
        sizing->status = REPLAY_DONE;
        return false;
    }
    if (sizing->status != REPLAY_DONE || sizing->plan->time > sizing->deadline)
        return false;
    sizing->fewest_pes = pe_count;
    sizing->its_effort = effort;
    return true;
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

enum replay_status plan_for_deadline(const struct plan_request *request, picoseconds deadline,
                                     unsigned most_pes, struct plan *plan) {
    struct sizing sizing = {request, deadline, plan,
                            .its_effort = request->effort / BISECTION_SHARES};
    plan->trial_count = plan->effort_spent = 0;
    struct needs needs;
    if (!needs_find(&needs, request->run, request->profiles))
        return REPLAY_OUT_OF_MEMORY;
    for (unsigned device = 0; device < request->run->device_count; device++)
        if (needs.fewest_pes[device] > sizing.too_few_to_wait)
            sizing.too_few_to_wait = needs.fewest_pes[device] - 1;
    needs_free(&needs);
    bisect_sizes(&sizing, most_pes);
    sweep_smaller_sizes(&sizing);
    /* The same effort repeats the same trials, and goes on past the first that was good enough. */
    if (sizing.status == REPLAY_DONE)
        plan_at(&sizing, sizing.fewest_pes ? sizing.fewest_pes : most_pes, sizing.its_effort, 0);
    return sizing.status;
}
