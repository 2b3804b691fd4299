/* Explicit conversions, with saturation and rounding modes (section 6.2.3). */
#include "compiler/builtins/table.h"

static enum ir_opcode conversion_of(const struct element_info *integer) {
    return integer->is_signed ? IR_CONVERT : IR_CONVERT_UNSIGNED;
}

static struct ir_node *saturate(struct ir_builder *builder, struct ir_node *value,
                                const struct element_info *from, const struct element_info *to) {
    if (builtin_lowest(to) > builtin_lowest(from))
        value = ir_immediate(builder, IR_MAXIMUM, value, (uint64_t)builtin_lowest(to));
    if (builtin_highest(to) < builtin_highest(from)) {
        struct ir_node *highest = ir_constant(builder, from->type, builtin_highest(to));
        value = builtin_extremum(builder, from, IR_MINIMUM, value, highest);
    }
    return value;
}

static struct ir_node *integer_to_integer(struct ir_builder *builder, struct ir_node *value,
                                          const struct element_info *from,
                                          const struct element_info *to, bool saturates) {
    if (saturates)
        value = saturate(builder, value, from, to);
    value = ir_convert(builder, conversion_of(from), to->type, value);
    bool fits =
        builtin_lowest(to) <= builtin_lowest(from) && builtin_highest(to) >= builtin_highest(from);
    return saturates || fits ? value : builtin_narrow(builder, to, value);
}

static struct ir_node *round_to_whole(struct ir_builder *builder, struct ir_node *value,
                                      enum rounding rounding) {
    switch (rounding) {
    case ROUND_TO_EVEN: return ir_unary(builder, IR_NEAREST, value);
    case ROUND_UP: return ir_unary(builder, IR_CEILING, value);
    case ROUND_DOWN: return ir_unary(builder, IR_FLOOR, value);
    default: return value; /* the conversion truncates */
    }
}

/* The IR's conversions saturate at 32 and 64 bits already. */
static struct ir_node *real_to_integer(struct ir_builder *builder, struct ir_node *value,
                                       const struct element_info *to, bool saturates) {
    if (to->bits >= 32)
        return ir_convert(builder, conversion_of(to), to->type, value);
    value = ir_convert(builder, IR_CONVERT, IR_I32, value);
    return integer_to_integer(builder, value, &builtin_elements[ELEMENT_INT], to, saturates);
}

/* Clamping first leaves nothing to overflow, and turns a NaN into 0. Adding 2^23 then rounds to
 * even, and leaves the result in the low bits. */
static struct ir_node *float_to_pixel(struct ir_builder *builder, struct ir_node *value,
                                      const struct element_info *to, enum rounding rounding) {
    struct ir_node *highest = ir_float_constant(builder, IR_F32, (double)builtin_highest(to));
    value = ir_binary(builder, IR_MAXIMUM, value, ir_float_constant(builder, IR_F32, 0));
    value = ir_binary(builder, IR_MINIMUM, value, highest);
    if (rounding != ROUND_TO_EVEN)
        value = ir_unary(builder, rounding == ROUND_UP ? IR_CEILING : IR_FLOOR, value);
    value = ir_binary(builder, IR_ADD, value, ir_float_constant(builder, IR_F32, 0x1p23));
    return builtin_narrow(builder, to, ir_convert(builder, IR_REINTERPRET, IR_I32, value));
}

/* A result rounded to nearest, and on which side of the exact value it fell. */
struct rounded {
    struct ir_node *value, *is_above, *is_below;
};

static struct rounded round_integer(struct ir_builder *builder, struct ir_node *exact,
                                    const struct element_info *from, struct ir_node *nearest) {
    enum ir_opcode less = from->is_signed ? IR_LESS : IR_LESS_UNSIGNED;
    struct ir_node *back = ir_convert(builder, conversion_of(from), from->type, nearest);
    /* Converting back saturates just when the result is above every value of the type. */
    struct ir_node *overflows = ir_immediate(builder, IR_EQUAL, back, builtin_highest(from));
    struct ir_node *is_above = ir_binary(builder, less, exact, back);
    return (struct rounded){nearest, ir_binary(builder, IR_OR, is_above, overflows),
                            ir_binary(builder, less, back, exact)};
}

static struct rounded round_double(struct ir_builder *builder, struct ir_node *exact,
                                   struct ir_node *nearest) {
    struct ir_node *back = ir_convert(builder, IR_CONVERT, IR_F64, nearest);
    struct ir_node *is_above = ir_binary(builder, IR_LESS, exact, back);
    return (struct rounded){nearest, is_above, ir_binary(builder, IR_LESS, back, exact)};
}

/* Moves to the neighbouring value if the nearest lies on the wrong side. Adding one to the bits
 * of a float steps away from zero. */
static struct ir_node *redirect(struct ir_builder *builder, struct rounded rounded,
                                const struct element_info *to, enum rounding rounding) {
    enum ir_type type = builtin_elements[to->signed_element].type;
    struct ir_node *bits = ir_convert(builder, IR_REINTERPRET, type, rounded.value);
    struct ir_node *is_wrong, *step;
    if (rounding == ROUND_TO_ZERO) {
        struct ir_node *is_negative = ir_immediate(builder, IR_LESS, bits, 0);
        is_wrong = ir_ternary(builder, IR_SELECT, is_negative, rounded.is_below, rounded.is_above);
        step = ir_constant(builder, type, UINT64_MAX);
    } else {
        struct ir_node *sign = ir_immediate(builder, IR_SHIFT_RIGHT, bits, to->bits - 1);
        struct ir_node *up = ir_immediate(builder, IR_OR, sign, 1);
        is_wrong = rounding == ROUND_UP ? rounded.is_below : rounded.is_above;
        step = rounding == ROUND_UP ? up : ir_unary(builder, IR_NEGATE, up);
    }
    bits = ir_ternary(builder, IR_SELECT, is_wrong, ir_binary(builder, IR_ADD, bits, step), bits);
    return ir_convert(builder, IR_REINTERPRET, to->type, bits);
}

static struct ir_node *to_real(struct ir_builder *builder, struct ir_node *value,
                               const struct element_info *from, const struct element_info *to,
                               enum rounding rounding) {
    bool is_real = ir_is_float(from->type);
    /* A uchar or ushort is also a valid int, and the signed conversion is the faster. */
    enum ir_opcode opcode = is_real || from->bits < 32 ? IR_CONVERT : conversion_of(from);
    struct ir_node *nearest = ir_convert(builder, opcode, to->type, value);
    bool is_exact = from == to || from->bits < to->bits;
    if (is_exact || rounding == ROUND_DEFAULT || rounding == ROUND_TO_EVEN)
        return nearest;
    struct rounded rounded = is_real ? round_double(builder, value, nearest)
                                     : round_integer(builder, value, from, nearest);
    return redirect(builder, rounded, to, rounding);
}

static struct ir_node *emit_conversion(const struct primitive *call) {
    struct ir_builder *builder = call->builder;
    struct builtin_choice choice = call->overload->choice;
    const struct element_info *from = call->element, *to = &builtin_elements[choice.named_element];
    struct ir_node *value = call->arguments[0];
    if (ir_is_float(to->type))
        return to_real(builder, value, from, to, choice.rounding);
    if (ir_is_integer(from->type))
        return integer_to_integer(builder, value, from, to, choice.saturates);
    if (from->type == IR_F32 && choice.saturates && to->bits < 32 && !to->is_signed)
        return float_to_pixel(builder, value, to, choice.rounding);
    value = round_to_whole(builder, value, choice.rounding);
    return real_to_integer(builder, value, to, choice.saturates);
}

enum { NAMES_CONVERSION = NAMES_ELEMENT | NAMES_WIDTH | NAMES_SATURATION | NAMES_ROUNDING };

const struct builtin builtin_conversion_table[] = {
    {"convert_",
     NUMBERS,
     COMPONENTWISE | NAMES_CONVERSION,
     {GEN_NAMED, GEN},
     EMIT(emit_conversion)},
    {0},
};
