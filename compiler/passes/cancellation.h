/* Code that heeds pe_context.cancel. */
#ifndef MANYCL_COMPILER_PASSES_CANCELLATION_H
#define MANYCL_COMPILER_PASSES_CANCELLATION_H

#include "compiler/ir/builder.h"

struct ir_node *pe_context_address(struct ir_builder *builder);

void break_if_cancelled(struct ir_builder *builder, struct ir_node *target);

/* Makes every loop leave the whole kernel once it is cancelled. This comes after coalescing, so
 * the test is made once for all lanes and plays no part in choosing a width. */
void make_loops_cancellable(struct ir_kernel *kernel);

#endif
