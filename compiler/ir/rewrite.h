/* What analyses and passes share: replacing nodes one by one, and small questions about the IR. */
#ifndef MANYCL_COMPILER_IR_REWRITE_H
#define MANYCL_COMPILER_IR_REWRITE_H

#include "compiler/ir/builder.h"

/* Sees a node whose operands are already replaced, and may build others to go before it.
 * Returns the node to keep it, another value to replace it, or NULL to drop it. */
typedef struct ir_node *rewrite_rule(struct ir_builder *builder, struct ir_node *node, void *state);

/* Applies the rule to each node of `list`, in order, and to a construct after its contents. */
void rewrite_list(struct ir_kernel *kernel, struct ir_list *list, rewrite_rule *rule, void *state);

/* A zeroed table with an element for each node, variable, object or function. */
#define TABLE(kernel, count, type)                                                                 \
    ((type *)arena_array((kernel)->scratch, (kernel)->count, sizeof(type)))

/* Moves all of `source` to the end of `list`. */
void splice_list(struct ir_list *list, struct ir_list *source);

size_t count_nodes(const struct ir_list *list);

/* Nested lists included. */
bool contains_opcode(const struct ir_list *list, enum ir_opcode opcode);

/* The object that a pointer is a constant distance from, or NULL. */
struct ir_object *constant_place(const struct ir_node *pointer, uint64_t *offset);

/* The private object whose address this node is, or NULL. */
static inline struct ir_object *private_object(const struct ir_node *node) {
    bool is_private = node->opcode == IR_ADDRESS && node->object->kind == IR_PRIVATE_VARIABLE;
    return is_private ? node->object : NULL;
}

/* Whether the node may be computed where the kernel did not ask for it. */
bool can_speculate(const struct ir_node *node);

#endif
