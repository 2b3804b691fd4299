/* The token cursor, scopes, and recovery from errors. */
#include "compiler/frontend/parse/parser.h"

#include "compiler/frontend/parse/parse.h"

bool peek(const struct parser *parser, enum token_kind kind) {
    return parser->token->kind == kind;
}

size_t token_position(const struct parser *parser) {
    return (size_t)(parser->token - parser->first);
}

bool accept_token(struct parser *parser, enum token_kind kind) {
    bool matches = peek(parser, kind);
    parser->token += matches;
    return matches;
}

void fail_expected(struct parser *parser, const char *what) {
    if (peek(parser, TOKEN_CARET))
        refuse_absent_feature(parser, parser->token);
    const char *quote = peek(parser, TOKEN_END) ? "" : "'";
    fail(parser->checker.diagnostics, parser->token->at, "expected %s before %s%s%s", what, quote,
         token_text(parser->token), quote);
}

const struct token *expect_token(struct parser *parser, enum token_kind kind) {
    if (peek(parser, kind))
        return parser->token++;
    if (kind == TOKEN_IDENTIFIER)
        fail_expected(parser, "a name");
    fail_expected(
        parser, arena_format(parser->checker.compilation->scratch, "'%s'", token_kind_text(kind)));
}

void skip_parentheses(struct parser *parser) {
    expect_token(parser, TOKEN_OPEN_PAREN);
    for (size_t depth = 1; depth; parser->token++) {
        if (peek(parser, TOKEN_END))
            fail_expected(parser, "')'");
        depth += peek(parser, TOKEN_OPEN_PAREN);
        depth -= peek(parser, TOKEN_CLOSE_PAREN);
    }
}

void skip_item(struct parser *parser) {
    for (size_t depth = 0; !peek(parser, TOKEN_END); parser->token++) {
        bool closes = peek(parser, TOKEN_CLOSE_PAREN) || peek(parser, TOKEN_CLOSE_BRACKET) ||
                      peek(parser, TOKEN_CLOSE_BRACE);
        if (!depth && (closes || peek(parser, TOKEN_COMMA) || peek(parser, TOKEN_SEMICOLON)))
            return;
        depth += peek(parser, TOKEN_OPEN_PAREN) || peek(parser, TOKEN_OPEN_BRACKET) ||
                 peek(parser, TOKEN_OPEN_BRACE);
        depth -= closes;
    }
}

void enter_nesting(struct parser *parser) {
    check_limit(parser->checker.diagnostics, parser->token->at, LIMIT_NESTING,
                ++parser->checker.nesting);
}

void leave_nesting(struct parser *parser) {
    parser->checker.nesting--;
}

void open_scope(struct parser *parser) {
    parser->scope_depth++;
}

static struct symbol **binding_of(enum symbol_kind kind, struct name *name) {
    return kind == SYMBOL_TAG ? &name->tag : &name->symbol;
}

void close_scope(struct parser *parser) {
    for (struct symbol *symbol; is_in_this_scope(parser, symbol = parser->newest_symbol);) {
        *binding_of(symbol->kind, symbol->name) = symbol->shadowed;
        parser->newest_symbol = symbol->earlier;
    }
    parser->scope_depth--;
}

bool is_in_this_scope(const struct parser *parser, const struct symbol *symbol) {
    return symbol && symbol->scope_depth == parser->scope_depth;
}

struct symbol *declare_symbol(struct parser *parser, enum symbol_kind kind, struct name *name,
                              struct location at) {
    struct symbol **binding = binding_of(kind, name);
    if (is_in_this_scope(parser, *binding))
        fail(parser->checker.diagnostics, at, "'%s' is already declared", name->text);
    struct symbol *symbol = ARENA_NEW(parser->checker.compilation->scratch, struct symbol);
    *symbol = (struct symbol){.kind = kind,
                              .scope_depth = parser->scope_depth,
                              .name = name,
                              .shadowed = *binding,
                              .earlier = parser->newest_symbol};
    parser->newest_symbol = *binding = symbol;
    return symbol;
}

/* Skips from the start of a statement or declaration to an end of it at or after `failure`. */
static void skip_construct(struct parser *parser, const struct token *failure) {
    size_t braces = 0, parentheses = 0;
    while (!peek(parser, TOKEN_END)) {
        if (peek(parser, TOKEN_CLOSE_BRACE) && !braces && parser->function)
            return;
        enum token_kind kind = parser->token++->kind, next = parser->token->kind;
        braces += kind == TOKEN_OPEN_BRACE;
        braces -= kind == TOKEN_CLOSE_BRACE && braces;
        parentheses += kind == TOKEN_OPEN_PAREN;
        parentheses -= kind == TOKEN_CLOSE_PAREN && parentheses;
        bool ends = kind == TOKEN_SEMICOLON ? !parentheses : kind == TOKEN_CLOSE_BRACE;
        bool goes_on = next == TOKEN_ELSE || next == TOKEN_COMMA || next == TOKEN_CLOSE_PAREN ||
                       (kind == TOKEN_CLOSE_BRACE && next == TOKEN_IDENTIFIER &&
                        !parser->function && !starts_type(parser, parser->token));
        if (ends && !braces && !goes_on && parser->token >= failure)
            return;
    }
}

static void recover(struct parser *parser, const struct parser *before) {
    const struct token *failure = parser->token;
    while (parser->scope_depth > before->scope_depth)
        close_scope(parser);
    struct symbol *newest_symbol = parser->newest_symbol;
    struct label *named_labels = parser->named_labels;
    *parser = *before;
    parser->newest_symbol = newest_symbol;
    parser->named_labels = named_labels;
    skip_construct(parser, failure);
    if (peek(parser, TOKEN_END))
        stop_if_failed(parser->checker.diagnostics);
}

void parse_with_recovery(struct parser *parser, void (*parse)(struct parser *parser)) {
    if (parser->checker.scope.in_library) {
        parse(parser);
        return;
    }
    const struct parser before = *parser;
    struct diagnostics *diagnostics = parser->checker.diagnostics;
    jmp_buf here, *outer = diagnostics->recovery;
    diagnostics->recovery = &here;
    if (!setjmp(here))
        parse(parser);
    else
        recover(parser, &before);
    diagnostics->recovery = outer;
}

void parse_unit(struct compilation *compilation, struct name_table *names,
                const struct token *tokens, bool is_library) {
    struct unit *unit = compilation->unit;
    struct parser parser = {.checker = {.compilation = compilation,
                                        .arena = &unit->arena,
                                        .diagnostics = compilation->diagnostics,
                                        .scope = {is_library ? 120 : unit->options.version,
                                                  is_library, unit->options.pointer_size,
                                                  !is_library && unit->options.relaxes_maths}},
                            .names = names,
                            .first = tokens,
                            .token = tokens};
    while (!peek(&parser, TOKEN_END))
        if (!accept_token(&parser, TOKEN_SEMICOLON))
            parse_with_recovery(&parser, parse_declaration);
    if (!is_library)
        define_redeclared_builtins(&parser);
}
