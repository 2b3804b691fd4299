/* Finds the values that need room for every lane: those computed from the lane's number or loaded
 * for each lane. This is derived last, so that the passes after coalescing need not keep it up. */
#include "compiler/analysis/fixed_point.h"
#include "compiler/passes/passes.h"

struct marker {
    const struct ir_kernel *kernel;
    bool has_changed;
};

static bool is_wide(const struct ir_node *node) {
    if (node->opcode == IR_GET)
        return node->variable->is_wide;
    if (ir_has(node, IR_ACCESSES) || node->opcode == IR_HOST_CALL)
        return node->access.per_lane;
    if (node->opcode == IR_ANY || node->opcode == IR_ALL)
        return false;
    for (unsigned i = 0; i < ir_opcodes[node->opcode].operand_count; i++)
        if (node->operands[i]->is_wide)
            return true;
    return node->opcode == IR_LANE;
}

static void mark_node(struct ir_node *node, void *has_changed) {
    node->is_wide = is_wide(node);
    if (node->opcode == IR_SET && node->is_wide && !node->variable->is_wide)
        node->variable->is_wide = *(bool *)has_changed = true;
    if (node->opcode == IR_SET)
        node->is_wide = node->variable->is_wide;
}

static void walk(void *state) {
    struct marker *marker = state;
    ir_walk(&marker->kernel->body, mark_node, &marker->has_changed);
}

void mark_wide_values(struct ir_kernel *kernel, struct pass_context *context) {
    struct marker marker = {kernel, false};
    if (context->geometry->lanes > 1 &&
        !reach_fixed_point(kernel, walk, &marker, &marker.has_changed))
        arena_refuse(kernel->arena, "too many variables to follow");
}
