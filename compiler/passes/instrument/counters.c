/* Makes each work-item count the operations and the traffic that it executes: see abi/counters.h.
 *
 * The walk carries a `pending` row: the measures of the path so far that no counter stands for.
 * The first path to reach a join decides what is pending there, and each later path gets a counter
 * that is worth its difference from that. So a plain loop has at most one counter and straight code
 * has none, as in Ball, "Efficiently Counting Program Events" (1994). Counters are ordinary
 * variables, which the later passes fold, or keep once for all lanes, like any others. */
#include "abi/counters.h"
#include "compiler/analysis/loops.h"
#include "compiler/ir/operation_kind.h"
#include "compiler/passes/passes.h"

#include <string.h>

/* Beyond these, a branch adds to one counter for each measure, which bounds their number. */
enum { MOST_FLAGS = 4 * COUNTER_FLAGS_IN_COLUMN, MOST_BRANCH_COUNTERS = 10 };

/* Lanes of 64 bits cost twice as much, so variables have 32 where that is enough. */
enum { FLAGS_IN_VARIABLE = 32 / COUNTER_FLAG_BITS + 1 };

struct counter {
    struct ir_variable *variable;
    const uint64_t *weights;
};

struct accountant {
    struct ir_builder builder;
    const struct kernel_signature *signature;
    struct provenance provenance;
    struct loops loops;
    size_t measure_count;
    uint64_t *pending;
    uint64_t **joins;            /* by IF, BLOCK or LOOP: what is pending after it, once reached */
    struct ir_object **buffers;  /* by parameter; NULL unless it is a buffer or image in use */
    unsigned loop_depth;         /* a callee may run any number of times, so it counts as two */
    const struct ir_node *bound; /* in an outermost loop, the test that bounds_loop accepts */
    bool is_past_bound;
    struct ir_node **starts; /* by variable: what it was last set to */
    uint64_t most_runs;      /* of the present list in one work-item, or UINT32_MAX if unknown */
    struct counter *flags, *counters; /* of branches outside loops, and of the others */
    size_t flag_count, counter_count;
};

/* Rows of measures */

static size_t row_size(const struct accountant *accountant) {
    return accountant->measure_count * sizeof(uint64_t);
}

static uint64_t *new_row(const struct accountant *accountant) {
    return arena_allocate(accountant->builder.kernel->scratch, row_size(accountant));
}

static uint64_t *copy_row(const struct accountant *accountant, const uint64_t *row) {
    return memcpy(new_row(accountant), row, row_size(accountant));
}

static void add_traffic(uint64_t *row, size_t parameter, bool reads, bool writes, uint64_t size) {
    uint64_t *traffic = row + measures_before(parameter);
    traffic[MEASURE_READS] += reads;
    traffic[MEASURE_WRITES] += writes;
    traffic[MEASURE_BYTES_READ] += reads * size;
    traffic[MEASURE_BYTES_WRITTEN] += writes * size;
}

static void add_access(uint64_t *row, size_t parameter, const struct ir_node *node) {
    uint64_t *traffic = row + measures_before(parameter);
    traffic[MEASURE_ATOMICS] += node->opcode == IR_ATOMIC;
    traffic[MEASURE_COPIES] += node->opcode == IR_COPY;
    add_traffic(row, parameter, node->opcode == IR_LOAD, node->opcode == IR_STORE,
                node->access.size);
}

/* Counters */

static struct ir_variable *find_counter(const struct accountant *accountant,
                                        const uint64_t *weights) {
    for (size_t i = 0; i < accountant->counter_count; i++)
        if (accountant->counters[i].variable->type == IR_I64 &&
            memcmp(accountant->counters[i].weights, weights, row_size(accountant)) == 0)
            return accountant->counters[i].variable;
    return NULL;
}

static void increase(struct ir_builder *builder, struct ir_variable *variable,
                     struct ir_node *amount) {
    amount = ir_convert(builder, IR_CONVERT, variable->type, amount);
    ir_set(builder, variable, ir_binary(builder, IR_ADD, ir_get(builder, variable), amount));
}

static size_t field_in_variable(size_t flag) {
    return flag % COUNTER_FLAGS_IN_COLUMN % FLAGS_IN_VARIABLE;
}

static void raise_flag(struct accountant *accountant, const uint64_t *weights,
                       struct ir_node *value) {
    struct ir_builder *builder = &accountant->builder;
    size_t field = field_in_variable(accountant->flag_count);
    struct counter flag = {field > 0 ? accountant->flags[accountant->flag_count - 1].variable
                                     : ir_new_variable(builder->kernel, IR_I32, "flags"),
                           copy_row(accountant, weights)};
    ARENA_PUSH(builder->kernel->arena, accountant->flags, accountant->flag_count, flag);
    increase(builder, flag.variable,
             ir_immediate(builder, IR_SHIFT_LEFT, value, field * COUNTER_FLAG_BITS));
}

static struct ir_variable *add_counter(struct accountant *accountant, const uint64_t *weights,
                                       enum ir_type type) {
    struct ir_kernel *kernel = accountant->builder.kernel;
    struct counter counter = {ir_new_variable(kernel, type, "count"),
                              copy_row(accountant, weights)};
    ARENA_PUSH(kernel->arena, accountant->counters, accountant->counter_count, counter);
    return counter.variable;
}

static void step_counter(struct accountant *accountant, const uint64_t *weights,
                         struct ir_node *steps) {
    struct ir_variable *variable = find_counter(accountant, weights);
    increase(&accountant->builder, variable ? variable : add_counter(accountant, weights, IR_I64),
             steps);
}

/* Adds `weights` if `times` is 1, and not if it is 0. */
static void count(struct accountant *accountant, const uint64_t *weights, struct ir_node *times) {
    uint64_t any = 0;
    for (size_t i = 0; i < accountant->measure_count; i++)
        any |= weights[i];
    if (!any)
        return;
    if (accountant->loop_depth == 0 && accountant->flag_count < MOST_FLAGS) {
        raise_flag(accountant, weights, times);
        return;
    }
    bool has_room = accountant->counter_count < MOST_BRANCH_COUNTERS;
    bool fits_int = accountant->most_runs < UINT32_MAX ||
                    (accountant->loop_depth == 1 && accountant->is_past_bound);
    if (has_room && fits_int) {
        increase(&accountant->builder, add_counter(accountant, weights, IR_I32), times);
        return;
    }
    if (has_room || find_counter(accountant, weights)) {
        step_counter(accountant, weights, times);
        return;
    }
    uint64_t *unit = new_row(accountant);
    for (size_t i = 0; i < accountant->measure_count; i++) {
        unit[i] = 1;
        if (weights[i])
            step_counter(accountant, unit,
                         ir_immediate(&accountant->builder, IR_MULTIPLY, times, weights[i]));
        unit[i] = 0;
    }
}

/* Ends the current path at a join. `times` is 1 if it was taken. */
static void arrive_if(struct accountant *accountant, uint64_t **join, struct ir_node *times) {
    if (!*join) {
        *join = copy_row(accountant, accountant->pending);
        return;
    }
    for (size_t i = 0; i < accountant->measure_count; i++)
        accountant->pending[i] -= (*join)[i];
    count(accountant, accountant->pending, times);
}

static void arrive(struct accountant *accountant, uint64_t **join) {
    arrive_if(accountant, join, ir_constant(&accountant->builder, IR_I64, 1));
}

static struct ir_node *one_if(struct ir_builder *builder, struct ir_node *condition) {
    return ir_ternary(builder, IR_SELECT, condition, ir_constant(builder, IR_I64, 1),
                      ir_constant(builder, IR_I64, 0));
}

/* Memory */

/* The parameter count, if the object is no buffer or image. */
static size_t parameter_of(const struct accountant *accountant, const struct ir_object *object) {
    return object && object->kind == IR_BUFFER_ARGUMENT ? object->parameter
                                                        : accountant->signature->parameter_count;
}

static bool is_image(const struct accountant *accountant, size_t parameter) {
    return parameter < accountant->signature->parameter_count &&
           accountant->signature->parameters[parameter].kind != PARAMETER_BUFFER;
}

static bool may_reach(const struct accountant *accountant, const struct ir_node *access,
                      size_t parameter) {
    enum address_space space = access->opcode == IR_COPY ? SPACE_GLOBAL : access->access.space;
    return accountant->buffers[parameter] && !is_image(accountant, parameter) &&
           accountant->signature->parameters[parameter].space == space;
}

/* Of a copy, the one into global memory. */
static struct ir_node *pointer_of(const struct ir_node *access) {
    bool copies_in = access->opcode == IR_COPY && access->access.space == SPACE_LOCAL;
    return access->operands[copies_in ? IR_COPY_SOURCE : IR_BASE];
}

/* `times` is 0 or 1. */
static void count_copied_bytes(struct accountant *accountant, size_t parameter,
                               const struct ir_node *copy, struct ir_node *times) {
    uint64_t *weights = new_row(accountant);
    bool is_inward = copy->access.space == SPACE_LOCAL;
    weights[measures_before(parameter) +
            (is_inward ? MEASURE_BYTES_COPIED_IN : MEASURE_BYTES_COPIED_OUT)] = copy->access.size;
    step_counter(
        accountant, weights,
        ir_binary(&accountant->builder, IR_MULTIPLY, copy->operands[IR_COPY_COUNT], times));
}

/* Builds the number of the parameter whose buffer starts nearest below the pointer. NULL if no
 * buffer is in the access's address space. */
static struct ir_node *find_owner(struct accountant *accountant, const struct ir_node *access) {
    struct ir_builder *builder = &accountant->builder;
    struct ir_node *pointer = pointer_of(access), *owner = NULL, *nearest = NULL;
    while (pointer->opcode == IR_OFFSET) /* what is left is often the same in all lanes */
        pointer = pointer->operands[0];
    for (size_t i = 0; i < accountant->signature->parameter_count; i++) {
        if (!may_reach(accountant, access, i))
            continue;
        struct ir_node *start = ir_address(builder, accountant->buffers[i]);
        struct ir_node *distance =
            ir_binary(builder, IR_SUBTRACT, ir_convert(builder, IR_REINTERPRET, IR_I64, pointer),
                      ir_convert(builder, IR_REINTERPRET, IR_I64, start));
        struct ir_node *number = ir_constant(builder, IR_I64, i);
        if (owner) {
            struct ir_node *is_nearer = ir_binary(builder, IR_LESS_UNSIGNED, distance, nearest);
            number = ir_ternary(builder, IR_SELECT, is_nearer, number, owner);
            distance = ir_binary(builder, IR_MINIMUM_UNSIGNED, distance, nearest);
        }
        owner = number;
        nearest = distance;
    }
    return owner;
}

/* For a pointer whose buffer shows only when the kernel runs. False if it can have none. */
static bool count_by_address(struct accountant *accountant, const struct ir_node *access) {
    struct ir_builder *builder = &accountant->builder;
    struct ir_node *owner = find_owner(accountant, access);
    for (size_t i = 0; owner && i < accountant->signature->parameter_count; i++) {
        if (!may_reach(accountant, access, i))
            continue;
        uint64_t *weights = new_row(accountant);
        add_access(weights, i, access);
        struct ir_node *times = one_if(builder, ir_immediate(builder, IR_EQUAL, owner, i));
        count(accountant, weights, times);
        if (access->opcode == IR_COPY)
            count_copied_bytes(accountant, i, access, times);
    }
    return owner != NULL;
}

/* A copy, or an access in global or constant space. Value arguments and an image's sizes cost
 * nothing. */
static void measure_traffic(struct accountant *accountant, const struct ir_node *access) {
    const struct ir_object *root = root_of(&accountant->provenance, pointer_of(access));
    size_t parameter = parameter_of(accountant, root);
    if (parameter < accountant->signature->parameter_count) {
        if (!is_image(accountant, parameter))
            add_access(accountant->pending, parameter, access);
        if (access->opcode == IR_COPY)
            count_copied_bytes(accountant, parameter, access,
                               ir_constant(&accountant->builder, IR_I64, 1));
    } else if (root ? root->kind == IR_CONSTANT_VARIABLE : !count_by_address(accountant, access)) {
        accountant->pending[OPERATION_LOCAL_ACCESS]++;
    }
}

static void measure_image(struct accountant *accountant, const struct ir_node *call) {
    size_t image = parameter_of(accountant, root_of(&accountant->provenance, call));
    bool writes = call->host_function->writes_pixels;
    if (is_image(accountant, image))
        add_traffic(accountant->pending, image, !writes, writes, 1);
}

static void measure(struct accountant *accountant, const struct ir_node *node) {
    ir_count_operations(node, accountant->pending);
    if (node->opcode == IR_HOST_CALL)
        measure_image(accountant, node);
    if (node->opcode == IR_COPY)
        measure_traffic(accountant, node);
    if (!ir_has(node, IR_ACCESSES) || node->access.is_async)
        return;
    if (node->access.space == SPACE_GLOBAL || node->access.space == SPACE_CONSTANT)
        measure_traffic(accountant, node);
    else if (node->opcode == IR_ATOMIC)
        accountant->pending[OPERATION_LOCAL_ACCESS] += 2;
}

/* Control */

static bool walk_list(struct accountant *accountant, struct ir_list *list);

/* The other arm is often empty. Going first, it stays so. The first arm is counted after the IF,
 * where lanes add their condition and need no selection. */
static void walk_if(struct accountant *accountant, struct ir_node *node, const uint64_t *start) {
    struct ir_list *outer = accountant->builder.list;
    uint64_t **end = &accountant->joins[node->id];
    if (walk_list(accountant, &node->otherwise))
        arrive(accountant, end);
    memcpy(accountant->pending, start, row_size(accountant));
    if (!walk_list(accountant, &node->body))
        return;
    accountant->builder.list = outer;
    arrive_if(accountant, end, one_if(&accountant->builder, node->operands[0]));
}

static void find_bound(struct accountant *accountant, const struct ir_node *loop) {
    accountant->is_past_bound = false;
    accountant->bound = loop->body.first;
    while (accountant->bound && !bounds_loop(&accountant->loops, loop, accountant->bound))
        accountant->bound = accountant->bound->next;
}

/* A loop that always goes round equally often needs no counter: its exit takes all the rounds. */
static void walk_loop(struct accountant *accountant, struct ir_node *loop, uint64_t *start) {
    struct iterations iterations = count_iterations(&accountant->loops, loop, accountant->starts);
    uint64_t outer_runs = accountant->most_runs, **end = &accountant->joins[loop->id];
    if (accountant->loop_depth++ == 0)
        find_bound(accountant, loop);
    accountant->most_runs = smaller_of(outer_runs * (iterations.most + UINT64_C(1)), UINT32_MAX);
    bool goes_round = walk_list(accountant, &loop->body);
    if (goes_round && iterations.is_exact && *end) {
        for (size_t i = 0; i < accountant->measure_count; i++)
            (*end)[i] += iterations.most * (accountant->pending[i] - start[i]);
    } else if (goes_round) {
        arrive(accountant, &start);
    }
    accountant->most_runs = outer_runs;
    accountant->loop_depth--;
}

/* Returns whether what follows the construct can run. */
static bool walk_construct(struct accountant *accountant, struct ir_node *node) {
    uint64_t *start = copy_row(accountant, accountant->pending);
    uint64_t **end = &accountant->joins[node->id];
    if (node->opcode == IR_IF)
        walk_if(accountant, node, start);
    else if (node->opcode == IR_LOOP)
        walk_loop(accountant, node, start);
    else if (walk_list(accountant, &node->body))
        arrive(accountant, end);
    accountant->is_past_bound |= node == accountant->bound;
    if (*end)
        memcpy(accountant->pending, *end, row_size(accountant));
    return *end != NULL;
}

/* Returns whether the end is reached, and leaves the builder there. */
static bool walk_list(struct accountant *accountant, struct ir_list *list) {
    struct ir_node *next = list->first;
    *list = (struct ir_list){0};
    accountant->builder.list = list;
    for (struct ir_node *node; (node = next);) {
        next = node->next;
        accountant->builder.position = node->position;
        measure(accountant, node);
        if (node->opcode == IR_SET)
            accountant->starts[node->variable->id] = node->operands[0];
        if (node->opcode == IR_BREAK)
            arrive(accountant, &accountant->joins[node->target->id]);
        ir_append(list, node);
        if (node->opcode == IR_BREAK ||
            (ir_has(node, IR_NESTS) && !walk_construct(accountant, node)))
            return false;
        accountant->builder.list = list;
    }
    return true;
}

/* Around the kernel */

static void note_buffer(struct ir_node *node, void *state) {
    struct accountant *accountant = state;
    if (node->opcode == IR_ADDRESS && node->object->kind == IR_BUFFER_ARGUMENT)
        accountant->buffers[node->object->parameter] = node->object;
}

static void count_callees(struct accountant *accountant, struct ir_node *function) {
    accountant->loop_depth = 2;
    accountant->most_runs = UINT32_MAX;
    for (; function; function = function->next) {
        memset(accountant->pending, 0, row_size(accountant));
        if (walk_list(accountant, &function->body))
            count(accountant, accountant->pending, ir_constant(&accountant->builder, IR_I64, 1));
    }
    memset(accountant->pending, 0, row_size(accountant));
    accountant->loop_depth = 0;
    accountant->most_runs = 1;
}

/* Functions share no variables, so the counters that callees step are kept in private memory. */
static struct ir_node *move_to_memory(struct ir_builder *builder, struct ir_node *node,
                                      void *state) {
    static const struct ir_access access = {.space = SPACE_PRIVATE, .size = sizeof(uint64_t)};
    struct ir_object *object =
        ir_names_variable(node) ? ((struct ir_object **)state)[node->variable->id] : NULL;
    if (!object)
        return node;
    if (node->opcode == IR_GET)
        return ir_load(builder, IR_I64, access, ir_address(builder, object));
    if (node->opcode == IR_SET)
        ir_store(builder, access, ir_address(builder, object), node->operands[0]);
    else
        ir_declare_object(builder, object);
    return NULL;
}

static void share_counters(const struct accountant *accountant, size_t count) {
    struct ir_kernel *kernel = accountant->builder.kernel;
    struct ir_object **objects = TABLE(kernel, variable_count, struct ir_object *);
    for (size_t i = 0; i < count; i++)
        objects[accountant->counters[i].variable->id] = ir_new_object(
            kernel, (struct ir_object){IR_PRIVATE_VARIABLE, "count", .size = sizeof(uint64_t),
                                       .alignment = sizeof(uint64_t)});
    if (count > 0)
        rewrite_list(kernel, &kernel->body, move_to_memory, objects);
}

static void declare_counter(struct ir_builder *builder, struct ir_variable *variable) {
    ir_declare(builder, variable);
    ir_set(builder, variable, ir_constant(builder, variable->type, 0));
}

static void declare_counters(struct accountant *accountant) {
    for (size_t i = 0; i < accountant->flag_count; i++)
        if (field_in_variable(i) == 0)
            declare_counter(&accountant->builder, accountant->flags[i].variable);
    for (size_t i = 0; i < accountant->counter_count; i++)
        declare_counter(&accountant->builder, accountant->counters[i].variable);
}

static struct ir_node *wide_value(struct ir_builder *builder, const struct counter *counter) {
    return ir_convert(builder, IR_CONVERT_UNSIGNED, IR_I64, ir_get(builder, counter->variable));
}

static struct ir_node *column_value(struct accountant *accountant, size_t column) {
    struct ir_builder *builder = &accountant->builder;
    size_t flag_columns = divide_rounding_up(accountant->flag_count, COUNTER_FLAGS_IN_COLUMN);
    if (column >= flag_columns)
        return wide_value(builder, &accountant->counters[column - flag_columns]);
    size_t first = column * COUNTER_FLAGS_IN_COLUMN;
    size_t count = smaller_of(accountant->flag_count - first, COUNTER_FLAGS_IN_COLUMN);
    struct ir_node *value = ir_constant(builder, IR_I64, 0);
    for (size_t field = 0; field < count; field += FLAGS_IN_VARIABLE)
        value = ir_binary(builder, IR_OR, value,
                          ir_immediate(builder, IR_SHIFT_LEFT,
                                       wide_value(builder, &accountant->flags[first + field]),
                                       field * COUNTER_FLAG_BITS));
    return value;
}

static struct ir_node *counter_address(struct ir_builder *builder, struct ir_object *column) {
    struct ir_node *place = ir_query(builder, IR_COUNTER_PLACE, 0);
    return ir_binary(builder, IR_OFFSET, ir_address(builder, column),
                     ir_immediate(builder, IR_MULTIPLY, place, sizeof(uint64_t)));
}

static void store_counters(struct accountant *accountant, const struct counter_plan *plan) {
    static const struct ir_access access = {.space = SPACE_GLOBAL, .size = sizeof(uint64_t)};
    struct ir_builder *builder = &accountant->builder;
    struct ir_node *is_shared =
        ir_immediate(builder, IR_NOT_EQUAL, ir_query(builder, IR_COUNTER_PLACE, 1), 0);
    for (size_t i = 0; i < counter_column_count(plan); i++) {
        struct ir_object description = {
            .kind = IR_SCRATCH, .name = "counters", .offset = i * COUNTER_COLUMN_SIZE};
        struct ir_node *address =
            counter_address(builder, ir_new_object(builder->kernel, description));
        struct ir_node *own = column_value(accountant, i);
        struct ir_node *choice = ir_if(builder, is_shared);
        builder->list = &choice->body;
        ir_store(builder, access, address,
                 ir_binary(builder, IR_ADD, ir_load(builder, IR_I64, access, address), own));
        builder->list = &choice->otherwise;
        ir_store(builder, access, address, own);
        builder->list = &ir_entry(builder->kernel)->body;
    }
}

static struct counter_plan *make_plan(const struct accountant *accountant, struct arena *arena) {
    size_t counter_count = accountant->flag_count + accountant->counter_count;
    struct counter_plan *plan =
        arena_allocate(arena, counter_plan_size(counter_count, accountant->measure_count));
    *plan = (struct counter_plan){counter_count, accountant->measure_count, accountant->flag_count};
    void *row = mempcpy(plan->weights, accountant->pending, row_size(accountant));
    for (size_t i = 0; i < accountant->flag_count; i++)
        row = mempcpy(row, accountant->flags[i].weights, row_size(accountant));
    for (size_t i = 0; i < accountant->counter_count; i++)
        row = mempcpy(row, accountant->counters[i].weights, row_size(accountant));
    return plan;
}

void add_counters(struct ir_kernel *kernel, struct pass_context *context) {
    const struct kernel_signature *signature = kernel->signature;
    struct accountant accountant = {
        .builder = {.kernel = kernel},
        .signature = signature,
        .provenance = find_provenance(kernel),
        .loops = find_loops(kernel),
        .measure_count = measures_before(signature->parameter_count),
        .starts = TABLE(kernel, variable_count, struct ir_node *),
        .joins = TABLE(kernel, node_count, uint64_t *),
        .buffers =
            arena_array(kernel->scratch, signature->parameter_count, sizeof(struct ir_object *)),
    };
    accountant.pending = new_row(&accountant);
    ir_walk(&kernel->body, note_buffer, &accountant);
    struct ir_node *entry = ir_entry(kernel);
    count_callees(&accountant, entry->next);
    size_t shared_count = accountant.counter_count;
    struct ir_list body = entry->body;
    bool ends = walk_list(&accountant, &body);
    context->counters = make_plan(&accountant, context->lasting);
    context->conditions &= ~(unsigned)IF_UNCOUNTED;

    entry->body = (struct ir_list){0};
    accountant.builder.list = &entry->body;
    declare_counters(&accountant);
    splice_list(&entry->body, &body);
    if (ends)
        store_counters(&accountant, context->counters);
    share_counters(&accountant, shared_count);
}
