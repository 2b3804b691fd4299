/* Finds kernels that would go wrong with their work-items in lockstep. */
#ifndef MANYCL_COMPILER_PASSES_HAZARDS_H
#define MANYCL_COMPILER_PASSES_HAZARDS_H

#include "compiler/passes/pipeline.h"
#include "compiler/passes/shapes.h"

/* Sets the summary's hazard and its line, if there is one. */
void find_hazard(const struct ir_kernel *kernel, const struct shapes *shapes,
                 struct kernel_summary *summary);

#endif
