/* The tables hold the low bits that may be set, so that they start from zero and only grow. */
#include "compiler/passes/alignment.h"

#include "compiler/ir/fold.h"
#include "compiler/passes/rewrite.h"

enum { LOW_BITS = 7 };

struct finder {
    struct alignments alignments;
    bool has_changed;
};

static unsigned low_bits(const struct alignments *alignments, const struct ir_node *node) {
    return ir_is_constant(node) ? node->bits & LOW_BITS : alignments->of_node[node->id];
}

static unsigned derive(const struct alignments *alignments, const struct ir_node *node) {
    struct ir_node *const *operands = node->operands;
    if (node->opcode == IR_GET)
        return alignments->of_variable[node->variable->id];
    if (!ir_has(node, IR_PURE) || !operands[0] || ir_is_float(operands[0]->type))
        return LOW_BITS;
    unsigned a = low_bits(alignments, operands[0]);
    unsigned b = ir_opcodes[node->opcode].operand_count > 1 ? low_bits(alignments, operands[1]) : 0;
    switch (node->opcode) {
    case IR_NEGATE:
    case IR_CONVERT:
    case IR_CONVERT_UNSIGNED:
    case IR_ADD:
    case IR_SUBTRACT:
    case IR_OR:
    case IR_XOR: return a | b;
    case IR_SELECT: return b | low_bits(alignments, operands[2]);
    case IR_MULTIPLY: return a * b;
    case IR_AND: return (a | (0 - a)) & (b | (0 - b));
    case IR_SHIFT_LEFT:
        return ir_has_immediate(node, IR_SHIFT_LEFT) ? a << (node->operands[1]->bits & 31) : a;
    default: return LOW_BITS;
    }
}

static void visit(struct ir_node *node, void *state) {
    struct finder *finder = state;
    struct alignments *alignments = &finder->alignments;
    unsigned bits = ir_is_integer(node->type) ? derive(alignments, node) : LOW_BITS;
    alignments->of_node[node->id] = (bits | (0 - bits)) & LOW_BITS;
    if (node->opcode != IR_SET)
        return;
    uint8_t *known = &alignments->of_variable[node->variable->id];
    bits = low_bits(alignments, node->operands[0]);
    finder->has_changed |= (bits & ~*known) != 0;
    *known |= bits;
}

struct alignments find_alignments(const struct ir_kernel *kernel, const struct ir_list *list) {
    struct finder finder = {
        {TABLE(kernel, node_count, uint8_t), TABLE(kernel, variable_count, uint8_t)}, true};
    for (uint64_t walks = 0; finder.has_changed; walks++) {
        for (uint32_t id = 0; !is_worth_another_walk(kernel, walks) && id < kernel->variable_count;
             id++)
            finder.alignments.of_variable[id] = LOW_BITS;
        finder.has_changed = false;
        ir_walk(list, visit, &finder);
    }
    return finder.alignments;
}

bool is_at_whole_element(const struct alignments *alignments, const struct ir_node *access) {
    const struct ir_node *offset = access->operands[IR_VARYING_OFFSET];
    return ir_has(access, IR_ACCESSES) && offset &&
           (low_bits(alignments, offset) & (access->access.size - 1U)) == 0;
}
