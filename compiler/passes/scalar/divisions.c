/* Divides 32-bit integers by multiplying, where one divisor serves many quotients: it is the same
 * in all lanes, or in all iterations of a loop. Folding has dealt with constants already. */
#include "compiler/ir/fold.h"
#include "compiler/passes/passes.h"

static bool is_division(const struct ir_node *node) {
    return (node->opcode == IR_DIVIDE || node->opcode == IR_DIVIDE_UNSIGNED) &&
           node->type == IR_I32;
}

static unsigned depth_of(const struct ir_node *node, const unsigned *depths) {
    return node && !ir_is_constant(node) ? depths[node->id] : 0;
}

static bool shares_divisor(const struct ir_node *division, const unsigned *depths) {
    const struct ir_node *a = division->operands[0], *b = division->operands[1];
    return (a->is_wide && !b->is_wide) || depth_of(b, depths) < depth_of(a, depths);
}

/* Counts, for each node, the loops that it could not be hoisted from, and marks the divisions that
 * gain. Returns whether any does. */
static bool find_gains(const struct ir_list *list, unsigned depth, unsigned *depths, bool *gains) {
    bool found = false;
    for (const struct ir_node *node = list->first; node; node = node->next) {
        if (ir_has(node, IR_NESTS)) {
            found |= find_gains(&node->body, depth + (node->opcode == IR_LOOP), depths, gains);
            found |= find_gains(&node->otherwise, depth, depths, gains);
        }
        gains[node->id] = is_division(node) && shares_divisor(node, depths);
        depths[node->id] = can_speculate(node) ? 0 : depth;
        for (unsigned i = 0; i < ir_opcodes[node->opcode].operand_count; i++)
            depths[node->id] =
                (unsigned)larger_of(depths[node->id], depth_of(node->operands[i], depths));
        found |= gains[node->id];
    }
    return found;
}

/* The multiplier is within 1 of 2^32 / b and never above it, so the estimate is at most 1 short. */
static struct ir_node *divide_unsigned(struct ir_builder *builder, struct ir_node *a,
                                       struct ir_node *b, bool are_small) {
    b = ir_immediate(builder, IR_MAXIMUM_UNSIGNED, b, 1);
    struct ir_node *multiplier =
        ir_binary(builder, IR_DIVIDE_UNSIGNED, ir_constant(builder, IR_I32, UINT32_MAX), b);
    struct ir_node *estimate = ir_binary(builder, IR_MULTIPLY_HIGH_UNSIGNED, a, multiplier);
    struct ir_node *rest =
        ir_binary(builder, IR_SUBTRACT, a, ir_binary(builder, IR_MULTIPLY, estimate, b));
    /* Up to 2^31, a difference's top bit says whether the rest holds b once more. */
    if (are_small) {
        struct ir_node *room =
            ir_binary(builder, IR_SUBTRACT, ir_immediate(builder, IR_SUBTRACT, b, 1), rest);
        return ir_binary(builder, IR_ADD, estimate,
                         ir_immediate(builder, IR_SHIFT_RIGHT_UNSIGNED, room, 31));
    }
    struct ir_node *next = ir_immediate(builder, IR_ADD, estimate, 1);
    return ir_ternary(builder, IR_SELECT, ir_binary(builder, IR_LESS_UNSIGNED, rest, b), estimate,
                      next);
}

static struct ir_node *size_of(struct ir_builder *builder, struct ir_node *value) {
    return ir_is_non_negative(value) ? value : ir_unary(builder, IR_ABSOLUTE, value);
}

static struct ir_node *divide_signed(struct ir_builder *builder, struct ir_node *a,
                                     struct ir_node *b) {
    struct ir_node *dividend = size_of(builder, a), *divisor = size_of(builder, b);
    struct ir_node *size = divide_unsigned(builder, dividend, divisor, true);
    struct ir_node *signs = ir_is_non_negative(a) ? b : ir_binary(builder, IR_XOR, a, b);
    struct ir_node *sign = ir_immediate(builder, IR_SHIFT_RIGHT, signs, 31);
    return ir_binary(builder, IR_SUBTRACT, ir_binary(builder, IR_XOR, size, sign), sign);
}

static struct ir_node *replace_division(struct ir_builder *builder, struct ir_node *node,
                                        void *gains) {
    if (!((const bool *)gains)[node->id])
        return node;
    struct ir_node *a = node->operands[0], *b = node->operands[1];
    bool are_small = ir_is_non_negative(a) && ir_is_non_negative(b);
    return ir_bounded(node->opcode == IR_DIVIDE ? divide_signed(builder, a, b)
                                                : divide_unsigned(builder, a, b, are_small),
                      node->bound);
}

static void note_division(struct ir_node *node, void *found) {
    *(bool *)found |= is_division(node);
}

void multiply_for_divisions(struct ir_kernel *kernel, struct pass_context *context) {
    bool divides = false;
    ir_walk(&kernel->body, note_division, &divides);
    if (!divides)
        return;
    mark_wide_values(kernel, context);
    bool *gains = TABLE(kernel, node_count, bool);
    if (find_gains(&kernel->body, 0, TABLE(kernel, node_count, unsigned), gains))
        rewrite_list(kernel, &kernel->body, replace_division, gains);
}
