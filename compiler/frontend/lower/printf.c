/* Lowers printf to a host call, whose request holds the arguments. */
#include "compiler/frontend/lower/lowering.h"

#include <stddef.h>

static void write_field(struct lowering *lowering, struct place request, const struct type *type,
                        uint64_t offset, struct ir_node *node) {
    struct place field = part_of(lowering, request, type, offset);
    write_place(lowering, &field, scalar_value(lowering, node));
}

static void write_number(struct lowering *lowering, struct place request, enum element_kind element,
                         uint64_t offset, uint64_t number) {
    write_field(lowering, request, scalar_of(element), offset,
                ir_constant(&lowering->builder, IR_I32, number));
}

static uint64_t printed_size(const struct type *type) {
    return sizeof(struct printf_argument) + type->width * sizeof(uint64_t);
}

static void write_printed(struct lowering *lowering, struct place argument, const struct type *type,
                          struct value value) {
    write_number(lowering, argument, ELEMENT_UCHAR, offsetof(struct printf_argument, element),
                 type->element);
    write_number(lowering, argument, ELEMENT_UCHAR, offsetof(struct printf_argument, width),
                 type->width);
    write_number(lowering, argument, ELEMENT_UCHAR, offsetof(struct printf_argument, is_pointer),
                 is_pointer(type));
    const struct type *word = wide_pointer(lowering);
    if (!is_pointer(type))
        word = scalar_of(is_floating(type) ? ELEMENT_DOUBLE : ELEMENT_LONG);
    for (unsigned i = 0; i < value.width; i++)
        write_field(lowering, argument, word, sizeof(struct printf_argument) + i * sizeof(uint64_t),
                    convert_scalar(&lowering->builder, value.parts[i], type, word));
}

struct value lower_printf(struct lowering *lowering, const struct expression *call) {
    uint64_t size = sizeof(struct printf_request);
    for (size_t i = 1; i < call->count; i++)
        size += printed_size(call->list[i]->type);
    const struct type *bytes = array_type(lowering->arena, scalar_of(ELEMENT_UCHAR), size);
    struct place request = new_object(lowering, "printf", bytes, sizeof(uint64_t));

    write_field(lowering, request, wide_pointer(lowering), offsetof(struct printf_request, format),
                lower_scalar(lowering, call->list[0]));
    write_number(lowering, request, ELEMENT_UINT, offsetof(struct printf_request, argument_count),
                 call->count - 1);
    struct place argument = part_of(lowering, request, bytes, sizeof(struct printf_request));
    for (size_t i = 1; i < call->count; i++) {
        write_printed(lowering, argument, call->list[i]->type,
                      lower_value(lowering, call->list[i]));
        argument.offset += printed_size(call->list[i]->type);
    }
    set_position(lowering, call->at);
    ir_host_call(&lowering->builder, &builtin_printf, address_of_place(lowering, &request));
    struct place result =
        part_of(lowering, request, call->type, offsetof(struct printf_request, result));
    return read_place(lowering, &result);
}
