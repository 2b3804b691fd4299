/* The static analysis of a program's kernels. Any thread may call. */
#ifndef MANYCL_COMPILER_ANALYSE_H
#define MANYCL_COMPILER_ANALYSE_H

#include "compiler/analysis/analysis.h"
#include "compiler/program.h"

/* It is made at the first call and lives as long as the program. NULL if memory runs out. */
const struct kernel_analysis *analyse_kernel(const struct program *executable, size_t kernel_index);

#endif
