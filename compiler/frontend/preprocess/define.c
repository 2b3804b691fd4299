/* Reads macro definitions. */
#include "compiler/frontend/preprocess/preprocessor.h"

struct definition {
    struct preprocessor *preprocessor;
    struct lexer *lexer;
    struct macro *macro;
    struct name **parameters;
    size_t parameter_count;
    struct macro *options;
    bool is_in_option;
};

/* The count of parameters if the token is not one. */
static size_t find_parameter(const struct definition *definition, const struct token *token) {
    size_t index = 0;
    while (index < definition->parameter_count && definition->parameters[index] != token->name)
        index++;
    return index;
}

static void read_parameters(struct definition *definition) {
    struct preprocessor *preprocessor = definition->preprocessor;
    struct macro *macro = definition->macro;
    struct token token = lex(definition->lexer);
    if (token.kind == TOKEN_CLOSE_PAREN)
        return;
    for (;; token = lex(definition->lexer)) {
        struct token parameter = token;
        if (token.kind == TOKEN_IDENTIFIER)
            token = lex(definition->lexer);
        else if (token.kind == TOKEN_ELLIPSIS)
            parameter.name = intern_string(preprocessor->names, "__VA_ARGS__");
        else
            fail(preprocessor->diagnostics, token.at, "expected the name of a macro parameter");
        if (find_parameter(definition, &parameter) < definition->parameter_count)
            fail(preprocessor->diagnostics, parameter.at, "two macro parameters are named '%s'",
                 parameter.name->text);
        ARENA_PUSH(preprocessor->arena, definition->parameters, definition->parameter_count,
                   parameter.name);
        check_limit(preprocessor->diagnostics, token.at, LIMIT_PARAMETERS,
                    definition->parameter_count);
        macro->is_variadic = token.kind == TOKEN_ELLIPSIS;
        if (macro->is_variadic)
            token = lex(definition->lexer);
        if (token.kind == TOKEN_CLOSE_PAREN)
            return;
        if (token.kind != TOKEN_COMMA || macro->is_variadic)
            fail(preprocessor->diagnostics, token.at, "expected ')' after the macro's parameters");
    }
}

static void read_body(struct definition *definition, struct token token, struct macro *macro);

/* Reads the parentheses after __VA_OPT__, and returns the number of the parameter that stands for
 * them. */
static size_t read_option(struct definition *definition, struct location at) {
    struct preprocessor *preprocessor = definition->preprocessor;
    struct macro *macro = definition->macro, option = *macro;
    if (definition->is_in_option || lex(definition->lexer).kind != TOKEN_OPEN_PAREN)
        fail(preprocessor->diagnostics, at, "__VA_OPT__ needs parentheses, and cannot be nested");
    definition->is_in_option = true;
    read_body(definition, lex(definition->lexer), &option);
    definition->is_in_option = false;
    ARENA_PUSH(preprocessor->arena, definition->options, macro->option_count, option);
    check_limit(preprocessor->diagnostics, at, LIMIT_PARAMETERS, macro->option_count);
    macro->options = definition->options;
    return definition->parameter_count + macro->option_count - 1;
}

static struct token mark_parameter(struct definition *definition, struct token token) {
    bool is_stringified = definition->macro->takes_arguments && token.kind == TOKEN_HASH;
    struct token operand = is_stringified ? lex(definition->lexer) : token;
    bool is_option = definition->macro->is_variadic && token_is_word(&operand, "__VA_OPT__");
    size_t index =
        is_option ? read_option(definition, operand.at) : find_parameter(definition, &operand);
    if (is_option || index < definition->parameter_count) {
        token.kind = is_stringified ? TOKEN_STRINGIFIED : TOKEN_PARAMETER;
        token.parameter = (uint16_t)index;
    } else if (is_stringified) {
        fail(definition->preprocessor->diagnostics, token.at,
             "'#' must be followed by a macro parameter");
    }
    return token;
}

/* From `token` to the end of the line, or to the parenthesis that closes a __VA_OPT__. */
static void read_body(struct definition *definition, struct token token, struct macro *macro) {
    struct preprocessor *preprocessor = definition->preprocessor;
    struct token *body = NULL;
    size_t length = 0, depth = 1;
    for (; token.kind != TOKEN_END; token = lex(definition->lexer)) {
        depth += token.kind == TOKEN_OPEN_PAREN;
        depth -= token.kind == TOKEN_CLOSE_PAREN;
        if (definition->is_in_option && !depth)
            break;
        bool repeats_paste =
            token.kind == TOKEN_PASTE && length && body[length - 1].kind == TOKEN_PASTE;
        if (!repeats_paste)
            ARENA_PUSH(preprocessor->arena, body, length, mark_parameter(definition, token));
        check_limit(preprocessor->diagnostics, token.at, LIMIT_TOKENS, length);
    }
    if (definition->is_in_option && depth)
        fail(preprocessor->diagnostics, token.at, "expected ')' to end __VA_OPT__");
    if (length && (body[0].kind == TOKEN_PASTE || body[length - 1].kind == TOKEN_PASTE))
        fail(preprocessor->diagnostics, body[0].at, "'##' cannot be at either end of a macro");
    macro->body = body;
    macro->body_length = length;
}

struct macro *read_macro(struct preprocessor *preprocessor, struct lexer *lexer) {
    struct macro *macro = ARENA_NEW(preprocessor->arena, struct macro);
    struct definition definition = {preprocessor, lexer, .macro = macro};
    struct token token = lex(lexer);
    if (token.kind == TOKEN_OPEN_PAREN && !token.follows_space) {
        macro->takes_arguments = true;
        read_parameters(&definition);
        macro->parameter_count = definition.parameter_count;
        token = lex(lexer);
    }
    read_body(&definition, token, macro);
    return macro;
}

static bool macros_equal(const struct macro *a, const struct macro *b) {
    if (a->takes_arguments != b->takes_arguments || a->parameter_count != b->parameter_count ||
        a->body_length != b->body_length)
        return false;
    for (size_t i = 0; i < a->body_length; i++)
        if (a->body[i].kind != b->body[i].kind || a->body[i].name != b->body[i].name)
            return false;
    return true;
}

struct name *read_macro_name(struct preprocessor *preprocessor, struct lexer *lexer) {
    struct token token = lex(lexer);
    if (token.kind != TOKEN_IDENTIFIER || token_is_word(&token, "defined"))
        fail(preprocessor->diagnostics, token.at, "expected the name of a macro");
    return token.name;
}

void define_macro(struct preprocessor *preprocessor, struct lexer *lexer) {
    struct lexer start = *lexer;
    struct name *name = read_macro_name(preprocessor, lexer);
    struct macro *macro = read_macro(preprocessor, lexer);
    for (size_t i = 0; i < macro->body_length; i++)
        check_not_poisoned(preprocessor, &macro->body[i]);
    if (name->macro && !name->macro->is_predefined && !macros_equal(name->macro, macro))
        warn(preprocessor->diagnostics, lex(&start).at, "macro '%s' is redefined", name->text);
    name->macro = macro;
    name->is_macro_known = true;
}
