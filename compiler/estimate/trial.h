/* A trial follows one work-item through a kernel, with its real ids and arguments but without
 * memory: whatever is loaded is unknown. It tells an observer how often each node would run. */
#ifndef MANYCL_COMPILER_ESTIMATE_TRIAL_H
#define MANYCL_COMPILER_ESTIMATE_TRIAL_H

#include "compiler/estimate/analysis.h"
#include "compiler/estimate/value.h"

struct work_item {
    uint64_t ids[3][AXIS_COUNT];
};

/* `address` is NULL unless the node is an access. A node may be reported many times. */
typedef void trial_observer(void *state, const struct ir_node *node, const struct value *address,
                            double times);

struct trial;

struct trial *trial_create(struct arena *arena, const struct kernel_analysis *analysis,
                           const struct kernel_launch *launch, trial_observer *observe,
                           void *state);

/* Takes bounded time. False if the iterations of some loop had to be guessed. */
bool trial_run(struct trial *trial, const struct work_item *item);

#endif
