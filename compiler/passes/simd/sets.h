/* Turns a kernel that works on one parameter set into one that works on a batch of them, with the
 * set as dimension 0, so that coalescing makes each set a lane.
 *
 *     dimension 0   the set
 *     dimension 1   the kernel's own dimension 0, from 0
 *     dimension 2   its dimensions 1 and 2, with each work-group's rows side by side
 *
 * A swept buffer is interleaved if it can be: element 0 of every set, then element 1, and so on. An
 * access that repeats from set to set is then contiguous, however irregular it is. The pass gives
 * the element size of each such parameter. Its result serves compact launches only. */
#ifndef MANYCL_COMPILER_PASSES_SIMD_SETS_H
#define MANYCL_COMPILER_PASSES_SIMD_SETS_H

#include "compiler/ir/signature.h"

/* The new kernel's last argument. */
struct set_layout {
    /* The range as the kernel's source sees it. */
    uint32_t global_size[3], local_size[3], group_count[3], global_offset[3];
    uint32_t local_memory_size; /* each set has this much of a PE's, one after another */
    uint32_t set_sizes[];       /* by parameter: the bytes from set to set, unless interleaved */
};

struct set_plan {
    const bool *is_swept; /* by parameter; those that are, are buffers in the new signature */
    unsigned dimensions;  /* of the range as the source sees it */
    unsigned width;       /* the sets that an interleaved buffer has room for */
};

#endif
