/* Facts about the element types, and the pieces that primitives of several families share. */
#include "compiler/builtins/table.h"

#define SAME_SIZE(signed_name) ELEMENT_##signed_name, ELEMENT_U##signed_name
#define IMAGE(text, dimension_count, coordinate_count)                                             \
    {                                                                                              \
        text, 64, .type = IR_POINTER, .dimensions = (dimension_count),                             \
                  .coordinates = (coordinate_count)                                                \
    }

const struct element_info builtin_elements[ELEMENT_OTHER + 1] = {
    [ELEMENT_VOID] = {"void", 8, .type = IR_VOID},
    [ELEMENT_BOOL] = {"bool", 8, .type = IR_BOOL},
    [ELEMENT_CHAR] = {"char", 8, true, IR_I32, SAME_SIZE(CHAR), .wider = ELEMENT_SHORT},
    [ELEMENT_UCHAR] = {"uchar", 8, false, IR_I32, SAME_SIZE(CHAR), .wider = ELEMENT_USHORT},
    [ELEMENT_SHORT] = {"short", 16, true, IR_I32, SAME_SIZE(SHORT), .wider = ELEMENT_INT},
    [ELEMENT_USHORT] = {"ushort", 16, false, IR_I32, SAME_SIZE(SHORT), .wider = ELEMENT_UINT},
    [ELEMENT_INT] = {"int", 32, true, IR_I32, SAME_SIZE(INT), .wider = ELEMENT_LONG},
    [ELEMENT_UINT] = {"uint", 32, false, IR_I32, SAME_SIZE(INT), .wider = ELEMENT_ULONG},
    [ELEMENT_LONG] = {"long", 64, true, IR_I64, SAME_SIZE(LONG), .wider = ELEMENT_VOID},
    [ELEMENT_ULONG] = {"ulong", 64, false, IR_I64, SAME_SIZE(LONG), .wider = ELEMENT_VOID},
    [ELEMENT_HALF] = {"half", .bits = 16},
    [ELEMENT_FLOAT] = {"float", 32, false, IR_F32, SAME_SIZE(INT), .wider = ELEMENT_VOID},
    [ELEMENT_DOUBLE] = {"double", 64, false, IR_F64, SAME_SIZE(LONG), .wider = ELEMENT_VOID},
    [ELEMENT_SAMPLER] = {"sampler_t", 32, .type = IR_I32},
    [ELEMENT_EVENT] = {"event_t", 64, .type = IR_I64},
    [ELEMENT_IMAGE_1D] = IMAGE("image1d_t", 1, 1),
    [ELEMENT_IMAGE_1D_ARRAY] = IMAGE("image1d_array_t", 1, 2),
    [ELEMENT_IMAGE_1D_BUFFER] = IMAGE("image1d_buffer_t", 1, 1),
    [ELEMENT_IMAGE_2D] = IMAGE("image2d_t", 2, 2),
    [ELEMENT_IMAGE_2D_ARRAY] = IMAGE("image2d_array_t", 2, 4),
    [ELEMENT_IMAGE_3D] = IMAGE("image3d_t", 3, 4),
    [ELEMENT_OTHER] = {"<aggregate>", 8, .type = IR_VOID},
};

uint64_t builtin_highest(const struct element_info *integer) {
    return UINT64_MAX >> (64 - integer->bits + integer->is_signed);
}

int64_t builtin_lowest(const struct element_info *integer) {
    return integer->is_signed ? -(int64_t)builtin_highest(integer) - 1 : 0;
}

const char *builtin_rounding_name(enum rounding rounding) {
    static const char *const names[] = {"rte", "rte", "rtz", "rtp", "rtn"};
    return names[rounding];
}

void builtin_add_type(struct text *text, struct builtin_type type) {
    static const char *const widths[] = {[2] = "2", [3] = "3", [4] = "4", [8] = "8", [16] = "16"};
    if (type.is_pointer) {
        text_format(text, "%s%s%s ", type.is_const ? "const " : "",
                    type.is_volatile ? "volatile " : "", address_space_name(type.space));
    } else if (type.access != ACCESS_NONE) {
        text_format(text, "%s ", image_access_name(type.access));
    }
    text_add(text, builtin_elements[type.element].name);
    if (type.width > 1)
        text_add(text, widths[type.width]);
    if (type.is_pointer)
        text_add(text, " *");
}

struct ir_node *builtin_emit(struct ir_builder *builder, const struct builtin_overload *overload,
                             struct ir_node *const *arguments) {
    struct primitive call = {builder, overload, &builtin_elements[overload->choice.element],
                             arguments, overload->builtin->operation};
    return overload->builtin->emit(&call);
}

struct ir_node *builtin_emit_operation(const struct primitive *call) {
    enum ir_opcode opcode = (enum ir_opcode)call->operation;
    struct ir_node *const *arguments = call->arguments;
    switch (ir_opcodes[opcode].operand_count) {
    case 1: return ir_unary(call->builder, opcode, arguments[0]);
    case 2: return ir_binary(call->builder, opcode, arguments[0], arguments[1]);
    default: return ir_ternary(call->builder, opcode, arguments[0], arguments[1], arguments[2]);
    }
}

struct ir_node *builtin_extremum(struct ir_builder *builder, const struct element_info *element,
                                 enum ir_opcode opcode, struct ir_node *a, struct ir_node *b) {
    if (ir_is_integer(element->type) && !element->is_signed)
        opcode = opcode == IR_MINIMUM ? IR_MINIMUM_UNSIGNED : IR_MAXIMUM_UNSIGNED;
    return ir_binary(builder, opcode, a, b);
}

struct ir_node *builtin_narrow(struct ir_builder *builder, const struct element_info *element,
                               struct ir_node *value) {
    if (element->type != IR_I32 || element->bits == 32)
        return value;
    if (!element->is_signed)
        return ir_immediate(builder, IR_AND, value, builtin_highest(element));
    return ir_unary(builder, element->bits == 8 ? IR_SIGN_EXTEND_8 : IR_SIGN_EXTEND_16, value);
}
