#include "compiler/ir/rewrite.h"

struct rewriter {
    struct ir_builder builder;
    rewrite_rule *rule;
    void *state;
    struct ir_node **replacements;
};

static void rewrite(struct rewriter *rewriter, struct ir_list *list) {
    struct ir_node *next = list->first;
    *list = (struct ir_list){0};
    while (next) {
        struct ir_node *node = next;
        next = node->next;
        for (unsigned i = 0; i < IR_MAX_OPERANDS; i++) {
            const struct ir_node *operand = node->operands[i];
            if (operand && !ir_is_constant(operand) && rewriter->replacements[operand->id])
                node->operands[i] = rewriter->replacements[operand->id];
        }
        if (ir_has(node, IR_NESTS)) {
            rewrite(rewriter, &node->body);
            rewrite(rewriter, &node->otherwise);
        }
        rewriter->builder.list = list;
        rewriter->builder.position = node->position;
        struct ir_node *result = rewriter->rule(&rewriter->builder, node, rewriter->state);
        if (result == node)
            ir_append(list, node);
        else
            rewriter->replacements[node->id] = result;
    }
}

void rewrite_list(struct ir_kernel *kernel, struct ir_list *list, rewrite_rule *rule, void *state) {
    struct rewriter rewriter = {
        {.kernel = kernel}, rule, state, TABLE(kernel, node_count, struct ir_node *)};
    rewrite(&rewriter, list);
}

void splice_list(struct ir_list *list, struct ir_list *source) {
    if (!source->first)
        return;
    if (list->last)
        list->last->next = source->first;
    else
        list->first = source->first;
    list->last = source->last;
    *source = (struct ir_list){0};
}

static void count_node(struct ir_node *node, void *count) {
    (void)node;
    ++*(size_t *)count;
}

size_t count_nodes(const struct ir_list *list) {
    size_t count = 0;
    ir_walk(list, count_node, &count);
    return count;
}

bool contains_opcode(const struct ir_list *list, enum ir_opcode opcode) {
    for (const struct ir_node *node = list->first; node; node = node->next)
        if (node->opcode == opcode ||
            (ir_has(node, IR_NESTS) &&
             (contains_opcode(&node->body, opcode) || contains_opcode(&node->otherwise, opcode))))
            return true;
    return false;
}

struct ir_object *constant_place(const struct ir_node *pointer, uint64_t *offset) {
    *offset = 0;
    for (; pointer->opcode == IR_OFFSET; pointer = pointer->operands[0]) {
        if (!ir_is_constant(pointer->operands[1]))
            return NULL;
        *offset += pointer->operands[1]->bits;
    }
    return pointer->opcode == IR_ADDRESS ? pointer->object : NULL;
}

bool can_speculate(const struct ir_node *node) {
    if (node->opcode != IR_LOAD)
        return ir_has(node, IR_PURE);
    uint64_t offset;
    const struct ir_object *object = constant_place(node->operands[IR_BASE], &offset);
    return object && object->kind == IR_ARGUMENT_BLOCK && !node->operands[IR_VARYING_OFFSET];
}
