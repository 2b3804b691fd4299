/* Instruction selection: what its parts share.
 *
 * A wide value takes one vector register for each pack, or two if its lanes have 64 bits. A scalar
 * integer takes a general register, and also a vector register with it in every lane if wide nodes
 * use it. A scalar float is only ever in every lane of a vector register, so it needs no
 * instructions of its own. */
#ifndef MANYCL_COMPILER_BACKEND_X86_SELECT_H
#define MANYCL_COMPILER_BACKEND_X86_SELECT_H

#include "compiler/backend/x86/code.h"
#include "compiler/backend/x86/generate.h"

enum { PACK = 8, ALL_LANES = (1 << PACK) - 1 };

struct selected {
    operand general, vector; /* the first of its registers */
    uint32_t label;          /* after a BLOCK or LOOP */
    const struct ir_list *list;
    bool has_wide_user, must_be_copied;
};

struct selector {
    const struct generation *generation;
    struct assembly *assembly;
    struct function_code code;
    struct selected *nodes, *variables;
    const struct ir_list *list; /* being selected */
    unsigned packs;
    unsigned section;
    float frequency;
    operand scratch;
    uint32_t stopped; /* the label that a barrier jumps to, or 0 if one chunk is the whole group */
};

/* builder.c */
operand new_registers(struct selector *selector, bool is_vector, unsigned count);
operand vector_constant(struct selector *selector, const void *bytes);
/* `bits` in each 64 of them. It serves as a general operand too. */
operand constant(struct selector *selector, bool is_vector, uint64_t bits);
operand constant_32(struct selector *selector, uint32_t bits);
/* Each lane's number times `step`, plus `first`. */
operand lane_numbers(struct selector *selector, uint32_t first, uint32_t step);
uint32_t new_label(struct selector *selector);

/* Gives the instruction's result. */
operand add(struct selector *selector, struct instruction instruction);
/* These make a register for the result. */
operand vector(struct selector *selector, enum operation operation, operand a, operand b,
               int32_t immediate);
operand general(struct selector *selector, enum operation operation, bool is_wide, operand a,
                operand b);
operand general_by(struct selector *selector, enum operation operation, bool is_wide, operand a,
                   int32_t immediate);
operand load_vector(struct selector *selector, enum operation operation, operand a,
                    struct address address, int32_t immediate);
operand load_general(struct selector *selector, enum operation operation, bool is_wide,
                     struct address address);
void store_from(struct selector *selector, enum operation operation, bool is_wide,
                struct address address, operand a, int32_t immediate);
void move(struct selector *selector, operand result, operand a);
void mark(struct selector *selector, enum operation operation, uint32_t label);
void jump_if(struct selector *selector, unsigned condition, uint32_t label);

/* Code that seldom runs stands out of the way: it starts at `label`, and ends by going on. */
struct detour {
    uint32_t end;
    unsigned section;
    float frequency;
};
struct detour begin_detour(struct selector *selector, uint32_t label);
void end_detour(struct selector *selector, struct detour detour);

static inline struct address on_stack(int32_t offset) {
    return (struct address){STACK_POINTER, .displacement = offset};
}

static inline struct address in_buffer(unsigned buffer, unsigned offset) {
    return on_stack((int32_t)(STACK_BUFFERS + buffer * BUFFER_SIZE + offset));
}

static inline struct address displaced(struct address address, int32_t bytes) {
    address.displacement += bytes;
    return address;
}

/* Calls the library, or else the function at `label`. The result is left on the stack. */
void call(struct selector *selector, lane_function *function, uint32_t label,
          const operand *arguments, unsigned count);

/* values.c */
static inline bool is_long(enum ir_type type) {
    return ir_type_size(type) == 8;
}
unsigned register_count(const struct selector *selector, enum ir_type type, bool is_wide);
operand general_of(struct selector *selector, const struct ir_node *node);
/* One of the registers of any value, as if it were wide. */
operand vector_of(struct selector *selector, const struct ir_node *node, unsigned index);
operand splat(struct selector *selector, enum ir_type type, operand value);
struct address address_mode(struct selector *selector, const struct ir_node *pointer);
/* Writes all the lanes to a buffer. Gives its address, or null if the node is NULL. */
operand pass_in_buffer(struct selector *selector, const struct ir_node *node, unsigned buffer);
operand buffer_address(struct selector *selector, unsigned buffer);
/* Makes the node's vector registers, and loads them from a buffer. */
void take_from_buffer(struct selector *selector, const struct ir_node *node, unsigned buffer);

/* scalars.c. It gives NONE for a node that it has no instructions for. */
operand select_scalar(struct selector *selector, const struct ir_node *node);
/* Sets the flags for a scalar BOOL that `user` takes, and gives the condition under which it holds.
 */
unsigned test(struct selector *selector, const struct ir_node *condition,
              const struct ir_node *user);

/* forms.c: a pure node, in vector registers. */
void select_form(struct selector *selector, const struct ir_node *node);

/* memory.c: a wide load or store, with the fields that follow it. */
void select_wide_access(struct selector *selector, const struct ir_node *node);

#endif
