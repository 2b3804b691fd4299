#include "coreemu/threads/batches.h"

enum {
    /* Short enough to answer a recall soon. */
    LONGEST_BATCH = 200 * MICROSECOND,
    /* Long enough to hide the cost of taking a batch. */
    SHORTEST_BATCH = 2 * MICROSECOND,
    /* Work-groups differ in cost, so a batch grows by at most this factor. */
    BATCH_GROWTH = 8,
};

static bool is_brief(const struct array_launch *launch) {
    return atomic_load_explicit(&launch->brief, memory_order_relaxed);
}

static uint64_t share_end(const struct array_launch *launch, unsigned share) {
    return share + 1 == launch->share_count
               ? launch->group_count
               : smaller_of((share + 1) * launch->share_size, launch->group_count);
}

void shares_divide(struct array_launch *launch) {
    /* A reserved launch hands out its work-groups in order, after one for each PE. */
    bool is_whole = launch->reserved || is_brief(launch);
    launch->share_count = is_whole ? 1 : (unsigned)smaller_of(launch->width, ARRAY_MOST_SHARES);
    launch->share_size = round_up(launch->group_count / launch->share_count, launch->group_granule);
    atomic_init(&launch->next_group[0], launch->reserved ? launch->width : 0);
    for (unsigned share = 1; share < launch->share_count; share++)
        atomic_init(&launch->next_group[share], share_end(launch, share - 1));
}

bool shares_have_groups_left(const struct array_launch *launch) {
    for (unsigned share = 0; share < launch->share_count; share++)
        if (atomic_load(&launch->next_group[share]) < share_end(launch, share))
            return true;
    return false;
}

uint64_t shares_progress(const struct array_launch *launch) {
    uint64_t sum = 0;
    for (unsigned share = 0; share < launch->share_count; share++)
        sum += atomic_load(&launch->next_group[share]);
    return sum / launch->group_granule;
}

void shares_drop(struct array_launch *launch) {
    for (unsigned share = 0; share < launch->share_count; share++)
        atomic_store(&launch->next_group[share], launch->group_count);
}

struct shift shift_begin(struct pe *pe) {
    uint64_t now = time_now();
    return (struct shift){pe, pe->launch, now, now, pe->rank % pe->launch->share_count, 1, 1};
}

static bool take_from_share(const struct shift *shift, uint64_t *first, uint64_t *end) {
    struct array_launch *launch = shift->launch;
    atomic_uint_fast64_t *next_group = &launch->next_group[shift->share];
    uint64_t limit = share_end(launch, shift->share);
    uint_fast64_t next = atomic_load_explicit(next_group, memory_order_relaxed);
    do {
        if (next >= limit)
            return false;
        uint64_t left = limit - next, size = launch->is_gang ? 1 : shift->largest;
        /* Ever smaller batches let the PEs end together. */
        if (launch->width > 1 && !is_brief(launch)) {
            uint64_t fair = left / divide_rounding_up(2 * launch->width, launch->share_count);
            size = smaller_of(size, larger_of(fair, shift->smallest));
        }
        *first = next;
        *end = next + smaller_of(round_up(size, launch->group_granule), left);
    } while (!atomic_compare_exchange_weak(next_group, &next, *end));
    return true;
}

static bool take_batch(struct shift *shift, uint64_t *first, uint64_t *end) {
    unsigned share_count = shift->launch->share_count;
    if (shift->launch->reserved && shift->end_time == shift->start_time) {
        *first = shift->pe->rank;
        *end = *first + 1;
        return true;
    }
    for (unsigned tried = 0; tried < share_count; tried++) {
        if (take_from_share(shift, first, end))
            return true;
        /* Another share's work-groups may cost far more than those measured so far. */
        shift->share = (shift->share + 1) % share_count;
        shift->largest = shift->smallest;
    }
    return false;
}

/* Whether the launch will have taken too long for one PE, if it goes on at this rate. */
static bool outlasts_brief(const struct shift *shift, uint64_t groups_left, double group_time) {
    double spent = (double)(shift->end_time - shift->start_time);
    return groups_left > 0 && spent + (double)groups_left * group_time > 4 * ARRAY_BRIEF_TIME;
}

static void run_batch(struct array_launch *launch, const struct kernel_code *code, struct pe *pe,
                      uint64_t first, uint64_t end) {
    struct group_runs runs = launch->runs;
    for (uint64_t count; first < end; first += count) {
        count =
            runs.length ? smaller_of(runs.length - first % runs.length, end - first) : end - first;
        uint64_t number = group_in_range(runs, first);
        if (launch->call_entry)
            launch->call_entry(launch, code, &pe->context, number, number + count);
        else
            code->entry(&launch->kernel, &pe->context, number, number + count);
    }
}

/* No work-group of a gang may be stuck in a batch behind one that waits for it, so the rest of the
 * batch is taken as it is reached. Returns the batch's size, and moves its end. */
static uint64_t extend_gang_batch(const struct shift *shift, const struct kernel_code *code,
                                  uint64_t size, uint64_t *end) {
    for (uint64_t first; size < shift->largest && take_from_share(shift, &first, end);
         size += *end - first)
        run_batch(shift->launch, code, shift->pe, first, *end);
    return size;
}

enum shift_end shift_work(struct shift *shift) {
    struct array_launch *launch = shift->launch;
    struct pe *pe = shift->pe;
    uint64_t first, end;
    while (take_batch(shift, &first, &end)) {
        const struct kernel_code *code = launch->calls->code(launch);
        if (!pe_reserve_scratch(pe, code->scratch_size))
            return SHIFT_FAILED;
        run_batch(launch, code, pe, first, end);
        uint64_t size = end - first;
        if (launch->is_gang)
            size = extend_gang_batch(shift, code, size, &end);

        uint64_t before = shift->end_time;
        shift->end_time = larger_of(time_now(), before + 1);
        uint64_t elapsed = shift->end_time - before;
        if (launch->calls->account && launch->calls->account(launch, code, size, elapsed))
            shift->end_time = larger_of(time_now(), shift->end_time);
        if (atomic_load_explicit(&pe->recalled, memory_order_relaxed))
            break;

        double group_time = (double)elapsed / (double)size;
        shift->largest =
            smaller_of((uint64_t)(LONGEST_BATCH / group_time) + 1, BATCH_GROWTH * size);
        shift->smallest = smaller_of((uint64_t)(SHORTEST_BATCH / group_time) + 1, shift->largest);
        /* The first batch alone is no measure: it pays for cold caches. */
        if (is_brief(launch) && outlasts_brief(shift, launch->group_count - end,
                                               first == 0 ? group_time / BATCH_GROWTH : group_time))
            return SHIFT_NEEDS_HELP;
    }
    return SHIFT_OVER;
}
