/* Calls: to the program's functions, to built-ins, to as_type and to printf. */
#include "compiler/frontend/check/check.h"

#include <limits.h>
#include <string.h>

struct call {
    const char *name;
    struct location at;
    struct expression **arguments; /* values */
    size_t count;
};

static struct expression *new_call(struct checker *checker, enum expression_kind kind,
                                   const struct type *type, const struct call *call) {
    struct expression *expression = new_expression(checker, kind, type, call->at, NULL, NULL);
    set_operand_list(checker, expression, call->arguments, call->count);
    return expression;
}

static void record_call(struct checker *checker, struct function *callee, struct location at,
                        unsigned copies) {
    struct function *caller = checker->function;
    if (caller)
        ARENA_PUSH(checker->arena, caller->calls, caller->call_count,
                   ((struct call_site){callee, at, copies}));
}

static void check_count(struct checker *checker, const struct call *call, size_t expected) {
    if (call->count != expected)
        fail(checker->diagnostics, call->at, "'%s' takes %zu argument%s, not %zu", call->name,
             expected, expected == 1 ? "" : "s", call->count);
}

static struct expression *call_function(struct checker *checker, struct function *function,
                                        const struct call *call) {
    const struct type *type = function->type;
    check_count(checker, call, type->count);
    if (!is_void(type->target) && !is_complete(type->target))
        fail(checker->diagnostics, call->at, "'%s' returns an incomplete type", call->name);
    for (size_t i = 0; i < call->count; i++)
        call->arguments[i] =
            check_conversion(checker, call->arguments[i], type->parameters[i].type);
    struct expression *expression = new_call(checker, EXPRESSION_CALL, type->target, call);
    expression->function = function;
    function->is_called = true;
    record_call(checker, function, call->at, 1);
    return expression;
}

enum fit { FIT_EXACT, FIT_PROMOTED, FIT_CONVERTED, FIT_REPEATED, FIT_NONE };

static enum fit argument_fit(struct checker *checker, struct expression *argument,
                             const struct type *to) {
    const struct type *from = argument->type;
    if (is_pointer(from) && is_pointer(to) && types_equal(from, to))
        return from->target->qualifiers.is_const == to->target->qualifiers.is_const ? FIT_EXACT
                                                                                    : FIT_PROMOTED;
    if (types_equal(from, to))
        return FIT_EXACT;
    if (is_pointer(to)) {
        bool is_enclosed = is_pointer(from) && space_encloses(to->target, from->target);
        if (is_enclosed && types_equal(from->target, to->target))
            return FIT_CONVERTED;
        /* Changing both the type and the space is the worst fit. */
        if (is_enclosed && is_void(to->target))
            return from->target->qualifiers.space == to->target->qualifiers.space ? FIT_CONVERTED
                                                                                  : FIT_REPEATED;
        return is_null_pointer(checker, argument) ? FIT_CONVERTED : FIT_NONE;
    }
    if (!is_arithmetic(from) || is_vector(from) || !is_arithmetic(to))
        return FIT_NONE;
    if (is_vector(to))
        return FIT_REPEATED;
    bool is_promotion = to->element == ELEMENT_INT
                            ? from->element < ELEMENT_INT
                            : is_floating(from) && to->element > from->element;
    return is_promotion ? FIT_PROMOTED : FIT_CONVERTED;
}

/* Lower is better; UINT_MAX if the arguments do not fit. */
static unsigned overload_distance(struct checker *checker, const struct type *type,
                                  const struct call *call) {
    if (type->count != call->count)
        return UINT_MAX;
    unsigned distance = 0;
    for (size_t i = 0; i < call->count; i++) {
        enum fit fit = argument_fit(checker, call->arguments[i], type->parameters[i].type);
        if (fit == FIT_NONE)
            return UINT_MAX;
        distance += fit;
    }
    return distance;
}

/* The program's best overload, or NULL if the call is left to the built-in of that name. */
static struct function *choose_overload(struct checker *checker, struct function *first,
                                        const struct call *call, bool has_builtin) {
    struct function *best = NULL;
    unsigned best_distance = has_builtin ? 1 : UINT_MAX;
    bool is_tied = false;
    for (struct function *function = first; function; function = function->next_overload) {
        unsigned distance = overload_distance(checker, function->type, call);
        is_tied = distance == best_distance || (is_tied && distance > best_distance);
        if (distance < best_distance) {
            best = function;
            best_distance = distance;
        }
    }
    if (best ? is_tied : !has_builtin)
        fail(checker->diagnostics, call->at, "%s overload of '%s' fits these arguments",
             best ? "more than one" : "no", call->name);
    return best;
}

static struct builtin_type to_builtin_type(const struct type *type) {
    const struct type *inner = is_pointer(type) ? type->target : type;
    struct builtin_type result = {.element = inner->element,
                                  .width = inner->width,
                                  .is_pointer = is_pointer(type),
                                  .space = inner->qualifiers.space,
                                  .is_const = inner->qualifiers.is_const,
                                  .is_volatile = inner->qualifiers.is_volatile};
    if (is_image(type))
        result.access = access_of(type);
    return result;
}

static const struct type *from_builtin_type(struct checker *checker, struct builtin_type type) {
    const struct type *inner = basic_type(type.element, (unsigned)larger_of(type.width, 1));
    if (!type.is_pointer)
        return qualified_type(checker->arena, inner, (struct qualifiers){.access = type.access});
    struct qualifiers qualifiers = {
        .space = type.space, .is_const = type.is_const, .is_volatile = type.is_volatile};
    return pointer_to(checker, qualified_type(checker->arena, inner, qualifiers));
}

static struct function *library_function(struct checker *checker, const struct call *call,
                                         const struct builtin_overload *overload) {
    struct compilation *compilation = checker->compilation;
    struct name *name = intern_string(&compilation->library, overload->function_name);
    if (!name->symbol) {
        struct symbol *symbol = ARENA_NEW(compilation->scratch, struct symbol);
        symbol->function = compile_library_function(
            compilation, name->text, builtin_source(compilation->scratch, call->name, overload));
        name->symbol = symbol;
    }
    return name->symbol->function;
}

static struct expression *call_builtin(struct checker *checker, const struct builtin *builtin,
                                       const struct call *call) {
    struct builtin_type *types =
        arena_array(checker->compilation->scratch, call->count, sizeof *types);
    for (size_t i = 0; i < call->count; i++)
        types[i] = to_builtin_type(call->arguments[i]->type);
    struct builtin_overload *overload = ARENA_NEW(checker->arena, struct builtin_overload);
    struct builtin_scope scope = checker->scope;
    scope.in_library |= call->name[0] == '_';
    const char *problem =
        builtin_resolve(checker->arena, builtin, call->name, scope, types, call->count, overload);
    if (problem)
        fail(checker->diagnostics, call->at, "%s", problem);
    if (!strncmp(call->name, "atom", 4) && is_pointer(call->arguments[0]->type) &&
        size_of_type(call->arguments[0]->type->target) == 8)
        require_of_device(checker, LACKS_LONG_ATOMICS, "64-bit atomics", call->at);
    unsigned width = 1;
    for (size_t i = 0; i < call->count; i++) {
        const struct type *type = from_builtin_type(checker, overload->parameters[i]);
        const struct type *given = call->arguments[i]->type;
        /* The tables do not tell an atomic object from its value. */
        if (is_pointer(given) && given->target->is_atomic) {
            if (!is_void(type->target) && type->target->element != given->target->element)
                fail(checker->diagnostics, call->at, "no overload of '%s' takes '%s'", call->name,
                     show_type(checker, given));
            call->arguments[i] = convert_value(checker, call->arguments[i], type);
        }
        call->arguments[i] = check_conversion(checker, call->arguments[i], type);
        width = (unsigned)larger_of(width, type->width);
    }
    struct expression *expression =
        new_call(checker, EXPRESSION_BUILTIN, from_builtin_type(checker, overload->result), call);
    expression->overload = overload;
    expression->is_constant = expression->is_foldable = overload->is_foldable;
    for (size_t i = 0; i < call->count; i++) {
        expression->is_constant &= call->arguments[i]->is_constant;
        expression->is_foldable &= call->arguments[i]->is_foldable;
    }
    if (checker->function)
        checker->function->footprint.has_barrier |= builtin_is_barrier(builtin);
    if (overload->function_name) {
        expression->function = library_function(checker, call, overload);
        record_call(checker, expression->function, call->at, overload->by_component ? width : 1);
    }
    return expression;
}

struct expression *call_helper(struct checker *checker, const char *name, struct location at,
                               struct expression **arguments, size_t count) {
    struct builtin_scope scope = {.in_library = true};
    return call_builtin(checker, builtin_find(name, scope),
                        &(struct call){name, at, arguments, count});
}

bool declares_builtin(struct checker *checker, const struct function *function) {
    const struct type *type = function->type;
    const struct builtin *builtin = builtin_find(function->name, checker->scope);
    if (!builtin || type->count > BUILTIN_MAX_PARAMETERS)
        return false;
    struct builtin_type types[BUILTIN_MAX_PARAMETERS];
    for (size_t i = 0; i < type->count; i++)
        types[i] = to_builtin_type(type->parameters[i].type);
    struct builtin_overload overload;
    if (builtin_resolve(checker->compilation->scratch, builtin, function->name, checker->scope,
                        types, type->count, &overload))
        return false;
    bool is_alike = true;
    for (size_t i = 0; i <= type->count; i++) {
        const struct type *declared = i ? type->parameters[i - 1].type : type->target;
        const struct type *own =
            from_builtin_type(checker, i ? overload.parameters[i - 1] : overload.result);
        /* Headers often say int where the specification has uint or size_t. */
        is_alike &=
            types_equal(declared, own) || (is_scalar_integer(declared) && is_scalar_integer(own));
    }
    return is_alike;
}

/* A function of C's maths library, under clang's name for it. NULL if the call is to none. */
static struct expression *call_c_maths(struct checker *checker, struct call call) {
    enum element_kind element;
    call.name = builtin_for_c_maths(call.name, &element);
    if (!call.name)
        return NULL;
    for (size_t i = 0; i < call.count && element != ELEMENT_VOID; i++)
        if (!is_pointer(call.arguments[i]->type) && (i == 0 || strcmp(call.name, "ldexp") != 0))
            call.arguments[i] = check_conversion(checker, call.arguments[i], scalar_of(element));
    return call_builtin(checker, builtin_find(call.name, checker->scope), &call);
}

static bool is_string_literal(const struct expression *value) {
    return value->kind == EXPRESSION_ADDRESS && value->left->kind == EXPRESSION_VARIABLE &&
           value->left->variable->bytes;
}

static struct expression *call_printf(struct checker *checker, const struct call *call) {
    const struct type *format = call->count ? call->arguments[0]->type : NULL;
    if (!format || !is_pointer(format) || format->target->element != ELEMENT_CHAR ||
        format->target->qualifiers.space != SPACE_CONSTANT)
        fail(checker->diagnostics, call->at, "the format of printf must be a string literal");
    if (!is_string_literal(call->arguments[0]))
        warn(checker->diagnostics, call->at, "the format of printf is not a string literal");
    for (size_t i = 1; i < call->count; i++) {
        struct expression *argument = promote_integer(checker, call->arguments[i]);
        const struct type *type = argument->type;
        if (!is_arithmetic(type) && !is_pointer(type))
            fail(checker->diagnostics, argument->at, "printf cannot print '%s'",
                 show_type(checker, type));
        if (is_floating(type) && !is_vector(type))
            argument = convert_value(checker, argument, scalar_of(ELEMENT_DOUBLE));
        call->arguments[i] = argument;
    }
    if (checker->function)
        checker->function->footprint.prints = true;
    return new_call(checker, EXPRESSION_PRINTF, scalar_of(ELEMENT_INT), call);
}

static const struct type *reinterpreted_type(const struct checker *checker, const char *name) {
    const struct type *type =
        strncmp(name, "as_", 3) ? NULL : find_builtin_type(name + 3, checker->scope);
    return type && is_arithmetic(type) && type->element != ELEMENT_BOOL ? type : NULL;
}

struct expression *check_call(struct checker *checker, const struct token *name,
                              struct function *function, struct expression **arguments,
                              size_t count) {
    struct call call = {name->name->text, name->at, arguments, count};
    for (size_t i = 0; i < count; i++)
        arguments[i] = check_value(checker, arguments[i]);
    if (function && !function->is_overloadable)
        return call_function(checker, function, &call);
    const struct type *reinterpreted = reinterpreted_type(checker, call.name);
    if (reinterpreted && !function) {
        check_count(checker, &call, 1);
        return check_reinterpretation(checker, arguments[0], reinterpreted, call.at);
    }
    const struct builtin *builtin = builtin_find(call.name, checker->scope);
    if (function)
        function = choose_overload(checker, function, &call, builtin != NULL);
    if (function)
        return call_function(checker, function, &call);
    if (builtin)
        return call_builtin(checker, builtin, &call);
    if (!strcmp(call.name, "printf") && checker->scope.language_version >= 120)
        return call_printf(checker, &call);
    struct expression *maths = call_c_maths(checker, call);
    if (maths)
        return maths;
    fail(checker->diagnostics, call.at, "the function '%s' is not declared", call.name);
}
