#include "compiler/ir/fold.h"

#include "compiler/ir/forms.h"

static struct ir_node *fold_constants(struct ir_builder *builder, const struct ir_node *node) {
    uint64_t operands[3] = {0};
    for (unsigned i = 0; i < ir_opcodes[node->opcode].operand_count; i++) {
        if (!ir_is_constant(node->operands[i]))
            return NULL;
        operands[i] = node->operands[i]->bits;
    }
    if (node->opcode == IR_REINTERPRET || node->opcode == IR_ANY || node->opcode == IR_ALL)
        return ir_constant(builder, node->type, operands[0]);
    const struct ir_form *form = ir_form_of(node);
    if (!form || !form->expression)
        return NULL;
    return ir_constant(builder, node->type, ir_evaluate(form, operands));
}

/* (x op c) op d is x op (c op d). */
static struct ir_node *merge_immediates(struct ir_builder *builder, enum ir_opcode opcode,
                                        struct ir_node *a, struct ir_node *constant) {
    if (!ir_has_immediate(a, opcode))
        return NULL;
    struct ir_node *merged = opcode == IR_OFFSET
                                 ? ir_binary(builder, IR_ADD, a->operands[1], constant)
                                 : ir_binary(builder, opcode, a->operands[1], constant);
    return ir_binary(builder, opcode, a->operands[0], merged);
}

/* Moving a field up by whole bytes, as byte swaps and packing do, needs one shift and one mask. */
static struct ir_node *fold_moved_field(struct ir_builder *builder, struct ir_node *field,
                                        uint64_t count) {
    struct ir_node *source = field->operands[0];
    uint64_t mask = field->operands[1]->bits << count;
    if (((mask ^ UINT64_MAX << count) & ir_all_ones(field->type)) == 0)
        return ir_immediate(builder, IR_SHIFT_LEFT, source, count);
    if (!ir_has_immediate(source, IR_SHIFT_RIGHT_UNSIGNED))
        return NULL;
    uint64_t down = source->operands[1]->bits;
    mask &= ir_all_ones(field->type) >> down << count;
    struct ir_node *moved =
        down > count
            ? ir_immediate(builder, IR_SHIFT_RIGHT_UNSIGNED, source->operands[0], down - count)
            : ir_immediate(builder, IR_SHIFT_LEFT, source->operands[0], count - down);
    return ir_immediate(builder, IR_AND, moved, mask);
}

static struct ir_node *fold_shift(struct ir_builder *builder, enum ir_opcode opcode,
                                  struct ir_node *a, uint64_t count) {
    uint64_t width = ir_type_size(a->type) * 8U;
    if (count >= width)
        return ir_immediate(builder, opcode, a, count % width);
    if (count == 0)
        return a;
    if (opcode == IR_SHIFT_RIGHT_UNSIGNED && a->bound >> count == 0)
        return ir_constant(builder, a->type, 0);
    if (ir_has_immediate(a, opcode) && a->operands[1]->bits + count < width)
        return ir_immediate(builder, opcode, a->operands[0], a->operands[1]->bits + count);
    bool moves_field = opcode == IR_SHIFT_LEFT && count % 8 == 0 && ir_has_immediate(a, IR_AND);
    return moves_field ? fold_moved_field(builder, a, count) : NULL;
}

static struct ir_node *fold_and(struct ir_builder *builder, struct ir_node *a, struct ir_node *b) {
    if (b->bits == 0)
        return b;
    if ((b->bits & (b->bits + 1)) == 0 && a->bound <= b->bits)
        return a;
    if ((a->opcode == IR_SIGN_EXTEND_8 && b->bits <= UINT8_MAX) ||
        (a->opcode == IR_SIGN_EXTEND_16 && b->bits <= UINT16_MAX))
        return ir_binary(builder, IR_AND, a->operands[0], b);
    return merge_immediates(builder, IR_AND, a, b);
}

/* An integer, pointer or BOOL operation whose second operand is a constant. */
static struct ir_node *fold_immediate(struct ir_builder *builder, enum ir_opcode opcode,
                                      struct ir_node *a, struct ir_node *b) {
    uint64_t value = b->bits;
    switch (opcode) {
    case IR_ADD:
    case IR_OFFSET: return value == 0 ? a : merge_immediates(builder, opcode, a, b);
    case IR_SUBTRACT: return ir_immediate(builder, IR_ADD, a, 0 - value);
    case IR_MULTIPLY:
        if (is_power_of_two(value))
            return ir_immediate(builder, IR_SHIFT_LEFT, a, (uint64_t)__builtin_ctzll(value));
        return value == 0 ? b : merge_immediates(builder, opcode, a, b);
    case IR_AND: return fold_and(builder, a, b);
    case IR_AND_NOT: return ir_immediate(builder, IR_AND, a, ~value);
    case IR_OR:
    case IR_XOR:
        if (ir_is_value(b, UINT64_MAX))
            return opcode == IR_OR ? b : ir_unary(builder, IR_NOT, a);
        return value == 0 ? a : merge_immediates(builder, opcode, a, b);
    case IR_SHIFT_LEFT:
    case IR_SHIFT_RIGHT:
    case IR_SHIFT_RIGHT_UNSIGNED:
    case IR_ROTATE_LEFT: return fold_shift(builder, opcode, a, value);
    case IR_MINIMUM:
    case IR_MINIMUM_UNSIGNED: return a->bound <= value && ir_is_non_negative(b) ? a : NULL;
    case IR_MAXIMUM: return value == 0 && ir_is_non_negative(a) ? a : NULL;
    default: return NULL;
    }
}

static bool is_difference(const struct ir_node *node, uint64_t a, const struct ir_node *b) {
    return node->opcode == IR_SUBTRACT && ir_is_value(node->operands[0], a) &&
           node->operands[1] == b;
}

/* x << n joined with x >> (width - n). If n may be 0, only an OR of the two gives x. */
static struct ir_node *fold_rotation(struct ir_builder *builder, const struct ir_node *node) {
    bool is_swapped = node->operands[1]->opcode == IR_SHIFT_LEFT;
    const struct ir_node *left = node->operands[is_swapped], *right = node->operands[!is_swapped];
    if (left->opcode != IR_SHIFT_LEFT || right->opcode != IR_SHIFT_RIGHT_UNSIGNED ||
        !ir_same_value(left->operands[0], right->operands[0]))
        return NULL;
    struct ir_node *up = left->operands[1], *down = right->operands[1];
    uint64_t width = ir_type_size(node->type) * 8U;
    bool rotates = ir_is_constant(up) && ir_is_constant(down)
                       ? up->bits + down->bits == width
                       : node->opcode == IR_OR &&
                             (is_difference(down, width, up) || is_difference(up, width, down));
    return rotates ? ir_binary(builder, IR_ROTATE_LEFT, left->operands[0], up) : NULL;
}

static struct ir_node *fold_integer(struct ir_builder *builder, const struct ir_node *node) {
    struct ir_node *a = node->operands[0], *b = node->operands[1];
    enum ir_opcode opcode = node->opcode;
    if (opcode == IR_SHIFT_RIGHT && ir_is_non_negative(a))
        return ir_binary(builder, IR_SHIFT_RIGHT_UNSIGNED, a, b);
    if (ir_is_constant(b))
        return fold_immediate(builder, opcode, a, b);
    if (a == b && (opcode == IR_AND || opcode == IR_OR))
        return a;
    if (a == b && (opcode == IR_XOR || opcode == IR_SUBTRACT || opcode == IR_AND_NOT))
        return ir_constant(builder, node->type, 0);
    if (opcode == IR_AND && b->opcode == IR_NOT)
        return ir_binary(builder, IR_AND_NOT, a, b->operands[0]);
    if (opcode == IR_AND && a->opcode == IR_NOT)
        return ir_binary(builder, IR_AND_NOT, b, a->operands[0]);
    if (opcode == IR_AND_NOT && b->opcode == IR_NOT)
        return ir_binary(builder, IR_AND, a, b->operands[0]);
    if (opcode == IR_AND_NOT && ir_is_constant(a) && (a->bits == 0 || ir_is_value(a, UINT64_MAX)))
        return a->bits ? ir_unary(builder, IR_NOT, b) : a;
    bool joins = opcode == IR_OR || opcode == IR_XOR || opcode == IR_ADD;
    return joins ? fold_rotation(builder, node) : NULL;
}

static bool selects_constants(const struct ir_node *node) {
    return node->opcode == IR_SELECT && ir_is_constant(node->operands[1]) &&
           ir_is_constant(node->operands[2]);
}

/* C turns conditions into numbers and back again. This looks through both steps. */
static struct ir_node *fold_into_select(struct ir_builder *builder, const struct ir_node *node) {
    struct ir_node *select = node->operands[0], *other = node->operands[1];
    if (!selects_constants(select) || !ir_form_of(node) || ir_has(node, IR_LIBRARY) ||
        node->operands[2] || (other && !ir_is_constant(other)))
        return NULL;
    struct ir_node *arms[2];
    for (unsigned i = 0; i < 2; i++) {
        struct ir_node arm = *node;
        arm.operands[0] = select->operands[i + 1];
        arms[i] = ir_build(builder, &arm);
    }
    return ir_ternary(builder, IR_SELECT, select->operands[0], arms[0], arms[1]);
}

/* The & or | of two conditions as numbers, such as the results of vector comparisons. */
static struct ir_node *fold_joined_conditions(struct ir_builder *builder,
                                              const struct ir_node *node) {
    struct ir_node *a = node->operands[0], *b = node->operands[1];
    if ((node->opcode != IR_AND && node->opcode != IR_OR) || !selects_constants(a) ||
        !selects_constants(b) || !ir_same_value(a->operands[1], b->operands[1]) ||
        a->operands[2]->bits != 0 || b->operands[2]->bits != 0)
        return NULL;
    struct ir_node *joined = ir_binary(builder, node->opcode, a->operands[0], b->operands[0]);
    return ir_ternary(builder, IR_SELECT, joined, a->operands[1], a->operands[2]);
}

static struct ir_node *fold_comparison(struct ir_builder *builder, const struct ir_node *node) {
    struct ir_node *a = node->operands[0], *b = node->operands[1];
    enum ir_opcode opcode = node->opcode;
    bool is_unsigned = opcode == IR_LESS_UNSIGNED || opcode == IR_LESS_EQUAL_UNSIGNED;
    bool is_strict = opcode == IR_LESS || opcode == IR_LESS_UNSIGNED;
    if (a == b)
        return ir_constant(builder, IR_BOOL, !is_strict && opcode != IR_NOT_EQUAL);
    /* SIMD units compare for equal and for signed less. The NOT usually folds into its user. */
    if (opcode == IR_NOT_EQUAL)
        return ir_unary(builder, IR_NOT, ir_binary(builder, IR_EQUAL, a, b));
    if (opcode == IR_EQUAL)
        return ir_is_constant(b) && a->bound < b->bits ? ir_constant(builder, IR_BOOL, 0) : NULL;
    if (!is_strict)
        return ir_unary(builder, IR_NOT,
                        ir_binary(builder, is_unsigned ? IR_LESS_UNSIGNED : IR_LESS, b, a));
    bool non_negative = ir_is_non_negative(a) && ir_is_non_negative(b);
    if (!is_unsigned && !non_negative)
        return NULL;
    if (ir_is_constant(b) && a->bound < b->bits)
        return ir_constant(builder, IR_BOOL, 1);
    if (ir_is_value(b, 0) || (ir_is_constant(a) && b->bound <= a->bits))
        return ir_constant(builder, IR_BOOL, 0);
    return is_unsigned && non_negative ? ir_binary(builder, IR_LESS, a, b) : NULL;
}

static struct ir_node *fold_select(struct ir_builder *builder, const struct ir_node *node) {
    struct ir_node *condition = node->operands[0], *a = node->operands[1], *b = node->operands[2];
    if (ir_is_constant(condition))
        return condition->bits ? a : b;
    if (ir_same_value(a, b))
        return a;
    if (condition->opcode == IR_NOT)
        return ir_ternary(builder, IR_SELECT, condition->operands[0], b, a);
    if (a->opcode == IR_SELECT && a->operands[0] == condition)
        return ir_ternary(builder, IR_SELECT, condition, a->operands[1], b);
    if (b->opcode == IR_SELECT && b->operands[0] == condition)
        return ir_ternary(builder, IR_SELECT, condition, a, b->operands[2]);
    if (node->type != IR_BOOL)
        return NULL;
    if (ir_is_constant(a))
        return a->bits ? ir_binary(builder, IR_OR, condition, b)
                       : ir_binary(builder, IR_AND_NOT, b, condition);
    if (ir_is_constant(b))
        return b->bits ? ir_binary(builder, IR_OR, ir_unary(builder, IR_NOT, condition), a)
                       : ir_binary(builder, IR_AND, condition, a);
    return NULL;
}

static struct ir_node *fold_unary(struct ir_builder *builder, const struct ir_node *node) {
    struct ir_node *a = node->operands[0];
    switch (node->opcode) {
    case IR_NOT:
    case IR_NEGATE: return a->opcode == node->opcode ? a->operands[0] : NULL;
    case IR_REINTERPRET:
        if (a->opcode != IR_REINTERPRET || a->operands[0]->type != node->type)
            return NULL;
        return a->operands[0];
    case IR_SIGN_EXTEND_8: return a->bound <= INT8_MAX || a->opcode == node->opcode ? a : NULL;
    case IR_SIGN_EXTEND_16: return a->bound <= INT16_MAX || a->opcode == node->opcode ? a : NULL;
    case IR_CONVERT:
        if (a->type == IR_I32 && node->type == IR_I64 && ir_is_non_negative(a))
            return ir_convert(builder, IR_CONVERT_UNSIGNED, IR_I64, a);
        return NULL;
    case IR_CONVERT_UNSIGNED:
        if (ir_is_float(node->type) && ir_is_non_negative(a))
            return ir_convert(builder, IR_CONVERT, node->type, a);
        return NULL;
    default: return NULL;
    }
}

static struct ir_node *fold_fma(struct ir_builder *builder, const struct ir_node *node) {
    struct ir_node *a = node->operands[0], *b = node->operands[1], *c = node->operands[2];
    if (a->opcode == IR_NEGATE)
        return ir_ternary(builder, IR_FMA_LESS_PRODUCT, a->operands[0], b, c);
    if (b->opcode == IR_NEGATE)
        return ir_ternary(builder, IR_FMA_LESS_PRODUCT, a, b->operands[0], c);
    return c->opcode == IR_NEGATE ? ir_ternary(builder, IR_FMA_LESS_ADDEND, a, b, c->operands[0])
                                  : NULL;
}

/* Dividing by a power of two is multiplying by its reciprocal, which is exact. */
static struct ir_node *fold_float(struct ir_builder *builder, const struct ir_node *node) {
    struct ir_node *a = node->operands[0], *b = node->operands[1];
    if (node->opcode == IR_ADD && b->opcode == IR_NEGATE)
        return ir_binary(builder, IR_SUBTRACT, a, b->operands[0]);
    if (node->opcode == IR_MULTIPLY && ir_is_constant(b) && !builder->kernel->flushes_denormals &&
        b->bits == ir_float_constant(builder, node->type, 1)->bits)
        return a;
    if (node->opcode != IR_DIVIDE || !ir_is_constant(b))
        return NULL;
    unsigned fraction_bits = node->type == IR_F32 ? 23 : 52;
    uint64_t largest_exponent = node->type == IR_F32 ? 0xff : 0x7ff;
    uint64_t exponent = b->bits >> fraction_bits & largest_exponent;
    if (b->bits << (64 - fraction_bits) != 0 || exponent == 0 || exponent >= largest_exponent - 1)
        return NULL;
    struct ir_node *one = ir_float_constant(builder, node->type, 1);
    return ir_binary(builder, IR_MULTIPLY, a, ir_binary(builder, IR_DIVIDE, one, b));
}

static struct ir_node *fold_by_kind(struct ir_builder *builder, const struct ir_node *node) {
    if (node->opcode == IR_SELECT)
        return fold_select(builder, node);
    if (node->opcode == IR_FMA)
        return fold_fma(builder, node);
    if (!node->operands[1])
        return fold_unary(builder, node);
    if (ir_is_float(node->operands[0]->type))
        return fold_float(builder, node);
    if (ir_has(node, IR_COMPARES))
        return fold_comparison(builder, node);
    struct ir_node *result = ir_fold_division(builder, node);
    if (!result)
        result = fold_joined_conditions(builder, node);
    return result ? result : fold_integer(builder, node);
}

/* Constants go on the right, and otherwise the older operand on the left. */
static void order_operands(struct ir_node *node) {
    struct ir_node *a = node->operands[0], *b = node->operands[1];
    if (!ir_has(node, IR_COMMUTES) || ir_is_constant(b) || (!ir_is_constant(a) && a->id <= b->id))
        return;
    node->operands[0] = b;
    node->operands[1] = a;
}

struct ir_node *ir_fold(struct ir_builder *builder, struct ir_node *node) {
    if (!node->operands[0])
        return NULL;
    order_operands(node);
    struct ir_node *result = fold_constants(builder, node);
    if (!result)
        result = fold_into_select(builder, node);
    if (!result)
        result = fold_by_kind(builder, node);
    return result ? result : ir_fold_to_narrow(builder, node);
}
