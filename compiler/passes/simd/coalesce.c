/* Makes a chunk of work-items run as one, after Karrenberg and Hack, "Whole-Function
 * Vectorization" (2011).
 *
 * Uniform and linear values are computed once, for lane 0. Control that all lanes agree on stays as
 * it is. Where they part, every path is run in turn under a mask, and skipped if the mask is empty,
 * so code never runs with no lane active and may load and store at uniform addresses freely. */
#include "compiler/ir/fold.h"
#include "compiler/passes/passes.h"
#include "compiler/passes/simd/coalescer.h"

/* Up to this many harmless nodes cost less to run than to test for. */
enum { MOST_UNGUARDED = 12 };
enum { DEEPEST_CONDITION = 6 };

static void coalesce_list(struct coalescer *coalescer, const struct ir_list *list);

struct ir_node *all_lanes(struct coalescer *coalescer, struct ir_node *old) {
    struct ir_builder *builder = &coalescer->builder;
    struct shape shape = shape_of(&coalescer->shapes, old);
    struct ir_node *value = new_value(coalescer, old);
    if (shape.is_varying || shape.stride == 0)
        return value;
    struct ir_node *lane = coalescer->lane;
    if (old->type != IR_I32)
        lane = ir_convert(builder, IR_CONVERT_UNSIGNED, IR_I64, lane);
    struct ir_node *steps = ir_immediate(builder, IR_MULTIPLY, lane, (uint64_t)shape.stride);
    return ir_bounded(
        ir_binary(builder, old->type == IR_POINTER ? IR_OFFSET : IR_ADD, value, steps), old->bound);
}

/* Sorts the terms of a chain of && or || into the uniform ones and the others. */
static void gather_conditions(struct coalescer *coalescer, enum ir_opcode opcode,
                              struct ir_node *old, unsigned depth, struct ir_node *joined[2]) {
    bool is_varying = shape_of(&coalescer->shapes, old).is_varying;
    if (is_varying && old->opcode == opcode && depth < DEEPEST_CONDITION) {
        gather_conditions(coalescer, opcode, old->operands[0], depth + 1, joined);
        gather_conditions(coalescer, opcode, old->operands[1], depth + 1, joined);
    } else {
        joined[is_varying] =
            ir_binary(&coalescer->builder, opcode, joined[is_varying], new_value(coalescer, old));
    }
}

static struct ir_node *join_conditions(struct coalescer *coalescer, const struct ir_node *old) {
    struct ir_node *neutral = ir_constant(&coalescer->builder, IR_BOOL, old->opcode == IR_AND);
    struct ir_node *joined[2] = {neutral, neutral};
    gather_conditions(coalescer, old->opcode, old->operands[0], 1, joined);
    gather_conditions(coalescer, old->opcode, old->operands[1], 1, joined);
    return ir_binary(&coalescer->builder, old->opcode, joined[0], joined[1]);
}

static struct ir_node *coalesce_operation(struct coalescer *coalescer, const struct ir_node *old) {
    if (old->opcode == IR_LANE)
        return ir_constant(&coalescer->builder, IR_I32, 0);
    bool is_varying = shape_of(&coalescer->shapes, old).is_varying;
    if (is_varying && old->type == IR_BOOL && (old->opcode == IR_AND || old->opcode == IR_OR))
        return join_conditions(coalescer, old);
    struct ir_node node = *old;
    for (unsigned i = 0; i < ir_opcodes[old->opcode].operand_count; i++)
        node.operands[i] = is_varying ? all_lanes(coalescer, old->operands[i])
                                      : new_value(coalescer, old->operands[i]);
    return ir_bounded(ir_build(&coalescer->builder, &node), old->bound);
}

static void coalesce_set(struct coalescer *coalescer, const struct ir_node *old,
                         const struct ir_list *list) {
    struct ir_builder *builder = &coalescer->builder;
    struct ir_variable *variable = old->variable;
    struct ir_node *value = coalescer->shapes.of_variable[variable->id].is_varying
                                ? all_lanes(coalescer, old->operands[0])
                                : new_value(coalescer, old->operands[0]);
    /* Lanes that stay will set the variable when they leave, so they may take this value too.
     * That often spares computing the mask of those that leave. */
    bool is_set_later =
        list == coalescer->leaving_arm && !coalescer->shapes.has_default[variable->id];
    struct ir_node *mask = is_set_later ? coalescer->mask_before_leaving : coalescer->mask;
    /* Callers come first, and so must know this before they see it set. */
    variable->is_wide = variable->is_result && coalescer->lanes > 1;
    if (coalescer->shapes.needs_mask[old->id])
        value = ir_ternary(builder, IR_SELECT, mask, value, ir_get(builder, variable));
    ir_set(builder, variable, value);
}

static struct ir_node *no_lanes(struct coalescer *coalescer) {
    return ir_constant(&coalescer->builder, IR_BOOL, 0);
}

/* Adds the active lanes to `arrivals`, if there is such a variable. */
static void arrive(struct coalescer *coalescer, struct ir_variable *arrivals) {
    struct ir_builder *builder = &coalescer->builder;
    if (arrivals)
        ir_set(builder, arrivals,
               ir_binary(builder, IR_OR, ir_get(builder, arrivals), coalescer->mask));
}

/* Goes on with the lanes that a construct has not lost. */
static void go_on_with(struct coalescer *coalescer, struct ir_node *mask) {
    struct ir_builder *builder = &coalescer->builder;
    coalescer->mask = mask;
    ir_break_if(builder, ir_unary(builder, IR_NOT, ir_unary(builder, IR_ANY, mask)),
                coalescer->skip);
}

/* Builds `old` into `list`, and adds the lanes that reach its end to `arrivals`. */
static void coalesce_into(struct coalescer *coalescer, const struct ir_list *old,
                          struct ir_list *list, struct ir_variable *arrivals) {
    struct ir_list *outer = coalescer->builder.list;
    struct ir_node *mask = coalescer->mask;
    coalescer->builder.list = list;
    coalesce_list(coalescer, old);
    arrive(coalescer, arrivals);
    coalescer->builder.list = outer;
    coalescer->mask = mask;
}

static bool needs_guard(const struct ir_list *arm) {
    size_t count = 0;
    for (const struct ir_node *node = arm->first; node; node = node->next) {
        bool is_harmless = (can_speculate(node) && !ir_has(node, IR_LIBRARY)) ||
                           node->opcode == IR_SET || node->opcode == IR_BREAK;
        if (!is_harmless || ++count > MOST_UNGUARDED)
            return true;
    }
    return false;
}

/* Runs one arm of a divergent IF for the lanes in `mask`. Returns those that come out of it. */
static struct ir_node *coalesce_arm(struct coalescer *coalescer, const struct ir_list *arm,
                                    struct ir_node *mask, bool loses_lanes) {
    struct ir_builder *builder = &coalescer->builder;
    if (!arm->first)
        return mask;
    struct ir_list *outer = builder->list;
    struct ir_node *outer_mask = coalescer->mask, *outer_skip = coalescer->skip;
    bool loses_all = ir_ends_in_break(arm);
    struct ir_variable *survivors =
        loses_lanes && !loses_all ? ir_define(&coalescer->builder, "mask", no_lanes(coalescer))
                                  : NULL;
    if (needs_guard(arm))
        builder->list = &ir_if(builder, ir_unary(builder, IR_ANY, mask))->body;
    coalescer->mask = mask;
    coalescer->skip = ir_statement(builder, IR_BLOCK);
    coalesce_into(coalescer, arm, &coalescer->skip->body, survivors);
    builder->list = outer;
    coalescer->mask = outer_mask;
    coalescer->skip = outer_skip;
    if (loses_all)
        return no_lanes(coalescer);
    return survivors ? ir_get(builder, survivors) : mask;
}

static void coalesce_masked_if(struct coalescer *coalescer, const struct ir_node *old,
                               struct ir_node *condition) {
    struct ir_builder *builder = &coalescer->builder;
    struct flow flow = coalescer->shapes.flow[old->id];
    struct ir_node *taken = ir_binary(builder, IR_AND, coalescer->mask, condition);
    struct ir_node *others = ir_binary(builder, IR_AND_NOT, coalescer->mask, condition);
    coalescer->leaving_arm =
        ir_ends_in_break(&old->body) && !needs_guard(&old->body) ? &old->body : NULL;
    coalescer->mask_before_leaving = coalescer->mask;
    taken = coalesce_arm(coalescer, &old->body, taken, flow.body_loses_lanes);
    others = coalesce_arm(coalescer, &old->otherwise, others, flow.otherwise_loses_lanes);
    if (flow.body_loses_lanes || flow.otherwise_loses_lanes)
        go_on_with(coalescer, ir_binary(builder, IR_OR, taken, others));
}

static void find_access(struct ir_node *node, void *found) {
    *(bool *)found |= ir_has(node, IR_ACCESSES);
}

/* A test such as `if (i < n)` holds for whole chunks nearly always. If the larger arm touches
 * memory, it gets a copy without masks for those chunks. Returns whether it did. */
static bool add_unmasked_path(struct coalescer *coalescer, const struct ir_node *old,
                              struct ir_node *condition) {
    struct ir_builder *builder = &coalescer->builder;
    struct flow flow = coalescer->shapes.flow[old->id];
    if (!ir_is_value(coalescer->mask, 1) || flow.body_loses_lanes || flow.otherwise_loses_lanes)
        return false;
    size_t body_size = count_nodes(&old->body), otherwise_size = count_nodes(&old->otherwise);
    bool is_body = body_size >= otherwise_size, has_access = false;
    const struct ir_list *arm = is_body ? &old->body : &old->otherwise;
    ir_walk(arm, find_access, &has_access);
    if (!has_access || larger_of(body_size, otherwise_size) > coalescer->copy_budget)
        return false;
    coalescer->copy_budget -= larger_of(body_size, otherwise_size);

    struct ir_node *takes_arm = is_body ? condition : ir_unary(builder, IR_NOT, condition);
    struct ir_node *choice = ir_if(builder, ir_unary(builder, IR_ALL, takes_arm));
    struct ir_list *outer = builder->list;
    coalesce_into(coalescer, arm, &choice->body, NULL);
    builder->list = &choice->otherwise;
    coalesce_masked_if(coalescer, old, condition);
    builder->list = outer;
    return true;
}

static void coalesce_if(struct coalescer *coalescer, const struct ir_node *old) {
    struct flow flow = coalescer->shapes.flow[old->id];
    struct ir_node *condition = new_value(coalescer, old->operands[0]);
    if (flow.is_divergent) {
        if (!add_unmasked_path(coalescer, old, condition))
            coalesce_masked_if(coalescer, old, condition);
        return;
    }
    /* An arm that ends in a break hands no lanes on, so it does not change the mask here. */
    bool changes_mask = (flow.body_loses_lanes && !ir_ends_in_break(&old->body)) ||
                        (flow.otherwise_loses_lanes && !ir_ends_in_break(&old->otherwise));
    struct ir_variable *survivors =
        changes_mask ? ir_define(&coalescer->builder, "mask", no_lanes(coalescer)) : NULL;
    struct ir_node *node = ir_if(&coalescer->builder, condition);
    coalesce_into(coalescer, &old->body, &node->body, survivors);
    coalesce_into(coalescer, &old->otherwise, &node->otherwise, survivors);
    if (survivors)
        coalescer->mask = ir_get(&coalescer->builder, survivors);
}

static void coalesce_block_or_loop(struct coalescer *coalescer, const struct ir_node *old) {
    struct ir_builder *builder = &coalescer->builder;
    struct flow flow = coalescer->shapes.flow[old->id];
    struct ir_list *outer = builder->list;
    struct ir_node *outer_mask = coalescer->mask, *outer_skip = coalescer->skip;
    struct ir_variable *arrivals =
        flow.body_loses_lanes ? ir_define(&coalescer->builder, "mask", no_lanes(coalescer)) : NULL;
    bool shrinks = old->opcode == IR_LOOP && (flow.is_divergent || flow.body_loses_lanes);
    struct ir_variable *running =
        shrinks ? ir_define(&coalescer->builder, "mask", outer_mask) : NULL;

    struct ir_node *node = ir_statement(builder, old->opcode);
    coalescer->values[old->id] = node;
    coalescer->arrivals[old->id] = arrivals;
    if (flow.is_divergent)
        coalescer->skip = node;
    builder->list = &node->body;
    if (running)
        coalescer->mask = ir_get(builder, running);
    coalesce_list(coalescer, &old->body);
    if (running)
        ir_set(builder, running, coalescer->mask);
    if (old->opcode == IR_BLOCK)
        arrive(coalescer, arrivals);

    builder->list = outer;
    coalescer->mask = outer_mask;
    coalescer->skip = outer_skip;
    if (arrivals)
        go_on_with(coalescer, ir_get(builder, arrivals));
}

static void coalesce_break(struct coalescer *coalescer, const struct ir_node *target) {
    arrive(coalescer, coalescer->arrivals[target->id]);
    bool others_wait = coalescer->shapes.flow[target->id].is_divergent;
    ir_break(&coalescer->builder, others_wait ? coalescer->skip : coalescer->values[target->id]);
}

static void coalesce_call(struct coalescer *coalescer, unsigned function) {
    struct ir_builder *builder = &coalescer->builder;
    if (!coalescer->masks[function])
        coalescer->masks[function] = ir_new_static(builder->kernel, IR_BOOL, "mask");
    coalescer->is_masked[function] |= !ir_is_value(coalescer->mask, 1);
    ir_set(builder, coalescer->masks[function], coalescer->mask);
    ir_function(builder, IR_CALL, function);
}

static void coalesce_function(struct coalescer *coalescer, const struct ir_node *old) {
    struct ir_builder *builder = &coalescer->builder;
    builder->list = &ir_function(builder, IR_FUNCTION, old->function)->body;
    coalescer->lane = ir_lane(builder, coalescer->lanes);
    coalescer->mask = coalescer->is_masked[old->function]
                          ? ir_get(builder, coalescer->masks[old->function])
                          : ir_constant(builder, IR_BOOL, 1);
    coalesce_list(coalescer, &old->body);
    builder->list = &builder->kernel->body;
}

static void coalesce_node(struct coalescer *coalescer, const struct ir_node *old,
                          const struct ir_list *list) {
    struct ir_node **value = &coalescer->values[old->id];
    switch (old->opcode) {
    case IR_IF: coalesce_if(coalescer, old); break;
    case IR_BLOCK:
    case IR_LOOP: coalesce_block_or_loop(coalescer, old); break;
    case IR_BREAK: coalesce_break(coalescer, old->target); break;
    case IR_CALL: coalesce_call(coalescer, old->function); break;
    case IR_FUNCTION: coalesce_function(coalescer, old); break;
    case IR_SET: coalesce_set(coalescer, old, list); break;
    case IR_LOAD:
    case IR_STORE:
    case IR_ATOMIC:
    case IR_HOST_CALL: *value = coalesce_access(coalescer, old); break;
    case IR_RESUMABLE:
        *value = coalesce_operation(coalescer, old);
        coalesce_into(coalescer, &old->body, &(*value)->body, NULL);
        break;
    default: *value = coalesce_operation(coalescer, old);
    }
}

static void coalesce_list(struct coalescer *coalescer, const struct ir_list *list) {
    for (const struct ir_node *old = list->first; old; old = old->next) {
        coalescer->builder.position = old->position;
        coalesce_node(coalescer, old, list);
    }
}

void coalesce(struct ir_kernel *kernel, struct pass_context *context) {
    unsigned lanes = context->geometry->lanes;
    struct coalescer coalescer = {
        .builder = {.kernel = kernel, .list = &kernel->body},
        .shapes = find_shapes(kernel, lanes > 1 ? LANES_IN_ROW : ONE_LANE),
        .values = TABLE(kernel, node_count, struct ir_node *),
        .arrivals = TABLE(kernel, node_count, struct ir_variable *),
        .masks = TABLE(kernel, function_count, struct ir_variable *),
        .is_masked = TABLE(kernel, function_count, bool),
        .lanes = lanes,
        .copy_budget = context->copy_budget,
    };
    if (coalescer.shapes.is_guess)
        arena_refuse(kernel->arena, "too many variables to follow");
    struct ir_old_body old = ir_begin_rebuild(kernel);
    coalescer.mask = ir_constant(&coalescer.builder, IR_BOOL, 1);
    coalesce_list(&coalescer, &old.list);
    ir_end_rebuild(kernel, old);
}
