#include "compiler/analysis/summary.h"

#include "compiler/analysis/cost.h"
#include "compiler/ir/operation_kind.h"
#include "compiler/ir/rewrite.h"

#include <math.h>

static const double heaviest_weight = 1e12;

/* How often the code being surveyed runs. */
struct weight {
    double scalar, lanes;
    bool diverges;
};

struct surveyor {
    struct shapes shapes;
    struct kernel_summary *summary;
    bool *is_counted;     /* by object */
    struct weight *calls; /* by function */
    double hottest;
};

/* One loop's own nodes, without those of the loops in it. */
struct region {
    double cost;
    unsigned operations, carried_values, strided_accesses;
};

/* What a profile counts as free, such as an extension, is still an instruction on the host. */
static enum operation_kind kind_of(const struct ir_node *node) {
    enum operation_kind kind;
    bool is_local = node->opcode == IR_ATOMIC && node->access.space == SPACE_LOCAL;
    if (is_local || !ir_operation_kind(node, &kind))
        return ir_has(node, IR_ACCESSES) ? OPERATION_LOCAL_ACCESS : OPERATION_INTEGER;
    return kind;
}

static double cost_alone(const struct ir_node *node) {
    bool is_free = ir_names_variable(node) || node->opcode == IR_BLOCK ||
                   node->opcode == IR_FUNCTION || node->opcode == IR_ADDRESS;
    return is_free ? 0 : scalar_cost(kind_of(node));
}

static double cost_of_access(const struct surveyor *surveyor, const struct ir_node *node) {
    struct shape base = shape_of(&surveyor->shapes, node->operands[IR_BASE]);
    struct shape offset = shape_of(&surveyor->shapes, node->operands[IR_VARYING_OFFSET]);
    /* Alone, a walk enjoys prefetching and whole cache lines. */
    if (node->access.walk)
        return node->access.walk == IR_WALKS_ALONE ? 3 : 0.3;
    if (base.is_varying || offset.is_varying || node->opcode == IR_ATOMIC)
        return access_cost(PATTERN_IRREGULAR);
    bool is_contiguous = node->access.space == SPACE_PRIVATE ||
                         (uint64_t)base.stride + (uint64_t)offset.stride == node->access.size;
    return access_cost(is_contiguous ? PATTERN_CONTIGUOUS : PATTERN_STRIDED);
}

static double cost_in_lanes(const struct surveyor *surveyor, const struct ir_node *node) {
    if (node->opcode == IR_IF && surveyor->shapes.flow[node->id].is_divergent)
        return 0.2;
    if (!shape_of(&surveyor->shapes, node).is_varying || node->opcode == IR_GET)
        return cost_alone(node) / SHARED_BY_LANES;
    enum operation_kind kind = kind_of(node);
    if (ir_has(node, IR_ACCESSES) && kind != OPERATION_ATOMIC)
        return cost_of_access(surveyor, node);
    if (node->type != IR_I64 || kind == OPERATION_ATOMIC)
        return lane_cost(kind);
    bool has_no_instruction = kind == OPERATION_INTEGER_DIVIDE ||
                              node->opcode == IR_MULTIPLY_HIGH ||
                              node->opcode == IR_MULTIPLY_HIGH_UNSIGNED;
    return has_no_instruction ? scalar_cost(kind) + 1 : 2 * lane_cost(kind);
}

static void note_features(struct surveyor *surveyor, const struct ir_node *node) {
    struct kernel_summary *summary = surveyor->summary;
    summary->node_count++;
    summary->has_barrier |= node->opcode == IR_BARRIER;
    summary->uses_local_memory |= ir_has(node, IR_ACCESSES) && node->access.space == SPACE_LOCAL;
    summary->uses_local_memory |=
        node->opcode == IR_ADDRESS &&
        (node->object->kind == IR_LOCAL_VARIABLE || node->object->kind == IR_LOCAL_ARGUMENT);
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

static void survey_region(struct surveyor *surveyor, const struct ir_list *list,
                          struct weight weight);

static void survey_loop(struct surveyor *surveyor, const struct ir_node *loop,
                        struct weight weight) {
    bool is_divergent = surveyor->shapes.flow[loop->id].is_divergent;
    surveyor->summary->has_loop = true;
    surveyor->summary->has_divergent_loop |= is_divergent;
    if (weight.lanes < heaviest_weight) {
        weight.scalar *= ASSUMED_ITERATIONS;
        weight.lanes *= ASSUMED_ITERATIONS * (is_divergent ? DIVERGENCE_WASTE : 1);
    }
    weight.diverges = is_divergent;
    survey_region(surveyor, &loop->body, weight);
}

static void survey_list(struct surveyor *surveyor, const struct ir_list *list, struct weight weight,
                        struct region *region) {
    for (const struct ir_node *node = list->first; node; node = node->next) {
        note_features(surveyor, node);
        surveyor->summary->scalar_cost += weight.scalar * cost_alone(node);
        region->cost += weight.lanes * cost_in_lanes(surveyor, node);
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
        struct weight *calls = &surveyor->calls[node->function];
        if (node->opcode == IR_CALL) {
            calls->scalar = fmin(calls->scalar + weight.scalar, heaviest_weight);
            calls->lanes = fmin(calls->lanes + weight.lanes, heaviest_weight);
        } else if (node->opcode == IR_FUNCTION) {
            survey_region(surveyor, &node->body, node->function ? *calls : weight);
        } else if (node->opcode == IR_LOOP) {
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

struct kernel_summary summarise_kernel(const struct ir_kernel *kernel) {
    struct kernel_summary summary = {0};
    struct surveyor surveyor = {find_shapes(kernel, LANES_IN_ROW), &summary,
                                TABLE(kernel, object_count, bool),
                                TABLE(kernel, function_count, struct weight), 0};
    survey_region(&surveyor, &kernel->body, (struct weight){1, 1, false});
    find_hazards(kernel, &surveyor.shapes, &summary);
    return summary;
}
