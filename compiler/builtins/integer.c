/* Integer functions (section 6.12.3). min, max and clamp are with the common functions, and
 * those that count bits are in bits.c. */
#include "compiler/builtins/table.h"

static struct ir_node *emit_abs(const struct primitive *call) {
    struct ir_node *x = call->arguments[0];
    return call->element->is_signed ? ir_unary(call->builder, IR_ABSOLUTE, x) : x;
}

static struct ir_node *emit_mul_hi(const struct primitive *call) {
    struct ir_builder *builder = call->builder;
    struct ir_node *x = call->arguments[0], *y = call->arguments[1];
    bool is_signed = call->element->is_signed;
    if (call->element->bits >= 32)
        return ir_binary(builder, is_signed ? IR_MULTIPLY_HIGH : IR_MULTIPLY_HIGH_UNSIGNED, x, y);
    return ir_immediate(builder, is_signed ? IR_SHIFT_RIGHT : IR_SHIFT_RIGHT_UNSIGNED,
                        ir_binary(builder, IR_MULTIPLY, x, y), call->element->bits);
}

static struct ir_node *emit_mad24(const struct primitive *call) {
    struct ir_node *product =
        ir_binary(call->builder, IR_MULTIPLY, call->arguments[0], call->arguments[1]);
    return ir_binary(call->builder, IR_ADD, product, call->arguments[2]);
}

const struct builtin builtin_integer_table[] = {
    {"abs", INTEGERS, COMPONENTWISE, {GEN_UNSIGNED, GEN}, EMIT(emit_abs)},
    {"abs_diff", INTEGERS, COMPONENTWISE, {GEN_UNSIGNED, GEN, GEN}, SOURCE},
    {"add_sat", INTEGERS, COMPONENTWISE, BINARY, SOURCE},
    {"sub_sat", INTEGERS, COMPONENTWISE, BINARY, SOURCE},
    {"hadd", INTEGERS, COMPONENTWISE, BINARY, SOURCE},
    {"rhadd", INTEGERS, COMPONENTWISE, BINARY, SOURCE},
    {"mul_hi", INTEGERS, COMPONENTWISE, BINARY, EMIT(emit_mul_hi)},
    {"mad_hi", INTEGERS, COMPONENTWISE, TERNARY, SOURCE},
    {"mad_sat", INTEGERS, COMPONENTWISE, TERNARY, SOURCE},
    {"rotate", INTS | LONGS, COMPONENTWISE, BINARY, OPERATION(ROTATE_LEFT)},
    {"rotate", NARROW_INTEGERS, COMPONENTWISE, BINARY, SOURCE},
    {"upsample", NARROW_INTEGERS | INTS, COMPONENTWISE, {GEN_WIDER, GEN, GEN_UNSIGNED}, SOURCE},
    {"mul24", INTS, COMPONENTWISE, BINARY, OPERATION(MULTIPLY)},
    {"mad24", INTS, COMPONENTWISE, TERNARY, EMIT(emit_mad24)},
    {0},
};
