/* Three patterns work when work-items run one after another, and not in lockstep:
 *
 * - Waiting. A lane that takes a lock cannot leave the loop in which its neighbours wait for it.
 * - Reading what a neighbour writes, with no barrier between. That is a data race, but programs
 *   tried only on a serial platform have it, and one that is plain to see costs nothing to keep.
 * - Meeting at barriers by different paths: in different turns of a loop, or at different ones.
 */
#include "compiler/passes/hazards.h"

#include "compiler/ir/fold.h"
#include "compiler/passes/rewrite.h"
#include "compiler/passes/roots.h"

enum { RECENT_ACCESSES = 32, LONGEST_AFFINE_CHAIN = 16, NEIGHBOURHOOD = 8 };

struct finder {
    const struct shapes *shapes;
    struct kernel_summary *summary;
    bool *node_is_shared, *variable_is_shared; /* it depends on an atomic or a volatile load */
    struct roots roots;
    bool *object_is_shared;        /* such a value is stored in it */
    unsigned shared_spaces;        /* a bit for each space where one is stored in some object */
    unsigned widely_shared_spaces; /* likewise, through a pointer that has no root */
    bool has_changed;
};

static void report(struct finder *finder, const struct ir_node *node, const char *hazard) {
    if (finder->summary->hazard)
        return;
    finder->summary->hazard = hazard;
    finder->summary->hazard_line = node->position.line;
}

static bool is_shared(const struct finder *finder, const struct ir_node *node) {
    return node && !ir_is_constant(node) && finder->node_is_shared[node->id];
}

static bool reads_shared_state(const struct ir_node *node, bool is_fenced) {
    return node->opcode == IR_ATOMIC ||
           (node->opcode == IR_LOAD && (node->access.is_volatile || is_fenced) &&
            (node->access.space == SPACE_GLOBAL || node->access.space == SPACE_LOCAL));
}

/* Notes a store of a shared value, and says whether a load may see one. */
static bool trace_memory(struct finder *finder, const struct ir_node *access, bool is_shared) {
    const struct ir_object *root = root_of(&finder->roots, access->operands[IR_BASE]).object;
    unsigned space = 1U << access->access.space;
    bool is_known =
        (finder->widely_shared_spaces & space) || (root && finder->object_is_shared[root->id]);
    if (access->opcode == IR_LOAD)
        return is_known || (!root && (finder->shared_spaces & space));
    if (is_shared && !is_known) {
        finder->has_changed = true;
        finder->shared_spaces |= space;
        if (root)
            finder->object_is_shared[root->id] = true;
        else
            finder->widely_shared_spaces |= space;
    }
    return false;
}

/* What a stretch of code does that bears on waiting. */
struct behaviour {
    bool polls, breaks_on_shared_state, has_barrier;
};

/* A fence makes a loop load again, so with one a plain load serves for waiting too. */
static bool has_own_fence(const struct ir_list *list) {
    for (const struct ir_node *node = list->first; node; node = node->next)
        if (node->opcode == IR_FENCE ||
            (ir_has(node, IR_NESTS) && node->opcode != IR_LOOP &&
             (has_own_fence(&node->body) || has_own_fence(&node->otherwise))))
            return true;
    return false;
}

static void trace_list(struct finder *finder, const struct ir_list *list, bool under_shared,
                       bool is_fenced, struct behaviour *behaviour) {
    for (const struct ir_node *node = list->first; node; node = node->next) {
        bool polls = reads_shared_state(node, is_fenced);
        bool shared =
            polls || (node->opcode == IR_GET && finder->variable_is_shared[node->variable->id]);
        for (unsigned i = 0; i < ir_opcodes[node->opcode].operand_count; i++)
            shared |= is_shared(finder, node->operands[i]);
        if (ir_has(node, IR_ACCESSES))
            shared |= trace_memory(finder, node, shared || under_shared);
        finder->node_is_shared[node->id] = shared;
        if (node->opcode == IR_SET && (shared || under_shared) &&
            !finder->variable_is_shared[node->variable->id])
            finder->variable_is_shared[node->variable->id] = finder->has_changed = true;
        behaviour->polls |= polls;
        behaviour->has_barrier |= node->opcode == IR_BARRIER;
        behaviour->breaks_on_shared_state |= node->opcode == IR_BREAK && under_shared;
        if (!ir_has(node, IR_NESTS))
            continue;
        struct behaviour inner = {0};
        bool decides = node->opcode != IR_LOOP && (under_shared || shared);
        bool fenced = node->opcode == IR_LOOP ? has_own_fence(&node->body) : is_fenced;
        trace_list(finder, &node->body, decides, fenced, &inner);
        trace_list(finder, &node->otherwise, decides, fenced, &inner);
        if (node->opcode == IR_LOOP && inner.polls && inner.breaks_on_shared_state &&
            !inner.has_barrier)
            report(finder, node, "a work-item may wait for another through atomics or volatile");
        behaviour->polls |= inner.polls;
        behaviour->has_barrier |= inner.has_barrier;
        behaviour->breaks_on_shared_state |= inner.breaks_on_shared_state;
    }
}

/* An offset as value * factor + constant. */
struct affine {
    const struct ir_node *value;
    uint32_t factor, constant;
};

static struct affine as_affine(const struct ir_node *node) {
    struct affine affine = {.factor = 1};
    for (unsigned i = 0; i < LONGEST_AFFINE_CHAIN; i++, node = node->operands[0]) {
        if (ir_has_immediate(node, IR_ADD))
            affine.constant += affine.factor * (uint32_t)node->operands[1]->bits;
        else if (ir_has_immediate(node, IR_MULTIPLY))
            affine.factor *= (uint32_t)node->operands[1]->bits;
        else if (ir_has_immediate(node, IR_SHIFT_LEFT))
            affine.factor <<= node->operands[1]->bits;
        else
            break;
    }
    affine.value = node;
    return affine;
}

/* Whether every lane loads the very element that one less than `reach` lanes away stores. */
static bool meet(const struct finder *finder, const struct ir_node *a, const struct ir_node *b,
                 int64_t reach) {
    const struct ir_node *first = a->operands[IR_VARYING_OFFSET];
    const struct ir_node *second = b->operands[IR_VARYING_OFFSET];
    if (a->opcode == b->opcode || a->operands[IR_BASE] != b->operands[IR_BASE])
        return false;
    struct shape shape = shape_of(finder->shapes, first);
    if (shape.is_varying || shape.stride == 0)
        return false;
    struct affine x = as_affine(first), y = as_affine(second);
    int64_t distance = (int32_t)(x.constant - y.constant), lanes = distance / shape.stride;
    return x.value == y.value && x.factor == y.factor && distance % shape.stride == 0 &&
           lanes != 0 && lanes > -reach && lanes < reach;
}

/* How many neighbours may take an arm of an IF together. An equality may well keep them all apart,
 * and `id < 4` keeps a step of a tree reduction apart from the lanes whose elements it reads. */
static int64_t reach_in_arm(const struct ir_node *node, bool is_taken, int64_t reach) {
    if (node->opcode != IR_IF)
        return reach;
    const struct ir_node *test = node->operands[0];
    if (test->opcode == IR_NOT) {
        test = test->operands[0];
        is_taken = !is_taken;
    }
    if (test->opcode == IR_EQUAL)
        return 1;
    if (test->opcode != IR_LESS && test->opcode != IR_LESS_UNSIGNED)
        return reach;
    const struct ir_node *bound = test->operands[is_taken ? 1 : 0];
    bool narrows = ir_is_constant(bound) && bound->bits < (uint64_t)reach;
    return narrows ? (int64_t)bound->bits + !is_taken : reach;
}

static void compare_accesses(struct finder *finder, const struct ir_list *list, int64_t reach) {
    const struct ir_node *recent[RECENT_ACCESSES];
    size_t count = 0;
    for (const struct ir_node *node = list->first; node; node = node->next) {
        if (ir_has(node, IR_NESTS)) {
            compare_accesses(finder, &node->body, reach_in_arm(node, true, reach));
            compare_accesses(finder, &node->otherwise, reach_in_arm(node, false, reach));
        }
        if (node->opcode == IR_BARRIER || ir_has(node, IR_NESTS))
            count = 0;
        if ((node->opcode != IR_LOAD && node->opcode != IR_STORE) ||
            node->access.space == SPACE_PRIVATE || !node->operands[IR_VARYING_OFFSET])
            continue;
        for (size_t i = 0; i < smaller_of(count, RECENT_ACCESSES); i++)
            if (meet(finder, recent[i], node, reach))
                report(finder, node,
                       "a work-item reads what another writes, with no barrier between");
        recent[count++ % RECENT_ACCESSES] = node;
    }
}

/* Lanes that skip a barrier wait at the end of their construct, and so cannot meet the others at
 * another barrier, or at the same one in a later turn. */
struct barriers {
    const struct ir_node *any, *skippable;
    const struct ir_node *hazard; /* one that can be skipped twice, or after another */
};

static struct barriers find_barriers(const struct shapes *shapes, const struct ir_list *list);

static struct barriers in_sequence(struct barriers a, struct barriers b) {
    const struct ir_node *hazard = a.hazard ? a.hazard : b.hazard;
    return (struct barriers){a.any ? a.any : b.any, a.skippable ? a.skippable : b.skippable,
                             !hazard && a.skippable ? b.skippable : hazard};
}

static struct barriers in_construct(const struct shapes *shapes, const struct ir_node *node) {
    struct barriers body = find_barriers(shapes, &node->body);
    struct barriers otherwise = find_barriers(shapes, &node->otherwise);
    if (node->opcode == IR_LOOP)
        body = in_sequence(body, body);
    if (shapes->flow[node->id].is_divergent) {
        body.skippable = body.any;
        otherwise.skippable = otherwise.any;
    } else if (body.skippable) {
        otherwise.skippable = NULL; /* only one arm runs */
    }
    return in_sequence(body, otherwise);
}

static struct barriers find_barriers(const struct shapes *shapes, const struct ir_list *list) {
    struct barriers all = {0};
    for (const struct ir_node *node = list->first; node; node = node->next) {
        if (node->opcode == IR_BARRIER)
            all.any = node;
        if (ir_has(node, IR_NESTS))
            all = in_sequence(all, in_construct(shapes, node));
    }
    return all;
}

void find_hazard(const struct ir_kernel *kernel, const struct shapes *shapes,
                 struct kernel_summary *summary) {
    struct finder finder = {shapes,
                            summary,
                            TABLE(kernel, node_count, bool),
                            TABLE(kernel, variable_count, bool),
                            find_pointer_roots(kernel),
                            TABLE(kernel, object_count, bool),
                            .has_changed = true};
    for (uint64_t walks = 0; finder.has_changed && is_worth_another_walk(kernel, walks); walks++) {
        finder.has_changed = false;
        trace_list(&finder, &kernel->body, false, false, &(struct behaviour){0});
    }
    if (finder.has_changed || shapes->is_guess)
        report(&finder, kernel->body.last,
               "its loops pass values through too many variables to follow");
    compare_accesses(&finder, &kernel->body, NEIGHBOURHOOD);
    const struct ir_node *barrier = find_barriers(shapes, &kernel->body).hazard;
    if (barrier)
        report(&finder, barrier, "work-items may reach barriers by different paths");
    if (summary->has_barrier && summary->highest_dimension > 0) {
        struct shapes across_rows = estimate_shapes(kernel, true);
        summary->rows_part_at_barriers =
            across_rows.is_guess || find_barriers(&across_rows, &kernel->body).hazard;
    }
}
