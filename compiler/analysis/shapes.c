/* Starts from "nothing diverges" and repeats until no fact changes. Variables are the only cycles,
 * and since simplify gave each join its own, a variable is varying just when its values are, or
 * when lanes set it at different times. */
#include "compiler/analysis/shapes.h"

#include "compiler/analysis/fixed_point.h"
#include "compiler/ir/fold.h"

/* Times the most lanes, this stays far from wrapping. */
enum { LARGEST_EXTENDED_STRIDE = 1 << 20 };

struct analysis {
    struct shapes shapes;
    const struct ir_kernel *kernel;
    enum lane_layout layout;
    bool has_changed;
    bool *is_set;             /* by variable */
    unsigned *declared_depth; /* by variable */
    unsigned *inner_depth;    /* by BLOCK or LOOP */
    unsigned *nesting;        /* by BLOCK or LOOP */
    unsigned depth;           /* how many divergent constructs enclose this point */
};

static const struct shape varying = {.is_varying = true};

static struct shape linear(enum ir_type type, uint64_t stride) {
    return (struct shape){.stride = type == IR_I32 ? (int32_t)stride : (int64_t)stride};
}

static struct shape converted(const struct ir_node *node, int64_t stride) {
    const struct ir_node *source = node->operands[0];
    if (ir_is_float(node->type))
        return varying;
    bool may_wrap = !ir_is_non_negative(source) || stride > LARGEST_EXTENDED_STRIDE ||
                    stride < -LARGEST_EXTENDED_STRIDE;
    bool widens = ir_type_size(node->type) > ir_type_size(source->type);
    return widens && may_wrap ? varying : linear(node->type, (uint64_t)stride);
}

struct shape combine_shapes(const struct ir_node *node,
                            const struct shape operands[IR_MAX_OPERANDS]) {
    bool has_stride = false;
    for (unsigned i = 0; i < IR_MAX_OPERANDS; i++) {
        if (operands[i].is_varying)
            return varying;
        has_stride |= operands[i].stride != 0;
    }
    if (!has_stride)
        return (struct shape){0};
    uint64_t a = (uint64_t)operands[0].stride, b = (uint64_t)operands[1].stride;
    uint64_t c = (uint64_t)operands[2].stride;
    if (ir_has_immediate(node, IR_MULTIPLY))
        return linear(node->type, a * node->operands[1]->bits);
    if (ir_has_immediate(node, IR_SHIFT_LEFT))
        return linear(node->type, a << node->operands[1]->bits);
    switch (node->opcode) {
    case IR_ADD:
    case IR_OFFSET: return linear(node->type, a + b);
    case IR_SUBTRACT: return linear(node->type, a - b);
    case IR_NEGATE:
    case IR_NOT: return linear(node->type, 0 - a);
    case IR_SELECT: return b == c ? linear(node->type, b) : varying;
    case IR_CONVERT:
    case IR_CONVERT_UNSIGNED:
    case IR_REINTERPRET: return converted(node, (int64_t)a);
    default: return varying;
    }
}

static struct shape derive_shape(const struct analysis *analysis, const struct ir_node *node) {
    const struct shapes *shapes = &analysis->shapes;
    if (node->opcode == IR_GET)
        return shapes->of_variable[node->variable->id];
    if (node->opcode == IR_LANE)
        return linear(IR_I32, 1);
    if (node->opcode == IR_QUERY && node->query.kind <= IR_LOCAL_ID &&
        analysis->layout == LANES_ACROSS_ROWS)
        return varying;
    if (node->opcode == IR_QUERY)
        return linear(IR_I64, node->query.kind <= IR_LOCAL_ID && node->query.dimension == 0);
    if (private_object(node))
        return linear(IR_POINTER, 4);
    if (node->opcode == IR_ATOMIC || node->opcode == IR_HOST_CALL)
        return varying;
    struct shape operands[IR_MAX_OPERANDS] = {{0}};
    for (unsigned i = 0; i < ir_opcodes[node->opcode].operand_count; i++)
        operands[i] = shape_of(shapes, node->operands[i]);
    return combine_shapes(node, operands);
}

static void analyse_declare(struct analysis *analysis, const struct ir_variable *variable) {
    analysis->declared_depth[variable->id] = analysis->depth;
    analysis->shapes.has_default[variable->id] = false;
    /* A result is read before its function is reached, and would cost another walk. */
    if (variable->is_result)
        analysis->shapes.of_variable[variable->id] = varying;
}

static void analyse_set(struct analysis *analysis, const struct ir_node *set) {
    uint32_t id = set->variable->id;
    struct shape *shape = &analysis->shapes.of_variable[id];
    struct shape value = shape_of(&analysis->shapes, set->operands[0]);
    /* Lanes that have left a loop never read what it carries. */
    bool needs_mask = !set->variable->is_carried && !set->variable->is_static &&
                      analysis->depth > analysis->declared_depth[id];
    analysis->shapes.needs_mask[set->id] = needs_mask;
    analysis->shapes.has_default[id] |= !needs_mask;
    if (shape->is_varying)
        return;
    if (needs_mask || value.is_varying || (analysis->is_set[id] && value.stride != shape->stride)) {
        *shape = varying;
        analysis->has_changed |= analysis->is_set[id];
    } else {
        *shape = value;
    }
    analysis->is_set[id] = true;
}

/* Returns the nesting of the outermost construct that lanes are switched off to. */
static unsigned analyse_list(struct analysis *analysis, const struct ir_list *list,
                             unsigned nesting);

static unsigned analyse_construct(struct analysis *analysis, const struct ir_node *node,
                                  unsigned nesting) {
    struct flow *flow = &analysis->shapes.flow[node->id];
    if (node->opcode == IR_IF)
        flow->is_divergent = !is_uniform(shape_of(&analysis->shapes, node->operands[0]));
    unsigned outer_depth = analysis->depth;
    analysis->depth += flow->is_divergent;
    analysis->inner_depth[node->id] = analysis->depth;
    analysis->nesting[node->id] = nesting;
    unsigned from_body = analyse_list(analysis, &node->body, nesting + 1);
    unsigned from_otherwise = analyse_list(analysis, &node->otherwise, nesting + 1);
    analysis->depth = outer_depth;
    flow->body_loses_lanes = from_body < nesting;
    flow->otherwise_loses_lanes = from_otherwise < nesting;
    return (unsigned)smaller_of(from_body, from_otherwise);
}

static unsigned analyse_break(struct analysis *analysis, const struct ir_node *target) {
    struct flow *flow = &analysis->shapes.flow[target->id];
    if (!flow->is_divergent && analysis->depth > analysis->inner_depth[target->id])
        flow->is_divergent = analysis->has_changed = true;
    return flow->is_divergent ? analysis->nesting[target->id] : UINT32_MAX;
}

static unsigned analyse_list(struct analysis *analysis, const struct ir_list *list,
                             unsigned nesting) {
    uint64_t outermost = UINT32_MAX;
    for (const struct ir_node *node = list->first; node; node = node->next) {
        if (ir_has(node, IR_NESTS))
            outermost = smaller_of(outermost, analyse_construct(analysis, node, nesting));
        else if (node->opcode == IR_BREAK)
            outermost = smaller_of(outermost, analyse_break(analysis, node->target));
        else if (node->opcode == IR_SET)
            analyse_set(analysis, node);
        else if (node->opcode == IR_DECLARE && node->variable)
            analyse_declare(analysis, node->variable);
        else
            analysis->shapes.of_node[node->id] = derive_shape(analysis, node);
    }
    return (unsigned)outermost;
}

static void walk(void *state) {
    struct analysis *analysis = state;
    analyse_list(analysis, &analysis->kernel->body, 0);
}

struct shapes find_shapes(const struct ir_kernel *kernel, enum lane_layout layout) {
    struct analysis analysis = {
        .shapes = {TABLE(kernel, node_count, struct shape),
                   TABLE(kernel, variable_count, struct shape),
                   TABLE(kernel, node_count, struct flow), TABLE(kernel, node_count, bool),
                   TABLE(kernel, variable_count, bool), false},
        .kernel = kernel,
        .layout = layout,
        .is_set = TABLE(kernel, variable_count, bool),
        .declared_depth = TABLE(kernel, variable_count, unsigned),
        .inner_depth = TABLE(kernel, node_count, unsigned),
        .nesting = TABLE(kernel, node_count, unsigned),
    };
    analysis.shapes.is_guess =
        layout != ONE_LANE && !reach_fixed_point(kernel, walk, &analysis, &analysis.has_changed);
    return analysis.shapes;
}
