/* Implicit and explicit conversions (C99 6.3, OpenCL C 6.2), and vector literals. */
#include "compiler/frontend/check/check.h"

static struct expression *known_value_of(const struct expression *place) {
    if (place->kind == EXPRESSION_VARIABLE)
        return place->variable->known_value;
    if (place->kind == EXPRESSION_LITERAL && !is_aggregate(place->type))
        return place->variable->initializer.parts[0].value;
    return NULL;
}

struct expression *check_value(struct checker *checker, struct expression *expression) {
    const struct type *type = expression->type;
    if (!is_place(expression))
        return expression;
    if (type->kind == TYPE_ARRAY)
        return address_of(checker, expression, type->target);
    if (!is_complete(type))
        fail(checker->diagnostics, expression->at, "cannot read the incomplete type '%s'",
             show_type(checker, type));
    if (type->element == ELEMENT_HALF)
        fail(checker->diagnostics, expression->at, "a half can be read only with vload_half");
    const struct expression *known = known_value_of(expression);
    if (known) {
        struct expression *copy = ARENA_NEW(checker->arena, struct expression);
        *copy = *known;
        copy->at = expression->at;
        return copy;
    }
    return new_expression(checker, EXPRESSION_READ, unqualified_type(checker->arena, type),
                          expression->at, expression, NULL);
}

static struct expression *repeat(struct checker *checker, struct expression *scalar,
                                 const struct type *type) {
    static const uint8_t first_component[MAX_VECTOR_WIDTH] = {0};
    struct expression *vector =
        new_expression(checker, EXPRESSION_SHUFFLE, type, scalar->at, scalar, NULL);
    vector->components = first_component;
    return vector;
}

struct expression *convert_value(struct checker *checker, struct expression *value,
                                 const struct type *type) {
    const struct type *from = value->type;
    if (type->kind == TYPE_BASIC && from->element == type->element && from->width == type->width)
        return value;
    if (is_vector(type) && !is_vector(from))
        return repeat(checker, convert_value(checker, value, scalar_of(type->element)), type);
    if (type->element == ELEMENT_BOOL && is_widened_bool(value))
        return value->left;
    type = unqualified_type(checker->arena, type);
    if (is_pointer(type) && is_null_pointer(checker, value))
        return new_constant(checker, type, 0, value->at);
    return new_expression(checker, EXPRESSION_CONVERT, type, value->at, value, NULL);
}

static bool is_scalar(const struct type *type) {
    return is_pointer(type) || (is_arithmetic(type) && !is_vector(type));
}

struct expression *check_condition(struct checker *checker, struct expression *expression) {
    struct expression *value = check_value(checker, expression);
    if (!is_scalar(value->type))
        fail(checker->diagnostics, value->at, "a condition must be a scalar, not '%s'",
             show_type(checker, value->type));
    return convert_value(checker, value, scalar_of(ELEMENT_BOOL));
}

struct expression *promote_integer(struct checker *checker, struct expression *value) {
    if (!is_scalar_integer(value->type) || value->type->element >= ELEMENT_INT)
        return value;
    return convert_value(checker, value, scalar_of(ELEMENT_INT));
}

/* OpenCL C 6.2.6 forbids a scalar of greater rank than the vector's elements. Constants are let
 * through, as `v * 0.5` is common and its meaning plain. */
static bool fits_vector(const struct checker *checker, const struct expression *scalar,
                        const struct type *vector) {
    if (is_floating(scalar->type) != is_floating(vector))
        return is_floating(vector);
    return scalar->is_constant || checker->scope.in_library ||
           element_size(scalar->type) <= element_size(vector);
}

const struct type *common_type(struct checker *checker, const struct expression *left,
                               const struct expression *right, struct location at) {
    const struct type *a = left->type, *b = right->type;
    if (is_arithmetic(a) && is_arithmetic(b)) {
        /* The elements are listed by rank. */
        if (!is_vector(a) && !is_vector(b))
            return scalar_of(larger_of(larger_of(a->element, b->element), ELEMENT_INT));
        if (is_vector(b) ? types_equal(a, b) : fits_vector(checker, right, a))
            return a;
        if (!is_vector(a) && fits_vector(checker, left, b))
            return b;
    }
    fail(checker->diagnostics, at, "cannot combine '%s' and '%s'", show_type(checker, a),
         show_type(checker, b));
}

static _Noreturn void fail_conversion(struct checker *checker, const struct expression *value,
                                      const struct type *type) {
    const struct type *from = value->type;
    const char *reason = "";
    if (is_pointer(from) && is_pointer(type))
        reason = ": their address spaces differ";
    else if (is_vector(from) && is_vector(type))
        reason = ": vectors convert only through convert_ and as_ functions";
    fail(checker->diagnostics, value->at, "cannot convert '%s' to '%s'%s", show_type(checker, from),
         show_type(checker, unqualified_type(checker->arena, type)), reason);
}

static void warn_conversion(struct checker *checker, const struct expression *value,
                            const struct type *type, const char *problem) {
    warn(checker->diagnostics, value->at, "converting '%s' to '%s' %s",
         show_type(checker, value->type), show_type(checker, type), problem);
}

static void warn_if_incompatible(struct checker *checker, struct expression *value,
                                 const struct type *type) {
    const struct type *from = value->type;
    if (is_pointer(from) == is_pointer(type) && !is_pointer(type))
        return;
    if (type->element == ELEMENT_BOOL || is_null_pointer(checker, value))
        return;
    if (is_pointer(from) != is_pointer(type)) {
        warn_conversion(checker, value, type, "without a cast");
        return;
    }
    struct qualifiers old = from->target->qualifiers, new = type->target->qualifiers;
    if (!is_void(from->target) && !is_void(type->target) &&
        !types_equal(from->target, type->target))
        warn_conversion(checker, value, type, "changes the type pointed to");
    else if ((old.is_const && !new.is_const &&new.space != SPACE_CONSTANT) ||
             (old.is_volatile && !new.is_volatile))
        warn_conversion(checker, value, type, "discards a qualifier");
}

/* What a cast and an assignment both allow, between types that are not the same. */
static bool can_convert(struct checker *checker, struct expression *value,
                        const struct type *type) {
    const struct type *from = value->type;
    if (is_pointer(from) && is_pointer(type))
        return space_encloses(type->target, from->target) || is_null_pointer(checker, value);
    if (is_pointer(from) || is_pointer(type))
        return is_scalar_integer(from) || is_scalar_integer(type);
    if (type->element == ELEMENT_SAMPLER)
        return is_scalar_integer(from);
    if (type->element == ELEMENT_EVENT)
        return is_null_pointer(checker, value);
    return is_arithmetic(from) && !is_vector(from) && is_arithmetic(type);
}

/* OpenCL C 6.2.2: in a cast to a vector, true is -1. Clang extends that to assignment and to
 * vectors of floats. An operator's operand is promoted first, and so stays 1. */
static struct expression *convert_as_cast(struct checker *checker, struct expression *value,
                                          const struct type *type) {
    if (value->type->element == ELEMENT_BOOL && is_vector(type))
        value = check_unary(checker, &(struct token){.kind = TOKEN_MINUS, .at = value->at}, value);
    return convert_value(checker, value, type);
}

struct expression *check_conversion(struct checker *checker, struct expression *expression,
                                    const struct type *type) {
    struct expression *value = check_value(checker, expression);
    if (!is_pointer(type) && !is_void(type) && types_equal(value->type, type))
        return value;
    if (!can_convert(checker, value, type))
        fail_conversion(checker, value, type);
    warn_if_incompatible(checker, value, type);
    return convert_as_cast(checker, value, type);
}

/* The library may look inside handles, and move between address spaces. */
static bool is_library_cast(const struct checker *checker, const struct type *from,
                            const struct type *to) {
    return checker->scope.in_library && (is_scalar(from) || is_opaque(from)) &&
           (is_scalar(to) || is_opaque(to)) && !is_floating(from) && !is_floating(to);
}

struct expression *check_cast(struct checker *checker, struct expression *expression,
                              const struct type *type, struct location at) {
    if (is_void(type))
        return new_expression(checker, EXPRESSION_CONVERT, scalar_of(ELEMENT_VOID), at,
                              check_discarded(checker, expression), NULL);
    struct expression *value = check_value(checker, expression);
    if (!is_pointer(type) && types_equal(value->type, type))
        return value;
    if (type->is_gnu_vector)
        return check_reinterpretation(checker, value, basic_type(type->element, type->width), at);
    bool names_space = is_pointer(type) && is_pointer(value->type) &&
                       space_encloses(value->type->target, type->target);
    if (!names_space && !can_convert(checker, value, type) &&
        !is_library_cast(checker, value->type, type))
        fail_conversion(checker, value, type);
    return convert_as_cast(checker, value, type);
}

struct expression *check_reinterpretation(struct checker *checker, struct expression *expression,
                                          const struct type *type, struct location at) {
    struct expression *value = check_value(checker, expression);
    if (is_pointer(value->type))
        value = convert_value(checker, value, size_type(checker));
    if (!is_arithmetic(value->type) || value->type->element == ELEMENT_BOOL ||
        size_of_type(value->type) != size_of_type(type))
        fail(checker->diagnostics, at, "cannot reinterpret '%s' as '%s'",
             show_type(checker, value->type), show_type(checker, type));
    return new_expression(checker, EXPRESSION_REINTERPRET, type, at, value, NULL);
}

struct expression *check_vector(struct checker *checker, const struct type *type,
                                struct expression **parts, size_t count, bool may_be_short,
                                struct location at) {
    if (!is_arithmetic(type))
        fail(checker->diagnostics, at, "there are no values of type '%s'",
             show_type(checker, type));
    size_t width = 0;
    for (size_t i = 0; i < count; i++) {
        const struct type *part = basic_type(type->element, parts[i]->type->width);
        parts[i] = check_conversion(checker, parts[i], part);
        width += part->width;
    }
    if (width > type->width || (width < type->width && !may_be_short))
        fail(checker->diagnostics, at, "'%s' has %u components, not %zu", show_type(checker, type),
             type->width, width);
    struct expression *vector = new_expression(checker, EXPRESSION_VECTOR,
                                               basic_type(type->element, type->width), at, 0, 0);
    set_operand_list(checker, vector, parts, count);
    return vector;
}
