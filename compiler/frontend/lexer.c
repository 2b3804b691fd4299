/* Cuts text into tokens. Trigraphs, line ends and spliced lines are dealt with first, in a copy, so
 * that the rest sees plain text that ends in a NUL. */
#include "compiler/frontend/lexer.h"

#include "compiler/frontend/encodings.h"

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

static bool is_letter(char c) {
    return ((c | 0x20) >= 'a' && (c | 0x20) <= 'z') || c == '_' || c == '$';
}

/* Passes one letter or digit, if there is one. What lies above ASCII counts as a letter, which
 * admits identifiers in any script. */
static bool skip_word_character(const char **cursor) {
    const char *next = *cursor;
    if (is_letter(*next) || is_digit(*next))
        *cursor += 1;
    else if ((*next & 0x80) && !find_lookalike(next))
        *cursor += larger_of(utf8_length(next), 1);
    return *cursor != next;
}

static bool is_blank(char c) {
    return c == ' ' || c == '\t' || c == '\f' || c == '\v';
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

void lexer_start(struct lexer *lexer, struct name_table *names, struct diagnostics *diagnostics,
                 const struct source *source) {
    *lexer = (struct lexer){.names = names, .diagnostics = diagnostics, .source = source};
    size_t length = strnlen(source->text, source->length);
    for (size_t i = length; i < source->length; i++)
        if (source->text[i])
            fail(diagnostics, (struct location){0},
                 "%s has a NUL byte at offset %zu; save it as UTF-8", source->name, length);
    char *copy = arena_allocate(names->arena, length + 1);
    lexer->next = lexer->line_start = copy;
    for (const char *next = source->text, *end = next + length; next < end;) {
        size_t plain = strcspn(next, "\\\r?");
        memcpy(copy, next, plain);
        copy += plain;
        next += plain;
        if (next == end)
            break;
        char c = read_character(&next);
        if (c == '\\' && skip_splice(&next)) {
            ARENA_PUSH(names->arena, lexer->splices, lexer->splice_count, copy);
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

static bool at_line_end(const struct lexer *lexer) {
    return lexer->next == lexer->end || *lexer->next == '\n';
}

/* A backslash straight after a byte above 127 may be half of a character, as in Shift-JIS, and must
 * not swallow the next line. Such a splice is undone: that byte becomes the end of the line. */
static void skip_line_comment(struct lexer *lexer) {
    for (; !at_line_end(lexer); lexer->next++) {
        if (!(*lexer->next & 0x80))
            continue;
        locate(lexer); /* passes the earlier splices */
        if (lexer->splice_count && *lexer->splices == lexer->next + 1) {
            (*lexer->splices++)[-1] = '\n';
            lexer->splice_count--;
            return;
        }
    }
}

static bool skip_odd_blank(struct lexer *lexer, bool warns) {
    const struct lookalike *blank = find_lookalike(lexer->next);
    if (!blank || blank->ascii)
        return false;
    if (!blank->is_expected && warns && !lexer->has_met_odd_blank) {
        warn(lexer->diagnostics, locate(lexer), "this is %s; it is read as a plain space",
             blank->name);
        lexer->has_met_odd_blank = true;
    }
    lexer->next += strlen(blank->bytes);
    return true;
}

/* Passes blanks and comments, but not the end of the line. Outside code, any blank will do. */
static void skip_blanks(struct lexer *lexer, bool is_in_code) {
    while (lexer->next < lexer->end) {
        const char *next = lexer->next;
        if (is_blank(*next)) {
            lexer->next++;
        } else if (next[0] == '/' && next[1] == '*') {
            skip_block_comment(lexer);
        } else if (next[0] == '/' && next[1] == '/') {
            skip_line_comment(lexer);
        } else if (!(*next & 0x80) || !skip_odd_blank(lexer, is_in_code)) {
            return;
        }
    }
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
    for (next++;;) {
        bool after_exponent = (next[-1] | 0x20) == 'e' || (next[-1] | 0x20) == 'p';
        bool is_sign = after_exponent && (*next == '+' || *next == '-');
        if (is_sign || *next == '.')
            next++;
        else if (!skip_word_character(&next))
            return next;
    }
}

/* Sets the kind and name of the token at `start`, and returns where it ends. */
static const char *scan(struct name_table *names, const char *start, struct token *token) {
    const char *end = start + 1;
    token->name = NULL;
    token->kind = TOKEN_STRAY;
    const struct lookalike *lookalike = *start & 0x80 ? find_lookalike(start) : NULL;
    if (lookalike) {
        end = start + strlen(lookalike->bytes);
    } else if (is_letter(*start) || (*start & 0x80)) {
        for (end = start; skip_word_character(&end);)
            continue;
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

const char *describe_stray(struct arena *arena, const struct token *token) {
    const struct lookalike *lookalike = find_lookalike(token->name->text);
    char first = token->name->text[0];
    if (lookalike)
        return arena_format(arena, "this is %s; type %s instead", lookalike->name,
                            lookalike->ascii);
    if (first == '"' || first == '\'')
        return arena_format(arena, "the closing %c is missing", first);
    if (first < ' ' || first > '~')
        return arena_format(arena, "stray control character 0x%02X", (unsigned)first);
    return arena_format(arena, "stray character '%c'", first);
}

struct token lex(struct lexer *lexer) {
    const char *start = lexer->next;
    skip_blanks(lexer, true);
    while (*lexer->next == '\n' && !lexer->in_directive) {
        pass_newline(lexer);
        lexer->at_line_start = true;
        skip_blanks(lexer, true);
    }
    struct token token = {.at = locate(lexer),
                          .follows_space = lexer->next != start,
                          .starts_line = lexer->at_line_start};
    if (!at_line_end(lexer)) {
        lexer->next = scan(lexer->names, lexer->next, &token);
        lexer->at_line_start = false;
    }
    /* Reported here, since the error that a directive would give does not name the look-alike
     * character. */
    if (token.kind == TOKEN_STRAY && lexer->in_directive && find_lookalike(token.name->text))
        warn(lexer->diagnostics, token.at, "%s", describe_stray(lexer->names->arena, &token));
    return token;
}

const char *lex_rest_of_line(struct lexer *lexer, size_t *length) {
    skip_blanks(lexer, false);
    const char *start = lexer->next, *end = start;
    for (; !at_line_end(lexer); skip_blanks(lexer, false)) {
        bool is_quote = *lexer->next == '"' || *lexer->next == '\'', is_closed;
        end = lexer->next = is_quote ? scan_quoted(lexer->next, &is_closed)
                                     : lexer->next + larger_of(utf8_length(lexer->next), 1);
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
        skip_blanks(lexer, false);
    } while (*lexer->next != '#' && strncmp(lexer->next, "%:", 2) != 0);
}

const char *lex_header_name(struct lexer *lexer) {
    skip_blanks(lexer, true);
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
