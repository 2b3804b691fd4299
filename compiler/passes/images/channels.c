/* Between stored pixels and colours, by section 8.3 of the specification. */
#include "compiler/ir/scalar.h"
#include "compiler/passes/images/images.h"

static uint32_t all_ones(unsigned bits) {
    return UINT32_MAX >> (32 - bits);
}

static struct ir_node *if_below(struct ir_builder *builder, struct ir_node *value, uint32_t limit,
                                struct ir_node *a, struct ir_node *b) {
    return ir_ternary(builder, IR_SELECT, ir_immediate(builder, IR_LESS, value, limit), a, b);
}

static struct ir_node *widen_half(struct ir_builder *builder, struct ir_node *half) {
    struct ir_node *magnitude = ir_immediate(builder, IR_AND, half, 0x7fff);
    struct ir_node *shifted = ir_immediate(builder, IR_SHIFT_LEFT, magnitude, 13);
    struct ir_node *normal = ir_immediate(builder, IR_ADD, shifted, HALF_REBIAS);
    struct ir_node *special = ir_immediate(builder, IR_OR, shifted, 0x7f800000);
    struct ir_node *subnormal = with_real(
        builder, IR_MULTIPLY, ir_convert(builder, IR_CONVERT, IR_F32, magnitude), 0x1p-24);
    struct ir_node *bits = if_below(builder, magnitude, HALF_INFINITY, normal, special);
    bits = if_below(builder, magnitude, HALF_SMALLEST_NORMAL, as_type(builder, IR_I32, subnormal),
                    bits);
    struct ir_node *sign = ir_immediate(builder, IR_AND, half, 0x8000);
    return ir_binary(builder, IR_OR, bits, ir_immediate(builder, IR_SHIFT_LEFT, sign, 16));
}

/* Adding a float whose last place is `unit` rounds to a multiple of that, ties to even, and leaves
 * the multiple in the low 22 bits, in two's complement. */
static struct ir_node *round_to_units(struct ir_builder *builder, struct ir_node *value,
                                      double unit, unsigned bits) {
    struct ir_node *sum = with_real(builder, IR_ADD, value, 0x1.8p23 * unit);
    return ir_immediate(builder, IR_AND, as_type(builder, IR_I32, sum), all_ones(bits));
}

static struct ir_node *narrow_to_half(struct ir_builder *builder, struct ir_node *bits) {
    struct ir_node *magnitude = ir_immediate(builder, IR_AND, bits, 0x7fffffff);
    struct ir_node *kept = ir_immediate(builder, IR_SHIFT_RIGHT_UNSIGNED, magnitude, 13);
    struct ir_node *nan = ir_immediate(builder, IR_OR, ir_immediate(builder, IR_AND, kept, 0x3ff),
                                       HALF_INFINITY | 0x200);
    struct ir_node *half = ir_immediate(builder, IR_ADD, magnitude, 0xfffU - HALF_REBIAS);
    half = ir_binary(builder, IR_ADD, half, ir_immediate(builder, IR_AND, kept, 1));
    half = ir_immediate(builder, IR_SHIFT_RIGHT_UNSIGNED, half, 13);
    half = ir_immediate(builder, IR_MINIMUM, half, HALF_INFINITY);
    half = if_below(builder, magnitude, 0x7f800001, half, nan);
    half =
        if_below(builder, magnitude, f32_to_bits(0x1p-14F),
                 round_to_units(builder, as_type(builder, IR_F32, magnitude), 0x1p-24, 16), half);
    struct ir_node *sign = ir_immediate(builder, IR_SHIFT_RIGHT_UNSIGNED, bits, 16);
    return ir_binary(builder, IR_OR, half, ir_immediate(builder, IR_AND, sign, 0x8000));
}

/* A reciprocal in two parts errs by 2^-47. No quotient of 16-bit integers with an odd divisor comes
 * within 2^-41 of a tie, so the product rounds as the division does. */
static struct ir_node *from_normalized(const struct image_call *call, struct ir_node *stored,
                                       uint32_t largest) {
    struct ir_builder *builder = call->builder;
    struct ir_node *value = ir_convert(builder, IR_CONVERT, IR_F32, stored);
    if (!call->has_fma)
        return with_real(builder, IR_DIVIDE, value, largest);
    double reciprocal = 1.0 / largest, high = (float)reciprocal;
    return ir_ternary(builder, IR_FMA, value, ir_float_constant(builder, IR_F32, high),
                      with_real(builder, IR_MULTIPLY, value, reciprocal - high));
}

/* NaN gives `lowest`. */
static struct ir_node *to_normalized(struct ir_builder *builder, struct ir_node *value,
                                     double lowest, unsigned bits) {
    value = with_real(builder, IR_MINIMUM, with_real(builder, IR_MAXIMUM, value, lowest), 1);
    value = with_real(builder, IR_MULTIPLY, value, all_ones(lowest < 0 ? bits - 1 : bits));
    return round_to_units(builder, value, 1, bits);
}

static struct ir_node *extend_sign(struct ir_builder *builder, struct ir_node *value,
                                   unsigned bits) {
    if (bits == 32)
        return value;
    return ir_unary(builder, bits == 8 ? IR_SIGN_EXTEND_8 : IR_SIGN_EXTEND_16, value);
}

static struct ir_node *decode_channel(const struct image_call *call, unsigned bits,
                                      struct ir_node *stored) {
    struct ir_builder *builder = call->builder;
    switch (call->layout.encoding) {
    case PIXEL_UNORM: return from_normalized(call, stored, all_ones(bits));
    case PIXEL_SNORM:
        stored = from_normalized(call, extend_sign(builder, stored, bits), all_ones(bits - 1));
        return with_real(builder, IR_MAXIMUM, stored, -1);
    case PIXEL_SIGNED: return extend_sign(builder, stored, bits);
    case PIXEL_HALF: return widen_half(builder, stored);
    default: return stored;
    }
}

/* The result has no bits above the channel's. */
static struct ir_node *encode_channel(const struct image_call *call, unsigned bits,
                                      struct ir_node *component) {
    struct ir_builder *builder = call->builder;
    struct ir_node *real = as_type(builder, IR_F32, component);
    struct ir_node *value = as_type(builder, IR_I32, component);
    if (bits == 32)
        return value;
    switch (call->layout.encoding) {
    case PIXEL_UNORM: return to_normalized(builder, real, 0, bits);
    case PIXEL_SNORM:
        real = ir_ternary(builder, IR_SELECT, ir_binary(builder, IR_EQUAL, real, real), real,
                          ir_float_constant(builder, IR_F32, 0));
        return to_normalized(builder, real, -1, bits);
    case PIXEL_SIGNED:
        value = ir_immediate(builder, IR_MINIMUM, value, all_ones(bits - 1));
        value = ir_immediate(builder, IR_MAXIMUM, value, ~all_ones(bits - 1));
        return ir_immediate(builder, IR_AND, value, all_ones(bits));
    case PIXEL_HALF: return narrow_to_half(builder, value);
    default: return ir_immediate(builder, IR_MINIMUM_UNSIGNED, value, all_ones(bits));
    }
}

struct ir_color decode_pixel(const struct image_call *call, struct ir_pixel pixel) {
    struct ir_builder *builder = call->builder;
    const struct pixel_layout *layout = &call->layout;
    struct ir_color color;
    for (unsigned i = 0; i < 4; i++)
        color.components[i] = ir_constant(builder, IR_I32, layout->absent.natural[i]);
    for (unsigned i = 0; i < layout->channel_count; i++) {
        struct pixel_channel channel = layout->channels[i];
        struct ir_node *stored = ir_immediate(builder, IR_SHIFT_RIGHT_UNSIGNED,
                                              pixel.words[channel.start / 32], channel.start % 32);
        stored = ir_immediate(builder, IR_AND, stored, all_ones(channel.bits));
        color.components[channel.component] = decode_channel(call, channel.bits, stored);
    }
    for (unsigned i = 1; i <= layout->copies_of_red; i++)
        color.components[i] = color.components[0];
    return color;
}

struct ir_pixel encode_pixel(const struct image_call *call, struct ir_color color) {
    struct ir_builder *builder = call->builder;
    struct ir_pixel pixel = {0};
    for (unsigned i = 0; i < call->layout.channel_count; i++) {
        struct pixel_channel channel = call->layout.channels[i];
        struct ir_node **word = &pixel.words[channel.start / 32];
        struct ir_node *stored =
            encode_channel(call, channel.bits, color.components[channel.component]);
        stored = ir_immediate(builder, IR_SHIFT_LEFT, stored, channel.start % 32);
        *word = *word ? ir_binary(builder, IR_OR, *word, stored) : stored;
    }
    return pixel;
}
