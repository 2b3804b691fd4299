/* The checker. The parser hands it operands, and gets back a typed node or an error.
 *
 * Operands may be places: each function reads those that the language reads. */
#ifndef MANYCL_COMPILER_FRONTEND_CHECK_CHECK_H
#define MANYCL_COMPILER_FRONTEND_CHECK_CHECK_H

#include "compiler/frontend/tree.h"
#include "compiler/frontend/unit.h"

struct checker {
    struct compilation *compilation;
    struct arena *arena; /* the unit's */
    struct diagnostics *diagnostics;
    struct builtin_scope scope;
    struct function *function; /* NULL at program scope and in an operand that is not evaluated */
    unsigned nesting;
};

static inline const struct type *pointer_to(struct checker *checker, const struct type *target) {
    return pointer_type(checker->arena, target, checker->scope.pointer_size);
}

static inline const struct type *size_type(const struct checker *checker) {
    return scalar_of(checker->scope.pointer_size == 8 ? ELEMENT_ULONG : ELEMENT_UINT);
}

static inline const struct type *ptrdiff_type(const struct checker *checker) {
    return scalar_of(checker->scope.pointer_size == 8 ? ELEMENT_LONG : ELEMENT_INT);
}

/* The result of a comparison is made as a bool, and widened to the int that C says it is. */
static inline bool is_widened_bool(const struct expression *value) {
    return value->kind == EXPRESSION_CONVERT && is_scalar_integer(value->type) &&
           value->left->type->element == ELEMENT_BOOL;
}

/* nodes.c: making nodes and variables, with no checks of the language's rules. */
/* These fail if the device lacks it. Built-ins may use anything, in software if need be. */
void require_of_device(struct checker *checker, unsigned lacks, const char *what,
                       struct location at);
void require_type(struct checker *checker, const struct type *type, struct location at);
struct expression *new_expression(struct checker *checker, enum expression_kind kind,
                                  const struct type *type, struct location at,
                                  struct expression *left, struct expression *right);
/* Accounts for an operand other than left and right. */
void adopt_operand(struct checker *checker, struct expression *parent, struct expression *operand);
void set_operand_list(struct checker *checker, struct expression *parent, struct expression **list,
                      size_t count);
struct expression *new_constant(struct checker *checker, const struct type *type, uint64_t bits,
                                struct location at);
struct variable *new_variable(struct checker *checker, const char *name, const struct type *type,
                              struct location at);
/* Enters it in its function or among the unit's constants, as its space demands. */
void register_variable(struct checker *checker, struct variable *variable);
struct expression *variable_expression(struct checker *checker, struct variable *variable,
                                       struct location at);
/* Initialises a private variable, and designates it. */
struct expression *literal_expression(struct checker *checker, struct variable *variable);
/* Returns what gives `*value` again, once that has been evaluated, with none of its effects. */
struct expression *save_value(struct checker *checker, struct expression **value);
struct expression *string_expression(struct checker *checker, const char *bytes, size_t length,
                                     struct location at);
const char *show_type(struct checker *checker, const struct type *type);

/* constants.c */
bool fold_integer(struct checker *checker, struct expression *expression, int64_t *value);
int64_t require_integer(struct checker *checker, struct expression *expression);
bool is_null_pointer(struct checker *checker, struct expression *value);
/* Once its initialiser is read: gives a variable the bytes or known value that it should have. */
void evaluate_initializer(struct checker *checker, struct variable *variable);
/* Once a function is read: moves its tables that never change to constant data. */
void share_constant_tables(struct checker *checker, struct function *function);

/* conversions.c */
struct expression *check_value(struct checker *checker, struct expression *expression);
struct expression *check_condition(struct checker *checker, struct expression *expression);
/* Converts a value, or repeats it to fill a vector, without asking whether that is allowed. */
struct expression *convert_value(struct checker *checker, struct expression *value,
                                 const struct type *type);
struct expression *promote_integer(struct checker *checker, struct expression *value);
/* The usual arithmetic conversions, with OpenCL C's rules for vectors. */
const struct type *common_type(struct checker *checker, const struct expression *left,
                               const struct expression *right, struct location at);
/* As in an assignment. */
struct expression *check_conversion(struct checker *checker, struct expression *expression,
                                    const struct type *type);
struct expression *check_cast(struct checker *checker, struct expression *expression,
                              const struct type *type, struct location at);
struct expression *check_reinterpretation(struct checker *checker, struct expression *expression,
                                          const struct type *type, struct location at);
struct expression *check_vector(struct checker *checker, const struct type *type,
                                struct expression **parts, size_t count, bool may_be_short,
                                struct location at);

/* places.c */
struct expression *check_member(struct checker *checker, struct expression *object,
                                const struct token *name);
struct expression *check_index(struct checker *checker, struct expression *left,
                               struct expression *right, struct location at);
struct expression *check_dereference(struct checker *checker, struct expression *pointer,
                                     struct location at);
struct expression *check_address(struct checker *checker, struct expression *place,
                                 struct location at);
struct expression *address_of(struct checker *checker, struct expression *place,
                              const struct type *target);
void check_writable(struct checker *checker, struct expression *place, struct location at);
struct expression *select_components(struct checker *checker, struct expression *vector,
                                     const uint8_t *components, unsigned count, struct location at);
/* The member with this name, or the unnamed member that holds it, or NULL. */
const struct member *find_member(const struct record *record, const char *name);

/* operators.c */
struct expression *check_unary(struct checker *checker, const struct token *symbol,
                               struct expression *operand);
struct expression *check_binary(struct checker *checker, const struct token *symbol,
                                struct expression *left, struct expression *right);
struct expression *check_assignment(struct checker *checker, const struct token *symbol,
                                    struct expression *place, struct expression *value);
struct expression *check_increment(struct checker *checker, const struct token *symbol,
                                   struct expression *place, bool is_postfix);
struct expression *check_conditional(struct checker *checker, struct expression *condition,
                                     struct expression *first, struct expression *second,
                                     struct location at);
struct expression *check_comma(struct checker *checker, struct expression *left,
                               struct expression *right, struct location at);
/* For an expression whose value is not wanted. */
struct expression *check_discarded(struct checker *checker, struct expression *expression);
bool is_assignment_operator(enum token_kind kind);

/* calls.c. `function` is NULL unless the program has declared the name. */
struct expression *check_call(struct checker *checker, const struct token *name,
                              struct function *function, struct expression **arguments,
                              size_t count);
/* Likewise for one of the helpers that only the library can name. */
struct expression *call_helper(struct checker *checker, const char *name, struct location at,
                               struct expression **arguments, size_t count);
/* Whether a built-in has the function's name, and takes its parameters. */
bool declares_builtin(struct checker *checker, const struct function *function);

#endif
