/* Plans for one size of array, and the search over sizes for the smallest that meets the goals. */
#include "model/planner/planner.h"

#include "common/settings.h"
#include "model/needs.h"
#include "model/planner/search.h"

#include <stdlib.h>
#include <string.h>

/* The shares of the effort that go to one size: while it is doubled and halved, in the sweep of
 * smaller ones, and in the last try at one PE fewer. */
enum { BISECTION_SHARES = 16, SWEEP_SHARES = 256, LAST_TRY_SHARES = 8 };

/* An opening is at most an eighth of its run, and has the first links of each chain. */
enum { SHORTEST_OPENING = 128, OPENINGS_IN_RUN = 8, OPENING_LINKS = 3 };

/* In commands, or 0 if the run has none. */
static size_t opening_length(const struct plan_request *request) {
    const struct run *run = request->run;
    size_t length = SHORTEST_OPENING;
    for (size_t i = 0; i < request->goal_count; i++) {
        const struct chain *chain = request->goals[i].chain;
        for (size_t j = 0; chain && j < smaller_of(chain->link_count, OPENING_LINKS); j++)
            length = larger_of(length, chain->links[j].last + 1);
    }
    for (size_t i = 0; i < length && length <= run->command_count / OPENINGS_IN_RUN; i++)
        for (size_t j = 0; j < run->commands[i].dependency_count; j++)
            length = larger_of(length, run->commands[i].dependencies[j] + 1);
    return length <= run->command_count / OPENINGS_IN_RUN ? length : 0;
}

/* A chain's first launch is among its last one's dependencies, and so lies in the opening too. */
static struct chain chain_within(const struct chain *whole, size_t length) {
    struct chain chain = {whole->first_kernel, whole->last_kernel, .links = whole->links};
    while (chain.link_count < whole->link_count && whole->links[chain.link_count].last < length)
        chain.link_count++;
    return chain;
}

/* A long run allows few trials, but tends to repeat itself. So its first commands are planned on
 * their own, which leaves a hint in `plan`. */
static bool plan_opening(struct plan_request request, struct plan *plan) {
    struct run opening = *request.run;
    opening.command_count = opening_length(&request);
    if (opening.command_count == 0)
        return false;
    struct goal *goals = calloc(request.goal_count + 1, sizeof *goals);
    struct chain *chains = calloc(request.goal_count + 1, sizeof *chains);
    struct replay *replay = goals && chains ? replay_create(&opening, request.profiles) : NULL;
    for (size_t i = 0; replay && i < request.goal_count; i++) {
        goals[i] = request.goals[i];
        if (goals[i].chain) {
            chains[i] = chain_within(goals[i].chain, opening.command_count);
            goals[i].chain = &chains[i];
        }
    }
    request.run = &opening;
    request.goals = goals;
    request.show_progress = NULL;
    uint64_t trial_count = plan->trial_count;
    if (replay)
        search_plans(&request, replay, 0, plan, &(picoseconds){0});
    plan->trial_count = trial_count;
    replay_destroy(replay);
    free(chains);
    free(goals);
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

/* A probe stops at the first plan that meets the goals. Returns whether one does, and keeps it. */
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
    if (is_probe && sizing->status == REPLAY_TOO_LONG)
        sizing->status = REPLAY_DONE;
    if (sizing->status != REPLAY_DONE || score > passing)
        return false;
    sizing->fewest_pes = pe_count;
    copy_choices(&sizing->enough, sizing->plan, request.run->kernel_count);
    return true;
}

static bool is_enough(struct sizing *sizing, unsigned pe_count, uint64_t shares) {
    return sizing->status == REPLAY_DONE && plan_at(sizing, pe_count, shares, true);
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
        if (sizing->plan->effort_spent < limit)
            is_enough(sizing, pe_count, SWEEP_SHARES);
    while (sizing->fewest_pes > sizing->too_few_to_wait + 1 &&
           is_enough(sizing, sizing->fewest_pes - 1, LAST_TRY_SHARES))
        continue;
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
    /* The search for the nearest plan may yet find one that is good enough. */
    if (sizing->status != REPLAY_DONE ||
        (!sizing->fewest_pes && !plan_at(sizing, most_pes, BISECTION_SHARES, false)))
        return;
    sweep_smaller_sizes(sizing);
    /* This goes on from the plan that was good enough, for more time to spare. */
    if (sizing->status == REPLAY_DONE)
        plan_at(sizing, sizing->fewest_pes, BISECTION_SHARES, false);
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
