/* Declarations and definitions of functions (C99 6.9.1), and the rules for kernels (6.9 of OpenCL
 * C). */
#include "compiler/frontend/lower/lower.h"
#include "compiler/frontend/parse/parser.h"

#include <string.h>

static const char *why_not_kernel_parameter(const struct parser *parser, const struct type *type) {
    if (!is_pointer(type))
        return depends_on_device(type) ? "be or hold a bool, an event, size_t or the like" : NULL;
    if (type->target->qualifiers.space == SPACE_PRIVATE)
        return "point to private memory";
    if (type->target->qualifiers.space == SPACE_GENERIC)
        return "point to the generic address space";
    return is_pointer(type->target) && !is_2_0_or_later(parser) ? "point to a pointer" : NULL;
}

static void check_kernel(struct parser *parser, const struct function *function,
                         const struct declarator *declarator) {
    struct diagnostics *diagnostics = parser->checker.diagnostics;
    const struct type *type = declarator->type;
    if (!is_void(type->target))
        report(diagnostics, declarator->at, "a kernel must return void");
    if (function->is_static)
        report(diagnostics, declarator->at, "a kernel cannot be static");
    if (function->is_weak)
        report(diagnostics, declarator->at, "a kernel cannot be weak");
    for (size_t i = 0; i < type->count; i++) {
        const char *problem = why_not_kernel_parameter(parser, type->parameters[i].type);
        if (problem)
            report(diagnostics, type->parameters[i].at, "a kernel's parameter cannot %s", problem);
    }
}

static void add_link_type(struct text *text, const struct type *type) {
    for (; type->target; type = type->target)
        text_format(text, "%s*", address_space_name(type->target->qualifiers.space));
    struct type plain = *type;
    plain.alias = (plain.record && !plain.record->tag) || plain.is_atomic ? plain.alias : NULL;
    plain.qualifiers = (struct qualifiers){.access = type->qualifiers.access};
    text_add(text, describe_type(text->arena, &plain));
}

static const char *overloaded_name(struct arena *arena, const char *name, const struct type *type) {
    struct text text = {.arena = arena};
    text_format(&text, "%s(", name);
    for (size_t i = 0; i < type->count; i++) {
        text_add(&text, i ? ", " : "");
        add_link_type(&text, type->parameters[i].type);
    }
    text_add(&text, ")");
    return text.data;
}

static struct function *new_function(struct parser *parser, const struct declarator *declarator) {
    struct checker *checker = &parser->checker;
    struct unit *unit = checker->compilation->unit;
    struct function *function = ARENA_NEW(checker->arena, struct function);
    function->name = function->link_name = declarator->name->text;
    function->type = declarator->type;
    function->at = declarator->at;
    function->index = unit->function_count;
    function->is_library = function->is_static = checker->scope.in_library;
    function->is_overloadable = declarator->attributes.is_overloadable;
    if (function->is_overloadable)
        function->link_name = overloaded_name(checker->arena, function->name, function->type);
    ARENA_PUSH(checker->arena, unit->functions, unit->function_count, function);
    return function;
}

static bool have_same_parameters(const struct type *a, const struct type *b) {
    struct type with_one_result = *a;
    with_one_result.target = b->target;
    return types_equal(&with_one_result, b);
}

/* The function, among `first` and its overloads, that the declarator declares. */
static struct function *redeclare(struct parser *parser, struct function *first,
                                  const struct declarator *declarator) {
    struct function *function = first;
    size_t count = 1;
    while (function->is_overloadable && !have_same_parameters(function->type, declarator->type)) {
        check_limit(parser->checker.diagnostics, declarator->at, LIMIT_OVERLOADS, ++count);
        if (!function->next_overload && declarator->attributes.is_overloadable)
            function->next_overload = new_function(parser, declarator);
        if (!function->next_overload)
            break;
        function = function->next_overload;
    }
    if (!types_equal(function->type, declarator->type))
        fail(parser->checker.diagnostics, declarator->at, "'%s' was declared with another type",
             function->name);
    return function;
}

struct function *declare_function(struct parser *parser, const struct specifiers *specifiers,
                                  const struct declarator *declarator) {
    struct name *name = declarator->name;
    if (!name->function)
        name->function = new_function(parser, declarator);
    struct function *function = redeclare(parser, name->function, declarator);
    if (!is_in_this_scope(parser, name->symbol) || name->symbol->kind != SYMBOL_FUNCTION)
        declare_symbol(parser, SYMBOL_FUNCTION, name, declarator->at)->function = name->function;

    function->is_static |=
        specifiers->storage == TOKEN_STATIC || declarator->attributes.is_internal;
    function->is_weak |= declarator->attributes.is_weak;
    function->is_noinline |= declarator->attributes.is_noinline;
    function->is_inline |= specifiers->is_inline;
    function->is_kernel |= specifiers->is_kernel;
    const struct attributes *attributes = &declarator->attributes;
    if (attributes->kernel_text)
        function->attributes = attributes->kernel_text;
    if (attributes->required_group_size[0])
        memcpy(function->required_group_size, attributes->required_group_size,
               sizeof function->required_group_size);
    if (function->is_kernel)
        check_kernel(parser, function, declarator);
    return function;
}

static void declare_parameters(struct parser *parser, const struct type *type) {
    struct checker *checker = &parser->checker;
    for (size_t i = 0; i < type->count; i++) {
        const struct member *parameter = &type->parameters[i];
        if (!is_complete(parameter->type))
            fail(checker->diagnostics, parameter->at, "the parameter has the incomplete type '%s'",
                 show_type(checker, parameter->type));
        struct variable *variable = new_variable(checker, parameter->name ? parameter->name : "",
                                                 parameter->type, parameter->at);
        register_variable(checker, variable);
        if (parameter->name)
            declare_symbol(parser, SYMBOL_VARIABLE, intern_string(parser->names, parameter->name),
                           parameter->at)
                ->variable = variable;
    }
}

static void measure_variables(struct parser *parser, struct function *function) {
    struct footprint *footprint = &function->footprint;
    for (size_t i = 0; i < function->variable_count; i++) {
        const struct variable *variable = function->variables[i];
        if (variable->space != SPACE_PRIVATE)
            continue;
        footprint->operations += smaller_of(scalar_count(variable->type), LONGEST_UNROLLED_COPY);
        if (lives_in_memory(variable))
            footprint->private_size += round_up(size_of_type(variable->type), variable->alignment);
        check_limit(parser->checker.diagnostics, variable->at, LIMIT_PRIVATE_SIZE,
                    footprint->private_size);
    }
    footprint->stack_size = footprint->private_size;
}

void define_function(struct parser *parser, struct function *function,
                     const struct declarator *declarator) {
    struct checker *checker = &parser->checker;
    const struct type *result = declarator->type->target;
    if (function->body)
        fail(checker->diagnostics, declarator->at, "'%s' is already defined", function->name);
    if (!is_void(result) && !is_complete(result))
        fail(checker->diagnostics, declarator->at, "'%s' returns an incomplete type",
             function->name);
    function->type = declarator->type;
    function->at = declarator->at;
    parser->function = checker->function = function;
    parser->named_labels = NULL;
    open_scope(parser);
    declare_parameters(parser, function->type);
    unsigned earlier_errors = checker->diagnostics->error_count;
    function->body = parse_body(parser);
    close_scope(parser);
    parser->function = checker->function = NULL;
    /* An error may have made the parser skip a label. */
    if (checker->diagnostics->error_count != earlier_errors)
        return;
    for (const struct label *label = parser->named_labels; label; label = label->next)
        if (!label->number)
            report(checker->diagnostics, label->at, "there is no label '%s'", label->name);
    share_constant_tables(checker, function);
    measure_variables(parser, function);
}

/* The body is weak, since another unit may define a function of this name. */
static void forward_to_builtin(struct parser *parser, struct function *function) {
    struct checker *checker = &parser->checker;
    const struct type *type = function->type;
    struct expression **arguments = arena_array(checker->arena, type->count, sizeof *arguments);
    parser->function = checker->function = function;
    for (size_t i = 0; i < type->count; i++) {
        struct variable *parameter =
            new_variable(checker, "", type->parameters[i].type, function->at);
        register_variable(checker, parameter);
        arguments[i] = variable_expression(checker, parameter, function->at);
    }
    function->body = new_statement(parser, STATEMENT_LIST, function->at);
    struct statement *statement = new_statement(parser, STATEMENT_RETURN, function->at);
    struct token name = {intern_string(parser->names, function->name), .at = function->at};
    struct expression *result = check_call(checker, &name, NULL, arguments, type->count);
    statement->expression = check_cast(checker, result, type->target, function->at);
    function->body->body = statement;
    function->return_count = 1;
    function->is_weak = function->is_library = true;
    parser->function = checker->function = NULL;
}

void define_redeclared_builtins(struct parser *parser) {
    const struct unit *unit = parser->checker.compilation->unit;
    for (size_t i = 0; i < unit->function_count; i++) {
        struct function *function = unit->functions[i];
        if (!function->body && function->is_called && !function->is_kernel &&
            declares_builtin(&parser->checker, function))
            forward_to_builtin(parser, function);
    }
}
