/* When a chunk holds several rows of a work-group, local ids are lane % length and lane / length,
 * and so every index is varying. Within one pack, though, such an index still goes up in equal
 * steps. This finds the step, so that the access needs neither a gather nor a test for one. */
#include "compiler/analysis/shapes.h"
#include "compiler/ir/fold.h"
#include "compiler/passes/passes.h"

enum { LARGEST_STEP = 1 << 15 };

struct stepper {
    struct shape *within_pack; /* by node */
    unsigned pack_lanes;
};

static struct shape step_of(const struct stepper *stepper, const struct ir_node *node) {
    return node && node->is_wide ? stepper->within_pack[node->id] : (struct shape){0};
}

static struct shape derive_step(const struct stepper *stepper, const struct ir_node *node) {
    const struct shape varying = {.is_varying = true};
    const struct ir_node *first = node->operands[0], *second = node->operands[1];
    if (node->opcode == IR_LANE)
        return (struct shape){.stride = 1};
    if (!ir_has(node, IR_PURE))
        return varying;
    if (first->opcode == IR_LANE && ir_has_immediate(node, IR_AND))
        return (~second->bits & (stepper->pack_lanes - 1)) ? varying : (struct shape){.stride = 1};
    if (first->opcode == IR_LANE && ir_has_immediate(node, IR_SHIFT_RIGHT_UNSIGNED))
        return UINT64_C(1) << second->bits < stepper->pack_lanes ? varying : (struct shape){0};
    struct shape operands[IR_MAX_OPERANDS] = {{0}};
    for (unsigned i = 0; i < ir_opcodes[node->opcode].operand_count; i++)
        operands[i] = step_of(stepper, node->operands[i]);
    return combine_shapes(node, operands);
}

static void note_step(struct ir_node *node, void *state) {
    struct stepper *stepper = state;
    if (!node->is_wide)
        return;
    stepper->within_pack[node->id] = derive_step(stepper, node);
    if (!ir_has(node, IR_ACCESSES) || !node->operands[IR_VARYING_OFFSET])
        return;
    struct shape shape = step_of(stepper, node->operands[IR_VARYING_OFFSET]);
    int32_t step = (int32_t)((uint32_t)shape.stride * (uint32_t)node->access.stride);
    node->access.has_pack_step = !shape.is_varying && step > -LARGEST_STEP && step < LARGEST_STEP;
    node->access.pack_step = (int16_t)step;
}

void find_row_steps(struct ir_kernel *kernel, struct pass_context *context) {
    if (context->geometry->spans_rows)
        ir_walk(&kernel->body, note_step,
                &(struct stepper){TABLE(kernel, node_count, struct shape),
                                  context->target->pack_lanes});
}
