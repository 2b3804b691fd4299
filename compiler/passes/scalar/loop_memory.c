/* Scalar promotion. A place in memory that a loop keeps coming back to, such as that of a sum, is
 * loaded before the loop, lives in a variable, and is stored after it.
 *
 * Both happen only if the first iteration would have made such an access anyway. Only loops that
 * count are taken, since others may be waiting for another work-item to write. */
#include "compiler/analysis/affine.h"
#include "compiler/analysis/loops.h"
#include "compiler/passes/passes.h"

enum { MOST_PLACES = 16, LARGEST_LOOP = 1000 };

struct place {
    struct ir_node access; /* a copy of the first */
    struct ir_variable *variable;
    bool is_stored, is_refused; /* the first means in every iteration */
};

struct plan {
    struct place places[MOST_PLACES];
    unsigned count;
    const struct ir_node *test; /* the IF that ends the loop */
};

struct promoter {
    struct ir_kernel *kernel;
    struct loops loops;
    struct plan **plans;     /* by loop */
    struct place **place_of; /* by access */
    struct ir_node **copies;
    struct plan *current;
    bool has_plans;
};

static bool is_plain_access(const struct ir_node *node) {
    return (node->opcode == IR_LOAD || node->opcode == IR_STORE) && !node->access.is_volatile;
}

static enum ir_type type_of(const struct ir_node *access) {
    return access->opcode == IR_LOAD ? access->type : access->operands[IR_VALUE]->type;
}

static bool is_at(const struct place *place, const struct ir_node *node) {
    int32_t distance;
    return is_plain_access(node) && type_of(node) == type_of(&place->access) &&
           node->access.size == place->access.access.size &&
           find_distance(&place->access, node, &distance) && distance == 0;
}

static bool may_overlap(const struct ir_node *a, const struct ir_node *b) {
    int32_t distance;
    return regions_of(a) & regions_of(b) &&
           (!find_distance(a, b, &distance) ||
            (distance > -b->access.size && distance < a->access.size));
}

/* Takes an access that the first iteration is sure to make. */
static void add_place(struct plan *plan, const struct ir_node *loop, const struct ir_node *node) {
    const struct ir_node *offset = node->operands[IR_VARYING_OFFSET];
    if (!is_plain_access(node) || node->access.size < 4 || node->access.space == SPACE_PRIVATE ||
        can_speculate(node) || !is_invariant(loop, node->operands[IR_BASE]) ||
        (offset && !is_invariant(loop, offset)))
        return;
    struct place *place = plan->places;
    while (place < plan->places + plan->count && !is_at(place, node))
        place++;
    if (place == plan->places + MOST_PLACES)
        return;
    if (place == plan->places + plan->count)
        plan->places[plan->count++].access = *node;
    place->is_stored |= node->opcode == IR_STORE;
}

/* Loads are only in the way of a place that is stored. */
static void check_access(struct ir_node *node, void *state) {
    struct plan *plan = ((struct promoter *)state)->current;
    for (struct place *place = plan->places;
         ir_has(node, IR_ACCESSES) && place < plan->places + plan->count; place++) {
        bool is_store = node->opcode == IR_STORE;
        if (is_at(place, node))
            place->is_refused |= is_store && !place->is_stored;
        else if (is_store || place->is_stored)
            place->is_refused |= may_overlap(&place->access, node);
    }
}

static void assign_access(struct ir_node *node, void *state) {
    struct promoter *promoter = state;
    struct plan *plan = promoter->current;
    for (struct place *place = plan->places; place < plan->places + plan->count; place++)
        if (place->variable && is_at(place, node))
            promoter->place_of[node->id] = place;
}

static void note_other_effect(struct ir_node *node, void *is_found) {
    *(bool *)is_found |= ir_has(node, IR_EFFECT) && !is_plain_access(node);
}

static void plan_loop(struct ir_node *loop, void *state) {
    struct promoter *promoter = state;
    const struct loops *loops = &promoter->loops;
    const struct contents *contents = loops->contents[loop->id];
    if (loop->opcode != IR_LOOP || contents->has_loop || contents->size > LARGEST_LOOP ||
        contents->exits != contents->own_exits)
        return;
    const struct ir_node *test = loop->body.first;
    while (test && (ir_has(test, IR_PURE) || test->opcode == IR_GET))
        test = test->next;
    bool has_other_effect = false;
    ir_walk(&loop->body, note_other_effect, &has_other_effect);
    if (!test || has_other_effect || !is_counting_exit(loops, loop, test) || test->otherwise.first)
        return;
    struct plan *plan = promoter->current = ARENA_NEW(promoter->kernel->scratch, struct plan);
    plan->test = test;
    for (const struct ir_node *node = test->next;
         node && !(ir_has(node, IR_NESTS) && loops->contents[node->id]->exits); node = node->next)
        add_place(plan, loop, node);
    ir_walk(&loop->body, check_access, promoter);
    for (struct place *place = plan->places; place < plan->places + plan->count; place++) {
        if (place->is_refused)
            continue;
        place->variable = ir_new_variable(promoter->kernel, type_of(&place->access), "kept");
        promoter->plans[loop->id] = plan;
        promoter->has_plans = true;
    }
    ir_walk(&loop->body, assign_access, promoter);
}

/* What a pure node of the loop is in the first iteration. */
static struct ir_node *first_value(struct promoter *promoter, struct ir_builder *builder,
                                   const struct ir_node *loop, struct ir_node *node) {
    if (!node || ir_is_constant(node) || node->id < loop->id)
        return node;
    if (!promoter->copies[node->id]) {
        struct ir_node copy = *node;
        for (unsigned i = 0; i < IR_MAX_OPERANDS; i++)
            copy.operands[i] = first_value(promoter, builder, loop, node->operands[i]);
        promoter->copies[node->id] = ir_build(builder, &copy);
    }
    return promoter->copies[node->id];
}

static void transfer(struct ir_builder builder, struct ir_node *runs, const struct plan *plan,
                     enum ir_opcode opcode) {
    builder.list = &ir_if(&builder, runs)->body;
    for (const struct place *place = plan->places; place < plan->places + plan->count; place++) {
        if (!place->variable || (opcode == IR_STORE && !place->is_stored))
            continue;
        struct ir_node access = place->access;
        access.opcode = opcode;
        access.type = opcode == IR_LOAD ? place->variable->type : IR_VOID;
        access.bound = ir_all_ones(place->variable->type);
        access.operands[IR_VALUE] = opcode == IR_LOAD ? NULL : ir_get(&builder, place->variable);
        struct ir_node *value = ir_build(&builder, &access);
        if (opcode == IR_LOAD)
            ir_set(&builder, place->variable, value);
    }
}

static void surround(struct promoter *promoter, struct ir_builder *builder, struct ir_node *loop,
                     struct plan *plan) {
    for (struct place *place = plan->places; place < plan->places + plan->count; place++) {
        if (!place->variable)
            continue;
        struct ir_node **operands = place->access.operands;
        operands[IR_BASE] = first_value(promoter, builder, loop, operands[IR_BASE]);
        operands[IR_VARYING_OFFSET] =
            first_value(promoter, builder, loop, operands[IR_VARYING_OFFSET]);
        ir_declare(builder, place->variable);
        ir_set(builder, place->variable, ir_constant(builder, place->variable->type, 0));
    }
    struct ir_node *runs =
        ir_unary(builder, IR_NOT, first_value(promoter, builder, loop, plan->test->operands[0]));
    transfer(*builder, runs, plan, IR_LOAD);
    ir_append(builder->list, loop);
    transfer(*builder, runs, plan, IR_STORE);
}

static struct ir_node *use_variables(struct ir_builder *builder, struct ir_node *node,
                                     void *state) {
    struct promoter *promoter = state;
    const struct place *place = promoter->place_of[node->id];
    if (place && node->opcode == IR_LOAD)
        return ir_get(builder, place->variable);
    if (place)
        ir_set(builder, place->variable, node->operands[IR_VALUE]);
    else if (promoter->plans[node->id])
        surround(promoter, builder, node, promoter->plans[node->id]);
    else
        return node;
    return NULL;
}

void promote_loop_memory(struct ir_kernel *kernel, struct pass_context *context) {
    struct promoter promoter = {kernel, find_loops(kernel),
                                TABLE(kernel, node_count, struct plan *),
                                TABLE(kernel, node_count, struct place *),
                                .copies = TABLE(kernel, node_count, struct ir_node *)};
    ir_walk(&kernel->body, plan_loop, &promoter);
    if (!promoter.has_plans)
        return;
    rewrite_list(kernel, &kernel->body, use_variables, &promoter);
    simplify(kernel, context);
}
