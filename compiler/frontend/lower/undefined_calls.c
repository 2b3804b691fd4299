/* Calls to functions that no unit defines. Other compilers drop dead code before they link, so such
 * a call is an error only if it is still in reach once constants are folded. */
#include "compiler/frontend/lower/lowering.h"
#include "compiler/ir/rewrite.h"

struct place lower_undefined_call(struct lowering *lowering, const struct expression *call) {
    struct undefined_calls *undefined = lowering->undefined_calls;
    if (undefined) {
        /* No real call is to the entry, so this can serve as a mark. */
        ir_function(&lowering->builder, IR_CALL, 0)->bits = undefined->count;
        ARENA_PUSH(lowering->arena, undefined->calls, undefined->count, call);
    }
    if (is_void(call->type))
        return (struct place){.type = call->type};
    struct place result = new_temporary(lowering, "undefined", call->type);
    copy_place(lowering, &result, NULL);
    if (is_aggregate(call->type))
        return result;
    return (struct place){.type = call->type, .values = read_place(lowering, &result).parts};
}

struct search {
    bool *is_left;   /* by BLOCK or LOOP: a break from it is in reach */
    bool *is_called; /* by function */
    const struct ir_node *mark;
};

static bool reaches_end(struct search *search, const struct ir_list *list);

static bool gets_past(struct search *search, const struct ir_node *node) {
    const struct ir_node *condition = node->operands[0];
    switch (node->opcode) {
    case IR_IF:
        if (ir_is_constant(condition))
            return reaches_end(search, condition->bits ? &node->body : &node->otherwise);
        return reaches_end(search, &node->body) + reaches_end(search, &node->otherwise) > 0;
    case IR_BLOCK: return reaches_end(search, &node->body) || search->is_left[node->id];
    case IR_LOOP: reaches_end(search, &node->body); return search->is_left[node->id];
    case IR_BREAK: search->is_left[node->target->id] = true; return false;
    case IR_FUNCTION:
        if (node->function == 0 || search->is_called[node->function])
            reaches_end(search, &node->body);
        return true;
    case IR_CALL:
        search->is_called[node->function] = true;
        if (node->function == 0 && !search->mark)
            search->mark = node;
        return true;
    default: return true;
    }
}

static bool reaches_end(struct search *search, const struct ir_list *list) {
    for (const struct ir_node *node = list->first; node; node = node->next)
        if (!gets_past(search, node))
            return false;
    return true;
}

const struct expression *find_undefined_call(struct arena *arena, const struct linkage *linkage,
                                             size_t index) {
    struct undefined_calls undefined = {0};
    const struct ir_kernel *kernel = lower_whole_kernel(arena, linkage, index, &undefined, NULL);
    struct search search = {TABLE(kernel, node_count, bool), TABLE(kernel, function_count, bool),
                            NULL};
    reaches_end(&search, &kernel->body);
    return search.mark ? undefined.calls[search.mark->bits] : NULL;
}
