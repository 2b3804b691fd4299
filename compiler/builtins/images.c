/* Image functions (section 6.12.14). A read or a write is a call to sampling.c, which is what
 * checks, counters and estimates see. After them, passes/images/ turns it into ordinary IR. */
#include "compiler/builtins/sampling.h"
#include "compiler/builtins/table.h"

static struct ir_node *emit_field(const struct primitive *call) {
    struct ir_builder *builder = call->builder;
    struct ir_node *offset = ir_constant(builder, IR_I64, (uint64_t)call->operation);
    struct ir_node *field = ir_load(
        builder, IR_I32, (struct ir_access){.space = SPACE_GLOBAL, .size = sizeof(uint32_t)},
        ir_binary(builder, IR_OFFSET, call->arguments[0], offset));
    return ir_convert(builder, IR_CONVERT_UNSIGNED,
                      builtin_elements[call->overload->result.element].type, field);
}

static const struct ir_host_function sampler = {"image_sample", image_sample, image_find_sampled,
                                                .has_real_coordinates = true};
static const struct ir_host_function reader = {"image_read", image_read,
                                               .find_pixels = image_find_read};
static const struct ir_host_function writer = {"image_write", image_write, image_find_written,
                                               .writes_pixels = true};

static struct ir_node *emit_request(const struct primitive *call) {
    ir_host_call(call->builder, call->overload->builtin->host, call->arguments[0]);
    return NULL;
}

#define FIELD(name, elements, result, field)                                                       \
    {                                                                                              \
        name, elements, SCALAR, {result, GEN},                                                     \
            EMIT_WITH(emit_field, offsetof(struct kernel_image, field))                            \
    }

// clang-format off
#define PIXELS(suffix, color)                                                                      \
    {"read_image" suffix, SAMPLED_IMAGES, SCALAR, {color, SAMPLED_IMAGE, SAMPLER, INT_COORDINATES},     \
     SOURCE_OF("read_at_integers")},                                                               \
    {"read_image" suffix, SAMPLED_IMAGES, SCALAR, {color, SAMPLED_IMAGE, SAMPLER, FLOAT_COORDINATES},   \
     SOURCE_OF("read_at_reals")},                                                                  \
    {"read_image" suffix, IMAGES, SCALAR | SINCE_1_2, {color, IMAGE_IN, INT_COORDINATES},          \
     SOURCE_OF("read_without_sampler")},                                                           \
    {"write_image" suffix, IMAGES, SCALAR, {NOTHING, IMAGE_OUT, INT_COORDINATES, color},           \
     SOURCE_OF("write_image")}
// clang-format on

const struct builtin builtin_image_table[] = {
    PIXELS("f", FLOAT_4),
    PIXELS("i", INT_4),
    PIXELS("ui", UINT_4),
    FIELD("get_image_width", IMAGES, INT_1, width),
    FIELD("get_image_height", TALL_IMAGES, INT_1, height),
    FIELD("get_image_depth", ONLY(IMAGE_3D), INT_1, depth),
    FIELD("get_image_channel_order", IMAGES, INT_1, channel_order),
    FIELD("get_image_channel_data_type", IMAGES, INT_1, channel_type),
    {"get_image_array_size",
     LAYERED_IMAGES,
     SCALAR | SINCE_1_2,
     {SIZE, GEN},
     EMIT_WITH(emit_field, offsetof(struct kernel_image, layers))},
    {"get_image_dim", ONLY(IMAGE_2D) | ONLY(IMAGE_2D_ARRAY), SCALAR, {INT_2, GEN}, SOURCE},
    {"get_image_dim", ONLY(IMAGE_3D), SCALAR, {INT_4, GEN}, SOURCE},
    {"__image_sample",
     NOT_GENERIC,
     SCALAR,
     {NOTHING, REQUEST},
     EMIT(emit_request),
     .host = &sampler},
    {"__image_read", NOT_GENERIC, SCALAR, {NOTHING, REQUEST}, EMIT(emit_request), .host = &reader},
    {"__image_write", NOT_GENERIC, SCALAR, {NOTHING, REQUEST}, EMIT(emit_request), .host = &writer},
    {0},
};
