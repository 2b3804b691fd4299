/* Collects the preprocessor's output, and marks each token with the pragmas in force. */
#include "compiler/frontend/preprocess/preprocess.h"

#include "compiler/frontend/literals.h"
#include "compiler/frontend/preprocess/preprocessor.h"

#include <string.h>

static void run_pragma_operator(struct preprocessor *preprocessor, struct location at) {
    struct token open = next_expanded(preprocessor), string = next_expanded(preprocessor);
    if (open.kind != TOKEN_OPEN_PAREN || string.kind != TOKEN_STRING ||
        next_expanded(preprocessor).kind != TOKEN_CLOSE_PAREN)
        fail(preprocessor->diagnostics, at, "_Pragma takes one string in parentheses");
    struct text text = {.arena = preprocessor->arena};
    text_add(&text, "");
    read_string(preprocessor->diagnostics, &string, &text);
    struct lexer lexer;
    lex_string(preprocessor, &lexer, text.data);
    run_pragma(preprocessor, &lexer, at);
}

static void track_contraction(struct preprocessor *preprocessor, struct token *token) {
    if (token->kind == TOKEN_OPEN_BRACE)
        preprocessor->brace_depth++;
    else if (token->kind == TOKEN_CLOSE_BRACE && preprocessor->brace_depth)
        preprocessor->brace_depth--;
    while (preprocessor->contraction->brace_depth > preprocessor->brace_depth)
        preprocessor->contraction = preprocessor->contraction->outer;
    token->may_contract = preprocessor->contraction->is_on;
}

static const struct token *collect_output(struct preprocessor *preprocessor) {
    struct token_buffer *output = new_buffer(preprocessor);
    for (;;) {
        struct token token = next_expanded(preprocessor);
        if (token.kind == TOKEN_STRAY)
            fail(preprocessor->diagnostics, token.at, "%s",
                 describe_stray(preprocessor->arena, &token));
        if (token.kind == TOKEN_IDENTIFIER)
            token.kind = name_keyword(token.name);
        if (token.kind == TOKEN_PRAGMA) {
            run_pragma_operator(preprocessor, token.at);
            continue;
        }
        if (token.kind == TOKEN_IGNORED)
            continue;
        track_contraction(preprocessor, &token);
        token.layout = preprocessor->layout;
        buffer_add(preprocessor, output, &token);
        if (token.kind == TOKEN_END)
            return output->tokens;
    }
}

const struct token *preprocess_source(struct compilation *compilation, struct name_table *names,
                                      const struct build_header *source,
                                      const struct preprocessor_options *options) {
    struct contraction outermost = {.is_on = options != NULL};
    struct preprocessor preprocessor = {.compilation = compilation,
                                        .arena = compilation->scratch,
                                        .diagnostics = compilation->diagnostics,
                                        .names = names,
                                        .options = options,
                                        .contraction = &outermost};
    struct location nowhere = {0};
    open_source(&preprocessor, source, nowhere);
    if (options && options->definitions) {
        struct build_header definitions = {"<options>", options->definitions,
                                           strlen(options->definitions)};
        open_source(&preprocessor, &definitions, nowhere);
    }
    return collect_output(&preprocessor);
}
