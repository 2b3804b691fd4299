/* Atomic functions (section 6.12.11), and the atom_ ones of the 32- and 64-bit extensions. */
#include "compiler/builtins/table.h"

struct ir_node *builtin_atomic(const struct primitive *call, enum ir_atomic_kind kind,
                               struct ir_node *value, struct ir_node *expected) {
    struct ir_builder *builder = call->builder;
    struct ir_access access = {.space = call->overload->choice.space,
                               .size = (uint8_t)(call->element->bits / 8),
                               .is_volatile = true,
                               .atomic = (uint8_t)kind};
    enum ir_type bits = builtin_elements[call->element->signed_element].type;
    struct ir_node *old = ir_atomic(builder, access, call->arguments[0],
                                    ir_convert(builder, IR_REINTERPRET, bits, value), expected);
    return ir_convert(builder, IR_REINTERPRET, value->type, old);
}

struct ir_node *builtin_emit_atomic_update(const struct primitive *call) {
    enum ir_atomic_kind kind = (enum ir_atomic_kind)call->operation;
    if (kind == IR_ATOMIC_MINIMUM && !call->element->is_signed)
        kind = IR_ATOMIC_MINIMUM_UNSIGNED;
    if (kind == IR_ATOMIC_MAXIMUM && !call->element->is_signed)
        kind = IR_ATOMIC_MAXIMUM_UNSIGNED;
    return builtin_atomic(call, kind, call->arguments[1], NULL);
}

struct ir_node *builtin_emit_atomic_subtraction(const struct primitive *call) {
    return builtin_atomic(call, IR_ATOMIC_ADD,
                          ir_unary(call->builder, IR_NEGATE, call->arguments[1]), NULL);
}

static struct ir_node *emit_step(const struct primitive *call) {
    uint64_t step = (uint64_t)(int64_t)call->operation;
    return builtin_atomic(call, IR_ATOMIC_ADD,
                          ir_constant(call->builder, call->element->type, step), NULL);
}

static struct ir_node *emit_compare_exchange(const struct primitive *call) {
    return builtin_atomic(call, IR_ATOMIC_COMPARE_EXCHANGE, call->arguments[2], call->arguments[1]);
}

#define UPDATE(kind) EMIT_WITH(builtin_emit_atomic_update, IR_ATOMIC_##kind)

// clang-format off
#define ATOMICS(prefix, elements)                                                                  \
    {prefix "add", elements, SCALAR, {GEN, ATOM, GEN}, UPDATE(ADD)},                               \
    {prefix "sub", elements, SCALAR, {GEN, ATOM, GEN}, EMIT(builtin_emit_atomic_subtraction)},     \
    {prefix "inc", elements, SCALAR, {GEN, ATOM}, EMIT_WITH(emit_step, 1)},                        \
    {prefix "dec", elements, SCALAR, {GEN, ATOM}, EMIT_WITH(emit_step, -1)},                       \
    {prefix "min", elements, SCALAR, {GEN, ATOM, GEN}, UPDATE(MINIMUM)},                           \
    {prefix "max", elements, SCALAR, {GEN, ATOM, GEN}, UPDATE(MAXIMUM)},                           \
    {prefix "and", elements, SCALAR, {GEN, ATOM, GEN}, UPDATE(AND)},                               \
    {prefix "or", elements, SCALAR, {GEN, ATOM, GEN}, UPDATE(OR)},                                 \
    {prefix "xor", elements, SCALAR, {GEN, ATOM, GEN}, UPDATE(XOR)},                               \
    {prefix "cmpxchg", elements, SCALAR, {GEN, ATOM, GEN, GEN}, EMIT(emit_compare_exchange)},      \
    {prefix "xchg", (elements) | ONLY(FLOAT), SCALAR, {GEN, ATOM, GEN},                            \
     UPDATE(EXCHANGE)}
// clang-format on

const struct builtin builtin_atomic_table[] = {
    ATOMICS("atomic_", INTS),
    ATOMICS("atom_", INTS | LONGS),
    {0},
};
