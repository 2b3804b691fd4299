/* Declarators and type names (C99 6.7.5, 6.7.6). */
#include "compiler/frontend/parse/parser.h"

static void check_depth(struct parser *parser, const struct type *type) {
    check_limit(parser->checker.diagnostics, parser->token->at, LIMIT_NESTING, type_depth(type));
}

const struct type *checked_array_type(struct parser *parser, const struct type *element,
                                      uint64_t count, struct location at) {
    struct checker *checker = &parser->checker;
    if (!is_complete(element) || is_image(element) || element->element == ELEMENT_SAMPLER)
        fail(checker->diagnostics, at, "an array cannot hold '%s'", show_type(checker, element));
    uint64_t size;
    if (__builtin_mul_overflow(count, larger_of(size_of_type(element), 1), &size))
        size = UINT64_MAX;
    check_limit(checker->diagnostics, at, LIMIT_TYPE_SIZE, size);
    return array_type(checker->arena, element, count);
}

/* From 2.0, what has no address space may be in any but the constant one. */
static const struct type *declared_pointer(struct parser *parser, const struct type *target) {
    struct checker *checker = &parser->checker;
    if (is_2_0_or_later(parser) && !target->qualifiers.space && !target->qualifiers.is_private)
        target =
            qualified_type(checker->arena, target, (struct qualifiers){.space = SPACE_GENERIC});
    return pointer_to(checker, target);
}

static const struct type *parse_suffixes(struct parser *parser, const struct type *type);

static const struct type *parse_array(struct parser *parser, const struct type *type) {
    struct checker *checker = &parser->checker;
    struct location at = expect_token(parser, TOKEN_OPEN_BRACKET)->at;
    struct qualifiers ignored = {0};
    while (accept_qualifier(parser, &ignored) || accept_token(parser, TOKEN_STATIC))
        continue;
    bool is_unsized = peek(parser, TOKEN_CLOSE_BRACKET);
    int64_t count = 0;
    if (!is_unsized &&
        !fold_integer(checker, check_value(checker, parse_assignment(parser)), &count))
        fail(checker->diagnostics, at, "the size of an array must be an integer constant");
    if (count < 0)
        fail(checker->diagnostics, at, "the size of an array cannot be negative");
    expect_token(parser, TOKEN_CLOSE_BRACKET);
    struct type array =
        *checked_array_type(parser, parse_suffixes(parser, type), (uint64_t)count, at);
    array.is_unsized = is_unsized;
    return copy_type(checker->arena, &array);
}

static struct member parse_parameter(struct parser *parser) {
    struct checker *checker = &parser->checker;
    if (peek(parser, TOKEN_ELLIPSIS))
        fail(checker->diagnostics, parser->token->at, "OpenCL C does not have variadic functions");
    struct specifiers specifiers = parse_specifiers(parser);
    struct declarator declarator = parse_declarator(parser, &specifiers);
    const struct type *type = declarator.type;
    if (type->kind == TYPE_ARRAY)
        type = declared_pointer(parser, type->target);
    if (type->kind == TYPE_FUNCTION)
        fail(checker->diagnostics, declarator.at, "OpenCL C does not have function pointers");
    if (specifiers.storage)
        fail(checker->diagnostics, declarator.at, "a parameter cannot have a storage class");
    if (is_void(type) || type->element == ELEMENT_HALF || type->qualifiers.space)
        fail(checker->diagnostics, declarator.at, "a parameter cannot have the type '%s'",
             show_type(checker, type));
    return (struct member){
        .name = declarator.name ? declarator.name->text : NULL, .type = type, .at = declarator.at};
}

static bool accept_void_list(struct parser *parser) {
    const struct token *token = parser->token;
    if (token->kind != TOKEN_IDENTIFIER || token[1].kind != TOKEN_CLOSE_PAREN)
        return false;
    const struct type *type = named_type(parser, token->name);
    return type && is_void(type) && accept_token(parser, TOKEN_IDENTIFIER);
}

static const struct type *parse_function(struct parser *parser, const struct type *result) {
    struct checker *checker = &parser->checker;
    struct location at = expect_token(parser, TOKEN_OPEN_PAREN)->at;
    struct member *parameters = NULL;
    size_t count = 0;
    if (!accept_void_list(parser) && !peek(parser, TOKEN_CLOSE_PAREN)) {
        do {
            ARENA_PUSH(checker->arena, parameters, count, parse_parameter(parser));
            check_limit(checker->diagnostics, at, LIMIT_PARAMETERS, count);
        } while (accept_token(parser, TOKEN_COMMA));
    }
    expect_token(parser, TOKEN_CLOSE_PAREN);
    result = parse_suffixes(parser, result);
    if (result->kind == TYPE_ARRAY || result->kind == TYPE_FUNCTION || is_image(result) ||
        result->element == ELEMENT_HALF)
        fail(checker->diagnostics, at, "a function cannot return '%s'", show_type(checker, result));
    return copy_type(checker->arena,
                     &(struct type){.kind = TYPE_FUNCTION,
                                    .element = ELEMENT_OTHER,
                                    .width = 1,
                                    .target = unqualified_type(checker->arena, result),
                                    .count = count,
                                    .parameters = parameters});
}

static const struct type *parse_suffixes(struct parser *parser, const struct type *type) {
    bool is_array = peek(parser, TOKEN_OPEN_BRACKET);
    if (!is_array && !peek(parser, TOKEN_OPEN_PAREN))
        return type;
    enter_nesting(parser);
    type = is_array ? parse_array(parser, type) : parse_function(parser, type);
    leave_nesting(parser);
    check_depth(parser, type);
    return type;
}

static void parse_pointers(struct parser *parser, struct declarator *declarator) {
    struct checker *checker = &parser->checker;
    for (struct location at = parser->token->at; accept_token(parser, TOKEN_STAR);) {
        const struct type *target = declarator->type;
        if (target->kind == TYPE_FUNCTION)
            fail(checker->diagnostics, at, "OpenCL C does not have function pointers");
        if (is_image(target) || target->element == ELEMENT_SAMPLER)
            fail(checker->diagnostics, at, "nothing can point to '%s'", show_type(checker, target));
        struct qualifiers qualifiers = {0};
        do
            parse_attributes(parser, &declarator->attributes);
        while (accept_qualifier(parser, &qualifiers));
        declarator->type =
            qualified_type(checker->arena, declared_pointer(parser, target), qualifiers);
        declarator->type =
            apply_type_attributes(parser, declarator->type, &declarator->attributes, at);
        check_depth(parser, declarator->type);
    }
}

static bool starts_inner_declarator(struct parser *parser) {
    const struct token *token = parser->token;
    return token->kind == TOKEN_OPEN_PAREN && token[1].kind != TOKEN_CLOSE_PAREN &&
           token[1].kind != TOKEN_ELLIPSIS && !starts_type(parser, &token[1]);
}

static void parse_derivations(struct parser *parser, struct declarator *declarator) {
    parse_attributes(parser, &declarator->attributes);
    declarator->type =
        apply_type_attributes(parser, declarator->type, &declarator->attributes, parser->token->at);
    parse_pointers(parser, declarator);
    if (!starts_inner_declarator(parser)) {
        declarator->at = parser->token->at;
        if (peek(parser, TOKEN_IDENTIFIER))
            declarator->name = parser->token++->name;
        declarator->type = parse_suffixes(parser, declarator->type);
        return;
    }
    /* What follows the parentheses applies before what is in them. */
    const struct token *inner = parser->token + 1;
    skip_parentheses(parser);
    declarator->type = parse_suffixes(parser, declarator->type);
    const struct token *end = parser->token;
    parser->token = inner;
    enter_nesting(parser);
    parse_derivations(parser, declarator);
    leave_nesting(parser);
    expect_token(parser, TOKEN_CLOSE_PAREN);
    parser->token = end;
}

struct declarator parse_declarator(struct parser *parser, const struct specifiers *specifiers) {
    struct declarator declarator = {.type = specifiers->type, .attributes = specifiers->attributes};
    parse_derivations(parser, &declarator);
    parse_attributes(parser, &declarator.attributes);
    declarator.type =
        apply_type_attributes(parser, declarator.type, &declarator.attributes, declarator.at);
    return declarator;
}

const struct type *parse_type_name(struct parser *parser) {
    struct specifiers specifiers = parse_specifiers(parser);
    struct declarator declarator = parse_declarator(parser, &specifiers);
    if (declarator.name || specifiers.storage)
        fail(parser->checker.diagnostics, declarator.at, "expected a type, not a declaration");
    return declarator.type;
}
