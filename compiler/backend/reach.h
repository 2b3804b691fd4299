/* A branch that is guarded by "is any lane active?" often has only its first few lanes active, as
 * in a reduction. Lane routines there can stop after the last active lane: the guard's reach. */
#ifndef MANYCL_COMPILER_BACKEND_REACH_H
#define MANYCL_COMPILER_BACKEND_REACH_H

#include "compiler/ir/ir.h"

/* By node: the ANY whose reach is enough for it, or NULL if all its lanes are needed. */
const struct ir_node **find_reaches(const struct ir_kernel *kernel);

#endif
