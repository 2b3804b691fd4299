/* Rewrites each address as a root pointer plus a 32-bit offset.
 *
 * In a compact launch every valid offset fits in 32 signed bits, so computing it modulo 2^32 gives
 * the exact value, whatever mixture of int, uint and size_t the kernel used and however its parts
 * wrapped. That is what lets `a[i - 1]` be a contiguous load for any type of `i`.
 *
 * A pointer variable that always points into one object gets a second variable for its offset.
 * Only accesses use that. A pointer that is compared, subtracted or stored may lie far outside its
 * object, so it keeps all its bits. Whichever of the two nothing needs is dead code. */
#include "compiler/analysis/provenance.h"
#include "compiler/ir/fold.h"
#include "compiler/passes/passes.h"

/* A pointer that is moved on in statement after statement is a long chain of OFFSETs. Each access
 * would add up all of it again, so every so many links the sum is kept. */
enum { LONGEST_CHAIN = 16 };

struct chain_link {
    unsigned length;            /* back to the root or the last sum */
    struct ir_node *root, *sum; /* or NULL */
};

struct splitter {
    struct provenance provenance;
    struct chain_link *links;     /* by node */
    struct ir_variable **offsets; /* by pointer variable that has a root */
};

static struct chain_link link_of(const struct splitter *splitter, const struct ir_node *pointer) {
    return ir_is_constant(pointer) ? (struct chain_link){0} : splitter->links[pointer->id];
}

/* Moves `*pointer` back to its root, and returns the distance. */
static struct ir_node *take_offset(struct ir_builder *builder, const struct splitter *splitter,
                                   struct ir_node **pointer) {
    struct ir_node *sum = ir_constant(builder, IR_I32, 0);
    for (; !link_of(splitter, *pointer).sum; *pointer = (*pointer)->operands[0]) {
        if ((*pointer)->opcode != IR_OFFSET)
            return sum;
        sum = ir_binary(builder, IR_ADD, sum,
                        ir_convert(builder, IR_CONVERT, IR_I32, (*pointer)->operands[1]));
    }
    struct chain_link link = link_of(splitter, *pointer);
    *pointer = link.root;
    return ir_binary(builder, IR_ADD, sum, link.sum);
}

static struct ir_node *offset_of(struct ir_builder *builder, const struct splitter *splitter,
                                 struct ir_node *pointer) {
    return take_offset(builder, splitter, &pointer);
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

static void split_variable(struct ir_builder *builder, struct splitter *splitter,
                           const struct ir_node *node) {
    struct ir_object *root = splitter->provenance.of_variable[node->variable->id].root;
    struct ir_variable **offset = &splitter->offsets[node->variable->id];
    if (!root)
        return;
    if (node->opcode == IR_DECLARE) {
        *offset = ir_declare_companion(builder, node->variable, IR_I32);
    } else if (node->opcode == IR_SET) {
        ir_set(builder, *offset, offset_of(builder, splitter, node->operands[0]));
    } else {
        splitter->links[node->id].root = ir_address(builder, root);
        splitter->links[node->id].sum = ir_get(builder, *offset);
    }
}

static void split_select(struct ir_builder *builder, struct splitter *splitter,
                         const struct ir_node *select) {
    struct ir_node *a = offset_of(builder, splitter, select->operands[1]);
    struct ir_node *b = offset_of(builder, splitter, select->operands[2]);
    struct chain_link *link = &splitter->links[select->id];
    link->root = ir_address(builder, root_of(&splitter->provenance, select));
    link->sum = ir_ternary(builder, IR_SELECT, select->operands[0], a, b);
}

static struct ir_node *split_node(struct ir_builder *builder, struct ir_node *node, void *state) {
    struct splitter *splitter = state;
    if (node->opcode == IR_OFFSET)
        extend_chain(builder, splitter, node);
    if (ir_names_variable(node))
        split_variable(builder, splitter, node);
    if (node->opcode == IR_SELECT && root_of(&splitter->provenance, node))
        split_select(builder, splitter, node);
    if (ir_has(node, IR_ACCESSES) && !can_speculate(node))
        node->operands[IR_VARYING_OFFSET] =
            take_offset(builder, splitter, &node->operands[IR_BASE]);
    /* Launches are only compact if this holds. */
    if (node->opcode == IR_QUERY)
        ir_bounded(node, node->query.kind == IR_LOCAL_SIZE ? KERNEL_MAX_GROUP_SIZE
                                                           : COMPACT_LIMIT + KERNEL_MAX_GROUP_SIZE);
    return node;
}

void split_addresses(struct ir_kernel *kernel, struct pass_context *context) {
    (void)context;
    struct splitter splitter = {find_provenance(kernel),
                                TABLE(kernel, node_count, struct chain_link),
                                TABLE(kernel, variable_count, struct ir_variable *)};
    rewrite_list(kernel, &kernel->body, split_node, &splitter);
}
