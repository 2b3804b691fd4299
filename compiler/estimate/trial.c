/* Each list is entered with the chance that the work-item gets there. A branch on something unknown
 * goes both ways with half the chance, except that one which leaves a loop is rarely taken.
 *
 * Long loops are not run one iteration at a time. Nothing changes in a loop's course until one of
 * its comparisons flips, and if their margins shrink steadily, it is plain when that will be. The
 * trial then leaps there, and runs a few evenly spaced iterations in place of those in between. */
#include "compiler/estimate/trial.h"

#include "compiler/estimate/dependences.h"
#include "compiler/estimate/trend.h"

#include <string.h>

enum {
    ITERATIONS_TO_SEE_A_TREND = 3,
    ITERATIONS_IN_A_LEAP = 4,
    PATIENT_ITERATIONS = 256, /* to run one by one, while some comparison follows no trend */
    /* Nodes after which a trial leaps as soon as it can, and after which it enters no loop twice.
     */
    PATIENT_STEPS = 10000,
    MOST_STEPS = 200000,
};

static const double rare_chance = 1.0 / 1024;

struct node_state {
    struct value value;
    struct trend trend; /* of a comparison's margin, or of what a GET carries round its loop */
    /* Of such a GET, during a leap. */
    struct value leap_start;
    double leap_step;
    /* Of a BLOCK or LOOP: the ways by which it has been left, and their chances together. */
    unsigned exit_count;
    double exit_chance;
};

/* What one iteration shows of those to come. */
struct outlook {
    const struct ir_node *loop;
    double nearest_flip, farthest_flip; /* in iterations; INFINITY and 0 if none is in sight */
    bool is_erratic;
};

struct trial {
    const struct kernel_analysis *analysis;
    const struct kernel_launch *launch;
    trial_observer *observe;
    void *state;
    struct node_state *nodes;
    struct value *variables;
    struct value operands[3];

    const struct work_item *item;
    struct outlook outlook; /* of the innermost loop */
    double repeats; /* the iterations that the present one stands for, in all loops together */
    unsigned steps;
    bool has_guessed;
};

static double run_list(struct trial *trial, const struct ir_list *list, double chance);

/* Values */

static struct value value_of(const struct trial *trial, const struct ir_node *node) {
    return ir_is_constant(node) ? known_value(node->bits) : trial->nodes[node->id].value;
}

static struct value unknown_from(struct inputs sources) {
    return unknown_value(sources.ids ? ALL_DIMENSIONS : 0);
}

static struct value answer_id(const struct trial *trial, unsigned d, uint64_t start,
                              uint64_t local_slope, uint64_t group_slope) {
    const uint64_t *ids = trial->item->ids[d];
    struct value id =
        known_value(start + ids[AXIS_LOCAL] * local_slope + ids[AXIS_GROUP] * group_slope);
    if (trial->launch->global_size[d] > 1) {
        id.slopes[d][AXIS_LOCAL] = local_slope;
        id.slopes[d][AXIS_GROUP] = group_slope;
    }
    return id;
}

static struct value answer(const struct trial *trial, struct ir_query query) {
    const struct kernel_launch *launch = trial->launch;
    unsigned d = query.dimension;
    switch (query.kind) {
    case IR_GLOBAL_ID:
        return answer_id(trial, d, launch->global_offset[d], 1, launch->local_size[d]);
    case IR_LOCAL_ID: return answer_id(trial, d, 0, 1, 0);
    case IR_GROUP_ID: return answer_id(trial, d, 0, 0, 1);
    case IR_GLOBAL_SIZE: return known_value(launch->global_size[d]);
    case IR_LOCAL_SIZE: return known_value(launch->local_size[d]);
    case IR_GROUP_COUNT: return known_value(launch->group_count[d]);
    case IR_GLOBAL_OFFSET: return known_value(launch->global_offset[d]);
    case IR_DIMENSIONS: return known_value(launch->dimensions);
    default: return unknown_value(ALL_DIMENSIONS);
    }
}

static struct value load(const struct trial *trial, const struct ir_node *node,
                         const struct value *address) {
    const struct dependences *dependences = trial->analysis->dependences;
    enum address_space space = node->access.space;
    if (node->opcode != IR_LOAD || space == SPACE_PRIVATE || space == SPACE_LOCAL)
        return unknown_from(inputs_of(dependences, node));
    struct value loaded = unknown_value(varying_dimensions(address));
    size_t block_size = trial->analysis->signature->argument_block_size;
    loaded.is_known = reads_argument(dependences, node) && address->is_known &&
                      address->bits < block_size && node->access.size <= block_size - address->bits;
    if (loaded.is_known)
        memcpy(&loaded.bits, (const char *)trial->launch->arguments + address->bits,
               node->access.size);
    return loaded;
}

static void watch_comparison(struct trial *trial, const struct ir_node *node,
                             const struct value operands[2]) {
    if (!operands[0].is_known || !operands[1].is_known)
        return;
    bool is_unsigned = node->opcode == IR_LESS_UNSIGNED || node->opcode == IR_LESS_EQUAL_UNSIGNED;
    enum ir_type type = node->operands[0]->type;
    struct trend *margin = &trial->nodes[node->id].trend;
    trend_add(margin, is_unsigned ? (double)operands[0].bits - (double)operands[1].bits
                                  : number_from_bits(type, operands[0].bits) -
                                        number_from_bits(type, operands[1].bits));
    struct outlook *outlook = &trial->outlook;
    outlook->is_erratic |= !margin->is_steady;
    /* A margin of 0 that is moving flips some comparisons in the very next iteration. */
    double iterations =
        margin->latest == 0 && margin->step != 0 ? 0 : trend_iterations_left(margin);
    if (margin->is_steady && iterations < INFINITY) {
        outlook->nearest_flip = fmin(outlook->nearest_flip, iterations);
        outlook->farthest_flip = fmax(outlook->farthest_flip, iterations);
    }
}

static struct value compute(struct trial *trial, const struct ir_node *node) {
    if (node->opcode == IR_ADDRESS)
        return known_value(0);
    if (node->opcode == IR_QUERY)
        return answer(trial, node->query);
    struct value *operands = trial->operands;
    for (unsigned i = 0; i < ir_opcodes[node->opcode].operand_count; i++)
        operands[i] = value_of(trial, node->operands[i]);
    if (ir_has(node, IR_COMPARES))
        watch_comparison(trial, node, operands);
    return value_of_operation(node, operands);
}

/* Branches */

static void forget_variable(struct trial *trial, const struct ir_variable *variable) {
    trial->variables[variable->id] =
        unknown_from(trial->analysis->dependences->of_variable[variable->id]);
}

static void forget_if_assigned(struct ir_node *node, void *state) {
    struct trial *trial = state;
    trial->steps++;
    if (node->opcode == IR_SET)
        forget_variable(trial, node->variable);
}

/* For where several ways through a construct meet again. */
static void forget_assigned(struct trial *trial, const struct ir_node *construct) {
    ir_walk(&construct->body, forget_if_assigned, trial);
    ir_walk(&construct->otherwise, forget_if_assigned, trial);
}

/* Nodes are numbered in order, so what encloses a loop has a lower number. */
static bool leaves_loop(const struct trial *trial, const struct ir_list *arm) {
    return trial->outlook.loop && arm->last && arm->last->opcode == IR_BREAK &&
           arm->last->target->id <= trial->outlook.loop->id;
}

static double run_if(struct trial *trial, const struct ir_node *node, double chance) {
    struct value condition = value_of(trial, node->operands[0]);
    if (condition.is_known)
        return run_list(trial, condition.bits ? &node->body : &node->otherwise, chance);
    double share = leaves_loop(trial, &node->body)        ? rare_chance
                   : leaves_loop(trial, &node->otherwise) ? 1 - rare_chance
                                                          : 0.5;
    double after_body = run_list(trial, &node->body, chance * share);
    double after_otherwise = run_list(trial, &node->otherwise, chance * (1 - share));
    if (after_body > 0 && after_otherwise > 0)
        forget_assigned(trial, node);
    return after_body + after_otherwise;
}

static double run_block(struct trial *trial, const struct ir_node *node, double chance) {
    const struct node_state *state = &trial->nodes[node->id];
    double at_end = run_list(trial, &node->body, chance);
    if (state->exit_count + (at_end > 0) > 1)
        forget_assigned(trial, node);
    return fmin(at_end + state->exit_chance, chance);
}

/* Loops */

static bool is_carried(const struct ir_node *node) {
    return node->opcode == IR_GET && node->variable->is_carried;
}

/* Between two iterations. Whatever has not moved steadily is unknown from here on. */
static void begin_leap(struct trial *trial, const struct ir_node *loop) {
    for (const struct ir_node *node = loop->body.first; node; node = node->next) {
        if (!is_carried(node))
            continue;
        struct node_state *state = &trial->nodes[node->id];
        struct value *next = &trial->variables[node->variable->id];
        struct trend trend = state->trend;
        trend_add(&trend, number_from_bits(node->type, next->bits));
        if (memcmp(next->slopes, state->value.slopes, sizeof next->slopes) != 0)
            next->irregular = (uint8_t)varying_dimensions(next);
        next->is_known &= state->value.is_known && state->trend.is_steady && trend.is_steady;
        state->leap_start = *next;
        state->leap_step = trend.step;
    }
}

static void move_on(struct trial *trial, const struct ir_node *loop, double iterations) {
    for (const struct ir_node *node = loop->body.first; node; node = node->next) {
        if (!is_carried(node))
            continue;
        const struct node_state *state = &trial->nodes[node->id];
        struct value value = state->leap_start;
        if (value.is_known && state->leap_step != 0)
            value.bits = bits_from_number(node->type, number_from_bits(node->type, value.bits) +
                                                          iterations * state->leap_step);
        trial->variables[node->variable->id] = value;
    }
}

/* Returns the chance of going round again. */
static double run_iteration(struct trial *trial, const struct ir_node *loop, double chance) {
    trial->outlook = (struct outlook){loop, INFINITY, 0, false};
    return run_list(trial, &loop->body, chance);
}

/* False if the loop ended on the way. */
static bool leap(struct trial *trial, const struct ir_node *loop, double chance,
                 double iterations) {
    double repeats = trial->repeats, spacing = iterations / ITERATIONS_IN_A_LEAP;
    bool goes_on = true;
    begin_leap(trial, loop);
    trial->repeats *= spacing;
    for (unsigned i = 0; i < ITERATIONS_IN_A_LEAP && goes_on; i++) {
        move_on(trial, loop, floor((i + 0.5) * spacing));
        goes_on = run_iteration(trial, loop, chance) > 0;
    }
    trial->repeats = repeats;
    move_on(trial, loop, iterations);
    return goes_on;
}

/* False if the loop may have been left anywhere but where the trial left it. */
static bool run_iterations(struct trial *trial, const struct ir_node *loop, double chance) {
    bool is_certain = true;
    for (unsigned iteration = 1, in_a_row = 1; trial->steps < MOST_STEPS || iteration == 1;
         iteration++, in_a_row++) {
        double again = run_iteration(trial, loop, chance);
        if (again == 0)
            return is_certain;
        is_certain &= again > chance * (1 - rare_chance / 2);
        struct outlook outlook = trial->outlook;
        bool is_patient = iteration < PATIENT_ITERATIONS && trial->steps < PATIENT_STEPS;
        if (in_a_row < ITERATIONS_TO_SEE_A_TREND || (outlook.is_erratic && is_patient))
            continue;
        if (outlook.nearest_flip == INFINITY) {
            if (iteration < ASSUMED_ITERATIONS)
                leap(trial, loop, chance, ASSUMED_ITERATIONS - iteration);
            return false;
        }
        /* The last iteration is run, as it has the last addresses. */
        double iterations = (is_patient ? outlook.nearest_flip : outlook.farthest_flip) - 1;
        if (iterations <= ITERATIONS_IN_A_LEAP)
            continue;
        if (!leap(trial, loop, chance, iterations))
            return false;
        in_a_row = 0;
    }
    return false;
}

static double run_loop(struct trial *trial, const struct ir_node *loop, double chance) {
    struct outlook outer = trial->outlook;
    bool is_certain = run_iterations(trial, loop, chance);
    trial->outlook = outer;
    const struct node_state *state = &trial->nodes[loop->id];
    if (is_certain && state->exit_count <= 1)
        return state->exit_chance;
    trial->has_guessed = true;
    forget_assigned(trial, loop);
    return chance;
}

/* Lists */

/* Returns the chance of getting past the node. */
static double run_node(struct trial *trial, const struct ir_node *node, double chance) {
    struct node_state *state = &trial->nodes[node->id];
    state->exit_count = 0;
    state->exit_chance = 0;
    switch (node->opcode) {
    case IR_IF: return run_if(trial, node, chance);
    case IR_BLOCK: return run_block(trial, node, chance);
    case IR_LOOP: return run_loop(trial, node, chance);
    case IR_CALL:
        trial->has_guessed |= trial->steps >= MOST_STEPS;
        if (trial->steps < MOST_STEPS)
            run_list(trial, &trial->analysis->dependences->functions[node->function]->body, chance);
        break;
    case IR_BREAK:
        trial->nodes[node->target->id].exit_count++;
        trial->nodes[node->target->id].exit_chance += chance;
        return 0;
    case IR_DECLARE:
        if (node->variable)
            trial->variables[node->variable->id] = unknown_value(0);
        break;
    case IR_SET: trial->variables[node->variable->id] = value_of(trial, node->operands[0]); break;
    case IR_GET:
        state->value = trial->variables[node->variable->id];
        trend_add(&state->trend, number_from_bits(node->type, state->value.bits));
        break;
    default:
        if (ir_has(node, IR_PURE))
            state->value = compute(trial, node);
    }
    return chance;
}

static double run_list(struct trial *trial, const struct ir_list *list, double chance) {
    for (const struct ir_node *node = list->first; node && chance > 0; node = node->next) {
        trial->steps++;
        if (ir_has(node, IR_ACCESSES)) {
            struct value address = value_of(trial, node->operands[IR_BASE]);
            trial->observe(trial->state, node, &address, chance * trial->repeats);
            trial->nodes[node->id].value = load(trial, node, &address);
        } else {
            trial->observe(trial->state, node, NULL, chance * trial->repeats);
            chance = run_node(trial, node, chance);
        }
    }
    return chance;
}

bool trial_run(struct trial *trial, const struct work_item *item) {
    trial->item = item;
    trial->repeats = 1;
    trial->steps = 0;
    trial->has_guessed = false;
    run_list(trial, &ir_entry(trial->analysis->kernel)->body, 1);
    return !trial->has_guessed;
}

struct trial *trial_create(struct arena *arena, const struct kernel_analysis *analysis,
                           const struct kernel_launch *launch, trial_observer *observe,
                           void *state) {
    struct trial *trial = ARENA_NEW(arena, struct trial);
    *trial = (struct trial){
        .analysis = analysis,
        .launch = launch,
        .observe = observe,
        .state = state,
        .nodes = arena_array(arena, analysis->kernel->node_count, sizeof *trial->nodes),
        .variables = arena_array(arena, analysis->kernel->variable_count, sizeof *trial->variables),
    };
    return trial;
}
