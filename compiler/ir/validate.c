/* Checks the rules that ir.h states. A failure is a fault in the compiler, never in the kernel. */
#include "compiler/ir/forms.h"
#include "compiler/ir/rewrite.h"

struct validator {
    struct arena *arena;
    bool *visible;  /* by node: a value that may be used here, or an enclosing BLOCK or LOOP */
    bool *declared; /* by variable */
};

static const char *check_arithmetic(const struct ir_node *node) {
    struct ir_node *const *operands = node->operands;
    enum ir_type first = operands[0]->type;
    switch (node->opcode) {
    case IR_PRICE: return first == node->type ? NULL : "changes type";
    case IR_ANY:
    case IR_ALL: return first == IR_BOOL ? NULL : "needs a bool";
    case IR_IS_LOCAL:
    case IR_IS_PRIVATE: return first == IR_POINTER ? NULL : "needs a pointer";
    case IR_OFFSET:
        return first == IR_POINTER && operands[1]->type == IR_I64 ? NULL : "has wrong operands";
    case IR_REINTERPRET:
        return ir_type_size(first) == ir_type_size(node->type) ? NULL : "changes size";
    case IR_SELECT:
        if (operands[1]->type != node->type || operands[2]->type != node->type)
            return "has arms of different types";
        break;
    default:
        for (unsigned i = 1; i < ir_opcodes[node->opcode].operand_count; i++)
            if (operands[i]->type != first)
                return "has operands of different types";
    }
    bool may_be_replaced = node->opcode == IR_MULTIPLY_ADD || ir_has(node, IR_LIBRARY);
    bool has_form = ir_form_of(node) || (may_be_replaced && ir_is_float(first));
    return has_form ? NULL : "is not defined for its types";
}

static const char *check_access(const struct ir_node *node) {
    const struct ir_node *base = node->operands[IR_BASE], *value = node->operands[IR_VALUE];
    if (!base || base->type != IR_POINTER)
        return "needs a pointer";
    if (node->opcode != IR_LOAD && !value)
        return "needs a value";
    enum ir_type type = value ? value->type : node->type;
    bool is_narrow = type == IR_I32 && node->access.size >= 1 && node->access.size < 4;
    if (type == IR_BOOL || (!is_narrow && node->access.size != ir_type_size(type)))
        return "has a size that does not suit its type";
    return NULL;
}

static const char *check_node(const struct validator *validator, const struct ir_node *node) {
    unsigned count = ir_opcodes[node->opcode].operand_count;
    for (unsigned i = 0; i < count; i++) {
        const struct ir_node *operand = node->operands[i];
        if (!operand && count != IR_MAX_OPERANDS)
            return "lacks an operand";
        if (operand && !ir_is_constant(operand) && !validator->visible[operand->id])
            return "uses a value that is not in scope";
    }
    switch (node->opcode) {
    case IR_BREAK:
        if (node->next)
            return "is not last in its list";
        return validator->visible[node->target->id] ? NULL : "is outside its target";
    case IR_IF: return node->operands[0]->type == IR_BOOL ? NULL : "needs a bool";
    case IR_GET:
    case IR_SET:
        if (!validator->declared[node->variable->id])
            return "uses a variable that is not in scope";
        if ((node->opcode == IR_GET ? node : node->operands[0])->type != node->variable->type)
            return "differs in type from its variable";
        return NULL;
    default:
        if (ir_has(node, IR_ACCESSES))
            return check_access(node);
        return ir_has(node, IR_PURE) && count > 0 ? check_arithmetic(node) : NULL;
    }
}

static const char *check_list(struct validator *validator, const struct ir_list *list) {
    for (const struct ir_node *node = list->first; node; node = node->next) {
        const char *problem = check_node(validator, node);
        if (!problem && !node->next && list->last != node)
            problem = "ends a list that names another as its last";
        if (problem)
            return arena_format(validator->arena, "%%%u (%s, line %u) %s", node->id,
                                ir_opcodes[node->opcode].name, node->position.line, problem);
        validator->visible[node->id] = true;
        if (node->opcode == IR_DECLARE && node->variable)
            validator->declared[node->variable->id] = true;
        if (!ir_has(node, IR_NESTS))
            continue;
        problem = check_list(validator, &node->body);
        problem = problem ? problem : check_list(validator, &node->otherwise);
        if (problem)
            return problem;
        validator->visible[node->id] = node->type != IR_VOID;
    }
    for (const struct ir_node *node = list->first; node; node = node->next) {
        validator->visible[node->id] = false;
        if (node->opcode == IR_DECLARE && node->variable)
            validator->declared[node->variable->id] = false;
    }
    return NULL;
}

const char *ir_validate(const struct ir_kernel *kernel) {
    struct validator validator = {
        .arena = kernel->arena,
        .visible = TABLE(kernel, node_count, bool),
        .declared = TABLE(kernel, variable_count, bool),
    };
    return check_list(&validator, &kernel->body);
}
