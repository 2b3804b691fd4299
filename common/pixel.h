/* Image formats: one table, and the conversion between a stored pixel and a colour.
 * The compiler makes the code of reads and writes from its layouts, and the runtime fills images.
 */
#ifndef MANYCL_COMMON_PIXEL_H
#define MANYCL_COMMON_PIXEL_H

#include "common/basics.h"

enum { PIXEL_MAX_SIZE = 16 };

/* The values are those of cl_channel_order and cl_channel_type. */
struct pixel_format {
    uint32_t order, type;
};

/* Four normalised bytes, red first. */
extern const struct pixel_format pixel_usual_format;

/* Red, green, blue and alpha. The channel type says which member is meant. */
union pixel_color {
    float real[4];
    int32_t integer[4];
    uint32_t natural[4];
};

enum pixel_encoding {
    PIXEL_UNORM,
    PIXEL_SNORM,
    PIXEL_SIGNED,
    PIXEL_UNSIGNED,
    PIXEL_HALF,
    PIXEL_FLOAT
};

enum { HALF_INFINITY = 0x7c00, HALF_SMALLEST_NORMAL = 0x400, HALF_REBIAS = (127 - 15) << 23 };

/* A field of a little-endian pixel. It lies within one word of 32 bits. */
struct pixel_channel {
    uint8_t component; /* of the colour */
    uint8_t start, bits;
};

struct pixel_layout {
    enum pixel_encoding encoding;
    unsigned size, channel_count;
    struct pixel_channel channels[4];
    unsigned copies_of_red;   /* components after red that repeat it */
    union pixel_color absent; /* what the other components read as */
};

/* Bytes in a pixel, or 0 if OpenCL 1.2 defines no such format. */
size_t pixel_size(struct pixel_format format);

/* Stores up to `capacity` of the supported formats and returns how many there are. */
size_t pixel_supported_formats(struct pixel_format *formats, size_t capacity);
bool pixel_format_is_supported(struct pixel_format format);

/* The format must be a supported one. */
struct pixel_layout pixel_layout_of(struct pixel_format format);
union pixel_color pixel_decode(struct pixel_format format, const void *pixel);
void pixel_encode(struct pixel_format format, union pixel_color color, void *pixel);

#endif
