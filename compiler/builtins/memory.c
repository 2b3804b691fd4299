/* Vector and half loads and stores, asynchronous copies and shuffles (sections 6.12.7, 6.12.10
 * and 6.12.12). */
#include "compiler/builtins/table.h"

static struct ir_node *emit_nothing(const struct primitive *call) {
    (void)call;
    return NULL;
}

static struct ir_node *add_mark(struct ir_builder *builder, const struct ir_node *mark) {
    builder->kernel->has_copy_marks = true;
    return ir_build(builder, mark);
}

static struct ir_node *emit_copy_start(const struct primitive *call) {
    struct ir_builder *builder = call->builder;
    struct ir_node *const *arguments = call->arguments;
    struct builtin_type target = call->overload->parameters[0];
    unsigned size = call->element->bits / 8 * (target.width == 3 ? 4 : target.width);
    struct ir_node copy = {
        .opcode = IR_COPY, .type = IR_I64, .access = {target.space, (uint8_t)size}};
    for (unsigned i = 0; i < ir_opcodes[IR_COPY].operand_count; i++)
        copy.operands[i] = i < IR_COPY_COUNT
                               ? arguments[i]
                               : ir_convert(builder, IR_CONVERT_UNSIGNED, IR_I64, arguments[i]);
    return add_mark(builder, &copy);
}

static struct ir_node *emit_mark(const struct primitive *call) {
    add_mark(call->builder,
             &(struct ir_node){.opcode = (enum ir_opcode)call->operation,
                               .operands = {call->arguments[0], call->arguments[1]}});
    return NULL;
}

enum { SIZED = ANY_WIDTH | NAMES_WIDTH, SIZED_AND_ROUNDED = SIZED | NAMES_ROUNDING };

#define COPY(name, ...)                                                                            \
    { name, NUMBERS, ANY_WIDTH, {EVENT, __VA_ARGS__}, SOURCE }
#define START(...)                                                                                 \
    {                                                                                              \
        "__start_copy", NUMBERS, ANY_WIDTH, {EVENT, __VA_ARGS__, SIZE, SIZE, EVENT},               \
            EMIT(emit_copy_start)                                                                  \
    }

const struct builtin builtin_memory_table[] = {
    {"vload", NUMBERS, VECTORS | NAMES_WIDTH, {GEN, SIZE, SCALARS_IN}, SOURCE},
    {"vstore", NUMBERS, VECTORS | NAMES_WIDTH, {NOTHING, GEN, SIZE, SCALARS_OUT}, SOURCE},
    {"vload_half", ONLY(FLOAT), SIZED, {GEN, SIZE, HALVES_IN}, SOURCE},
    {"vloada_half", ONLY(FLOAT), SIZED, {GEN, SIZE, HALVES_IN}, SOURCE},
    {"vstore_half", REALS, SIZED_AND_ROUNDED, {NOTHING, GEN, SIZE, HALVES_OUT}, SOURCE},
    {"vstorea_half", REALS, SIZED_AND_ROUNDED, {NOTHING, GEN, SIZE, HALVES_OUT}, SOURCE},
    {"__from_half", ONLY(FLOAT), COMPONENTWISE, {GEN, USHORT_N}, SOURCE},
    {"__to_half", REALS, COMPONENTWISE | NAMES_ROUNDING, {USHORT_N, GEN}, SOURCE},

    {"shuffle", NUMBERS, SHUFFLE_WIDTHS, {GEN, GEN_SHUFFLED, GEN_UNSIGNED}, SOURCE},
    {"shuffle2", NUMBERS, SHUFFLE_WIDTHS, {GEN, GEN_SHUFFLED, GEN_SHUFFLED, GEN_UNSIGNED}, SOURCE},

    COPY("async_work_group_copy", LOCAL_OUT, GLOBAL_IN, SIZE, EVENT),
    COPY("async_work_group_copy", GLOBAL_OUT, LOCAL_IN, SIZE, EVENT),
    COPY("async_work_group_strided_copy", LOCAL_OUT, GLOBAL_IN, SIZE, SIZE, EVENT),
    COPY("async_work_group_strided_copy", GLOBAL_OUT, LOCAL_IN, SIZE, SIZE, EVENT),
    {"wait_group_events", NOT_GENERIC, SCALAR, {NOTHING, INT_1, EVENTS}, SOURCE},
    START(LOCAL_OUT, GLOBAL_IN),
    START(GLOBAL_OUT, LOCAL_IN),
    {"__end_copy", NOT_GENERIC, SCALAR, {NOTHING}, EMIT_WITH(emit_mark, IR_COPY_END)},
    {"__wait", NOT_GENERIC, SCALAR, {NOTHING, INT_1, EVENTS}, EMIT_WITH(emit_mark, IR_WAIT_LIST)},
    {"prefetch", NUMBERS, ANY_WIDTH, {NOTHING, GLOBAL_IN, SIZE}, EMIT(emit_nothing)},
    {"__place_in_group", NOT_GENERIC, SCALAR, {UINT_1}, SOURCE},
    {"__group_size", NOT_GENERIC, SCALAR, {UINT_1}, SOURCE},
    {0},
};
