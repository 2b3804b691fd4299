/* Macro replacement (C99 6.10.3). */
#include "compiler/frontend/preprocess/preprocessor.h"

#include <string.h>

enum { FIRST_BUFFER_CAPACITY = 16, LONGEST_ORDINARY_TOKEN = 64 };

struct argument {
    struct token_buffer *written;
    struct token_buffer *expanded; /* made when first needed */
};

struct token_buffer *new_buffer(struct preprocessor *preprocessor) {
    struct token_buffer *buffer = preprocessor->free_buffers;
    if (!buffer)
        return ARENA_NEW(preprocessor->arena, struct token_buffer);
    preprocessor->free_buffers = buffer->next;
    *buffer = (struct token_buffer){.tokens = buffer->tokens, .capacity = buffer->capacity};
    return buffer;
}

void recycle_buffer(struct preprocessor *preprocessor, struct token_buffer *buffer) {
    if (!buffer)
        return;
    buffer->next = preprocessor->free_buffers;
    preprocessor->free_buffers = buffer;
}

void buffer_add(struct preprocessor *preprocessor, struct token_buffer *buffer,
                const struct token *token) {
    if (buffer->count == buffer->capacity) {
        check_limit(preprocessor->diagnostics, token->at, LIMIT_TOKENS, buffer->count + 1);
        buffer->capacity = larger_of(2 * buffer->capacity, FIRST_BUFFER_CAPACITY);
        struct token *tokens = arena_array(preprocessor->arena, buffer->capacity, sizeof *tokens);
        if (buffer->count)
            memcpy(tokens, buffer->tokens, buffer->count * sizeof *tokens);
        buffer->tokens = tokens;
    }
    buffer->tokens[buffer->count++] = *token;
}

static void push_buffer(struct preprocessor *preprocessor, struct token_buffer *buffer) {
    buffer->next = preprocessor->expansion;
    buffer->position = 0;
    preprocessor->expansion = buffer;
}

void begin_isolated(struct preprocessor *preprocessor, struct token_buffer *buffer) {
    buffer->is_isolated = true;
    push_buffer(preprocessor, buffer);
}

void end_isolated(struct preprocessor *preprocessor) {
    preprocessor->expansion = preprocessor->expansion->next;
}

static void count_work(struct preprocessor *preprocessor, struct location at, size_t amount) {
    preprocessor->expanded_count += amount;
    check_limit(preprocessor->diagnostics, at, LIMIT_EXPANSION, preprocessor->expanded_count);
}

struct token next_unexpanded(struct preprocessor *preprocessor) {
    for (struct token_buffer *top; (top = preprocessor->expansion);) {
        if (top->position < top->count) {
            struct token token = top->tokens[top->position++];
            if (!token.name)
                return token;
            /* A long token counts for more, since later stages scan the text of every copy. */
            if (token.name->length > LONGEST_ORDINARY_TOKEN)
                count_work(preprocessor, token.at, token.name->length);
            if (token.kind == TOKEN_IDENTIFIER && token.name->macro)
                token.is_painted |= token.name->macro->is_disabled;
            return token;
        }
        if (top->is_isolated)
            return (struct token){.kind = TOKEN_END};
        if (top->macro)
            top->macro->is_disabled = false;
        preprocessor->expansion = top->next;
        recycle_buffer(preprocessor, top);
    }
    return next_from_file(preprocessor);
}

struct token_buffer *expand_buffer(struct preprocessor *preprocessor, struct token_buffer *buffer) {
    struct token_buffer *result = new_buffer(preprocessor);
    if (!buffer->count)
        return result;
    struct location at = buffer->tokens[0].at;
    check_limit(preprocessor->diagnostics, at, LIMIT_NESTING, ++preprocessor->nesting);
    count_work(preprocessor, at, buffer->count);
    begin_isolated(preprocessor, buffer);
    for (struct token token; (token = next_expanded(preprocessor)).kind != TOKEN_END;)
        buffer_add(preprocessor, result, &token);
    end_isolated(preprocessor);
    preprocessor->nesting--;
    return result;
}

static void add_escaped(struct text *text, const char *string) {
    for (; *string; string++) {
        if (*string == '"' || *string == '\\')
            text_add(text, "\\");
        text_append(text, string, 1);
    }
}

const char *quote_string(struct preprocessor *preprocessor, const char *string) {
    struct text text = {.arena = preprocessor->arena};
    text_add(&text, "\"");
    add_escaped(&text, string);
    text_add(&text, "\"");
    return text.data;
}

static const char *spell(struct preprocessor *preprocessor, const struct token_buffer *buffer,
                         bool as_string) {
    struct text text = {.arena = preprocessor->arena};
    text_add(&text, as_string ? "\"" : "");
    for (size_t i = 0; i < buffer->count; i++) {
        const struct token *token = &buffer->tokens[i];
        if (i && token->follows_space)
            text_add(&text, " ");
        if (as_string && (token->kind == TOKEN_STRING || token->kind == TOKEN_CHARACTER))
            add_escaped(&text, token_text(token));
        else
            text_add(&text, token_text(token));
        check_limit(preprocessor->diagnostics, token->at, LIMIT_SOURCE_SIZE, text.length);
    }
    text_add(&text, as_string ? "\"" : "");
    return text.data;
}

const char *spell_tokens(struct preprocessor *preprocessor, const struct token_buffer *buffer) {
    return spell(preprocessor, buffer, false);
}

/* Gives `token` a new spelling, which has been made by #, by ## or for a computed macro. */
static void respell(struct preprocessor *preprocessor, struct token *token, const char *text) {
    size_t length = strlen(text);
    count_work(preprocessor, token->at, length);
    token->is_painted = false;
    if (!lex_spelling(preprocessor->names, text, length, token))
        fail(preprocessor->diagnostics, token->at, "the macro forms '%s', which is not one token",
             text);
}

static void paste(struct preprocessor *preprocessor, struct token *left,
                  const struct token *right) {
    struct text text = {.arena = preprocessor->arena};
    text_add(&text, token_text(left));
    text_add(&text, token_text(right));
    respell(preprocessor, left, text.data);
}

/* Returns the token that ends the argument: a comma or the closing parenthesis. */
static enum token_kind read_argument(struct preprocessor *preprocessor, const struct token *call,
                                     struct token_buffer *buffer, bool takes_commas) {
    for (size_t depth = 0;;) {
        preprocessor->open_calls++;
        struct token token = next_unexpanded(preprocessor);
        preprocessor->open_calls--;
        if (token.kind == TOKEN_END)
            fail(preprocessor->diagnostics, call->at, "the arguments of macro '%s' never end",
                 call->name->text);
        if (!depth &&
            (token.kind == TOKEN_CLOSE_PAREN || (token.kind == TOKEN_COMMA && !takes_commas)))
            return token.kind;
        depth += token.kind == TOKEN_OPEN_PAREN;
        depth -= token.kind == TOKEN_CLOSE_PAREN;
        buffer_add(preprocessor, buffer, &token);
    }
}

struct token_buffer *read_operand(struct preprocessor *preprocessor, const struct token *call) {
    struct token_buffer *operand = new_buffer(preprocessor);
    read_argument(preprocessor, call, operand, true);
    return operand;
}

static struct argument *read_arguments(struct preprocessor *preprocessor, const struct token *call,
                                       const struct macro *macro) {
    size_t expected = macro->parameter_count, count = 0;
    struct argument *arguments =
        arena_array(preprocessor->arena, expected + macro->option_count, sizeof *arguments);
    for (enum token_kind end = TOKEN_COMMA; end == TOKEN_COMMA;) {
        struct token_buffer *buffer = new_buffer(preprocessor);
        end =
            read_argument(preprocessor, call, buffer, macro->is_variadic && count + 1 == expected);
        bool is_absent = !expected && !count && !buffer->count && end != TOKEN_COMMA;
        if (count < expected)
            arguments[count].written = buffer;
        else
            recycle_buffer(preprocessor, buffer);
        count += !is_absent;
    }
    if (macro->is_variadic && count + 1 == expected)
        arguments[count++].written = new_buffer(preprocessor);
    if (count != expected)
        fail(preprocessor->diagnostics, call->at, "macro '%s' takes %zu arguments, not %zu",
             call->name->text, expected, count);
    return arguments;
}

/* What one token of a macro's body stands for. `single` gives room for a token. */
static struct token_buffer replacement_of(struct preprocessor *preprocessor, struct token *single,
                                          struct argument *arguments, bool is_pasted) {
    if (arguments && single->kind == TOKEN_PARAMETER) {
        struct argument *argument = &arguments[single->parameter];
        if (!is_pasted && !argument->expanded)
            argument->expanded = expand_buffer(preprocessor, argument->written);
        return is_pasted ? *argument->written : *argument->expanded;
    }
    if (arguments && single->kind == TOKEN_STRINGIFIED)
        respell(preprocessor, single,
                spell(preprocessor, arguments[single->parameter].written, true));
    return (struct token_buffer){.tokens = single, .count = 1};
}

/* GNU's `, ## __VA_ARGS__` pastes nothing, and drops the comma if there are no arguments. */
static bool is_optional_comma(const struct macro *macro, size_t index) {
    const struct token *token = &macro->body[index];
    return macro->is_variadic && token->kind == TOKEN_PARAMETER &&
           token->parameter + 1U == macro->parameter_count && token[-2].kind == TOKEN_COMMA;
}

static struct token_buffer *substitute(struct preprocessor *preprocessor, const struct token *call,
                                       const struct macro *macro, struct argument *arguments) {
    struct token_buffer *result = new_buffer(preprocessor);
    size_t operand_start = 0; /* of the tokens to the left of a coming ## */
    for (size_t i = 0; i < macro->body_length; i++) {
        bool joins_left = macro->body[i].kind == TOKEN_PASTE;
        i += joins_left;
        bool joins_right = i + 1 < macro->body_length && macro->body[i + 1].kind == TOKEN_PASTE;
        struct token token = macro->body[i];
        token.at = call->at;
        struct token_buffer part =
            replacement_of(preprocessor, &token, arguments, joins_left || joins_right);
        size_t first = 0, start = result->count;
        if (!joins_left)
            operand_start = start;
        else if (is_optional_comma(macro, i))
            result->count -= !part.count;
        else if (part.count && start > operand_start)
            paste(preprocessor, &result->tokens[start - 1], &part.tokens[first++]);
        for (size_t j = first; j < part.count; j++)
            buffer_add(preprocessor, result, &part.tokens[j]);
        if (!first && part.count)
            result->tokens[start].follows_space = start ? token.follows_space : call->follows_space;
        count_work(preprocessor, call->at, part.count + 1);
    }
    return result;
}

/* A __VA_OPT__ stands for what it holds if the variable arguments expand to anything. */
static void substitute_options(struct preprocessor *preprocessor, const struct token *call,
                               const struct macro *macro, struct argument *arguments) {
    struct argument *rest = &arguments[macro->parameter_count - 1];
    rest->expanded = expand_buffer(preprocessor, rest->written);
    for (size_t i = 0; i < macro->option_count; i++)
        rest[1 + i].written = rest[1 + i].expanded =
            rest->expanded->count ? substitute(preprocessor, call, &macro->options[i], arguments)
                                  : new_buffer(preprocessor);
}

static bool accept_open_paren(struct preprocessor *preprocessor) {
    struct token next = next_unexpanded(preprocessor);
    if (next.kind != TOKEN_OPEN_PAREN && next.kind != TOKEN_END) {
        struct token_buffer *unread = new_buffer(preprocessor);
        buffer_add(preprocessor, unread, &next);
        push_buffer(preprocessor, unread);
    }
    return next.kind == TOKEN_OPEN_PAREN;
}

static void push_expansion(struct preprocessor *preprocessor, const struct token *call,
                           struct macro *macro) {
    struct argument *arguments =
        macro->takes_arguments ? read_arguments(preprocessor, call, macro) : NULL;
    if (arguments && macro->option_count)
        substitute_options(preprocessor, call, macro, arguments);
    struct token_buffer *expansion = substitute(preprocessor, call, macro, arguments);
    for (size_t i = 0; arguments && i < macro->parameter_count + macro->option_count; i++) {
        recycle_buffer(preprocessor, arguments[i].written);
        if (i < macro->parameter_count)
            recycle_buffer(preprocessor, arguments[i].expanded);
    }
    count_work(preprocessor, call->at, macro->parameter_count + 1);
    expansion->macro = macro;
    macro->is_disabled = true;
    push_buffer(preprocessor, expansion);
}

struct token next_expanded(struct preprocessor *preprocessor) {
    for (;;) {
        struct token token = next_unexpanded(preprocessor);
        if (token.kind != TOKEN_IDENTIFIER || token.is_painted)
            return token;
        struct macro *macro = find_macro(preprocessor, token.name);
        if (!macro || (macro->takes_arguments && !accept_open_paren(preprocessor)))
            return token;
        if (macro->compute) {
            respell(preprocessor, &token, macro->compute(preprocessor, &token));
            return token;
        }
        push_expansion(preprocessor, &token, macro);
    }
}
