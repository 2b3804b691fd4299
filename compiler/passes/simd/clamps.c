/* An index that is clamped to the edge of an image or array is varying, so its load is a gather.
 * Yet only chunks at the edge are clamped at all. This tests a chunk's first and last lanes, once
 * for all of them, and gives the other chunks a load at the index as it was, which is linear. */
#include "compiler/analysis/affine.h"
#include "compiler/analysis/shapes.h"
#include "compiler/ir/fold.h"
#include "compiler/passes/passes.h"

enum { MOST_LIMITS = 3, LARGEST_STEP = 1 << 15 };
enum { WINDOW = 96 }; /* nodes to look ahead */

/* A linear value inside minima and maxima with uniform ones. */
struct clamp {
    struct ir_node *index;
    int64_t step;
    struct limit {
        enum ir_opcode opcode;
        struct ir_node *value;
    } limits[MOST_LIMITS]; /* the outermost first */
    unsigned limit_count;
    uint32_t factor; /* in the offset */
};

/* Loads of one record share a test, so that they can still be joined. */
struct group {
    struct clamp clamp;
    struct affine rest; /* of the first load's offset */
    unsigned count;
    struct member {
        const struct ir_node *load;
        int32_t distance;
        struct ir_variable *result;
    } members[IR_MOST_FIELDS];
};

struct unclamper {
    struct arena *arena;
    struct shapes shapes;
    struct group **groups; /* by load */
    unsigned lanes;
    bool has_groups;
};

static bool find_clamp(const struct shapes *shapes, struct term term, struct clamp *clamp) {
    *clamp = (struct clamp){term.value, .factor = term.factor};
    while (shape_of(shapes, clamp->index).is_varying) {
        struct ir_node *node = clamp->index;
        if ((node->opcode != IR_MINIMUM && node->opcode != IR_MAXIMUM) ||
            clamp->limit_count == MOST_LIMITS)
            return false;
        unsigned inner = is_uniform(shape_of(shapes, node->operands[0]));
        if (!is_uniform(shape_of(shapes, node->operands[!inner])))
            return false;
        clamp->limits[clamp->limit_count++] = (struct limit){node->opcode, node->operands[!inner]};
        clamp->index = node->operands[inner];
    }
    clamp->step = shape_of(shapes, clamp->index).stride;
    return clamp->step > -LARGEST_STEP && clamp->step < LARGEST_STEP;
}

/* Whether a clamp is all that makes the offset varying. */
static bool split_offset(const struct shapes *shapes, struct ir_node *offset, struct group *group) {
    struct affine *rest = &group->rest;
    unsigned varying = 0;
    *rest = affine_of(offset);
    for (struct term *term = rest->terms; term < rest->terms + rest->term_count; term++) {
        if (!shape_of(shapes, term->value).is_varying)
            continue;
        if (++varying > 1 || !find_clamp(shapes, *term, &group->clamp))
            return false;
        term->factor = 0;
    }
    return varying == 1;
}

static bool is_candidate(const struct unclamper *unclamper, const struct ir_node *node) {
    return node->opcode == IR_LOAD && !node->access.is_volatile && !unclamper->groups[node->id] &&
           is_uniform(shape_of(&unclamper->shapes, node->operands[IR_BASE])) &&
           shape_of(&unclamper->shapes, node->operands[IR_VARYING_OFFSET]).is_varying;
}

static void form_group(struct ir_node *first, void *state) {
    struct unclamper *unclamper = state;
    struct group found = {0};
    if (!is_candidate(unclamper, first) ||
        !split_offset(&unclamper->shapes, first->operands[IR_VARYING_OFFSET], &found))
        return;
    struct group *group = ARENA_NEW(unclamper->arena, struct group);
    *group = found;
    unclamper->has_groups = true;
    struct ir_node *node = first;
    for (unsigned i = 0; node && i < WINDOW && group->count < IR_MOST_FIELDS; i++) {
        int32_t distance;
        if (ir_has(node, IR_EFFECT | IR_NESTS))
            break;
        if (is_candidate(unclamper, node) && node->operands[IR_BASE] == first->operands[IR_BASE] &&
            find_distance(first, node, &distance)) {
            group->members[group->count++] = (struct member){node, distance, NULL};
            unclamper->groups[node->id] = group;
        }
        node = node->next;
    }
}

/* Whether no lane is clamped. It is uniform, as the lane's own step is taken out of the index. */
static struct ir_node *is_interior(struct ir_builder *builder, const struct clamp *clamp,
                                   unsigned lanes) {
    int64_t step = clamp->step;
    struct ir_node *steps =
        ir_immediate(builder, IR_MULTIPLY, ir_lane(builder, lanes), (uint64_t)step);
    struct ir_node *first = ir_binary(builder, IR_SUBTRACT, clamp->index, steps);
    struct ir_node *last = ir_immediate(builder, IR_ADD, first, (uint64_t)step * (lanes - 1));
    struct ir_node *lowest = step > 0 ? first : last, *highest = step > 0 ? last : first;
    struct ir_node *holds = ir_binary(builder, IR_LESS_EQUAL, lowest, highest); /* or it wraps */
    for (unsigned i = 0; i < clamp->limit_count; i++)
        holds = ir_binary(builder, IR_AND, holds,
                          clamp->limits[i].opcode == IR_MINIMUM
                              ? ir_binary(builder, IR_LESS_EQUAL, highest, clamp->limits[i].value)
                              : ir_binary(builder, IR_LESS_EQUAL, clamp->limits[i].value, lowest));
    return holds;
}

static void load_at(struct ir_builder *builder, const struct group *group, struct ir_node *index) {
    struct ir_node *offset = ir_immediate(builder, IR_MULTIPLY, index, group->clamp.factor);
    for (unsigned i = 0; i < group->rest.term_count; i++) {
        struct term term = group->rest.terms[i];
        offset = ir_binary(builder, IR_ADD, offset,
                           ir_immediate(builder, IR_MULTIPLY, term.value, term.factor));
    }
    for (unsigned i = 0; i < group->count; i++) {
        struct ir_node load = *group->members[i].load;
        load.operands[IR_VARYING_OFFSET] = ir_immediate(
            builder, IR_ADD, offset, group->rest.constant + (uint32_t)group->members[i].distance);
        ir_set(builder, group->members[i].result, ir_build(builder, &load));
    }
}

static void build_choice(struct ir_builder *builder, struct group *group, unsigned lanes) {
    const struct clamp *clamp = &group->clamp;
    struct ir_node *condition = is_interior(builder, clamp, lanes);
    for (struct member *member = group->members; member < group->members + group->count; member++) {
        member->result = ir_new_variable(builder->kernel, member->load->type, NULL);
        ir_declare(builder, member->result);
    }
    struct ir_node *choice = ir_if(builder, condition), *clamped = clamp->index;
    struct ir_builder arm = *builder;
    arm.list = &choice->body;
    load_at(&arm, group, clamp->index);
    arm.list = &choice->otherwise;
    for (unsigned i = clamp->limit_count; i-- > 0;)
        clamped = ir_binary(&arm, clamp->limits[i].opcode, clamped, clamp->limits[i].value);
    load_at(&arm, group, clamped);
}

/* Groups refer only to values that are not varying, and so to none that this replaces. */
static struct ir_node *replace_load(struct ir_builder *builder, struct ir_node *node, void *state) {
    const struct unclamper *unclamper = state;
    struct group *group = unclamper->groups[node->id];
    if (!group)
        return node;
    const struct member *member = group->members;
    if (member->load == node)
        build_choice(builder, group, unclamper->lanes);
    while (member->load != node)
        member++;
    return ir_get(builder, member->result);
}

void skip_clamps(struct ir_kernel *kernel, struct pass_context *context) {
    unsigned lanes = context->geometry->lanes;
    if (lanes == 1 ||
        !(contains_opcode(&kernel->body, IR_MINIMUM) || contains_opcode(&kernel->body, IR_MAXIMUM)))
        return;
    struct unclamper unclamper = {kernel->scratch, find_shapes(kernel, LANES_IN_ROW),
                                  TABLE(kernel, node_count, struct group *), lanes, false};
    if (!unclamper.shapes.is_guess)
        ir_walk(&kernel->body, form_group, &unclamper);
    if (!unclamper.has_groups)
        return;
    rewrite_list(kernel, &kernel->body, replace_load, &unclamper);
    remove_dead_code(kernel);
}
