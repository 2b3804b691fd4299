/* Describes a kernel to the runtime, and lays out its argument block. */
#include "compiler/frontend/link/link.h"

#include <string.h>

static enum parameter_kind value_kind(enum element_kind element) {
    switch (element) {
    case ELEMENT_SAMPLER: return PARAMETER_SAMPLER;
    case ELEMENT_IMAGE_1D: return PARAMETER_IMAGE_1D;
    case ELEMENT_IMAGE_1D_ARRAY: return PARAMETER_IMAGE_1D_ARRAY;
    case ELEMENT_IMAGE_1D_BUFFER: return PARAMETER_IMAGE_1D_BUFFER;
    case ELEMENT_IMAGE_2D: return PARAMETER_IMAGE_2D;
    case ELEMENT_IMAGE_2D_ARRAY: return PARAMETER_IMAGE_2D_ARRAY;
    case ELEMENT_IMAGE_3D: return PARAMETER_IMAGE_3D;
    default: return PARAMETER_VALUE;
    }
}

static struct kernel_parameter describe_parameter(struct arena *arena,
                                                  const struct variable *variable) {
    const struct type *type = variable->type;
    struct kernel_parameter parameter = {.name = variable->name,
                                         .type_name = bare_type_name(arena, type),
                                         .kind = value_kind(type->element),
                                         .size = size_of_type(type)};
    if (is_image(type)) {
        parameter.space = SPACE_GLOBAL;
        parameter.access = access_of(type);
    } else if (is_pointer(type)) {
        parameter.size = sizeof(void *); /* on any device: see abi/kernel.h */
        struct qualifiers target = type->target->qualifiers;
        parameter.kind = target.space == SPACE_LOCAL ? PARAMETER_LOCAL : PARAMETER_BUFFER;
        parameter.space = target.space;
        parameter.is_const = target.is_const || target.space == SPACE_CONSTANT;
        parameter.is_volatile = target.is_volatile;
        parameter.is_restrict = type->qualifiers.is_restrict;
    }
    return parameter;
}

struct kernel_signature make_signature(struct arena *arena, struct definition kernel,
                                       struct footprint footprint) {
    const struct function *function = kernel.function;
    size_t count = function->type->count, end = 0;
    struct kernel_parameter *parameters = arena_array(arena, count, sizeof *parameters);
    for (size_t i = 0; i < count; i++) {
        const struct variable *variable = function->variables[i];
        parameters[i] = describe_parameter(arena, variable);
        parameters[i].offset =
            round_up(end, is_pointer(variable->type)
                              ? sizeof(void *)
                              : smaller_of(variable->alignment, KERNEL_MEMORY_ALIGNMENT));
        end = parameters[i].offset + parameters[i].size;
    }
    for (size_t i = 0; i < count; i++) {
        if (parameters[i].access == ACCESS_NONE)
            continue;
        parameters[i].descriptor_offset = round_up(end, _Alignof(struct kernel_image));
        end = parameters[i].descriptor_offset + sizeof(struct kernel_image);
    }
    struct kernel_signature signature = {
        .name = function->name,
        .attributes = function->attributes ? function->attributes : "",
        .parameters = parameters,
        .parameter_count = count,
        .argument_block_size = end,
        .local_size = footprint.local_size,
        .private_size = footprint.stack_size,
        .has_barrier = footprint.has_barrier,
        .has_32_bit_pointers = kernel.unit->unit->options.pointer_size == 4,
        .flushes_denormals = kernel.unit->unit->options.flushes_denormals,
        .is_debugged = kernel.unit->unit->options.is_debugged,
        .has_argument_info = kernel.unit->unit->options.has_argument_info,
        .has_collectives = footprint.has_collectives,
        .prints = footprint.prints};
    memcpy(signature.required_group_size, function->required_group_size,
           sizeof signature.required_group_size);
    return signature;
}
