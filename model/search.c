/* A choice gives each kernel a count of PEs, or none, and a trial replays the run under it.
 *
 * If the effort allows, every choice is tried. Otherwise this is an iterated local search: it takes
 * the best of some plain choices, changes one kernel or a pair at a time on ever finer grids while
 * that helps, and then jumps at random and descends again. The heaviest kernels come first. */
#include "model/search.h"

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
    size_t kernel;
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
    struct plan *plan;     /* the best so far */
    bool has_reservations; /* in that */
    enum replay_status status;
    const unsigned *hint;
    picoseconds good_enough;
    uint64_t effort_limit, random;

    size_t kernel_count;
    struct kernel_load *loads; /* heaviest first */
    unsigned *choice;          /* by kernel */
    picoseconds time;          /* of `choice` */
    struct needs needs;
    unsigned *safe_choice; /* what is played for `choice` */
    struct remembered_trial *memory;
};

picoseconds end_of_kernel(const struct run *run, const struct replay_result *result,
                          size_t kernel) {
    if (kernel == WHOLE_RUN)
        return result->makespan;
    picoseconds end = 0;
    for (size_t i = 0; i < run->command_count; i++)
        if (run->commands[i].kind == RUN_LAUNCH && run->commands[i].launch.kernel == kernel)
            end = larger_of(end, result->timings[i].end);
    return end;
}

picoseconds time_to_beat(const struct plan_request *request, const struct replay_result *result) {
    picoseconds time = end_of_kernel(request->run, result, request->kernel);
    for (size_t i = 0; i < request->earlier_end_count; i++) {
        struct earlier_end end = request->earlier_ends[i];
        time = larger_of(time, time_sum(end_of_kernel(request->run, result, end.kernel), end.lead));
    }
    return time;
}

/* Trials */

static size_t choice_size(const struct search *search) {
    return search->kernel_count * sizeof *search->choice;
}

static bool is_satisfied(const struct search *search) {
    return search->status != REPLAY_DONE || search->plan->time <= search->good_enough;
}

static bool is_over(const struct search *search) {
    return is_satisfied(search) || search->plan->effort_spent >= search->effort_limit;
}

static void make_choice_safe(struct search *search) {
    const struct needs *needs = &search->needs;
    for (size_t kernel = 0; kernel < search->kernel_count; kernel++)
        search->safe_choice[kernel] =
            needs->may_wait[kernel]
                ? AS_RECORDED
                : (unsigned)smaller_of(search->choice[kernel], needs->largest_reservation);
}

static picoseconds play_choice(struct search *search, struct replay_result *result) {
    const struct plan_request *request = search->request;
    struct plan *plan = search->plan;
    make_choice_safe(search);
    struct replay_options options = {.policy = SCHEDULE_RESERVE,
                                     .reservations = search->safe_choice};
    enum replay_status status = replay_play(search->replay, &options, result);
    plan->trial_count++;
    plan->effort_spent += result->steps;
    if (status != REPLAY_DONE && status != REPLAY_TOO_LONG)
        search->status = status;
    if (status != REPLAY_DONE)
        return TIME_NEVER;
    picoseconds time = time_to_beat(request, result);
    /* Reservations win a tie with none, as they also keep a kernel's PEs steady. */
    if (time < plan->time || (time == plan->time && !search->has_reservations)) {
        plan->time = time;
        search->has_reservations = false;
        for (size_t kernel = 0; kernel < search->kernel_count; kernel++)
            search->has_reservations |= search->choice[kernel] > 0;
        memcpy(plan->reservations, search->choice, choice_size(search));
    }
    if (request->show_progress)
        request->show_progress(request->progress_state,
                               &(struct plan_progress){plan->pe_count, plan->trial_count,
                                                       plan->effort_spent, plan->time});
    return time;
}

static picoseconds try_choice(struct search *search) {
    uint64_t hash = hash_bytes(1, search->choice, choice_size(search)) | UINT64_C(1) << 63;
    struct remembered_trial *known = &search->memory[hash % MEMORY_SIZE];
    search->plan->effort_spent += search->kernel_count;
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
    search->plan->elastic_time = play_choice(search, &result);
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
    for (const struct kernel_load *load = search->loads;
         load < search->loads + search->kernel_count; load++)
        search->choice[load->kernel] =
            only == WHOLE_RUN || only == load->kernel ? trimmed(load, share) : 0;
    try_choice(search);
}

static void try_plain_choices(struct search *search) {
    unsigned pe_count = search->plan->pe_count;
    if (search->hint && !is_satisfied(search)) {
        for (size_t kernel = 0; kernel < search->kernel_count; kernel++)
            search->choice[kernel] = search->hint[kernel] == AS_RECORDED ? 0 : search->hint[kernel];
        try_choice(search);
    }
    if (!is_satisfied(search))
        try_sharing_by_work(search, search->kernel_count);
    if (!is_satisfied(search))
        try_same_share(search, pe_count, search->request->kernel);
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
    for (size_t i = 0; i < search->kernel_count && !is_over(search); i++)
        has_improved |= improve_kernel(search, &search->loads[i], grid, trades);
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
    for (size_t i = 0; i < search->kernel_count; i++) {
        const struct kernel_load *load = &search->loads[i];
        if (random_below(search, search->kernel_count + 1) > odds)
            continue;
        unsigned count = (unsigned)random_below(search, pe_count) + 1;
        unsigned counts[] = {0, count, trimmed(load, count), trimmed(load, count)};
        search->choice[load->kernel] = counts[random_below(search, COUNT_OF(counts))];
    }
}

static void search_locally(struct search *search) {
    struct plan *plan = search->plan;
    for (unsigned idle = 0; idle < MOST_IDLE_JUMPS && !is_over(search);) {
        picoseconds before = plan->time;
        memcpy(search->choice, plan->reservations, choice_size(search));
        if (idle > 0)
            jump(search);
        descend(search);
        idle = plan->time < before ? 0 : idle + 1;
    }
}

/* Every choice */

static bool can_try_everything(const struct search *search, uint64_t effort_of_trial) {
    uint64_t effort = effort_of_trial;
    for (size_t kernel = 0; kernel < search->kernel_count && effort != TIME_NEVER; kernel++)
        effort = time_product(effort, search->plan->pe_count + 1);
    return effort <= search->request->effort / 2;
}

/* Counts through the choices as the digits of a number. */
static void try_everything(struct search *search) {
    memset(search->choice, 0, choice_size(search));
    while (!is_satisfied(search)) {
        size_t kernel = 0;
        while (kernel < search->kernel_count && search->choice[kernel] == search->plan->pe_count)
            search->choice[kernel++] = 0;
        if (kernel == search->kernel_count) {
            search->plan->is_exhaustive = true;
            return;
        }
        search->choice[kernel]++;
        play_choice(search, &(struct replay_result){0});
    }
}

static void run_search(struct search *search) {
    struct plan *plan = search->plan;
    uint64_t effort_before = plan->effort_spent;
    weigh_kernels(search);
    bool is_small = can_try_everything(search, plan->effort_spent - effort_before);
    try_plain_choices(search);
    if (is_small)
        try_everything(search);
    else if (search->kernel_count > 0)
        search_locally(search);
    memcpy(search->choice, plan->reservations, choice_size(search));
    make_choice_safe(search);
    memcpy(plan->reservations, search->safe_choice, choice_size(search));
    if (search->status == REPLAY_DONE && plan->time == TIME_NEVER)
        search->status = REPLAY_TOO_LONG;
}

enum replay_status search_reservations(const struct plan_request *request, struct replay *replay,
                                       const unsigned *hint, picoseconds good_enough,
                                       struct plan *plan) {
    size_t kernel_count = request->run->kernel_count;
    struct search search = {
        .request = request,
        .replay = replay,
        .plan = plan,
        .hint = hint,
        .good_enough = good_enough,
        .effort_limit = time_sum(plan->effort_spent, request->effort),
        .kernel_count = kernel_count,
        .loads = calloc(kernel_count + 1, sizeof *search.loads),
        .choice = calloc(kernel_count + 1, sizeof *search.choice),
        .safe_choice = calloc(kernel_count + 1, sizeof *search.safe_choice),
        .memory = calloc(MEMORY_SIZE, sizeof *search.memory),
    };
    plan->pe_count = 0;
    for (unsigned device = 0; device < request->run->device_count; device++)
        plan->pe_count =
            (unsigned)larger_of(plan->pe_count, profile_pe_count(&request->profiles[device]));
    plan->time = TIME_NEVER;
    plan->is_exhaustive = false;
    if (search.loads && search.choice && search.safe_choice && search.memory &&
        needs_find(&search.needs, request->run, request->profiles))
        run_search(&search);
    else
        search.status = REPLAY_OUT_OF_MEMORY;
    needs_free(&search.needs);
    free(search.safe_choice);
    free(search.loads);
    free(search.choice);
    free(search.memory);
    return search.status;
}
