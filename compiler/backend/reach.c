/* An access under the guard's own mask needs no more than its reach, and nor does a value that
 * only such nodes use. Users come after what they use, so one backward walk decides. */
#include "compiler/backend/reach.h"

#include "compiler/ir/rewrite.h"

struct finder {
    const struct ir_node **nodes;  /* by id */
    const struct ir_node **guards; /* by node: the ANY of the IF that it is directly in */
};

static void note_guards(struct ir_node *node, void *state) {
    struct finder *finder = state;
    finder->nodes[node->id] = node;
    const struct ir_node *test = node->opcode == IR_IF ? node->operands[0] : NULL;
    if (!test || test->opcode != IR_ANY || !test->operands[0]->is_wide)
        return;
    for (const struct ir_node *inner = node->body.first; inner; inner = inner->next)
        finder->guards[inner->id] = test;
}

const struct ir_node **find_reaches(const struct ir_kernel *kernel) {
    struct finder finder = {TABLE(kernel, node_count, const struct ir_node *),
                            TABLE(kernel, node_count, const struct ir_node *)};
    ir_walk(&kernel->body, note_guards, &finder);
    const struct ir_node **reaches = finder.guards;
    for (uint32_t id = kernel->node_count; id-- > 0;) {
        const struct ir_node *node = finder.nodes[id];
        bool is_under_mask = reaches[id] && node->operands[IR_MASK] == reaches[id]->operands[0];
        if (!is_under_mask && !(ir_has(node, IR_PURE) && node->is_wide))
            reaches[id] = NULL;
        for (unsigned i = 0; i < ir_opcodes[node->opcode].operand_count; i++) {
            const struct ir_node *operand = node->operands[i];
            if (operand && operand->is_wide && reaches[operand->id] != reaches[id] &&
                ir_has(operand, IR_PURE))
                reaches[operand->id] = NULL;
        }
    }
    return reaches;
}
