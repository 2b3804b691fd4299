/* Most kernels are one big `if (x < width && y < height)`. Once that fails for a work-item, it
 * fails for the rest of the row, which then need not run at all. */
#ifndef MANYCL_COMPILER_PASSES_SIMD_ROW_GUARD_H
#define MANYCL_COMPILER_PASSES_SIMD_ROW_GUARD_H

#include "compiler/ir/builder.h"

/* Builds a condition without which neither the work-item that `answers` describes, nor any later
 * one in its row, does anything. The launch must be compact. */
struct ir_node *build_row_guard(struct ir_builder *builder, const struct ir_list *body,
                                struct ir_node *answers[][3]);

#endif
