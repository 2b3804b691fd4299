/* Analyses find facts and change nothing. Each is one function that returns tables by id, in the
 * kernel's scratch arena. The tables describe the nodes that existed when it was called, and go
 * when the pass that asked for them ends. So none is ever stale, and no pass has to keep one up.
 *
 * Those that follow values round loops walk the kernel until nothing changes, through this driver.
 */
#ifndef MANYCL_COMPILER_ANALYSIS_FIXED_POINT_H
#define MANYCL_COMPILER_ANALYSIS_FIXED_POINT_H

#include "compiler/ir/rewrite.h"

/* Repeats `walk` for as long as it sets `*has_changed`. Real kernels take a few walks, but a
 * tangled one may take one for each variable. Returns false if the budget ran out first: the caller
 * must then assume the worst. */
static inline bool reach_fixed_point(const struct ir_kernel *kernel, void (*walk)(void *state),
                                     void *state, bool *has_changed) {
    enum { FREE_WALKS = 12, MOST_STEPS = 1 << 23 };
    for (uint64_t walks = 0; walks < FREE_WALKS || walks * kernel->node_count < MOST_STEPS;
         walks++) {
        *has_changed = false;
        walk(state);
        if (!*has_changed)
            return true;
    }
    return false;
}

#endif
