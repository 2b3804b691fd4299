/* Addressing and filtering, by sections 8.2 and 8.4 of the specification. Every index is brought
 * inside the image, so a load needs no mask, and a border pixel is a loaded one made zero. */
#include "compiler/ir/fold.h"
#include "compiler/ir/scalar.h"
#include "compiler/passes/images/images.h"

#include <math.h>

/* Where a pixel is, along some of the dimensions. */
struct pixel_place {
    struct ir_node *offset;    /* in pixels */
    struct ir_node *is_inside; /* or else it is the border */
};

static struct ir_node *to_edge(struct ir_builder *builder, struct ir_node *index,
                               struct ir_node *size) {
    return ir_binary(builder, IR_MINIMUM, ir_immediate(builder, IR_MAXIMUM, index, 0),
                     ir_immediate(builder, IR_SUBTRACT, size, 1));
}

static bool has_reals(const struct image_call *call) {
    return call->coordinates[0]->type == IR_F32;
}

static struct ir_node *wrap(const struct image_call *call, struct ir_node *index,
                            struct ir_node *size) {
    struct ir_builder *builder = call->builder;
    /* A normalised coordinate has been wrapped already, so its index is at most one outside. */
    if (has_reals(call) && call->sampler & KERNEL_SAMPLER_NORMALIZED)
        index = ir_ternary(builder, IR_SELECT, ir_binary(builder, IR_LESS, index, size), index,
                           ir_constant(builder, IR_I32, 0));
    else
        index = ir_binary(builder, IR_REMAINDER, index, size);
    struct ir_node *is_negative = ir_immediate(builder, IR_SHIFT_RIGHT, index, 31);
    return ir_binary(builder, IR_ADD, index, ir_binary(builder, IR_AND, is_negative, size));
}

static struct pixel_place advance(const struct image_call *call, struct pixel_place place,
                                  unsigned dimension, struct ir_node *index) {
    struct ir_node *step = ir_binary(call->builder, IR_MULTIPLY, index, call->pitches[dimension]);
    place.offset = ir_binary(call->builder, IR_ADD, place.offset, step);
    return place;
}

static struct pixel_place address(const struct image_call *call, struct pixel_place place,
                                  unsigned dimension, struct ir_node *index) {
    struct ir_builder *builder = call->builder;
    struct ir_node *size = call->sizes[dimension];
    uint32_t mode = call->sampler & KERNEL_SAMPLER_ADDRESS_MASK;
    struct ir_node *inside = mode == KERNEL_SAMPLER_ADDRESS_REPEAT ? wrap(call, index, size)
                                                                   : to_edge(builder, index, size);
    if (mode == KERNEL_SAMPLER_ADDRESS_CLAMP)
        place.is_inside = ir_binary(builder, IR_AND, place.is_inside,
                                    ir_binary(builder, IR_LESS_UNSIGNED, index, size));
    return advance(call, place, dimension, inside);
}

/* Rounds down. Anything far outside, or not a number, stays outside. */
static struct ir_node *index_below(const struct image_call *call, struct ir_node *position) {
    struct ir_builder *builder = call->builder;
    position = with_real(builder, IR_MAXIMUM, position, -FARTHEST_COORDINATE);
    position = with_real(builder, IR_MINIMUM, position, FARTHEST_COORDINATE);
    return ir_convert(builder, IR_CONVERT, IR_I32, ir_unary(builder, IR_FLOOR, position));
}

/* Takes constant numbers of half pixels out of a sum, and adds them up. */
static const struct ir_node *take_halves(const struct ir_node *sum, float *total) {
    enum { MOST_STEPS = 4, LONGEST_STEP = 1024 };
    for (unsigned i = 0; i < MOST_STEPS; i++, sum = sum->operands[0]) {
        if (!ir_has_immediate(sum, IR_ADD) && !ir_has_immediate(sum, IR_SUBTRACT))
            break;
        float step = f32_from_bits((uint32_t)sum->operands[1]->bits);
        if (fabsf(step) > LONGEST_STEP || 2 * step != floorf(2 * step))
            break;
        *total += sum->opcode == IR_ADD ? step : -step;
    }
    return sum;
}

/* An int plus some halves rounds down to a sum of ints, which may be linear across lanes. Where the
 * floats are not exact, both are far outside on the same side. Returns NULL for other positions. */
static struct ir_node *exact_index(struct ir_builder *builder, const struct ir_node *position) {
    float total = 0;
    const struct ir_node *real = take_halves(position, &total);
    if (real->opcode != IR_CONVERT && real->opcode != IR_CONVERT_UNSIGNED)
        return NULL;
    struct ir_node *source = real->operands[0];
    const struct ir_node *wide = source->opcode == IR_CONVERT ? source->operands[0] : source;
    int64_t shift = (int64_t)floorf(total);
    /* A compact launch's ids leave room for the shift, but another int might overflow. */
    bool is_id = ir_is_integer(source->type) && wide->opcode == IR_QUERY;
    if (!is_id && (real->opcode != IR_CONVERT || source->type != IR_I32 || shift != 0))
        return NULL;
    return ir_immediate(builder, IR_ADD, ir_convert(builder, IR_CONVERT, IR_I32, source),
                        (uint64_t)shift);
}

static struct ir_node *nearest_index(const struct image_call *call, struct ir_node *position) {
    bool wraps = (call->sampler & KERNEL_SAMPLER_ADDRESS_MASK) == KERNEL_SAMPLER_ADDRESS_REPEAT;
    struct ir_node *index = wraps ? NULL : exact_index(call->builder, position);
    return index ? index : index_below(call, position);
}

static struct ir_node *unnormalize(const struct image_call *call, unsigned dimension) {
    struct ir_builder *builder = call->builder;
    struct ir_node *coordinate = call->coordinates[dimension];
    if (!(call->sampler & KERNEL_SAMPLER_NORMALIZED))
        return coordinate;
    uint32_t mode = call->sampler & KERNEL_SAMPLER_ADDRESS_MASK;
    if (mode == KERNEL_SAMPLER_ADDRESS_REPEAT) {
        struct ir_node *whole = ir_unary(builder, IR_FLOOR, coordinate);
        coordinate =
            with_real(builder, IR_MAXIMUM, ir_binary(builder, IR_SUBTRACT, coordinate, whole), 0);
    } else if (mode == KERNEL_SAMPLER_ADDRESS_MIRRORED_REPEAT) {
        struct ir_node *even =
            ir_unary(builder, IR_NEAREST, with_real(builder, IR_MULTIPLY, coordinate, 0.5));
        even = with_real(builder, IR_MULTIPLY, even, 2);
        coordinate =
            ir_unary(builder, IR_ABSOLUTE, ir_binary(builder, IR_SUBTRACT, coordinate, even));
    }
    return ir_binary(builder, IR_MULTIPLY, coordinate,
                     ir_convert(builder, IR_CONVERT, IR_F32, call->sizes[dimension]));
}

static struct pixel_place start_of_layer(const struct image_call *call) {
    struct ir_builder *builder = call->builder;
    struct pixel_place start = {ir_constant(builder, IR_I32, 0), ir_constant(builder, IR_BOOL, 1)};
    struct ir_node *layer = call->coordinates[call->dimensions];
    if (!layer)
        return start;
    if (has_reals(call))
        layer = index_below(call, ir_unary(builder, IR_NEAREST, layer));
    return advance(call, start, call->dimensions,
                   to_edge(builder, layer, call->sizes[call->dimensions]));
}

static struct ir_access word_access(const struct image_call *call) {
    return (struct ir_access){SPACE_GLOBAL, .size = (uint8_t)smaller_of(call->layout.size, 4)};
}

static struct ir_node *word_address(const struct image_call *call, struct pixel_place place,
                                    unsigned word) {
    struct ir_builder *builder = call->builder;
    struct ir_node *offset = ir_immediate(builder, IR_MULTIPLY, place.offset, call->layout.size);
    return ir_offset(builder, call->pixels, ir_immediate(builder, IR_ADD, offset, 4ULL * word));
}

static struct ir_color color_at(const struct image_call *call, struct pixel_place place) {
    struct ir_builder *builder = call->builder;
    struct ir_pixel pixel = {0};
    for (unsigned i = 0; 4 * i < call->layout.size; i++) {
        struct ir_node *word =
            ir_load(builder, IR_I32, word_access(call), word_address(call, place, i));
        pixel.words[i] =
            ir_ternary(builder, IR_SELECT, place.is_inside, word, ir_constant(builder, IR_I32, 0));
    }
    return decode_pixel(call, pixel);
}

/* Blends the two, four or eight pixels around a position. */
static struct ir_color filter(const struct image_call *call) {
    struct ir_builder *builder = call->builder;
    struct ir_node *one = ir_float_constant(builder, IR_F32, 1), *weights[8] = {one};
    struct pixel_place places[8] = {start_of_layer(call)};
    unsigned count = 1;
    for (unsigned d = 0; d < call->dimensions; d++, count *= 2) {
        struct ir_node *from_centre = with_real(builder, IR_SUBTRACT, unnormalize(call, d), 0.5);
        struct ir_node *below = index_below(call, from_centre);
        struct ir_node *above = ir_immediate(builder, IR_ADD, below, 1);
        struct ir_node *fraction =
            ir_binary(builder, IR_SUBTRACT, from_centre, ir_unary(builder, IR_FLOOR, from_centre));
        struct ir_node *rest = ir_binary(builder, IR_SUBTRACT, one, fraction);
        for (unsigned i = 0; i < count; i++) {
            places[count + i] = address(call, places[i], d, above);
            places[i] = address(call, places[i], d, below);
            weights[count + i] = ir_binary(builder, IR_MULTIPLY, weights[i], fraction);
            weights[i] = ir_binary(builder, IR_MULTIPLY, weights[i], rest);
        }
    }
    struct ir_color blend = {0};
    for (unsigned corner = 0; corner < count; corner++) {
        struct ir_color color = color_at(call, places[corner]);
        for (unsigned i = 0; i < 4; i++) {
            struct ir_node *part = ir_binary(builder, IR_MULTIPLY, weights[corner],
                                             as_type(builder, IR_F32, color.components[i]));
            blend.components[i] =
                corner ? ir_binary(builder, IR_ADD, blend.components[i], part) : part;
        }
    }
    return blend;
}

struct ir_color read_pixel(const struct image_call *call) {
    if (has_reals(call) && call->sampler & KERNEL_SAMPLER_FILTER_LINEAR)
        return filter(call);
    struct pixel_place place = start_of_layer(call);
    for (unsigned d = 0; d < call->dimensions; d++)
        place = address(call, place, d,
                        has_reals(call) ? nearest_index(call, unnormalize(call, d))
                                        : call->coordinates[d]);
    return color_at(call, place);
}

void write_pixel(const struct image_call *call, struct ir_color color) {
    struct ir_builder *builder = call->builder;
    struct ir_pixel pixel = encode_pixel(call, color);
    struct pixel_place place = start_of_layer(call);
    for (unsigned d = 0; d < call->dimensions; d++) {
        place = advance(call, place, d, call->coordinates[d]);
        place.is_inside =
            ir_binary(builder, IR_AND, place.is_inside,
                      ir_binary(builder, IR_LESS_UNSIGNED, call->coordinates[d], call->sizes[d]));
    }
    struct ir_list *outer = builder->list;
    builder->list = &ir_if(builder, place.is_inside)->body;
    for (unsigned i = 0; 4 * i < call->layout.size; i++)
        ir_store(builder, word_access(call), word_address(call, place, i), pixel.words[i]);
    builder->list = outer;
}
