/* Keeps track of the object that each pointer was derived from, wherever it then points.
 *
 * Most pointers have a root. For the others the object's number goes along as a second value. In
 * private and local memory it rides in the pointer's top bits, which no address uses. A pointer
 * made from an integer, or read from a buffer, has no known object. */
#include "compiler/passes/instrument/instrumenter.h"

enum { TAG_SHIFT = 48, TAG_LIMIT = 1 << 12 };

static void let_escape(struct instrumenter *instrumenter, struct ir_object *object) {
    if (object->kind != IR_PRIVATE_VARIABLE || instrumenter->facts[object->id].escapes)
        return;
    instrumenter->facts[object->id].escapes = true;
    uint32_t number = number_object(instrumenter, object);
    instrumenter->map->objects[number].offset = instrumenter->escapee_count;
    ARENA_PUSH(instrumenter->kernel->arena, instrumenter->escapees, instrumenter->escapee_count,
               object);
}

void find_escapes(struct ir_node *node, void *state) {
    struct instrumenter *instrumenter = state;
    /* The checker must know these even if no site names them, to find them by address. */
    if (node->opcode == IR_ADDRESS && node->object->kind != IR_PRIVATE_VARIABLE &&
        node->object->kind != IR_ARGUMENT_BLOCK && node->object->kind != IR_GROUP_VARIABLE)
        number_object(instrumenter, node->object);
    for (unsigned i = 0; i < ir_opcodes[node->opcode].operand_count; i++) {
        struct ir_object *object =
            node->operands[i] ? root_object(instrumenter, node->operands[i]) : NULL;
        if (object && lets_escape(&instrumenter->provenance, node, i))
            let_escape(instrumenter, object);
        if (object && node->opcode == IR_HOST_CALL)
            instrumenter->facts[object->id].is_request = true;
    }
}

struct ir_node *object_number_of(struct instrumenter *instrumenter, const struct ir_node *pointer) {
    const struct ir_object *root = root_object(instrumenter, pointer);
    if (!ir_is_constant(pointer) && instrumenter->objects.of_node[pointer->id])
        return instrumenter->objects.of_node[pointer->id];
    return ir_constant(instrumenter->builder, IR_I32,
                       root ? number_object(instrumenter, root) : CHECK_UNKNOWN_OBJECT);
}

static struct ir_node *bits_of(struct ir_builder *builder, struct ir_node *pointer) {
    return ir_convert(builder, IR_REINTERPRET, IR_I64, pointer);
}

/* It avoids the object's address where it can, so that the object may still become variables. */
struct ir_node *offset_in_root(struct instrumenter *instrumenter, struct ir_node *pointer) {
    struct ir_builder *builder = instrumenter->builder;
    struct ir_object *root = root_object(instrumenter, pointer);
    uint64_t start = root->kind == IR_ARGUMENT_BLOCK ? root->offset : 0;
    struct ir_node *sum = ir_constant(builder, IR_I64, 0 - start);
    for (; pointer->opcode == IR_OFFSET; pointer = pointer->operands[0])
        sum = ir_binary(builder, IR_ADD, sum, pointer->operands[1]);
    if (pointer->opcode == IR_ADDRESS)
        return sum;
    struct ir_node *distance = ir_binary(builder, IR_SUBTRACT, bits_of(builder, pointer),
                                         bits_of(builder, ir_address(builder, root)));
    return ir_binary(builder, IR_ADD, sum, distance);
}

static void follow_variable(struct instrumenter *instrumenter, const struct ir_node *node) {
    struct ir_builder *builder = instrumenter->builder;
    const struct ir_variable *variable = node->variable;
    if (variable->type != IR_POINTER || instrumenter->provenance.of_variable[variable->id].root)
        return;
    struct ir_variable **number = &instrumenter->objects.of_variable[variable->id];
    if (node->opcode == IR_DECLARE) {
        _Static_assert(CHECK_UNKNOWN_OBJECT == 0, "a companion starts at zero");
        *number = ir_declare_companion(builder, variable, IR_I32);
    } else if (node->opcode == IR_SET) {
        ir_set(builder, *number, object_number_of(instrumenter, node->operands[0]));
    } else {
        instrumenter->objects.of_node[node->id] = ir_get(builder, *number);
    }
}

void follow_pointer(struct instrumenter *instrumenter, struct ir_node *node) {
    struct ir_node **number = &instrumenter->objects.of_node[node->id];
    if (ir_names_variable(node))
        follow_variable(instrumenter, node);
    if (node->type != IR_POINTER || root_object(instrumenter, node))
        return;
    if (node->opcode == IR_OFFSET)
        *number = object_number_of(instrumenter, node->operands[0]);
    if (node->opcode == IR_SELECT)
        *number = ir_ternary(instrumenter->builder, IR_SELECT, node->operands[0],
                             object_number_of(instrumenter, node->operands[1]),
                             object_number_of(instrumenter, node->operands[2]));
}

/* Whether no one but the kernel sees the memory. */
static bool takes_tags(const struct instrumenter *instrumenter, const struct ir_node *access) {
    const struct ir_object *root = root_object(instrumenter, access->operands[IR_BASE]);
    return (access->access.space == SPACE_PRIVATE || access->access.space == SPACE_LOCAL) &&
           !(root && instrumenter->facts[root->id].is_request);
}

/* The top bits that stand for an I64 number, or none if that is too large to be one. */
static struct ir_node *tag_for(struct ir_builder *builder, struct ir_node *number) {
    return ir_ternary(
        builder, IR_SELECT, ir_immediate(builder, IR_LESS_UNSIGNED, number, TAG_LIMIT),
        ir_immediate(builder, IR_SHIFT_LEFT, number, TAG_SHIFT), ir_constant(builder, IR_I64, 0));
}

void tag_stored_pointer(struct instrumenter *instrumenter, struct ir_node *store) {
    struct ir_builder *builder = instrumenter->builder;
    struct ir_node *pointer = store->operands[IR_VALUE];
    if (pointer->type != IR_POINTER || !takes_tags(instrumenter, store))
        return;
    struct ir_node *number =
        ir_convert(builder, IR_CONVERT_UNSIGNED, IR_I64, object_number_of(instrumenter, pointer));
    store->operands[IR_VALUE] =
        ir_binary(builder, IR_ADD, bits_of(builder, pointer), tag_for(builder, number));
}

void untag_loaded_pointer(struct instrumenter *instrumenter, struct ir_node *load) {
    struct ir_builder *builder = instrumenter->builder;
    if (load->type != IR_POINTER ||
        (load->access.space != SPACE_PRIVATE && load->access.space != SPACE_LOCAL))
        return;
    struct ir_node *bits = ir_load(builder, IR_I64, load->access, load->operands[IR_BASE]);
    struct ir_node *tag =
        tag_for(builder, ir_immediate(builder, IR_SHIFT_RIGHT_UNSIGNED, bits, TAG_SHIFT));
    instrumenter->objects.of_node[load->id] =
        ir_convert(builder, IR_CONVERT, IR_I32,
                   ir_immediate(builder, IR_SHIFT_RIGHT_UNSIGNED, tag, TAG_SHIFT));
    load->opcode = IR_REINTERPRET;
    load->operands[0] = ir_binary(builder, IR_SUBTRACT, bits, tag);
}
