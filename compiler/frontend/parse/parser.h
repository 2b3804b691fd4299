/* What the parts of the parser share. It is recursive descent, with the checker called on each
 * construct as soon as that has been read. */
#ifndef MANYCL_COMPILER_FRONTEND_PARSE_PARSER_H
#define MANYCL_COMPILER_FRONTEND_PARSE_PARSER_H

#include "compiler/frontend/check/check.h"

/* A list of statements that is being read. */
struct open_list {
    struct open_list *outer;
    struct statement *list, **end;
    size_t start, item_start; /* the positions of its first token, and of its current item's */
    size_t item_count;
    unsigned label_groups; /* runs of labels directly in it */
    bool ends_in_label;
};

/* What the statement being read is inside of. */
struct enclosure {
    struct open_list *list;
    struct statement *loop, *selection; /* the innermost loop, and the innermost switch */
    bool is_expression;                 /* it is within ({ ... }) */
};

struct parser {
    struct checker checker;
    struct name_table *names;
    const struct token *first, *token;
    struct symbol *newest_symbol;
    unsigned scope_depth;
    struct function *function; /* being defined, even where the checker has none */
    struct label *named_labels;
    struct enclosure enclosure;
};

struct attributes {
    uint64_t alignment;
    uint64_t vector_width, vector_size; /* in components, and in bytes */
    enum element_kind mode;             /* a signed integer or a float; ELEMENT_VOID if none */
    struct qualifiers qualifiers;       /* only an address space */
    bool is_packed, is_ms_struct, is_overloadable, is_weak, is_noinline, is_internal;
    size_t required_group_size[3];
    const char *kernel_text; /* as CL_KERNEL_ATTRIBUTES spells them, or NULL */
};

struct specifiers {
    const struct type *type;
    enum token_kind storage; /* TOKEN_END if none is given */
    bool is_inline, is_kernel;
    bool is_inferred; /* by __auto_type, so that `type` gives only qualifiers */
    struct attributes attributes;
};

struct declarator {
    struct name *name; /* NULL if it is abstract */
    struct location at;
    const struct type *type;
    struct attributes attributes; /* with those of the specifiers */
};

static inline bool is_2_0_or_later(const struct parser *parser) {
    return parser->checker.scope.language_version >= 200;
}

static inline bool is_from_format_1(const struct parser *parser) {
    return parser->checker.compilation->unit->options.is_from_format_1;
}

/* parser.c */
bool peek(const struct parser *parser, enum token_kind kind);
size_t token_position(const struct parser *parser);
bool accept_token(struct parser *parser, enum token_kind kind);
const struct token *expect_token(struct parser *parser, enum token_kind kind);
_Noreturn void fail_expected(struct parser *parser, const char *what);
/* From an opening parenthesis to just after the one that closes it. */
void skip_parentheses(struct parser *parser);
/* Up to the next comma or closing bracket that is not within brackets. */
void skip_item(struct parser *parser);
void enter_nesting(struct parser *parser);
void leave_nesting(struct parser *parser);
/* Runs `parse`. After an error there, skips the statement or declaration that it began. */
void parse_with_recovery(struct parser *parser, void (*parse)(struct parser *parser));
void open_scope(struct parser *parser);
void close_scope(struct parser *parser);
bool is_in_this_scope(const struct parser *parser, const struct symbol *symbol);
/* Fails if the name is already declared in this scope. */
struct symbol *declare_symbol(struct parser *parser, enum symbol_kind kind, struct name *name,
                              struct location at);

/* absent_features.c: fails if the token belongs to a feature that we lack. */
void refuse_absent_feature(struct parser *parser, const struct token *token);

/* attributes.c */
void parse_attributes(struct parser *parser, struct attributes *attributes);
/* For those of a struct, union or enum itself. */
void parse_tag_attributes(struct parser *parser, struct attributes *attributes);
/* Applies those that make another type, such as a vector, and removes them. */
const struct type *apply_type_attributes(struct parser *parser, const struct type *type,
                                         struct attributes *attributes, struct location at);

/* specifiers.c */
/* The type that a typedef or built-in name stands for here, or NULL. */
const struct type *named_type(struct parser *parser, struct name *name);
bool starts_type(struct parser *parser, const struct token *token);
void set_space(struct parser *parser, struct qualifiers *qualifiers, enum address_space space);
bool accept_qualifier(struct parser *parser, struct qualifiers *qualifiers);
struct specifiers parse_specifiers(struct parser *parser);

/* records.c: both start at the keyword. */
const struct type *parse_record(struct parser *parser);
/* Reads up to the braces, if there are any. */
struct symbol *parse_tag(struct parser *parser);

/* enumerations.c: starts at the keyword. */
const struct type *parse_enumeration(struct parser *parser);

/* declarators.c */
struct declarator parse_declarator(struct parser *parser, const struct specifiers *specifiers);
const struct type *parse_type_name(struct parser *parser);
const struct type *checked_array_type(struct parser *parser, const struct type *element,
                                      uint64_t count, struct location at);

/* declarations.c */
void parse_declaration(struct parser *parser);
bool accept_static_assertion(struct parser *parser);

/* functions.c */
struct function *declare_function(struct parser *parser, const struct specifiers *specifiers,
                                  const struct declarator *declarator);
void define_function(struct parser *parser, struct function *function,
                     const struct declarator *declarator);
/* At the end of the unit: a prototype of a built-in that has got no body stands for the built-in.
 */
void define_redeclared_builtins(struct parser *parser);

/* initializers.c: completes the variable's type if it is an unsized array. `value` is NULL unless
 * it has been read already. */
void parse_initializer(struct parser *parser, struct variable *variable, struct expression *value);

/* clang_forms.c: NULL unless the name, which has been read, starts one. */
struct expression *parse_clang_form(struct parser *parser, const struct token *name);

/* expressions.c */
struct expression *parse_expression(struct parser *parser);
struct expression *parse_assignment(struct parser *parser);
/* Reads from an opening parenthesis to the closing one. */
struct expression **parse_arguments(struct parser *parser, size_t *count);
/* The arguments that follow the name. */
struct expression *parse_call(struct parser *parser, const struct token *name);
/* Runs `parse` for an operand that is not evaluated. */
struct expression *parse_unevaluated(struct parser *parser,
                                     struct expression *(*parse)(struct parser *parser));
int64_t parse_integer_constant(struct parser *parser);
/* Reads adjacent string literals into the scratch arena. */
struct text parse_strings(struct parser *parser);
/* Reads a type name, or an expression that is not evaluated, and a closing parenthesis. */
const struct type *parse_enclosed_type(struct parser *parser);

/* statements.c */
struct statement *new_statement(struct parser *parser, enum statement_kind kind,
                                struct location at);
void add_statement(struct parser *parser, struct statement *statement);
/* Braces and what is in them, in the current scope. */
struct statement *parse_body(struct parser *parser);
/* The braces of ({ ... }). */
struct expression *parse_statement_expression(struct parser *parser);

/* labels.c */
bool starts_label(const struct parser *parser);
void add_label(struct parser *parser);
/* The name after `goto`. */
struct label *parse_goto_label(struct parser *parser);
/* Once a switch is read: puts its cases in order of value, and reports duplicates. */
void sort_cases(struct parser *parser, struct statement *selection);
void require_guards(struct parser *parser, struct statement *list);

#endif
