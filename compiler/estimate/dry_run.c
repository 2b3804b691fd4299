/* An interpreter in which work-items are lanes under a mask, so a barrier needs nothing done. */
#include "compiler/estimate/dry_state.h"
#include "compiler/ir/forms.h"
#include "compiler/ir/scalar.h"

#include <math.h>

enum {
    /* Effort is counted in words touched, and so many steps are as much as one. */
    STEPS_IN_WORD = 32,
    NODE_STEPS = 2, /* on top of one for each lane */
    /* Once the budget is spent, each later loop still gets this share of it, for a while. */
    LATE_SHARE = 8,
};

static uint64_t *column_in(struct dry_run *run, uint64_t **place) {
    if (!*place)
        *place = arena_array(run->arena, run->memory.lane_count, sizeof(uint64_t));
    return *place;
}

uint64_t *dry_values(struct dry_run *run, const struct ir_node *node) {
    return column_in(run, &run->values[node->id]);
}

struct column dry_operand(struct dry_run *run, const struct ir_node *node, unsigned index) {
    static const uint64_t zero;
    const struct ir_node *operand = node->operands[index];
    if (!operand || ir_is_constant(operand))
        return (struct column){operand ? &operand->bits : &zero, 0};
    return (struct column){dry_values(run, operand), ~0U};
}

static void assign(const struct dry_run *run, uint64_t *target, struct column source) {
    for (unsigned i = 0; i < run->active_count; i++)
        target[run->active[i]] = in_lane(source, run->active[i]);
}

/* Values */

static uint64_t coordinate(uint64_t index, const uint64_t sizes[3], unsigned dimension) {
    for (unsigned d = 0; d < dimension; d++)
        index /= sizes[d];
    return index % sizes[dimension];
}

static uint64_t answer(const struct kernel_launch *launch, struct dry_item item,
                       struct ir_query query) {
    unsigned d = query.dimension;
    switch (query.kind) {
    case IR_LOCAL_ID: return coordinate(item.index, launch->local_size, d);
    case IR_GROUP_ID: return coordinate(item.group, launch->group_count, d);
    case IR_GLOBAL_ID:
        return launch->global_offset[d] + coordinate(item.index, launch->local_size, d) +
               coordinate(item.group, launch->group_count, d) * launch->local_size[d];
    case IR_GLOBAL_SIZE: return launch->global_size[d];
    case IR_LOCAL_SIZE: return launch->local_size[d];
    case IR_GROUP_COUNT: return launch->group_count[d];
    case IR_GLOBAL_OFFSET: return launch->global_offset[d];
    case IR_DIMENSIONS: return launch->dimensions;
    default: return 0;
    }
}

/* An address seldom comes from a function, and then need not be exact. */
static double approximate(enum ir_opcode opcode, double x, double y) {
    static double (*const functions[IR_OPCODE_COUNT])(double) = {
        [IR_EXP] = exp,   [IR_EXP2] = exp2, [IR_LOG] = log,  [IR_LOG2] = log2, [IR_LOG10] = log10,
        [IR_SIN] = sin,   [IR_COS] = cos,   [IR_TAN] = tan,  [IR_TANH] = tanh, [IR_CBRT] = cbrt,
        [IR_ASIN] = asin, [IR_ACOS] = acos, [IR_ATAN] = atan};
    switch (opcode) {
    case IR_POW: return pow(x, y);
    case IR_ATAN2: return atan2(x, y);
    case IR_HYPOT: return hypot(x, y);
    default: return functions[opcode] ? functions[opcode](x) : x;
    }
}

static uint64_t call_function(const struct ir_node *node, const uint64_t operands[3]) {
    if (node->type == IR_F64)
        return f64_to_bits(
            approximate(node->opcode, f64_from_bits(operands[0]), f64_from_bits(operands[1])));
    return f32_to_bits((float)approximate(node->opcode, f32_from_bits((uint32_t)operands[0]),
                                          f32_from_bits((uint32_t)operands[1])));
}

static void compute(struct dry_run *run, const struct ir_node *node) {
    struct ir_node fused = *node;
    fused.opcode = node->opcode == IR_MULTIPLY_ADD ? IR_FMA : node->opcode;
    const struct ir_form *form = ir_has(node, IR_LIBRARY) ? NULL : ir_form_of(&fused);
    struct column a = dry_operand(run, node, 0), b = dry_operand(run, node, 1),
                  c = dry_operand(run, node, 2);
    uint64_t *results = dry_values(run, node), bits = ir_all_ones(node->type);
    for (unsigned i = 0; i < run->active_count; i++) {
        unsigned lane = run->active[i];
        const uint64_t operands[] = {in_lane(a, lane), in_lane(b, lane), in_lane(c, lane)};
        results[lane] = form ? ir_evaluate(form, operands) & bits : call_function(node, operands);
    }
}

static void run_node(struct dry_run *run, const struct ir_node *node) {
    switch (node->opcode) {
    case IR_ADDRESS:
        assign(run, dry_values(run, node),
               (struct column){&run->memory.addresses[node->object->id], 0});
        break;
    case IR_QUERY:
        for (unsigned i = 0; i < run->active_count; i++)
            dry_values(run, node)[run->active[i]] =
                answer(run->launch->launch, run->items[run->active[i]], node->query);
        break;
    case IR_GET:
        assign(run, dry_values(run, node),
               (struct column){column_in(run, &run->variables[node->variable->id]), ~0U});
        break;
    case IR_SET:
        assign(run, column_in(run, &run->variables[node->variable->id]), dry_operand(run, node, 0));
        break;
    case IR_PRICE:
    case IR_REINTERPRET: assign(run, dry_values(run, node), dry_operand(run, node, 0)); break;
    case IR_IS_LOCAL:
    case IR_IS_PRIVATE: dry_test_space(run, node); break;
    case IR_HOST_CALL: dry_image_call(run, node); break;
    case IR_COPY: dry_copy(run, node); break;
    case IR_WAIT: dry_wait(run, node); break;
    default: (ir_has(node, IR_ACCESSES) ? dry_access : compute)(run, node);
    }
}

/* Control */

static void activate(struct dry_run *run, const struct lane_set *lanes) {
    run->active_count = 0;
    for (unsigned i = 0; i < run->word_count; i++)
        for (uint64_t word = lanes->words[i]; word; word &= word - 1)
            run->active[run->active_count++] = (uint16_t)(64 * i + (unsigned)__builtin_ctzll(word));
}

/* Moves all lanes from one set to the other. */
static void move_lanes(const struct dry_run *run, struct lane_set *to, struct lane_set *from) {
    for (unsigned i = 0; i < run->word_count; i++) {
        to->words[i] |= from->words[i];
        from->words[i] = 0;
    }
}

static struct lane_set *leavers_of(struct dry_run *run, const struct ir_node *construct) {
    if (!run->leavers[construct->id])
        run->leavers[construct->id] = ARENA_NEW(run->arena, struct lane_set);
    return run->leavers[construct->id];
}

static uint64_t effort(const struct dry_run *run) {
    return larger_of(run->words, run->trace.steps / STEPS_IN_WORD);
}

/* These take `lanes` activated, and leave in it those that reach the end. */
static void run_list(struct dry_run *run, const struct ir_list *list, struct lane_set *lanes);

static void run_if(struct dry_run *run, const struct ir_node *node, struct lane_set *lanes) {
    struct lane_set *taking = leavers_of(run, node);
    struct column condition = dry_operand(run, node, 0);
    unsigned taken = 0;
    for (unsigned i = 0; i < run->active_count; i++) {
        unsigned lane = run->active[i];
        uint64_t holds = in_lane(condition, lane);
        taking->words[lane / 64] |= holds << lane % 64;
        lanes->words[lane / 64] ^= holds << lane % 64;
        taken += (unsigned)holds;
    }
    if (taken > 0) {
        activate(run, taking);
        run_list(run, &node->body, taking);
        activate(run, lanes);
    }
    run_list(run, &node->otherwise, lanes);
    move_lanes(run, lanes, taking);
}

static void run_loop(struct dry_run *run, const struct ir_node *node, struct lane_set *lanes) {
    uint64_t spent = effort(run), most = run->most_words;
    if (run->loop_depth++ == 0)
        run->loop_limit = larger_of(most, smaller_of(spent + most / LATE_SHARE, 2 * most));
    while (run->active_count > 0 && effort(run) < run->loop_limit) {
        run->trace.steps += NODE_STEPS;
        run_list(run, &node->body, lanes);
    }
    run->trace.is_cut |= run->active_count > 0;
    run->loop_depth--;
}

static void run_construct(struct dry_run *run, const struct ir_node *node, struct lane_set *lanes) {
    if (node->opcode == IR_IF)
        run_if(run, node, lanes);
    else if (node->opcode == IR_LOOP)
        run_loop(run, node, lanes);
    else
        run_list(run, &node->body, lanes);
    move_lanes(run, lanes, leavers_of(run, node));
    activate(run, lanes);
}

static void run_list(struct dry_run *run, const struct ir_list *list, struct lane_set *lanes) {
    for (const struct ir_node *node = list->first; node && run->active_count; node = node->next) {
        struct slice_node facts = run->slice->nodes[node->id];
        run->phase += node->opcode == IR_BARRIER;
        run->trace.operations += facts.operations * run->active_count;
        if (run->pending_count > 0)
            run->trace.overlapped_operations += facts.operations * run->active_count;
        run->trace.steps++;
        if (!facts.is_needed && !facts.is_touch)
            continue;
        run->trace.steps += NODE_STEPS + run->active_count;
        if (node->opcode == IR_BREAK) {
            move_lanes(run, leavers_of(run, node->target), lanes);
            run->active_count = 0;
        } else if (ir_has(node, IR_NESTS)) {
            run_construct(run, node, lanes);
        } else if (node->opcode != IR_CALL) {
            run_node(run, node);
        } else if (effort(run) < 2 * run->most_words) {
            run_list(run, &run->functions[node->function]->body, lanes);
        } else {
            run->trace.is_cut = true;
        }
    }
}

struct dry_run *dry_run_create(struct arena *arena, const struct dry_launch *launch) {
    const struct ir_kernel *kernel = launch->slice->kernel;
    const uint64_t *groups = launch->launch->group_count, *size = launch->launch->local_size;
    struct dry_run *run = ARENA_NEW(arena, struct dry_run);
    run->arena = arena;
    run->launch = launch;
    run->slice = launch->slice;
    uint64_t lane_count = smaller_of(groups[0] * groups[1] * groups[2], KERNEL_MAX_GROUP_SIZE) *
                          size[0] * size[1] * size[2];
    run->memory = (struct dry_memory){
        arena, launch, .lane_count = (unsigned)smaller_of(lane_count, KERNEL_MAX_GROUP_SIZE)};
    dry_memory_lay_out(&run->memory);
    run->values = arena_array(arena, kernel->node_count, sizeof(uint64_t *));
    run->variables = arena_array(arena, kernel->variable_count, sizeof(uint64_t *));
    run->leavers = arena_array(arena, kernel->node_count, sizeof(struct lane_set *));
    run->functions = arena_array(arena, kernel->function_count, sizeof(struct ir_node *));
    for (const struct ir_node *function = ir_entry(kernel); function; function = function->next)
        run->functions[function->function] = function;
    return run;
}

/* Work-groups at the edge of a range may be smaller than the others. */
static bool is_in_range(const struct kernel_launch *launch, struct dry_item item) {
    for (unsigned d = 0; d < 3; d++)
        if (launch->global_size[d] % launch->local_size[d] != 0 &&
            answer(launch, item, (struct ir_query){IR_GLOBAL_ID, d}) - launch->global_offset[d] >=
                launch->global_size[d])
            return false;
    return true;
}

struct dry_trace dry_run_items(struct dry_run *run, const struct dry_item *items, unsigned count,
                               uint64_t most_words) {
    size_t stream_count = run->slice->signature->parameter_count * STREAM_KIND_COUNT;
    run->trace =
        (struct dry_trace){.bytes = arena_array(run->arena, stream_count, sizeof(uint64_t))};
    run->items = items;
    run->item_count = count;
    run->word_count = (unsigned)divide_rounding_up(count, 64);
    run->words = run->phase = run->pending_count = 0;
    run->most_words = most_words;
    struct lane_set lanes = {0};
    for (unsigned lane = 0; lane < count; lane++)
        lanes.words[lane / 64] |= (uint64_t)is_in_range(run->launch->launch, items[lane])
                                  << lane % 64;
    activate(run, &lanes);
    run_list(run, &run->functions[0]->body, &lanes);
    return run->trace;
}
