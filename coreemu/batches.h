/* How a PE works through a launch: in batches of work-groups, sized by the time that they take. */
#ifndef MANYCL_COREEMU_BATCHES_H
#define MANYCL_COREEMU_BATCHES_H

#include "coreemu/pe.h"

/* One PE's part in a launch. */
struct shift {
    struct pe *pe;
    struct array_launch *launch;
    uint64_t start_time, end_time;
    uint64_t batch_size; /* work-groups to take next */
};

enum shift_end {
    SHIFT_OVER,       /* no work-group is left, or the PE has been recalled */
    SHIFT_NEEDS_HELP, /* the launch is not as brief as expected; call again to go on */
    SHIFT_FAILED,
};

struct shift shift_begin(struct pe *pe);
enum shift_end shift_work(struct shift *shift);

static inline bool launch_has_groups_left(const struct array_launch *launch) {
    return atomic_load(&launch->next_group) < launch->group_count;
}

#endif
