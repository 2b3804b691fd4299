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

/* A pointer that is moved on in statement after statement is a long chain of OFFSETs. Each access
 * would add up all of it again, so every so many links the sum is kept. */
enum { LONGEST_CHAIN = 16 };

struct chain_link {
    unsigned length;            /* back to the root or the last sum */
    struct ir_node *root, *sum; /* or NULL */
};

struct splitter {
    struct roots roots;
    struct chain_link *links; /* by node, of those there were at first */
    uint32_t link_count;
};

static struct chain_link link_of(const struct splitter *splitter, const struct ir_node *pointer) {
    bool is_known = pointer->opcode == IR_OFFSET && pointer->id < splitter->link_count;
    return is_known ? splitter->links[pointer->id] : (struct chain_link){0};
}

/* Strips the OFFSETs from `*pointer` and returns their sum. */
static struct ir_node *take_offset(struct ir_builder *builder, const struct splitter *splitter,
                                   struct ir_node **pointer) {
    struct ir_node *sum = ir_constant(builder, IR_I32, 0);
    while ((*pointer)->opcode == IR_OFFSET) {
        struct chain_link link = link_of(splitter, *pointer);
        sum = ir_binary(
            builder, IR_ADD, sum,
            link.sum ? link.sum : ir_convert(builder, IR_CONVERT, IR_I32, (*pointer)->operands[1]));
        *pointer = link.sum ? link.root : (*pointer)->operands[0];
    }
    return sum;
}

static void extend_chain(struct ir_builder *builder, struct splitter *splitter,
                         struct ir_node *offset) {
    struct chain_link link = {.length = link_of(splitter, offset->operands[0]).length + 1};
    if (link.length == LONGEST_CHAIN) {
        link = (struct chain_link){.root = offset};
        link.sum = take_offset(builder, splitter, &link.root);
    }
    splitter->links[offset->id] = link;
}

static struct ir_node *pointer_into(struct ir_builder *builder, struct ir_object *object,
                                    struct ir_node *offset) {
    return ir_binary(builder, IR_OFFSET, ir_address(builder, object),
                     ir_convert(builder, IR_CONVERT, IR_I64, offset));
}

static struct ir_node *split_variable(struct ir_builder *builder, struct ir_node *node,
                                      const struct splitter *splitter) {
    struct ir_object *object = splitter->roots.of_variable[node->variable->id].object;
    if (!object)
        return node;
    node->variable->type = IR_I32;
    if (node->opcode == IR_GET)
        return pointer_into(builder, object, ir_get(builder, node->variable));
    node->operands[0] = take_offset(builder, splitter, &node->operands[0]);
    return node;
}

static struct ir_node *split_node(struct ir_builder *builder, struct ir_node *node, void *state) {
    struct splitter *splitter = state;
    if (node->opcode == IR_OFFSET)
        extend_chain(builder, splitter, node);
    if (node->opcode == IR_GET || node->opcode == IR_SET)
        return split_variable(builder, node, splitter);
    if (node->opcode == IR_SELECT && splitter->roots.of_node[node->id].object) {
        struct ir_node *a = take_offset(builder, splitter, &node->operands[1]);
        struct ir_node *b = take_offset(builder, splitter, &node->operands[2]);
        return pointer_into(builder, splitter->roots.of_node[node->id].object,
                            ir_ternary(builder, IR_SELECT, node->operands[0], a, b));
    }
    if (ir_has(node, IR_ACCESSES) && !can_speculate(node))
        node->operands[IR_VARYING_OFFSET] =
            take_offset(builder, splitter, &node->operands[IR_BASE]);
    /* Launches are only compact if this holds. */
    if (node->opcode == IR_QUERY)
        ir_bounded(node, node->query.kind == IR_LOCAL_SIZE ? KERNEL_MAX_GROUP_SIZE
                                                           : COMPACT_LIMIT + KERNEL_MAX_GROUP_SIZE);
    return node;
}

void split_addresses(struct ir_kernel *kernel) {
    struct splitter splitter = {find_pointer_roots(kernel),
                                TABLE(kernel, node_count, struct chain_link), kernel->node_count};
    rewrite_list(kernel, &kernel->body, split_node, &splitter);
}
