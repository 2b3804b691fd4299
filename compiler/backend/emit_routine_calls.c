/* The lane style for libtcc: lanes live in memory, and each wide node is one call. */
#include "compiler/backend/emitter.h"

#include <inttypes.h>

static const char *place(struct emitter *emitter, const struct slot *slot) {
    return arena_format(emitter->arena, "%s + %" PRIu64,
                        slot->area == AREA_FRAME ? "frame" : "shared", slot->offset);
}

static const char *place_of(struct emitter *emitter, const struct ir_node *node) {
    const struct slot *slot = emitter->storage.of_node[node->id];
    if (slot->area == AREA_LOADED)
        return scalar(emitter, node->operands[IR_BASE]);
    return slot->is_view ? slot->name : place(emitter, slot);
}

/* How many lanes the node must be done for. */
static const char *lanes_for(struct emitter *emitter, const struct ir_node *node) {
    const struct ir_node *guard = emitter->reaches[node->id];
    /* Other C variables do not outlast a barrier. */
    if (guard &&
        emitter->storage.barriers_before[guard->id] == emitter->storage.barriers_before[node->id] &&
        emitter->storage.of_node[guard->id]->area == AREA_NONE)
        return arena_format(emitter->arena, "reach%" PRIu32, guard->id);
    return arena_format(emitter->arena, "%u", emitter->lanes);
}

/* Gives `value` to every lane at `destination`. */
static void emit_assignment(struct emitter *emitter, const char *destination,
                            const struct ir_node *value) {
    enum ir_type type = value->type == IR_POINTER ? IR_I64 : value->type;
    enum lane_helper helper = value->is_wide ? HELPER_copy_32 + (ir_type_size(type) == 8)
                                             : HELPER_splat_flag + (type - IR_BOOL);
    emit_line(emitter, "%s(%s, %s, %u);", import_helper(emitter, helper), destination,
              value->is_wide ? place_of(emitter, value) : scalar_as_lane(emitter, value),
              emitter->lanes);
}

/* The address of an access's operand in every lane. A scalar is first spread over spare lanes. */
static const char *lanes_of(struct emitter *emitter, const struct ir_node *access, unsigned index) {
    const struct ir_node *operand = access->operands[index];
    index += access->access.field * IR_MAX_OPERANDS;
    if (!operand)
        return "0";
    if (operand->is_wide)
        return place_of(emitter, operand);
    uint64_t size = sizeof(uint64_t) * emitter->lanes;
    emitter->spare_size = larger_of(emitter->spare_size, (index + 1) * size);
    const char *spare = arena_format(emitter->arena, "shared + %" PRIu64,
                                     emitter->storage.shared_size + index * size);
    emit_assignment(emitter, spare, operand);
    return spare;
}

static const char *import_routine(struct emitter *emitter, const struct ir_node *node) {
    const struct ir_form *form = ir_form_of(node);
    unsigned count = ir_opcodes[node->opcode].operand_count, scalars = 0;
    for (unsigned i = 0; i < count; i++)
        scalars |= (unsigned)!node->operands[i]->is_wide << i;
    lane_function *address = emitter->target->forms[form - ir_forms].wide[scalars];
    const char *known = find_import(emitter, address);
    if (known)
        return known;
    struct text name = {.arena = emitter->arena}, parameters = {.arena = emitter->arena};
    text_format(&name, "%s_", form->name);
    text_add(&parameters, "(void *, ");
    for (unsigned i = 0; i < count; i++) {
        const struct ir_node *operand = node->operands[i];
        text_add(&name, operand->is_wide ? "v" : "s");
        text_format(&parameters, "%s, ", operand->is_wide ? "void *" : lane_type(operand->type));
    }
    text_add(&parameters, "u32)");
    return add_import(emitter, (struct import){name.data, "void", parameters.data, address});
}

static void emit_pure(struct emitter *emitter, const struct ir_node *node,
                      const char *destination) {
    if (node->opcode == IR_LANE) {
        emit_line(emitter, "%s(%s, %u);", import_helper(emitter, HELPER_number), destination,
                  emitter->lanes);
        return;
    }
    if (changes_no_bits(node)) {
        emit_assignment(emitter, destination, node->operands[0]);
        return;
    }
    struct text operands = {.arena = emitter->arena};
    for (unsigned i = 0; i < ir_opcodes[node->opcode].operand_count; i++) {
        const struct ir_node *operand = node->operands[i];
        text_add(&operands,
                 operand->is_wide ? place_of(emitter, operand) : scalar_as_lane(emitter, operand));
        text_add(&operands, ", ");
    }
    emit_line(emitter, "%s(%s, %s%s);", import_routine(emitter, node), destination, operands.data,
              lanes_for(emitter, node));
}

static void emit_load_or_store(struct emitter *emitter, const struct ir_node *node) {
    bool is_store = node->opcode == IR_STORE;
    const struct ir_node *base = node->operands[IR_BASE];
    const char *values = is_store ? lanes_of(emitter, node, IR_VALUE) : place_of(emitter, node);
    const char *mask = lanes_of(emitter, node, IR_MASK), *address;
    enum lane_helper helper;
    if (base->is_wide) {
        helper = is_store ? HELPER_store_each_8 : HELPER_load_each_8;
        address = place_of(emitter, base);
    } else if (node->operands[IR_VARYING_OFFSET]) {
        helper = is_store ? HELPER_scatter_8 : HELPER_gather_8;
        address = arena_format(emitter->arena, "%s, %s, %" PRId32 ", %s", scalar(emitter, base),
                               scalar(emitter, node->operands[IR_UNIFORM_OFFSET]),
                               node->access.stride, lanes_of(emitter, node, IR_VARYING_OFFSET));
        if (node->access.has_pack_step) {
            helper = is_store ? HELPER_store_rows_8 : HELPER_load_rows_8;
            address = arena_format(emitter->arena, "%s, %d", address, node->access.pack_step);
        }
    } else {
        helper = is_store ? HELPER_store_8 : HELPER_load_8;
        address = arena_format(emitter->arena, "%s, %" PRId32, scalar(emitter, base),
                               node->access.stride);
    }
    emit_line(emitter, "%s(%s, %s, %s, %s);",
              import_helper(emitter, helper + (unsigned)__builtin_ctz(node->access.size)), values,
              address, mask, lanes_for(emitter, node));
}

static void emit_record(struct emitter *emitter, const struct ir_node *first) {
    bool is_store = first->opcode == IR_STORE;
    struct text fields = {.arena = emitter->arena};
    const struct ir_node *node = first, *uniform = first->operands[IR_UNIFORM_OFFSET];
    for (unsigned i = 0; i < first->access.field_count; i++, node = node->next)
        text_format(&fields, "%s, ",
                    is_store ? lanes_of(emitter, node, IR_VALUE) : place_of(emitter, node));
    for (unsigned i = first->access.field_count; i < IR_MOST_FIELDS; i++)
        text_add(&fields, "0, ");
    const char *indices = lanes_of(emitter, first, IR_VARYING_OFFSET);
    const char *mask = lanes_of(emitter, first, IR_MASK);
    emit_line(emitter, "%s(%s%s, %s, %" PRId32 ", %s, %s, %u);",
              import_helper(emitter, (is_store ? HELPER_store_record_32 : HELPER_load_record_32) +
                                         (first->access.size == 8)),
              fields.data, scalar(emitter, first->operands[IR_BASE]),
              uniform ? scalar(emitter, uniform) : "0", first->access.stride, indices, mask,
              emitter->lanes);
}

static void emit_load(struct emitter *emitter, const struct ir_node *node) {
    const struct slot *slot = emitter->storage.of_node[node->id];
    if (!slot->is_view) {
        emit_load_or_store(emitter, node);
        return;
    }
    const char *mask = lanes_of(emitter, node, IR_MASK);
    emit_line(emitter, "char *%s = %s(%s, %s, %s, %u);", slot->name,
              import_helper(emitter, HELPER_view_32 + (node->access.size == 8)),
              place(emitter, slot), scalar(emitter, node->operands[IR_BASE]), mask, emitter->lanes);
}

static void emit_reduction(struct emitter *emitter, const struct ir_node *node) {
    const char *mask = place_of(emitter, node->operands[0]);
    if (node->opcode == IR_ALL)
        emit_line(emitter, "flag %s = %s(%s, %u);", scalar(emitter, node),
                  import_helper(emitter, HELPER_all), mask, emitter->lanes);
    else
        emit_line(emitter, "u32 reach%" PRIu32 " = %s(%s, %u); flag %s = reach%" PRIu32 " != 0;",
                  node->id, import_helper(emitter, HELPER_reach), mask, emitter->lanes,
                  scalar(emitter, node), node->id);
}

static void emit_store(struct emitter *emitter, const struct ir_node *node) {
    const struct ir_node *value = node->operands[IR_VALUE];
    if (!is_block(node) || node->operands[IR_MASK])
        emit_load_or_store(emitter, node);
    else if (value->is_wide && emitter->storage.of_node[value->id]->area == AREA_STORED)
        emit_pure(emitter, value, scalar(emitter, node->operands[IR_BASE]));
    else
        emit_assignment(emitter, scalar(emitter, node->operands[IR_BASE]), value);
}

static void emit_atomic(struct emitter *emitter, const struct ir_node *node) {
    const char *pointers = lanes_of(emitter, node, IR_BASE);
    const char *values = lanes_of(emitter, node, IR_VALUE);
    const char *expected =
        node->operands[IR_EXPECTED] ? lanes_of(emitter, node, IR_EXPECTED) : values;
    const char *mask = lanes_of(emitter, node, IR_MASK);
    emit_line(emitter, "%s(%s, %u, %d, %s, %s, %s, %s, %u);",
              import_helper(emitter, HELPER_atomic_32 + (node->type == IR_I64)),
              place_of(emitter, node), node->access.atomic, node->access.space == SPACE_LOCAL,
              pointers, values, expected, mask, emitter->lanes);
}

static void emit_host_call(struct emitter *emitter, const struct ir_node *node) {
    const char *requests = lanes_of(emitter, node, IR_BASE);
    const char *mask = lanes_of(emitter, node, IR_MASK);
    const char *function = import_host_function(emitter, node->host_function);
    emit_line(emitter, "%s(%s, launch, %s, %s, %u);", import_helper(emitter, HELPER_call), function,
              requests, mask, emitter->lanes);
}

static void emit_variable_access(struct emitter *emitter, const struct ir_node *node) {
    const struct slot *variable = emitter->storage.of_variable[node->variable->id];
    const struct ir_node *value = node->opcode == IR_SET ? node->operands[0] : node;
    if (value->is_wide && emitter->storage.of_node[value->id] == variable)
        return;
    if (node->opcode == IR_SET)
        emit_assignment(emitter, place(emitter, variable), value);
    else
        emit_line(emitter, "%s(%s, %s, %u);",
                  import_helper(emitter, HELPER_copy_32 + (ir_type_size(node->type) == 8)),
                  place_of(emitter, node), place(emitter, variable), emitter->lanes);
}

static void emit_wide(struct emitter *emitter, const struct ir_node *node) {
    const struct slot *slot = emitter->storage.of_node[node->id];
    if (slot && (slot->area == AREA_LOADED || slot->area == AREA_STORED))
        return;
    switch (node->opcode) {
    case IR_DECLARE: break;
    case IR_GET:
    case IR_SET: emit_variable_access(emitter, node); break;
    case IR_LOAD: emit_load(emitter, node); break;
    case IR_STORE: emit_store(emitter, node); break;
    case IR_ATOMIC: emit_atomic(emitter, node); break;
    case IR_HOST_CALL: emit_host_call(emitter, node); break;
    case IR_ANY:
    case IR_ALL: emit_reduction(emitter, node); break;
    default: emit_pure(emitter, node, place_of(emitter, node));
    }
}

const struct lane_style routine_calls = {.emit = emit_wide, .emit_record = emit_record};
