/* What OpenCL C 2.0 adds for work-groups: linear ids, barriers with a scope, collective functions,
 * and finding the space that a generic pointer points into. */
#include "compiler/builtins/table.h"

#include <math.h>

static struct ir_node *test_space(const struct primitive *call, enum ir_opcode opcode) {
    return ir_build(
        call->builder,
        &(struct ir_node){.opcode = opcode, .type = IR_BOOL, .operands = {call->arguments[0]}});
}

static struct ir_node *emit_space_test(const struct primitive *call) {
    return test_space(call, (enum ir_opcode)call->operation);
}

static struct ir_node *emit_is_global(const struct primitive *call) {
    struct ir_node *is_local = test_space(call, IR_IS_LOCAL);
    return ir_unary(call->builder, IR_NOT,
                    ir_binary(call->builder, IR_OR, is_local, test_space(call, IR_IS_PRIVATE)));
}

enum combination { SUM, LEAST, GREATEST };

static struct ir_node *emit_combination(const struct primitive *call) {
    struct ir_node *const *arguments = call->arguments;
    enum combination combination = (enum combination)arguments[2]->bits;
    if (combination == SUM)
        return ir_binary(call->builder, IR_ADD, arguments[0], arguments[1]);
    return builtin_extremum(call->builder, call->element,
                            combination == LEAST ? IR_MINIMUM : IR_MAXIMUM, arguments[1],
                            arguments[0]);
}

static struct ir_node *emit_identity(const struct primitive *call) {
    const struct element_info *element = call->element;
    enum combination combination = (enum combination)call->arguments[1]->bits;
    if (combination == SUM)
        return ir_constant(call->builder, element->type, 0);
    if (ir_is_float(element->type))
        return ir_float_constant(call->builder, element->type,
                                 combination == LEAST ? INFINITY : -INFINITY);
    return ir_constant(call->builder, element->type,
                       combination == LEAST ? builtin_highest(element)
                                            : (uint64_t)builtin_lowest(element));
}

enum { WORDS = INTS | LONGS | REALS, ROW = SCALAR | SINCE_2_0 };

// clang-format off
#define COLLECTIVE(name, function, combination)                                                    \
    {"work_group_" name, WORDS, ROW, UNARY, .operation = (combination), SOURCE_OF(function)}
#define COMBINING(suffix, combination)                                                             \
    COLLECTIVE("reduce_" suffix, "reduce", combination),                                           \
    COLLECTIVE("scan_inclusive_" suffix, "scan_inclusive", combination),                           \
    COLLECTIVE("scan_exclusive_" suffix, "scan_exclusive", combination)
// clang-format on

const struct builtin builtin_work_group_table[] = {
    {"get_global_linear_id", NOT_GENERIC, ROW, {SIZE}, SOURCE},
    {"get_local_linear_id", NOT_GENERIC, ROW, {SIZE}, SOURCE},
    {"work_group_barrier", NOT_GENERIC, ROW, {NOTHING, UINT_1}, SOURCE},
    {"work_group_barrier",
     NOT_GENERIC,
     ROW,
     {NOTHING, UINT_1, INT_1},
     SOURCE_OF("barrier_in_scope")},

    {"work_group_all", NOT_GENERIC, ROW, {INT_1, INT_1}, SOURCE},
    {"work_group_any", NOT_GENERIC, ROW, {INT_1, INT_1}, SOURCE},
    {"work_group_broadcast", WORDS, ROW, {GEN, GEN, SIZE}, SOURCE},
    {"work_group_broadcast", WORDS, ROW, {GEN, GEN, SIZE, SIZE}, SOURCE_OF("broadcast_in_2d")},
    {"work_group_broadcast",
     WORDS,
     ROW,
     {GEN, GEN, SIZE, SIZE, SIZE},
     SOURCE_OF("broadcast_in_3d")},
    COMBINING("add", SUM),
    COMBINING("min", LEAST),
    COMBINING("max", GREATEST),
    {"__scan", WORDS, SCALAR, {GEN, GEN, INT_1, BOOL_1}, SOURCE},
    /* The last argument of each is an enum combination, and must be a constant. */
    {"__combine", WORDS, SCALAR, {GEN, GEN, GEN, INT_1}, EMIT(emit_combination)},
    {"__identity", WORDS, SCALAR, {GEN, GEN, INT_1}, EMIT(emit_identity)},

    {"get_fence", NOT_GENERIC, ROW, {UINT_1, ANY_POINTER}, SOURCE},
    {"__is_global", NOT_GENERIC, SCALAR, {BOOL_1, ANY_POINTER}, EMIT(emit_is_global)},
    {"__is_local",
     NOT_GENERIC,
     SCALAR,
     {BOOL_1, ANY_POINTER},
     EMIT_WITH(emit_space_test, IR_IS_LOCAL)},
    {"__is_private",
     NOT_GENERIC,
     SCALAR,
     {BOOL_1, ANY_POINTER},
     EMIT_WITH(emit_space_test, IR_IS_PRIVATE)},
    {0},
};
