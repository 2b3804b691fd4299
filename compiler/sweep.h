/* The task-parallel form of a kernel, which runs a batch of parameter sets in one launch:
 * passes/sets.h says how. Any thread may call. */
#ifndef MANYCL_COMPILER_SWEEP_H
#define MANYCL_COMPILER_SWEEP_H

#include "abi/kernel.h"
#include "compiler/passes/sets.h"
#include "compiler/program.h"

struct sweep_kernel {
    /* Its only kernel takes the original's arguments, but a buffer for each swept value, and then
     * a struct set_layout. Retaining it retains the original. */
    struct program *program;
    const uint8_t *interleaving; /* by parameter: the size of its elements, or 0 if it is not */
    bool has_barrier, uses_local_memory;
    bool parts_at_barrier; /* so it must not be run */

    /* What it was made for. */
    size_t kernel_index;
    struct set_plan plan;
    struct sweep_kernel *next;
};

/* It is made at the first call and lives as long as the executable. NULL if memory runs out. */
const struct sweep_kernel *find_sweep_kernel(struct program *executable, size_t kernel_index,
                                             const struct set_plan *plan);

/* Whether that form can serve this launch of the original, given its largest buffer. */
bool sweep_kernel_serves(const struct kernel_launch *launch, uint64_t largest_buffer);

#endif
