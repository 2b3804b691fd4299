/* Declarations of types and variables (C99 6.7), and where each may live (OpenCL C 6.5). */
#include "compiler/frontend/parse/parser.h"

#include <string.h>

static void declare_typedef(struct parser *parser, const struct declarator *declarator) {
    struct symbol *earlier = declarator->name->symbol;
    bool is_repeated = is_in_this_scope(parser, earlier) && earlier->kind == SYMBOL_TYPE &&
                       types_equal(earlier->type, declarator->type);
    struct type *type =
        copy_type(parser->checker.arena, is_repeated ? earlier->type : declarator->type);
    type->alias = declarator->name->text;
    if (declarator->attributes.alignment)
        type->alignment =
            larger_of(declarator->attributes.alignment, is_repeated ? type->alignment : 0);
    if (declarator->attributes.is_packed)
        warn(parser->checker.diagnostics, declarator->at,
             "'packed' does nothing to a typedef; put it straight after the closing brace");
    if (is_repeated)
        earlier->type = type;
    else
        declare_symbol(parser, SYMBOL_TYPE, declarator->name, declarator->at)->type = type;
}

/* From 2.0 a variable that outlasts a kernel is global. One that is const can be constant data. */
static bool is_read_only_global(const struct parser *parser, enum token_kind storage,
                                const struct type *type) {
    struct qualifiers qualifiers = type->qualifiers;
    return is_2_0_or_later(parser) && (!parser->function || storage) && qualifiers.is_const &&
           (qualifiers.space == SPACE_GLOBAL || (!qualifiers.space && !qualifiers.is_private));
}

static const char *why_misplaced(const struct parser *parser, enum token_kind storage,
                                 const struct type *type) {
    enum address_space space = type->qualifiers.space;
    if (type->element == ELEMENT_HALF)
        return "a variable cannot be a half, which only pointers and arrays may hold";
    if (is_image(type))
        return "an image can only be a parameter";
    if (is_opaque(innermost_type(type)) && space &&
        (type->element != ELEMENT_SAMPLER || space != SPACE_CONSTANT))
        return "a sampler or event cannot be in this address space";
    if (space == SPACE_GENERIC)
        return "only what a pointer points to can be in the generic address space";
    if (space == SPACE_CONSTANT || is_read_only_global(parser, storage, type))
        return NULL;
    if ((!parser->function || storage) && is_2_0_or_later(parser) && space != SPACE_LOCAL)
        return "ManyCL does not have program-scope global variables, so this must be const or "
               "constant";
    if (!parser->function)
        return "a variable at program scope must be in the constant address space";
    if (storage)
        return "a static or extern variable must be in the constant address space";
    if (space == SPACE_GLOBAL)
        return "a variable in a function cannot be in the global address space";
    if (space == SPACE_LOCAL && !parser->function->is_kernel && !parser->function->is_library)
        return "a local variable can be declared only in a kernel";
    if (space == SPACE_LOCAL && peek(parser, TOKEN_ASSIGN))
        return "a local variable cannot have an initialiser";
    return NULL;
}

/* The variable at program scope that this declares again, or NULL. */
static struct variable *find_earlier(struct parser *parser, const struct declarator *declarator) {
    const struct symbol *symbol = declarator->name->symbol;
    while (symbol && symbol->scope_depth)
        symbol = symbol->shadowed;
    if (!symbol || symbol->kind != SYMBOL_VARIABLE)
        return NULL;
    struct variable *variable = symbol->variable;
    if (!types_equal(variable->type, declarator->type))
        fail(parser->checker.diagnostics, declarator->at, "'%s' was declared with another type",
             variable->name);
    if (variable->bytes && peek(parser, TOKEN_ASSIGN))
        fail(parser->checker.diagnostics, declarator->at, "'%s' is already defined",
             variable->name);
    if (variable->type->is_unsized)
        variable->type = declarator->type;
    return variable;
}

static struct variable *bind_variable(struct parser *parser, enum token_kind storage,
                                      const struct declarator *declarator) {
    struct checker *checker = &parser->checker;
    bool has_linkage = !parser->function || storage == TOKEN_EXTERN;
    struct variable *variable = has_linkage ? find_earlier(parser, declarator) : NULL;
    if (variable && !parser->function)
        return variable;
    struct symbol *symbol =
        declare_symbol(parser, SYMBOL_VARIABLE, declarator->name, declarator->at);
    if (!variable) {
        variable = new_variable(checker, declarator->name->text, declarator->type, declarator->at);
        if (is_read_only_global(parser, storage, variable->type))
            variable->space = SPACE_CONSTANT;
        variable->is_external = has_linkage && storage != TOKEN_STATIC &&
                                !checker->scope.in_library && !is_opaque(variable->type);
        register_variable(checker, variable);
    }
    symbol->variable = variable;
    return variable;
}

static void place_local_variable(struct parser *parser, struct variable *variable) {
    struct footprint *footprint = &parser->function->footprint;
    /* The library's take no local memory: see IR_GROUP_VARIABLE. */
    footprint->has_collectives |= parser->function->is_library;
    if (parser->function->is_library)
        return;
    if (variable->alignment > KERNEL_MEMORY_ALIGNMENT)
        fail(parser->checker.diagnostics, variable->at,
             "a local variable cannot be aligned to more than %d bytes", KERNEL_MEMORY_ALIGNMENT);
    variable->offset = round_up(footprint->local_size, variable->alignment);
    footprint->local_size = variable->offset + size_of_type(variable->type);
    check_limit(parser->checker.diagnostics, variable->at, LIMIT_LOCAL_SIZE, footprint->local_size);
}

/* For __auto_type. Reads the initial value, and returns it. */
static struct expression *infer_type(struct parser *parser, struct declarator *declarator) {
    struct checker *checker = &parser->checker;
    if (!is_void(declarator->type) || declarator->type->qualifiers.space == SPACE_LOCAL)
        fail(checker->diagnostics, declarator->at, "__auto_type needs a plain name and a value");
    expect_token(parser, TOKEN_ASSIGN);
    struct expression *value = check_value(checker, parse_assignment(parser));
    declarator->type = qualified_type(checker->arena, unqualified_type(checker->arena, value->type),
                                      declarator->type->qualifiers);
    return value;
}

static void declare_variable(struct parser *parser, const struct specifiers *specifiers,
                             struct declarator *declarator) {
    struct checker *checker = &parser->checker;
    struct expression *value = specifiers->is_inferred ? infer_type(parser, declarator) : NULL;
    if (declarator->type->element == ELEMENT_SAMPLER && (!parser->function || specifiers->storage))
        declarator->type = qualified_type(checker->arena, declarator->type,
                                          (struct qualifiers){.space = SPACE_CONSTANT});
    if (is_read_only_global(parser, specifiers->storage, declarator->type))
        declarator->type = qualified_type(checker->arena, declarator->type,
                                          (struct qualifiers){.space = SPACE_GLOBAL});
    struct variable *variable = bind_variable(parser, specifiers->storage, declarator);
    variable->alignment = larger_of(variable->alignment, declarator->attributes.alignment);
    variable->declared_alignment =
        larger_of(variable->declared_alignment, declarator->attributes.alignment);
    variable->is_external &= !declarator->attributes.is_internal;
    const char *problem = why_misplaced(parser, specifiers->storage, declarator->type);
    if (specifiers->is_kernel || specifiers->is_inline)
        problem = "only a function can be a kernel or inline";
    if (declarator->attributes.is_weak)
        problem = "only a function can be weak";
    if (problem)
        fail(checker->diagnostics, declarator->at, "%s", problem);

    bool is_initialised = value || accept_token(parser, TOKEN_ASSIGN);
    if (!is_initialised && specifiers->storage == TOKEN_EXTERN)
        return;
    if (!is_complete(variable->type) && !(is_initialised && variable->type->is_unsized))
        fail(checker->diagnostics, declarator->at, "'%s' has the incomplete type '%s'",
             variable->name, show_type(checker, variable->type));
    if (is_initialised)
        parse_initializer(parser, variable, value);
    else if (variable->space == SPACE_CONSTANT)
        fail(checker->diagnostics, declarator->at,
             "a variable in constant memory needs an initialiser");

    if (variable->space == SPACE_LOCAL)
        place_local_variable(parser, variable);
    if (variable->space == SPACE_PRIVATE) {
        struct statement *statement = new_statement(parser, STATEMENT_DECLARATION, declarator->at);
        statement->variable = variable;
        add_statement(parser, statement);
    }
}

bool accept_static_assertion(struct parser *parser) {
    struct location at = parser->token->at;
    if (!accept_token(parser, TOKEN_STATIC_ASSERT))
        return false;
    expect_token(parser, TOKEN_OPEN_PAREN);
    bool holds = parse_integer_constant(parser) != 0;
    const char *message = accept_token(parser, TOKEN_COMMA) ? parse_strings(parser).data : "";
    expect_token(parser, TOKEN_CLOSE_PAREN);
    if (!holds)
        report(parser->checker.diagnostics, at, "static assertion failed: %s", message);
    expect_token(parser, TOKEN_SEMICOLON);
    return true;
}

/* Programs written for other platforms declare printf, which is built in. */
static bool skip_printf_declarator(struct parser *parser) {
    if (!token_is_word(parser->token, "printf") || parser->token[1].kind != TOKEN_OPEN_PAREN)
        return false;
    const struct token *start = parser->token++;
    skip_parentheses(parser);
    if (parser->token[-2].kind == TOKEN_ELLIPSIS) {
        parse_attributes(parser, &(struct attributes){0});
        if (accept_token(parser, TOKEN_SEMICOLON))
            return true;
    }
    parser->token = start;
    return false;
}

void parse_declaration(struct parser *parser) {
    if (accept_static_assertion(parser))
        return;
    struct specifiers specifiers = parse_specifiers(parser);
    if (accept_token(parser, TOKEN_SEMICOLON) || skip_printf_declarator(parser))
        return;
    bool may_define = !parser->function;
    do {
        struct declarator declarator = parse_declarator(parser, &specifiers);
        if (!declarator.name)
            fail(parser->checker.diagnostics, declarator.at, "expected a name to declare");
        if (specifiers.storage == TOKEN_TYPEDEF) {
            declare_typedef(parser, &declarator);
        } else if (declarator.type->kind != TYPE_FUNCTION) {
            declare_variable(parser, &specifiers, &declarator);
        } else {
            struct function *function = declare_function(parser, &specifiers, &declarator);
            if (may_define && peek(parser, TOKEN_OPEN_BRACE)) {
                define_function(parser, function, &declarator);
                return;
            }
        }
        may_define = false;
    } while (accept_token(parser, TOKEN_COMMA));
    expect_token(parser, TOKEN_SEMICOLON);
}
