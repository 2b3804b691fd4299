/* Lowers expressions to values. */
#include "compiler/frontend/lower/lowering.h"

/* An operand that && || or ?: might skip is evaluated anyway if it costs no more than this. */
enum { SPECULATION_BUDGET = 16 };

struct ir_node *lower_scalar(struct lowering *lowering, const struct expression *expression) {
    return lower_value(lowering, expression).parts[0];
}

static struct value lower_vector(struct lowering *lowering, const struct expression *vector) {
    struct value result = new_value(lowering, vector->type->width);
    unsigned filled = 0;
    for (size_t i = 0; i < vector->count; i++) {
        struct value part = lower_value(lowering, vector->list[i]);
        for (unsigned j = 0; j < part.width; j++)
            result.parts[filled++] = part.parts[j];
    }
    while (filled < result.width)
        result.parts[filled++] = ir_constant(&lowering->builder, ir_type_of(vector->type), 0);
    return result;
}

struct place lower_branches(struct lowering *lowering, const struct expression *choice,
                            struct ir_node *condition) {
    struct place result = {0};
    if (!is_void(choice->type))
        result = new_temporary(lowering, "choice", choice->type);
    struct ir_node *branch = ir_if(&lowering->builder, condition);
    for (int is_second = 0; is_second < 2; is_second++) {
        const struct expression *chosen = is_second ? choice->third : choice->right;
        struct ir_list *outer = build_in(lowering, is_second ? &branch->otherwise : &branch->body);
        if (result.type)
            lower_into(lowering, &result, chosen);
        else
            lower_value(lowering, chosen);
        build_in(lowering, outer);
    }
    return result;
}

static struct value select_values(struct lowering *lowering, const struct expression *choice,
                                  struct value condition) {
    struct ir_builder *builder = &lowering->builder;
    struct value first = lower_value(lowering, choice->right);
    struct value second = lower_value(lowering, choice->third);
    struct value result = new_value(lowering, first.width);
    set_position(lowering, choice->at);
    for (unsigned i = 0; i < result.width; i++) {
        struct ir_node *holds = condition.parts[0];
        if (condition.width > 1) {
            const struct type *type = choice->left->type;
            uint64_t top_bit = 1ULL << (8 * element_size(type) - 1);
            holds =
                is_signed(type)
                    ? ir_immediate(builder, IR_LESS, condition.parts[i], 0)
                    : ir_immediate(builder, IR_NOT_EQUAL,
                                   ir_immediate(builder, IR_AND, condition.parts[i], top_bit), 0);
        }
        result.parts[i] = ir_ternary(builder, IR_SELECT, holds, first.parts[i], second.parts[i]);
    }
    return result;
}

static struct value lower_conditional(struct lowering *lowering, const struct expression *choice) {
    struct value condition = lower_value(lowering, choice->left);
    struct ir_node *holds = condition.parts[0];
    if (condition.width == 1 && ir_is_constant(holds))
        return lower_value(lowering, holds->bits ? choice->right : choice->third);
    bool is_cheap = choice->right->cost + choice->third->cost <= SPECULATION_BUDGET;
    if (!is_void(choice->type) && (condition.width > 1 || is_cheap))
        return select_values(lowering, choice, condition);
    struct place result = lower_branches(lowering, choice, holds);
    return result.type ? read_place(lowering, &result) : new_value(lowering, 0);
}

static struct value lower_assignment(struct lowering *lowering, const struct expression *assign) {
    struct value value = lower_value(lowering, assign->right);
    struct place place = lower_place(lowering, assign->left);
    set_position(lowering, assign->at);
    write_place(lowering, &place, value);
    return value;
}

static struct value lower_update(struct lowering *lowering, const struct expression *update) {
    struct value *operands = arena_array(lowering->arena, update->count + 1, sizeof *operands);
    for (size_t i = 0; i < update->count; i++)
        operands[i + 1] = lower_value(lowering, update->list[i]);
    struct place place = lower_place(lowering, update->left);
    set_position(lowering, update->at);
    operands[0] = read_place(lowering, &place);
    lowering->operands = operands;
    struct value value = lower_value(lowering, update->right);
    write_place(lowering, &place, value);
    return update->yields_old ? operands[0] : value;
}

static struct value lower_access(struct lowering *lowering, const struct expression *access) {
    struct place place = lower_place(lowering, access->left);
    set_position(lowering, access->at);
    if (access->kind == EXPRESSION_READ)
        return read_place(lowering, &place);
    /* An array in a struct value is private, wherever the struct was read from. */
    if (place.space != SPACE_PRIVATE && access->left->type->qualifiers.space == SPACE_PRIVATE) {
        struct place source = place;
        place = new_temporary(lowering, "temporary", access->left->type);
        copy_place(lowering, &place, &source);
    }
    return scalar_value(lowering, address_of_place(lowering, &place));
}

/* Any expression but a chained one (see tree.h): the leftmost operand of a chain. */
static struct value lower_unchained(struct lowering *lowering,
                                    const struct expression *expression) {
    const struct type *type = expression->type;
    if (is_aggregate(type)) {
        lower_place(lowering, expression);
        return new_value(lowering, 0);
    }
    switch (expression->kind) {
    case EXPRESSION_CONSTANT:
        return scalar_value(lowering,
                            ir_constant(&lowering->builder, ir_type_of(type), expression->bits));
    case EXPRESSION_VECTOR: return lower_vector(lowering, expression);
    case EXPRESSION_CONDITIONAL: return lower_conditional(lowering, expression);
    case EXPRESSION_ASSIGN: return lower_assignment(lowering, expression);
    case EXPRESSION_UPDATE: return lower_update(lowering, expression);
    case EXPRESSION_OPERAND:
        return lowering->operands ? lowering->operands[expression->bits] : new_value(lowering, 0);
    case EXPRESSION_STATEMENTS:
        lower_statement(lowering, expression->body);
        return new_value(lowering, 0);
    case EXPRESSION_CALL:
        return (struct value){lower_call(lowering, expression).values,
                              is_void(type) ? 0 : type->width};
    case EXPRESSION_BUILTIN: return lower_builtin(lowering, expression);
    case EXPRESSION_PRINTF: return lower_printf(lowering, expression);
    default: return lower_access(lowering, expression);
    }
}

static struct ir_node *lower_logical(struct lowering *lowering, const struct expression *logical,
                                     struct ir_node *left) {
    struct ir_builder *builder = &lowering->builder;
    bool is_and = logical->operation == TOKEN_AND;
    if (ir_is_constant(left))
        return (left->bits != 0) == is_and ? lower_scalar(lowering, logical->right) : left;
    if (logical->right->cost <= SPECULATION_BUDGET)
        return ir_binary(builder, is_and ? IR_AND : IR_OR, left,
                         lower_scalar(lowering, logical->right));
    struct ir_variable *result = ir_new_variable(builder->kernel, IR_BOOL, NULL);
    ir_declare(builder, result);
    ir_set(builder, result, left);
    struct ir_node *branch = ir_if(builder, is_and ? left : ir_unary(builder, IR_NOT, left));
    struct ir_list *outer = build_in(lowering, &branch->body);
    ir_set(builder, result, lower_scalar(lowering, logical->right));
    build_in(lowering, outer);
    return ir_get(builder, result);
}

static struct ir_node *compare(struct ir_builder *builder, const struct expression *comparison,
                               struct ir_node *a, struct ir_node *b) {
    struct ir_node *holds =
        apply_comparison(builder, comparison->operation, comparison->left->type, a, b);
    enum ir_type type = ir_type_of(comparison->type);
    if (type == IR_BOOL)
        return holds;
    return ir_ternary(builder, IR_SELECT, holds, ir_constant(builder, type, UINT64_MAX),
                      ir_constant(builder, type, 0));
}

/* The library's own functions stay within their bounds. */
static bool relaxes_maths(const struct frame *frame) {
    return frame && !frame->definition.function->is_library &&
           frame->definition.unit->unit->options.relaxes_maths;
}

/* A constant expression has one value on every target, so it is never fused. */
static struct ir_node *multiply_add(struct lowering *lowering, const struct expression *link,
                                    struct ir_node *a, struct ir_node *b, struct ir_node *addend) {
    struct ir_builder *builder = &lowering->builder;
    if (link->is_constant || !lowering->frame)
        return ir_binary(builder, IR_ADD, ir_binary(builder, IR_MULTIPLY, a, b), addend);
    return ir_ternary(builder, IR_MULTIPLY_ADD, a, b, addend);
}

/* Component `i` of a result, from the values of the left, right and third operands. */
static struct ir_node *compute(struct lowering *lowering, const struct expression *link,
                               const struct value *operands, unsigned i) {
    struct ir_builder *builder = &lowering->builder;
    const struct type *type = link->type;
    if (link->kind == EXPRESSION_SHUFFLE)
        return link->components[i] == NO_COMPONENT ? ir_constant(builder, ir_type_of(type), 0)
                                                   : operands[0].parts[link->components[i]];
    struct ir_node *a = operands[0].parts[i];
    if (!link->right)
        return link->kind == EXPRESSION_CONVERT ? convert_scalar(builder, a, link->left->type, type)
                                                : apply_unary(builder, link->operation, type, a);
    struct ir_node *b = operands[1].parts[i];
    if (link->kind == EXPRESSION_MULTIPLY_ADD)
        return multiply_add(lowering, link, a, b, operands[2].parts[i]);
    if (link->kind == EXPRESSION_ADD_MULTIPLY)
        return multiply_add(lowering, link, b, operands[2].parts[i], a);
    if (link->kind == EXPRESSION_COMPARE)
        return compare(builder, link, a, b);
    if (link->kind == EXPRESSION_OFFSET)
        return step_pointer(builder, a, b, link->right->type, size_of_type(type->target));
    if (link->operation == TOKEN_SLASH && a->type == IR_F32 && !link->is_constant &&
        relaxes_maths(lowering->frame))
        return builtin_relaxed_division(builder, a, b);
    return apply_binary(builder, link->operation, type, a, b);
}

/* One link of a chain, given the value of all that is to its left. */
static struct value lower_link(struct lowering *lowering, const struct expression *link,
                               struct value left) {
    if (link->kind == EXPRESSION_COMMA)
        return lower_value(lowering, link->right);
    if (is_void(link->type))
        return new_value(lowering, 0);
    set_position(lowering, link->at);
    if (link->kind == EXPRESSION_REINTERPRET)
        return reinterpret(lowering, left, link->left->type, link->type);
    if (link->kind == EXPRESSION_LOGICAL)
        return scalar_value(lowering, lower_logical(lowering, link, left.parts[0]));
    struct value operands[3] = {left};
    if (link->right)
        operands[1] = lower_value(lowering, link->right);
    if (link->third)
        operands[2] = lower_value(lowering, link->third);
    set_position(lowering, link->at);
    struct value result = new_value(lowering, link->type->width);
    for (unsigned i = 0; i < result.width; i++)
        result.parts[i] = compute(lowering, link, operands, i);
    return result;
}

struct value lower_value(struct lowering *lowering, const struct expression *expression) {
    const struct expression **links = NULL;
    size_t count = 0;
    for (; is_chained(expression); expression = expression->left)
        ARENA_PUSH(lowering->arena, links, count, expression);
    struct value value = lower_unchained(lowering, expression);
    while (count)
        value = lower_link(lowering, links[--count], value);
    return value;
}
