/* What the parts of lowering share. */
#ifndef MANYCL_COMPILER_FRONTEND_LOWER_LOWERING_H
#define MANYCL_COMPILER_FRONTEND_LOWER_LOWERING_H

#include "compiler/frontend/link/link.h"
#include "compiler/frontend/lower/lower.h"

/* One node for each component. Void and aggregates have none: an aggregate is always a place. */
struct value {
    struct ir_node **parts;
    unsigned width;
};

/* An lvalue: in IR variables, in values that never change, or else in memory. */
struct place {
    const struct type *type;
    const uint8_t *components; /* of a swizzle; NULL for all in order */
    struct ir_variable **variables;
    struct ir_node **values;
    struct ir_object *object; /* the base in memory, unless there is an address */
    struct ir_node *address;
    uint64_t offset;
    enum address_space space;
    uint64_t most_alignment; /* of a part of something that may be packed; 0 for no limit */
    bool is_raw;             /* moved as untyped words, in the copy of an aggregate */
};

/* One inlined call. */
struct frame {
    struct definition definition;
    struct place *variables;  /* by index; with no type until declared */
    struct ir_node **targets; /* by label number: the block that ends there */
    struct ir_node *break_target, *continue_target;
    struct ir_node *exit; /* NULL if the only return is the last statement */
    struct place result;  /* with no type if the result is handed over in `returned` */
    struct value returned;
    struct ir_variable *pending_label; /* with guards (lists.c): the label jumped to, or 0 */
    struct active_list *list;          /* the innermost that has labels */
};

/* Each leaves a mark in the IR, to see whether it can be reached. */
struct undefined_calls {
    const struct expression **calls; /* by the mark's number */
    size_t count;
};

/* A function that is not inlined. */
struct callee {
    struct definition definition;
    unsigned number;
    bool is_priced;                   /* it is part of a built-in that has a price */
    struct place *parameters, result; /* made at its first call */
};

struct lowering {
    struct ir_builder builder;
    struct arena *arena;
    struct frame *frame;          /* NULL in a constant expression */
    struct ir_object **constants; /* by number; made when first used */
    struct callee **callees; /* by the number of a function in the program; NULL if there is none */
    struct ir_list shared_objects;  /* the DECLAREs of their aggregate parameters and results */
    struct viewer *viewer;          /* NULL unless a debugger is to see the variables */
    uint64_t local_size;            /* given out so far */
    const struct value *operands;   /* of the UPDATE whose formula is being lowered */
    const struct unit *folded_unit; /* of a constant expression */
    struct undefined_calls *undefined_calls; /* NULL unless they are being looked for */
};

static inline struct value new_value(struct lowering *lowering, unsigned width) {
    return (struct value){arena_array(lowering->arena, width, sizeof(struct ir_node *)), width};
}

static inline struct value scalar_value(struct lowering *lowering, struct ir_node *node) {
    struct value value = new_value(lowering, 1);
    value.parts[0] = node;
    return value;
}

/* A pointer as the host's functions read it, whatever the device's pointer size. */
static inline const struct type *wide_pointer(struct lowering *lowering) {
    return pointer_type(lowering->arena, scalar_of(ELEMENT_VOID), sizeof(uint64_t));
}

/* Sends new nodes to `list`, and returns where they went before. */
static inline struct ir_list *build_in(struct lowering *lowering, struct ir_list *list) {
    struct ir_list *before = lowering->builder.list;
    lowering->builder.list = list;
    return before;
}

/* Opens a BLOCK or LOOP, and sends new nodes to its body. */
static inline struct ir_node *enter(struct lowering *lowering, enum ir_opcode opcode) {
    struct ir_node *node = ir_statement(&lowering->builder, opcode);
    build_in(lowering, &node->body);
    return node;
}

/* Likewise for an IF. Returns the list to go back to. */
static inline struct ir_list *enter_if(struct lowering *lowering, struct ir_node *condition) {
    return build_in(lowering, &ir_if(&lowering->builder, condition)->body);
}

/* Code from a built-in keeps the position of the call. */
static inline void set_position(struct lowering *lowering, struct location at) {
    if (lowering->frame && !lowering->frame->definition.function->is_library)
        lowering->builder.position =
            (struct source_position){at.source->name, at.line, at.column, false};
}

/* scalars.c */
enum ir_type ir_type_of(const struct type *type);
/* Extends a char or short from its low bits, as its signedness says. */
struct ir_node *narrow(struct ir_builder *builder, const struct type *type, struct ir_node *node);
struct ir_node *convert_scalar(struct ir_builder *builder, struct ir_node *node,
                               const struct type *from, const struct type *to);
struct ir_node *apply_unary(struct ir_builder *builder, enum token_kind operation,
                            const struct type *type, struct ir_node *a);
struct ir_node *apply_binary(struct ir_builder *builder, enum token_kind operation,
                             const struct type *type, struct ir_node *a, struct ir_node *b);
struct ir_node *apply_comparison(struct ir_builder *builder, enum token_kind operation,
                                 const struct type *type, struct ir_node *a, struct ir_node *b);
struct ir_node *step_pointer(struct ir_builder *builder, struct ir_node *pointer,
                             struct ir_node *index, const struct type *index_type, uint64_t size);
struct value reinterpret(struct lowering *lowering, struct value value, const struct type *from,
                         const struct type *to);

/* memory.c */
struct place new_object(struct lowering *lowering, const char *name, const struct type *type,
                        uint64_t alignment);
/* In memory for an aggregate, and otherwise in IR variables. */
struct place new_temporary(struct lowering *lowering, const char *name, const struct type *type);
struct place part_of(struct lowering *lowering, struct place whole, const struct type *type,
                     uint64_t offset);
/* Lowers the known alignment of a place whose offset in `whole` is a multiple of `step`. */
void limit_alignment(struct place *place, const struct type *whole, uint64_t step);
struct ir_node *address_of_place(struct lowering *lowering, const struct place *place);
struct value read_place(struct lowering *lowering, const struct place *place);
void write_place(struct lowering *lowering, const struct place *place, struct value value);
/* With no source, fills the target with zeros. */
void copy_place(struct lowering *lowering, const struct place *target, const struct place *source);

/* folding.c: what a constant expression reads from constant memory, or NULL if that is not known.
 */
struct ir_node *fold_load(struct lowering *lowering, enum ir_type type, unsigned size,
                          const struct ir_node *address);

/* kernel.c */
struct ir_kernel *lower_whole_kernel(struct arena *arena, const struct linkage *linkage,
                                     size_t index, struct undefined_calls *undefined_calls,
                                     struct viewer *viewer);

/* undefined_calls.c: gives zeros. */
struct place lower_undefined_call(struct lowering *lowering, const struct expression *call);

/* places.c */
/* An rvalue is first copied to a temporary. */
struct place lower_place(struct lowering *lowering, const struct expression *expression);
void lower_into(struct lowering *lowering, const struct place *target,
                const struct expression *expression);
struct place variable_place(struct lowering *lowering, const struct variable *variable);
struct place new_storage(struct lowering *lowering, const struct variable *variable);
/* Gives a private variable its storage ahead of its declaration, which may be jumped over. */
void declare_early(struct lowering *lowering, const struct variable *variable);
void initialise_private(struct lowering *lowering, const struct variable *variable);

/* expressions.c */
struct value lower_value(struct lowering *lowering, const struct expression *expression);
struct ir_node *lower_scalar(struct lowering *lowering, const struct expression *expression);
struct place lower_branches(struct lowering *lowering, const struct expression *choice,
                            struct ir_node *condition);

static inline bool never_changes(const struct variable *variable) {
    return !variable->is_written && !variable->is_address_taken;
}

/* calls.c */
struct frame *new_frame(struct lowering *lowering, struct definition definition);
void bind_value(struct lowering *lowering, struct frame *frame, size_t index, struct value value);
void bind_place(struct lowering *lowering, struct frame *frame, size_t index, struct place source);
/* Inlines the body, once the parameters are bound. */
struct place run_frame(struct lowering *lowering, struct frame *frame);
/* The result is in `values` unless it is an aggregate or void. */
struct place lower_call(struct lowering *lowering, const struct expression *call);
struct value lower_builtin(struct lowering *lowering, const struct expression *call);

/* real_calls.c */
struct callee *list_callees(struct lowering *lowering, const struct linked_kernel *kernel,
                            size_t function_count);
/* NULL if the function is inlined. */
struct callee *find_callee(const struct lowering *lowering, struct definition definition);
/* Takes the arguments from a frame whose parameters are bound. */
struct place call_for_real(struct lowering *lowering, struct callee *callee,
                           const struct frame *frame);
/* After all its callers. */
void lower_callee(struct lowering *lowering, const struct callee *callee);

/* printf.c */
struct value lower_printf(struct lowering *lowering, const struct expression *call);

/* scopes.c */
struct outer_scope {
    struct shown_scope *scope;
    struct source_position position;
};
struct viewer *new_viewer(struct arena *lasting);
/* Round a list of statements. The first returns what the second needs. */
struct outer_scope begin_shown_scope(struct lowering *lowering, const struct statement *list);
void end_shown_scope(struct lowering *lowering, struct outer_scope outer);
void mark_statement(struct lowering *lowering, const struct statement *statement);

/* statements.c */
void lower_statement(struct lowering *lowering, const struct statement *statement);
/* The body of the frame's function. */
void lower_body(struct lowering *lowering);

/* lists.c */
void lower_list(struct lowering *lowering, const struct statement *list);
void lower_switch_body(struct lowering *lowering, const struct statement *selection);
void lower_goto(struct lowering *lowering, const struct label *label);
/* Whether a jump from outside can lead to a label within a statement. */
bool can_be_entered(const struct lowering *lowering, const struct statement *statement);
/* BOOLs: whether no label is pending, and whether one within the statement is. */
struct ir_node *is_none_pending(struct lowering *lowering);
struct ir_node *is_pending_in(struct lowering *lowering, const struct statement *statement);

#endif
