/* Functions that count and move bits: OpenCL C's, and clang's. */
#include "compiler/builtins/table.h"

/* Without the bits by which a char or short is extended. */
static struct ir_node *own_bits(const struct primitive *call, struct ir_node *value) {
    return builtin_narrow(call->builder, &builtin_elements[call->element->unsigned_element], value);
}

static struct ir_node *as_result(const struct primitive *call, struct ir_node *count) {
    return ir_convert(call->builder, IR_CONVERT,
                      builtin_elements[call->overload->result.element].type, count);
}

static struct ir_node *leading_zeros(const struct primitive *call, struct ir_node *value) {
    struct ir_node *zeros = ir_unary(call->builder, IR_LEADING_ZEROS, own_bits(call, value));
    unsigned extension = 8 * ir_type_size(zeros->type) - call->element->bits;
    return as_result(call, ir_immediate(call->builder, IR_SUBTRACT, zeros, extension));
}

static struct ir_node *emit_popcount(const struct primitive *call) {
    return as_result(call,
                     ir_unary(call->builder, IR_COUNT_ONES, own_bits(call, call->arguments[0])));
}

static struct ir_node *emit_parity(const struct primitive *call) {
    return ir_immediate(call->builder, IR_AND, emit_popcount(call), 1);
}

static struct ir_node *emit_clz(const struct primitive *call) {
    return leading_zeros(call, call->arguments[0]);
}

static struct ir_node *emit_ctz(const struct primitive *call) {
    struct ir_node *x = call->arguments[0];
    /* A bit just above a char or short ends the count there. */
    if (call->element->bits < 32)
        x = ir_immediate(call->builder, IR_OR, x, 1U << call->element->bits);
    return as_result(call, ir_unary(call->builder, IR_TRAILING_ZEROS, x));
}

static struct ir_node *emit_ffs(const struct primitive *call) {
    struct ir_builder *builder = call->builder;
    struct ir_node *place = ir_immediate(builder, IR_ADD, emit_ctz(call), 1);
    return ir_ternary(builder, IR_SELECT, ir_immediate(builder, IR_EQUAL, call->arguments[0], 0),
                      ir_constant(builder, IR_I32, 0), place);
}

/* The bits after the sign that are the same as it. */
static struct ir_node *emit_clrsb(const struct primitive *call) {
    struct ir_builder *builder = call->builder;
    struct ir_node *x = call->arguments[0];
    struct ir_node *sign = ir_immediate(builder, IR_SHIFT_RIGHT, x, call->element->bits - 1);
    return ir_immediate(builder, IR_SUBTRACT,
                        leading_zeros(call, ir_binary(builder, IR_XOR, x, sign)), 1);
}

/* Reverses the order of the pieces of `operation` bits, by exchanging ever larger neighbours. */
static struct ir_node *emit_reversal(const struct primitive *call) {
    struct ir_builder *builder = call->builder;
    struct ir_node *x = call->arguments[0];
    for (unsigned size = (unsigned)call->operation; size < call->element->bits; size *= 2) {
        uint64_t lower = UINT64_MAX / ((UINT64_C(1) << size) + 1);
        struct ir_node *up =
            ir_immediate(builder, IR_SHIFT_LEFT, ir_immediate(builder, IR_AND, x, lower), size);
        struct ir_node *down = ir_immediate(builder, IR_SHIFT_RIGHT_UNSIGNED, x, size);
        x = ir_binary(builder, IR_OR, up, ir_immediate(builder, IR_AND, down, lower));
    }
    return x;
}

/* To the right if `operation` is set. */
static struct ir_node *emit_rotation(const struct primitive *call) {
    struct ir_builder *builder = call->builder;
    unsigned bits = call->element->bits;
    struct ir_node *x = call->arguments[0], *count = call->arguments[1];
    if (call->operation)
        count = ir_unary(builder, IR_NEGATE, count);
    /* A char or short is repeated to fill the word. */
    if (bits < 32)
        x = ir_immediate(builder, IR_MULTIPLY, x, UINT32_MAX / ((1U << bits) - 1));
    return own_bits(call, ir_binary(builder, IR_ROTATE_LEFT, x, count));
}

// clang-format off
#define CLANG(name, element, ...) {CLANG_PREFIX name, ONLY(element), SCALAR | FOLDABLE, __VA_ARGS__}
#define COUNT(name, element, function) CLANG(name, element, {INT_1, GEN}, EMIT(function))
#define COUNTS(name, sign, function)                                                               \
    COUNT(name, sign##INT, function),                                                              \
    COUNT(name "l", sign##LONG, function),                                                         \
    COUNT(name "ll", sign##LONG, function)
#define MOVES(bits, element)                                                                       \
    CLANG("bitreverse" #bits, element, UNARY, EMIT_WITH(emit_reversal, 1)),                        \
    CLANG("rotateleft" #bits, element, BINARY, EMIT_WITH(emit_rotation, false)),                   \
    CLANG("rotateright" #bits, element, BINARY, EMIT_WITH(emit_rotation, true))
// clang-format on

const struct builtin builtin_bit_table[] = {
    {"clz", INTEGERS, COMPONENTWISE, UNARY, EMIT(emit_clz)},
    {"ctz", INTEGERS, COMPONENTWISE | SINCE_2_0, UNARY, EMIT(emit_ctz)},
    {"popcount", INTEGERS, COMPONENTWISE | SINCE_1_2, UNARY, EMIT(emit_popcount)},

    COUNTS("clz", U, emit_clz),
    COUNTS("ctz", U, emit_ctz),
    COUNTS("popcount", U, emit_popcount),
    COUNTS("parity", U, emit_parity),
    COUNTS("ffs", , emit_ffs),
    COUNTS("clrsb", , emit_clrsb),
    COUNT("clzs", USHORT, emit_clz),
    COUNT("ctzs", USHORT, emit_ctz),
    MOVES(8, UCHAR),
    MOVES(16, USHORT),
    MOVES(32, UINT),
    MOVES(64, ULONG),
    CLANG("bswap16", USHORT, UNARY, EMIT_WITH(emit_reversal, 8)),
    CLANG("bswap32", UINT, UNARY, EMIT_WITH(emit_reversal, 8)),
    CLANG("bswap64", ULONG, UNARY, EMIT_WITH(emit_reversal, 8)),
    CLANG("abs", INT, UNARY, OPERATION(ABSOLUTE)),
    CLANG("labs", LONG, UNARY, OPERATION(ABSOLUTE)),
    CLANG("llabs", LONG, UNARY, OPERATION(ABSOLUTE)),
    {0},
};
