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

enum encoding { UNORM, SNORM, SIGNED, UNSIGNED, HALF, FLOAT };

/* An order accepts the channel types that have its trait. */
enum type_trait { SEPARATE = 1 << 0, BYTES = 1 << 1, REAL = 1 << 2, PACKED = 1 << 3 };

struct channel_type {
    enum encoding encoding;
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
    TYPE(CL_SNORM_INT8) = {SNORM, SEPARATE | REAL | BYTES, 1, {0}},
    TYPE(CL_SNORM_INT16) = {SNORM, SEPARATE | REAL, 2, {0}},
    TYPE(CL_UNORM_INT8) = {UNORM, SEPARATE | REAL | BYTES, 1, {0}},
    TYPE(CL_UNORM_INT16) = {UNORM, SEPARATE | REAL, 2, {0}},
    TYPE(CL_UNORM_SHORT_565) = {UNORM, PACKED, 2, {5, 6, 5}},
    TYPE(CL_UNORM_SHORT_555) = {UNORM, PACKED, 2, {5, 5, 5}},
    TYPE(CL_UNORM_INT_101010) = {UNORM, PACKED, 4, {10, 10, 10}},
    TYPE(CL_SIGNED_INT8) = {SIGNED, SEPARATE | BYTES, 1, {0}},
    TYPE(CL_SIGNED_INT16) = {SIGNED, SEPARATE, 2, {0}},
    TYPE(CL_SIGNED_INT32) = {SIGNED, SEPARATE, 4, {0}},
    TYPE(CL_UNSIGNED_INT8) = {UNSIGNED, SEPARATE | BYTES, 1, {0}},
    TYPE(CL_UNSIGNED_INT16) = {UNSIGNED, SEPARATE, 2, {0}},
    TYPE(CL_UNSIGNED_INT32) = {UNSIGNED, SEPARATE, 4, {0}},
    TYPE(CL_HALF_FLOAT) = {HALF, SEPARATE | REAL, 2, {0}},
    TYPE(CL_FLOAT) = {FLOAT, SEPARATE | REAL, 4, {0}},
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

enum { HALF_INFINITY = 0x7c00, HALF_SMALLEST_NORMAL = 0x400, HALF_REBIAS = (127 - 15) << 23 };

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
static uint32_t decode_channel(enum encoding encoding, unsigned bits, uint32_t stored) {
    switch (encoding) {
    case UNORM: return from_normalized((int32_t)stored, all_ones(bits));
    case SNORM: return from_normalized(extend_sign(stored, bits), all_ones(bits) >> 1);
    case SIGNED: return (uint32_t)extend_sign(stored, bits);
    case HALF: return widen_half(stored);
    default: return stored;
    }
}

static uint32_t encode_channel(enum encoding encoding, unsigned bits, uint32_t component) {
    int32_t largest = (int32_t)(all_ones(bits) >> 1), value = (int32_t)component;
    switch (encoding) {
    case UNORM: return to_normalized(float_of(component), 0, all_ones(bits));
    case SNORM: return to_normalized(float_of(component), -1, (uint32_t)largest);
    case SIGNED: return (uint32_t)(value > largest ? largest : value < ~largest ? ~largest : value);
    case UNSIGNED: return smaller_of(component, all_ones(bits));
    case HALF: return narrow_to_half(component);
    default: return component;
    }
}

/* The device is little-endian. */
static uint32_t load_word(const unsigned char *bytes, unsigned size) {
    uint32_t word = bytes[0];
    if (size > 1)
        word |= (uint32_t)bytes[1] << 8;
    if (size > 2)
        word |= (uint32_t)bytes[2] << 16 | (uint32_t)bytes[3] << 24;
    return word;
}

static void store_word(unsigned char *bytes, unsigned size, uint32_t word) {
    for (unsigned i = 0; i < size; i++)
        bytes[i] = (unsigned char)(word >> 8 * i);
}

static union pixel_color decode(struct pixel_format format, const void *pixel) {
    const struct channel_type *type = type_of(format);
    const struct channel_order *order = order_of(format);
    const unsigned char *bytes = pixel;
    bool is_integer = type->encoding == SIGNED || type->encoding == UNSIGNED;
    union pixel_color color = {.natural = {[ALPHA] = is_integer ? 1 : bits_of(1)}};
#pragma GCC unroll 4
    for (unsigned i = 0, shift = 0; i < order->count; i++) {
        unsigned component = order->components[i], bits = 8 * type->size;
        uint32_t stored;
        if (order->trait == PACKED) {
            bits = type->packed_bits[component];
            stored = load_word(bytes, type->size) >> shift & all_ones(bits);
            shift += bits;
        } else {
            stored = load_word(bytes + i * type->size, type->size);
        }
        color.natural[component] = decode_channel(type->encoding, bits, stored);
    }
    for (unsigned i = 1; i <= order->copies_of_red; i++)
        color.natural[i] = color.natural[RED];
    return color;
}

static void encode(struct pixel_format format, union pixel_color color, void *pixel) {
    const struct channel_type *type = type_of(format);
    const struct channel_order *order = order_of(format);
    unsigned char *bytes = pixel;
    uint32_t packed = 0;
#pragma GCC unroll 4
    for (unsigned i = 0, shift = 0; i < order->count; i++) {
        unsigned component = order->components[i];
        unsigned bits = order->trait == PACKED ? type->packed_bits[component] : 8 * type->size;
        uint32_t stored = encode_channel(type->encoding, bits, color.natural[component]);
        if (order->trait == PACKED) {
            packed |= stored << shift;
            shift += bits;
        } else {
            store_word(bytes + i * type->size, type->size, stored);
        }
    }
    if (order->trait == PACKED)
        store_word(bytes, type->size, packed);
}

/* Kernels call these for every pixel. The two usual formats get copies with the tables folded in.
 */
static const struct pixel_format bytes = {CL_RGBA, CL_UNORM_INT8}, floats = {CL_RGBA, CL_FLOAT};

static bool is_format(struct pixel_format a, struct pixel_format b) {
    return a.order == b.order && a.type == b.type;
}

__attribute__((flatten)) union pixel_color pixel_decode(struct pixel_format format,
                                                        const void *pixel) {
    if (is_format(format, bytes))
        return decode(bytes, pixel);
    return is_format(format, floats) ? decode(floats, pixel) : decode(format, pixel);
}

__attribute__((flatten)) void pixel_encode(struct pixel_format format, union pixel_color color,
                                           void *pixel) {
    if (is_format(format, bytes))
        encode(bytes, color, pixel);
    else if (is_format(format, floats))
        encode(floats, color, pixel);
    else
        encode(format, color, pixel);
}
