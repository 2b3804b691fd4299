/* Replaces the host calls of image functions by IR for the launch's formats and samplers.
 *
 * An image's sizes and the address of its pixels come from the copy of its descriptor in the
 * argument block. So they are invariant, and the pixels are a buffer like any other. A call stays
 * if its image or its sampler is chosen at run time. */
#include "compiler/analysis/provenance.h"
#include "compiler/passes/images/images.h"
#include "compiler/passes/passes.h"

#include <string.h>

#define REQUEST_WORD(field) (offsetof(struct image_request, field) / 4)
#define IMAGE_FIELD(field) offsetof(struct kernel_image, field)

/* What was last stored in each word of a private object. A request is filled just before its call.
 */
struct request {
    struct ir_node *words[sizeof(struct image_request) / 4];
};

struct expander {
    const struct pass_context *context;
    const struct kernel_signature *signature;
    struct provenance provenance;
    struct request *requests;  /* by object */
    struct ir_object **pixels; /* by parameter */
    struct ir_object *block;
};

uint32_t image_key(const struct kernel_parameter *parameter, const char *arguments) {
    uint32_t sampler = 0;
    if (parameter->kind == PARAMETER_SAMPLER)
        memcpy(&sampler, arguments + parameter->offset, sizeof sampler);
    if (parameter->access == ACCESS_NONE)
        return sampler;
    struct kernel_image image;
    memcpy(&image, arguments + parameter->descriptor_offset, sizeof image);
    return image.channel_order << 16 | image.channel_type;
}

static struct pixel_format format_of(const struct expander *expander, size_t parameter) {
    uint32_t key = expander->context->image_keys[parameter];
    return (struct pixel_format){key >> 16, key & 0xffff};
}

/* The image argument whose descriptor this points into, or NULL. */
static const struct ir_object *image_at(const struct expander *expander,
                                        const struct ir_node *pointer) {
    const struct ir_object *root = root_of(&expander->provenance, pointer);
    bool is_image = root && root->kind == IR_BUFFER_ARGUMENT &&
                    expander->signature->parameters[root->parameter].access != ACCESS_NONE;
    return is_image && pixel_format_is_supported(format_of(expander, root->parameter)) ? root
                                                                                       : NULL;
}

/* Of a pitch, this is the low half, which is all of it in a compact launch. */
static struct ir_node *load_field(struct ir_builder *builder, const struct expander *expander,
                                  const struct ir_object *image, uint64_t field) {
    struct pixel_format format = format_of(expander, image->parameter);
    if (field == IMAGE_FIELD(channel_order) || field == IMAGE_FIELD(channel_type))
        return ir_constant(builder, IR_I32,
                           field == IMAGE_FIELD(channel_order) ? format.order : format.type);
    field += expander->signature->parameters[image->parameter].descriptor_offset;
    return ir_load(builder, IR_I32, (struct ir_access){SPACE_CONSTANT, .size = 4},
                   ir_immediate(builder, IR_OFFSET, ir_address(builder, expander->block), field));
}

static struct ir_node *pixels_of(struct ir_builder *builder, struct expander *expander,
                                 const struct ir_object *image) {
    struct ir_object **pixels = &expander->pixels[image->parameter];
    if (!*pixels) {
        *pixels = ir_new_object(builder->kernel, *image);
        (*pixels)->offset = expander->signature->parameters[image->parameter].descriptor_offset +
                            IMAGE_FIELD(pixels);
    }
    return ir_address(builder, *pixels);
}

static bool find_sampler(const struct expander *expander, const struct ir_node *value,
                         uint32_t *sampler) {
    if (ir_is_constant(value)) {
        *sampler = (uint32_t)value->bits;
        return true;
    }
    uint64_t offset;
    if (value->opcode != IR_LOAD || !can_speculate(value))
        return false;
    constant_place(value->operands[IR_BASE], &offset);
    for (size_t i = 0; i < expander->signature->parameter_count; i++) {
        const struct kernel_parameter *parameter = &expander->signature->parameters[i];
        *sampler = expander->context->image_keys[i];
        if (parameter->kind == PARAMETER_SAMPLER && parameter->offset == offset)
            return true;
    }
    return false;
}

static void describe_axes(struct image_call *call, const struct expander *expander,
                          const struct ir_object *image, struct ir_node *const *coordinates,
                          enum ir_type type) {
    static const struct axis {
        size_t size, pitch;
    } axes[] = {{IMAGE_FIELD(width), 0},
                {IMAGE_FIELD(height), IMAGE_FIELD(row_pitch)},
                {IMAGE_FIELD(depth), IMAGE_FIELD(slice_pitch)}},
      layers = {IMAGE_FIELD(layers), IMAGE_FIELD(slice_pitch)};
    struct ir_builder *builder = call->builder;
    enum parameter_kind kind = expander->signature->parameters[image->parameter].kind;
    bool is_array = kind == PARAMETER_IMAGE_1D_ARRAY || kind == PARAMETER_IMAGE_2D_ARRAY;
    for (unsigned d = 0; d < call->dimensions + is_array; d++) {
        struct axis axis = d < call->dimensions ? axes[d] : layers;
        call->coordinates[d] = as_type(builder, type, coordinates[d]);
        call->sizes[d] = load_field(builder, expander, image, axis.size);
        call->pitches[d] = d == 0 ? ir_constant(builder, IR_I32, 1)
                                  : ir_immediate(builder, IR_DIVIDE_UNSIGNED,
                                                 load_field(builder, expander, image, axis.pitch),
                                                 call->layout.size);
    }
}

static struct ir_node *expand_call(struct ir_builder *builder, struct expander *expander,
                                   struct ir_node *node) {
    struct ir_node *request = node->operands[IR_BASE];
    if (!private_object(request))
        return node;
    struct ir_node *const *words = expander->requests[request->object->id].words;
    const struct ir_object *image = image_at(expander, words[REQUEST_WORD(image)]);
    struct image_call call = {builder, .has_fma = expander->context->target->has_fma};
    if (!image || !find_sampler(expander, words[REQUEST_WORD(sampler)], &call.sampler))
        return node;
    call.layout = pixel_layout_of(format_of(expander, image->parameter));
    call.dimensions = (unsigned)words[REQUEST_WORD(dimensions)]->bits;
    call.pixels = pixels_of(builder, expander, image);
    describe_axes(&call, expander, image, words + REQUEST_WORD(coordinates),
                  node->host_function->has_real_coordinates ? IR_F32 : IR_I32);
    struct ir_color color;
    if (node->host_function->writes_pixels) {
        memcpy(color.components, words + REQUEST_WORD(color), sizeof color.components);
        write_pixel(&call, color);
        return NULL;
    }
    color = read_pixel(&call);
    for (unsigned i = 0; i < 4; i++)
        ir_store(builder, (struct ir_access){SPACE_PRIVATE, .size = 4},
                 ir_immediate(builder, IR_OFFSET, request, 4 * (REQUEST_WORD(color) + i)),
                 color.components[i]);
    return NULL;
}

static struct ir_node *expand(struct ir_builder *builder, struct ir_node *node, void *state) {
    struct expander *expander = state;
    if (node->opcode == IR_HOST_CALL && node->host_function->find_pixels)
        return expand_call(builder, expander, node);
    if (!ir_has(node, IR_ACCESSES))
        return node;
    uint64_t offset;
    const struct ir_object *object = constant_place(node->operands[IR_BASE], &offset);
    if (object && node->opcode == IR_STORE && offset < sizeof(struct image_request))
        expander->requests[object->id].words[offset / 4] = node->operands[IR_VALUE];
    if (object && node->opcode == IR_LOAD && image_at(expander, node->operands[IR_BASE]))
        return load_field(builder, expander, object, offset);
    return node;
}

void expand_images(struct ir_kernel *kernel, struct pass_context *context) {
    struct expander expander = {context,
                                kernel->signature,
                                find_provenance(kernel),
                                TABLE(kernel, object_count, struct request),
                                TABLE(kernel, signature->parameter_count, struct ir_object *),
                                NULL};
    expander.block =
        ir_new_object(kernel, (struct ir_object){.kind = IR_ARGUMENT_BLOCK, .name = "images"});
    rewrite_list(kernel, &kernel->body, expand, &expander);
}
