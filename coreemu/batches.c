#include "coreemu/batches.h"

enum {
    /* Long enough to hide the cost of taking a batch, and short enough to answer a recall. */
    BATCH_TIME = 200 * MICROSECOND,
    /* Work-groups differ, so a few quick ones are only trusted so far. */
    BATCH_GROWTH = 8,
};

struct shift shift_begin(struct pe *pe) {
    uint64_t now = time_now();
    return (struct shift){pe, pe->launch, now, now, pe->launch->group_granule};
}

static bool take_batch(const struct shift *shift, uint64_t *first, uint64_t *end) {
    struct array_launch *launch = shift->launch;
    if (launch->reserved && shift->pe->own_group < launch->group_count) {
        *first = shift->pe->own_group;
        *end = *first + 1;
        shift->pe->own_group = UINT64_MAX;
        return true;
    }
    uint_fast64_t next = atomic_load_explicit(&launch->next_group, memory_order_relaxed);
    do {
        if (next >= launch->group_count)
            return false;
        uint64_t left = launch->group_count - next, size = shift->batch_size;
        /* Ever smaller batches let the PEs end together. */
        if (launch->width > 1 && !atomic_load_explicit(&launch->brief, memory_order_relaxed))
            size = smaller_of(size, divide_rounding_up(left, 2 * launch->width));
        *first = next;
        *end = next + smaller_of(round_up(size, launch->group_granule), left);
    } while (!atomic_compare_exchange_weak(&launch->next_group, &next, *end));
    return true;
}

/* Whether the launch will have taken too long for one PE, if it goes on at this rate. */
static bool outlasts_brief(const struct shift *shift, uint64_t groups_left, double group_time) {
    double spent = (double)(shift->end_time - shift->start_time);
    return groups_left > 0 && spent + (double)groups_left * group_time > 4 * ARRAY_BRIEF_TIME;
}

enum shift_end shift_work(struct shift *shift) {
    struct array_launch *launch = shift->launch;
    struct pe *pe = shift->pe;
    uint64_t first, end;
    while (take_batch(shift, &first, &end)) {
        const struct kernel_code *code = launch->calls->code(launch);
        if (!pe_reserve_scratch(pe, code->scratch_size))
            return SHIFT_FAILED;
        code->entry(&launch->kernel, &pe->context, first, end);

        uint64_t now = time_now(), elapsed = larger_of(now - shift->end_time, 1);
        shift->end_time = now;
        if (launch->calls->account)
            launch->calls->account(launch, elapsed);
        if (atomic_load_explicit(&pe->recalled, memory_order_relaxed))
            break;

        double group_time = (double)elapsed / (double)(end - first);
        uint64_t fitting = (uint64_t)(BATCH_TIME / group_time) + 1;
        shift->batch_size = smaller_of(fitting, BATCH_GROWTH * (end - first));
        /* The first work-group alone is no measure: it pays for cold caches. */
        if (atomic_load_explicit(&launch->brief, memory_order_relaxed) &&
            outlasts_brief(shift, launch->group_count - end,
                           first == 0 ? group_time / BATCH_GROWTH : group_time))
            return SHIFT_NEEDS_HELP;
    }
    return SHIFT_OVER;
}
