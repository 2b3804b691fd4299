/* The name table, and facts about tokens. */
#include "compiler/frontend/token.h"

#include <string.h>

static const char *const kind_texts[TOKEN_KIND_COUNT] = {
    [TOKEN_END] = "the end of the input",
#define PUNCTUATOR(name, text) [TOKEN_##name] = (text),
#define KEYWORD(name, text) [TOKEN_##name] = (text),
#include "compiler/frontend/tokens.def"
};

static const struct {
    char text[22];
    uint8_t length, kind;
} keywords[] = {
#define KEYWORD(name, text) {text, sizeof(text) - 1, TOKEN_##name},
#define ALIAS KEYWORD
#include "compiler/frontend/tokens.def"
};

struct name *intern(struct name_table *table, const char *start, size_t length) {
    size_t number = dictionary_add(&table->numbers, table->arena, start, length);
    if (number == table->count) {
        struct name *name = ARENA_NEW(table->arena, struct name);
        name->text = arena_copy_string(table->text_arena, start, length);
        name->length = (uint32_t)length;
        ARENA_PUSH(table->arena, table->names, table->count, name);
    }
    return table->names[number];
}

struct name *intern_string(struct name_table *table, const char *string) {
    return intern(table, string, strlen(string));
}

static enum token_kind find_keyword(const struct name *name) {
    for (size_t i = 0; i < COUNT_OF(keywords); i++)
        if (keywords[i].length == name->length && keywords[i].text[0] == name->text[0] &&
            !strcmp(keywords[i].text, name->text))
            return keywords[i].kind;
    return TOKEN_IDENTIFIER;
}

enum token_kind name_keyword(struct name *name) {
    if (name->keyword == TOKEN_END)
        name->keyword = find_keyword(name);
    return name->keyword;
}

const char *token_kind_text(enum token_kind kind) {
    return kind_texts[kind];
}

const char *token_text(const struct token *token) {
    return token->name ? token->name->text : kind_texts[token->kind];
}

bool token_is_word(const struct token *token, const char *word) {
    return token->kind == TOKEN_IDENTIFIER && !strcmp(token->name->text, word);
}

unsigned binary_precedence(enum token_kind kind) {
    static const uint8_t precedences[TOKEN_KIND_COUNT] = {
        [TOKEN_OR] = 1,          [TOKEN_AND] = 2,           [TOKEN_BAR] = 3,
        [TOKEN_CARET] = 4,       [TOKEN_AMPERSAND] = 5,     [TOKEN_EQUAL] = 6,
        [TOKEN_NOT_EQUAL] = 6,   [TOKEN_LESS] = 7,          [TOKEN_LESS_EQUAL] = 7,
        [TOKEN_GREATER] = 7,     [TOKEN_GREATER_EQUAL] = 7, [TOKEN_SHIFT_LEFT] = 8,
        [TOKEN_SHIFT_RIGHT] = 8, [TOKEN_PLUS] = 9,          [TOKEN_MINUS] = 9,
        [TOKEN_STAR] = 10,       [TOKEN_SLASH] = 10,        [TOKEN_PERCENT] = 10,
    };
    return precedences[kind];
}
