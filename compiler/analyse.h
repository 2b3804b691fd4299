/* The static analysis of a program's kernels. Any thread may call. */
#ifndef MANYCL_COMPILER_ANALYSE_H
#define MANYCL_COMPILER_ANALYSE_H

#include "compiler/analysis/analysis.h"
#include "compiler/program.h"

/* It is made at the first call and lives as long as the program. NULL if memory runs out. */
const struct kernel_analysis *analyse_kernel(const struct program *executable, size_t kernel_index);

/* `launch` needs its arguments and all its sizes. `memory_sizes` has the bytes of each buffer or
 * image argument, by parameter. A null `box` stands for the whole launch.
 * The caller frees the result, which is NULL if memory runs out. */
struct work_estimate *estimate_work(const struct kernel_analysis *analysis,
                                    const struct kernel_launch *launch,
                                    const uint64_t *memory_sizes, const struct group_box *box);

#endif
