#include "compiler/passes/sets.h"

#include "compiler/ir/fold.h"
#include "compiler/passes/alignment.h"
#include "compiler/passes/passes.h"
#include "compiler/passes/rewrite.h"
#include "compiler/passes/shapes.h"

struct swept_buffer {
    bool is_swept, stays_whole;
    unsigned element_size;
    size_t parameter;
};

struct interleaver {
    const struct kernel_signature *signature;
    const struct set_plan *plan;
    struct ir_object *argument_block;
    struct swept_buffer *buffers; /* by object */
    struct alignments alignments;
};

/* Which buffers can be interleaved */

/* NULL unless the node is the address of one. */
static struct swept_buffer *swept_at(const struct interleaver *interleaver,
                                     const struct ir_node *node) {
    if (!node || node->opcode != IR_ADDRESS)
        return NULL;
    struct swept_buffer *buffer = &interleaver->buffers[node->object->id];
    return buffer->is_swept ? buffer : NULL;
}

/* Every use must be an access, all of one size, and at a multiple of that size. */
static void examine_uses(struct ir_node *node, void *state) {
    struct interleaver *interleaver = state;
    if (node->opcode == IR_ADDRESS && node->object->kind == IR_BUFFER_ARGUMENT)
        for (size_t i = 0; i + 1 < interleaver->signature->parameter_count; i++)
            if (interleaver->plan->is_swept[i] &&
                interleaver->signature->parameters[i].offset == node->object->offset) {
                interleaver->buffers[node->object->id].is_swept = true;
                interleaver->buffers[node->object->id].parameter = i;
            }
    for (unsigned i = 0; i < ir_opcodes[node->opcode].operand_count; i++) {
        struct swept_buffer *buffer = swept_at(interleaver, node->operands[i]);
        if (!buffer)
            continue;
        if (i != IR_BASE || !is_at_whole_element(&interleaver->alignments, node) ||
            (buffer->element_size && buffer->element_size != node->access.size))
            buffer->stays_whole = true;
        else
            buffer->element_size = node->access.size;
    }
}

/* Work-item functions, in 32 bits */

static struct ir_node *read_layout(struct ir_builder *builder,
                                   const struct interleaver *interleaver, size_t member,
                                   size_t index) {
    const struct kernel_signature *signature = interleaver->signature;
    size_t offset = signature->parameters[signature->parameter_count - 1].offset + member +
                    index * sizeof(uint32_t);
    struct ir_node *block = ir_address(builder, interleaver->argument_block);
    return ir_load(builder, IR_I32, (struct ir_access){.space = SPACE_CONSTANT, .size = 4},
                   ir_immediate(builder, IR_OFFSET, block, offset));
}

#define LAYOUT(member, index)                                                                      \
    read_layout(builder, interleaver, offsetof(struct set_layout, member), index)

static struct ir_node *new_id(struct ir_builder *builder, unsigned dimension) {
    return ir_convert(builder, IR_CONVERT, IR_I32, ir_query(builder, IR_GLOBAL_ID, dimension));
}

/* Takes the lowest digit from a number whose digits have different bases. */
static struct ir_node *take_digit(struct ir_builder *builder, struct ir_node **number,
                                  struct ir_node *base) {
    struct ir_node *digit = ir_binary(builder, IR_REMAINDER_UNSIGNED, *number, base);
    *number = ir_binary(builder, IR_DIVIDE_UNSIGNED, *number, base);
    return digit;
}

/* The work-item's global id, less the offset. */
static struct ir_node *position(struct ir_builder *builder, const struct interleaver *interleaver,
                                unsigned d) {
    if (d == 0 || interleaver->plan->dimensions == 2)
        return new_id(builder, d + 1);
    struct ir_node *rest = new_id(builder, 2);
    struct ir_node *local_1 = take_digit(builder, &rest, LAYOUT(local_size, 1));
    struct ir_node *local_2 = take_digit(builder, &rest, LAYOUT(local_size, 2));
    struct ir_node *group_1 = take_digit(builder, &rest, LAYOUT(group_count, 1));
    struct ir_node *start =
        ir_binary(builder, IR_MULTIPLY, d == 1 ? group_1 : rest, LAYOUT(local_size, d));
    return ir_binary(builder, IR_ADD, start, d == 1 ? local_1 : local_2);
}

static struct ir_node *answer(struct ir_builder *builder, const struct interleaver *interleaver,
                              struct ir_query query) {
    unsigned d = query.dimension, dimensions = interleaver->plan->dimensions;
    switch (query.kind) {
    case IR_GLOBAL_SIZE: return LAYOUT(global_size, d);
    case IR_LOCAL_SIZE: return LAYOUT(local_size, d);
    case IR_GROUP_COUNT: return LAYOUT(group_count, d);
    case IR_GLOBAL_OFFSET: return LAYOUT(global_offset, d);
    case IR_DIMENSIONS: return ir_constant(builder, IR_I32, dimensions);
    default: break;
    }
    if (d >= dimensions)
        return ir_constant(builder, IR_I32, 0);
    struct ir_node *place = position(builder, interleaver, d);
    if (query.kind == IR_GLOBAL_ID)
        return ir_binary(builder, IR_ADD, place, LAYOUT(global_offset, d));
    return ir_binary(builder,
                     query.kind == IR_LOCAL_ID ? IR_REMAINDER_UNSIGNED : IR_DIVIDE_UNSIGNED, place,
                     LAYOUT(local_size, d));
}

/* Addresses */

static struct ir_node *offset_by(struct ir_builder *builder, struct ir_node *pointer,
                                 struct ir_node *offset) {
    return ir_binary(builder, IR_OFFSET, pointer, ir_convert(builder, IR_CONVERT, IR_I64, offset));
}

/* Local memory, and buffers that are not interleaved, have one whole copy after another. */
static struct ir_node *move_to_own_copy(struct ir_builder *builder,
                                        const struct interleaver *interleaver,
                                        struct ir_node *address) {
    enum ir_object_kind kind = address->object->kind;
    const struct swept_buffer *buffer = swept_at(interleaver, address);
    if (kind != IR_LOCAL_VARIABLE && kind != IR_LOCAL_ARGUMENT && !(buffer && buffer->stays_whole))
        return address;
    struct ir_node *size =
        buffer ? LAYOUT(set_sizes, buffer->parameter) : LAYOUT(local_memory_size, 0);
    struct ir_node *start = ir_binary(builder, IR_MULTIPLY, new_id(builder, 0), size);
    return offset_by(builder, ir_address(builder, address->object), start);
}

/* Also undoes split_addresses, since the passes expect IR as the front end gives it. */
static void place_access(struct ir_builder *builder, const struct interleaver *interleaver,
                         struct ir_node *access) {
    struct ir_node **base = &access->operands[IR_BASE];
    struct ir_node *offset = access->operands[IR_VARYING_OFFSET];
    if (swept_at(interleaver, *base)) {
        struct ir_node *row = ir_immediate(builder, IR_MULTIPLY, offset, interleaver->plan->width);
        struct ir_node *column =
            ir_immediate(builder, IR_MULTIPLY, new_id(builder, 0), access->access.size);
        offset = ir_binary(builder, IR_ADD, row, column);
    }
    *base = offset_by(builder, *base, offset);
    access->operands[IR_VARYING_OFFSET] = NULL;
}

static struct ir_node *rewrite(struct ir_builder *builder, struct ir_node *node, void *state) {
    const struct interleaver *interleaver = state;
    if (node->opcode == IR_QUERY && node->query.kind != IR_PE_ID)
        return ir_convert(builder, IR_CONVERT_UNSIGNED, IR_I64,
                          ir_bounded(answer(builder, interleaver, node->query),
                                     COMPACT_LIMIT + KERNEL_MAX_GROUP_SIZE));
    if (node->opcode == IR_ADDRESS)
        return move_to_own_copy(builder, interleaver, node);
    if (ir_has(node, IR_ACCESSES) && node->operands[IR_VARYING_OFFSET])
        place_access(builder, interleaver, node);
    return node;
}

void interleave_sets(struct ir_kernel *kernel, const struct kernel_signature *signature,
                     const struct set_plan *plan, uint8_t *interleaving) {
    split_addresses(kernel);
    remove_dead_code(kernel);
    struct ir_object block = {.kind = IR_ARGUMENT_BLOCK, .name = "layout"};
    struct interleaver interleaver = {signature, plan, ir_new_object(kernel, block),
                                      .alignments = find_alignments(kernel, &kernel->body)};
    interleaver.buffers = TABLE(kernel, object_count, struct swept_buffer);
    ir_walk(&kernel->body, examine_uses, &interleaver);
    for (uint32_t i = 0; interleaving && i < kernel->object_count; i++) {
        const struct swept_buffer *buffer = &interleaver.buffers[i];
        if (buffer->is_swept && !buffer->stays_whole)
            interleaving[buffer->parameter] = (uint8_t)buffer->element_size;
    }
    rewrite_list(kernel, &kernel->body, rewrite, &interleaver);
}

static bool has_parted_barrier(const struct shapes *shapes, const struct ir_list *list,
                               bool have_parted) {
    for (const struct ir_node *node = list->first; node; node = node->next) {
        if (node->opcode == IR_BARRIER && have_parted)
            return true;
        if (!ir_has(node, IR_NESTS))
            continue;
        bool parts = have_parted || shapes->flow[node->id].is_divergent;
        if (has_parted_barrier(shapes, &node->body, parts) ||
            has_parted_barrier(shapes, &node->otherwise, parts))
            return true;
    }
    return false;
}

bool sets_part_at_barrier(const struct ir_kernel *kernel) {
    struct shapes shapes = find_shapes(kernel, true);
    return has_parted_barrier(&shapes, &kernel->body, false);
}
