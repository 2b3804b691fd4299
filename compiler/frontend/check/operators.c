/* The operators (C99 6.5, OpenCL C 6.3). Contraction into multiply-add is decided here. */
#include "compiler/frontend/check/check.h"

/* What each compound assignment applies. */
static const uint8_t applied_operators[TOKEN_KIND_COUNT] = {
    [TOKEN_PLUS_ASSIGN] = TOKEN_PLUS,
    [TOKEN_MINUS_ASSIGN] = TOKEN_MINUS,
    [TOKEN_STAR_ASSIGN] = TOKEN_STAR,
    [TOKEN_SLASH_ASSIGN] = TOKEN_SLASH,
    [TOKEN_PERCENT_ASSIGN] = TOKEN_PERCENT,
    [TOKEN_AMPERSAND_ASSIGN] = TOKEN_AMPERSAND,
    [TOKEN_BAR_ASSIGN] = TOKEN_BAR,
    [TOKEN_CARET_ASSIGN] = TOKEN_CARET,
    [TOKEN_SHIFT_LEFT_ASSIGN] = TOKEN_SHIFT_LEFT,
    [TOKEN_SHIFT_RIGHT_ASSIGN] = TOKEN_SHIFT_RIGHT,
};

bool is_assignment_operator(enum token_kind kind) {
    return kind == TOKEN_ASSIGN || applied_operators[kind];
}

static struct token with_kind(const struct token *symbol, enum token_kind kind) {
    struct token token = *symbol;
    token.kind = kind;
    return token;
}

static struct expression *new_operation(struct checker *checker, enum expression_kind kind,
                                        const struct token *symbol, const struct type *type,
                                        struct expression *left, struct expression *right) {
    struct expression *expression = new_expression(checker, kind, type, symbol->at, left, right);
    expression->operation = symbol->kind;
    if (symbol->kind == TOKEN_SLASH || symbol->kind == TOKEN_PERCENT)
        expression->cost = NOT_SPECULABLE;
    return expression;
}

static _Noreturn void fail_operand(struct checker *checker, const struct token *symbol,
                                   const struct type *type) {
    fail(checker->diagnostics, symbol->at, "'%s' does not apply to '%s'", token_text(symbol),
         show_type(checker, type));
}

static _Noreturn void fail_operands(struct checker *checker, const struct token *symbol,
                                    const struct expression *left, const struct expression *right) {
    fail(checker->diagnostics, symbol->at, "'%s' does not apply to '%s' and '%s'",
         token_text(symbol), show_type(checker, left->type), show_type(checker, right->type));
}

static struct expression *new_int(struct checker *checker, uint64_t value, struct location at) {
    return new_constant(checker, scalar_of(ELEMENT_INT), value, at);
}

static struct expression *widen_bool(struct checker *checker, struct expression *value) {
    return convert_value(checker, value, scalar_of(ELEMENT_INT));
}

/* The signed integer vector that comparing two of `type` gives. */
static const struct type *mask_type(const struct type *type) {
    return basic_type(builtin_elements[type->element].signed_element, type->width);
}

static struct expression *compare_with_zero(struct checker *checker, const struct token *symbol,
                                            enum token_kind kind, struct expression *value) {
    struct token comparison = with_kind(symbol, kind);
    return check_binary(checker, &comparison, value, new_int(checker, 0, symbol->at));
}

struct expression *check_unary(struct checker *checker, const struct token *symbol,
                               struct expression *operand) {
    operand = check_value(checker, operand);
    if (symbol->kind == TOKEN_NOT && is_vector(operand->type))
        return compare_with_zero(checker, symbol, TOKEN_EQUAL, operand);
    if (symbol->kind == TOKEN_NOT) {
        operand = check_condition(checker, operand);
        return widen_bool(
            checker, new_operation(checker, EXPRESSION_UNARY, symbol, operand->type, operand, 0));
    }
    if (symbol->kind == TOKEN_TILDE ? !is_integer(operand->type) : !is_arithmetic(operand->type))
        fail_operand(checker, symbol, operand->type);
    operand = promote_integer(checker, operand);
    if (symbol->kind == TOKEN_PLUS)
        return operand;
    return new_operation(checker, EXPRESSION_UNARY, symbol, operand->type, operand, NULL);
}

static bool is_float_product(const struct expression *value) {
    return value->kind == EXPRESSION_BINARY && value->operation == TOKEN_STAR &&
           is_floating(value->type);
}

static struct expression *with_third(struct checker *checker, struct expression *operation,
                                     struct expression *third) {
    operation->third = third;
    adopt_operand(checker, operation, third);
    return operation;
}

/* Negation is exact, so it changes no bits. */
static struct expression *with_sign(struct checker *checker, const struct token *symbol,
                                    struct expression *term) {
    return symbol->kind == TOKEN_MINUS ? check_unary(checker, symbol, term) : term;
}

/* For a sum or difference with a product on one side. The operands keep their order, since
 * programs count on clang's, as in `random(&seed) * 2 - random(&seed)`. */
static struct expression *contract(struct checker *checker, const struct token *symbol,
                                   struct expression *left, struct expression *right) {
    if (is_float_product(left))
        return with_third(checker,
                          new_operation(checker, EXPRESSION_MULTIPLY_ADD, symbol, left->type,
                                        left->left, left->right),
                          with_sign(checker, symbol, right));
    return with_third(checker,
                      new_operation(checker, EXPRESSION_ADD_MULTIPLY, symbol, left->type, left,
                                    with_sign(checker, symbol, right->left)),
                      right->right);
}

static struct expression *check_arithmetic(struct checker *checker, const struct token *symbol,
                                           struct expression *left, struct expression *right) {
    bool is_sum = symbol->kind == TOKEN_PLUS || symbol->kind == TOKEN_MINUS;
    bool takes_floats = is_sum || symbol->kind == TOKEN_STAR || symbol->kind == TOKEN_SLASH;
    if (takes_floats ? !is_arithmetic(left->type) || !is_arithmetic(right->type)
                     : !is_integer(left->type) || !is_integer(right->type))
        fail_operands(checker, symbol, left, right);
    const struct type *type = common_type(checker, left, right, symbol->at);
    left = convert_value(checker, left, type);
    right = convert_value(checker, right, type);
    /* Constants are left alone, so that a program's data is the same on every host. */
    if (is_sum && symbol->may_contract && !(left->is_constant && right->is_constant) &&
        (is_float_product(left) || is_float_product(right)))
        return contract(checker, symbol, left, right);
    return new_operation(checker, EXPRESSION_BINARY, symbol, type, left, right);
}

static struct expression *check_shift(struct checker *checker, const struct token *symbol,
                                      struct expression *left, struct expression *right) {
    if (!is_integer(left->type) || !is_integer(right->type) ||
        (is_vector(right->type) && right->type->width != left->type->width))
        fail_operands(checker, symbol, left, right);
    left = promote_integer(checker, left);
    return new_operation(checker, EXPRESSION_BINARY, symbol, left->type, left,
                         convert_value(checker, right, left->type));
}

static void check_steppable(struct checker *checker, const struct token *symbol,
                            const struct type *pointer) {
    if (!is_complete(pointer->target) && !is_void(pointer->target))
        fail(checker->diagnostics, symbol->at, "'%s' points to an incomplete type",
             show_type(checker, pointer));
}

static struct expression *check_difference(struct checker *checker, const struct token *symbol,
                                           struct expression *left, struct expression *right) {
    if (symbol->kind != TOKEN_MINUS || !types_equal(left->type->target, right->type->target) ||
        !spaces_overlap(left->type->target, right->type->target))
        fail_operands(checker, symbol, left, right);
    check_steppable(checker, symbol, left->type);
    const struct type *type = ptrdiff_type(checker);
    struct expression *bytes = check_arithmetic(checker, symbol, convert_value(checker, left, type),
                                                convert_value(checker, right, type));
    uint64_t size = larger_of(size_of_type(left->type->target), 1);
    bool can_shift = is_power_of_two(size);
    struct token divide = with_kind(symbol, can_shift ? TOKEN_SHIFT_RIGHT : TOKEN_SLASH);
    uint64_t operand = can_shift ? (uint64_t)__builtin_ctzll(size) : size;
    return check_binary(checker, &divide, bytes, new_constant(checker, type, operand, symbol->at));
}

static struct expression *check_pointer_sum(struct checker *checker, const struct token *symbol,
                                            struct expression *left, struct expression *right) {
    if (is_pointer(left->type) && is_pointer(right->type))
        return check_difference(checker, symbol, left, right);
    struct expression *pointer = is_pointer(left->type) ? left : right;
    struct expression *count = pointer == left ? right : left;
    if (!is_scalar_integer(count->type) || (symbol->kind == TOKEN_MINUS && pointer != left))
        fail_operands(checker, symbol, left, right);
    check_steppable(checker, symbol, pointer->type);
    /* Offsets in the IR have 64 bits, where a 32-bit (size_t)-1 must still step back. */
    if (symbol->kind == TOKEN_MINUS || checker->scope.pointer_size == 4)
        count = convert_value(checker, count, ptrdiff_type(checker));
    if (symbol->kind == TOKEN_MINUS)
        count = check_unary(checker, symbol, count);
    return new_operation(checker, EXPRESSION_OFFSET, symbol, pointer->type, pointer, count);
}

static void check_comparable_pointers(struct checker *checker, const struct token *symbol,
                                      struct expression *left, struct expression *right) {
    if (is_null_pointer(checker, left) || is_null_pointer(checker, right))
        return;
    if (is_scalar_integer(left->type) || is_scalar_integer(right->type))
        warn(checker->diagnostics, symbol->at, "comparing a pointer with an integer");
    else if (!is_pointer(left->type) || !is_pointer(right->type) ||
             !spaces_overlap(left->type->target, right->type->target))
        fail_operands(checker, symbol, left, right);
}

static struct expression *check_comparison(struct checker *checker, const struct token *symbol,
                                           struct expression *left, struct expression *right) {
    const struct type *type = size_type(checker);
    if (is_pointer(left->type) || is_pointer(right->type))
        check_comparable_pointers(checker, symbol, left, right);
    else
        type = common_type(checker, left, right, symbol->at);
    const struct type *result = is_vector(type) ? mask_type(type) : scalar_of(ELEMENT_BOOL);
    struct expression *comparison =
        new_operation(checker, EXPRESSION_COMPARE, symbol, result,
                      convert_value(checker, left, type), convert_value(checker, right, type));
    return is_vector(type) ? comparison : widen_bool(checker, comparison);
}

static struct expression *check_logical(struct checker *checker, const struct token *symbol,
                                        struct expression *left, struct expression *right) {
    if (!is_vector(left->type) && !is_vector(right->type))
        return widen_bool(checker,
                          new_operation(checker, EXPRESSION_LOGICAL, symbol,
                                        scalar_of(ELEMENT_BOOL), check_condition(checker, left),
                                        check_condition(checker, right)));
    const struct type *type = common_type(checker, left, right, symbol->at);
    left = compare_with_zero(checker, symbol, TOKEN_NOT_EQUAL, convert_value(checker, left, type));
    right =
        compare_with_zero(checker, symbol, TOKEN_NOT_EQUAL, convert_value(checker, right, type));
    struct token bitwise =
        with_kind(symbol, symbol->kind == TOKEN_AND ? TOKEN_AMPERSAND : TOKEN_BAR);
    return check_arithmetic(checker, &bitwise, left, right);
}

struct expression *check_binary(struct checker *checker, const struct token *symbol,
                                struct expression *left, struct expression *right) {
    left = check_value(checker, left);
    right = check_value(checker, right);
    switch (symbol->kind) {
    case TOKEN_AND:
    case TOKEN_OR: return check_logical(checker, symbol, left, right);
    case TOKEN_EQUAL:
    case TOKEN_NOT_EQUAL:
    case TOKEN_LESS:
    case TOKEN_LESS_EQUAL:
    case TOKEN_GREATER:
    case TOKEN_GREATER_EQUAL: return check_comparison(checker, symbol, left, right);
    case TOKEN_SHIFT_LEFT:
    case TOKEN_SHIFT_RIGHT: return check_shift(checker, symbol, left, right);
    case TOKEN_PLUS:
    case TOKEN_MINUS:
        if (is_pointer(left->type) || is_pointer(right->type))
            return check_pointer_sum(checker, symbol, left, right);
        break;
    default: break;
    }
    return check_arithmetic(checker, symbol, left, right);
}

static struct expression *new_operand(struct checker *checker, const struct expression *source,
                                      size_t number) {
    struct expression *operand =
        new_expression(checker, EXPRESSION_OPERAND, unqualified_type(checker->arena, source->type),
                       source->at, NULL, NULL);
    operand->bits = number;
    return operand;
}

/* `place op= value`. The value is evaluated before the place is read, since it may call a function
 * that writes there. A product is kept as its two factors, so that it can still be contracted. */
static struct expression *check_update(struct checker *checker, const struct token *symbol,
                                       struct expression *place, struct expression *value) {
    struct expression **list = arena_array(checker->arena, 2, sizeof *list);
    size_t count = 0;
    if (is_float_product(value) && !value->is_constant) {
        list[count++] = value->left;
        list[count++] = value->right;
        struct token star = {.kind = TOKEN_STAR, .at = value->at};
        value = check_binary(checker, &star, new_operand(checker, list[0], 1),
                             new_operand(checker, list[1], 2));
    } else if (!value->is_constant) {
        list[count++] = value;
        value = new_operand(checker, value, 1);
    }
    struct expression *old = new_operand(checker, place, 0);
    struct expression *formula =
        check_conversion(checker, check_binary(checker, symbol, old, value), old->type);
    struct expression *update =
        new_expression(checker, EXPRESSION_UPDATE, old->type, symbol->at, place, formula);
    set_operand_list(checker, update, list, count);
    return update;
}

struct expression *check_assignment(struct checker *checker, const struct token *symbol,
                                    struct expression *place, struct expression *value) {
    check_writable(checker, place, symbol->at);
    if (symbol->kind != TOKEN_ASSIGN) {
        struct token applied = with_kind(symbol, applied_operators[symbol->kind]);
        return check_update(checker, &applied, place, check_value(checker, value));
    }
    const struct type *type = unqualified_type(checker->arena, place->type);
    return new_expression(checker, EXPRESSION_ASSIGN, type, symbol->at, place,
                          check_conversion(checker, value, type));
}

struct expression *check_increment(struct checker *checker, const struct token *symbol,
                                   struct expression *place, bool is_postfix) {
    check_writable(checker, place, symbol->at);
    const struct type *type = place->type;
    if (!is_pointer(type) && !is_integer(type) && (!is_floating(type) || is_vector(type)))
        fail_operand(checker, symbol, type);
    struct token step =
        with_kind(symbol, symbol->kind == TOKEN_INCREMENT ? TOKEN_PLUS : TOKEN_MINUS);
    struct expression *update =
        check_update(checker, &step, place, new_int(checker, 1, symbol->at));
    update->yields_old = is_postfix;
    return update;
}

/* With a vector condition, each component's top bit chooses (OpenCL C 6.3.i). */
static const struct type *selected_type(struct checker *checker, const struct type *condition,
                                        const struct expression *first,
                                        const struct expression *second, struct location at) {
    bool are_alike = is_arithmetic(first->type) && types_equal(first->type, second->type);
    const struct type *type = are_alike ? first->type : common_type(checker, first, second, at);
    if (!is_vector(type) && type->element != ELEMENT_BOOL)
        type = basic_type(type->element, condition->width);
    if (!is_integer(condition) || !types_equal(mask_type(type), mask_type(condition)))
        fail(checker->diagnostics, at, "a condition of type '%s' cannot select from '%s'",
             show_type(checker, condition), show_type(checker, type));
    return type;
}

static const struct type *chosen_pointer_type(struct checker *checker, struct expression *first,
                                              struct expression *second) {
    if (!is_pointer(second->type) || (is_pointer(first->type) && is_null_pointer(checker, second)))
        return first->type;
    if (!is_pointer(first->type) || is_null_pointer(checker, first))
        return second->type;
    const struct type *a = first->type->target, *b = second->type->target;
    struct qualifiers both = {
        .space = space_encloses(b, a) ? b->qualifiers.space : a->qualifiers.space,
        .is_const = a->qualifiers.is_const || b->qualifiers.is_const,
        .is_volatile = a->qualifiers.is_volatile || b->qualifiers.is_volatile};
    return pointer_to(checker, qualified_type(checker->arena, is_void(b) ? b : a, both));
}

static const struct type *chosen_type(struct checker *checker, struct expression *first,
                                      struct expression *second, struct location at) {
    if (is_void(first->type) || is_void(second->type))
        return scalar_of(ELEMENT_VOID);
    if (is_pointer(first->type) || is_pointer(second->type))
        return chosen_pointer_type(checker, first, second);
    if (!is_arithmetic(first->type) && types_equal(first->type, second->type))
        return first->type;
    return common_type(checker, first, second, at);
}

struct expression *check_conditional(struct checker *checker, struct expression *condition,
                                     struct expression *first, struct expression *second,
                                     struct location at) {
    condition = check_value(checker, condition);
    first = check_value(checker, first);
    second = check_value(checker, second);
    const struct type *type;
    if (is_vector(condition->type)) {
        type = selected_type(checker, condition->type, first, second, at);
    } else {
        condition = check_condition(checker, condition);
        type = chosen_type(checker, first, second, at);
    }
    if (!is_void(type)) {
        first = check_conversion(checker, promote_integer(checker, first), type);
        second = check_conversion(checker, promote_integer(checker, second), type);
    }
    return with_third(checker,
                      new_expression(checker, EXPRESSION_CONDITIONAL, type, at, condition, first),
                      second);
}

struct expression *check_discarded(struct checker *checker, struct expression *expression) {
    if (is_place(expression) && is_void(expression->type))
        return expression->left;
    return check_value(checker, expression);
}

struct expression *check_comma(struct checker *checker, struct expression *left,
                               struct expression *right, struct location at) {
    right = check_value(checker, right);
    return new_expression(checker, EXPRESSION_COMMA, right->type, at,
                          check_discarded(checker, left), right);
}
