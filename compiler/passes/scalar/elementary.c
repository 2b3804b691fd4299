/* Replaces calls of the commonest functions with arithmetic. In a loop that is much cheaper than a
 * call, which spills every vector register, and the other passes can share, fold and hoist it. */
#include "compiler/passes/scalar/elementary.h"

#include "compiler/passes/passes.h"

struct ir_node *mad(const struct expansion *e, struct ir_node *a, struct ir_node *b,
                    struct ir_node *c) {
    return e->has_fma ? ir_ternary(e->builder, IR_FMA, a, b, c)
                      : ir_binary(e->builder, IR_ADD, product(e, a, b), c);
}

struct ir_node *exact_mad(const struct expansion *e, struct ir_node *a, struct ir_node *b,
                          struct ir_node *c) {
    if (e->has_fma)
        return mad(e, a, b, c);
    struct ir_node *wide[] = {a, b, c};
    for (size_t i = 0; i < COUNT_OF(wide); i++)
        wide[i] = ir_convert(e->builder, IR_CONVERT, IR_F64, wide[i]);
    return ir_convert(e->builder, IR_CONVERT, IR_F32, mad(e, wide[0], wide[1], wide[2]));
}

struct ir_node *horner(const struct expansion *e, const struct polynomial *polynomial,
                       struct ir_node *x) {
    struct ir_node *sum = literal(e, polynomial->terms[polynomial->count - 1]);
    for (unsigned i = polynomial->count - 1; i-- > 0;)
        sum = mad(e, x, sum, literal(e, polynomial->terms[i]));
    return sum;
}

struct ir_node *clamped(const struct expansion *e, struct ir_node *x, double low, double high) {
    x = ir_binary(e->builder, IR_MINIMUM, literal(e, high), x);
    return ir_binary(e->builder, IR_MAXIMUM, literal(e, low), x);
}

/* Adding a number whose last place is worth 1 rounds, and leaves the result in the low bits. */
struct whole nearest_whole(const struct expansion *e, struct ir_node *x, double factor,
                           unsigned offset) {
    double shift = (double)((UINT64_C(3) << (e->fraction_bits - 1)) + offset);
    struct ir_node *sum = factor == 1 ? with_literal(e, IR_ADD, x, shift)
                                      : mad(e, x, literal(e, factor), literal(e, shift));
    struct ir_node *real = with_literal(e, IR_SUBTRACT, sum, shift);
    return (struct whole){real, as_word(e, sum)};
}

struct ir_node *unless_rare(const struct expansion *e, struct ir_node *is_rare,
                            struct ir_node *usual) {
    struct ir_variable *result = ir_define(e->builder, NULL, usual);
    struct ir_builder inside = *e->builder;
    inside.list = &ir_if(e->builder, is_rare)->body;
    ir_set(&inside, result, ir_build(&inside, e->call));
    return ir_get(e->builder, result);
}

/* NULL for what stays with SLEEF. */
static function_expander *expander_of(const struct expansion *e) {
    bool has_exact_mad = e->has_fma || !e->is_double;
    switch (e->call->opcode) {
    case IR_EXP:
    case IR_EXP2: return e->call->is_relaxed ? expand_relaxed_exp : expand_exp;
    case IR_EXP10: return e->call->is_relaxed ? expand_relaxed_exp : NULL;
    case IR_LOG:
    case IR_LOG2: return expand_log;
    case IR_LOG10: return e->call->is_relaxed ? expand_log : NULL;
    case IR_TANH: return expand_tanh;
    case IR_POW: return has_exact_mad ? expand_pow : NULL;
    case IR_SIN:
    case IR_COS:
        if (e->call->is_relaxed)
            return expand_relaxed_sine;
        return has_exact_mad ? expand_sine : NULL;
    default: return NULL;
    }
}

static struct ir_node *expand_call(struct ir_builder *builder, struct ir_node *node, void *state) {
    if (!ir_has(node, IR_LIBRARY))
        return node;
    const struct pass_context *context = state;
    bool is_double = node->type == IR_F64;
    struct expansion e = {.builder = builder,
                          .call = node,
                          .has_fma = context->target->has_fma,
                          .is_double = is_double,
                          .real = node->type,
                          .word = is_double ? IR_I64 : IR_I32,
                          .fraction_bits = is_double ? 52 : 23,
                          .exponent_bias = is_double ? 1023 : 127};
    function_expander *expand = expander_of(&e);
    return expand ? expand(&e, node->operands[0]) : node;
}

void expand_functions(struct ir_kernel *kernel, struct pass_context *context) {
    rewrite_list(kernel, &kernel->body, expand_call, context);
}
