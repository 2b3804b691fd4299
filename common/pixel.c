/* Image formats, and the conversions of section 8.3 of the OpenCL 1.2 specification.
 *
 * The runtime calls this on the application's threads, whose rounding mode is not ours to assume.
 * So arithmetic is done in double, where it is exact or has bits to spare, and is rounded here. */
#include "common/pixel.h"

#ifndef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 120
#endif
#include <CL/cl.h>
#include <string.h>

enum { RED, GREEN, BLUE, ALPHA };

/* An order accepts the channel types that have its trait. */
enum type_trait { SEPARATE = 1 << 0, BYTES = 1 << 1, REAL = 1 << 2, PACKED = 1 << 3 };

struct channel_type {
    enum pixel_encoding encoding;
    unsigned traits;
    uint8_t size;           /* of a channel, or of the whole of a packed pixel */
    uint8_t packed_bits[3]; /* red, green and blue; blue is the least significant */
};

struct channel_order {
    enum type_trait trait;
    uint8_t count;
    uint8_t components[4]; /* the one that each stored channel holds */
    uint8_t copies_of_red; /* components after red that repeat it */
    bool is_supported;
};

/* Both lists of constants are consecutive, so they index these tables. */
#define TYPE(name) [(name)-CL_SNORM_INT8]
static const struct channel_type types[] = {
    TYPE(CL_SNORM_INT8) = {PIXEL_SNORM, SEPARATE | REAL | BYTES, 1, {0}},
    TYPE(CL_SNORM_INT16) = {PIXEL_SNORM, SEPARATE | REAL, 2, {0}},
    TYPE(CL_UNORM_INT8) = {PIXEL_UNORM, SEPARATE | REAL | BYTES, 1, {0}},
    TYPE(CL_UNORM_INT16) = {PIXEL_UNORM, SEPARATE | REAL, 2, {0}},
    TYPE(CL_UNORM_SHORT_565) = {PIXEL_UNORM, PACKED, 2, {5, 6, 5}},
    TYPE(CL_UNORM_SHORT_555) = {PIXEL_UNORM, PACKED, 2, {5, 5, 5}},
    TYPE(CL_UNORM_INT_101010) = {PIXEL_UNORM, PACKED, 4, {10, 10, 10}},
    TYPE(CL_SIGNED_INT8) = {PIXEL_SIGNED, SEPARATE | BYTES, 1, {0}},
    TYPE(CL_SIGNED_INT16) = {PIXEL_SIGNED, SEPARATE, 2, {0}},
    TYPE(CL_SIGNED_INT32) = {PIXEL_SIGNED, SEPARATE, 4, {0}},
    TYPE(CL_UNSIGNED_INT8) = {PIXEL_UNSIGNED, SEPARATE | BYTES, 1, {0}},
    TYPE(CL_UNSIGNED_INT16) = {PIXEL_UNSIGNED, SEPARATE, 2, {0}},
    TYPE(CL_UNSIGNED_INT32) = {PIXEL_UNSIGNED, SEPARATE, 4, {0}},
    TYPE(CL_HALF_FLOAT) = {PIXEL_HALF, SEPARATE | REAL, 2, {0}},
    TYPE(CL_FLOAT) = {PIXEL_FLOAT, SEPARATE | REAL, 4, {0}},
};

#define ORDER(name) [(name)-CL_R]
static const struct channel_order orders[] = {
    ORDER(CL_R) = {SEPARATE, 1, {RED}, 0, true},
    ORDER(CL_A) = {SEPARATE, 1, {ALPHA}, 0, true},
    ORDER(CL_RG) = {SEPARATE, 2, {RED, GREEN}, 0, true},
    ORDER(CL_RA) = {SEPARATE, 2, {RED, ALPHA}, 0, true},
    ORDER(CL_RGB) = {PACKED, 3, {BLUE, GREEN, RED}, 0, true},
    ORDER(CL_RGBA) = {SEPARATE, 4, {RED, GREEN, BLUE, ALPHA}, 0, true},
    ORDER(CL_BGRA) = {BYTES, 4, {BLUE, GREEN, RED, ALPHA}, 0, true},
    ORDER(CL_ARGB) = {BYTES, 4, {ALPHA, RED, GREEN, BLUE}, 0, true},
    ORDER(CL_INTENSITY) = {REAL, 1, {RED}, 3, true},
    ORDER(CL_LUMINANCE) = {REAL, 1, {RED}, 2, true},
    ORDER(CL_Rx) = {SEPARATE, 1, {RED}, 0, false},
    ORDER(CL_RGx) = {SEPARATE, 2, {RED, GREEN}, 0, false},
    ORDER(CL_RGBx) = {PACKED, 3, {BLUE, GREEN, RED}, 0, false},
};

const struct pixel_format pixel_usual_format = {CL_RGBA, CL_UNORM_INT8};

static const struct channel_type *type_of(struct pixel_format format) {
    return &types[format.type - CL_SNORM_INT8];
}

static const struct channel_order *order_of(struct pixel_format format) {
    return &orders[format.order - CL_R];
}

size_t pixel_size(struct pixel_format format) {
    if (format.order - CL_R >= COUNT_OF(orders) || format.type - CL_SNORM_INT8 >= COUNT_OF(types))
        return 0;
    const struct channel_type *type = type_of(format);
    const struct channel_order *order = order_of(format);
    if (!(type->traits & order->trait))
        return 0;
    return order->trait == PACKED ? type->size : type->size * order->count;
}

bool pixel_format_is_supported(struct pixel_format format) {
    return pixel_size(format) != 0 && order_of(format)->is_supported;
}

size_t pixel_supported_formats(struct pixel_format *formats, size_t capacity) {
    size_t count = 0;
    for (uint32_t order = 0; order < COUNT_OF(orders); order++) {
        for (uint32_t type = 0; type < COUNT_OF(types); type++) {
            struct pixel_format format = {CL_R + order, CL_SNORM_INT8 + type};
            if (!pixel_format_is_supported(format))
                continue;
            if (count < capacity)
                formats[count] = format;
            count++;
        }
    }
    return count;
}

/* `value` divided by 2 to the `shift`, with ties going to even. */
static uint64_t shift_to_nearest(uint64_t value, unsigned shift) {
    uint64_t is_odd = value >> shift & 1;
    return (value + ((uint64_t)1 << (shift - 1)) - 1 + is_odd) >> shift;
}

/* Rounds to the 24 significant bits of a float. */
static double to_float_precision(double value) {
    enum { EXTRA_BITS = 53 - 24 };
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    bits = shift_to_nearest(bits, EXTRA_BITS) << EXTRA_BITS;
    memcpy(&value, &bits, sizeof value);
    return value;
}

/* Rounds a value of float precision and below 2^17 in size to an integer, ties to even. */
static int32_t to_nearest_integer(double value) {
    double magnitude = value < 0 ? -value : value;
    int32_t rounded = (int32_t)shift_to_nearest((uint64_t)(magnitude * 0x1p32), 32);
    return value < 0 ? -rounded : rounded;
}

static uint32_t bits_of(float value) {
    return (union pixel_color){.real = {value}}.natural[0];
}

static float float_of(uint32_t bits) {
    return (union pixel_color){.natural = {bits}}.real[0];
}

static uint32_t widen_half(uint32_t half) {
    uint32_t sign = (half & 0x8000) << 16, magnitude = half & 0x7fff;
    if (magnitude >= HALF_INFINITY)
        return sign | 0x7f800000 | magnitude << 13;
    if (magnitude < HALF_SMALLEST_NORMAL)
        return sign | bits_of((float)magnitude * 0x1p-24F);
    return sign | ((magnitude << 13) + HALF_REBIAS);
}

static uint32_t narrow_to_half(uint32_t bits) {
    uint32_t sign = bits >> 16 & 0x8000, magnitude = bits & 0x7fffffff;
    if (magnitude > 0x7f800000)
        return sign | HALF_INFINITY | 0x200 | (magnitude >> 13 & 0x3ff);
    if (magnitude < bits_of(0x1p-14F))
        return sign | (uint32_t)to_nearest_integer(float_of(magnitude) * 0x1p24);
    return sign | smaller_of(shift_to_nearest(magnitude - HALF_REBIAS, 13), HALF_INFINITY);
}

static uint32_t all_ones(unsigned bits) {
    return (uint32_t)(((uint64_t)1 << bits) - 1);
}

static int32_t extend_sign(uint32_t value, unsigned bits) {
    return (int32_t)(value << (32 - bits)) >> (32 - bits);
}

static uint32_t from_normalized(int32_t value, uint32_t largest) {
    double ratio = (double)value / largest;
    return bits_of(ratio < -1 ? -1 : (float)to_float_precision(ratio));
}

static uint32_t to_normalized(float value, float lowest, uint32_t largest) {
    if (value != value)
        return 0;
    double clamped = value < lowest ? lowest : value > 1 ? 1 : value;
    return (uint32_t)to_nearest_integer(to_float_precision(clamped * largest));
}

/* From a stored channel to the bits of a colour's component. */
static uint32_t decode_channel(enum pixel_encoding encoding, unsigned bits, uint32_t stored) {
    switch (encoding) {
    case PIXEL_UNORM: return from_normalized((int32_t)stored, all_ones(bits));
    case PIXEL_SNORM: return from_normalized(extend_sign(stored, bits), all_ones(bits) >> 1);
    case PIXEL_SIGNED: return (uint32_t)extend_sign(stored, bits);
    case PIXEL_HALF: return widen_half(stored);
    default: return stored;
    }
}

static uint32_t encode_channel(enum pixel_encoding encoding, unsigned bits, uint32_t component) {
    int32_t largest = (int32_t)(all_ones(bits) >> 1), value = (int32_t)component;
    switch (encoding) {
    case PIXEL_UNORM: return to_normalized(float_of(component), 0, all_ones(bits));
    case PIXEL_SNORM: return to_normalized(float_of(component), -1, (uint32_t)largest);
    case PIXEL_SIGNED:
        return (uint32_t)(value > largest ? largest : value < ~largest ? ~largest : value);
    case PIXEL_UNSIGNED: return smaller_of(component, all_ones(bits));
    case PIXEL_HALF: return narrow_to_half(component);
    default: return component;
    }
}

struct pixel_layout pixel_layout_of(struct pixel_format format) {
    const struct channel_type *type = type_of(format);
    const struct channel_order *order = order_of(format);
    bool is_integer = type->encoding == PIXEL_SIGNED || type->encoding == PIXEL_UNSIGNED;
    struct pixel_layout layout = {type->encoding, (unsigned)pixel_size(format), order->count,
                                  .copies_of_red = order->copies_of_red,
                                  .absent.natural[ALPHA] = is_integer ? 1 : bits_of(1)};
    for (unsigned i = 0, start = 0; i < order->count; start += layout.channels[i++].bits) {
        uint8_t component = order->components[i];
        unsigned bits = order->trait == PACKED ? type->packed_bits[component] : 8U * type->size;
        layout.channels[i] = (struct pixel_channel){component, (uint8_t)start, (uint8_t)bits};
    }
    return layout;
}

union pixel_color pixel_decode(struct pixel_format format, const void *pixel) {
    struct pixel_layout layout = pixel_layout_of(format);
    union pixel_color color = layout.absent;
    uint32_t words[PIXEL_MAX_SIZE / 4] = {0};
    memcpy(words, pixel, layout.size);
    for (unsigned i = 0; i < layout.channel_count; i++) {
        struct pixel_channel channel = layout.channels[i];
        uint32_t stored = words[channel.start / 32] >> channel.start % 32 & all_ones(channel.bits);
        color.natural[channel.component] = decode_channel(layout.encoding, channel.bits, stored);
    }
    for (unsigned i = 1; i <= layout.copies_of_red; i++)
        color.natural[i] = color.natural[RED];
    return color;
}

void pixel_encode(struct pixel_format format, union pixel_color color, void *pixel) {
    struct pixel_layout layout = pixel_layout_of(format);
    uint32_t words[PIXEL_MAX_SIZE / 4] = {0};
    for (unsigned i = 0; i < layout.channel_count; i++) {
        struct pixel_channel channel = layout.channels[i];
        uint32_t stored =
            encode_channel(layout.encoding, channel.bits, color.natural[channel.component]);
        words[channel.start / 32] |= (stored & all_ones(channel.bits)) << channel.start % 32;
    }
    memcpy(pixel, words, layout.size);
}
