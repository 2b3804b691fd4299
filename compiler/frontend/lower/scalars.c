/* The IR for operators and conversions on one component. */
#include "compiler/frontend/lower/lowering.h"

static enum ir_type integer_type_of(const struct type *type) {
    return element_size(type) == 8 ? IR_I64 : IR_I32;
}

enum ir_type ir_type_of(const struct type *type) {
    if (is_pointer(type) || is_image(type))
        return IR_POINTER;
    switch (type->element) {
    case ELEMENT_BOOL: return IR_BOOL;
    case ELEMENT_FLOAT: return IR_F32;
    case ELEMENT_DOUBLE: return IR_F64;
    default: return integer_type_of(type);
    }
}

struct ir_node *narrow(struct ir_builder *builder, const struct type *type, struct ir_node *node) {
    return builtin_narrow(builder, &builtin_elements[type->element], node);
}

static struct ir_node *widen_bool(struct ir_builder *builder, struct ir_node *node,
                                  enum ir_type type) {
    struct ir_node *one =
        ir_is_float(type) ? ir_float_constant(builder, type, 1) : ir_constant(builder, type, 1);
    return ir_ternary(builder, IR_SELECT, node, one, ir_constant(builder, type, 0));
}

static struct ir_node *convert_number(struct ir_builder *builder, struct ir_node *node,
                                      const struct type *from, enum ir_type type,
                                      bool is_to_unsigned) {
    if (node->type == IR_BOOL)
        return widen_bool(builder, node, type);
    /* A uchar or ushort is the same number when taken as an int, which is cheaper to convert. */
    bool is_unsigned = ir_is_float(node->type) ? is_to_unsigned
                                               : !is_signed(from) && from->element >= ELEMENT_UINT;
    return ir_convert(builder, is_unsigned ? IR_CONVERT_UNSIGNED : IR_CONVERT, type, node);
}

/* A pointer has 64 bits in the IR, whatever its size in memory. */
struct ir_node *convert_scalar(struct ir_builder *builder, struct ir_node *node,
                               const struct type *from, const struct type *to) {
    enum ir_type type = ir_type_of(to);
    if (node->type == type && (type != IR_I32 || from->element == to->element))
        return node;
    if (node->type == IR_POINTER)
        node = ir_convert(builder, IR_CONVERT, integer_type_of(from),
                          ir_convert(builder, IR_REINTERPRET, IR_I64, node));
    if (type == IR_BOOL)
        return ir_immediate(builder, IR_NOT_EQUAL, node, 0);
    if (type == IR_POINTER) {
        node = convert_number(builder, node, from, integer_type_of(to), true);
        return ir_convert(builder, IR_REINTERPRET, type,
                          ir_convert(builder, IR_CONVERT_UNSIGNED, IR_I64, node));
    }
    bool is_to_unsigned = to->element == ELEMENT_UINT || to->element == ELEMENT_ULONG;
    return narrow(builder, to, convert_number(builder, node, from, type, is_to_unsigned));
}

struct ir_node *apply_unary(struct ir_builder *builder, enum token_kind operation,
                            const struct type *type, struct ir_node *a) {
    return narrow(builder, type,
                  ir_unary(builder, operation == TOKEN_MINUS ? IR_NEGATE : IR_NOT, a));
}

static bool is_unsigned(const struct type *type) {
    return is_integer(type) && !is_signed(type);
}

struct ir_node *apply_binary(struct ir_builder *builder, enum token_kind operation,
                             const struct type *type, struct ir_node *a, struct ir_node *b) {
    static const struct {
        enum ir_opcode usual, if_unsigned;
        bool stays_in_range;
    } operations[TOKEN_KIND_COUNT] = {
        [TOKEN_PLUS] = {IR_ADD, IR_ADD, false},
        [TOKEN_MINUS] = {IR_SUBTRACT, IR_SUBTRACT, false},
        [TOKEN_STAR] = {IR_MULTIPLY, IR_MULTIPLY, false},
        [TOKEN_SLASH] = {IR_DIVIDE, IR_DIVIDE_UNSIGNED, false},
        [TOKEN_PERCENT] = {IR_REMAINDER, IR_REMAINDER_UNSIGNED, true},
        [TOKEN_AMPERSAND] = {IR_AND, IR_AND, true},
        [TOKEN_BAR] = {IR_OR, IR_OR, true},
        [TOKEN_CARET] = {IR_XOR, IR_XOR, true},
        [TOKEN_SHIFT_LEFT] = {IR_SHIFT_LEFT, IR_SHIFT_LEFT, false},
        [TOKEN_SHIFT_RIGHT] = {IR_SHIFT_RIGHT, IR_SHIFT_RIGHT_UNSIGNED, true},
    };
    unsigned bits = 8 * element_size(type);
    if ((operation == TOKEN_SHIFT_LEFT || operation == TOKEN_SHIFT_RIGHT) && bits < 32)
        b = ir_immediate(builder, IR_AND, b, bits - 1);
    enum ir_opcode opcode =
        is_unsigned(type) ? operations[operation].if_unsigned : operations[operation].usual;
    struct ir_node *result = ir_binary(builder, opcode, a, b);
    return operations[operation].stays_in_range ? result : narrow(builder, type, result);
}

struct ir_node *apply_comparison(struct ir_builder *builder, enum token_kind operation,
                                 const struct type *type, struct ir_node *a, struct ir_node *b) {
    if (operation == TOKEN_EQUAL || operation == TOKEN_NOT_EQUAL)
        return ir_binary(builder, operation == TOKEN_EQUAL ? IR_EQUAL : IR_NOT_EQUAL, a, b);
    bool is_strict = operation == TOKEN_LESS || operation == TOKEN_GREATER;
    bool is_reversed = operation == TOKEN_GREATER || operation == TOKEN_GREATER_EQUAL;
    enum ir_opcode opcode = is_strict ? IR_LESS : IR_LESS_EQUAL;
    if (is_unsigned(type))
        opcode = is_strict ? IR_LESS_UNSIGNED : IR_LESS_EQUAL_UNSIGNED;
    return ir_binary(builder, opcode, is_reversed ? b : a, is_reversed ? a : b);
}

struct ir_node *step_pointer(struct ir_builder *builder, struct ir_node *pointer,
                             struct ir_node *index, const struct type *index_type, uint64_t size) {
    struct ir_node *count = convert_scalar(builder, index, index_type, scalar_of(ELEMENT_LONG));
    return ir_binary(builder, IR_OFFSET, pointer, ir_immediate(builder, IR_MULTIPLY, count, size));
}

/* A component's bits as an integer. The one that pads a vector of three is zero. */
static struct ir_node *bits_of(struct ir_builder *builder, struct value value,
                               const struct type *type, unsigned index) {
    if (index >= value.width)
        return ir_constant(builder, integer_type_of(type), 0);
    return ir_convert(builder, IR_REINTERPRET, integer_type_of(type), value.parts[index]);
}

static struct ir_node *join_components(struct ir_builder *builder, struct value value,
                                       const struct type *from, const struct type *to,
                                       unsigned index) {
    unsigned bits = 8 * element_size(from), count = 8 * element_size(to) / bits;
    struct ir_node *whole = ir_constant(builder, integer_type_of(to), 0);
    for (unsigned i = 0; i < count; i++) {
        struct ir_node *piece = bits_of(builder, value, from, index * count + i);
        if (bits < 32)
            piece = ir_immediate(builder, IR_AND, piece, (1U << bits) - 1);
        piece = ir_convert(builder, IR_CONVERT_UNSIGNED, whole->type, piece);
        piece = ir_immediate(builder, IR_SHIFT_LEFT, piece, (uint64_t)i * bits);
        whole = ir_binary(builder, IR_OR, whole, piece);
    }
    return whole;
}

static struct ir_node *split_component(struct ir_builder *builder, struct value value,
                                       const struct type *from, const struct type *to,
                                       unsigned index) {
    unsigned size = element_size(to), count = element_size(from) / size;
    struct ir_node *whole = bits_of(builder, value, from, index / count);
    whole = ir_immediate(builder, IR_SHIFT_RIGHT_UNSIGNED, whole, 8ULL * size * (index % count));
    return ir_convert(builder, IR_CONVERT, integer_type_of(to), whole);
}

/* Components are laid out as in little-endian memory. */
struct value reinterpret(struct lowering *lowering, struct value value, const struct type *from,
                         const struct type *to) {
    struct ir_builder *builder = &lowering->builder;
    bool joins = element_size(to) > element_size(from);
    struct value result = new_value(lowering, to->width);
    for (unsigned i = 0; i < result.width; i++) {
        struct ir_node *bits = joins ? join_components(builder, value, from, to, i)
                                     : split_component(builder, value, from, to, i);
        result.parts[i] =
            narrow(builder, to, ir_convert(builder, IR_REINTERPRET, ir_type_of(to), bits));
    }
    return result;
}
