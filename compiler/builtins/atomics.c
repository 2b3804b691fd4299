/* Atomic functions (section 6.12.11), and the atom_ ones of the 32- and 64-bit extensions. */
#include "compiler/builtins/table.h"

static struct ir_node *atomic(const struct primitive *call, enum ir_atomic_kind kind,
                              struct ir_node *value, struct ir_node *expected) {
    struct ir_access access = {.space = call->overload->choice.space,
                               .size = (uint8_t)(call->element->bits / 8),
                               .is_volatile = true,
                               .atomic = (uint8_t)kind};
    return ir_atomic(call->builder, access, call->arguments[0], value, expected);
}

static struct ir_node *emit_update(const struct primitive *call) {
    enum ir_atomic_kind kind = (enum ir_atomic_kind)call->operation;
    if (kind == IR_ATOMIC_MINIMUM && !call->element->is_signed)
        kind = IR_ATOMIC_MINIMUM_UNSIGNED;
    if (kind == IR_ATOMIC_MAXIMUM && !call->element->is_signed)
        kind = IR_ATOMIC_MAXIMUM_UNSIGNED;
    return atomic(call, kind, call->arguments[1], NULL);
}

static struct ir_node *emit_subtract(const struct primitive *call) {
    return atomic(call, IR_ATOMIC_ADD, ir_unary(call->builder, IR_NEGATE, call->arguments[1]),
                  NULL);
}

static struct ir_node *emit_step(const struct primitive *call) {
    uint64_t step = (uint64_t)(int64_t)call->operation;
    return atomic(call, IR_ATOMIC_ADD, ir_constant(call->builder, call->element->type, step), NULL);
}

static struct ir_node *emit_compare_exchange(const struct primitive *call) {
    return atomic(call, IR_ATOMIC_COMPARE_EXCHANGE, call->arguments[2], call->arguments[1]);
}

static struct ir_node *emit_float_exchange(const struct primitive *call) {
    struct ir_node *bits = ir_convert(call->builder, IR_REINTERPRET, IR_I32, call->arguments[1]);
    struct ir_node *old = atomic(call, IR_ATOMIC_EXCHANGE, bits, NULL);
    return ir_convert(call->builder, IR_REINTERPRET, IR_F32, old);
}

// clang-format off
#define ATOMICS(prefix, elements)                                                                  \
    {prefix "add", elements, SCALAR, {GEN, ATOM, GEN}, EMIT_WITH(emit_update, IR_ATOMIC_ADD)},     \
    {prefix "sub", elements, SCALAR, {GEN, ATOM, GEN}, EMIT(emit_subtract)},                       \
    {prefix "inc", elements, SCALAR, {GEN, ATOM}, EMIT_WITH(emit_step, 1)},                        \
    {prefix "dec", elements, SCALAR, {GEN, ATOM}, EMIT_WITH(emit_step, -1)},                       \
    {prefix "min", elements, SCALAR, {GEN, ATOM, GEN}, EMIT_WITH(emit_update, IR_ATOMIC_MINIMUM)}, \
    {prefix "max", elements, SCALAR, {GEN, ATOM, GEN}, EMIT_WITH(emit_update, IR_ATOMIC_MAXIMUM)}, \
    {prefix "and", elements, SCALAR, {GEN, ATOM, GEN}, EMIT_WITH(emit_update, IR_ATOMIC_AND)},     \
    {prefix "or", elements, SCALAR, {GEN, ATOM, GEN}, EMIT_WITH(emit_update, IR_ATOMIC_OR)},       \
    {prefix "xor", elements, SCALAR, {GEN, ATOM, GEN}, EMIT_WITH(emit_update, IR_ATOMIC_XOR)},     \
    {prefix "cmpxchg", elements, SCALAR, {GEN, ATOM, GEN, GEN}, EMIT(emit_compare_exchange)},      \
    {prefix "xchg", elements, SCALAR, {GEN, ATOM, GEN},                                            \
     EMIT_WITH(emit_update, IR_ATOMIC_EXCHANGE)},                                                  \
    {prefix "xchg", ONLY(FLOAT), SCALAR, {GEN, ATOM, GEN}, EMIT(emit_float_exchange)}
// clang-format on

const struct builtin builtin_atomic_table[] = {
    ATOMICS("atomic_", INTS),
    ATOMICS("atom_", INTS | LONGS),
    {0},
};
