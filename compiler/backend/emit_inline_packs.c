/* The lane style for the system compiler: a wide value is a few packs, each a C variable, and each
 * wide node is one statement for each pack. Wider vector types would be kept in memory. */
#include "compiler/backend/emitter.h"

#include <inttypes.h>

static unsigned pack_count(const struct emitter *emitter) {
    return emitter->lanes / emitter->target->pack_lanes;
}

static const char *part_of(struct emitter *emitter, const struct slot *slot, unsigned part) {
    if (slot->area == AREA_STATIC)
        return arena_format(emitter->arena, "((pack_%s *)(shared + %" PRIu64 "))[%u]",
                            lane_type(slot_type(slot)), slot->offset, part);
    return arena_format(emitter->arena, "%s_%u", slot->name, part);
}

static const char *pack(struct emitter *emitter, const struct ir_node *node, unsigned part) {
    if (node->is_wide)
        return part_of(emitter, emitter->storage.of_node[node->id], part);
    return arena_format(emitter->arena, "pack_splat_%s(%s)", lane_type(node->type),
                        scalar_as_lane(emitter, node));
}

static const char *mask_of(struct emitter *emitter, const struct ir_node *access, unsigned part) {
    const struct ir_node *mask = access->operands[IR_MASK];
    return mask ? pack(emitter, mask, part) : "pack_everyone";
}

/* Makes sure that pack_<name> exists, as a call to SLEEF or else lane by lane. */
static void define_form(struct emitter *emitter, const struct ir_form *form) {
    if (emitter->has_pack_form[form - ir_forms])
        return;
    emitter->has_pack_form[form - ir_forms] = true;
    unsigned count = ir_opcodes[form->opcode].operand_count;
    const char *first = lane_type(form->first_operand);
    if (form->expression) {
        text_format(&emitter->definitions,
                    "#ifndef pack_%s\nPACK_BY_LANE(%s, %u, %s, %s, %s, %s)\n#endif\n", form->name,
                    form->name, count, lane_type(form->result), first, first, form->expression);
        return;
    }
    const char *type = form->result == IR_F32 ? "pack_f32" : "half_f64";
    const char *parameters = count == 1 ? arena_format(emitter->arena, "(%s)", type)
                                        : arena_format(emitter->arena, "(%s, %s)", type, type);
    const char *name = arena_format(emitter->arena, "register_%s", form->name);
    name = add_import(emitter, (struct import){name, type, parameters,
                                               emitter->target->forms[form - ir_forms].vector});
    if (form->result == IR_F32)
        text_format(&emitter->definitions, "#define pack_%s %s\n", form->name, name);
    else
        text_format(&emitter->definitions, "#define pack_%s(...) ON_HALVES_%u(%s, __VA_ARGS__)\n",
                    form->name, count, name);
}

static const char *arithmetic(struct emitter *emitter, const struct ir_node *node, unsigned part) {
    if (changes_no_bits(node))
        return pack(emitter, node->operands[0], part);
    const struct ir_form *form = ir_form_of(node);
    define_form(emitter, form);
    struct text call = {.arena = emitter->arena};
    text_format(&call, "pack_%s", form->name);
    for (unsigned i = 0; i < ir_opcodes[node->opcode].operand_count; i++)
        text_format(&call, "%s%s", i ? ", " : "(", pack(emitter, node->operands[i], part));
    text_add(&call, ")");
    return call.data;
}

/* Memory operations deal in integers. */
static const char *reinterpret(struct emitter *emitter, enum ir_type type, bool to_integer,
                               const char *value) {
    if (!ir_is_float(type))
        return value;
    unsigned bits = ir_type_size(type) * 8;
    return arena_format(emitter->arena, "pack_reinterpret_%c%u_to_%c%u(%s)", to_integer ? 'f' : 'u',
                        bits, to_integer ? 'u' : 'f', bits, value);
}

static const char *linear_address(struct emitter *emitter, const struct ir_node *node,
                                  unsigned part) {
    int32_t stride = node->access.stride;
    return arena_format(emitter->arena, "%s + %" PRId32 ", %" PRId32,
                        scalar(emitter, node->operands[IR_BASE]),
                        stride * (int32_t)(part * emitter->target->pack_lanes), stride);
}

static const char *load_or_store(struct emitter *emitter, const struct ir_node *node,
                                 unsigned part) {
    const struct ir_node *base = node->operands[IR_BASE], *value = node->operands[IR_VALUE];
    const char *operation = value ? "store" : "load", *address;
    int32_t stride = node->access.stride;
    if (base->is_wide) {
        operation = value ? "store_each" : "load_each";
        address = pack(emitter, base, part);
    } else if (node->operands[IR_VARYING_OFFSET]) {
        operation = value ? "scatter" : "gather";
        address = arena_format(emitter->arena, "%s, %s, %" PRId32 ", %s", scalar(emitter, base),
                               scalar(emitter, node->operands[IR_UNIFORM_OFFSET]), stride,
                               pack(emitter, node->operands[IR_VARYING_OFFSET], part));
    } else {
        address = linear_address(emitter, node, part);
    }
    const char *stored =
        value ? reinterpret(emitter, value->type, true, pack(emitter, value, part)) : "";
    return arena_format(emitter->arena, "pack_%s_%u(%s%s%s, %s)", operation, node->access.size * 8U,
                        stored, value ? ", " : "", address, mask_of(emitter, node, part));
}

static const char *atomic(struct emitter *emitter, const struct ir_node *node, unsigned part) {
    const struct ir_node *value = node->operands[IR_VALUE], *expected = node->operands[IR_EXPECTED];
    return arena_format(
        emitter->arena, "pack_atomic_%u(%u, %d, %s, %s, %s, %s)", node->access.size * 8U,
        node->access.atomic, node->access.space == SPACE_LOCAL,
        pack(emitter, node->operands[IR_BASE], part), pack(emitter, value, part),
        pack(emitter, expected ? expected : value, part), mask_of(emitter, node, part));
}

static const char *variable(struct emitter *emitter, const struct ir_node *node, unsigned part) {
    return part_of(emitter, emitter->storage.of_variable[node->variable->id], part);
}

static void emit_value(struct emitter *emitter, const struct ir_node *node, unsigned part) {
    const char *value, *type = lane_type(node->type), *name = pack(emitter, node, part);
    switch (node->opcode) {
    case IR_LANE:
        value =
            arena_format(emitter->arena, "pack_numbers + %u", part * emitter->target->pack_lanes);
        break;
    case IR_GET: value = variable(emitter, node, part); break;
    case IR_LOAD:
        value = reinterpret(emitter, node->type, false, load_or_store(emitter, node, part));
        break;
    case IR_ATOMIC: value = atomic(emitter, node, part); break;
    default: value = arithmetic(emitter, node, part);
    }
    emit_line(emitter, "pack_%s %s = %s;", type, name, value);
}

static void emit_part(struct emitter *emitter, const struct ir_node *node, unsigned part) {
    emitter->bulky_accesses +=
        ir_has(node, IR_ACCESSES) &&
        (node->operands[IR_VARYING_OFFSET] || node->access.stride != node->access.size);
    switch (node->opcode) {
    case IR_DECLARE:
        emit_line(emitter, "pack_%s %s;", lane_type(node->variable->type),
                  variable(emitter, node, part));
        break;
    case IR_SET:
        emit_line(emitter, "%s = %s;", variable(emitter, node, part),
                  pack(emitter, node->operands[0], part));
        break;
    case IR_STORE: emit_line(emitter, "%s;", load_or_store(emitter, node, part)); break;
    case IR_HOST_CALL:
        emit_line(emitter, "pack_call(%s, launch, %s, %s);",
                  import_host_function(emitter, node->host_function),
                  pack(emitter, node->operands[IR_BASE], part), mask_of(emitter, node, part));
        break;
    default: emit_value(emitter, node, part);
    }
}

static void emit_record_part(struct emitter *emitter, const struct ir_node *first, unsigned part) {
    bool is_store = first->opcode == IR_STORE;
    unsigned bits = first->access.size * 8U;
    emitter->bulky_accesses++;
    const char *base = scalar(emitter, first->operands[IR_BASE]), *verb, *address;
    int32_t stride = first->access.stride;
    if (first->operands[IR_VARYING_OFFSET]) {
        verb = is_store ? "scatter" : "gather";
        address =
            arena_format(emitter->arena, "%s, %s + %s * %" PRIu32 "U", base,
                         scalar(emitter, first->operands[IR_UNIFORM_OFFSET]),
                         pack(emitter, first->operands[IR_VARYING_OFFSET], part), (uint32_t)stride);
    } else {
        verb = is_store ? "store" : "load";
        address = linear_address(emitter, first, part);
    }
    const char *record = arena_format(emitter->arena, "record%" PRIu32 "_%u", first->id, part);
    const char *rest = arena_format(emitter->arena, "%s, %u, %s", address,
                                    first->access.field_count, mask_of(emitter, first, part));
    if (is_store)
        emit_line(emitter, "pack_record_%u %s = {0};", bits, record);
    else
        emit_line(emitter, "pack_record_%u %s = pack_%s_record_%u(%s);", bits, record, verb, bits,
                  rest);
    const struct ir_node *node = first;
    for (unsigned i = 0; i < first->access.field_count; i++, node = node->next) {
        const char *field = arena_format(emitter->arena, "%s.field[%u]", record, i);
        const struct ir_node *value = node->operands[IR_VALUE];
        if (is_store)
            emit_line(emitter, "%s = %s;", field,
                      reinterpret(emitter, value->type, true, pack(emitter, value, part)));
        else
            emit_line(emitter, "pack_%s %s = %s;", lane_type(node->type), pack(emitter, node, part),
                      reinterpret(emitter, node->type, false, field));
    }
    if (is_store)
        emit_line(emitter, "pack_%s_record_%u(%s, %s);", verb, bits, record, rest);
}

static void emit_record(struct emitter *emitter, const struct ir_node *first) {
    for (unsigned part = 0; part < pack_count(emitter); part++)
        emit_record_part(emitter, first, part);
}

static void emit_reduction(struct emitter *emitter, const struct ir_node *node) {
    bool is_any = node->opcode == IR_ANY;
    struct text joined = {.arena = emitter->arena};
    for (unsigned part = 0; part < pack_count(emitter); part++)
        text_format(&joined, "%s%s",
                    part == 0 ? ""
                    : is_any  ? " | "
                              : " & ",
                    pack(emitter, node->operands[0], part));
    emit_line(emitter, "flag %s = pack_bits(%s) %s;", scalar(emitter, node), joined.data,
              is_any ? "!= 0" : "== PACK_ALL_BITS");
}

static void emit_wide(struct emitter *emitter, const struct ir_node *node) {
    if (node->opcode == IR_ANY || node->opcode == IR_ALL) {
        emit_reduction(emitter, node);
        return;
    }
    for (unsigned part = 0; part < pack_count(emitter); part++)
        emit_part(emitter, node, part);
}

static uint64_t frame_offset(const struct emitter *emitter, const struct slot *slot,
                             unsigned part) {
    return slot->offset + part * emitter->target->pack_lanes * ir_type_size(slot_type(slot));
}

static void save(struct emitter *emitter, const struct slot *slot) {
    for (unsigned part = 0; part < pack_count(emitter); part++)
        emit_line(emitter, "pack_write_%s(frame + %" PRIu64 ", %s);", lane_type(slot_type(slot)),
                  frame_offset(emitter, slot, part), part_of(emitter, slot, part));
}

static void restore(struct emitter *emitter, const struct slot *slot) {
    for (unsigned part = 0; part < pack_count(emitter); part++)
        emit_line(emitter, "%s = pack_read_%s(frame + %" PRIu64 ");", part_of(emitter, slot, part),
                  lane_type(slot_type(slot)), frame_offset(emitter, slot, part));
}

const struct lane_style inline_packs = {emit_wide, emit_record, save, restore};
