/* The tables hold the low bits that may be set, so that they start from zero and only grow. */
#include "compiler/analysis/alignment.h"

#include "compiler/analysis/fixed_point.h"
#include "compiler/ir/fold.h"

#include <string.h>

enum { LOW_BITS = 7 };

struct finder {
    const struct ir_kernel *kernel;
    struct alignments alignments;
    bool has_changed;
};

static unsigned low_bits(const struct alignments *alignments, const struct ir_node *node) {
    return !node ? 0 : ir_is_constant(node) ? node->bits & LOW_BITS : alignments->of_node[node->id];
}

static unsigned derive(const struct alignments *alignments, const struct ir_node *node) {
    struct ir_node *const *operands = node->operands;
    if (node->opcode == IR_ADDRESS)
        return 0;
    if (node->opcode == IR_GET && !node->variable->is_result)
        return alignments->of_variable[node->variable->id];
    if (!ir_has(node, IR_PURE) || !operands[0] || ir_is_float(operands[0]->type))
        return LOW_BITS;
    unsigned a = low_bits(alignments, operands[0]);
    unsigned b = low_bits(alignments, node->operands[1]);
    switch (node->opcode) {
    case IR_NEGATE:
    case IR_CONVERT:
    case IR_CONVERT_UNSIGNED:
    case IR_OFFSET:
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
    unsigned bits = derive(alignments, node);
    alignments->of_node[node->id] = (bits | (0 - bits)) & LOW_BITS;
    if (node->opcode != IR_SET)
        return;
    uint8_t *known = &alignments->of_variable[node->variable->id];
    bits = low_bits(alignments, node->operands[0]);
    finder->has_changed |= (bits & ~*known) != 0;
    *known |= bits;
}

static void walk(void *finder) {
    ir_walk(&((struct finder *)finder)->kernel->body, visit, finder);
}

struct alignments find_alignments(const struct ir_kernel *kernel) {
    struct finder finder = {kernel, .alignments = {TABLE(kernel, node_count, uint8_t),
                                                   TABLE(kernel, variable_count, uint8_t)}};
    if (!reach_fixed_point(kernel, walk, &finder, &finder.has_changed)) {
        memset(finder.alignments.of_variable, LOW_BITS, kernel->variable_count);
        walk(&finder);
    }
    return finder.alignments;
}

bool is_at_whole_element(const struct alignments *alignments, const struct ir_node *access) {
    unsigned bits = low_bits(alignments, access->operands[IR_BASE]) |
                    low_bits(alignments, access->operands[IR_VARYING_OFFSET]);
    return (bits & (access->access.size - 1U)) == 0;
}
