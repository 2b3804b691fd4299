/* The commonest elementary functions as ordinary arithmetic: what their files share.
 *
 * Each function reduces its argument to a short interval, and evaluates a polynomial there. The
 * coefficients are minimax fits, rounded one at a time with the rest fitted again. Products are
 * fused with sums where the target has FMA, and results are within bounds either way. */
#ifndef MANYCL_COMPILER_PASSES_SCALAR_ELEMENTARY_H
#define MANYCL_COMPILER_PASSES_SCALAR_ELEMENTARY_H

#include "compiler/ir/builder.h"

/* Where, and in which format, one call is being expanded. */
struct expansion {
    struct ir_builder *builder;
    const struct ir_node *call;
    bool has_fma, is_double;
    enum ir_type real, word; /* the result's type, and the integer of its size */
    unsigned fraction_bits, exponent_bias;
};

/* The coefficients, from the constant term up. */
struct polynomial {
    unsigned count;
    double terms[10];
};

/* Each takes the call's first operand. */
typedef struct ir_node *function_expander(const struct expansion *e, struct ir_node *x);
function_expander expand_exp, expand_relaxed_exp, expand_tanh, expand_log, expand_pow, expand_sine,
    expand_relaxed_sine;

/* a * b + c, with one rounding or two. */
struct ir_node *mad(const struct expansion *e, struct ir_node *a, struct ir_node *b,
                    struct ir_node *c);

/* The same where the product must not be rounded. Without FMA it serves floats only. */
struct ir_node *exact_mad(const struct expansion *e, struct ir_node *a, struct ir_node *b,
                          struct ir_node *c);

struct ir_node *horner(const struct expansion *e, const struct polynomial *polynomial,
                       struct ir_node *x);

/* A NaN stays a NaN. */
struct ir_node *clamped(const struct expansion *e, struct ir_node *x, double low, double high);

/* A whole number as a real, and in the low bits of a word, where `offset` has been added to it. */
struct whole {
    struct ir_node *real, *word;
};

struct whole nearest_whole(const struct expansion *e, struct ir_node *x, double factor,
                           unsigned offset);

/* `usual`, unless `is_rare` holds: then a branch makes the call to SLEEF after all. */
struct ir_node *unless_rare(const struct expansion *e, struct ir_node *is_rare,
                            struct ir_node *usual);

static inline struct ir_node *literal(const struct expansion *e, double value) {
    return ir_float_constant(e->builder, e->real, value);
}

/* A binary operation whose second operand is a real constant. */
static inline struct ir_node *with_literal(const struct expansion *e, enum ir_opcode opcode,
                                           struct ir_node *a, double b) {
    return ir_binary(e->builder, opcode, a, literal(e, b));
}

static inline struct ir_node *product(const struct expansion *e, struct ir_node *a,
                                      struct ir_node *b) {
    return ir_binary(e->builder, IR_MULTIPLY, a, b);
}

static inline struct ir_node *choice(const struct expansion *e, struct ir_node *condition,
                                     struct ir_node *a, struct ir_node *b) {
    return ir_ternary(e->builder, IR_SELECT, condition, a, b);
}

static inline struct ir_node *as_word(const struct expansion *e, struct ir_node *real) {
    return ir_convert(e->builder, IR_REINTERPRET, e->word, real);
}

static inline struct ir_node *as_real(const struct expansion *e, struct ir_node *word) {
    return ir_convert(e->builder, IR_REINTERPRET, e->real, word);
}

static inline unsigned sign_position(const struct expansion *e) {
    return e->is_double ? 63 : 31;
}

/* Negates x if the word's top bit is set. Its other bits must be clear. */
static inline struct ir_node *flip_sign(const struct expansion *e, struct ir_node *x,
                                        struct ir_node *sign) {
    return as_real(e, ir_binary(e->builder, IR_XOR, as_word(e, x), sign));
}

static inline struct ir_node *top_bit(const struct expansion *e, struct ir_node *word) {
    return ir_immediate(e->builder, IR_AND, word, UINT64_C(1) << sign_position(e));
}

#endif
