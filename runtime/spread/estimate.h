/* The compiler's analysis of a kernel object, with the arguments that it has now. */
#ifndef MANYCL_RUNTIME_SPREAD_ESTIMATE_H
#define MANYCL_RUNTIME_SPREAD_ESTIMATE_H

#include "compiler/estimate/analysis.h"
#include "runtime/objects/kernel.h"

/* A launch that ndrange_settle has accepted. */
struct settled_launch {
    cl_kernel kernel;
    struct kernel_launch whole;
    const struct kernel_analysis *analysis; /* NULL for a C function */
};

/* Fills in the analysis, from the code for this device. It may refuse the call. */
bool analyse_launch(struct settled_launch *launch, cl_device_id device);

/* As estimate_work, but NULL comes with a refusal. Nothing is known of a C function, so its
 * estimate is some integer work, and each of its buffers as a whole with no traffic. */
struct work_estimate *estimate_launch(const struct settled_launch *launch,
                                      const struct group_box *box);

/* The work-groups whose id in one dimension is from `first` on. */
struct group_box slices_of(const struct kernel_launch *whole, unsigned dimension, uint64_t first,
                           uint64_t count);

#endif
