#include "compiler/analysis/loops.h"

#include "compiler/analysis/affine.h"
#include "compiler/ir/fold.h"
#include "compiler/ir/rewrite.h"

#include <stdlib.h>

enum { DEEPEST_INVARIANT = 10 };

struct surveyor {
    struct arena *arena;
    struct loops loops;
    uint32_t opened;          /* constructs so far, which numbers them from 1 */
    uint32_t *declared_after; /* by variable: how many had been opened at its DECLARE */
    uint32_t *listed_in;      /* by variable: the last construct that listed it */
    struct ir_variable **set; /* a stack: what the open constructs set */
    size_t set_count, set_most;
};

static void note_node(struct surveyor *surveyor, const struct ir_node *node,
                      struct contents *contents) {
    uint64_t offset;
    contents->size++;
    contents->written |= regions_written_by(node);
    contents->has_loop |= node->opcode == IR_LOOP;
    contents->has_barrier |= node->opcode == IR_BARRIER;
    if (ir_has(node, IR_ACCESSES) && node->access.space == SPACE_PRIVATE)
        contents->indexes_private_array |=
            !constant_place(node->operands[IR_BASE], &offset) && !node->operands[IR_VARYING_OFFSET];
    contents->private_stores += node->opcode == IR_STORE && node->access.space == SPACE_PRIVATE;
    if (node->opcode == IR_BREAK) {
        contents->exits++;
        surveyor->loops.contents[node->target->id]->own_exits++;
    }
    if (node->opcode == IR_DECLARE && node->variable)
        surveyor->declared_after[node->variable->id] = surveyor->opened;
    if (node->opcode != IR_SET || node->variable->is_static)
        return;
    const struct ir_node *next = node->operands[0];
    if (node->variable->is_carried && ir_has_immediate(next, IR_ADD) &&
        next->operands[0]->opcode == IR_GET && next->operands[0]->variable == node->variable)
        surveyor->loops.steps[node->variable->id] = ir_signed_value(next->operands[1]);
    if (surveyor->set_count == surveyor->set_most)
        ARENA_PUSH(surveyor->arena, surveyor->set, surveyor->set_most, NULL);
    surveyor->set[surveyor->set_count++] = node->variable;
}

/* Cuts the stack from `first` on down to the variables from outside the construct, each once. */
static void list_assigned(struct surveyor *surveyor, uint32_t number, size_t first,
                          struct contents *contents) {
    size_t end = first;
    for (size_t i = first; i < surveyor->set_count; i++) {
        struct ir_variable *variable = surveyor->set[i];
        if (surveyor->declared_after[variable->id] < number &&
            surveyor->listed_in[variable->id] != number)
            surveyor->set[end++] = variable;
        surveyor->listed_in[variable->id] = number;
    }
    surveyor->set_count = end;
    contents->assigned = arena_array(surveyor->arena, end - first, sizeof *contents->assigned);
    for (size_t i = first; i < end; i++)
        contents->assigned[contents->assigned_count++] = surveyor->set[i];
}

static void survey_list(struct surveyor *surveyor, const struct ir_list *list,
                        struct contents *outer) {
    for (const struct ir_node *node = list->first; node; node = node->next) {
        note_node(surveyor, node, outer);
        if (!ir_has(node, IR_NESTS))
            continue;
        struct contents *inner = surveyor->loops.contents[node->id] =
            ARENA_NEW(surveyor->arena, struct contents);
        uint32_t number = ++surveyor->opened;
        size_t first = surveyor->set_count;
        survey_list(surveyor, &node->body, inner);
        survey_list(surveyor, &node->otherwise, inner);
        list_assigned(surveyor, number, first, inner);
        outer->exits += inner->exits - inner->own_exits;
        outer->private_stores += inner->private_stores;
        outer->size += inner->size;
        outer->written |= inner->written;
        outer->has_loop |= inner->has_loop;
        outer->has_barrier |= inner->has_barrier;
        outer->indexes_private_array |= inner->indexes_private_array;
    }
}

struct loops find_loops(const struct ir_kernel *kernel) {
    struct surveyor surveyor = {
        .arena = kernel->scratch,
        .loops = {TABLE(kernel, node_count, struct contents *),
                  TABLE(kernel, variable_count, int64_t)},
        .declared_after = TABLE(kernel, variable_count, uint32_t),
        .listed_in = TABLE(kernel, variable_count, uint32_t),
    };
    struct contents whole = {0};
    survey_list(&surveyor, &kernel->body, &whole);
    surveyor.loops.size = whole.size;
    return surveyor.loops;
}

/* Nodes are numbered in order, so those before a loop have lower numbers. */
static bool is_invariant_within(const struct ir_node *loop, const struct ir_node *value,
                                unsigned depth) {
    if (ir_is_constant(value) || value->id < loop->id)
        return true;
    if (!ir_has(value, IR_PURE) || depth == 0)
        return false;
    for (unsigned i = 0; i < ir_opcodes[value->opcode].operand_count; i++)
        if (!is_invariant_within(loop, value->operands[i], depth - 1))
            return false;
    return true;
}

bool is_invariant(const struct ir_node *loop, const struct ir_node *value) {
    return is_invariant_within(loop, value, DEEPEST_INVARIANT);
}

static int64_t step_of(const struct loops *loops, const struct ir_node *loop,
                       const struct ir_node *value) {
    return value->opcode == IR_GET && value->id > loop->id ? loops->steps[value->variable->id] : 0;
}

bool find_advance(const struct loops *loops, const struct ir_node *loop, struct ir_node *offset,
                  uint32_t *advance) {
    struct affine sum = affine_of(offset);
    *advance = 0;
    for (const struct term *term = sum.terms; term < sum.terms + sum.term_count; term++) {
        const struct ir_node *value = term->value;
        bool is_cut = value->opcode == IR_CONVERT && value->operands[0]->type == IR_I64;
        int64_t step = step_of(loops, loop, is_cut ? value->operands[0] : value);
        if (step == 0 && !is_invariant(loop, value))
            return false;
        *advance += term->factor * (uint32_t)step;
    }
    return true;
}

/* The condition for going on, if the node is `if (!condition) break`. */
static const struct ir_node *staying_condition(const struct ir_node *node) {
    bool is_exit = node->opcode == IR_IF && ir_ends_in_break(&node->body) &&
                   node->operands[0]->opcode == IR_NOT;
    return is_exit ? node->operands[0]->operands[0] : NULL;
}

static bool is_less(const struct ir_node *test) {
    return test && (test->opcode == IR_LESS || test->opcode == IR_LESS_UNSIGNED);
}

const struct ir_node *counted_test(const struct loops *loops, const struct ir_node *loop,
                                   const struct ir_node *node) {
    const struct ir_node *test = staying_condition(node);
    bool is_counted = is_less(test) && step_of(loops, loop, test->operands[0]) == 1 &&
                      is_invariant(loop, test->operands[1]);
    return is_counted ? test : NULL;
}

struct iterations count_iterations(const struct loops *loops, const struct ir_node *loop,
                                   struct ir_node *const *starts) {
    for (const struct ir_node *node = loop->body.first; node; node = node->next) {
        const struct ir_node *test = staying_condition(node);
        int64_t step = is_less(test) ? step_of(loops, loop, test->operands[0]) : 0;
        if (step <= 0 || step > INT16_MAX || !ir_is_constant(test->operands[1]))
            continue;
        const struct ir_node *start = starts[test->operands[0]->variable->id];
        uint64_t limit = test->operands[1]->bits;
        if (!start || start->bound > INT32_MAX || limit > INT32_MAX / 2)
            continue;
        uint64_t first = ir_is_constant(start) ? smaller_of(start->bits, limit) : 0;
        return (struct iterations){(uint32_t)divide_rounding_up(limit - first, (uint64_t)step),
                                   ir_is_constant(start) && loops->contents[loop->id]->exits == 1};
    }
    return (struct iterations){UINT32_MAX, false};
}

/* Whatever an int is compared with, it is not less when at its largest, nor more at its least. */
static bool fails_in_time(const struct loops *loops, const struct ir_node *loop,
                          const struct ir_node *test) {
    const struct ir_node *a = test->operands[0], *b = test->operands[1];
    if (test->opcode == IR_AND)
        return fails_in_time(loops, loop, a) ||
               (b->opcode != IR_AND && fails_in_time(loops, loop, b));
    return is_less(test) && a->type == IR_I32 &&
           (llabs(step_of(loops, loop, a)) == 1 || llabs(step_of(loops, loop, b)) == 1);
}

bool bounds_loop(const struct loops *loops, const struct ir_node *loop,
                 const struct ir_node *node) {
    const struct ir_node *test = staying_condition(node);
    return test && fails_in_time(loops, loop, test);
}
