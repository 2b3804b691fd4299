/* Marks what the kernel's effects need, and sweeps away the rest. A variable is needed only if a
 * needed GET reads it, so a cycle of unused values round a loop goes too. Loops always stay. */
#include "compiler/passes/passes.h"

struct marker {
    bool *needed;              /* by node */
    bool *read;                /* by variable */
    bool *addressed;           /* by object */
    bool *called;              /* by function */
    struct ir_node **parents;  /* by node: the IF that it is directly or indirectly in */
    struct ir_node **last_set; /* by variable */
    struct ir_node **set_before;
    struct ir_node **work;
    size_t work_count;
};

static void need(struct marker *marker, struct ir_node *node) {
    if (!node || ir_is_constant(node) || marker->needed[node->id])
        return;
    marker->needed[node->id] = true;
    marker->work[marker->work_count++] = node;
}

static void find_roots(struct marker *marker, const struct ir_list *list, struct ir_node *parent) {
    for (struct ir_node *node = list->first; node; node = node->next) {
        if (node->opcode == IR_FUNCTION && node->function != 0 && !marker->called[node->function])
            continue;
        marker->called[node->function] = true;
        marker->parents[node->id] = parent;
        if (node->opcode == IR_SET) {
            marker->set_before[node->id] = marker->last_set[node->variable->id];
            marker->last_set[node->variable->id] = node;
        }
        if (node->opcode == IR_BREAK)
            need(marker, node->target);
        if (ir_has(node, IR_EFFECT) || node->opcode == IR_LOOP || node->opcode == IR_BREAK ||
            node->opcode == IR_FUNCTION || (node->opcode == IR_LOAD && node->access.is_volatile))
            need(marker, node);
        if (ir_has(node, IR_NESTS)) {
            find_roots(marker, &node->body, node->opcode == IR_IF ? node : parent);
            find_roots(marker, &node->otherwise, node);
        }
    }
}

static void follow(struct marker *marker, const struct ir_node *node) {
    need(marker, marker->parents[node->id]);
    for (unsigned i = 0; i < ir_opcodes[node->opcode].operand_count; i++)
        need(marker, node->operands[i]);
    if (node->opcode == IR_ADDRESS)
        marker->addressed[node->object->id] = true;
    if (node->opcode != IR_GET || marker->read[node->variable->id])
        return;
    marker->read[node->variable->id] = true;
    for (struct ir_node *set = marker->last_set[node->variable->id]; set;
         set = marker->set_before[set->id])
        need(marker, set);
}

static bool stays(const struct marker *marker, const struct ir_node *node) {
    if (node->opcode != IR_DECLARE)
        return marker->needed[node->id];
    return node->variable ? marker->read[node->variable->id] : marker->addressed[node->object->id];
}

static void sweep(const struct marker *marker, struct ir_list source, struct ir_list *list) {
    for (struct ir_node *node = source.first, *next; node && !ir_ends_in_break(list); node = next) {
        next = node->next;
        if (!stays(marker, node)) {
            if (node->opcode == IR_BLOCK)
                sweep(marker, node->body, list);
            continue;
        }
        ir_append(list, node);
        if (ir_has(node, IR_NESTS)) {
            struct ir_list body = node->body, otherwise = node->otherwise;
            node->body = node->otherwise = (struct ir_list){0};
            sweep(marker, body, &node->body);
            sweep(marker, otherwise, &node->otherwise);
        }
    }
}

static void renumber(struct ir_node *node, void *state) {
    struct ir_kernel *kernel = state;
    node->id = kernel->node_count++;
    if (node->opcode == IR_DECLARE && node->variable)
        node->variable->id = kernel->variable_count++;
}

void remove_dead_code(struct ir_kernel *kernel) {
    struct marker marker = {
        .needed = TABLE(kernel, node_count, bool),
        .read = TABLE(kernel, variable_count, bool),
        .addressed = TABLE(kernel, object_count, bool),
        .called = TABLE(kernel, function_count, bool),
        .parents = TABLE(kernel, node_count, struct ir_node *),
        .last_set = TABLE(kernel, variable_count, struct ir_node *),
        .set_before = TABLE(kernel, node_count, struct ir_node *),
        .work = TABLE(kernel, node_count, struct ir_node *),
    };
    find_roots(&marker, &kernel->body, NULL);
    while (marker.work_count > 0)
        follow(&marker, marker.work[--marker.work_count]);
    struct ir_list body = kernel->body;
    kernel->body = (struct ir_list){0};
    sweep(&marker, body, &kernel->body);
    kernel->node_count = kernel->variable_count = 0;
    ir_walk(&kernel->body, renumber, kernel);
}
