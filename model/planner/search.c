/* A choice gives each kernel a count of PEs to reserve, and perhaps one to hold, and a trial
 * replays the run under it. A hold is searched for just as the reservation of one more kernel would
 * be.
 *
 * If the effort allows, every choice is tried. Otherwise this is an iterated local search: it takes
 * the best of some plain choices, changes one kernel or a pair at a time on ever finer grids while
 * that helps, and then jumps at random and descends again. The heaviest kernels come first. */
#include "model/planner/search.h"

#include "common/hash.h"
#include "model/needs.h"

#include <stdlib.h>
#include <string.h>

enum {
    COARSEST_GRID = 4,
    GRID_REACH = 8,    /* points on either side of the present count */
    MOST_PARTNERS = 4, /* the heaviest kernels, with which any other may trade PEs */
    MOST_IDLE_JUMPS = 1000,
    MEMORY_SIZE = 1 << 16,
};

struct kernel_load {
    size_t kernel;        /* its place in a choice */
    uint64_t most_groups; /* in one launch */
    double work;          /* PE time, with no reservations */
};

/* Different descents reach the same choices, so the latest trials are remembered by their hashes.
 */
struct remembered_trial {
    uint64_t hash;
    picoseconds time;
};

struct search {
    const struct plan_request *request;
    struct replay *replay;
    struct plan *plan; /* holds what is being played, and at the end the best */
    enum replay_status status;
    picoseconds good_enough;
    uint64_t effort_limit, random;

    /* A choice has a reservation for each kernel, and then perhaps a hold for each. */
    size_t kernel_count, choice_length;
    unsigned *choice, *hint, *best;
    picoseconds time, best_time; /* the scores of `choice` and of `best` */
    bool has_reservations;       /* in `best` */
    struct kernel_load *loads;   /* the reservations', heaviest first, and then the holds' */
    struct needs needs;
    struct remembered_trial *memory;
};

/* Scores */

struct passage worst_passage(const struct run *run, const struct replay_result *result,
                             const struct goal *goal) {
    if (goal->chain)
        return slowest_passage(goal->chain, result);
    struct passage passage = {.last = NO_COMMAND};
    for (size_t i = 0; i < run->command_count; i++) {
        const struct run_command *command = &run->commands[i];
        bool counts = goal->kernel == WHOLE_RUN ||
                      (command->kind == RUN_LAUNCH && command->launch.kernel == goal->kernel);
        if (counts && result->timings[i].end >= passage.end)
            passage = (struct passage){0, result->timings[i].end, i};
    }
    return passage;
}

picoseconds passing_score(const struct plan_request *request) {
    picoseconds longest = 0;
    for (size_t i = 0; i < request->goal_count; i++)
        longest = larger_of(longest, request->goals[i].limit);
    return smaller_of(longest, TIME_NEVER / 2); /* which leaves room for lateness */
}

static picoseconds score_of(const struct plan_request *request,
                            const struct replay_result *result) {
    picoseconds lateness = 0, spare = passing_score(request);
    for (const struct goal *goal = request->goals; goal < request->goals + request->goal_count;
         goal++) {
        struct passage passage = worst_passage(request->run, result, goal);
        add_to(&lateness, excess_of(passage.end - passage.release, goal->limit));
        spare = smaller_of(spare, excess_of(goal->limit, passage.end - passage.release));
    }
    return request->goal_count ? time_sum(passing_score(request) - spare, lateness)
                               : result->makespan;
}

/* Trials */

static size_t choice_size(const struct search *search) {
    return search->choice_length * sizeof *search->choice;
}

static bool is_satisfied(const struct search *search) {
    return search->status != REPLAY_DONE || search->best_time <= search->good_enough;
}

static bool is_over(const struct search *search) {
    return is_satisfied(search) || search->plan->effort_spent >= search->effort_limit;
}

static bool has_holds(const struct search *search) {
    return search->choice_length > search->kernel_count;
}

/* Cuts the choice down to what leaves a shared PE, and room for the kernels that may wait. */
static void make_plan_of_choice(struct search *search) {
    const struct needs *needs = &search->needs;
    struct plan *plan = search->plan;
    unsigned room = (unsigned)smaller_of(needs->largest_reservation, plan->pe_count), held = 0;
    plan->hold_count = 0;
    for (size_t kernel = 0; has_holds(search) && kernel < search->kernel_count; kernel++) {
        unsigned count = (unsigned)smaller_of(search->choice[search->kernel_count + kernel],
                                              excess_of(room, held + 1));
        if (count > 0 && !needs->may_wait[kernel]) {
            plan->holds[plan->hold_count++] = (struct hold){kernel, count};
            held += count;
        }
    }
    const struct hold *hold = plan->holds;
    for (size_t kernel = 0; kernel < search->kernel_count; kernel++) {
        bool is_held =
            plan->hold_count > 0 && hold < plan->holds + plan->hold_count && hold->kernel == kernel;
        unsigned usable = room - held + (is_held ? hold++->count : 0);
        plan->reservations[kernel] = needs->may_wait[kernel]
                                         ? AS_RECORDED
                                         : (unsigned)smaller_of(search->choice[kernel], usable);
    }
}

static void keep_if_best(struct search *search, picoseconds time) {
    /* Reservations win a tie with none, as they also keep a kernel's PEs steady. */
    if (time > search->best_time || (time == search->best_time && search->has_reservations))
        return;
    search->best_time = time;
    search->has_reservations = false;
    for (size_t i = 0; i < search->choice_length; i++)
        search->has_reservations |= search->choice[i] > 0;
    memcpy(search->best, search->choice, choice_size(search));
}

static picoseconds play_choice(struct search *search, struct replay_result *result) {
    const struct plan_request *request = search->request;
    struct plan *plan = search->plan;
    make_plan_of_choice(search);
    struct replay_options options = {SCHEDULE_RESERVE, plan->reservations,
                                     .releases = request->releases, plan->holds, plan->hold_count};
    enum replay_status status = replay_play(search->replay, &options, result);
    plan->trial_count++;
    plan->effort_spent += result->steps;
    if (status == REPLAY_OUT_OF_MEMORY || status == REPLAY_CIRCULAR)
        search->status = status;
    if (status != REPLAY_DONE)
        return TIME_NEVER;
    picoseconds time = score_of(request, result);
    keep_if_best(search, time);
    if (request->show_progress)
        request->show_progress(request->progress_state,
                               &(struct plan_progress){plan->pe_count, plan->trial_count});
    return time;
}

static picoseconds try_choice(struct search *search) {
    uint64_t hash = hash_bytes(1, search->choice, choice_size(search)) | UINT64_C(1) << 63;
    struct remembered_trial *known = &search->memory[hash % MEMORY_SIZE];
    search->plan->effort_spent += search->choice_length;
    if (known->hash != hash)
        *known = (struct remembered_trial){hash, play_choice(search, &(struct replay_result){0})};
    return known->time;
}

/* Loads */

static int heavier_first(const void *left, const void *right) {
    const struct kernel_load *a = left, *b = right;
    if (a->work != b->work)
        return a->work > b->work ? -1 : 1;
    return (a->kernel > b->kernel) - (a->kernel < b->kernel);
}

/* Plays the run with no reservations. */
static void weigh_kernels(struct search *search) {
    const struct run *run = search->request->run;
    struct replay_result result;
    play_choice(search, &result);
    for (size_t kernel = 0; kernel < search->kernel_count; kernel++)
        search->loads[kernel] = (struct kernel_load){kernel, 1, 0};
    for (size_t i = 0; i < run->command_count; i++) {
        if (run->commands[i].kind != RUN_LAUNCH)
            continue;
        struct kernel_load *load = &search->loads[run->commands[i].launch.kernel];
        load->most_groups =
            larger_of(load->most_groups, launch_group_count(&run->commands[i].launch));
        load->work += (double)result.timings[i].busy;
    }
    qsort(search->loads, search->kernel_count, sizeof *search->loads, heavier_first);
    /* The lightest kernels are the likeliest to need a hold. */
    for (size_t i = search->kernel_count; i < search->choice_length; i++) {
        search->loads[i] = search->loads[search->choice_length - 1 - i];
        search->loads[i].kernel += search->kernel_count;
    }
}

/* The fewest PEs that take no more rounds than `count` do, if the work-groups are equal. */
static unsigned trimmed(const struct kernel_load *load, uint64_t count) {
    if (count == 0)
        return 0;
    return (unsigned)divide_rounding_up(load->most_groups,
                                        divide_rounding_up(load->most_groups, count));
}

/* Plain choices */

/* The heaviest `count` kernels share the array in proportion to their work. */
static void try_sharing_by_work(struct search *search, size_t count) {
    double work_left = 0;
    for (size_t i = 0; i < count; i++)
        work_left += search->loads[i].work;
    memset(search->choice, 0, choice_size(search));
    unsigned pes_left = search->plan->pe_count;
    for (size_t i = count; i-- > 0 && work_left > 0;) {
        const struct kernel_load *load = &search->loads[i];
        uint64_t share = smaller_of((uint64_t)(load->work / work_left * pes_left + 0.5), pes_left);
        search->choice[load->kernel] = trimmed(load, larger_of(share, 1));
        pes_left -= (unsigned)smaller_of(search->choice[load->kernel], pes_left);
        work_left -= load->work;
    }
    try_choice(search);
}

/* Each kernel, or only the one that matters, has this many PEs. */
static void try_same_share(struct search *search, uint64_t share, size_t only) {
    memset(search->choice, 0, choice_size(search));
    for (const struct kernel_load *load = search->loads;
         load < search->loads + search->kernel_count; load++)
        search->choice[load->kernel] =
            only == WHOLE_RUN || only == load->kernel ? trimmed(load, share) : 0;
    try_choice(search);
}

static bool bounds_kernel(const struct goal *goal, size_t kernel) {
    return goal->chain ? goal->chain->first_kernel == kernel || goal->chain->last_kernel == kernel
                       : goal->kernel == kernel;
}

/* The kernels of the goals up to this limit each hold so many PEs, and nothing is reserved. */
static void try_holding(struct search *search, picoseconds limit, uint64_t share) {
    const struct plan_request *request = search->request;
    memset(search->choice, 0, choice_size(search));
    for (const struct kernel_load *load = search->loads;
         load < search->loads + search->kernel_count; load++)
        for (size_t i = 0; i < request->goal_count; i++)
            if (request->goals[i].limit <= limit && bounds_kernel(&request->goals[i], load->kernel))
                search->choice[search->kernel_count + load->kernel] = trimmed(load, share);
    try_choice(search);
}

static void try_plain_holds(struct search *search) {
    const struct plan_request *request = search->request;
    picoseconds limit = 0;
    for (size_t round = 0; round < request->goal_count && (round == 0 || !is_over(search));
         round++) {
        picoseconds next = TIME_NEVER;
        for (size_t i = 0; i < request->goal_count; i++)
            next =
                request->goals[i].limit > limit ? smaller_of(next, request->goals[i].limit) : next;
        limit = next;
        for (uint64_t share = 1; share < search->plan->pe_count && !is_satisfied(search);
             share *= 2)
            try_holding(search, limit, share);
    }
}

static void try_plain_choices(struct search *search) {
    const struct plan_request *request = search->request;
    unsigned pe_count = search->plan->pe_count;
    memcpy(search->choice, search->hint, choice_size(search));
    if (!is_satisfied(search) && memcmp(search->choice, search->best, choice_size(search)) != 0)
        try_choice(search);
    if (has_holds(search))
        try_plain_holds(search);
    if (!is_satisfied(search))
        try_sharing_by_work(search, search->kernel_count);
    for (size_t i = 0; i < larger_of(request->goal_count, 1) && !is_satisfied(search); i++)
        try_same_share(search, pe_count,
                       request->goal_count ? request->goals[i].kernel : WHOLE_RUN);
    for (uint64_t parts = 2; parts <= pe_count && !is_over(search); parts *= 2)
        try_same_share(search, pe_count / parts, WHOLE_RUN);
    for (size_t count = 1; count < search->kernel_count && !is_over(search); count *= 2)
        try_sharing_by_work(search, count);
}

/* Descent */

/* Gives two kernels, which may be one, new counts, and keeps them if the run then ends sooner. */
static bool try_change(struct search *search, size_t kernel, unsigned count, size_t partner,
                       unsigned partner_count) {
    unsigned *choice = search->choice, before = choice[kernel], partner_before = choice[partner];
    if (is_over(search))
        return false;
    choice[kernel] = count;
    choice[partner] = partner_count;
    picoseconds time = try_choice(search);
    if (time < search->time) {
        search->time = time;
        return true;
    }
    choice[kernel] = before;
    choice[partner] = partner_before;
    return false;
}

/* The second kernel gains or loses what the first loses or gains, or else takes all the remaining
 * PEs. */
static bool try_trades(struct search *search, size_t kernel, unsigned count) {
    unsigned pe_count = search->plan->pe_count;
    for (size_t i = 0; i < smaller_of(search->kernel_count, MOST_PARTNERS); i++) {
        size_t partner = search->loads[i].kernel;
        unsigned both = search->choice[kernel] + search->choice[partner];
        if (partner == kernel || count == 0)
            continue;
        if ((both > count && both - count <= pe_count &&
             try_change(search, kernel, count, partner, both - count)) ||
            try_change(search, kernel, count, partner, pe_count - count))
            return true;
    }
    return false;
}

/* Tries the counts near the present one, on a grid that has `grid` steps in all. */
static bool improve_kernel(struct search *search, const struct kernel_load *load, uint64_t grid,
                           bool trades) {
    uint64_t useful = smaller_of(search->plan->pe_count, load->most_groups);
    uint64_t steps = smaller_of(grid, useful), present = search->choice[load->kernel];
    uint64_t middle = smaller_of(present, useful) * steps / useful;
    uint64_t first = middle - smaller_of(middle, GRID_REACH);
    bool has_improved = !trades && try_change(search, load->kernel, 0, load->kernel, 0);
    for (uint64_t step = first; step <= smaller_of(middle + GRID_REACH, steps); step++) {
        unsigned count = (unsigned)(useful * step / steps);
        count = steps < useful ? trimmed(load, count) : count;
        has_improved |= trades ? try_trades(search, load->kernel, count)
                               : try_change(search, load->kernel, count, load->kernel, count);
    }
    return has_improved;
}

static bool improve_all(struct search *search, uint64_t grid, bool trades) {
    bool has_improved = false;
    for (size_t i = 0; i < search->choice_length && !is_over(search); i++) {
        size_t holds_first = (i + search->kernel_count) % search->choice_length;
        has_improved |= improve_kernel(search, &search->loads[holds_first], grid, trades);
    }
    return has_improved;
}

static void descend(struct search *search) {
    search->time = try_choice(search);
    for (uint64_t grid = COARSEST_GRID; !is_over(search); grid *= COARSEST_GRID) {
        while (improve_all(search, grid, false) || improve_all(search, grid, true))
            continue;
        if (grid >= search->plan->pe_count)
            break;
    }
}

/* Jumps */

static uint64_t random_below(struct search *search, uint64_t limit) {
    search->random = hash_word(search->random, 1);
    return (search->random >> 32) * limit >> 32;
}

/* A count beyond the work-groups is tried too: it can keep another kernel out of the way. */
static void jump(struct search *search) {
    unsigned pe_count = search->plan->pe_count;
    uint64_t odds = 1 + random_below(search, MOST_PARTNERS);
    for (size_t i = 0; i < search->choice_length; i++) {
        const struct kernel_load *load = &search->loads[i];
        if (random_below(search, search->choice_length + 1) > odds)
            continue;
        unsigned count = (unsigned)random_below(search, pe_count) + 1;
        unsigned counts[] = {0, count, trimmed(load, count), trimmed(load, count)};
        search->choice[load->kernel] = counts[random_below(search, COUNT_OF(counts))];
    }
}

static void search_locally(struct search *search) {
    for (unsigned idle = 0; idle < MOST_IDLE_JUMPS && !is_over(search);) {
        picoseconds before = search->best_time;
        memcpy(search->choice, search->best, choice_size(search));
        if (idle > 0)
            jump(search);
        descend(search);
        idle = search->best_time < before ? 0 : idle + 1;
    }
}

/* Every choice */

static bool can_try_everything(const struct search *search, uint64_t effort_of_trial) {
    uint64_t effort = effort_of_trial;
    for (size_t kernel = 0; kernel < search->choice_length && effort != TIME_NEVER; kernel++)
        effort = time_product(effort, search->plan->pe_count + 1);
    return effort <= search->request->effort / 2;
}

/* Counts through the choices as the digits of a number. */
static void try_everything(struct search *search) {
    memset(search->choice, 0, choice_size(search));
    while (!is_satisfied(search)) {
        size_t kernel = 0;
        while (kernel < search->choice_length && search->choice[kernel] == search->plan->pe_count)
            search->choice[kernel++] = 0;
        if (kernel == search->choice_length) {
            search->plan->is_exhaustive = true;
            return;
        }
        search->choice[kernel]++;
        play_choice(search, &(struct replay_result){0});
    }
}

/* Held PEs stand idle, and each count is one more thing for the user to set. */
static void drop_needless_counts(struct search *search) {
    for (size_t i = 0; i < search->choice_length && search->status == REPLAY_DONE; i++) {
        memcpy(search->choice, search->best, choice_size(search));
        search->choice[i] = 0;
        if (search->best[i] > 0 && try_choice(search) <= search->best_time)
            search->best[i] = 0;
    }
}

static void take_hint(struct search *search) {
    const struct plan *plan = search->plan;
    for (size_t kernel = 0; kernel < search->kernel_count; kernel++)
        search->hint[kernel] =
            plan->reservations[kernel] == AS_RECORDED ? 0 : plan->reservations[kernel];
    for (size_t i = 0; i < plan->hold_count; i++)
        search->hint[search->kernel_count + plan->holds[i].kernel] = plan->holds[i].count;
}

static void run_search(struct search *search) {
    struct plan *plan = search->plan;
    uint64_t effort_before = plan->effort_spent;
    take_hint(search);
    weigh_kernels(search);
    bool is_small = can_try_everything(search, plan->effort_spent - effort_before);
    try_plain_choices(search);
    if (is_small)
        try_everything(search);
    else if (search->kernel_count > 0)
        search_locally(search);
    if (has_holds(search) && search->good_enough == 0)
        drop_needless_counts(search);
    memcpy(search->choice, search->best, choice_size(search));
    make_plan_of_choice(search);
    if (search->status == REPLAY_DONE && search->best_time == TIME_NEVER)
        search->status = REPLAY_TOO_LONG;
}

/* Where nothing comes back at set times, a hold only keeps PEs from working. */
static bool may_gain_from_holds(const struct plan_request *request) {
    bool has_latency = false;
    for (size_t i = 0; i < request->goal_count; i++)
        has_latency |= request->goals[i].chain != NULL;
    return has_latency || (request->releases && request->goal_count > 0);
}

enum replay_status search_plans(const struct plan_request *request, struct replay *replay,
                                picoseconds good_enough, struct plan *plan, picoseconds *score) {
    size_t kernel_count = request->run->kernel_count;
    size_t length = may_gain_from_holds(request) ? 2 * kernel_count : kernel_count;
    struct search search = {
        .request = request,
        .replay = replay,
        .plan = plan,
        .good_enough = good_enough,
        .effort_limit = time_sum(plan->effort_spent, request->effort),
        .random = plan->effort_spent, /* a second search of one size jumps elsewhere */
        .kernel_count = kernel_count,
        .choice_length = length,
        .choice = calloc(3 * length + 1, sizeof *search.choice),
        .best_time = TIME_NEVER,
        .loads = calloc(length + 1, sizeof *search.loads),
        .memory = calloc(MEMORY_SIZE, sizeof *search.memory),
    };
    plan->pe_count = 0;
    for (unsigned device = 0; device < request->run->device_count; device++)
        plan->pe_count =
            (unsigned)larger_of(plan->pe_count, profile_pe_count(&request->profiles[device]));
    plan->is_exhaustive = false;
    if (search.loads && search.choice && search.memory &&
        needs_find(&search.needs, request->run, request->profiles)) {
        search.hint = search.choice + length;
        search.best = search.hint + length;
        run_search(&search);
    } else {
        search.status = REPLAY_OUT_OF_MEMORY;
    }
    *score = search.best_time;
    needs_free(&search.needs);
    free(search.loads);
    free(search.choice);
    free(search.memory);
    return search.status;
}
