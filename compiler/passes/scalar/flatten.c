/* Turns  BLOCK { A; if (c) { B; break } C }  into  BLOCK { A; if (c) { B } else { C } }.
 *
 * That is the shape of an early `return` and of `continue`. As an IF it needs no mask of lanes
 * that have left, and may become a select. */
#include "compiler/passes/passes.h"

/* A long run of early exits would otherwise nest as deep as it is long, and so would a long
 * chain of calls that each have some. */
enum { MOST_NESTING = 24, MOST_EXITS = 100, DEEPEST_BLOCK = 256 };

static bool leaves(const struct ir_list *list, const struct ir_node *block) {
    return ir_ends_in_break(list) && list->last->target == block;
}

static void drop_last(struct ir_list *list) {
    struct ir_node *previous = NULL;
    for (struct ir_node *node = list->first; node != list->last; node = node->next)
        previous = node;
    list->last = previous;
    if (previous)
        previous->next = NULL;
    else
        list->first = NULL;
}

static bool is_exit(const struct ir_node *node, const struct ir_node *block) {
    return node->opcode == IR_IF && (leaves(&node->body, block) || leaves(&node->otherwise, block));
}

/* With more exits than the rounds of passes can nest the block stays anyway, and each level
 * would cost a copy of every variable that it sets. */
static bool has_few_exits(const struct ir_node *block) {
    unsigned count = 0;
    for (const struct ir_node *node = block->body.first; node; node = node->next)
        count += is_exit(node, block);
    return count <= MOST_EXITS;
}

/* If one arm of `node` leaves the block, moves the rest of the list into the other. */
static bool absorb_rest(struct ir_list *list, struct ir_node *node, const struct ir_node *block) {
    if (!is_exit(node, block))
        return false;
    struct ir_list *other = leaves(&node->body, block) ? &node->otherwise : &node->body;
    struct ir_list rest = {node->next, list->last};
    node->next = NULL;
    list->last = node;
    if (!ir_ends_in_break(other))
        splice_list(other, &rest);
    return true;
}

/* The end of `list` is also the end of `block`. */
static void flatten_tail(struct ir_list *list, const struct ir_node *block, unsigned nesting) {
    if (leaves(list, block))
        drop_last(list);
    if (nesting == MOST_NESTING)
        return;
    struct ir_node *node = list->first;
    while (node && node->next && !absorb_rest(list, node, block))
        node = node->next;
    if (!node || (node->opcode != IR_IF && node->opcode != IR_BLOCK))
        return;
    flatten_tail(&node->body, block, nesting + 1);
    flatten_tail(&node->otherwise, block, nesting + 1);
}

static void flatten_list(const struct ir_list *list, unsigned depth) {
    for (struct ir_node *node = list->first; node && depth < DEEPEST_BLOCK; node = node->next) {
        if (node->opcode == IR_BLOCK && has_few_exits(node))
            flatten_tail(&node->body, node, 0);
        if (ir_has(node, IR_NESTS)) {
            flatten_list(&node->body, depth + 1);
            flatten_list(&node->otherwise, depth + 1);
        }
    }
}

void flatten_blocks(struct ir_kernel *kernel, struct pass_context *context) {
    (void)context;
    if (!kernel->signature->is_debugged) /* code must stay in its scope */
        flatten_list(&kernel->body, 0);
}
