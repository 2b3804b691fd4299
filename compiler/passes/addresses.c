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

/* The object that a pointer points into. Zeroed, it stands for "no value seen so far". */
struct root {
    struct ir_object *object;
    bool is_unknown;
};

struct splitter {
    struct root *of_node, *of_variable;
    bool has_changed;
};

static struct root join_roots(struct root a, struct root b) {
    if (a.is_unknown || b.is_unknown || (a.object && b.object && a.object != b.object))
        return (struct root){.is_unknown = true};
    return a.object ? a : b;
}

static struct root root_of(const struct splitter *splitter, const struct ir_node *node) {
    return ir_is_constant(node) ? (struct root){.is_unknown = true} : splitter->of_node[node->id];
}

static struct root derive_root(const struct splitter *splitter, const struct ir_node *node) {
    switch (node->opcode) {
    case IR_ADDRESS: return (struct root){.object = node->object};
    case IR_OFFSET: return root_of(splitter, node->operands[0]);
    case IR_GET: return splitter->of_variable[node->variable->id];
    case IR_SELECT:
        return join_roots(root_of(splitter, node->operands[1]),
                          root_of(splitter, node->operands[2]));
    default: return (struct root){.is_unknown = true};
    }
}

static void find_roots(struct ir_node *node, void *state) {
    struct splitter *splitter = state;
    if (node->type == IR_POINTER)
        splitter->of_node[node->id] = derive_root(splitter, node);
    if (node->opcode != IR_SET || node->variable->type != IR_POINTER)
        return;
    struct root *root = &splitter->of_variable[node->variable->id];
    struct root joined = join_roots(*root, root_of(splitter, node->operands[0]));
    splitter->has_changed |= joined.object != root->object || joined.is_unknown != root->is_unknown;
    *root = joined;
}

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
                                      const struct splitter *splitter) {
    struct ir_object *object = splitter->of_variable[node->variable->id].object;
    if (!object)
        return node;
    node->variable->type = IR_I32;
    if (node->opcode == IR_GET)
        return pointer_into(builder, object, ir_get(builder, node->variable));
    node->operands[0] = take_offset(builder, &node->operands[0]);
    return node;
}

static struct ir_node *split_node(struct ir_builder *builder, struct ir_node *node, void *state) {
    const struct splitter *splitter = state;
    if (node->opcode == IR_GET || node->opcode == IR_SET)
        return split_variable(builder, node, splitter);
    if (node->opcode == IR_SELECT && splitter->of_node[node->id].object) {
        struct ir_node *a = take_offset(builder, &node->operands[1]);
        struct ir_node *b = take_offset(builder, &node->operands[2]);
        return pointer_into(builder, splitter->of_node[node->id].object,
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
    struct splitter splitter = {TABLE(kernel, node_count, struct root),
                                TABLE(kernel, variable_count, struct root), true};
    while (splitter.has_changed) {
        splitter.has_changed = false;
        ir_walk(&kernel->body, find_roots, &splitter);
    }
    rewrite_list(kernel, &kernel->body, split_node, &splitter);
}
