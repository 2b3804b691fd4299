/* The algebra that the builder applies to each pure node. Every rule keeps the exact bits. */
#ifndef MANYCL_COMPILER_IR_FOLD_H
#define MANYCL_COMPILER_IR_FOLD_H

#include "compiler/ir/builder.h"

/* Returns a cheaper value equal to `node`, or NULL. It may also swap the node's operands. */
struct ir_node *ir_fold(struct ir_builder *builder, struct ir_node *node);

/* The rules for division and remainder, and those that move 64-bit work to 32 bits. */
struct ir_node *ir_fold_division(struct ir_builder *builder, const struct ir_node *node);
struct ir_node *ir_fold_to_narrow(struct ir_builder *builder, const struct ir_node *node);

/* A value for node->bound, from the operands' bounds. */
uint64_t ir_bound_of(const struct ir_node *node);

/* Records a bound known from elsewhere. It must hold wherever the value is computed. */
static inline struct ir_node *ir_bounded(struct ir_node *node, uint64_t bound) {
    if (!ir_is_constant(node))
        node->bound = smaller_of(node->bound, bound);
    return node;
}

static inline bool ir_is_non_negative(const struct ir_node *node) {
    return node->bound <= ir_all_ones(node->type) >> 1;
}

static inline bool ir_is_value(const struct ir_node *node, uint64_t bits) {
    return ir_is_constant(node) && node->bits == (bits & ir_all_ones(node->type));
}

/* Whether the node is `opcode` with a constant as its second operand. */
static inline bool ir_has_immediate(const struct ir_node *node, enum ir_opcode opcode) {
    return node->opcode == opcode && ir_is_constant(node->operands[1]);
}

#endif
