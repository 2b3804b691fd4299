/* Sorts IR nodes into the kinds of abi/operation_kinds.def. */
#include "compiler/ir/operation_kind.h"

struct precision precision_of(enum ir_type type) {
    if (type == IR_F64)
        return (struct precision){OPERATION_DOUBLE, OPERATION_DOUBLE_DIVIDE,
                                  OPERATION_DOUBLE_FUNCTION};
    if (type == IR_F32)
        return (struct precision){OPERATION_FLOAT, OPERATION_FLOAT_DIVIDE,
                                  OPERATION_FLOAT_FUNCTION};
    return (struct precision){OPERATION_INTEGER, OPERATION_INTEGER_DIVIDE, OPERATION_CALL};
}

static bool involves(const struct ir_node *node, enum ir_type type) {
    return node->type == type || node->operands[0]->type == type;
}

static enum operation_kind float_kind(const struct ir_node *node, struct precision kinds) {
    if (ir_has(node, IR_LIBRARY))
        return kinds.function;
    return node->opcode == IR_DIVIDE || node->opcode == IR_SQUARE_ROOT ? kinds.divide : kinds.plain;
}

static enum operation_kind arithmetic_kind(const struct ir_node *node) {
    if (involves(node, IR_F64) || involves(node, IR_F32))
        return float_kind(node, precision_of(involves(node, IR_F64) ? IR_F64 : IR_F32));
    switch (node->opcode) {
    case IR_MULTIPLY:
    case IR_MULTIPLY_HIGH:
    case IR_MULTIPLY_HIGH_UNSIGNED: return OPERATION_INTEGER_MULTIPLY;
    case IR_DIVIDE:
    case IR_DIVIDE_UNSIGNED:
    case IR_REMAINDER:
    case IR_REMAINDER_UNSIGNED: return OPERATION_INTEGER_DIVIDE;
    default: return OPERATION_INTEGER;
    }
}

/* Widening, narrowing and renaming bits, and the addition that an addressing mode does. */
static bool is_free(const struct ir_node *node) {
    if (node->opcode == IR_CONVERT || node->opcode == IR_CONVERT_UNSIGNED)
        return ir_is_integer(node->type) && ir_is_integer(node->operands[0]->type);
    return node->opcode == IR_REINTERPRET || node->opcode == IR_OFFSET ||
           node->opcode == IR_PRICE || ir_opcodes[node->opcode].operand_count == 0;
}

bool ir_operation_kind(const struct ir_node *node, enum operation_kind *kind) {
    switch (node->opcode) {
    case IR_CALL:
    case IR_IF: *kind = OPERATION_BRANCH; return true;
    case IR_BARRIER: *kind = OPERATION_BARRIER; return true;
    case IR_ATOMIC: *kind = OPERATION_ATOMIC; return true;
    case IR_HOST_CALL: *kind = OPERATION_CALL; return true;
    case IR_SELECT: *kind = OPERATION_INTEGER; return true; /* a move, which needs no FPU */
    case IR_LOAD:
    case IR_STORE:
        *kind =
            node->access.space == SPACE_LOCAL ? OPERATION_LOCAL_ACCESS : OPERATION_PRIVATE_ACCESS;
        return node->access.space == SPACE_LOCAL || node->access.space == SPACE_PRIVATE;
    default:
        if (!ir_has(node, IR_PURE) || is_free(node))
            return false;
        *kind = arithmetic_kind(node);
        return true;
    }
}

/* A priced built-in still waits at its barriers, and reaches images and the caller's memory. */
static bool counts_in_built_in(const struct ir_node *node) {
    if (ir_has(node, IR_ACCESSES))
        return node->access.space != SPACE_PRIVATE && !node->access.is_async;
    return node->opcode == IR_BARRIER ||
           (node->opcode == IR_HOST_CALL && node->host_function->find_pixels);
}

void ir_count_operations(const struct ir_node *node, uint64_t counts[OPERATION_KIND_COUNT]) {
    enum operation_kind kind;
    if (ir_negates_condition(node))
        return;
    if (node->opcode == IR_PRICE && !ir_is_constant(node->operands[0])) {
        for (uint64_t bits = node->bits; bits; bits >>= PRICE_BITS)
            counts[(uint8_t)(bits >> PRICE_BITS / 2)] += (uint8_t)bits;
    } else if ((!node->position.is_priced || counts_in_built_in(node)) &&
               ir_operation_kind(node, &kind)) {
        counts[kind]++;
    }
}
