#include "compiler/analysis/trip_count.h"

#include "compiler/ir/forms.h"
#include "compiler/ir/rewrite.h"

/* What a node or variable holds in the trial run numbered `trial`. */
struct guess {
    uint32_t trial;
    bool is_known;
    uint64_t bits;
};

struct trip_counter {
    struct ir_node *const *entry_values, *const *entry_variables;
    struct guess *values, *variables;
    uint32_t trial;
};

struct trip_counter *trip_counter_create(const struct ir_kernel *kernel,
                                         struct ir_node *const *values,
                                         struct ir_node *const *variables) {
    struct trip_counter *counter = ARENA_NEW(kernel->scratch, struct trip_counter);
    *counter = (struct trip_counter){values, variables, TABLE(kernel, node_count, struct guess),
                                     TABLE(kernel, variable_count, struct guess), 0};
    return counter;
}

static struct guess current(const struct trip_counter *counter, struct guess guess,
                            const struct ir_node *on_entry) {
    if (guess.trial == counter->trial)
        return guess;
    bool is_known = on_entry && ir_is_constant(on_entry);
    return (struct guess){counter->trial, is_known, is_known ? on_entry->bits : 0};
}

static struct guess value_of(const struct trip_counter *counter, const struct ir_node *node) {
    if (ir_is_constant(node))
        return (struct guess){counter->trial, true, node->bits};
    return current(counter, counter->values[node->id], counter->entry_values[node->id]);
}

static struct guess evaluate(const struct trip_counter *counter, const struct ir_node *node) {
    if (node->opcode == IR_GET) {
        uint32_t id = node->variable->id;
        return current(counter, counter->variables[id], counter->entry_variables[id]);
    }
    struct guess unknown = {.trial = counter->trial};
    const struct ir_form *form = ir_form_of(node);
    if (!form || !form->expression)
        return unknown;
    uint64_t operands[3] = {0};
    for (unsigned i = 0; i < ir_opcodes[node->opcode].operand_count; i++) {
        struct guess operand = value_of(counter, node->operands[i]);
        if (!operand.is_known)
            return unknown;
        operands[i] = operand.bits;
    }
    return (struct guess){counter->trial, true, ir_evaluate(form, operands)};
}

static void forget_assigned(struct ir_node *node, void *state) {
    struct trip_counter *counter = state;
    if (node->opcode == IR_SET || (node->opcode == IR_DECLARE && node->variable))
        counter->variables[node->variable->id] = (struct guess){.trial = counter->trial};
}

enum iteration { ITERATION_LEAVES, ITERATION_GOES_ON, ITERATION_UNDECIDED };

static enum iteration run_iteration(struct trip_counter *counter, const struct ir_node *loop) {
    enum iteration iteration = ITERATION_UNDECIDED;
    for (struct ir_node *node = loop->body.first; node; node = node->next) {
        if (node->opcode == IR_BREAK)
            return ITERATION_LEAVES;
        forget_assigned(node, counter);
        if (node->opcode == IR_SET)
            counter->variables[node->variable->id] = value_of(counter, node->operands[0]);
        counter->values[node->id] = evaluate(counter, node);
        if (!ir_has(node, IR_NESTS))
            continue;
        if (node->opcode == IR_IF && value_of(counter, node->operands[0]).is_known) {
            bool holds = value_of(counter, node->operands[0]).bits;
            if (ir_ends_in_break(holds ? &node->body : &node->otherwise))
                return ITERATION_LEAVES;
            if (ir_ends_in_break(holds ? &node->otherwise : &node->body))
                iteration = ITERATION_GOES_ON;
        }
        ir_walk(&node->body, forget_assigned, counter);
        ir_walk(&node->otherwise, forget_assigned, counter);
    }
    return iteration;
}

bool loop_ends_within(struct trip_counter *counter, const struct ir_node *loop, size_t most) {
    counter->trial++;
    enum iteration iteration = ITERATION_GOES_ON;
    for (size_t iterations = 0; iterations <= most && iteration == ITERATION_GOES_ON; iterations++)
        iteration = run_iteration(counter, loop);
    return iteration == ITERATION_LEAVES;
}
