/* What an IR node counts as, for whoever measures or estimates a kernel's work. */
#ifndef MANYCL_COMPILER_IR_OPERATION_KIND_H
#define MANYCL_COMPILER_IR_OPERATION_KIND_H

#include "abi/counts.h"
#include "compiler/ir/ir.h"

/* The three kinds of arithmetic on one type. */
struct precision {
    enum operation_kind plain, divide, function;
};

struct precision precision_of(enum ir_type type);

/* A PRICE node's bits are up to four of these, side by side. */
enum { PRICE_BITS = 16 };

static inline uint64_t price_of(enum operation_kind kind, unsigned count) {
    return count ? (uint64_t)kind << PRICE_BITS / 2 | count : 0;
}

/* False if the node is no operation: it needs no instruction, or it is a plain access to a buffer,
 * which is traffic. An atomic's load and store are the caller's to add. */
bool ir_operation_kind(const struct ir_node *node, enum operation_kind *kind);

/* That costs a PE nothing, as a branch or a selection takes either sense. */
static inline bool ir_negates_condition(const struct ir_node *node) {
    return node->opcode == IR_NOT && node->type == IR_BOOL;
}

/* Adds what the node counts as in the source, where a built-in is its price and not its body. */
void ir_count_operations(const struct ir_node *node, uint64_t counts[OPERATION_KIND_COUNT]);

#endif
