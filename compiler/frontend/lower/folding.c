/* Constant expressions, which are lowered with no frame and folded by the IR's builder. */
#include "compiler/frontend/lower/lowering.h"
#include "compiler/ir/rewrite.h"

#include <string.h>

/* Takes a constant, or an address with constants added to it. If only the low 32 bits are wanted,
 * conversions between integers change nothing. */
static bool decode(const struct ir_node *node, bool is_32_bit, struct folded_scalar *scalar) {
    *scalar = (struct folded_scalar){0};
    for (; !ir_is_float(node->type); node = node->operands[0]) {
        bool converts = node->opcode == IR_CONVERT || node->opcode == IR_CONVERT_UNSIGNED;
        if ((node->opcode == IR_OFFSET || node->opcode == IR_ADD) &&
            ir_is_constant(node->operands[1]))
            scalar->bits += node->operands[1]->bits;
        else if (node->opcode != IR_REINTERPRET && !(converts && is_32_bit))
            break;
    }
    scalar->is_address = node->opcode == IR_ADDRESS && node->object->kind == IR_CONSTANT_VARIABLE;
    if (scalar->is_address)
        scalar->target = node->object->offset;
    else if (ir_is_constant(node))
        scalar->bits += node->bits;
    return scalar->is_address || ir_is_constant(node);
}

bool fold_expression(struct arena *arena, const struct expression *expression,
                     const struct unit *unit, struct folded_scalar *scalars) {
    struct ir_kernel kernel = {.arena = arena};
    struct lowering lowering = {
        .builder = {.kernel = &kernel, .list = &kernel.body}, .arena = arena, .folded_unit = unit};
    struct value value = lower_value(&lowering, expression);
    bool is_32_bit = unit->options.pointer_size == 4 && element_size(expression->type) == 4;
    for (unsigned i = 0; i < value.width; i++)
        if (!decode(value.parts[i], is_32_bit, &scalars[i]))
            return false;
    return value.width != 0;
}

static struct ir_node *read_unit_constant(struct lowering *lowering, enum ir_type type,
                                          unsigned size, const struct ir_node *address) {
    struct ir_builder *builder = &lowering->builder;
    const struct unit *unit = lowering->folded_unit;
    struct folded_scalar from;
    if (!decode(address, unit->options.pointer_size == 4, &from) || !from.is_address ||
        !holds_bytes(unit->constants[from.target], from.bits, size))
        return NULL;
    const struct variable *variable = unit->constants[from.target];
    uint64_t bits = 0;
    memcpy(&bits, variable->bytes + from.bits, size);
    for (size_t i = 0; i < variable->relocation_count; i++) {
        const struct relocation *relocation = &variable->relocations[i];
        if (relocation->offset >= from.bits + size ||
            from.bits >= relocation->offset + relocation->size)
            continue;
        if (relocation->offset != from.bits || relocation->size != size || ir_is_float(type))
            return NULL;
        struct ir_object target = {.kind = IR_CONSTANT_VARIABLE, .offset = relocation->target};
        struct ir_node *pointer = ir_immediate(
            builder, IR_OFFSET, ir_address(builder, ir_new_object(builder->kernel, target)), bits);
        return type == IR_POINTER
                   ? pointer
                   : ir_convert(builder, IR_CONVERT, type,
                                ir_convert(builder, IR_REINTERPRET, IR_I64, pointer));
    }
    return ir_constant(builder, type, bits);
}

struct ir_node *fold_load(struct lowering *lowering, enum ir_type type, unsigned size,
                          const struct ir_node *address) {
    if (!lowering->frame)
        return read_unit_constant(lowering, type, size, address);
    /* Otherwise checked mode and the passes want to see the load. */
    uint64_t offset, bits = 0;
    const struct ir_object *object =
        lowering->undefined_calls ? constant_place(address, &offset) : NULL;
    if (!object || !object->bytes || offset > object->size || size > object->size - offset)
        return NULL;
    memcpy(&bits, object->bytes + offset, size);
    return ir_constant(&lowering->builder, type, bits);
}
