/* Held PEs: kept for one kernel between its launches, and given to no other.
 *
 * Holds decide which PEs a job is allowed, before it is submitted, so the scheduler itself never
 * changes its mind and no job that it has taken can be left without PEs. docs/scheduling.md gives
 * the rules. A kernel is any number that the caller chooses. */
#ifndef MANYCL_SCHEDULER_HOLDS_H
#define MANYCL_SCHEDULER_HOLDS_H

#include "scheduler/job.h"

struct holds {
    unsigned pe_count;
    struct pe_set shared;              /* held for no kernel; never empty */
    uint32_t kernels[PE_SET_CAPACITY]; /* by PE, for the others */
};

/* Stands for a kernel that has no hold. */
#define HOLDS_NO_KERNEL UINT32_MAX

void holds_clear(struct holds *holds, unsigned pe_count);

/* The most PEs of `device` that the kernel could hold, beside the other kernels' holds. */
unsigned holds_most(const struct holds *holds, uint32_t kernel, const struct pe_set *device);

/* Replaces the kernel's hold with the highest `count` PEs that it can have of `device`; 0 releases
 * it. Above holds_most, it changes nothing and returns false. */
bool holds_set(struct holds *holds, uint32_t kernel, unsigned count, const struct pe_set *device);

/* The PEs of a device as one kernel may use them. */
struct hold_view {
    unsigned own_count, usable_count;
    struct pe_set own, usable; /* held for it; and those with the shared ones */
};

void holds_view(const struct holds *holds, uint32_t kernel, const struct pe_set *device,
                struct hold_view *view);

/* Takes a job as it would be with no holds, and keeps it to the view, which must last as long. The
 * job may become reserved. `may_wait` if its work-groups may wait for those of any launch. False
 * if it could never run. A policy that ignores reservations ignores holds: do not call it then. */
bool holds_confine(const struct hold_view *view, struct job *job, bool may_wait);

#endif
