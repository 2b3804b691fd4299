/* Code that heeds pe_context.cancel. */
#ifndef MANYCL_COMPILER_PASSES_INSTRUMENT_CANCELLATION_H
#define MANYCL_COMPILER_PASSES_INSTRUMENT_CANCELLATION_H

#include "compiler/ir/builder.h"

struct ir_node *pe_context_address(struct ir_builder *builder);

void break_if_cancelled(struct ir_builder *builder, struct ir_node *target);

#endif
