/* Reads tokens from files, and carries out the directives among them. */
#include "compiler/frontend/literals.h"
#include "compiler/frontend/preprocess/preprocessor.h"

#include <string.h>

static struct lexer *current_lexer(struct preprocessor *preprocessor) {
    return &preprocessor->file->lexer;
}

struct token_buffer *read_line(struct preprocessor *preprocessor, struct lexer *lexer) {
    struct token_buffer *line = new_buffer(preprocessor);
    for (struct token token; (token = lex(lexer)).kind != TOKEN_END;)
        buffer_add(preprocessor, line, &token);
    return line;
}

static struct token_buffer *read_expanded_line(struct preprocessor *preprocessor) {
    return expand_buffer(preprocessor, read_line(preprocessor, current_lexer(preprocessor)));
}

static struct conditional *innermost(struct preprocessor *preprocessor, const struct token *word) {
    if (!preprocessor->file->conditional)
        fail(preprocessor->diagnostics, word->at, "#%s without #if", word->name->text);
    return preprocessor->file->conditional;
}

static void run_endif(struct preprocessor *preprocessor, const struct token *word) {
    preprocessor->file->conditional = innermost(preprocessor, word)->outer;
}

/* Reads the condition of an #if or #elif, or of one of their forms that end in def or ndef. */
static bool condition_holds(struct preprocessor *preprocessor, const struct token *word) {
    const char *form = strstr(word->name->text, "if") + strlen("if");
    if (!*form)
        return evaluate_condition(preprocessor, word->at);
    struct name *name = read_macro_name(preprocessor, current_lexer(preprocessor));
    return (find_macro(preprocessor, name) != NULL) == (*form == 'd');
}

static bool is_alternative(const struct token *word) {
    return token_is_word(word, "else") || token_is_word(word, "elif") ||
           token_is_word(word, "elifdef") || token_is_word(word, "elifndef");
}

/* At #elif or #else: whether the group that follows is the one to keep. */
static bool takes_alternative(struct preprocessor *preprocessor, const struct token *word) {
    struct conditional *conditional = innermost(preprocessor, word);
    if (conditional->has_else)
        fail(preprocessor->diagnostics, word->at, "#%s after #else", word->name->text);
    conditional->has_else = token_is_word(word, "else");
    if (conditional->was_taken)
        return false;
    conditional->was_taken = conditional->has_else || condition_holds(preprocessor, word);
    return conditional->was_taken;
}

/* Skips to the group that is taken, or past the #endif. */
static void skip_groups(struct preprocessor *preprocessor) {
    struct lexer *lexer = current_lexer(preprocessor);
    for (size_t depth = 0;;) {
        lex_skip_to_directive(lexer);
        if (lex(lexer).kind == TOKEN_END)
            return;
        struct token word = lex(lexer);
        if (token_is_word(&word, "if") || token_is_word(&word, "ifdef") ||
            token_is_word(&word, "ifndef")) {
            depth++;
        } else if (depth) {
            depth -= token_is_word(&word, "endif");
        } else if (token_is_word(&word, "endif")) {
            run_endif(preprocessor, &word);
            return;
        } else if (is_alternative(&word) && takes_alternative(preprocessor, &word)) {
            return;
        }
    }
}

static void run_if(struct preprocessor *preprocessor, const struct token *word) {
    bool holds = condition_holds(preprocessor, word);
    struct conditional *conditional = ARENA_NEW(preprocessor->arena, struct conditional);
    *conditional = (struct conditional){preprocessor->file->conditional, word->at, holds, false};
    preprocessor->file->conditional = conditional;
    if (!holds)
        skip_groups(preprocessor);
}

static void run_alternative(struct preprocessor *preprocessor, const struct token *word) {
    if (!takes_alternative(preprocessor, word))
        skip_groups(preprocessor);
}

static void run_define(struct preprocessor *preprocessor, const struct token *word) {
    (void)word;
    define_macro(preprocessor, current_lexer(preprocessor));
}

static void run_undef(struct preprocessor *preprocessor, const struct token *word) {
    (void)word;
    struct name *name = read_macro_name(preprocessor, current_lexer(preprocessor));
    name->macro = NULL;
    name->is_macro_known = true;
}

static void run_include(struct preprocessor *preprocessor, const struct token *word) {
    const char *name = lex_header_name(current_lexer(preprocessor));
    if (!name)
        name = spell_tokens(preprocessor, read_expanded_line(preprocessor));
    include_file(preprocessor, name, token_is_word(word, "include_next"), word->at);
}

/* Takes the tokens after #line, or those of a line marker such as `# 12 "file"`. */
static void set_line(struct preprocessor *preprocessor, struct location at,
                     const struct token *number, const struct token *file) {
    uint64_t line = 0;
    const char *digit = number ? token_text(number) : "none";
    for (; digit_value(*digit) < 10 && line <= INT32_MAX; digit++)
        line = line * 10 + digit_value(*digit);
    if (*digit || line > INT32_MAX || (file && file->kind != TOKEN_STRING))
        fail(preprocessor->diagnostics, at, "#line takes a line number, then perhaps a string");
    struct lexer *lexer = current_lexer(preprocessor);
    struct arena *arena = &preprocessor->compilation->unit->arena;
    struct source *source = ARENA_NEW(arena, struct source);
    *source = *lexer->source;
    source->line_shift = (uint32_t)line - (lexer->line + 1);
    if (file) {
        struct text name = {.arena = arena};
        read_string(preprocessor->diagnostics, file, &name);
        check_limit(preprocessor->diagnostics, at, LIMIT_FILE_NAME, name.length);
        source->name = name.data;
    }
    lexer->source = source;
}

static void run_line(struct preprocessor *preprocessor, const struct token *word) {
    struct token_buffer *line = read_expanded_line(preprocessor);
    const struct token *first = line->count ? line->tokens : NULL;
    if (word->kind == TOKEN_NUMBER)
        set_line(preprocessor, word->at, word, first);
    else
        set_line(preprocessor, word->at, first, line->count > 1 ? first + 1 : NULL);
}

static void run_message(struct preprocessor *preprocessor, const struct token *word) {
    size_t length;
    const char *text = lex_rest_of_line(current_lexer(preprocessor), &length);
    if (token_is_word(word, "error"))
        fail(preprocessor->diagnostics, word->at, "#error %.*s", (int)length, text);
    warn(preprocessor->diagnostics, word->at, "#warning %.*s", (int)length, text);
}

static void run_pragma_line(struct preprocessor *preprocessor, const struct token *word) {
    run_pragma(preprocessor, current_lexer(preprocessor), word->at);
}

static void run_nothing(struct preprocessor *preprocessor, const struct token *word) {
    (void)preprocessor;
    (void)word;
}

static const struct {
    const char *name;
    void (*run)(struct preprocessor *preprocessor, const struct token *word);
} directives[] = {
    {"define", run_define},
    {"undef", run_undef},
    {"if", run_if},
    {"ifdef", run_if},
    {"ifndef", run_if},
    {"elif", run_alternative},
    {"else", run_alternative},
    {"endif", run_endif},
    {"include", run_include},
    {"line", run_line},
    {"error", run_message},
    {"warning", run_message},
    {"pragma", run_pragma_line},
    {"elifdef", run_alternative},
    {"elifndef", run_alternative},
    {"include_next", run_include},
    {"ident", run_nothing},
};

static void run_named_directive(struct preprocessor *preprocessor, const struct token *word) {
    for (size_t i = 0; i < COUNT_OF(directives); i++) {
        if (token_is_word(word, directives[i].name)) {
            directives[i].run(preprocessor, word);
            return;
        }
    }
    fail(preprocessor->diagnostics, word->at, "unknown directive '#%s'", token_text(word));
}

static void run_directive(struct preprocessor *preprocessor, struct lexer *lexer) {
    lexer->in_directive = true;
    struct token word = lex(lexer);
    if (word.kind == TOKEN_NUMBER)
        run_line(preprocessor, &word);
    else if (word.kind != TOKEN_END)
        run_named_directive(preprocessor, &word);
    size_t ignored_length;
    lex_rest_of_line(lexer, &ignored_length);
    lexer->in_directive = false;
}

struct token next_from_file(struct preprocessor *preprocessor) {
    for (;;) {
        struct open_file *file = preprocessor->file;
        struct token token = lex(&file->lexer);
        check_not_poisoned(preprocessor, &token);
        if (token.kind == TOKEN_HASH && token.starts_line)
            run_directive(preprocessor, &file->lexer);
        else if (token.kind == TOKEN_END && file->conditional)
            fail(preprocessor->diagnostics, file->conditional->at, "this #if has no #endif");
        else if (token.kind == TOKEN_END && file->includer)
            preprocessor->file = file->includer;
        else
            return token;
    }
}
