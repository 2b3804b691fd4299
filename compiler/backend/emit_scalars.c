/* Values that are the same in all lanes: one C statement each. */
#include "compiler/backend/emitter.h"

#include <inttypes.h>

const char *lane_type(enum ir_type type) {
    static const char *const names[] = {"void", "flag", "u32", "u64", "f32", "f64", "u64"};
    return names[type];
}

const char *scalar_type(enum ir_type type) {
    return type == IR_POINTER ? "char *" : lane_type(type);
}

/* Calls the library's copy of a scalar form, or the function that a toolchain has for it. */
static const char *import_form(struct emitter *emitter, const struct ir_form *form) {
    if (emitter->target->toolchain)
        return arena_format(emitter->arena, "%s%s", ir_opcodes[form->opcode].name,
                            form->result == IR_F32 ? "f" : "");
    lane_function *address = emitter->target->forms[form - ir_forms].scalar;
    const char *name = find_import(emitter, address);
    if (name)
        return name;
    struct text parameters = {.arena = emitter->arena};
    for (unsigned i = 0; i < ir_opcodes[form->opcode].operand_count; i++)
        text_format(&parameters, "%s%s", i ? ", " : "(", lane_type(form->first_operand));
    text_add(&parameters, ")");
    return add_import(emitter,
                      (struct import){arena_format(emitter->arena, "scalar_%s", form->name),
                                      lane_type(form->result), parameters.data, address});
}

/* Written as an integer times a power of two, which is exact and owes nothing to the locale. */
static const char *float_constant(struct emitter *emitter, const struct ir_node *node) {
    bool is_double = node->type == IR_F64;
    int fraction_bits = is_double ? 52 : 23, largest = is_double ? 0x7ff : 0xff;
    int exponent = (int)(node->bits >> fraction_bits) & largest;
    uint64_t fraction = node->bits & ((UINT64_C(1) << fraction_bits) - 1);
    bool is_negative = node->bits >> (is_double ? 63 : 31);
    if (node->bits == 0)
        return is_double ? "0x0p0" : "0x0p0f";
    if (exponent != 0 && exponent != largest)
        return arena_format(emitter->arena, "(%s0x%" PRIx64 "p%d%s)", is_negative ? "-" : "",
                            fraction | UINT64_C(1) << fraction_bits,
                            exponent - largest / 2 - fraction_bits, is_double ? "" : "f");
    const char *from_bits = is_double ? "f64_from_bits" : "f32_from_bits";
    if (emitter->dialect == DIALECT_TCC)
        from_bits = import_form(
            emitter,
            &ir_forms[is_double ? FORM_reinterpret_u64_to_f64 : FORM_reinterpret_u32_to_f32]);
    return arena_format(emitter->arena, "%s(0x%" PRIx64 "ULL)", from_bits, node->bits);
}

static const char *expression(struct emitter *emitter, const struct ir_node *node);

const char *scalar(struct emitter *emitter, const struct ir_node *node) {
    if (!ir_is_constant(node)) {
        const struct slot *slot = emitter->storage.of_node[node->id];
        if (slot->area != AREA_INLINE)
            return slot->name;
        return arena_format(emitter->arena, "((%s)(%s))", scalar_type(node->type),
                            expression(emitter, node));
    }
    if (ir_is_float(node->type))
        return float_constant(emitter, node);
    if (node->type == IR_POINTER)
        return arena_format(emitter->arena, "((char *)%" PRIu64 "ULL)", node->bits);
    return arena_format(emitter->arena, "%" PRIu64 "%s", node->bits,
                        node->type == IR_I64 ? "ULL" : "U");
}

const char *scalar_as_lane(struct emitter *emitter, const struct ir_node *node) {
    const char *value = scalar(emitter, node);
    return node->type == IR_POINTER ? arena_format(emitter->arena, "(u64)%s", value) : value;
}

/* An operand or the result of `node`. What only moves bits leaves a denormal alone. */
static const char *flushed(struct emitter *emitter, const struct ir_node *node, enum ir_type type,
                           const char *value) {
    bool moves_bits = node->opcode == IR_SELECT || node->opcode == IR_REINTERPRET ||
                      node->opcode == IR_NEGATE || node->opcode == IR_ABSOLUTE;
    if (!emitter->flushes_in_software || !ir_is_float(type) || moves_bits)
        return value;
    return arena_format(emitter->arena, "flushed%s(%s)", type == IR_F32 ? "f" : "", value);
}

/* The form's expression, with the operands in place of a, b and c. */
static const char *fill_in(struct emitter *emitter, const char *pattern,
                           const struct ir_node *node) {
    struct text text = {.arena = emitter->arena};
    for (const char *copied = pattern;;) {
        const char *at = ir_next_operand(pattern, copied);
        text_append(&text, copied, (size_t)(at - copied));
        if (!*at)
            return text.data;
        const struct ir_node *operand = node->operands[*at - 'a'];
        text_add(&text, flushed(emitter, node, operand->type, scalar(emitter, operand)));
        copied = at + 1;
    }
}

static const char *arithmetic(struct emitter *emitter, const struct ir_node *node) {
    const char *first = scalar(emitter, node->operands[0]);
    if (changes_no_bits(node))
        return arena_format(emitter->arena, "(%s)%s", scalar_type(node->type), first);
    if (node->opcode == IR_OFFSET)
        return fill_in(emitter, "a + (i64)b", node);
    const struct ir_form *form = ir_form_of(node);
    if (!form)
        return first; /* ANY or ALL of what turned out to be a scalar */
    if (form->style == FORM_STYLE_PLAIN || (form->expression && emitter->dialect == DIALECT_CC))
        return fill_in(emitter, form->expression, node);
    static const char *const arguments[] = {"", "(a)", "(a, b)", "(a, b, c)"};
    return arena_format(emitter->arena, "%s%s", import_form(emitter, form),
                        fill_in(emitter, arguments[ir_opcodes[node->opcode].operand_count], node));
}

static const char *address(struct emitter *emitter, const struct ir_object *object) {
    struct arena *arena = emitter->arena;
    size_t local_memory = offsetof(struct pe_context, local_memory);
    switch (object->kind) {
    case IR_LOCAL_VARIABLE:
        return arena_format(arena, "*(char **)(pe + %zu) + %" PRIu64, local_memory, object->offset);
    case IR_LOCAL_ARGUMENT:
        return arena_format(arena, "*(char **)(pe + %zu) + *(u64 *)(arguments + %" PRIu64 ")",
                            local_memory, object->offset);
    case IR_CONSTANT_VARIABLE:
        return arena_format(arena, "*(char **)(launch + %zu) + %" PRIu64,
                            offsetof(struct kernel_launch, constant_data), object->offset);
    case IR_BUFFER_ARGUMENT:
        return arena_format(arena, "*(char **)(arguments + %" PRIu64 ")", object->offset);
    case IR_ARGUMENT_BLOCK: return "arguments";
    case IR_PE_CONTEXT: return "pe";
    default: return arena_format(arena, "scratch + %" PRIu64, object->offset);
    }
}

static const char *query(struct emitter *emitter, struct ir_query query) {
    switch (query.kind) {
    case IR_FIRST_GROUP: return "first_group";
    case IR_END_GROUP: return "end_group";
    case IR_PE_ID:
        return arena_format(emitter->arena, "*(u32 *)(pe + %zu)", offsetof(struct pe_context, id));
    default: return arena_format(emitter->arena, "*(u64 *)(launch + %zu)", launch_offset_of(query));
    }
}

static const char *memory(struct emitter *emitter, const struct ir_node *node, enum ir_type type) {
    const char *element = node->access.size == 1   ? "u8"
                          : node->access.size == 2 ? "u16"
                                                   : scalar_type(type);
    return arena_format(emitter->arena, "*(%s%s *)%s", element,
                        node->access.is_volatile ? " volatile" : "",
                        scalar(emitter, node->operands[IR_BASE]));
}

static const char *atomic(struct emitter *emitter, const struct ir_node *node) {
    bool is_long = node->type == IR_I64;
    const char *function = is_long ? "atomic_once_64" : "atomic_once_32";
    if (emitter->dialect == DIALECT_TCC)
        function = import_helper(emitter, HELPER_atomic_once_32 + is_long);
    const struct ir_node *expected = node->operands[IR_EXPECTED];
    return arena_format(emitter->arena, "%s(%u, %d, %s, %s, %s)", function, node->access.atomic,
                        node->access.space == SPACE_LOCAL, scalar(emitter, node->operands[IR_BASE]),
                        scalar(emitter, node->operands[IR_VALUE]),
                        expected ? scalar(emitter, expected) : "0");
}

static const char *variable(const struct emitter *emitter, const struct ir_node *node) {
    const struct slot *slot = emitter->storage.of_variable[node->variable->id];
    if (slot->area != AREA_STATIC)
        return slot->name;
    return arena_format(emitter->arena, "*(%s *)(shared + %" PRIu64 ")",
                        scalar_type(node->variable->type), slot->offset);
}

static const char *expression(struct emitter *emitter, const struct ir_node *node) {
    switch (node->opcode) {
    case IR_ADDRESS: return address(emitter, node->object);
    case IR_QUERY: return query(emitter, node->query);
    case IR_GET: return variable(emitter, node);
    case IR_LOAD: return memory(emitter, node, node->type);
    case IR_ATOMIC: return atomic(emitter, node);
    default: return flushed(emitter, node, node->type, arithmetic(emitter, node));
    }
}

/* libtcc moves no access, and has no fence of its own. */
static void emit_fence(struct emitter *emitter, enum ir_fence_kind kind) {
    if (emitter->dialect == DIALECT_CC && kind != IR_FENCE_FULL)
        emit_line(emitter, "__atomic_%s_fence(__ATOMIC_ACQ_REL);",
                  kind == IR_FENCE_WITHIN_PE ? "signal" : "thread");
    else if (kind != IR_FENCE_WITHIN_PE)
        emit_line(emitter, "%s();",
                  emitter->target->toolchain ? "fence" : import_helper(emitter, HELPER_fence));
}

/* GCC 12 loses values when it vectorises a loop that keeps signed minima or maxima in unsigned
 * variables, as ours all are. An empty asm hides the pattern from it. */
static bool may_carry_extreme(const struct ir_node *set) {
    enum ir_opcode opcode = set->operands[0]->opcode;
    return set->variable->is_carried && ir_is_integer(set->variable->type) &&
           (opcode == IR_MINIMUM || opcode == IR_MAXIMUM || opcode == IR_SELECT ||
            opcode == IR_GET);
}

void emit_scalar(struct emitter *emitter, const struct ir_node *node) {
    const struct ir_node *value = node->operands[IR_VALUE];
    const struct slot *slot = emitter->storage.of_node[node->id];
    if (slot && (slot->area == AREA_INLINE || slot->node != node))
        return;
    switch (node->opcode) {
    case IR_DECLARE:
        if (!emitter->marks_lines)
            emit_line(emitter, "%s %s;", scalar_type(node->variable->type),
                      variable(emitter, node));
        break;
    case IR_SET:
        emit_line(emitter, "%s = %s;", variable(emitter, node), scalar(emitter, node->operands[0]));
        if (emitter->dialect == DIALECT_CC && may_carry_extreme(node))
            emit_line(emitter, "__asm__(\"\" : \"+r\"(%s));", variable(emitter, node));
        break;
    case IR_STORE:
        emit_line(emitter, "%s = %s;", memory(emitter, node, value->type), scalar(emitter, value));
        break;
    case IR_HOST_CALL:
        emit_line(emitter, "%s(launch, %s);", import_host_function(emitter, node->host_function),
                  scalar(emitter, node->operands[IR_BASE]));
        break;
    case IR_CALL: emit_line(emitter, "function_%u(launch, pe);", (unsigned)node->function); break;
    case IR_FENCE: emit_fence(emitter, node->fence.kind); break;
    default:
        emit_line(emitter, "%s %s = %s;", declarator(emitter, node->type), scalar(emitter, node),
                  expression(emitter, node));
    }
}
