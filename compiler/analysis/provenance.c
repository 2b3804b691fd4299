/* Follows pointers through offsets, selects and variables. One that is loaded, or made from an
 * integer, has no root, and may point into any buffer whose address has got that way. */
#include "compiler/analysis/provenance.h"

#include "compiler/analysis/fixed_point.h"

struct finder {
    const struct ir_kernel *kernel;
    struct provenance provenance;
    struct pointees last_stored; /* an image function stores its image just before the call */
    struct pointees escaped;     /* what a pointer that has no root may point into */
    bool has_changed;
};

static struct pointees join(struct pointees a, struct pointees b) {
    bool has_no_root = a.has_no_root || b.has_no_root || (a.root && b.root && a.root != b.root);
    struct ir_object *root = a.root ? a.root : b.root;
    return (struct pointees){has_no_root ? NULL : root, has_no_root, a.spaces | b.spaces,
                             a.buffers | b.buffers};
}

static void grow(struct finder *finder, struct pointees *known, struct pointees more) {
    struct pointees all = join(*known, more);
    finder->has_changed |= all.root != known->root || all.has_no_root != known->has_no_root ||
                           all.spaces != known->spaces || all.buffers != known->buffers;
    *known = all;
}

static enum address_space space_of(const struct ir_object *object) {
    if (object->kind == IR_LOCAL_VARIABLE || object->kind == IR_LOCAL_ARGUMENT)
        return SPACE_LOCAL;
    return object->kind == IR_PRIVATE_VARIABLE ? SPACE_PRIVATE : SPACE_GLOBAL;
}

static struct pointees derive(const struct finder *finder, const struct ir_node *node) {
    const struct provenance *provenance = &finder->provenance;
    switch (node->opcode) {
    case IR_ADDRESS:
        return (struct pointees){
            node->object, false, 1U << space_of(node->object),
            node->object->kind == IR_BUFFER_ARGUMENT ? argument_bit(node->object->parameter) : 0};
    case IR_OFFSET: return pointees_of(provenance, node->operands[0]);
    case IR_GET: return provenance->of_variable[node->variable->id];
    case IR_SELECT:
        return join(pointees_of(provenance, node->operands[1]),
                    pointees_of(provenance, node->operands[2]));
    default: return finder->escaped;
    }
}

static struct pointees escaping(const struct provenance *provenance, const struct ir_node *node) {
    const struct ir_node *value = node->operands[node->opcode == IR_STORE ? IR_VALUE : 0];
    if ((node->opcode == IR_STORE || node->opcode == IR_REINTERPRET) && value->type == IR_POINTER)
        return pointees_of(provenance, value);
    /* A buffer may hold any address, from an earlier launch. */
    bool may_load_address =
        node->opcode == IR_LOAD &&
        (node->access.space == SPACE_GLOBAL || node->access.space == SPACE_GENERIC) &&
        (node->type == IR_POINTER || node->type == IR_I64);
    return (struct pointees){.buffers = may_load_address ? UINT64_MAX : 0};
}

static void visit(struct ir_node *node, void *state) {
    struct finder *finder = state;
    struct provenance *provenance = &finder->provenance;
    grow(finder, &finder->escaped, escaping(provenance, node));
    if (node->type == IR_POINTER)
        provenance->of_node[node->id] = derive(finder, node);
    if (node->opcode == IR_STORE && node->operands[IR_VALUE]->type == IR_POINTER)
        finder->last_stored = pointees_of(provenance, node->operands[IR_VALUE]);
    if (node->opcode == IR_HOST_CALL && node->host_function->find_pixels)
        provenance->of_node[node->id] = finder->last_stored;
    if (node->opcode == IR_SET && node->variable->type == IR_POINTER)
        grow(finder, &provenance->of_variable[node->variable->id],
             pointees_of(provenance, node->operands[0]));
}

static void walk(void *finder) {
    ir_walk(&((struct finder *)finder)->kernel->body, visit, finder);
}

struct provenance find_provenance(const struct ir_kernel *kernel) {
    struct finder finder = {kernel, .provenance = {TABLE(kernel, node_count, struct pointees),
                                                   TABLE(kernel, variable_count, struct pointees)}};
    /* Any uint that is loaded may be an address. */
    finder.escaped = (struct pointees){NULL, true, 1U << SPACE_GLOBAL,
                                       kernel->signature->has_32_bit_pointers ? UINT64_MAX : 0};
    if (!reach_fixed_point(kernel, walk, &finder, &finder.has_changed)) {
        finder.escaped.spaces |= 1U << SPACE_PRIVATE | 1U << SPACE_LOCAL;
        finder.escaped.buffers = UINT64_MAX;
        for (uint32_t id = 0; id < kernel->variable_count; id++)
            finder.provenance.of_variable[id] = finder.escaped;
        walk(&finder);
    }
    return finder.provenance;
}

bool lets_escape(const struct provenance *provenance, const struct ir_node *node,
                 unsigned operand) {
    if (ir_has(node, IR_ACCESSES) || node->opcode == IR_HOST_CALL)
        return operand != IR_BASE;
    if (node->opcode == IR_COPY || ir_has(node, IR_SHOWS))
        return false; /* only a mark */
    if (node->opcode == IR_SET)
        return !provenance->of_variable[node->variable->id].root;
    return !root_of(provenance, node);
}
