/* The name table, and facts about tokens. */
#include "compiler/frontend/token.h"

#include "common/hash.h"

#include <string.h>

enum { FIRST_BUCKET_COUNT = 64 };

static const char *const kind_texts[TOKEN_KIND_COUNT] = {
    [TOKEN_END] = "the end of the input",
#define PUNCTUATOR(name, text) [TOKEN_##name] = (text),
#define KEYWORD(name, text) [TOKEN_##name] = (text),
#include "compiler/frontend/tokens.def"
};

static const struct {
    char text[16];
    uint8_t length, kind;
} keywords[] = {
#define KEYWORD(name, text) {text, sizeof(text) - 1, TOKEN_##name},
#define ALIAS KEYWORD
#include "compiler/frontend/tokens.def"
};

static void insert(struct name_table *table, struct name *name) {
    struct name **bucket = &table->buckets[name->hash & (table->bucket_count - 1)];
    name->next = *bucket;
    *bucket = name;
}

static void grow(struct name_table *table) {
    struct name **old = table->buckets;
    size_t old_count = table->bucket_count;
    table->bucket_count = larger_of(4 * old_count, FIRST_BUCKET_COUNT);
    table->buckets = arena_array(table->arena, table->bucket_count, sizeof *table->buckets);
    for (size_t i = 0; i < old_count; i++) {
        for (struct name *name = old[i], *next; name; name = next) {
            next = name->next;
            insert(table, name);
        }
    }
}

static uint32_t hash_spelling(const char *start, size_t length) {
    return (uint32_t)(hash_bytes(0, start, length) >> 32);
}

struct name *find_name(const struct name_table *table, const char *start, size_t length) {
    if (!table->count)
        return NULL;
    uint32_t hash = hash_spelling(start, length);
    struct name *name = table->buckets[hash & (table->bucket_count - 1)];
    while (name &&
           (name->hash != hash || name->length != length || memcmp(name->text, start, length) != 0))
        name = name->next;
    return name;
}

struct name *intern(struct name_table *table, const char *start, size_t length) {
    struct name *name = find_name(table, start, length);
    if (name)
        return name;
    if (table->count == table->bucket_count)
        grow(table);
    name = ARENA_NEW(table->arena, struct name);
    name->text = arena_copy_string(table->text_arena, start, length);
    name->length = (uint32_t)length;
    name->hash = hash_spelling(start, length);
    insert(table, name);
    name->number = (uint32_t)table->count++;
    return name;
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
