/* Tokens, and the table that keeps each spelling once. */
#ifndef MANYCL_COMPILER_FRONTEND_TOKEN_H
#define MANYCL_COMPILER_FRONTEND_TOKEN_H

#include "common/dictionary.h"
#include "compiler/frontend/diagnostics.h"

enum token_kind {
    TOKEN_END,
    TOKEN_IDENTIFIER, /* keywords too, until preprocessing is over */
    TOKEN_NUMBER,
    TOKEN_CHARACTER,
    TOKEN_STRING,
    TOKEN_STRAY,       /* a byte that starts no token */
    TOKEN_PARAMETER,   /* only in the body of a macro */
    TOKEN_STRINGIFIED, /* likewise: # and a parameter */
#define PUNCTUATOR(name, text) TOKEN_##name,
#define KEYWORD(name, text) TOKEN_##name,
#include "common/dictionary.h"
#include "compiler/frontend/tokens.def"
    TOKEN_KIND_COUNT
};

/* A spelling, and what it means at the point that the build has reached. */
struct name {
    const char *text; /* NUL-terminated; within one table, equal spellings have one address */
    uint32_t length;
    enum token_kind keyword; /* TOKEN_END until name_keyword is asked */
    bool is_macro_known;     /* the predefined macros have been searched, or overridden */
    bool is_type_known;      /* the built-in types have been searched */
    bool is_reported;        /* as undeclared */
    bool is_poisoned;        /* by a pragma, so using it is an error */
    struct macro *macro;
    struct saved_macro *saved_macros; /* by push_macro, newest first */
    const struct type *builtin_type;
    struct symbol *symbol, *tag;
    struct function *function; /* declared in any scope; the first, if it is overloaded */
    struct label *label;
};

struct name_table {
    struct arena *arena;      /* for the table and its names */
    struct arena *text_arena; /* for the spellings, which the tree goes on using */
    struct dictionary numbers;
    struct name **names; /* by number */
    size_t count;
};

/* What pragmas ask of the structs and unions that are defined at some point. */
struct record_layout {
    uint8_t packing; /* the most that a member is aligned to, or 0 for no limit */
    bool is_ms_struct;
};

static inline bool is_valid_packing(uint64_t bytes) {
    return bytes <= 16 && (!bytes || is_power_of_two(bytes));
}

struct token {
    struct name *name; /* NULL for a punctuator and at the end */
    struct location at;
    uint8_t kind; /* an enum token_kind */
    bool follows_space, starts_line;
    bool is_painted;   /* it named a macro that was being expanded, so it never expands */
    bool may_contract; /* FP_CONTRACT is on here */
    union {
        uint16_t parameter;          /* which one, in the body of a macro */
        struct record_layout layout; /* once preprocessing is over */
    };
};

struct name *intern(struct name_table *table, const char *start, size_t length);
struct name *intern_string(struct name_table *table, const char *string);

/* TOKEN_IDENTIFIER if the name is not a keyword. */
enum token_kind name_keyword(struct name *name);

const char *token_kind_text(enum token_kind kind);
const char *token_text(const struct token *token);
bool token_is_word(const struct token *token, const char *word);

/* How tightly a binary operator binds, from 1 for ||. It is 0 for any other token. */
unsigned binary_precedence(enum token_kind kind);

#endif
