/* Three patterns work when work-items run one after another, and not in lockstep:
 *
 * - Waiting. A lane that takes a lock cannot leave the loop in which its neighbours wait for it.
 * - Reading what a neighbour writes, with no barrier between. That is a data race, but programs
 *   tried only on a serial platform have it, and one that is plain to see costs nothing to keep.
 * - Reaching one barrier in different turns of a loop, as a `continue` or `goto` before it allows.
 */
#include "compiler/passes/hazards.h"

#include "compiler/ir/fold.h"
#include "compiler/passes/rewrite.h"

enum { RECENT_ACCESSES = 32, LONGEST_AFFINE_CHAIN = 16, NEIGHBOURHOOD = 8 };

struct finder {
    const struct shapes *shapes;
    struct kernel_summary *summary;
    bool *node_is_shared, *variable_is_shared; /* it depends on an atomic or a volatile load */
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

static bool reads_shared_state(const struct ir_node *node) {
    return node->opcode == IR_ATOMIC || (node->opcode == IR_LOAD && node->access.is_volatile &&
                                         node->access.space != SPACE_PRIVATE);
}

/* What a stretch of code does that bears on waiting. */
struct behaviour {
    bool polls, breaks_on_shared_state, has_barrier;
};

static void trace_list(struct finder *finder, const struct ir_list *list, bool under_shared,
                       struct behaviour *behaviour) {
    for (const struct ir_node *node = list->first; node; node = node->next) {
        bool shared = reads_shared_state(node) ||
                      (node->opcode == IR_GET && finder->variable_is_shared[node->variable->id]);
        for (unsigned i = 0; i < ir_opcodes[node->opcode].operand_count; i++)
            shared |= is_shared(finder, node->operands[i]);
        finder->node_is_shared[node->id] = shared;
        if (node->opcode == IR_SET && (shared || under_shared) &&
            !finder->variable_is_shared[node->variable->id])
            finder->variable_is_shared[node->variable->id] = finder->has_changed = true;
        behaviour->polls |= reads_shared_state(node);
        behaviour->has_barrier |= node->opcode == IR_BARRIER;
        behaviour->breaks_on_shared_state |= node->opcode == IR_BREAK && under_shared;
        if (!ir_has(node, IR_NESTS))
            continue;
        struct behaviour inner = {0};
        bool decides = node->opcode != IR_LOOP && (under_shared || shared);
        trace_list(finder, &node->body, decides, &inner);
        trace_list(finder, &node->otherwise, decides, &inner);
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

/* Lanes that skip a barrier wait at the end of their branch, and so never reach it in a later turn.
 */
static void find_skipped_barrier(struct finder *finder, const struct ir_list *list, bool in_loop,
                                 bool may_skip) {
    for (const struct ir_node *node = list->first; node; node = node->next) {
        if (node->opcode == IR_BARRIER && may_skip)
            report(finder, node, "work-items may reach a barrier in different turns of a loop");
        if (!ir_has(node, IR_NESTS))
            continue;
        bool is_loop = node->opcode == IR_LOOP;
        bool parts = in_loop && !is_loop && finder->shapes->flow[node->id].is_divergent;
        find_skipped_barrier(finder, &node->body, in_loop || is_loop, may_skip || parts);
        find_skipped_barrier(finder, &node->otherwise, in_loop, may_skip || parts);
    }
}

void find_hazard(const struct ir_kernel *kernel, const struct shapes *shapes,
                 struct kernel_summary *summary) {
    struct finder finder = {shapes, summary, TABLE(kernel, node_count, bool),
                            TABLE(kernel, variable_count, bool), true};
    for (uint64_t walks = 0; finder.has_changed && is_worth_another_walk(kernel, walks); walks++) {
        finder.has_changed = false;
        trace_list(&finder, &kernel->body, false, &(struct behaviour){0});
    }
    if (finder.has_changed || shapes->is_guess)
        report(&finder, kernel->body.last,
               "its loops pass values through too many variables to follow");
    compare_accesses(&finder, &kernel->body, NEIGHBOURHOOD);
    find_skipped_barrier(&finder, &kernel->body, false, false);
}
