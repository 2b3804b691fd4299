/* Follows pointers through offsets, selects and variables. One that is loaded, or made from an
 * integer, has no root, and may point into any buffer whose address has got that way. */
#include "compiler/analysis/provenance.h"

#include "compiler/analysis/fixed_point.h"

struct finder {
    const struct ir_kernel *kernel;
    struct provenance provenance;
    struct pointees last_stored; /* an image function stores its image just before the call */
    argument_set escaped;
    bool has_changed;
};

static struct pointees join(struct pointees a, struct pointees b) {
    bool has_no_root = a.has_no_root || b.has_no_root || (a.root && b.root && a.root != b.root);
    struct ir_object *root = a.root ? a.root : b.root;
    return (struct pointees){has_no_root ? NULL : root, has_no_root, a.buffers | b.buffers};
}

static struct pointees derive(const struct finder *finder, const struct ir_node *node) {
    const struct provenance *provenance = &finder->provenance;
    switch (node->opcode) {
    case IR_ADDRESS:
        return (struct pointees){
            node->object, false,
            node->object->kind == IR_BUFFER_ARGUMENT ? argument_bit(node->object->parameter) : 0};
    case IR_OFFSET: return pointees_of(provenance, node->operands[0]);
    case IR_GET: return provenance->of_variable[node->variable->id];
    case IR_SELECT:
        return join(pointees_of(provenance, node->operands[1]),
                    pointees_of(provenance, node->operands[2]));
    default: return (struct pointees){.has_no_root = true, .buffers = finder->escaped};
    }
}

static argument_set buffers_escaping(const struct provenance *provenance,
                                     const struct ir_node *node) {
    const struct ir_node *value = node->operands[node->opcode == IR_STORE ? IR_VALUE : 0];
    if ((node->opcode == IR_STORE || node->opcode == IR_REINTERPRET) && value->type == IR_POINTER)
        return pointees_of(provenance, value).buffers;
    /* A buffer may hold any address, from an earlier launch. */
    bool may_load_address = node->opcode == IR_LOAD && node->access.space == SPACE_GLOBAL &&
                            (node->type == IR_POINTER || node->type == IR_I64);
    return may_load_address ? UINT64_MAX : 0;
}

static void visit(struct ir_node *node, void *state) {
    struct finder *finder = state;
    struct provenance *provenance = &finder->provenance;
    argument_set escaping = buffers_escaping(provenance, node);
    finder->has_changed |= (escaping & ~finder->escaped) != 0;
    finder->escaped |= escaping;
    if (node->type == IR_POINTER)
        provenance->of_node[node->id] = derive(finder, node);
    if (node->opcode == IR_STORE && node->operands[IR_VALUE]->type == IR_POINTER)
        finder->last_stored = pointees_of(provenance, node->operands[IR_VALUE]);
    if (node->opcode == IR_HOST_CALL && node->host_function->find_pixels)
        provenance->of_node[node->id] = finder->last_stored;
    if (node->opcode != IR_SET || node->variable->type != IR_POINTER)
        return;
    struct pointees *known = &provenance->of_variable[node->variable->id];
    struct pointees all = join(*known, pointees_of(provenance, node->operands[0]));
    finder->has_changed |= all.root != known->root || all.has_no_root != known->has_no_root ||
                           all.buffers != known->buffers;
    *known = all;
}

static void walk(void *finder) {
    ir_walk(&((struct finder *)finder)->kernel->body, visit, finder);
}

struct provenance find_provenance(const struct ir_kernel *kernel) {
    struct finder finder = {kernel, .provenance = {TABLE(kernel, node_count, struct pointees),
                                                   TABLE(kernel, variable_count, struct pointees)}};
    /* Any uint that is loaded may be an address. */
    finder.escaped = kernel->signature->has_32_bit_pointers ? UINT64_MAX : 0;
    if (!reach_fixed_point(kernel, walk, &finder, &finder.has_changed)) {
        for (uint32_t id = 0; id < kernel->variable_count; id++)
            finder.provenance.of_variable[id] =
                (struct pointees){NULL, true, finder.escaped = UINT64_MAX};
        walk(&finder);
    }
    return finder.provenance;
}

bool lets_escape(const struct provenance *provenance, const struct ir_node *node,
                 unsigned operand) {
    if (ir_has(node, IR_ACCESSES) || node->opcode == IR_HOST_CALL)
        return operand != IR_BASE;
    if (node->opcode == IR_COPY)
        return false; /* only a mark */
    if (node->opcode == IR_SET)
        return !provenance->of_variable[node->variable->id].root;
    return !root_of(provenance, node);
}
