/* Three patterns work when work-items run one after another, and not in lockstep:
 *
 * - Waiting. A lane that takes a lock cannot leave the loop in which its neighbours wait for it.
 * - Reading what a neighbour writes, with no barrier between. That is a data race, but programs
 *   tried only on a serial platform have it, and one that is plain to see costs nothing to keep.
 * - Meeting at barriers by different paths: in different iterations of a loop, or at different
 * ones.
 */
#include "compiler/analysis/affine.h"
#include "compiler/analysis/fixed_point.h"
#include "compiler/analysis/loops.h"
#include "compiler/analysis/summary.h"

enum { RECENT_ACCESSES = 32, NEIGHBOURHOOD = 8 };

struct finder {
    const struct ir_kernel *kernel;
    const struct shapes *shapes;
    struct kernel_summary *summary;
    struct loops loops;
    bool *node_is_shared, *variable_is_shared; /* it depends on an atomic or a volatile load */
    struct provenance provenance;
    bool *object_is_shared;        /* such a value is stored in it */
    unsigned shared_spaces;        /* a bit for each space where one is stored in some object */
    unsigned widely_shared_spaces; /* likewise, through a pointer that has no root */
    bool *is_called_on_shared;     /* by function: such a value decides whether it runs */
    bool has_fence, functions_poll, has_changed;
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

static unsigned spaces_of(const struct ir_node *access) {
    unsigned any = 1U << SPACE_PRIVATE | 1U << SPACE_GLOBAL | 1U << SPACE_LOCAL;
    return access->access.space == SPACE_GENERIC ? any : 1U << access->access.space;
}

static bool reads_shared_state(const struct ir_node *node, bool is_fenced) {
    return node->opcode == IR_ATOMIC ||
           (node->opcode == IR_LOAD && (node->access.is_volatile || is_fenced) &&
            spaces_of(node) & (1U << SPACE_GLOBAL | 1U << SPACE_LOCAL));
}

/* Notes a store of a shared value, and says whether a load may see one. */
static bool trace_memory(struct finder *finder, const struct ir_node *access, bool is_shared) {
    const struct ir_object *root = root_of(&finder->provenance, access->operands[IR_BASE]);
    unsigned space = spaces_of(access);
    bool is_known = (finder->widely_shared_spaces & space) == space ||
                    (root && finder->object_is_shared[root->id]);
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
    bool may_lock; /* it polls by other means than atomic addition */
};

static const struct ir_node *bits_of(const struct ir_node *value) {
    return value->opcode == IR_REINTERPRET ? value->operands[0] : value;
}

/* C11's compare-and-exchange keeps what it found only if that was not what it expected. */
static bool is_what_failed(const struct ir_node *value, const struct ir_node *atomic) {
    if (value->opcode != IR_SELECT)
        return value == atomic;
    const struct ir_node *a = bits_of(value->operands[1]), *b = bits_of(value->operands[2]);
    const struct ir_node *expected = bits_of(atomic->operands[IR_EXPECTED]);
    return (a == atomic && b == expected) || (a == expected && b == atomic);
}

/* Whether what the atomic expects is what was last seen at its address. A lock expects more. */
static bool expects_last_seen(const struct ir_node *loop, const struct ir_node *atomic) {
    const struct ir_node *expected = bits_of(atomic->operands[IR_EXPECTED]);
    int32_t distance;
    if (expected->opcode == IR_LOAD)
        return expected->id > loop->id && find_distance(expected, atomic, &distance) &&
               distance == 0;
    for (const struct ir_node *node = atomic; node && expected->opcode == IR_GET; node = node->next)
        if (node->opcode == IR_SET && node->variable == expected->variable)
            return is_what_failed(bits_of(node->operands[0]), atomic);
    return false;
}

/* A compare-and-swap loop fails only when another lane succeeds, so lanes get through it in turn.
 */
static bool leaves_on_swap(const struct ir_node *loop, const struct ir_node *exit) {
    const struct ir_node *test = exit->operands[0];
    bool is_negated = test->opcode == IR_NOT;
    test = is_negated ? test->operands[0] : test;
    for (unsigned i = 0; i < 2 && test->opcode == (is_negated ? IR_NOT_EQUAL : IR_EQUAL); i++) {
        const struct ir_node *atomic = bits_of(test->operands[i]);
        if (atomic->opcode == IR_ATOMIC && atomic->operands[IR_EXPECTED] &&
            bits_of(atomic->operands[IR_EXPECTED]) == bits_of(test->operands[1 - i]))
            return expects_last_seen(loop, atomic);
    }
    return false;
}

static bool ends_by_itself(const struct finder *finder, const struct ir_node *loop, bool may_lock) {
    const struct contents *contents = finder->loops.contents[loop->id];
    for (const struct ir_node *node = loop->body.first; node && contents->exits == 1;
         node = node->next)
        if (node->opcode == IR_IF && ir_ends_in_break(&node->body))
            return leaves_on_swap(loop, node) ||
                   (!may_lock && is_counting_exit(&finder->loops, loop, node));
    return false;
}

/* A fence makes a loop load again, so with one a plain load serves for waiting too. */
static bool has_own_fence(const struct ir_list *list) {
    for (const struct ir_node *node = list->first; node; node = node->next)
        if (ir_is_explicit_fence(node) ||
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
        polls |= node->opcode == IR_CALL && finder->functions_poll;
        behaviour->polls |= polls;
        behaviour->may_lock |=
            polls && !(node->opcode == IR_ATOMIC && node->access.atomic == IR_ATOMIC_ADD);
        finder->is_called_on_shared[node->function] |= node->opcode == IR_CALL && under_shared;
        behaviour->has_barrier |= node->opcode == IR_BARRIER;
        behaviour->breaks_on_shared_state |= node->opcode == IR_BREAK && under_shared;
        if (!ir_has(node, IR_NESTS))
            continue;
        struct behaviour inner = {0};
        bool decides = node->opcode != IR_LOOP &&
                       (under_shared || shared || finder->is_called_on_shared[node->function]);
        bool fenced =
            node->opcode == IR_LOOP ? finder->has_fence && has_own_fence(&node->body) : is_fenced;
        trace_list(finder, &node->body, decides, fenced, &inner);
        trace_list(finder, &node->otherwise, decides, fenced, &inner);
        if (node->opcode == IR_LOOP && inner.breaks_on_shared_state &&
            ends_by_itself(finder, node, inner.may_lock))
            inner.breaks_on_shared_state = false;
        if (node->opcode == IR_LOOP && inner.polls && inner.breaks_on_shared_state &&
            !inner.has_barrier)
            report(finder, node, "a work-item may wait for another through atomics or volatile");
        if (node->function != 0 && inner.polls && !finder->functions_poll)
            finder->functions_poll = finder->has_changed = true;
        behaviour->polls |= inner.polls;
        behaviour->may_lock |= inner.may_lock;
        behaviour->has_barrier |= inner.has_barrier;
        behaviour->breaks_on_shared_state |= inner.breaks_on_shared_state;
    }
}

static void trace(void *state) {
    struct finder *finder = state;
    trace_list(finder, &finder->kernel->body, false, false, &(struct behaviour){0});
}

/* Whether every lane loads the very element that one less than `reach` lanes away stores. */
static bool meet(const struct finder *finder, const struct ir_node *a, const struct ir_node *b,
                 int64_t reach) {
    struct shape shape = shape_of(finder->shapes, a->operands[IR_VARYING_OFFSET]);
    int32_t distance;
    if (a->opcode == b->opcode || shape.is_varying || shape.stride == 0 ||
        !find_distance(a, b, &distance))
        return false;
    int64_t lanes = distance / shape.stride;
    return distance % shape.stride == 0 && lanes != 0 && lanes > -reach && lanes < reach;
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
    const struct ir_node *recent[RECENT_ACCESSES] = {0};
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
        for (size_t i = 0; i < count && i < RECENT_ACCESSES; i++)
            if (meet(finder, recent[i], node, reach))
                report(finder, node,
                       "a work-item reads what another writes, with no barrier between");
        recent[count++ % RECENT_ACCESSES] = node;
    }
}

/* Lanes that skip a barrier wait at the end of their construct, and so cannot meet the others at
 * another barrier, or at the same one in a later iteration. */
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

static bool polls_global_memory(const struct ir_node *node) {
    return node &&
           (node->opcode == IR_ATOMIC || (node->opcode == IR_LOAD && node->access.is_volatile)) &&
           spaces_of(node) & 1U << SPACE_GLOBAL;
}

/* An atomic whose result is dropped, as in a histogram, learns nothing from other work-groups. */
static bool watches_memory(const struct ir_list *list, bool in_loop) {
    for (const struct ir_node *node = list->first; node; node = node->next) {
        bool watches = ir_is_explicit_fence(node);
        for (unsigned i = 0; i < ir_opcodes[node->opcode].operand_count; i++)
            watches |= polls_global_memory(node->operands[i]);
        if ((in_loop && watches) ||
            (ir_has(node, IR_NESTS) &&
             (watches_memory(&node->body,
                             in_loop || node->opcode == IR_LOOP || node->function != 0) ||
              watches_memory(&node->otherwise, in_loop))))
            return true;
    }
    return false;
}

void find_hazards(const struct ir_kernel *kernel, const struct shapes *shapes,
                  struct kernel_summary *summary) {
    struct finder finder = {kernel,
                            shapes,
                            summary,
                            find_loops(kernel),
                            TABLE(kernel, node_count, bool),
                            TABLE(kernel, variable_count, bool),
                            find_provenance(kernel),
                            TABLE(kernel, object_count, bool),
                            .is_called_on_shared = TABLE(kernel, function_count, bool),
                            .has_fence = contains_opcode(&kernel->body, IR_FENCE)};
    if (!reach_fixed_point(kernel, trace, &finder, &finder.has_changed) || shapes->is_guess)
        report(&finder, kernel->body.last,
               "its loops pass values through too many variables to follow");
    summary->may_wait = watches_memory(&kernel->body, false);
    compare_accesses(&finder, &kernel->body, NEIGHBOURHOOD);
    struct barriers barriers = find_barriers(shapes, &kernel->body);
    if (barriers.hazard)
        report(&finder, barriers.hazard, "work-items may reach barriers by different paths");
    summary->lanes_part_at_barriers = barriers.skippable || (barriers.any && shapes->is_guess);
    if (barriers.any && summary->highest_dimension > 0) {
        struct shapes across_rows = find_shapes(kernel, LANES_ACROSS_ROWS);
        summary->rows_part_at_barriers =
            across_rows.is_guess || find_barriers(&across_rows, &kernel->body).hazard;
    }
}
