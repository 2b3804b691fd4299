/* Rewrites each address as a root pointer plus a 32-bit offset.
 *
 * In a compact launch every valid offset fits in 32 signed bits, so computing it modulo 2^32 gives
 * the exact value, whatever mixture of int, uint and size_t the kernel used and however its parts
 * wrapped. That is what lets `a[i - 1]` be a contiguous load for any type of `i`.
 *
 * A pointer variable that always points into one object becomes an offset from it. */
#include "compiler/ir/fold.h"
#include "compiler/passes/passes.h"
#include "compiler/passes/rewrite.h"
#include "compiler/passes/roots.h"

/* Strips the OFFSETs from `*pointer` and returns their sum. */
static struct ir_node *take_offset(struct ir_builder *builder, struct ir_node **pointer) {
    struct ir_node *sum = ir_constant(builder, IR_I32, 0);
    for (; (*pointer)->opcode == IR_OFFSET; *pointer = (*pointer)->operands[0])
        sum = ir_binary(builder, IR_ADD, sum,
                        ir_convert(builder, IR_CONVERT, IR_I32, (*pointer)->operands[1]));
    return sum;
}

static struct ir_node *pointer_into(struct ir_builder *builder, struct ir_object *object,
                                    struct ir_node *offset) {
    return ir_binary(builder, IR_OFFSET, ir_address(builder, object),
                     ir_convert(builder, IR_CONVERT, IR_I64, offset));
}

static struct ir_node *split_variable(struct ir_builder *builder, struct ir_node *node,
                                      const struct roots *roots) {
    struct ir_object *object = roots->of_variable[node->variable->id].object;
    if (!object)
        return node;
    node->variable->type = IR_I32;
    if (node->opcode == IR_GET)
        return pointer_into(builder, object, ir_get(builder, node->variable));
    node->operands[0] = take_offset(builder, &node->operands[0]);
    return node;
}

static struct ir_node *split_node(struct ir_builder *builder, struct ir_node *node, void *state) {
    const struct roots *roots = state;
    if (node->opcode == IR_GET || node->opcode == IR_SET)
        return split_variable(builder, node, roots);
    if (node->opcode == IR_SELECT && roots->of_node[node->id].object) {
        struct ir_node *a = take_offset(builder, &node->operands[1]);
        struct ir_node *b = take_offset(builder, &node->operands[2]);
        return pointer_into(builder, roots->of_node[node->id].object,
                            ir_ternary(builder, IR_SELECT, node->operands[0], a, b));
    }
    if (ir_has(node, IR_ACCESSES) && !can_speculate(node))
        node->operands[IR_VARYING_OFFSET] = take_offset(builder, &node->operands[IR_BASE]);
    /* Launches are only compact if this holds. */
    if (node->opcode == IR_QUERY)
        ir_bounded(node, node->query.kind == IR_LOCAL_SIZE ? KERNEL_MAX_GROUP_SIZE
                                                           : COMPACT_LIMIT + KERNEL_MAX_GROUP_SIZE);
    return node;
}

void split_addresses(struct ir_kernel *kernel) {
    struct roots roots = find_pointer_roots(kernel);
    rewrite_list(kernel, &kernel->body, split_node, &roots);
}
