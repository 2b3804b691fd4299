/* Gathers what choosing a width needs: the features that a kernel uses, and a cost model.
 *
 * Costs are rough cycles on a core with 8 lanes of 32 bits. Only their ratio matters. */
#include "compiler/passes/hazards.h"
#include "compiler/passes/passes.h"
#include "compiler/passes/rewrite.h"

static const double assumed_turns = 16;     /* of any loop */
static const double divergence_waste = 1.3; /* lanes idle in a loop that others have not left */
static const double heaviest_weight = 1e12;

struct surveyor {
    struct shapes shapes;
    struct kernel_summary *summary;
    bool *is_counted; /* by object */
    double hottest;
};

/* How often the code being surveyed runs. */
struct weight {
    double scalar, lanes;
    bool diverges;
};

/* One loop's own nodes, without those of the loops in it. */
struct region {
    double cost;
    unsigned operations, carried_values, strided_accesses;
};

static double scalar_cost(const struct ir_node *node) {
    if (ir_has(node, IR_LIBRARY))
        return 25;
    switch (node->opcode) {
    case IR_DECLARE:
    case IR_GET:
    case IR_SET:
    case IR_BLOCK:
    case IR_ADDRESS: return 0;
    case IR_DIVIDE:
    case IR_DIVIDE_UNSIGNED:
    case IR_SQUARE_ROOT:
    case IR_BARRIER: return 4;
    case IR_ATOMIC: return node->access.space == SPACE_LOCAL ? 1.5 : 10;
    case IR_HOST_CALL: return 50;
    case IR_LOAD:
    case IR_STORE: return 0.5;
    default: return ir_is_float(node->type) ? 0.5 : 0.3;
    }
}

static double access_cost(const struct surveyor *surveyor, const struct ir_node *node) {
    struct shape base = shape_of(&surveyor->shapes, node->operands[IR_BASE]);
    struct shape offset = shape_of(&surveyor->shapes, node->operands[IR_VARYING_OFFSET]);
    /* Alone, a walk enjoys prefetching and whole cache lines. */
    if (node->access.walk)
        return node->access.walk == IR_WALKS_ALONE ? 3 : 0.3;
    if (base.is_varying || offset.is_varying)
        return 1.5;
    bool is_contiguous = node->access.space == SPACE_PRIVATE ||
                         (uint64_t)base.stride + (uint64_t)offset.stride == node->access.size;
    return is_contiguous ? 0.1 : 0.7;
}

static double lane_cost(const struct surveyor *surveyor, const struct ir_node *node) {
    double alone = scalar_cost(node);
    if (node->opcode == IR_IF)
        return surveyor->shapes.flow[node->id].is_divergent ? 0.2 : alone / 16;
    if (!shape_of(&surveyor->shapes, node).is_varying)
        return alone / 16;
    if (node->opcode == IR_ATOMIC || node->opcode == IR_HOST_CALL)
        return alone + 0.5;
    if (ir_has(node, IR_ACCESSES))
        return access_cost(surveyor, node);
    bool has_no_instruction = node->opcode == IR_DIVIDE || node->opcode == IR_DIVIDE_UNSIGNED ||
                              node->opcode == IR_MULTIPLY_HIGH ||
                              node->opcode == IR_MULTIPLY_HIGH_UNSIGNED;
    if (node->type == IR_I64 && has_no_instruction)
        return alone + 1;
    return alone * ir_type_size(node->type) / 24;
}

static void note_features(struct surveyor *surveyor, const struct ir_node *node) {
    struct kernel_summary *summary = surveyor->summary;
    summary->node_count++;
    summary->has_barrier |= node->opcode == IR_BARRIER;
    summary->uses_local_memory |= ir_has(node, IR_ACCESSES) && node->access.space == SPACE_LOCAL;
    summary->has_walk |= ir_has(node, IR_ACCESSES) && node->access.walk;
    summary->has_lone_walk |= ir_has(node, IR_ACCESSES) && node->access.walk == IR_WALKS_ALONE;
    if (node->opcode == IR_QUERY) {
        bool is_place = node->query.kind == IR_LOCAL_ID || node->query.kind == IR_GROUP_ID;
        summary->highest_dimension =
            (unsigned)larger_of(summary->highest_dimension, node->query.dimension);
        summary->reads_local_shape |= is_place || node->query.kind == IR_LOCAL_SIZE;
        summary->reads_place_in_row |= is_place && node->query.dimension == 0;
    }
    if (private_object(node) && !surveyor->is_counted[node->object->id]) {
        surveyor->is_counted[node->object->id] = true;
        summary->private_size += node->object->size;
    }
}

static bool polls_global_memory(const struct ir_node *node) {
    return node &&
           (node->opcode == IR_ATOMIC || (node->opcode == IR_LOAD && node->access.is_volatile)) &&
           node->access.space == SPACE_GLOBAL;
}

/* An atomic whose result is dropped, as in a histogram, learns nothing from other work-groups. */
static bool watches_memory(const struct ir_list *list, bool in_loop) {
    for (const struct ir_node *node = list->first; node; node = node->next) {
        bool watches = node->opcode == IR_FENCE;
        for (unsigned i = 0; i < ir_opcodes[node->opcode].operand_count; i++)
            watches |= polls_global_memory(node->operands[i]);
        if ((in_loop && watches) ||
            (ir_has(node, IR_NESTS) &&
             (watches_memory(&node->body, in_loop || node->opcode == IR_LOOP) ||
              watches_memory(&node->otherwise, in_loop))))
            return true;
    }
    return false;
}

static void survey_region(struct surveyor *surveyor, const struct ir_list *list,
                          struct weight weight);

static void survey_loop(struct surveyor *surveyor, const struct ir_node *loop,
                        struct weight weight) {
    bool is_divergent = surveyor->shapes.flow[loop->id].is_divergent;
    surveyor->summary->has_loop = true;
    surveyor->summary->has_divergent_loop |= is_divergent;
    if (weight.lanes < heaviest_weight) {
        weight.scalar *= assumed_turns;
        weight.lanes *= assumed_turns * (is_divergent ? divergence_waste : 1);
    }
    weight.diverges = is_divergent;
    survey_region(surveyor, &loop->body, weight);
}

static void survey_list(struct surveyor *surveyor, const struct ir_list *list, struct weight weight,
                        struct region *region) {
    for (const struct ir_node *node = list->first; node; node = node->next) {
        note_features(surveyor, node);
        surveyor->summary->scalar_cost += weight.scalar * scalar_cost(node);
        region->cost += weight.lanes * lane_cost(surveyor, node);
        if (shape_of(&surveyor->shapes, node).is_varying) {
            if (node->opcode != IR_GET)
                region->operations++;
            else if (node->variable->is_carried)
                region->carried_values += ir_type_size(node->type) / 4;
        }
        if (ir_has(node, IR_ACCESSES) && node->access.space == SPACE_GLOBAL)
            region->strided_accesses +=
                shape_of(&surveyor->shapes, node->operands[IR_VARYING_OFFSET]).stride >
                node->access.size;
        if (node->opcode == IR_LOOP) {
            survey_loop(surveyor, node, weight);
        } else if (ir_has(node, IR_NESTS)) {
            survey_list(surveyor, &node->body, weight, region);
            survey_list(surveyor, &node->otherwise, weight, region);
        }
    }
}

static void survey_region(struct surveyor *surveyor, const struct ir_list *list,
                          struct weight weight) {
    struct region region = {0};
    survey_list(surveyor, list, weight, &region);
    surveyor->summary->lane_cost += region.cost;
    if (region.cost <= surveyor->hottest)
        return;
    surveyor->hottest = region.cost;
    surveyor->summary->hot_operations = region.operations;
    surveyor->summary->hot_carried_values = region.carried_values;
    surveyor->summary->hot_strided_accesses = region.strided_accesses;
    surveyor->summary->hot_loop_diverges = weight.diverges;
}

void summarise_kernel(const struct ir_kernel *kernel, struct kernel_summary *summary) {
    *summary = (struct kernel_summary){.is_debugged = kernel->is_debugged};
    struct surveyor surveyor = {estimate_shapes(kernel, false), summary,
                                TABLE(kernel, object_count, bool), 0};
    survey_region(&surveyor, &kernel->body, (struct weight){1, 1, false});
    summary->may_wait = watches_memory(&kernel->body, false);
    find_hazard(kernel, &surveyor.shapes, summary);
}
