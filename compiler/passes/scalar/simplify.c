/* Rebuilds a kernel in one walk, keeping track of the value that each variable holds.
 *
 * GETs and SETs vanish into that bookkeeping. Only where paths with different values meet is a
 * variable made again, a new one for that join: the structured form of SSA's phi. So a counter that
 * the source uses in two loops becomes two variables, and each gets its own lane shape. */
#include "compiler/analysis/loops.h"
#include "compiler/analysis/trip_count.h"
#include "compiler/ir/fold.h"
#include "compiler/ir/value_table.h"
#include "compiler/passes/passes.h"

#include <string.h>

enum {
    MOST_SPECULATED = 16, /* nodes computed needlessly to save a branch */
    MOST_ITERATIONS = 16,
    MOST_UNROLLED = 320,
    /* A loop over a private array is worth far more, as the array may then become variables. */
    MOST_ITERATIONS_OVER_ARRAY = 128,
    MOST_UNROLLED_OVER_ARRAY = 6000,
    MOST_GROWTH = 40000,
};

/* One way of reaching the end of a construct. */
struct edge {
    struct ir_list *tail; /* where its SETs go */
    struct ir_node **values;
};

/* An IF, BLOCK or LOOP that is being rebuilt. */
struct join {
    struct ir_node *node; /* the new one: put in its list only after the DECLAREs that it needs */
    const struct contents *contents;
    struct edge *edges;
    size_t edge_count;
};

struct simplifier {
    struct ir_builder builder;
    struct pass_context *context;
    enum unrolling unrolling;
    bool keeps_branches;
    struct arena *scratch;
    struct ir_node **values;       /* by old node */
    struct ir_node **bindings;     /* by old variable; NULL outside its scope */
    struct contents **contents;    /* by old construct */
    struct join **joins;           /* by old BLOCK or LOOP */
    struct ir_variable **declared; /* a stack of the variables in scope */
    size_t declared_count, declared_most;
    struct ir_node *undefined[IR_TYPE_COUNT];
    uint32_t write_count;
    uint32_t
        last_writes[REGION_COUNT]; /* that count, when each region may last have been written */
    struct trip_counter *trip_counter;
    uint32_t growth_limit;
};

static bool rebuild_list(struct simplifier *simplifier, const struct ir_list *list,
                         const struct ir_node *block);

static struct ir_node *new_value(const struct simplifier *simplifier, struct ir_node *old) {
    return !old || ir_is_constant(old) ? old : simplifier->values[old->id];
}

static bool is_undefined(const struct simplifier *simplifier, const struct ir_node *value) {
    return value == simplifier->undefined[value->type];
}

static void note_writes(struct simplifier *simplifier, region_set regions) {
    simplifier->write_count++;
    for (; regions; regions &= regions - 1)
        simplifier->last_writes[__builtin_ctzll(regions)] = simplifier->write_count;
}

/* Two loads of one address give the same value if this is the same for both. */
static uint32_t epoch_of(const struct simplifier *simplifier, const struct ir_node *load) {
    uint64_t epoch = 0;
    for (region_set regions = regions_of(load); regions; regions &= regions - 1)
        epoch = larger_of(epoch, simplifier->last_writes[__builtin_ctzll(regions)]);
    return (uint32_t)epoch;
}

static struct join *open_join(struct simplifier *simplifier, const struct ir_node *old,
                              struct ir_node *condition) {
    struct join *join = ARENA_NEW(simplifier->scratch, struct join);
    struct ir_list nowhere = {0};
    struct ir_builder detached = simplifier->builder;
    detached.list = &nowhere;
    join->node = condition ? ir_if(&detached, condition) : ir_statement(&detached, old->opcode);
    join->contents = simplifier->contents[old->id];
    simplifier->joins[old->id] = join;
    return join;
}

static struct ir_node **snapshot(const struct simplifier *simplifier, const struct join *join) {
    struct ir_node **values =
        arena_array(simplifier->scratch, join->contents->assigned_count, sizeof(struct ir_node *));
    for (size_t i = 0; i < join->contents->assigned_count; i++)
        values[i] = simplifier->bindings[join->contents->assigned[i]->id];
    return values;
}

static void restore(struct simplifier *simplifier, const struct join *join,
                    struct ir_node *const *values) {
    for (size_t i = 0; i < join->contents->assigned_count; i++)
        simplifier->bindings[join->contents->assigned[i]->id] = values[i];
}

static void add_edge(struct simplifier *simplifier, struct join *join, struct ir_list *tail) {
    struct edge edge = {tail, snapshot(simplifier, join)};
    ARENA_PUSH(simplifier->scratch, join->edges, join->edge_count, edge);
}

/* Gives the variable's value after the join, or else NULL and a new variable that will hold it. */
static struct ir_node *merge_variable(struct simplifier *simplifier, const struct join *join,
                                      size_t index, struct ir_variable **merged) {
    const struct ir_variable *old = join->contents->assigned[index];
    struct ir_node *initial = simplifier->undefined[old->type];
    bool differs = false;
    for (size_t i = 0; i < join->edge_count; i++) {
        struct ir_node *value = join->edges[i].values[index];
        if (is_undefined(simplifier, initial) &&
            (ir_is_constant(value) || value->id < join->node->id))
            initial = value;
        differs |= !is_undefined(simplifier, value) && !ir_same_value(value, initial);
    }
    if (!differs)
        return initial;
    struct ir_builder builder = simplifier->builder;
    *merged = ir_new_variable(builder.kernel, old->type, old->name);
    ir_declare(&builder, *merged);
    if (!is_undefined(simplifier, initial))
        ir_set(&builder, *merged, initial);
    for (size_t i = 0; i < join->edge_count; i++) {
        struct ir_node *value = join->edges[i].values[index];
        builder.list = join->edges[i].tail;
        bool is_preset = !is_undefined(simplifier, initial) && ir_same_value(value, initial);
        if (!is_undefined(simplifier, value) && !is_preset)
            ir_set(&builder, *merged, value);
    }
    return NULL;
}

/* Puts the construct in its list. Returns whether anything after it can run. */
static bool close_join(struct simplifier *simplifier, const struct join *join) {
    struct ir_variable **merged = arena_array(simplifier->scratch, join->contents->assigned_count,
                                              sizeof(struct ir_variable *));
    simplifier->builder.position = join->node->position;
    for (size_t i = 0; i < join->contents->assigned_count; i++)
        simplifier->bindings[join->contents->assigned[i]->id] =
            merge_variable(simplifier, join, i, &merged[i]);
    ir_append(simplifier->builder.list, join->node);
    for (size_t i = 0; i < join->contents->assigned_count; i++)
        if (merged[i])
            simplifier->bindings[join->contents->assigned[i]->id] =
                ir_get(&simplifier->builder, merged[i]);
    return join->edge_count > 0;
}

/* What must be undone on leaving a nested list. */
struct scope {
    struct ir_list *outer;
    size_t value_mark, declared_count;
};

static struct scope enter(struct simplifier *simplifier, struct ir_list *list) {
    struct scope scope = {simplifier->builder.list, value_table_mark(simplifier->builder.values),
                          simplifier->declared_count};
    simplifier->builder.list = list;
    return scope;
}

static void forget_declarations(struct simplifier *simplifier, size_t count) {
    while (simplifier->declared_count > count)
        simplifier->bindings[simplifier->declared[--simplifier->declared_count]->id] = NULL;
}

static void leave(struct simplifier *simplifier, struct scope scope) {
    simplifier->builder.list = scope.outer;
    value_table_forget(simplifier->builder.values, scope.value_mark);
    forget_declarations(simplifier, scope.declared_count);
}

static bool rebuild_arm(struct simplifier *simplifier, struct join *join, const struct ir_list *old,
                        struct ir_list *list) {
    struct scope scope = enter(simplifier, list);
    bool reaches_end = rebuild_list(simplifier, old, NULL);
    if (reaches_end)
        add_edge(simplifier, join, list);
    leave(simplifier, scope);
    return reaches_end;
}

static size_t speculation_cost(const struct ir_list *list) {
    size_t cost = 0;
    for (const struct ir_node *node = list->first; node; node = node->next) {
        if (!can_speculate(node) || ir_has(node, IR_LIBRARY))
            return MOST_SPECULATED + 1;
        bool is_slow = node->opcode == IR_DIVIDE || node->opcode == IR_DIVIDE_UNSIGNED ||
                       node->opcode == IR_SQUARE_ROOT;
        cost += is_slow ? MOST_SPECULATED / 2 : 1;
    }
    return cost;
}

static struct ir_node *build_select(struct simplifier *simplifier, struct ir_node *condition,
                                    struct ir_node *a, struct ir_node *b) {
    if (is_undefined(simplifier, a) || is_undefined(simplifier, b))
        return is_undefined(simplifier, a) ? b : a;
    return ir_ternary(&simplifier->builder, IR_SELECT, condition, a, b);
}

static bool iteration_into_selects(struct simplifier *simplifier, const struct join *join) {
    struct ir_node *node = join->node;
    if (simplifier->keeps_branches || join->edge_count != 2 ||
        speculation_cost(&node->body) + speculation_cost(&node->otherwise) > MOST_SPECULATED)
        return false;
    splice_list(simplifier->builder.list, &node->body);
    splice_list(simplifier->builder.list, &node->otherwise);
    for (size_t i = 0; i < join->contents->assigned_count; i++)
        simplifier->bindings[join->contents->assigned[i]->id] = build_select(
            simplifier, node->operands[0], join->edges[0].values[i], join->edges[1].values[i]);
    return true;
}

static bool rebuild_if(struct simplifier *simplifier, const struct ir_node *old) {
    struct ir_node *condition = new_value(simplifier, old->operands[0]);
    const struct ir_list *first = &old->body, *second = &old->otherwise;
    if (ir_is_constant(condition))
        return rebuild_list(simplifier, condition->bits ? first : second, NULL);
    /* An arm that leaves goes first, so that the other can follow the IF instead of nesting. */
    if (!ir_ends_in_break(first) && (ir_ends_in_break(second) || !first->first)) {
        condition = ir_unary(&simplifier->builder, IR_NOT, condition);
        first = &old->otherwise;
        second = &old->body;
    }
    struct join *join = open_join(simplifier, old, condition);
    struct ir_node **on_entry = snapshot(simplifier, join);
    bool first_reaches_end = rebuild_arm(simplifier, join, first, &join->node->body);
    restore(simplifier, join, on_entry);
    if (!first_reaches_end) {
        ir_append(simplifier->builder.list, join->node);
        return rebuild_list(simplifier, second, NULL);
    }
    rebuild_arm(simplifier, join, second, &join->node->otherwise);
    return iteration_into_selects(simplifier, join) || close_join(simplifier, join);
}

/* Ends a BLOCK whose body was built in `scope`. Without breaks it need not exist. */
static bool close_block(struct simplifier *simplifier, struct join *join, struct scope scope,
                        bool reaches_end) {
    if (join->edge_count == 0) {
        simplifier->builder.list = scope.outer;
        splice_list(scope.outer, &join->node->body);
        forget_declarations(simplifier, scope.declared_count);
        return reaches_end;
    }
    if (reaches_end)
        add_edge(simplifier, join, &join->node->body);
    leave(simplifier, scope);
    return close_join(simplifier, join);
}

static bool rebuild_block(struct simplifier *simplifier, const struct ir_node *old) {
    struct join *join = open_join(simplifier, old, NULL);
    struct scope scope = enter(simplifier, &join->node->body);
    return close_block(simplifier, join, scope, rebuild_list(simplifier, &old->body, old));
}

/* The most iterations that the loop may have and still be unrolled. */
static size_t iterations_worth_unrolling(const struct simplifier *simplifier,
                                         const struct contents *loop) {
    enum unrolling unrolling = simplifier->unrolling;
    if (unrolling == UNROLL_NOTHING || loop->has_barrier || loop->size == 0 ||
        simplifier->builder.kernel->node_count > simplifier->growth_limit)
        return 0;
    if (!loop->indexes_private_array || (loop->has_loop && unrolling != UNROLL_ANY))
        return loop->has_loop ? 0 : smaller_of(MOST_ITERATIONS, MOST_UNROLLED / loop->size);
    size_t iterations =
        smaller_of(MOST_ITERATIONS_OVER_ARRAY, MOST_UNROLLED_OVER_ARRAY / loop->size);
    /* Each early exit of each iteration will copy all the elements that are stored in any
     * iteration. */
    size_t copies = loop->exits > 1 ? (loop->exits - 1) * loop->private_stores : 0;
    return copies ? smaller_of(iterations, loop->size / copies) : iterations;
}

static void build_loop(struct simplifier *simplifier, const struct ir_node *old, struct join *join,
                       struct ir_variable *const *carried) {
    struct ir_builder *builder = &simplifier->builder;
    note_writes(simplifier, join->contents->written);
    for (size_t i = 0; i < join->contents->assigned_count; i++)
        simplifier->bindings[join->contents->assigned[i]->id] = ir_get(builder, carried[i]);
    struct ir_node **at_top = snapshot(simplifier, join);
    if (!rebuild_list(simplifier, &old->body, NULL))
        return;
    for (size_t i = 0; i < join->contents->assigned_count; i++) {
        struct ir_node *value = simplifier->bindings[join->contents->assigned[i]->id];
        if (value != at_top[i])
            ir_set(builder, carried[i], value);
    }
}

/* Makes a variable to carry each assigned one round the loop. */
static struct ir_variable **declare_carried(struct simplifier *simplifier,
                                            const struct join *join) {
    struct ir_builder *builder = &simplifier->builder;
    struct ir_variable **carried = arena_array(simplifier->scratch, join->contents->assigned_count,
                                               sizeof(struct ir_variable *));
    for (size_t i = 0; i < join->contents->assigned_count; i++) {
        const struct ir_variable *variable = join->contents->assigned[i];
        carried[i] = ir_new_variable(builder->kernel, variable->type, variable->name);
        carried[i]->is_carried = true;
        ir_declare(builder, carried[i]);
        ir_set(builder, carried[i], simplifier->bindings[variable->id]);
    }
    return carried;
}

static bool rebuild_loop(struct simplifier *simplifier, const struct ir_node *old) {
    struct join *join = open_join(simplifier, old, NULL);
    size_t most_iterations = iterations_worth_unrolling(simplifier, join->contents);
    if (most_iterations == 0 || !loop_ends_within(simplifier->trip_counter, old, most_iterations)) {
        struct ir_variable **carried = declare_carried(simplifier, join);
        struct scope scope = enter(simplifier, &join->node->body);
        build_loop(simplifier, old, join, carried);
        leave(simplifier, scope);
        return close_join(simplifier, join);
    }
    simplifier->context->conditions |= IF_CHANGED;
    join->node->opcode = IR_BLOCK;
    struct scope scope = enter(simplifier, &join->node->body);
    while (rebuild_list(simplifier, &old->body, NULL))
        forget_declarations(simplifier, scope.declared_count);
    return close_block(simplifier, join, scope, false);
}

static void rebuild_break(struct simplifier *simplifier, const struct ir_node *old) {
    struct join *join = simplifier->joins[old->target->id];
    /* The SETs are known only when the join closes. This BLOCK keeps a place for them. */
    add_edge(simplifier, join, &ir_statement(&simplifier->builder, IR_BLOCK)->body);
    ir_break(&simplifier->builder, join->node);
}

static void rebuild_declare(struct simplifier *simplifier, const struct ir_node *old) {
    struct ir_variable *variable = old->variable;
    if (!variable) {
        ir_declare_object(&simplifier->builder, old->object);
        return;
    }
    if (!simplifier->bindings[variable->id]) {
        if (simplifier->declared_count == simplifier->declared_most)
            ARENA_PUSH(simplifier->scratch, simplifier->declared, simplifier->declared_most, NULL);
        simplifier->declared[simplifier->declared_count++] = variable;
    }
    simplifier->bindings[variable->id] = simplifier->undefined[variable->type];
}

static struct ir_node *read_constant(struct simplifier *simplifier, const struct ir_node *load) {
    uint64_t offset, bits = 0;
    const struct ir_object *object = constant_place(load->operands[IR_BASE], &offset);
    if (!object || !object->bytes || load->operands[IR_VARYING_OFFSET] || load->access.per_lane ||
        offset > object->size || load->access.size > object->size - offset)
        return NULL;
    memcpy(&bits, object->bytes + offset, load->access.size);
    return ir_constant(&simplifier->builder, load->type, bits);
}

static struct ir_node *rebuild_load(struct simplifier *simplifier, const struct ir_node *load) {
    struct ir_builder *builder = &simplifier->builder;
    if (load->access.is_volatile)
        return ir_build(builder, load);
    uint32_t epoch = epoch_of(simplifier, load);
    struct ir_node *value = read_constant(simplifier, load);
    if (!value)
        value = value_table_find(builder->values, load, epoch);
    if (!value) {
        value = ir_build(builder, load);
        value_table_add(builder->values, value, epoch, value);
    }
    return value;
}

/* Until it is counted, a multiply-add stays one operation, so that counts are alike on all hosts.
 */
static bool settles_contraction(const struct simplifier *simplifier, const struct ir_node *node) {
    return !(simplifier->context->conditions & INSTRUMENT_COUNTS) ||
           simplifier->context->counters ||
           (ir_is_constant(node->operands[0]) && ir_is_constant(node->operands[1]) &&
            ir_is_constant(node->operands[2]));
}

static struct ir_node *rebuild_operation(struct simplifier *simplifier, const struct ir_node *old) {
    struct ir_builder *builder = &simplifier->builder;
    struct ir_node node = *old;
    struct ir_node **operands = node.operands;
    for (unsigned i = 0; i < ir_opcodes[old->opcode].operand_count; i++)
        operands[i] = new_value(simplifier, old->operands[i]);
    if (operands[IR_MASK] && ir_is_value(operands[IR_MASK], 1))
        operands[IR_MASK] = NULL;
    note_writes(simplifier, regions_written_by(old));
    if (old->opcode == IR_LOAD)
        return rebuild_load(simplifier, &node);
    if (old->opcode == IR_PRICE &&
        (ir_is_constant(operands[0]) || !(simplifier->context->conditions & IF_UNCOUNTED)))
        return operands[0];
    if (old->opcode == IR_SELECT)
        return build_select(simplifier, operands[0], operands[1], operands[2]);
    bool settles = old->opcode == IR_MULTIPLY_ADD && settles_contraction(simplifier, &node);
    if (settles && !simplifier->context->target->has_fma)
        return ir_binary(builder, IR_ADD, ir_binary(builder, IR_MULTIPLY, operands[0], operands[1]),
                         operands[2]);
    if (settles)
        node.opcode = IR_FMA;
    struct ir_node *result = ir_build(builder, &node);
    if (ir_has(old, IR_NESTS)) {
        struct scope scope = enter(simplifier, &result->body);
        rebuild_list(simplifier, &old->body, NULL);
        leave(simplifier, scope);
    }
    return ir_bounded(result, old->bound);
}

/* Returns whether what follows the node can run. */
static bool rebuild_node(struct simplifier *simplifier, const struct ir_node *old) {
    simplifier->builder.position = old->position;
    if (ir_names_variable(old) && old->variable->is_static) {
        simplifier->values[old->id] = rebuild_operation(simplifier, old);
        return true;
    }
    switch (old->opcode) {
    case IR_IF: return rebuild_if(simplifier, old);
    case IR_BLOCK: return rebuild_block(simplifier, old);
    case IR_LOOP: return rebuild_loop(simplifier, old);
    case IR_BREAK: rebuild_break(simplifier, old); return false;
    case IR_DECLARE: rebuild_declare(simplifier, old); return true;
    case IR_GET: simplifier->values[old->id] = simplifier->bindings[old->variable->id]; return true;
    case IR_SET:
        simplifier->bindings[old->variable->id] = new_value(simplifier, old->operands[0]);
        return true;
    default: simplifier->values[old->id] = rebuild_operation(simplifier, old); return true;
    }
}

/* `block`, if not NULL, is the BLOCK whose body this is. Returns whether the end is reached. */
static bool rebuild_list(struct simplifier *simplifier, const struct ir_list *list,
                         const struct ir_node *block) {
    for (const struct ir_node *old = list->first; old; old = old->next) {
        if (old->opcode == IR_BREAK && old->target == block)
            return true;
        if (!rebuild_node(simplifier, old))
            return false;
    }
    return true;
}

static void rebuild(struct ir_kernel *kernel, struct pass_context *context,
                    enum unrolling unrolling, bool keeps_branches) {
    struct loops loops = find_loops(kernel);
    struct ir_old_body old = ir_begin_rebuild(kernel);
    struct simplifier simplifier = {
        .builder = {kernel, &kernel->body, {0}, value_table_create(kernel->scratch, loops.size)},
        .context = context,
        .unrolling = unrolling,
        .keeps_branches = keeps_branches || !(context->conditions & IF_OPTIMISED) ||
                          context->conditions & IF_UNCOUNTED,
        .scratch = kernel->scratch,
        .values = TABLE(kernel, node_count, struct ir_node *),
        .bindings = TABLE(kernel, variable_count, struct ir_node *),
        .contents = loops.contents,
        .joins = TABLE(kernel, node_count, struct join *),
        .growth_limit = kernel->node_count + (uint32_t)loops.size + MOST_GROWTH,
    };
    if (unrolling != UNROLL_NOTHING)
        simplifier.trip_counter =
            trip_counter_create(kernel, simplifier.values, simplifier.bindings);
    for (unsigned type = IR_BOOL; type < IR_TYPE_COUNT; type++)
        simplifier.undefined[type] = ir_constant(&simplifier.builder, type, 0);
    rebuild_list(&simplifier, &old.list, NULL);
    ir_end_rebuild(kernel, old);
    kernel->scratch = arena_scratch(kernel->arena);
    remove_dead_code(kernel);
}

void simplify(struct ir_kernel *kernel, struct pass_context *context) {
    rebuild(kernel, context, UNROLL_NOTHING, false);
}

void simplify_and_unroll(struct ir_kernel *kernel, struct pass_context *context) {
    rebuild(kernel, context, context->unrolling, false);
}

void simplify_keeping_branches(struct ir_kernel *kernel, struct pass_context *context) {
    rebuild(kernel, context, UNROLL_NOTHING, true);
}
