/* Image reads and writes as IR, for a known format and sampler.
 *
 * Each function gives the bits of its counterpart in builtins/sampling.c or common/pixel.c, which
 * serve checked mode and the calls that stay calls. None branches, except to drop a write. */
#ifndef MANYCL_COMPILER_PASSES_IMAGES_IMAGES_H
#define MANYCL_COMPILER_PASSES_IMAGES_IMAGES_H

#include "compiler/ir/builder.h"
#include "compiler/ir/image_request.h"

/* One call of an image function. */
struct image_call {
    struct ir_builder *builder;
    struct pixel_layout layout;
    uint32_t sampler;
    unsigned dimensions;
    bool has_fma;
    struct ir_node *pixels;
    /* By dimension, and then an array's layer, or else NULL. Sizes and pitches count pixels. */
    struct ir_node *coordinates[4], *sizes[4], *pitches[4];
};

/* Each component is an I32 or an F32, of which only the bits matter. */
struct ir_color {
    struct ir_node *components[4];
};

/* A stored pixel, in words of up to four bytes. */
struct ir_pixel {
    struct ir_node *words[PIXEL_MAX_SIZE / 4];
};

/* channels.c */
struct ir_color decode_pixel(const struct image_call *call, struct ir_pixel pixel);
struct ir_pixel encode_pixel(const struct image_call *call, struct ir_color color);

/* addressing.c */
struct ir_color read_pixel(const struct image_call *call);
void write_pixel(const struct image_call *call, struct ir_color color);

static inline struct ir_node *as_type(struct ir_builder *builder, enum ir_type type,
                                      struct ir_node *value) {
    return ir_convert(builder, IR_REINTERPRET, type, value);
}

/* A binary operation whose second operand is a float constant. */
static inline struct ir_node *with_real(struct ir_builder *builder, enum ir_opcode opcode,
                                        struct ir_node *a, double b) {
    return ir_binary(builder, opcode, a, ir_float_constant(builder, IR_F32, b));
}

#endif
