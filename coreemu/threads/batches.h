/* How a PE works through a launch: in batches of work-groups, sized by the time that they take.
 *
 * The work-groups are cut into shares. A PE starts with its own and then helps with the others,
 * so from one launch to the next it mostly meets the data that is in its core's cache. */
#ifndef MANYCL_COREEMU_THREADS_BATCHES_H
#define MANYCL_COREEMU_THREADS_BATCHES_H

#include "coreemu/threads/pe.h"

/* One PE's part in a launch. */
struct shift {
    struct pe *pe;
    struct array_launch *launch;
    uint64_t start_time, end_time;
    unsigned share;             /* that it takes from now */
    uint64_t smallest, largest; /* limits on the work-groups in its next batch */
};

enum shift_end {
    SHIFT_OVER,       /* no work-group is left, or the PE has been recalled */
    SHIFT_NEEDS_HELP, /* the launch is not as brief as expected; call again to go on */
    SHIFT_FAILED,
};

/* Once the launch's width is set. */
void shares_divide(struct array_launch *launch);

bool shares_have_groups_left(const struct array_launch *launch);
/* Grows by one with each granule of work-groups that is taken. */
uint64_t shares_progress(const struct array_launch *launch);
void shares_drop(struct array_launch *launch);

struct shift shift_begin(struct pe *pe);
enum shift_end shift_work(struct shift *shift);

#endif
