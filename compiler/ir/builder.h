/* Making IR. Each function appends to the builder's current list and returns the result.
 *
 * Operations on constants are folded as they are built, so a result may be a constant or an
 * earlier node. Folding needs the default floating-point mode. Whatever follows a BREAK in its
 * list is unreachable, and is dropped. */
#ifndef MANYCL_COMPILER_IR_BUILDER_H
#define MANYCL_COMPILER_IR_BUILDER_H

#include "compiler/ir/ir.h"

struct ir_builder {
    struct ir_kernel *kernel;
    struct ir_list *list;            /* where nodes go: point it at a body, then back again */
    struct source_position position; /* given to new nodes */
    struct ir_value_table *values;   /* if set, equal pure nodes are shared: see value_table.h */
};

struct ir_variable *ir_new_variable(struct ir_kernel *kernel, enum ir_type type, const char *name);
/* It is declared at the start of the kernel's own list. */
struct ir_variable *ir_new_static(struct ir_kernel *kernel, enum ir_type type, const char *name);
/* Declares a variable that goes wherever `leader` does. */
struct ir_variable *ir_declare_companion(struct ir_builder *builder,
                                         const struct ir_variable *leader, enum ir_type type);
struct ir_object *ir_new_object(struct ir_kernel *kernel, struct ir_object description);

/* `bits` is cut to the type's width. */
struct ir_node *ir_constant(struct ir_builder *builder, enum ir_type type, uint64_t bits);
struct ir_node *ir_float_constant(struct ir_builder *builder, enum ir_type type, double value);
struct ir_node *ir_address(struct ir_builder *builder, struct ir_object *object);
struct ir_node *ir_query(struct ir_builder *builder, enum ir_query_kind kind, unsigned dimension);
/* The lane's number, as an I32. */
struct ir_node *ir_lane(struct ir_builder *builder, unsigned lanes);

/* Pure operations, whose result type follows from the operands. */
struct ir_node *ir_unary(struct ir_builder *builder, enum ir_opcode opcode, struct ir_node *a);
struct ir_node *ir_binary(struct ir_builder *builder, enum ir_opcode opcode, struct ir_node *a,
                          struct ir_node *b);
struct ir_node *ir_ternary(struct ir_builder *builder, enum ir_opcode opcode, struct ir_node *a,
                           struct ir_node *b, struct ir_node *c);
/* A pointer plus a signed I32. */
struct ir_node *ir_offset(struct ir_builder *builder, struct ir_node *pointer,
                          struct ir_node *distance);
/* A binary operation whose second operand is an integer constant. */
struct ir_node *ir_immediate(struct ir_builder *builder, enum ir_opcode opcode, struct ir_node *a,
                             uint64_t b);
/* CONVERT, CONVERT_UNSIGNED or REINTERPRET. To the operand's own type it does nothing. */
struct ir_node *ir_convert(struct ir_builder *builder, enum ir_opcode opcode, enum ir_type type,
                           struct ir_node *a);

void ir_declare(struct ir_builder *builder, struct ir_variable *variable);
/* A private object needs one, placed as a variable's would be. */
void ir_declare_object(struct ir_builder *builder, struct ir_object *object);
/* Makes a variable, declares it and sets it. */
struct ir_variable *ir_define(struct ir_builder *builder, const char *name, struct ir_node *value);
struct ir_node *ir_get(struct ir_builder *builder, struct ir_variable *variable);
void ir_set(struct ir_builder *builder, struct ir_variable *variable, struct ir_node *value);

/* Addresses need no alignment, except those of atomics. BOOL is never in memory. */
struct ir_node *ir_load(struct ir_builder *builder, enum ir_type type, struct ir_access access,
                        struct ir_node *address);
void ir_store(struct ir_builder *builder, struct ir_access access, struct ir_node *address,
              struct ir_node *value);
/* On I32 or I64. `expected` is NULL except for compare-and-exchange. */
struct ir_node *ir_atomic(struct ir_builder *builder, struct ir_access access,
                          struct ir_node *address, struct ir_node *value, struct ir_node *expected);
void ir_host_call(struct ir_builder *builder, const struct ir_host_function *function,
                  struct ir_node *request);

/* FENCE, BARRIER, BLOCK or LOOP. */
struct ir_node *ir_statement(struct ir_builder *builder, enum ir_opcode opcode);
/* FUNCTION or CALL. */
struct ir_node *ir_function(struct ir_builder *builder, enum ir_opcode opcode, unsigned number);
struct ir_node *ir_if(struct ir_builder *builder, struct ir_node *condition);
void ir_break(struct ir_builder *builder, struct ir_node *target);
void ir_break_if(struct ir_builder *builder, struct ir_node *condition, struct ir_node *target);

/* Builds a node like `pattern`, which may be on the stack. Bodies are not copied. */
struct ir_node *ir_build(struct ir_builder *builder, const struct ir_node *pattern);

/* A pass that makes every node anew takes the old body out, and hands its memory back afterwards.
 */
struct ir_old_body {
    struct ir_list list;
    struct ir_node_block *blocks;
};

struct ir_old_body ir_begin_rebuild(struct ir_kernel *kernel);
void ir_end_rebuild(struct ir_kernel *kernel, struct ir_old_body old);

/* Links an existing node to the end of a list. */
void ir_append(struct ir_list *list, struct ir_node *node);

static inline bool ir_ends_in_break(const struct ir_list *list) {
    return list->last && list->last->opcode == IR_BREAK;
}

#endif
