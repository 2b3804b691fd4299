/* The IR as text. Values are %id, variables $id and objects @id; a * marks what is wide. */
#include "compiler/ir/ir.h"

#include "compiler/ir/scalar.h"

#include <inttypes.h>

static void print_operand(struct text *output, const struct ir_node *operand) {
    if (!ir_is_constant(operand))
        text_format(output, "%%%" PRIu32, operand->id);
    else if (operand->type == IR_F32)
        text_format(output, "%.9gf", (double)f32_from_bits((u32)operand->bits));
    else if (operand->type == IR_F64)
        text_format(output, "%.17g", f64_from_bits(operand->bits));
    else
        text_format(output, "%" PRId64, ir_signed_value(operand));
}

static void print_access(struct text *output, const struct ir_node *node) {
    const struct ir_access *access = &node->access;
    text_format(output, " %s%s%s size=%u", access->is_volatile ? "volatile " : "",
                access->is_async ? "async " : "", address_space_name(access->space), access->size);
    if (node->opcode == IR_ATOMIC)
        text_format(output, " kind=%u", access->atomic);
    if (access->per_lane)
        text_format(output, " stride=%" PRId32, access->stride);
    if (access->has_pack_step)
        text_format(output, " row_step=%d", access->pack_step);
    if (access->field_count)
        text_format(output, " field=%u/%u", access->field, access->field_count);
}

static void print_detail(struct text *output, const struct ir_node *node) {
    static const char *const queries[IR_QUERY_COUNT] = {
        "counter_place", "global_id",   "local_id",      "group_id",   "global_size",
        "local_size",    "group_count", "global_offset", "dimensions", "pe_id",
        "enqueued_size", "first_group", "end_group",     "chunk",      "local_memory_size"};
    if (ir_has(node, IR_ACCESSES) || node->opcode == IR_COPY) {
        print_access(output, node);
    } else if (node->opcode == IR_QUERY) {
        text_format(output, " %s[%u]", queries[node->query.kind], node->query.dimension);
    } else if (node->opcode == IR_FENCE) {
        text_format(output, " kind=%u", node->fence.kind);
    } else if (node->opcode == IR_HOST_CALL) {
        text_format(output, " %s", node->host_function->name);
    } else if (node->opcode == IR_FUNCTION || node->opcode == IR_CALL) {
        text_format(output, " f%u", (unsigned)node->function);
    } else if (node->opcode == IR_BREAK) {
        text_format(output, " %%%" PRIu32, node->target->id);
    } else if (node->opcode == IR_ADDRESS || (node->opcode == IR_DECLARE && node->object)) {
        const char *name = node->object->name;
        text_format(output, " @%" PRIu32 ".%s", node->object->id, name ? name : "");
    } else if (ir_names_variable(node)) {
        const char *name = node->variable->name;
        text_format(output, " $%" PRIu32 ".%s", node->variable->id, name ? name : "");
    }
}

static void print_node(struct text *output, const struct ir_node *node) {
    static const char *const roles[IR_MAX_OPERANDS] = {
        "", "value=", "expected=", "uniform=", "varying=", "mask="};
    if (node->type != IR_VOID)
        text_format(output, "%%%" PRIu32 " %s%s = ", node->id, ir_type_name(node->type),
                    node->is_wide ? "*" : "");
    else if (node->opcode == IR_BLOCK || node->opcode == IR_LOOP)
        text_format(output, "%%%" PRIu32 ": ", node->id);
    text_add(output, ir_opcodes[node->opcode].name);
    print_detail(output, node);
    unsigned count = ir_opcodes[node->opcode].operand_count;
    for (unsigned i = 0; i < count; i++) {
        if (!node->operands[i])
            continue;
        text_format(output, " %s", count == IR_MAX_OPERANDS ? roles[i] : "");
        print_operand(output, node->operands[i]);
    }
    text_add(output, "\n");
}

static void print_list(struct text *output, const struct ir_list *list, int indent) {
    for (const struct ir_node *node = list->first; node; node = node->next) {
        text_format(output, "%*s", indent, "");
        print_node(output, node);
        if (!ir_has(node, IR_NESTS))
            continue;
        print_list(output, &node->body, indent + 2);
        if (node->otherwise.first)
            text_format(output, "%*selse\n", indent, "");
        print_list(output, &node->otherwise, indent + 2);
    }
}

void ir_print(const struct ir_kernel *kernel, struct text *output) {
    text_format(output, "kernel %s\n", kernel->signature->name);
    print_list(output, &kernel->body, 2);
}
