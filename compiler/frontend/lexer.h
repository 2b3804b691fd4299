/* Text to preprocessing tokens: translation phases 1 to 3 of C99 5.1.1.2. */
#ifndef MANYCL_COMPILER_FRONTEND_LEXER_H
#define MANYCL_COMPILER_FRONTEND_LEXER_H

#include "compiler/frontend/token.h"

struct lexer {
    struct name_table *names;
    struct diagnostics *diagnostics;
    const struct source *source;
    const char *next, *end, *line_start; /* in a copy of the text, with lines spliced */
    char **splices;                      /* where the splices not yet passed were */
    size_t splice_count;
    uint32_t line;
    bool at_line_start;
    bool has_met_odd_blank; /* one warning will do for a file */
    bool in_directive;      /* the end of the line reads as TOKEN_END */
};

void lexer_start(struct lexer *lexer, struct name_table *names, struct diagnostics *diagnostics,
                 const struct source *source);
struct token lex(struct lexer *lexer);

/* What is wrong with a TOKEN_STRAY. */
const char *describe_stray(struct arena *arena, const struct token *token);

/* Passes over the rest of the line. Returns its text without the blanks around it. */
const char *lex_rest_of_line(struct lexer *lexer, size_t *length);

/* Passes over whole lines, up to the next that starts with # or the end of the text. */
void lex_skip_to_directive(struct lexer *lexer);

/* Reads "name" or <name> with its delimiters, in which nothing is an escape or a comment. Returns
 * NULL if something else comes next. */
const char *lex_header_name(struct lexer *lexer);

/* Sets the kind and name of `token`, if the NUL-terminated `text` spells exactly one token. */
bool lex_spelling(struct name_table *names, const char *text, size_t length, struct token *token);

#endif
