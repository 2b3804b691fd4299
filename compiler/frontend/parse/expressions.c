/* The grammar of expressions (C99 6.5), with vector literals. */
#include "compiler/frontend/clang_builtins.h"
#include "compiler/frontend/literals.h"
#include "compiler/frontend/parse/parser.h"

#include <string.h>

static struct expression *parse_unary(struct parser *parser);

struct text parse_strings(struct parser *parser) {
    struct text bytes = {.arena = parser->checker.compilation->scratch};
    if (!peek(parser, TOKEN_STRING))
        fail_expected(parser, "a string");
    while (peek(parser, TOKEN_STRING)) {
        check_limit(parser->checker.diagnostics, parser->token->at, LIMIT_SOURCE_SIZE,
                    bytes.length);
        read_string(parser->checker.diagnostics, parser->token++, &bytes);
    }
    return bytes;
}

struct expression **parse_arguments(struct parser *parser, size_t *count) {
    struct expression **list = NULL;
    expect_token(parser, TOKEN_OPEN_PAREN);
    if (!peek(parser, TOKEN_CLOSE_PAREN)) {
        do
            ARENA_PUSH(parser->checker.arena, list, *count, parse_assignment(parser));
        while (accept_token(parser, TOKEN_COMMA));
    }
    expect_token(parser, TOKEN_CLOSE_PAREN);
    return list;
}

struct expression *parse_call(struct parser *parser, const struct token *name) {
    const struct symbol *symbol = name->name->symbol;
    if (symbol && symbol->kind != SYMBOL_FUNCTION)
        fail(parser->checker.diagnostics, name->at, "'%s' is not a function", name->name->text);
    if (symbol && !symbol->function->body && name->name->text[0] == '_' &&
        is_clang_builtin(name->name->text))
        symbol = NULL;
    struct expression *form = symbol ? NULL : parse_clang_form(parser, name);
    if (form)
        return form;
    if (!symbol && !builtin_find(name->name->text, parser->checker.scope))
        refuse_absent_feature(parser, name);
    size_t count = 0;
    struct expression **arguments = parse_arguments(parser, &count);
    return check_call(&parser->checker, name, symbol ? symbol->function : NULL, arguments, count);
}

static struct expression *parse_name(struct parser *parser) {
    struct checker *checker = &parser->checker;
    if (starts_type(parser, parser->token))
        fail_expected(parser, "an expression");
    const struct token *token = parser->token++;
    struct name *name = token->name;
    const struct symbol *symbol = name->symbol;
    if (peek(parser, TOKEN_OPEN_PAREN))
        return parse_call(parser, token);
    if (!symbol && name->is_reported)
        unwind(checker->diagnostics);
    if (!symbol) {
        name->is_reported = true;
        refuse_absent_feature(parser, token);
        fail(checker->diagnostics, token->at, "'%s' is not declared", name->text);
    }
    if (symbol->kind == SYMBOL_FUNCTION)
        fail(checker->diagnostics, token->at, "OpenCL C does not have function pointers");
    if (symbol->kind == SYMBOL_ENUMERATOR)
        return new_constant(checker, symbol->type, symbol->bits, token->at);
    return variable_expression(checker, symbol->variable, token->at);
}

/* The form that macros use to keep a function's name from being expanded: (name)(...). */
static bool is_enclosed_callee(const struct token *token) {
    return token[1].kind == TOKEN_IDENTIFIER && token[2].kind == TOKEN_CLOSE_PAREN &&
           token[3].kind == TOKEN_OPEN_PAREN;
}

static struct expression *parse_parenthesized(struct parser *parser) {
    if (is_enclosed_callee(parser->token)) {
        parser->token += 3;
        return parse_call(parser, parser->token - 2);
    }
    parser->token++;
    struct expression *expression = peek(parser, TOKEN_OPEN_BRACE)
                                        ? parse_statement_expression(parser)
                                        : parse_expression(parser);
    expect_token(parser, TOKEN_CLOSE_PAREN);
    return expression;
}

static struct expression *parse_literal(struct parser *parser) {
    struct checker *checker = &parser->checker;
    const struct token *token = parser->token++;
    struct literal literal = {ELEMENT_BOOL, token->kind == TOKEN_TRUE};
    if (token->kind == TOKEN_NUMBER)
        literal = read_number(checker->diagnostics, token,
                              checker->compilation->unit->options.single_precision_constants &&
                                  !checker->scope.in_library);
    else if (token->kind == TOKEN_CHARACTER)
        literal = (struct literal){ELEMENT_INT,
                                   (uint32_t)read_character_literal(checker->diagnostics, token)};
    return new_constant(checker, scalar_of(literal.element), literal.bits, token->at);
}

static struct expression *parse_string(struct parser *parser) {
    struct location at = parser->token->at;
    if (accept_token(parser, TOKEN_FUNCTION_NAME)) {
        const char *name = parser->function ? parser->function->name : "";
        return string_expression(&parser->checker, name, strlen(name), at);
    }
    struct text bytes = parse_strings(parser);
    return string_expression(&parser->checker, bytes.data, bytes.length, at);
}

static struct expression *parse_primary(struct parser *parser) {
    switch (parser->token->kind) {
    case TOKEN_IDENTIFIER: return parse_name(parser);
    case TOKEN_OPEN_PAREN: return parse_parenthesized(parser);
    case TOKEN_NUMBER:
    case TOKEN_CHARACTER:
    case TOKEN_TRUE:
    case TOKEN_FALSE: return parse_literal(parser);
    case TOKEN_STRING:
    case TOKEN_FUNCTION_NAME: return parse_string(parser);
    default: fail_expected(parser, "an expression");
    }
}

static struct expression *parse_postfixes(struct parser *parser, struct expression *operand) {
    struct checker *checker = &parser->checker;
    for (;;) {
        const struct token *token = parser->token;
        if (accept_token(parser, TOKEN_OPEN_BRACKET)) {
            operand = check_index(checker, operand, parse_expression(parser), token->at);
            expect_token(parser, TOKEN_CLOSE_BRACKET);
        } else if (accept_token(parser, TOKEN_DOT) || accept_token(parser, TOKEN_ARROW)) {
            if (token->kind == TOKEN_ARROW)
                operand = check_dereference(checker, operand, token->at);
            operand = check_member(checker, operand, expect_token(parser, TOKEN_IDENTIFIER));
        } else if (accept_token(parser, TOKEN_INCREMENT) || accept_token(parser, TOKEN_DECREMENT)) {
            operand = check_increment(checker, token, operand, true);
        } else {
            return operand;
        }
    }
}

static struct expression *parse_compound_literal(struct parser *parser, const struct type *type,
                                                 struct location at) {
    struct checker *checker = &parser->checker;
    enum address_space space = type->qualifiers.space;
    if ((!is_complete(type) && !type->is_unsized) || (space && space != SPACE_CONSTANT))
        fail(checker->diagnostics, at, "a compound literal cannot have the type '%s'",
             show_type(checker, type));
    if (!parser->function)
        type = qualified_type(checker->arena, type, (struct qualifiers){.space = SPACE_CONSTANT});
    struct variable *variable = new_variable(checker, "literal", type, at);
    variable->is_literal = true;
    register_variable(checker, variable);
    parse_initializer(parser, variable, NULL);
    if (variable->space == SPACE_CONSTANT)
        return variable_expression(checker, variable, at);
    return literal_expression(checker, variable);
}

static bool starts_cast(struct parser *parser) {
    return peek(parser, TOKEN_OPEN_PAREN) && starts_type(parser, parser->token + 1);
}

/* A postfix operator after the parentheses applies to the whole literal, unless what they hold
 * could not make one, as in (float4)(p)->x. */
static struct expression *parse_vector_literal(struct parser *parser, const struct type *type,
                                               struct location at) {
    struct checker *checker = &parser->checker;
    size_t count = 0;
    struct expression **parts = parse_arguments(parser, &count);
    if (count != 1)
        return parse_postfixes(parser, check_vector(checker, type, parts, count, false, at));
    const struct type *given = parts[0]->type;
    bool is_repeated = is_arithmetic(given) && !is_vector(given);
    /* So true becomes 1 in each component here, where a cast would give -1. */
    if (is_repeated)
        parts[0] = check_conversion(checker, parts[0], scalar_of(type->element));
    if (is_repeated || types_equal(given, type))
        return parse_postfixes(parser, check_cast(checker, parts[0], type, at));
    return check_cast(checker, parse_postfixes(parser, parts[0]), type, at);
}

static struct expression *parse_cast(struct parser *parser) {
    struct location at = parser->token++->at;
    const struct type *type = parse_type_name(parser);
    expect_token(parser, TOKEN_CLOSE_PAREN);
    if (peek(parser, TOKEN_OPEN_BRACE))
        return parse_postfixes(parser, parse_compound_literal(parser, type, at));
    if (is_vector(type) && peek(parser, TOKEN_OPEN_PAREN) && !starts_cast(parser))
        return parse_vector_literal(parser, type, at);
    return check_cast(&parser->checker, parse_unary(parser), type, at);
}

struct expression *parse_unevaluated(struct parser *parser,
                                     struct expression *(*parse)(struct parser *parser)) {
    struct function *function = parser->checker.function;
    parser->checker.function = NULL;
    struct expression *expression = parse(parser);
    parser->checker.function = function;
    return expression;
}

const struct type *parse_enclosed_type(struct parser *parser) {
    const struct type *type = starts_type(parser, parser->token)
                                  ? parse_type_name(parser)
                                  : parse_unevaluated(parser, parse_expression)->type;
    expect_token(parser, TOKEN_CLOSE_PAREN);
    return type;
}

static bool starts_enclosed_type(struct parser *parser) {
    if (!starts_cast(parser))
        return false;
    const struct token *start = parser->token;
    skip_parentheses(parser);
    bool is_literal = peek(parser, TOKEN_OPEN_BRACE);
    parser->token = start;
    return !is_literal;
}

/* A variable or member may be aligned otherwise than its type. */
static uint64_t alignment_of_operand(const struct expression *operand) {
    if (operand->kind == EXPRESSION_MEMBER)
        return operand->member->alignment;
    if (operand->kind == EXPRESSION_VARIABLE && operand->variable->declared_alignment)
        return operand->variable->declared_alignment;
    return alignment_of_type(operand->type);
}

/* sizeof, __alignof__ or vec_step. */
static struct expression *parse_measure(struct parser *parser) {
    struct checker *checker = &parser->checker;
    const struct token *word = parser->token++;
    bool is_type = starts_enclosed_type(parser) && accept_token(parser, TOKEN_OPEN_PAREN);
    const struct expression *operand = is_type ? NULL : parse_unevaluated(parser, parse_unary);
    const struct type *type = operand ? operand->type : parse_enclosed_type(parser);
    bool is_step = word->kind == TOKEN_VEC_STEP;
    if (is_step ? type->kind != TYPE_BASIC : !is_complete(type) && !is_void(type))
        fail(checker->diagnostics, word->at, "%s does not apply to '%s'", token_text(word),
             show_type(checker, type));
    if (is_step)
        return new_constant(checker, scalar_of(ELEMENT_INT), padded_width(type), word->at);
    uint64_t alignment = operand ? alignment_of_operand(operand) : alignment_of_type(type);
    uint64_t bytes = word->kind == TOKEN_SIZEOF ? size_of_type(type) : alignment;
    return new_constant(checker, size_type(checker), bytes, word->at);
}

static struct expression *parse_operand(struct parser *parser) {
    parser->token++;
    return parse_unary(parser);
}

static struct expression *parse_prefixed(struct parser *parser) {
    struct checker *checker = &parser->checker;
    const struct token *token = parser->token;
    switch (token->kind) {
    case TOKEN_PLUS:
    case TOKEN_MINUS:
    case TOKEN_TILDE:
    case TOKEN_NOT: return check_unary(checker, token, parse_operand(parser));
    case TOKEN_STAR: return check_dereference(checker, parse_operand(parser), token->at);
    case TOKEN_AMPERSAND: return check_address(checker, parse_operand(parser), token->at);
    case TOKEN_INCREMENT:
    case TOKEN_DECREMENT: return check_increment(checker, token, parse_operand(parser), false);
    case TOKEN_SIZEOF:
    case TOKEN_ALIGNOF:
    case TOKEN_VEC_STEP: return parse_measure(parser);
    default: break;
    }
    return starts_cast(parser) ? parse_cast(parser)
                               : parse_postfixes(parser, parse_primary(parser));
}

static struct expression *parse_unary(struct parser *parser) {
    enter_nesting(parser);
    struct expression *expression = parse_prefixed(parser);
    leave_nesting(parser);
    return expression;
}

static struct expression *parse_binary(struct parser *parser, unsigned weakest) {
    struct expression *left = parse_unary(parser);
    while (binary_precedence(parser->token->kind) >= weakest) {
        const struct token *symbol = parser->token++;
        struct expression *right = parse_binary(parser, binary_precedence(symbol->kind) + 1);
        left = check_binary(&parser->checker, symbol, left, right);
    }
    return left;
}

static struct expression *parse_conditional(struct parser *parser) {
    struct expression *condition = parse_binary(parser, 1);
    struct location at = parser->token->at;
    if (!accept_token(parser, TOKEN_QUESTION))
        return condition;
    enter_nesting(parser);
    if (peek(parser, TOKEN_COLON))
        condition = check_value(&parser->checker, condition);
    struct expression *first = peek(parser, TOKEN_COLON) ? save_value(&parser->checker, &condition)
                                                         : parse_expression(parser);
    expect_token(parser, TOKEN_COLON);
    struct expression *second = parse_conditional(parser);
    leave_nesting(parser);
    return check_conditional(&parser->checker, condition, first, second, at);
}

struct expression *parse_assignment(struct parser *parser) {
    struct expression *left = parse_conditional(parser);
    if (!is_assignment_operator(parser->token->kind))
        return left;
    const struct token *symbol = parser->token++;
    enter_nesting(parser);
    struct expression *right = parse_assignment(parser);
    leave_nesting(parser);
    return check_assignment(&parser->checker, symbol, left, right);
}

struct expression *parse_expression(struct parser *parser) {
    struct expression *left = parse_assignment(parser);
    while (peek(parser, TOKEN_COMMA)) {
        struct location at = parser->token++->at;
        left = check_comma(&parser->checker, left, parse_assignment(parser), at);
    }
    return left;
}

int64_t parse_integer_constant(struct parser *parser) {
    return require_integer(&parser->checker, parse_conditional(parser));
}
