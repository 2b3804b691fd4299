/* Upper bounds of integers. They show that a value fits in 32 bits, or cannot be negative. */
#include "compiler/ir/fold.h"

/* The smallest value of all ones that is at least `bound`. */
static uint64_t fill_low_bits(uint64_t bound) {
    return bound ? UINT64_MAX >> __builtin_clzll(bound) : 0;
}

static uint64_t binary_bound(const struct ir_node *node, uint64_t unknown) {
    const struct ir_node *left = node->operands[0], *right = node->operands[1];
    uint64_t a = left->bound, b = right->bound, result;
    unsigned shift = (unsigned)(b & (ir_type_size(node->type) * 8 - 1));
    bool both_non_negative = ir_is_non_negative(left) && ir_is_non_negative(right);
    switch (node->opcode) {
    case IR_ADD: return __builtin_add_overflow(a, b, &result) ? unknown : result;
    case IR_MULTIPLY: return __builtin_mul_overflow(a, b, &result) ? unknown : result;
    case IR_SHIFT_LEFT: return b == shift && a <= unknown >> shift ? a << shift : unknown;
    case IR_SHIFT_RIGHT_UNSIGNED: return ir_is_constant(right) ? a >> shift : a;
    case IR_DIVIDE_UNSIGNED:
    case IR_AND_NOT: return a;
    case IR_MULTIPLY_HIGH_UNSIGNED: return node->type == IR_I32 ? a * b >> 32 : unknown;
    case IR_AND:
    case IR_MINIMUM_UNSIGNED: return smaller_of(a, b);
    case IR_MINIMUM: return both_non_negative ? smaller_of(a, b) : unknown;
    case IR_MAXIMUM:
        if (!both_non_negative && (ir_is_non_negative(left) || ir_is_non_negative(right)))
            return unknown >> 1;
        return larger_of(a, b);
    case IR_MAXIMUM_UNSIGNED: return larger_of(a, b);
    case IR_OR:
    case IR_XOR: return fill_low_bits(a | b);
    default: return unknown;
    }
}

static uint64_t integer_bound(const struct ir_node *node, uint64_t unknown) {
    const struct ir_node *first = node->operands[0];
    switch (node->opcode) {
    case IR_CONSTANT: return node->bits;
    case IR_LANE: return KERNEL_MAX_GROUP_SIZE - 1;
    case IR_LOAD: return UINT64_MAX >> (64 - 8 * node->access.size);
    case IR_LEADING_ZEROS:
    case IR_TRAILING_ZEROS:
    case IR_COUNT_ONES: return 64;
    case IR_SELECT: return larger_of(node->operands[1]->bound, node->operands[2]->bound);
    case IR_CONVERT: return first->type == IR_I64 ? first->bound : unknown;
    case IR_CONVERT_UNSIGNED: return first->type == IR_I32 ? first->bound : unknown;
    default:
        return ir_opcodes[node->opcode].operand_count == 2 ? binary_bound(node, unknown) : unknown;
    }
}

uint64_t ir_bound_of(const struct ir_node *node) {
    uint64_t unknown = ir_all_ones(node->type);
    return ir_is_integer(node->type) ? smaller_of(integer_bound(node, unknown), unknown) : unknown;
}
