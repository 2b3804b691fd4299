/* What an IR node counts as, for whoever measures or estimates a kernel's work. */
#ifndef MANYCL_COMPILER_IR_OPERATION_KIND_H
#define MANYCL_COMPILER_IR_OPERATION_KIND_H

#include "abi/counts.h"
#include "compiler/ir/ir.h"

/* False if the node is no operation: it needs no instruction, or it is a plain access to a buffer,
 * which is traffic. An atomic's load and store are the caller's to add. */
bool ir_operation_kind(const struct ir_node *node, enum operation_kind *kind);

#endif
