/* Moves each node that can be speculated to just before the outermost loop that none of its
 * operands is computed in. */
#include "compiler/passes/passes.h"

struct hoister {
    unsigned *depths;       /* by node: how many loops enclose it */
    struct ir_list **lists; /* by depth: the list that the loop one deeper will be added to */
};

static unsigned needed_depth(const struct hoister *hoister, const struct ir_node *node) {
    unsigned depth = 0;
    for (unsigned i = 0; i < ir_opcodes[node->opcode].operand_count; i++) {
        const struct ir_node *operand = node->operands[i];
        if (operand && !ir_is_constant(operand))
            depth = (unsigned)larger_of(depth, hoister->depths[operand->id]);
    }
    return depth;
}

static void hoist_list(struct hoister *hoister, struct ir_list *list, unsigned depth) {
    struct ir_node *next = list->first;
    *list = (struct ir_list){0};
    while (next) {
        struct ir_node *node = next;
        next = node->next;
        if (node->opcode == IR_LOOP)
            hoister->lists[depth] = list;
        if (ir_has(node, IR_NESTS)) {
            hoist_list(hoister, &node->body, depth + (node->opcode == IR_LOOP));
            hoist_list(hoister, &node->otherwise, depth);
        }
        unsigned needed = can_speculate(node) ? needed_depth(hoister, node) : depth;
        hoister->depths[node->id] = needed;
        ir_append(needed < depth ? hoister->lists[needed] : list, node);
    }
}

void hoist_invariants(struct ir_kernel *kernel, struct pass_context *context) {
    (void)context;
    struct hoister hoister = {TABLE(kernel, node_count, unsigned),
                              TABLE(kernel, node_count, struct ir_list *)};
    hoist_list(&hoister, &kernel->body, 0);
}
