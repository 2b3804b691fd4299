/* Integer division without dividing, after Granlund and Montgomery, "Division by Invariant
 * Integers using Multiplication" (1994). A remainder always becomes a - a / b * b, so that it
 * shares its quotient with a division beside it. */
#include "compiler/ir/fold.h"

static unsigned ceiling_log2(uint64_t value) {
    return 64 - (unsigned)__builtin_clzll(value - 1);
}

/* The best sequence depends on the dividend's bound, which variables hide until `simplify`, the
 * one builder that numbers values. */
static bool can_choose_multiplier(const struct ir_builder *builder, const struct ir_node *a) {
    return a->type == IR_I32 && builder->values;
}

/* For a dividend so small, such as a sum of pixels, that the whole product fits in 32 bits. */
static struct ir_node *divide_small(struct ir_builder *builder, struct ir_node *a,
                                    uint64_t divisor) {
    for (unsigned shift = 1; shift < 32; shift++) {
        uint64_t scale = UINT64_C(1) << shift, multiplier = scale / divisor + 1;
        if (a->bound * multiplier > UINT32_MAX)
            break;
        if (a->bound * (multiplier * divisor - scale) < scale)
            return ir_immediate(builder, IR_SHIFT_RIGHT_UNSIGNED,
                                ir_immediate(builder, IR_MULTIPLY, a, multiplier), shift);
    }
    return NULL;
}

static struct ir_node *divide_unsigned(struct ir_builder *builder, struct ir_node *a,
                                       uint64_t divisor) {
    if (is_power_of_two(divisor))
        return ir_immediate(builder, IR_SHIFT_RIGHT_UNSIGNED, a,
                            (uint64_t)__builtin_ctzll(divisor));
    if (a->bound < divisor)
        return ir_constant(builder, a->type, 0);
    if (!can_choose_multiplier(builder, a) || divisor > INT32_MAX)
        return NULL;
    struct ir_node *scaled = divide_small(builder, a, divisor);
    if (scaled)
        return scaled;
    unsigned shift = ceiling_log2(divisor);
    if (ir_is_non_negative(a)) {
        uint64_t multiplier = (1ULL << (31 + shift)) / divisor + 1;
        scaled = ir_immediate(builder, IR_MULTIPLY_HIGH_UNSIGNED, a, multiplier);
    } else {
        uint64_t multiplier = (((1ULL << shift) - divisor) << 32) / divisor + 1;
        struct ir_node *high = ir_immediate(builder, IR_MULTIPLY_HIGH_UNSIGNED, a, multiplier);
        struct ir_node *rest = ir_binary(builder, IR_SUBTRACT, a, high);
        scaled = ir_binary(builder, IR_ADD, high,
                           ir_immediate(builder, IR_SHIFT_RIGHT_UNSIGNED, rest, 1));
    }
    return ir_immediate(builder, IR_SHIFT_RIGHT_UNSIGNED, scaled, shift - 1);
}

/* By a positive divisor. */
static struct ir_node *divide_signed(struct ir_builder *builder, struct ir_node *a,
                                     uint64_t divisor) {
    if (divisor == 1)
        return a;
    if (!is_power_of_two(divisor) && !can_choose_multiplier(builder, a))
        return NULL;
    unsigned shift = ceiling_log2(divisor);
    struct ir_node *sign = ir_immediate(builder, IR_SHIFT_RIGHT, a, ir_type_size(a->type) * 8 - 1);
    if (is_power_of_two(divisor)) {
        struct ir_node *bias = ir_immediate(builder, IR_AND, sign, divisor - 1);
        return ir_immediate(builder, IR_SHIFT_RIGHT, ir_binary(builder, IR_ADD, a, bias), shift);
    }
    uint64_t multiplier = (1ULL << (31 + shift)) / divisor + 1;
    struct ir_node *scaled =
        ir_binary(builder, IR_ADD, a, ir_immediate(builder, IR_MULTIPLY_HIGH, a, multiplier));
    return ir_binary(builder, IR_SUBTRACT, ir_immediate(builder, IR_SHIFT_RIGHT, scaled, shift - 1),
                     sign);
}

static struct ir_node *remainder_of(struct ir_builder *builder, bool is_unsigned, struct ir_node *a,
                                    struct ir_node *b) {
    bool by_constant = is_unsigned && ir_is_constant(b) && b->bits != 0;
    if (by_constant && is_power_of_two(b->bits))
        return ir_immediate(builder, IR_AND, a, b->bits - 1);
    struct ir_node *quotient =
        ir_binary(builder, is_unsigned ? IR_DIVIDE_UNSIGNED : IR_DIVIDE, a, b);
    struct ir_node *result =
        ir_binary(builder, IR_SUBTRACT, a, ir_binary(builder, IR_MULTIPLY, quotient, b));
    if (by_constant)
        ir_bounded(result, b->bits - 1);
    return is_unsigned ? ir_bounded(result, a->bound) : result;
}

struct ir_node *ir_fold_division(struct ir_builder *builder, const struct ir_node *node) {
    struct ir_node *a = node->operands[0], *b = node->operands[1];
    bool non_negative = ir_is_non_negative(a) && ir_is_non_negative(b);
    switch (node->opcode) {
    case IR_REMAINDER: return remainder_of(builder, non_negative, a, b);
    case IR_REMAINDER_UNSIGNED: return remainder_of(builder, true, a, b);
    case IR_DIVIDE:
        if (non_negative)
            return ir_binary(builder, IR_DIVIDE_UNSIGNED, a, b);
        if (!ir_is_constant(b) || ir_signed_value(b) <= 0)
            return NULL;
        return divide_signed(builder, a, b->bits);
    case IR_DIVIDE_UNSIGNED:
        return ir_is_constant(b) && b->bits != 0 ? divide_unsigned(builder, a, b->bits) : NULL;
    default: return NULL;
    }
}
