/* Cuts text into tokens. Trigraphs, line ends and spliced lines are dealt with first, in a copy, so
 * that the rest sees plain text that ends in a NUL. */
#include "compiler/frontend/lexer.h"

#include <string.h>

static const struct {
    char text[5];
    uint8_t length, kind;
} punctuators[] = {
#define PUNCTUATOR(name, text) {text, sizeof(text) - 1, TOKEN_##name},
#define DIGRAPH PUNCTUATOR
#include "compiler/frontend/tokens.def"
};

static bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

/* Bytes above ASCII count as letters, which admits identifiers in UTF-8. */
static bool is_letter(char c) {
    return ((c | 0x20) >= 'a' && (c | 0x20) <= 'z') || c == '_' || c == '$' || (c & 0x80);
}

static bool is_blank(char c) {
    return c == ' ' || c == '\t' || c == '\f' || c == '\v' || c == '\0';
}

/* Reads one character, taking a trigraph or any style of line end as one. */
static char read_character(const char **cursor) {
    static const char trigraphs[] = "=(/)'<!>-", meanings[] = "#[\\]^{|}~";
    const char *next = (*cursor)++;
    if (*next == '\r') {
        *cursor += next[1] == '\n';
        return '\n';
    }
    const char *found = *next == '?' && next[1] == '?' && next[2] ? strchr(trigraphs, next[2]) : 0;
    if (!found)
        return *next;
    *cursor += 2;
    return meanings[found - trigraphs];
}

/* After a backslash. Like other compilers, this allows blanks before the end of the line. */
static bool skip_splice(const char **cursor) {
    const char *next = *cursor + strspn(*cursor, " \t");
    if (read_character(&next) != '\n')
        return false;
    *cursor = next;
    return true;
}

static bool is_utf8(const unsigned char *next, const unsigned char *end) {
    while (next < end) {
        unsigned lead = *next++, following = (lead >= 0xc2) + (lead >= 0xe0) + (lead >= 0xf0);
        if (lead >= 0x80 && (following == 0 || lead > 0xf4))
            return false;
        for (; following > 0; following--)
            if (next == end || (*next++ & 0xc0) != 0x80)
                return false;
    }
    return true;
}

/* In Shift-JIS the byte of a backslash is also the second half of some characters. One of those at
 * the end of a comment must not swallow the next line. */
static bool ends_shift_jis_character(const char *text, const char *backslash) {
    const unsigned char *end = (const unsigned char *)backslash, *next = end;
    if (backslash == text || end[-1] < 0x80)
        return false;
    while (next > (const unsigned char *)text && next[-1] != '\n' && next[-1] != '\r')
        next--;
    if (is_utf8(next, end))
        return false;
    while (next < end)
        next += (*next >= 0x81 && *next <= 0x9f) || (*next >= 0xe0 && *next <= 0xfc) ? 2 : 1;
    return next > end;
}

void lexer_start(struct lexer *lexer, struct name_table *names, struct diagnostics *diagnostics,
                 const struct source *source) {
    *lexer = (struct lexer){.names = names, .diagnostics = diagnostics, .source = source};
    char *copy = arena_allocate(names->arena, source->length + 1);
    lexer->next = lexer->line_start = copy;
    for (const char *next = source->text, *end = next + source->length; next < end;) {
        size_t plain = strcspn(next, "\\\r?");
        memcpy(copy, next, plain);
        copy += plain;
        next += plain;
        if (next == end)
            break;
        const char *start = next;
        char c = read_character(&next);
        const char *next_line = next;
        if (c == '\\' && skip_splice(&next_line) &&
            !ends_shift_jis_character(source->text, start)) {
            ARENA_PUSH(names->arena, lexer->splices, lexer->splice_count, copy);
            next = next_line;
        } else {
            *copy++ = c;
        }
    }
    lexer->end = copy;
    lexer->line = 1;
    lexer->at_line_start = true;
    if (!strncmp(lexer->next, "\xef\xbb\xbf", 3))
        lexer->next += 3;
}

static struct location locate(struct lexer *lexer) {
    for (; lexer->splice_count && *lexer->splices <= lexer->next; lexer->splices++) {
        lexer->splice_count--;
        lexer->line++;
        if (*lexer->splices > lexer->line_start)
            lexer->line_start = *lexer->splices;
    }
    return (struct location){lexer->source, lexer->line + lexer->source->line_shift,
                             (uint32_t)(lexer->next - lexer->line_start) + 1};
}

static void pass_newline(struct lexer *lexer) {
    lexer->line++;
    lexer->line_start = ++lexer->next;
}

static void skip_block_comment(struct lexer *lexer) {
    struct location start = locate(lexer);
    for (lexer->next += 2; lexer->next[0] != '*' || lexer->next[1] != '/';) {
        if (lexer->next == lexer->end)
            fail(lexer->diagnostics, start, "this comment never ends");
        if (*lexer->next == '\n')
            pass_newline(lexer);
        else
            lexer->next++;
    }
    lexer->next += 2;
}

/* Passes blanks and comments, but not the end of the line. */
static void skip_blanks(struct lexer *lexer) {
    while (lexer->next < lexer->end) {
        const char *next = lexer->next;
        if (is_blank(*next)) {
            lexer->next++;
        } else if (next[0] == '/' && next[1] == '*') {
            skip_block_comment(lexer);
        } else if (next[0] == '/' && next[1] == '/') {
            const char *newline = memchr(next, '\n', (size_t)(lexer->end - next));
            lexer->next = newline ? newline : lexer->end;
        } else {
            return;
        }
    }
}

static bool at_line_end(const struct lexer *lexer) {
    return lexer->next == lexer->end || *lexer->next == '\n';
}

/* Stops after the closing quote, or else at the end of the line. */
static const char *scan_quoted(const char *start, bool *is_closed) {
    const char *next = start + 1;
    while (*next && *next != '\n' && *next != *start)
        next += next[0] == '\\' && next[1] && next[1] != '\n' ? 2 : 1;
    *is_closed = *next == *start;
    return next + *is_closed;
}

static const char *scan_number(const char *next) {
    for (next++;; next++) {
        bool after_exponent = (next[-1] | 0x20) == 'e' || (next[-1] | 0x20) == 'p';
        bool is_sign = after_exponent && (*next == '+' || *next == '-');
        if (!is_sign && !is_letter(*next) && !is_digit(*next) && *next != '.')
            return next;
    }
}

/* Sets the kind and name of the token at `start`, and returns where it ends. */
static const char *scan(struct name_table *names, const char *start, struct token *token) {
    const char *end = start + 1;
    token->name = NULL;
    token->kind = TOKEN_STRAY;
    if (is_letter(*start)) {
        while (is_letter(*end) || is_digit(*end))
            end++;
        token->kind = TOKEN_IDENTIFIER;
    } else if (is_digit(*start) || (*start == '.' && is_digit(start[1]))) {
        end = scan_number(start);
        token->kind = TOKEN_NUMBER;
    } else if (*start == '"' || *start == '\'') {
        bool is_closed;
        end = scan_quoted(start, &is_closed);
        if (is_closed)
            token->kind = *start == '"' ? TOKEN_STRING : TOKEN_CHARACTER;
    } else {
        for (size_t i = 0; i < COUNT_OF(punctuators); i++) {
            size_t length = punctuators[i].length;
            if (punctuators[i].text[0] == *start &&
                (length == 1 || !strncmp(start, punctuators[i].text, length))) {
                token->kind = punctuators[i].kind;
                return start + length;
            }
        }
    }
    token->name = intern(names, start, (size_t)(end - start));
    return end;
}

struct token lex(struct lexer *lexer) {
    const char *start = lexer->next;
    skip_blanks(lexer);
    while (*lexer->next == '\n' && !lexer->in_directive) {
        pass_newline(lexer);
        lexer->at_line_start = true;
        skip_blanks(lexer);
    }
    struct token token = {.at = locate(lexer),
                          .follows_space = lexer->next != start,
                          .starts_line = lexer->at_line_start};
    if (!at_line_end(lexer)) {
        lexer->next = scan(lexer->names, lexer->next, &token);
        lexer->at_line_start = false;
    }
    return token;
}

const char *lex_rest_of_line(struct lexer *lexer, size_t *length) {
    skip_blanks(lexer);
    const char *start = lexer->next, *end = start;
    for (; !at_line_end(lexer); skip_blanks(lexer)) {
        bool is_quote = *lexer->next == '"' || *lexer->next == '\'', is_closed;
        end = lexer->next = is_quote ? scan_quoted(lexer->next, &is_closed) : lexer->next + 1;
    }
    *length = (size_t)(end - start);
    return start;
}

void lex_skip_to_directive(struct lexer *lexer) {
    do {
        size_t length;
        lex_rest_of_line(lexer, &length);
        if (lexer->next == lexer->end)
            return;
        pass_newline(lexer);
        skip_blanks(lexer);
    } while (*lexer->next != '#' && strncmp(lexer->next, "%:", 2) != 0);
}

const char *lex_header_name(struct lexer *lexer) {
    skip_blanks(lexer);
    const char *start = lexer->next;
    if (*start != '"' && *start != '<')
        return NULL;
    size_t length = 1 + strcspn(start + 1, *start == '<' ? ">\n" : "\"\n");
    if (start[length] == '\n' || !start[length])
        return NULL;
    lexer->next += length + 1;
    return arena_copy_string(lexer->names->arena, start, length + 1);
}

bool lex_spelling(struct name_table *names, const char *text, size_t length, struct token *token) {
    return length && scan(names, text, token) == text + length && token->kind != TOKEN_STRAY;
}
