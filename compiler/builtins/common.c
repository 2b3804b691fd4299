/* Common and geometric functions (sections 6.12.4 and 6.12.5). */
#include "compiler/builtins/table.h"

/* The operands are swapped so that a NaN gives x, as the specification's formulas do. */
static struct ir_node *emit_extremum(const struct primitive *call) {
    return builtin_extremum(call->builder, call->element, (enum ir_opcode)call->operation,
                            call->arguments[1], call->arguments[0]);
}

/* A NaN becomes the lower bound, as in fmin(fmax(x, low), high). */
static struct ir_node *emit_clamp(const struct primitive *call) {
    struct ir_node *raised = builtin_extremum(call->builder, call->element, IR_MAXIMUM,
                                              call->arguments[0], call->arguments[1]);
    return builtin_extremum(call->builder, call->element, IR_MINIMUM, raised, call->arguments[2]);
}

const struct builtin builtin_common_table[] = {
    {"min", NUMBERS, COMPONENTWISE, BINARY, EMIT_WITH(emit_extremum, IR_MINIMUM)},
    {"max", NUMBERS, COMPONENTWISE, BINARY, EMIT_WITH(emit_extremum, IR_MAXIMUM)},
    {"clamp", NUMBERS, COMPONENTWISE, TERNARY, EMIT(emit_clamp)},
    {"degrees", REALS, COMPONENTWISE, UNARY, SOURCE},
    {"radians", REALS, COMPONENTWISE, UNARY, SOURCE},
    {"mix", REALS, COMPONENTWISE, TERNARY, SOURCE},
    {"step", REALS, COMPONENTWISE, BINARY, SOURCE},
    {"smoothstep", REALS, COMPONENTWISE, TERNARY, SOURCE},
    {"sign", REALS, COMPONENTWISE, UNARY, SOURCE},

    {"dot", REALS, GEOMETRIC_WIDTHS, {GEN_SCALAR, GEN, GEN}, SOURCE},
    {"cross", REALS, CROSS_WIDTHS, BINARY, SOURCE},
    {"length", REALS, GEOMETRIC_WIDTHS, {GEN_SCALAR, GEN}, SOURCE},
    {"distance", REALS, GEOMETRIC_WIDTHS, {GEN_SCALAR, GEN, GEN}, SOURCE},
    {"normalize", REALS, GEOMETRIC_WIDTHS, UNARY, SOURCE},
    {"fast_length", ONLY(FLOAT), GEOMETRIC_WIDTHS, {GEN_SCALAR, GEN}, SOURCE},
    {"fast_distance", ONLY(FLOAT), GEOMETRIC_WIDTHS, {GEN_SCALAR, GEN, GEN}, SOURCE},
    {"fast_normalize", ONLY(FLOAT), GEOMETRIC_WIDTHS, UNARY, SOURCE},
    {"__is_safe_square", REALS, SCALAR, {INT_1, GEN}, SOURCE},
    {"__safe_scale", REALS, SCALAR, UNARY, SOURCE},
    {0},
};
