/* Relational functions (section 6.12.6). */
#include "compiler/builtins/table.h"

/* True is 1 for a scalar and all ones in a vector. */
static struct ir_node *truth_of(const struct primitive *call, struct ir_node *a,
                                struct ir_node *b) {
    struct ir_builder *builder = call->builder;
    struct builtin_type result = call->overload->result;
    enum ir_type type = builtin_elements[result.element].type;
    struct ir_node *holds = ir_binary(builder, (enum ir_opcode)call->operation, a, b);
    return ir_ternary(builder, IR_SELECT, holds,
                      ir_constant(builder, type, result.width == 1 ? 1 : UINT64_MAX),
                      ir_constant(builder, type, 0));
}

static struct ir_node *emit_comparison(const struct primitive *call) {
    return truth_of(call, call->arguments[0], call->arguments[1]);
}

static struct ir_node *emit_reversed_comparison(const struct primitive *call) {
    return truth_of(call, call->arguments[1], call->arguments[0]);
}

static struct ir_node *emit_self_comparison(const struct primitive *call) {
    return truth_of(call, call->arguments[0], call->arguments[0]);
}

/* A scalar condition is compared with zero, and a vector's components by their top bits. */
static struct ir_node *emit_select(const struct primitive *call) {
    struct ir_builder *builder = call->builder;
    struct ir_node *condition = call->arguments[2];
    bool is_scalar = call->overload->result.width == 1;
    if (!is_scalar && !builtin_elements[call->overload->parameters[2].element].is_signed)
        condition =
            builtin_narrow(builder, &builtin_elements[call->element->signed_element], condition);
    condition = ir_immediate(builder, is_scalar ? IR_NOT_EQUAL : IR_LESS, condition, 0);
    return ir_ternary(builder, IR_SELECT, condition, call->arguments[1], call->arguments[0]);
}

#define COMPARISON(name, function, opcode)                                                         \
    { name, REALS, COMPONENTWISE, {GEN_COMPARISON, GEN, GEN}, EMIT_WITH(function, opcode) }

const struct builtin builtin_relational_table[] = {
    COMPARISON("isequal", emit_comparison, IR_EQUAL),
    COMPARISON("isnotequal", emit_comparison, IR_NOT_EQUAL),
    COMPARISON("isless", emit_comparison, IR_LESS),
    COMPARISON("islessequal", emit_comparison, IR_LESS_EQUAL),
    COMPARISON("isgreater", emit_reversed_comparison, IR_LESS),
    COMPARISON("isgreaterequal", emit_reversed_comparison, IR_LESS_EQUAL),
    {"isnan",
     REALS,
     COMPONENTWISE,
     {GEN_COMPARISON, GEN},
     EMIT_WITH(emit_self_comparison, IR_NOT_EQUAL)},
    {"islessgreater", REALS, ANY_WIDTH, {GEN_COMPARISON, GEN, GEN}, SOURCE},
    {"isordered", REALS, ANY_WIDTH, {GEN_COMPARISON, GEN, GEN}, SOURCE},
    {"isunordered", REALS, ANY_WIDTH, {GEN_COMPARISON, GEN, GEN}, SOURCE},
    {"isfinite", REALS, ANY_WIDTH, {GEN_COMPARISON, GEN}, SOURCE},
    {"isinf", REALS, ANY_WIDTH, {GEN_COMPARISON, GEN}, SOURCE},
    {"isnormal", REALS, ANY_WIDTH, {GEN_COMPARISON, GEN}, SOURCE},
    {"signbit", REALS, ANY_WIDTH, {GEN_COMPARISON, GEN}, SOURCE},
    {"any", SIGNED_INTEGERS, ANY_WIDTH, {INT_1, GEN}, SOURCE},
    {"all", SIGNED_INTEGERS, ANY_WIDTH, {INT_1, GEN}, SOURCE},
    {"bitselect", NUMBERS, COMPONENTWISE, TERNARY, SOURCE},
    {"select", NUMBERS, COMPONENTWISE, {GEN, GEN, GEN, GEN_SIGNED}, EMIT(emit_select)},
    {"select", NUMBERS, COMPONENTWISE, {GEN, GEN, GEN, GEN_UNSIGNED}, EMIT(emit_select)},
    {0},
};
