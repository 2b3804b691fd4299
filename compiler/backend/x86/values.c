/* Where the IR's values are, and moving them between registers and buffers. */
#include "compiler/backend/x86/select.h"
#include "compiler/ir/fold.h"

unsigned register_count(const struct selector *selector, enum ir_type type, bool is_wide) {
    return is_wide ? selector->packs << is_long(type) : 1;
}

operand general_of(struct selector *selector, const struct ir_node *node) {
    return ir_is_constant(node) ? constant(selector, false, node->bits)
                                : selector->nodes[node->id].general;
}

operand vector_of(struct selector *selector, const struct ir_node *node, unsigned index) {
    if (!ir_is_constant(node))
        return selector->nodes[node->id].vector + (node->is_wide ? index : 0);
    uint64_t bits = node->type == IR_BOOL ? 0 - node->bits : node->bits;
    return is_long(node->type) ? constant(selector, true, bits)
                               : constant_32(selector, (uint32_t)bits);
}

operand splat(struct selector *selector, enum ir_type type, operand value) {
    if (type == IR_BOOL)
        value = general(selector, X_NEG, false, value, NONE);
    value = vector(selector, is_long(type) ? X_VMOVQ_IN : X_VMOVD_IN, NONE, value, 0);
    return vector(selector, is_long(type) ? X_VBROADCASTSD : X_VBROADCASTSS, NONE, value, 0);
}

struct address address_mode(struct selector *selector, const struct ir_node *pointer) {
    enum { NEARBY = 32 };
    struct address address = {0};
    const struct ir_node *whole = pointer;
    if (ir_has_immediate(pointer, IR_OFFSET) && pointer->operands[1]->bits + (1 << 30) < 1U << 31) {
        address.displacement = (int32_t)pointer->operands[1]->bits;
        pointer = pointer->operands[0];
    }
    /* A sum from far above may have been hoisted, and then takes one register instead of two. */
    if (pointer->opcode == IR_OFFSET && selector->nodes[pointer->id].list == selector->list &&
        pointer->id + NEARBY > whole->id) {
        address.index = general_of(selector, pointer->operands[1]);
        pointer = pointer->operands[0];
    }
    address.base = general_of(selector, pointer);
    return address;
}

operand buffer_address(struct selector *selector, unsigned buffer) {
    return load_general(selector, X_LEA, true, in_buffer(buffer, 0));
}

operand pass_in_buffer(struct selector *selector, const struct ir_node *node, unsigned buffer) {
    if (!node)
        return constant(selector, false, 0);
    for (unsigned i = 0; i < register_count(selector, node->type, true); i++)
        store_from(selector, X_VSTORE, false, in_buffer(buffer, i * VECTOR_SIZE),
                   vector_of(selector, node, i), 0);
    return buffer_address(selector, buffer);
}

void take_from_buffer(struct selector *selector, const struct ir_node *node, unsigned buffer) {
    unsigned count = register_count(selector, node->type, node->is_wide);
    operand first = selector->nodes[node->id].vector = new_registers(selector, true, count);
    for (unsigned i = 0; i < count; i++)
        add(selector, (struct instruction){X_VLOAD, .result = first + i, NONE, MEMORY,
                                           .address = in_buffer(buffer, i * VECTOR_SIZE)});
}
