#include "compiler/passes/simd/sets.h"

#include "compiler/analysis/alignment.h"
#include "compiler/analysis/provenance.h"
#include "compiler/ir/fold.h"
#include "compiler/passes/passes.h"

struct interleaver {
    const struct kernel_signature *signature;
    const struct set_plan *plan;
    struct ir_object *argument_block;
    struct provenance provenance;
    struct alignments alignments;
    uint8_t *element_sizes; /* by parameter; 0 unless it is interleaved */
    bool *stays_whole;      /* by parameter */
};

/* Which buffers can be interleaved */

static bool is_swept(const struct interleaver *interleaver, const struct ir_object *object) {
    return object && object->kind == IR_BUFFER_ARGUMENT &&
           interleaver->plan->is_swept[object->parameter];
}

/* Every use must lead to an access, all of one size, and at a multiple of that size. */
static void examine_uses(struct ir_node *node, void *state) {
    struct interleaver *interleaver = state;
    for (unsigned i = 0; i < ir_opcodes[node->opcode].operand_count; i++) {
        const struct ir_object *root =
            node->operands[i] ? root_of(&interleaver->provenance, node->operands[i]) : NULL;
        if (!is_swept(interleaver, root))
            continue;
        uint8_t *size = &interleaver->element_sizes[root->parameter];
        bool *stays_whole = &interleaver->stays_whole[root->parameter];
        *stays_whole |= lets_escape(&interleaver->provenance, node, i);
        if (ir_has(node, IR_ACCESSES)) {
            *stays_whole |= (*size && *size != node->access.size) ||
                            !is_at_whole_element(&interleaver->alignments, node);
            *size = node->access.size;
        }
        *size = *stays_whole ? 0 : *size;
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
    case IR_ENQUEUED_SIZE:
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

/* Of the buffer that the pointer is in, if that is interleaved; otherwise 0. */
static unsigned element_size(const struct interleaver *interleaver, const struct ir_object *root) {
    return is_swept(interleaver, root) ? interleaver->element_sizes[root->parameter] : 0;
}

/* In an interleaved buffer a set starts at its own column. Local memory and other buffers have one
 * whole copy after another. */
static struct ir_node *move_to_own_start(struct ir_builder *builder,
                                         const struct interleaver *interleaver,
                                         struct ir_node *address) {
    struct ir_object *object = address->object;
    struct ir_node *size;
    if (element_size(interleaver, object))
        size = ir_constant(builder, IR_I32, element_size(interleaver, object));
    else if (is_swept(interleaver, object))
        size = LAYOUT(set_sizes, object->parameter);
    else if (object->kind == IR_LOCAL_VARIABLE || object->kind == IR_LOCAL_ARGUMENT)
        size = LAYOUT(local_memory_size, 0);
    else
        return address;
    return ir_offset(builder, ir_address(builder, object),
                     ir_binary(builder, IR_MULTIPLY, new_id(builder, 0), size));
}

static struct ir_node *rewrite(struct ir_builder *builder, struct ir_node *node, void *state) {
    const struct interleaver *interleaver = state;
    if (node->opcode == IR_QUERY && node->query.kind != IR_PE_ID)
        return ir_convert(builder, IR_CONVERT_UNSIGNED, IR_I64,
                          ir_bounded(answer(builder, interleaver, node->query),
                                     COMPACT_LIMIT + KERNEL_MAX_GROUP_SIZE));
    if (node->opcode == IR_ADDRESS)
        return move_to_own_start(builder, interleaver, node);
    if (node->opcode == IR_OFFSET &&
        element_size(interleaver, root_of(&interleaver->provenance, node)))
        node->operands[1] =
            ir_immediate(builder, IR_MULTIPLY, node->operands[1], interleaver->plan->width);
    return node;
}

void interleave_sets(struct ir_kernel *kernel, struct pass_context *context) {
    size_t count = kernel->signature->parameter_count;
    struct interleaver interleaver = {
        kernel->signature,
        context->set_plan,
        ir_new_object(kernel, (struct ir_object){.kind = IR_ARGUMENT_BLOCK, .name = "layout"}),
        find_provenance(kernel),
        find_alignments(kernel),
        context->interleaving = arena_array(context->lasting, count, 1),
        arena_array(kernel->scratch, count, sizeof(bool)),
    };
    ir_walk(&kernel->body, examine_uses, &interleaver);
    rewrite_list(kernel, &kernel->body, rewrite, &interleaver);
}
