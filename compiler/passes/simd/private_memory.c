/* An object is interleaved if it can be: element 0 of every lane, then element 1, and so on, so
 * that a uniform index is a contiguous access. That needs every access to be in view, of one
 * size and at a multiple of it. Otherwise each lane has a whole copy, and pointers to it are
 * ordinary pointers. */
#include "abi/counters.h"
#include "compiler/analysis/alignment.h"
#include "compiler/passes/passes.h"

struct placement {
    bool is_placed, is_whole;
    unsigned element_size;
    uint64_t offset;
};

struct placer {
    struct placement *placements;
    struct alignments alignments;
    struct ir_object *scratch;
    unsigned lanes;
    uint64_t size, alignment;
};

static uint64_t padded_size(const struct ir_object *object) {
    return round_up(object->size, larger_of(object->alignment, 1));
}

static void examine_uses(struct ir_node *node, void *state) {
    struct placer *placer = state;
    for (unsigned i = 0; i < ir_opcodes[node->opcode].operand_count; i++) {
        const struct ir_object *object =
            node->operands[i] ? private_object(node->operands[i]) : NULL;
        if (!object)
            continue;
        struct placement *placement = &placer->placements[object->id];
        if (!placement->is_placed) {
            placement->is_placed = true;
            placer->alignment =
                larger_of(larger_of(placer->alignment, object->alignment), KERNEL_MEMORY_ALIGNMENT);
            placement->offset = round_up(placer->size, placer->alignment);
            placer->size = round_up(placement->offset + padded_size(object) * placer->lanes,
                                    placer->alignment);
        }
        if (i != IR_BASE || !node->operands[IR_VARYING_OFFSET] ||
            !is_at_whole_element(&placer->alignments, node) ||
            (placement->element_size && placement->element_size != node->access.size))
            placement->is_whole = true;
        else
            placement->element_size = node->access.size;
    }
}

/* The bytes that rounding up may take, if objects ask for more alignment than the scratch has. */
static uint64_t slack(const struct placer *placer) {
    return placer->alignment > KERNEL_MEMORY_ALIGNMENT ? placer->alignment : 0;
}

static struct ir_node *aligned_scratch(struct ir_builder *builder, const struct placer *placer) {
    struct ir_node *start = ir_address(builder, placer->scratch);
    if (!slack(placer))
        return start;
    struct ir_node *negated =
        ir_unary(builder, IR_NEGATE, ir_convert(builder, IR_REINTERPRET, IR_I64, start));
    return ir_binary(builder, IR_OFFSET, start,
                     ir_immediate(builder, IR_AND, negated, placer->alignment - 1));
}

static struct ir_node *start_of(struct ir_builder *builder, const struct placer *placer,
                                const struct ir_object *object, uint64_t lane_stride) {
    struct ir_node *lane =
        ir_convert(builder, IR_CONVERT_UNSIGNED, IR_I64, ir_lane(builder, placer->lanes));
    struct ir_node *chunk = ir_query(builder, IR_CHUNK, 0);
    struct ir_node *start = ir_binary(builder, IR_OFFSET, aligned_scratch(builder, placer),
                                      ir_immediate(builder, IR_MULTIPLY, chunk, placer->size));
    start = ir_immediate(builder, IR_OFFSET, start, placer->placements[object->id].offset);
    return ir_binary(builder, IR_OFFSET, start,
                     ir_immediate(builder, IR_MULTIPLY, lane, lane_stride));
}

static struct ir_node *place(struct ir_builder *builder, struct ir_node *node, void *state) {
    const struct placer *placer = state;
    if (node->opcode == IR_DECLARE && node->object)
        return NULL;
    const struct ir_object *object = private_object(node);
    if (object && placer->placements[object->id].is_whole)
        return start_of(builder, placer, object, padded_size(object));
    object = ir_has(node, IR_ACCESSES) ? private_object(node->operands[IR_BASE]) : NULL;
    if (object) {
        node->operands[IR_BASE] = start_of(builder, placer, object, node->access.size);
        node->operands[IR_VARYING_OFFSET] =
            ir_immediate(builder, IR_MULTIPLY, node->operands[IR_VARYING_OFFSET], placer->lanes);
    }
    return node;
}

/* It has margins, as local memory does. */
static void place_group_variable(struct ir_node *node, void *state) {
    struct scratch_layout *layout = state;
    if (node->opcode != IR_ADDRESS || node->object->kind != IR_GROUP_VARIABLE)
        return;
    node->object->kind = IR_SCRATCH;
    node->object->offset = layout->common_size + KERNEL_LOCAL_MARGIN;
    layout->common_size = round_up(node->object->offset + node->object->size + KERNEL_LOCAL_MARGIN,
                                   KERNEL_MEMORY_ALIGNMENT);
}

void place_private_objects(struct ir_kernel *kernel, struct pass_context *context) {
    struct scratch_layout *layout = &context->layout;
    layout->common_size =
        context->counters ? counter_column_count(context->counters) * COUNTER_COLUMN_SIZE : 0;
    if (kernel->signature->has_collectives)
        ir_walk(&kernel->body, place_group_variable, layout);
    if (!has_private_objects(kernel))
        return;
    struct placer placer = {.lanes = context->geometry->lanes,
                            .alignments = find_alignments(kernel)};
    placer.scratch = ir_new_object(
        kernel,
        (struct ir_object){.kind = IR_SCRATCH, .name = "private", .offset = layout->common_size});
    placer.placements = TABLE(kernel, object_count, struct placement);
    ir_walk(&kernel->body, examine_uses, &placer);
    rewrite_list(kernel, &kernel->body, place, &placer);
    layout->private_size = placer.size + slack(&placer);
}
