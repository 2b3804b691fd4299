/* Sorts IR nodes into the kinds of abi/operation_kinds.def. */
#include "compiler/ir/operation_kind.h"

/* The three kinds of one floating-point type. */
struct precision {
    enum operation_kind plain, divide, function;
};

static bool involves(const struct ir_node *node, enum ir_type type) {
    return node->type == type || node->operands[0]->type == type;
}

static enum operation_kind float_kind(const struct ir_node *node, struct precision kinds) {
    if (ir_has(node, IR_LIBRARY))
        return kinds.function;
    return node->opcode == IR_DIVIDE || node->opcode == IR_SQUARE_ROOT ? kinds.divide : kinds.plain;
}

static enum operation_kind arithmetic_kind(const struct ir_node *node) {
    if (involves(node, IR_F64))
        return float_kind(node, (struct precision){OPERATION_DOUBLE, OPERATION_DOUBLE_DIVIDE,
                                                   OPERATION_DOUBLE_FUNCTION});
    if (involves(node, IR_F32))
        return float_kind(node, (struct precision){OPERATION_FLOAT, OPERATION_FLOAT_DIVIDE,
                                                   OPERATION_FLOAT_FUNCTION});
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
           ir_opcodes[node->opcode].operand_count == 0;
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
