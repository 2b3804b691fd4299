/* What the parts of the preprocessor share.
 *
 * Tokens come from a stack of macro expansions, or from a stack of files when that is empty. A
 * macro is disabled while its expansion is on the stack. */
#ifndef MANYCL_COMPILER_FRONTEND_PREPROCESS_PREPROCESSOR_H
#define MANYCL_COMPILER_FRONTEND_PREPROCESS_PREPROCESSOR_H

#include "compiler/frontend/lexer.h"
#include "compiler/frontend/unit.h"

struct preprocessor;

struct macro {
    const struct token *body;
    size_t body_length, parameter_count;
    /* What each __VA_OPT__ holds. In the body they are further parameters. */
    const struct macro *options;
    size_t option_count;
    bool takes_arguments, is_variadic, is_disabled, is_predefined;
    /* For a macro such as __LINE__: the spelling of the one token that it stands for here. If it
     * takes arguments, this reads them. */
    const char *(*compute)(struct preprocessor *preprocessor, const struct token *call);
};

/* Buffers are recycled, so memory follows the depth of expansion and not its total. */
struct token_buffer {
    struct token *tokens;
    size_t count, capacity, position;
    struct token_buffer *next; /* below it on the stack, or in the free list */
    struct macro *macro;       /* whose expansion it is */
    bool is_isolated;          /* its end reads as TOKEN_END instead of leading to what is below */
};

struct conditional {
    struct conditional *outer;
    struct location at;
    bool was_taken, has_else;
};

struct open_file {
    struct open_file *includer;
    struct lexer lexer;
    const struct source *source; /* as it was before any #line */
    struct conditional *conditional;
    unsigned depth;
    size_t next_folder; /* for #include_next */
    bool is_once_only;
};

/* An FP_CONTRACT pragma, which holds until the end of the braces that it is in. */
struct contraction {
    struct contraction *outer;
    size_t brace_depth;
    bool is_on;
};

struct preprocessor {
    struct compilation *compilation;
    struct arena *arena;
    struct diagnostics *diagnostics;
    struct name_table *names;
    const struct preprocessor_options *options; /* NULL in the source of a built-in */
    struct open_file *file;
    struct token_buffer *expansion, *free_buffers;
    struct contraction *contraction;
    struct record_layout layout;
    struct saved_setting *saved_packings, *saved_contractions;
    size_t open_calls;           /* of macros, whose arguments are being read */
    struct dictionary paths;     /* numbered as the compilation's probes are */
    struct dictionary once_only; /* whole files with #pragma once, as many paths can lead to one */
    size_t brace_depth, nesting, expanded_count, source_size, include_count;
    unsigned counter;
};

/* expand.c */
struct token_buffer *new_buffer(struct preprocessor *preprocessor);
void recycle_buffer(struct preprocessor *preprocessor, struct token_buffer *buffer);
void buffer_add(struct preprocessor *preprocessor, struct token_buffer *buffer,
                const struct token *token);
struct token next_unexpanded(struct preprocessor *preprocessor);
struct token next_expanded(struct preprocessor *preprocessor);
/* After a macro's opening parenthesis: all up to the closing one, unexpanded. */
struct token_buffer *read_operand(struct preprocessor *preprocessor, const struct token *call);
/* Between these two, the functions above read `buffer` and nothing else. */
void begin_isolated(struct preprocessor *preprocessor, struct token_buffer *buffer);
void end_isolated(struct preprocessor *preprocessor);
struct token_buffer *expand_buffer(struct preprocessor *preprocessor, struct token_buffer *buffer);
/* The tokens' spellings, with a space wherever there was any. */
const char *spell_tokens(struct preprocessor *preprocessor, const struct token_buffer *buffer);
const char *quote_string(struct preprocessor *preprocessor, const char *string);

/* directives.c */
struct token next_from_file(struct preprocessor *preprocessor);
struct token_buffer *read_line(struct preprocessor *preprocessor, struct lexer *lexer);

/* define.c */
void define_macro(struct preprocessor *preprocessor, struct lexer *lexer);
struct macro *read_macro(struct preprocessor *preprocessor, struct lexer *lexer);
struct name *read_macro_name(struct preprocessor *preprocessor, struct lexer *lexer);

/* predefined.c */
struct macro *find_macro(struct preprocessor *preprocessor, struct name *name);
bool is_supported_extension(const struct preprocessor *preprocessor, const char *name);

/* type_macros.c: what follows the name in its #define, or NULL. */
const char *find_type_macro(struct arena *arena, const char *name, unsigned pointer_size);

/* condition.c: reads the rest of the line. */
bool evaluate_condition(struct preprocessor *preprocessor, struct location at);

/* include.c */
void open_source(struct preprocessor *preprocessor, const struct build_header *file,
                 struct location at);
/* With `is_next`, the search starts after the -I folder that the current file was found in. */
void include_file(struct preprocessor *preprocessor, const char *delimited_name, bool is_next,
                  struct location at);
bool can_include(struct preprocessor *preprocessor, const char *delimited_name, bool is_next,
                 struct location at);
/* Starts a lexer on a NUL-terminated string whose tokens will be given other locations. */
void lex_string(struct preprocessor *preprocessor, struct lexer *lexer, const char *text);

/* pragmas.c */
void check_not_poisoned(struct preprocessor *preprocessor, const struct token *token);
void run_pragma(struct preprocessor *preprocessor, struct lexer *lexer, struct location at);

#endif
