/* Makes nodes and variables, and keeps account of their depth, cost and size. */
#include "compiler/frontend/check/check.h"

#include "compiler/frontend/lower/lower.h"

/* A constant is simply evaluated again. That doubles the work at each level, so only up to here. */
enum { DEEPEST_REPEATED = 8 };

static bool can_be_constant(enum expression_kind kind) {
    return kind != EXPRESSION_LITERAL && kind != EXPRESSION_READ &&
           (kind < EXPRESSION_ASSIGN || kind > EXPRESSION_PRINTF);
}

/* Reading a private variable by name is safe, so READ costs what its place does. */
static unsigned own_cost(enum expression_kind kind, const struct type *type) {
    switch (kind) {
    case EXPRESSION_VARIABLE:
    case EXPRESSION_SWIZZLE:
    case EXPRESSION_CONSTANT:
    case EXPRESSION_READ:
    case EXPRESSION_VECTOR:
    case EXPRESSION_SHUFFLE:
    case EXPRESSION_REINTERPRET: return is_aggregate(type) ? NOT_SPECULABLE : 0;
    case EXPRESSION_CONDITIONAL: return type->width;
    default: return kind >= EXPRESSION_CONVERT ? type->width : NOT_SPECULABLE;
    }
}

static void account(struct checker *checker, struct expression *parent,
                    const struct expression *operand, unsigned extra_depth) {
    parent->is_constant &= operand->is_constant;
    parent->is_foldable &= operand->is_foldable;
    parent->cost = (uint8_t)smaller_of(parent->cost + operand->cost, NOT_SPECULABLE);
    parent->depth = (uint32_t)larger_of(parent->depth, operand->depth + extra_depth);
    check_limit(checker->diagnostics, parent->at, LIMIT_EXPRESSION_DEPTH, parent->depth);
    if (checker->function) {
        struct footprint *footprint = &checker->function->footprint;
        footprint->depth = larger_of(footprint->depth, checker->nesting + parent->depth);
    }
}

void adopt_operand(struct checker *checker, struct expression *parent, struct expression *operand) {
    account(checker, parent, operand, 1);
}

void set_operand_list(struct checker *checker, struct expression *parent, struct expression **list,
                      size_t count) {
    parent->list = list;
    parent->count = (uint32_t)count;
    for (size_t i = 0; i < count; i++)
        adopt_operand(checker, parent, list[i]);
}

static void add_to_footprint(struct footprint *footprint, const struct expression *expression) {
    if (is_place(expression) || !is_aggregate(expression->type)) {
        footprint->operations += expression->type->width;
        return;
    }
    footprint->operations += 2 * smaller_of(scalar_count(expression->type), LONGEST_UNROLLED_COPY);
    if (expression->kind == EXPRESSION_CONDITIONAL || expression->kind == EXPRESSION_CALL)
        footprint->private_size += size_of_type(expression->type);
}

void require_of_device(struct checker *checker, unsigned lacks, const char *what,
                       struct location at) {
    if (checker->compilation->unit->options.lacks & lacks && !checker->scope.in_library)
        fail(checker->diagnostics, at, "the device has no %s", what);
}

void require_type(struct checker *checker, const struct type *type, struct location at) {
    if (type->element == ELEMENT_DOUBLE)
        require_of_device(checker, LACKS_DOUBLES, "doubles (cl_khr_fp64)", at);
    else if (type->element == ELEMENT_LONG || type->element == ELEMENT_ULONG)
        require_of_device(checker, LACKS_LONGS, "64-bit integers", at);
    else if (is_image(type) || type->element == ELEMENT_SAMPLER)
        require_of_device(checker, LACKS_IMAGES, "images", at);
}

struct expression *new_expression(struct checker *checker, enum expression_kind kind,
                                  const struct type *type, struct location at,
                                  struct expression *left, struct expression *right) {
    if (kind != EXPRESSION_CONVERT) /* such as printf's to double */
        require_type(checker, type, at);
    struct expression *expression = ARENA_NEW(checker->arena, struct expression);
    expression->kind = kind;
    expression->type = type;
    expression->at = at;
    expression->left = left;
    expression->right = right;
    expression->is_constant = can_be_constant(kind) && !is_void(type);
    expression->is_foldable = expression->is_constant || kind == EXPRESSION_READ;
    expression->cost = (uint8_t)own_cost(kind, type);
    if (left)
        account(checker, expression, left, !is_chained(expression));
    if (right)
        adopt_operand(checker, expression, right);
    if (checker->function)
        add_to_footprint(&checker->function->footprint, expression);
    return expression;
}

struct expression *new_constant(struct checker *checker, const struct type *type, uint64_t bits,
                                struct location at) {
    struct expression *constant = new_expression(checker, EXPRESSION_CONSTANT, type, at, 0, 0);
    constant->bits = bits;
    return constant;
}

struct variable *new_variable(struct checker *checker, const char *name, const struct type *type,
                              struct location at) {
    struct variable *variable = ARENA_NEW(checker->arena, struct variable);
    variable->name = name;
    variable->type = type;
    variable->at = at;
    variable->space = type->qualifiers.space;
    variable->alignment = alignment_of_type(type);
    return variable;
}

void register_variable(struct checker *checker, struct variable *variable) {
    struct unit *unit = checker->compilation->unit;
    struct function *function = checker->function;
    if (variable->space == SPACE_CONSTANT) {
        variable->index = unit->constant_count;
        ARENA_PUSH(checker->arena, unit->constants, unit->constant_count, variable);
    } else if (function) {
        variable->index = function->variable_count;
        ARENA_PUSH(checker->arena, function->variables, function->variable_count, variable);
    }
}

struct expression *variable_expression(struct checker *checker, struct variable *variable,
                                       struct location at) {
    struct expression *place =
        new_expression(checker, EXPRESSION_VARIABLE, variable->type, at, NULL, NULL);
    place->variable = variable;
    place->is_constant = place->is_foldable = variable->space == SPACE_CONSTANT;
    if (variable->space != SPACE_PRIVATE || variable->type->qualifiers.is_volatile)
        place->cost = NOT_SPECULABLE;
    variable->is_used |= checker->function != NULL;
    return place;
}

struct expression *literal_expression(struct checker *checker, struct variable *variable) {
    struct expression *literal =
        new_expression(checker, EXPRESSION_LITERAL, variable->type, variable->at, NULL, NULL);
    literal->variable = variable;
    for (size_t i = 0; i < variable->initializer.count; i++)
        if (variable->initializer.parts[i].value)
            adopt_operand(checker, literal, variable->initializer.parts[i].value);
    return literal;
}

struct expression *save_value(struct checker *checker, struct expression **value) {
    const struct type *type = (*value)->type;
    struct location at = (*value)->at;
    if (((*value)->is_foldable && (*value)->depth <= DEEPEST_REPEATED) || is_void(type))
        return *value;
    struct variable *saved =
        new_variable(checker, "saved", unqualified_type(checker->arena, type), at);
    register_variable(checker, saved);
    ARENA_PUSH(checker->arena, saved->initializer.parts, saved->initializer.count,
               ((struct initial_part){0, type, *value}));
    *value = new_expression(checker, EXPRESSION_READ, type, at, literal_expression(checker, saved),
                            NULL);
    return check_value(checker, variable_expression(checker, saved, at));
}

struct expression *string_expression(struct checker *checker, const char *bytes, size_t length,
                                     struct location at) {
    const struct type *character = qualified_type(checker->arena, scalar_of(ELEMENT_CHAR),
                                                  (struct qualifiers){.space = SPACE_CONSTANT});
    struct variable *string =
        new_variable(checker, "string", array_type(checker->arena, character, length + 1), at);
    string->bytes = (const unsigned char *)arena_copy_string(checker->arena, bytes, length);
    register_variable(checker, string);
    return variable_expression(checker, string, at);
}

const char *show_type(struct checker *checker, const struct type *type) {
    return describe_type(checker->compilation->scratch, type);
}
