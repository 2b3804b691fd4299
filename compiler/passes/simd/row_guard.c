#include "compiler/passes/simd/row_guard.h"

#include "compiler/ir/rewrite.h"

enum { DEEPEST_EXPRESSION = 6 };

static bool is_same_along_row(const struct ir_node *node, unsigned depth) {
    if (node->opcode == IR_QUERY)
        return node->query.kind >= IR_GLOBAL_ID && node->query.kind <= IR_GLOBAL_OFFSET &&
               (node->query.dimension > 0 || node->query.kind >= IR_GLOBAL_SIZE);
    if (ir_is_constant(node))
        return true;
    if (depth == 0 || !can_speculate(node))
        return false;
    for (unsigned i = 0; i < IR_MAX_OPERANDS; i++)
        if (node->operands[i] && !is_same_along_row(node->operands[i], depth - 1))
            return false;
    return true;
}

/* In a compact launch it fits an int. */
static bool is_column(const struct ir_node *node) {
    if (ir_is_integer(node->type) &&
        (node->opcode == IR_CONVERT || node->opcode == IR_CONVERT_UNSIGNED))
        return is_column(node->operands[0]);
    return node->opcode == IR_QUERY && node->query.kind == IR_GLOBAL_ID &&
           node->query.dimension == 0;
}

static bool stays_false(const struct ir_node *test, bool is_negated) {
    bool is_order = test->opcode == IR_LESS || test->opcode == IR_LESS_UNSIGNED;
    if (is_order && is_column(test->operands[is_negated]))
        return is_same_along_row(test->operands[!is_negated], DEEPEST_EXPRESSION);
    return is_same_along_row(test, DEEPEST_EXPRESSION);
}

static struct ir_node *copy(struct ir_builder *builder, struct ir_node *node,
                            struct ir_node *answers[][3]) {
    if (!node || ir_is_constant(node))
        return node;
    if (node->opcode == IR_QUERY)
        return answers[node->query.kind][node->query.dimension];
    struct ir_node pattern = *node;
    for (unsigned i = 0; i < IR_MAX_OPERANDS; i++)
        pattern.operands[i] = copy(builder, node->operands[i], answers);
    return ir_build(builder, &pattern);
}

/* Those of the test's conjuncts that stay false. */
static struct ir_node *lasting_part(struct ir_builder *builder, struct ir_node *test,
                                    bool is_negated, unsigned depth, struct ir_node *answers[][3]) {
    struct ir_node *const *parts = test->operands;
    if (test->opcode == IR_NOT && depth > 0)
        return lasting_part(builder, parts[0], !is_negated, depth - 1, answers);
    if (test->opcode == (is_negated ? IR_OR : IR_AND) && depth > 0) {
        struct ir_node *first = lasting_part(builder, parts[0], is_negated, depth - 1, answers);
        return ir_binary(builder, IR_AND, first,
                         lasting_part(builder, parts[1], is_negated, depth - 1, answers));
    }
    if (!stays_false(test, is_negated))
        return ir_constant(builder, IR_BOOL, 1);
    test = copy(builder, test, answers);
    return is_negated ? ir_unary(builder, IR_NOT, test) : test;
}

struct ir_node *build_row_guard(struct ir_builder *builder, const struct ir_list *body,
                                struct ir_node *answers[][3]) {
    const struct ir_node *node = body->first;
    while (node && !ir_has(node, IR_EFFECT) && !ir_has(node, IR_NESTS))
        node = node->next;
    if (!node || node->next || node->opcode != IR_IF || (node->body.first && node->otherwise.first))
        return ir_constant(builder, IR_BOOL, 1);
    return lasting_part(builder, node->operands[0], !node->body.first, DEEPEST_EXPRESSION, answers);
}
