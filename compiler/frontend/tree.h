/* The typed tree. Every conversion and every read of an object is a node of its own. */
#ifndef MANYCL_COMPILER_FRONTEND_TREE_H
#define MANYCL_COMPILER_FRONTEND_TREE_H

#include "compiler/frontend/token.h"
#include "compiler/frontend/types.h"

enum expression_kind {
    /* Places (lvalues), which designate an object or part of one. */
    EXPRESSION_VARIABLE,
    EXPRESSION_LITERAL,     /* a compound literal: initialises `variable` and designates it */
    EXPRESSION_DEREFERENCE, /* *left */
    EXPRESSION_MEMBER,      /* `member`, at `offset` in left */
    EXPRESSION_ELEMENT,     /* left[right], of an array or vector */
    EXPRESSION_SWIZZLE,     /* `components` of the place left */

    /* Values. */
    EXPRESSION_CONSTANT,    /* a scalar with these `bits`, cut to its IR type */
    EXPRESSION_READ,        /* the value in the place left */
    EXPRESSION_ADDRESS,     /* of the place left */
    EXPRESSION_VECTOR,      /* the components of the `list`, then zeros */
    EXPRESSION_CONDITIONAL, /* left ? right : third */
    EXPRESSION_ASSIGN,      /* left = right */
    EXPRESSION_UPDATE,      /* evaluates `list`, reads left, then stores the formula right in it */
    EXPRESSION_OPERAND,     /* in that formula: the old value for `bits` 0, else list[bits - 1] */
    EXPRESSION_STATEMENTS,  /* runs `body`, from GNU's ({ ... }) */
    EXPRESSION_CALL,        /* `function` of `list` */
    EXPRESSION_BUILTIN,     /* `overload` of `list`, through `function` unless it is a primitive */
    EXPRESSION_PRINTF,      /* of `list` */

    /* Values computed from the value of left. These form chains of any length, as in a + b + c,
     * so nothing may recurse into their left operand. */
    EXPRESSION_CONVERT,      /* each component; also to and from pointers, and to void */
    EXPRESSION_REINTERPRET,  /* as_type */
    EXPRESSION_SHUFFLE,      /* `components` of the value left, which may be a scalar */
    EXPRESSION_UNARY,        /* - or ~, or ! of a bool */
    EXPRESSION_BINARY,       /* both operands have its type */
    EXPRESSION_MULTIPLY_ADD, /* left * right + third */
    EXPRESSION_ADD_MULTIPLY, /* left + right * third */
    EXPRESSION_COMPARE,      /* gives a bool, or a vector of 0 and -1 */
    EXPRESSION_LOGICAL,      /* && or || of bools */
    EXPRESSION_OFFSET,       /* the pointer left plus right elements */
    EXPRESSION_COMMA,
};

/* The fourth component of a vector of three, as .hi and .odd name it. */
enum { NO_COMPONENT = 0xff };

/* The cost of an expression that cannot be speculated, as it may fault or have an effect. */
enum { NOT_SPECULABLE = 0xff };

struct expression {
    enum expression_kind kind;
    uint8_t operation; /* an enum token_kind */
    uint8_t cost;      /* operations in it, up to NOT_SPECULABLE */
    bool is_constant;  /* its value, or a place's address, is known before the kernel runs */
    bool is_foldable;  /* it is so, or would be if constant memory counted as known */
    bool yields_old;   /* an UPDATE that is a postfix ++ or -- */
    uint32_t depth;    /* of its tree, not counting chains */
    uint32_t count;    /* of `list` */
    const struct type *type;
    struct location at;
    struct expression *left, *right, *third, **list;
    union {
        struct function *function;
        const struct member *member;
    };
    union {
        uint64_t bits, offset;
        struct variable *variable;
        const uint8_t *components;
        const struct statement *body;
        const struct builtin_overload *overload;
    };
};

static inline bool is_place(const struct expression *expression) {
    return expression->kind <= EXPRESSION_SWIZZLE;
}

static inline bool is_chained(const struct expression *expression) {
    return expression->kind >= EXPRESSION_CONVERT;
}

/* Part of an object's initial value. */
struct initial_part {
    uint64_t offset;
    const struct type *type;
    struct expression *value; /* NULL for zeros */
};

/* Later parts overwrite earlier ones. A scalar or vector has just one part. */
struct initializer {
    struct initial_part *parts;
    size_t count;
    bool has_gaps; /* some bytes have no part, and are zero */
};

/* At `offset` in a constant variable is the address of another, plus what its bytes there say. */
struct relocation {
    uint64_t offset, size;
    size_t target; /* among the unit's constants */
};

struct variable {
    const char *name;
    const struct type *type;
    struct location at;
    enum address_space space; /* where it lives: private, local or constant */
    size_t index;             /* among its function's variables, or its unit's constants */
    uint64_t alignment;
    uint64_t declared_alignment; /* by an attribute, which may ask for less; or 0 */
    bool is_address_taken, is_written, is_literal;
    struct initializer initializer;
    struct expression *known_value; /* of a scalar or vector that can never change, or NULL */

    uint64_t offset; /* of a local variable, among those of its function */

    /* Of a constant variable. */
    bool is_external, is_used;
    const unsigned char *bytes; /* NULL unless this unit defines it */
    uint64_t extent; /* of its initialiser, which a flexible array takes past the type's end */
    struct relocation *relocations;
    size_t relocation_count;
};

static inline uint64_t size_of_variable(const struct variable *variable) {
    return larger_of(size_of_type(variable->type), variable->extent);
}

/* Whether this unit defines so many bytes of a constant variable at that offset. */
static inline bool holds_bytes(const struct variable *variable, uint64_t offset, uint64_t size) {
    uint64_t whole = size_of_variable(variable);
    return variable->bytes && offset <= whole && size <= whole - offset;
}

/* A named label, a case or a default.
 *
 * A jump's *common list* is the innermost list of statements that holds both it and its label. For
 * a case it is the body of the switch. */
struct label {
    const char *name;
    struct location at;
    struct function *function;
    uint32_t number;       /* from 1, in source order within the function; 0 until it is defined */
    uint32_t origin_depth; /* of the outermost common list of the jumps to it */
    uint64_t value, span;  /* of a case, and how far above that its range goes */
    struct label *next;    /* among the cases of its switch, or the named labels of its function */

    /* For the parser: positions among the tokens. */
    size_t position, *early_gotos, early_goto_count;
};

/* A goto that needs its common list to run again, from the item that holds the label. */
struct back_jump {
    const struct label *label;
    size_t item; /* the index of the one that holds the goto */
    struct back_jump *next;
};

enum statement_kind {
    STATEMENT_EXPRESSION,
    STATEMENT_DECLARATION, /* of `variable` */
    STATEMENT_LIST,        /* `body` and those after it */
    STATEMENT_LABEL,       /* always directly in a list */
    STATEMENT_IF,          /* with `otherwise`, which may lead a chain of any length */
    STATEMENT_LOOP,
    STATEMENT_SWITCH, /* its `body` is a list */
    STATEMENT_BREAK,
    STATEMENT_CONTINUE,
    STATEMENT_GOTO,
    STATEMENT_RETURN,
};

struct statement {
    enum statement_kind kind;
    bool tests_last, has_continue; /* of a loop */
    bool has_labels;               /* a list with labels directly in it */
    bool uses_guards;              /* a list whose jumps cannot all be breaks: see lower/lists.c */
    uint32_t depth;                /* of the list that it is in, or that it is */
    uint32_t first_label, end_label; /* the numbers of all the labels within it */
    uint32_t first_goto, end_goto;   /* likewise */
    struct location at;
    struct statement *next, *body, *otherwise;
    struct expression *expression, *step; /* a condition is a bool; either may be NULL */
    struct variable *variable;
    struct label *label; /* of a label or goto, or the default of a switch */
    struct label *cases;
    struct back_jump *back_jumps;
};

struct call_site {
    struct function *callee;
    struct location at;
    unsigned copies; /* how often lowering inlines it */
};

/* What a function adds to a kernel each time that it is inlined. */
struct footprint {
    uint64_t operations, depth, private_size, local_size;
    uint64_t stack_size; /* the private bytes in use at once, where calls take turns */
    bool prints, has_barrier, has_collectives, calls_undefined;
};

struct function {
    const char *name;
    const char *link_name; /* with the parameter types, if it is overloadable */
    const struct type *type;
    struct location at;
    size_t index; /* in its unit */
    bool is_kernel, is_static, is_inline, is_library, is_overloadable, is_noinline, is_weak;
    bool is_called; /* somewhere in its unit */
    struct function *next_overload;
    const char *attributes; /* as CL_KERNEL_ATTRIBUTES spells them, or NULL */
    size_t required_group_size[3];

    struct statement *body;      /* NULL unless this unit defines it */
    struct variable **variables; /* the parameters come first */
    size_t variable_count;
    struct call_site *calls;
    size_t call_count;
    struct footprint footprint; /* without its calls */
    struct label **labels;      /* by number, less one */
    uint32_t label_count, goto_count, return_count;
    bool uses_guards; /* true of some list in it */
};

enum symbol_kind { SYMBOL_VARIABLE, SYMBOL_FUNCTION, SYMBOL_TYPE, SYMBOL_ENUMERATOR, SYMBOL_TAG };

/* What a name means in one scope. Only the parser has these. */
struct symbol {
    enum symbol_kind kind;
    unsigned scope_depth;
    struct name *name;
    struct symbol *shadowed; /* the name's meaning outside the scope */
    struct symbol *earlier;  /* the symbol declared before it */
    const struct type *type;
    struct variable *variable;
    struct function *function;
    uint64_t bits;                 /* of an enumerator, extended to 64 */
    struct attributes *attributes; /* of a tag, from all its declarations so far */
    bool is_used;                  /* the tag of an enum has served as a type */
};

#endif
