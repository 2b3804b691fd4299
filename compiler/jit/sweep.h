/* The task-parallel form of a kernel, which runs a batch of parameter sets in one launch:
 * passes/simd/sets.h says how. Any thread may call. */
#ifndef MANYCL_COMPILER_JIT_SWEEP_H
#define MANYCL_COMPILER_JIT_SWEEP_H

#include "compiler/jit/launch.h"
#include "compiler/passes/simd/sets.h"

struct sweep_kernel {
    /* Its only kernel takes the original's arguments, but a buffer for each swept value, and then
     * a struct set_layout. Retaining it retains the original. */
    struct program *program;
    const uint8_t *interleaving; /* by parameter: the size of its elements, or 0 if it is not */
    bool has_barrier, uses_local_memory;
    bool parts_at_barrier; /* so it must not be run */
    struct set_plan plan;
};

/* It is made at the first call and lives as long as the executable. NULL if memory runs out. */
const struct sweep_kernel *find_sweep_kernel(struct program *executable, size_t kernel_index,
                                             const struct jit_options *options,
                                             const struct set_plan *plan);

/* Whether that form can serve this launch of the original, given its largest buffer. */
bool sweep_kernel_serves(const struct kernel_launch *launch, uint64_t largest_buffer);

#endif
