/* Tokens are saved by spelling, so the format does not depend on how kinds are numbered. */
#include "compiler/frontend/saved_tokens.h"

#include "compiler/frontend/lexer.h"

#include <string.h>

enum { NEW_FILE = 1, NEW_LINE = 2, MAY_CONTRACT = 4, FLAG_BITS = 3 };
enum { MS_STRUCT = 32 }; /* added to the packing */
enum { DIGIT_BITS = 7, MORE_DIGITS = 1 << DIGIT_BITS };

/* With no bytes it only counts. */
struct writer {
    unsigned char *bytes;
    size_t size;
};

static void write_number(struct writer *writer, uint64_t value) {
    do {
        if (writer->bytes)
            writer->bytes[writer->size] = value % MORE_DIGITS | (value >= MORE_DIGITS)
                                                                    << DIGIT_BITS;
        writer->size++;
        value /= MORE_DIGITS;
    } while (value);
}

static void write_string(struct writer *writer, const char *string) {
    do {
        if (writer->bytes)
            writer->bytes[writer->size] = (unsigned char)*string;
        writer->size++;
    } while (*string++);
}

static unsigned layout_number(struct record_layout layout) {
    return layout.packing + (layout.is_ms_struct ? MS_STRUCT : 0U);
}

static void write_tokens(struct writer *writer, const struct token *token) {
    unsigned layout = 0;
    for (struct location last = {0}; token->kind != TOKEN_END; last = token++->at) {
        unsigned flags = (!last.source || token->at.source != last.source ? NEW_FILE : 0) |
                         (token->at.line != last.line ? NEW_LINE : 0) |
                         (token->may_contract ? MAY_CONTRACT : 0);
        write_number(writer, (uint64_t)token->at.column << FLAG_BITS | flags);
        if (flags & NEW_FILE)
            write_string(writer, token->at.source->name);
        if (flags & NEW_LINE)
            write_number(writer, token->at.line);
        if (layout_number(token->layout) != layout) {
            layout = layout_number(token->layout);
            write_string(writer, "");
            write_number(writer, layout);
        }
        write_string(writer, token_text(token));
    }
}

const unsigned char *save_tokens(struct arena *arena, const struct token *tokens, size_t *size) {
    struct writer counter = {0};
    write_tokens(&counter, tokens);
    struct writer writer = {.bytes = arena_allocate(arena, counter.size)};
    write_tokens(&writer, tokens);
    *size = writer.size;
    return writer.bytes;
}

struct reader {
    struct name_table *names;
    struct diagnostics *diagnostics;
    const unsigned char *next, *end;
    struct location at;
    struct record_layout layout;
};

static _Noreturn void fail_damaged(struct reader *reader) {
    fail(reader->diagnostics, (struct location){0}, "the binary's tokens are damaged");
}

static uint64_t read_unsigned(struct reader *reader) {
    uint64_t value = 0;
    for (unsigned shift = 0; reader->next < reader->end && shift < 64; shift += DIGIT_BITS) {
        uint64_t byte = *reader->next++;
        value |= byte % MORE_DIGITS << shift;
        if (byte < MORE_DIGITS)
            return value;
    }
    fail_damaged(reader);
}

static const char *read_terminated(struct reader *reader) {
    const unsigned char *start = reader->next;
    const unsigned char *end = memchr(start, 0, (size_t)(reader->end - start));
    if (!end)
        fail_damaged(reader);
    reader->next = end + 1;
    return (const char *)start;
}

static void read_layout(struct reader *reader) {
    uint64_t number = read_unsigned(reader), packing = number & ~(uint64_t)MS_STRUCT;
    if (!is_valid_packing(packing))
        fail_damaged(reader);
    reader->layout = (struct record_layout){(uint8_t)packing, number & MS_STRUCT};
}

static struct token read_token(struct reader *reader) {
    uint64_t head = read_unsigned(reader);
    reader->at.column = (uint32_t)(head >> FLAG_BITS);
    if (head & NEW_FILE) {
        struct source *source = ARENA_NEW(reader->names->text_arena, struct source);
        const struct name *name = intern_string(reader->names, read_terminated(reader));
        check_limit(reader->diagnostics, (struct location){0}, LIMIT_FILE_NAME, name->length);
        source->name = name->text;
        reader->at.source = source;
    }
    if (head & NEW_LINE)
        reader->at.line = (uint32_t)read_unsigned(reader);
    const char *text = read_terminated(reader);
    if (!*text) {
        read_layout(reader);
        text = read_terminated(reader);
    }
    struct token token = {
        .at = reader->at, .may_contract = head & MAY_CONTRACT, .layout = reader->layout};
    if (!reader->at.source || !lex_spelling(reader->names, text, strlen(text), &token))
        fail_damaged(reader);
    if (token.kind == TOKEN_IDENTIFIER)
        token.kind = name_keyword(token.name);
    return token;
}

const struct token *load_tokens(struct name_table *names, struct diagnostics *diagnostics,
                                const unsigned char *bytes, size_t size) {
    struct reader reader = {names, diagnostics, bytes, bytes + size, {0}, {0}};
    struct token *tokens = NULL;
    size_t count = 0;
    while (reader.next < reader.end) {
        ARENA_PUSH(names->arena, tokens, count, read_token(&reader));
        check_limit(diagnostics, reader.at, LIMIT_TOKENS, count);
    }
    ARENA_PUSH(names->arena, tokens, count, (struct token){.at = reader.at});
    return tokens;
}
