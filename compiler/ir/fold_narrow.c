/* Moves 64-bit arithmetic to 32 bits, where twice as many lanes fit in a register. Kernels are
 * full of it, because work-item ids and array indices are size_t. */
#include "compiler/ir/fold.h"

/* Enough for any index expression, and keeps the work for one node constant. */
enum { NARROWING_BUDGET = 48 };

static bool is_extension(const struct ir_node *node) {
    return (node->opcode == IR_CONVERT || node->opcode == IR_CONVERT_UNSIGNED) &&
           node->type == IR_I64 && node->operands[0]->type == IR_I32;
}

/* Whether the low half of the result depends only on the low halves of the operands. */
static bool keeps_low_half(const struct ir_node *node) {
    switch (node->opcode) {
    case IR_ADD:
    case IR_SUBTRACT:
    case IR_MULTIPLY:
    case IR_NEGATE:
    case IR_NOT:
    case IR_AND:
    case IR_OR:
    case IR_SELECT: return true;
    case IR_XOR: return is_extension(node->operands[0]) || is_extension(node->operands[1]);
    case IR_SHIFT_LEFT: return node->operands[1]->bound < 32;
    default: return false;
    }
}

static bool within_budget(const struct ir_node *node, int *budget) {
    if (node->type != IR_I64 || !keeps_low_half(node))
        return true;
    if (--*budget < 0)
        return false;
    for (unsigned i = 0; i < ir_opcodes[node->opcode].operand_count; i++)
        if (!within_budget(node->operands[i], budget))
            return false;
    return true;
}

/* The same operation on the low halves of its 64-bit operands. */
static struct ir_node *on_low_halves(struct ir_builder *builder, const struct ir_node *node) {
    struct ir_node narrow = *node;
    if (narrow.type == IR_I64)
        narrow.type = IR_I32;
    for (unsigned i = 0; i < ir_opcodes[node->opcode].operand_count; i++)
        if (node->operands[i]->type == IR_I64)
            narrow.operands[i] = ir_convert(builder, IR_CONVERT, IR_I32, node->operands[i]);
    return ir_build(builder, &narrow);
}

static bool is_small(const struct ir_node *node) {
    return node->bound < INT32_MAX;
}

static bool is_signed_int(const struct ir_node *node) {
    if (ir_is_constant(node))
        return ir_signed_value(node) == (int32_t)node->bits;
    return is_small(node) || (is_extension(node) && node->opcode == IR_CONVERT);
}

static struct ir_node *low_half(struct ir_builder *builder, struct ir_node *wide) {
    return ir_convert(builder, IR_CONVERT, IR_I32, wide);
}

/* The high half of a product of two ints or two uints, or NULL for anything else. */
static struct ir_node *high_half_of_product(struct ir_builder *builder,
                                            const struct ir_node *wide) {
    if (wide->opcode != IR_MULTIPLY)
        return NULL;
    struct ir_node *a = wide->operands[0], *b = wide->operands[1];
    bool is_unsigned = a->bound <= UINT32_MAX && b->bound <= UINT32_MAX;
    if (!is_unsigned && !(is_signed_int(a) && is_signed_int(b)))
        return NULL;
    struct ir_node product = *wide;
    product.opcode = is_unsigned ? IR_MULTIPLY_HIGH_UNSIGNED : IR_MULTIPLY_HIGH;
    return on_low_halves(builder, &product);
}

/* The same with a uint added or not, as in multiplying with carry. */
static struct ir_node *high_half(struct ir_builder *builder, struct ir_node *wide) {
    if (wide->opcode != IR_ADD)
        return high_half_of_product(builder, wide);
    bool is_swapped = wide->operands[0]->bound <= UINT32_MAX;
    struct ir_node *addend = wide->operands[!is_swapped];
    struct ir_node *high = addend->bound <= UINT32_MAX
                               ? high_half_of_product(builder, wide->operands[is_swapped])
                               : NULL;
    if (!high)
        return NULL;
    struct ir_node *sum = low_half(builder, wide);
    struct ir_node *carries = ir_binary(builder, IR_LESS_UNSIGNED, sum, low_half(builder, addend));
    struct ir_node *next = ir_immediate(builder, IR_ADD, high, 1);
    return ir_ternary(builder, IR_SELECT, carries, next, high);
}

static bool shifts_right_by_constant(const struct ir_node *node) {
    return ir_has_immediate(node, IR_SHIFT_RIGHT) ||
           ir_has_immediate(node, IR_SHIFT_RIGHT_UNSIGNED);
}

/* A shift by 32 or more leaves only the high half. */
static struct ir_node *fold_long_shift(struct ir_builder *builder, const struct ir_node *node) {
    struct ir_node *high = high_half(builder, node->operands[0]);
    if (!high)
        return NULL;
    high = ir_immediate(builder, node->opcode, high, node->operands[1]->bits - 32);
    return ir_convert(builder, node->opcode == IR_SHIFT_RIGHT ? IR_CONVERT : IR_CONVERT_UNSIGNED,
                      IR_I64, high);
}

/* The middle of a product, as in fixed-point arithmetic. */
static struct ir_node *fold_middle(struct ir_builder *builder, const struct ir_node *shift) {
    uint64_t count = shift->operands[1]->bits;
    struct ir_node *high = high_half(builder, shift->operands[0]);
    if (!high)
        return NULL;
    high = ir_immediate(builder, IR_SHIFT_LEFT, high, 32 - count);
    struct ir_node *low = low_half(builder, shift->operands[0]);
    return ir_binary(builder, IR_OR, high,
                     ir_immediate(builder, IR_SHIFT_RIGHT_UNSIGNED, low, count));
}

static struct ir_node *fold_truncation(struct ir_builder *builder, const struct ir_node *wide) {
    if (is_extension(wide))
        return wide->operands[0];
    if (shifts_right_by_constant(wide) && wide->operands[1]->bits < 32)
        return fold_middle(builder, wide);
    int budget = NARROWING_BUDGET;
    if (!keeps_low_half(wide) || !within_budget(wide, &budget))
        return NULL;
    return ir_bounded(on_low_halves(builder, wide), wide->bound);
}

static struct ir_node *fold_comparison(struct ir_builder *builder, const struct ir_node *node) {
    struct ir_node *a = node->operands[0], *b = node->operands[1];
    if (is_signed_int(a) && is_signed_int(b))
        return on_low_halves(builder, node);
    if (a->bound <= UINT32_MAX && b->bound <= UINT32_MAX) {
        struct ir_node as_unsigned = *node;
        as_unsigned.opcode = node->opcode == IR_LESS ? IR_LESS_UNSIGNED : node->opcode;
        return on_low_halves(builder, &as_unsigned);
    }
    /* In `id < count`, clamping the count costs one uniform operation. */
    if (node->opcode == IR_LESS_UNSIGNED && is_small(a) && !ir_is_constant(a))
        return ir_binary(builder, IR_LESS_UNSIGNED, a,
                         ir_immediate(builder, IR_MINIMUM_UNSIGNED, b, INT32_MAX));
    return NULL;
}

struct ir_node *ir_fold_to_narrow(struct ir_builder *builder, const struct ir_node *node) {
    struct ir_node *a = node->operands[0], *b = node->operands[1];
    if (a->type != IR_I64)
        return NULL;
    if (node->opcode == IR_CONVERT && node->type == IR_I32)
        return fold_truncation(builder, a);
    if (node->opcode == IR_CONVERT && is_signed_int(a))
        return on_low_halves(builder, node);
    if (ir_has(node, IR_COMPARES))
        return fold_comparison(builder, node);
    if (shifts_right_by_constant(node) && b->bits >= 32)
        return fold_long_shift(builder, node);
    /* In `id / width`, any divisor that does not fit gives 0, as the largest that does fit will. */
    if (node->opcode == IR_DIVIDE_UNSIGNED && a->bound < UINT32_MAX && b->bound > UINT32_MAX)
        return ir_binary(builder, IR_DIVIDE_UNSIGNED, a,
                         ir_immediate(builder, IR_MINIMUM_UNSIGNED, b, UINT32_MAX));
    if (!b || a->bound > UINT32_MAX || b->bound > UINT32_MAX)
        return NULL;
    bool is_shift = node->opcode == IR_SHIFT_RIGHT_UNSIGNED && b->bound < 32;
    if (!is_shift && node->opcode != IR_DIVIDE_UNSIGNED && node->opcode != IR_MINIMUM_UNSIGNED &&
        node->opcode != IR_MAXIMUM_UNSIGNED && node->opcode != IR_XOR && node->opcode != IR_AND)
        return NULL;
    return ir_convert(builder, IR_CONVERT_UNSIGNED, IR_I64, on_low_halves(builder, node));
}
