/* Wraps one work-item's code in the loops that run a range of work-groups, a chunk of lanes at a
 * time. The loops are ordinary IR, so the later passes fold and hoist through them.
 *
 *   merging groups:  for each run of groups along dimension 0
 *                      for each row of the run
 *                        for each chunk of the row: body
 *
 *   otherwise:       for each group
 *                      until no chunk stops at a barrier
 *                        for each chunk of the group: body, resumed where it stopped
 *
 * A barrier is thus a continuation: it suspends one chunk, wherever it stands. */
#include "abi/counters.h"
#include "compiler/ir/fold.h"
#include "compiler/passes/instrument/cancellation.h"
#include "compiler/passes/passes.h"
#include "compiler/passes/simd/row_guard.h"

struct wrapper {
    struct ir_builder builder;
    const struct geometry *geometry;
    struct scratch_layout *layout;
    bool is_transposed;
    struct ir_list body;
    struct ir_node *lane;
    struct ir_node *groups_before;                 /* those that this call has run already */
    struct ir_node *answers[IR_QUERY_COUNT][3];    /* by kind of query and dimension */
    struct ir_variable *passed[IR_QUERY_COUNT][3]; /* those that other functions ask for */
};

/* for (index = first; index < end; index += step), on I64. */
struct counted_loop {
    struct ir_list *outer;
    struct ir_node *node, *index;
    struct ir_variable *variable;
};

static struct ir_node *number(struct wrapper *wrapper, uint64_t value) {
    return ir_constant(&wrapper->builder, IR_I64, value);
}

static struct ir_node *apply(struct wrapper *wrapper, enum ir_opcode opcode, struct ir_node *a,
                             struct ir_node *b) {
    return ir_binary(&wrapper->builder, opcode, a, b);
}

static struct ir_node *narrow(struct wrapper *wrapper, struct ir_node *value) {
    return ir_convert(&wrapper->builder, IR_CONVERT, IR_I32, value);
}

static struct ir_node *widen(struct wrapper *wrapper, struct ir_node *value) {
    return ir_convert(&wrapper->builder, IR_CONVERT_UNSIGNED, IR_I64, value);
}

/* Says that a value never passes `bound`. Computing it in 32 bits makes that show in its type. */
static struct ir_node *at_most(struct wrapper *wrapper, struct ir_node *value, uint64_t bound) {
    return widen(wrapper, ir_bounded(narrow(wrapper, value), bound));
}

static struct ir_node *as_id(struct wrapper *wrapper, struct ir_node *value) {
    if (!wrapper->geometry->is_compact)
        return value;
    return at_most(wrapper, value, COMPACT_LIMIT + KERNEL_MAX_GROUP_SIZE);
}

static struct counted_loop open_loop(struct wrapper *wrapper, const char *name,
                                     struct ir_node *first, struct ir_node *end) {
    struct ir_builder *builder = &wrapper->builder;
    struct counted_loop loop = {builder->list, .variable = ir_define(builder, name, first)};
    loop.node = ir_statement(builder, IR_LOOP);
    builder->list = &loop.node->body;
    loop.index = ir_get(builder, loop.variable);
    ir_break_if(builder, apply(wrapper, IR_LESS_EQUAL_UNSIGNED, end, loop.index), loop.node);
    return loop;
}

static void close_loop(struct wrapper *wrapper, const struct counted_loop *loop,
                       struct ir_node *step) {
    ir_set(&wrapper->builder, loop->variable, apply(wrapper, IR_ADD, loop->index, step));
    wrapper->builder.list = loop->outer;
}

/* The queries that are the same for the whole launch. */
static void answer_sizes(struct wrapper *wrapper) {
    const struct geometry *geometry = wrapper->geometry;
    for (unsigned d = 0; d < 3; d++) {
        for (unsigned kind = IR_GLOBAL_SIZE; kind <= IR_GLOBAL_OFFSET; kind++)
            wrapper->answers[kind][d] =
                d < geometry->dimensions
                    ? as_id(wrapper, ir_query(&wrapper->builder, kind,
                                              wrapper->is_transposed ? transposed(d) : d))
                    : number(wrapper, kind != IR_GLOBAL_OFFSET);
        if (geometry->local_size[d])
            wrapper->answers[IR_LOCAL_SIZE][d] = number(wrapper, geometry->local_size[d]);
    }
}

/* Splits `index` into the coordinates from dimension `first` on, within the sizes of `size`. */
static void answer_coordinates(struct wrapper *wrapper, enum ir_query_kind kind,
                               enum ir_query_kind size, unsigned first, struct ir_node *index) {
    for (unsigned d = first; d < 3; d++) {
        struct ir_node *extent = wrapper->answers[size][d];
        bool is_last = d + 1 >= wrapper->geometry->dimensions;
        struct ir_node *coordinate =
            is_last ? index : apply(wrapper, IR_REMAINDER_UNSIGNED, index, extent);
        wrapper->answers[kind][d] = as_id(wrapper, coordinate);
        index = is_last ? number(wrapper, 0) : apply(wrapper, IR_DIVIDE_UNSIGNED, index, extent);
    }
}

/* `position` counts work-items from the launch's first. */
static void answer_global_id(struct wrapper *wrapper, unsigned d, struct ir_node *position) {
    wrapper->answers[IR_GLOBAL_ID][d] =
        as_id(wrapper, apply(wrapper, IR_ADD, wrapper->answers[IR_GLOBAL_OFFSET][d], position));
}

static void answer_global_ids(struct wrapper *wrapper, unsigned first) {
    for (unsigned d = first; d < 3; d++) {
        struct ir_node *start = apply(wrapper, IR_MULTIPLY, wrapper->answers[IR_GROUP_ID][d],
                                      wrapper->answers[IR_LOCAL_SIZE][d]);
        answer_global_id(wrapper, d,
                         apply(wrapper, IR_ADD, start, wrapper->answers[IR_LOCAL_ID][d]));
    }
}

/* `place` counts from the current work-group's first, and each has `per_group` places. */
static void answer_counter_place(struct wrapper *wrapper, struct ir_node *per_group,
                                 struct ir_node *place, struct ir_node *earlier_users) {
    place = apply(wrapper, IR_ADD, apply(wrapper, IR_MULTIPLY, wrapper->groups_before, per_group),
                  place);
    wrapper->answers[IR_COUNTER_PLACE][0] =
        at_most(wrapper, place, COUNTER_PLACES + wrapper->geometry->lanes);
    wrapper->answers[IR_COUNTER_PLACE][1] = earlier_users;
}

static struct ir_node *answer_in_callee(struct ir_builder *builder, struct ir_node *node,
                                        void *state) {
    struct wrapper *wrapper = state;
    if (node->opcode != IR_QUERY || node->query.kind == IR_PE_ID)
        return node;
    struct ir_node *answer = wrapper->answers[node->query.kind][node->query.dimension];
    if (ir_is_constant(answer))
        return answer;
    /* Ids are passed in 32 bits if they fit, where they stay linear across lanes. */
    struct ir_variable **passed = &wrapper->passed[node->query.kind][node->query.dimension];
    if (!*passed)
        *passed =
            ir_new_static(builder->kernel, answer->bound <= INT32_MAX ? IR_I32 : IR_I64, "id");
    return ir_convert(builder, IR_CONVERT_UNSIGNED, IR_I64,
                      ir_bounded(ir_get(builder, *passed), answer->bound));
}

static struct ir_node *answer_in_entry(struct ir_builder *builder, struct ir_node *node,
                                       void *state) {
    const struct wrapper *wrapper = state;
    for (unsigned kind = 0; node->opcode == IR_CALL && kind < IR_QUERY_COUNT; kind++) {
        for (unsigned d = 0; d < 3; d++) {
            struct ir_variable *passed = wrapper->passed[kind][d];
            if (passed)
                ir_set(builder, passed,
                       ir_convert(builder, IR_CONVERT, passed->type, wrapper->answers[kind][d]));
        }
    }
    if (node->opcode != IR_QUERY || node->query.kind == IR_PE_ID)
        return node;
    return wrapper->answers[node->query.kind][node->query.dimension];
}

/* Places the body for one chunk. `remaining`, unless NULL, says how many lanes have work. */
static void place_body(struct wrapper *wrapper, struct ir_node *chunk, struct ir_node *remaining) {
    struct ir_builder *builder = &wrapper->builder;
    struct ir_kernel *kernel = builder->kernel;
    const struct geometry *geometry = wrapper->geometry;
    struct ir_list *list = builder->list;
    struct ir_node *width = number(wrapper, geometry->width),
                   *lane = narrow(wrapper, wrapper->lane);
    struct ir_node *active =
        remaining ? apply(wrapper, IR_MINIMUM_UNSIGNED, remaining, width) : width;
    wrapper->answers[IR_CHUNK][0] = widen(wrapper, chunk);
    wrapper->answers[IR_DIMENSIONS][0] = number(wrapper, geometry->dimensions);
    if (geometry->lanes > 1)
        list = &ir_if(builder, apply(wrapper, IR_LESS, lane, narrow(wrapper, active)))->body;
    struct ir_node *entry = ir_entry(kernel);
    struct ir_list callees = {entry->next, entry->next ? kernel->body.last : NULL};
    rewrite_list(kernel, &callees, answer_in_callee, wrapper);
    rewrite_list(kernel, &wrapper->body, answer_in_entry, wrapper);
    /* In a BLOCK, so that the loop goes on even if the body ends in an endless one. */
    struct ir_builder inner = {kernel, list, builder->position, NULL};
    splice_list(&ir_statement(&inner, IR_BLOCK)->body, &wrapper->body);
}

/* Returns how many groups it runs. */
static struct ir_node *run_merged_groups(struct wrapper *wrapper, struct ir_node *groups_left) {
    struct ir_node *const *local_size = wrapper->answers[IR_LOCAL_SIZE];
    struct ir_node *first_group = wrapper->answers[IR_GROUP_ID][0];
    struct ir_node *run =
        apply(wrapper, IR_MINIMUM_UNSIGNED, groups_left,
              apply(wrapper, IR_SUBTRACT, wrapper->answers[IR_GROUP_COUNT][0], first_group));
    struct ir_node *start = apply(wrapper, IR_MULTIPLY, first_group, local_size[0]);
    struct ir_node *end =
        apply(wrapper, IR_ADD, start, apply(wrapper, IR_MULTIPLY, run, local_size[0]));

    struct counted_loop rows = open_loop(wrapper, "row", number(wrapper, 0),
                                         apply(wrapper, IR_MULTIPLY, local_size[1], local_size[2]));
    answer_coordinates(wrapper, IR_LOCAL_ID, IR_LOCAL_SIZE, 1,
                       at_most(wrapper, rows.index, KERNEL_MAX_GROUP_SIZE));
    answer_global_ids(wrapper, 1);

    struct counted_loop chunks = open_loop(wrapper, "column", start, end);
    answer_global_id(wrapper, 0, as_id(wrapper, chunks.index));
    if (wrapper->geometry->is_compact) {
        struct ir_node *guard =
            build_row_guard(&wrapper->builder, &wrapper->body, wrapper->answers);
        ir_break_if(&wrapper->builder, ir_unary(&wrapper->builder, IR_NOT, guard), chunks.node);
    }
    struct ir_node *position = as_id(wrapper, apply(wrapper, IR_ADD, chunks.index, wrapper->lane));
    answer_global_id(wrapper, 0, position);
    answer_counter_place(wrapper, local_size[0], apply(wrapper, IR_SUBTRACT, position, start),
                         rows.index);
    wrapper->answers[IR_LOCAL_ID][0] =
        apply(wrapper, IR_REMAINDER_UNSIGNED, position, local_size[0]);
    wrapper->answers[IR_GROUP_ID][0] = apply(wrapper, IR_DIVIDE_UNSIGNED, position, local_size[0]);
    place_body(wrapper, ir_constant(&wrapper->builder, IR_I32, 0),
               wrapper->geometry->has_tail ? apply(wrapper, IR_SUBTRACT, end, chunks.index) : NULL);
    close_loop(wrapper, &chunks, number(wrapper, wrapper->geometry->width));
    close_loop(wrapper, &rows, number(wrapper, 1));
    return run;
}

/* The work-items that chunks are cut from: one row of the group, or all of it. */
static uint32_t stretch_length(const struct geometry *geometry) {
    const uint32_t *size = geometry->local_size;
    return geometry->spans_rows ? size[0] * size[1] * size[2] : size[0];
}

static uint32_t count_chunks(const struct geometry *geometry) {
    const uint32_t *size = geometry->local_size;
    uint32_t stretch = stretch_length(geometry);
    return size[0] * size[1] * size[2] / stretch *
           (uint32_t)divide_rounding_up(stretch, geometry->width);
}

/* Answers the ids of a chunk's lanes. Returns how many have work, or NULL if all do. */
static struct ir_node *locate_chunk(struct wrapper *wrapper, struct ir_node *chunk) {
    const struct geometry *geometry = wrapper->geometry;
    uint32_t stretch = stretch_length(geometry), row_length = geometry->local_size[0];
    struct ir_node *per_stretch = number(wrapper, divide_rounding_up(stretch, geometry->width));
    struct ir_node *start =
        apply(wrapper, IR_MULTIPLY, apply(wrapper, IR_REMAINDER_UNSIGNED, chunk, per_stretch),
              number(wrapper, geometry->width));
    struct ir_node *column = apply(wrapper, IR_ADD, start, wrapper->lane);
    struct ir_node *row = apply(wrapper, IR_DIVIDE_UNSIGNED, chunk, per_stretch);
    struct ir_node *item =
        apply(wrapper, IR_ADD, apply(wrapper, IR_MULTIPLY, row, number(wrapper, stretch)), column);
    answer_counter_place(
        wrapper, number(wrapper, row_length * geometry->local_size[1] * geometry->local_size[2]),
        item, number(wrapper, 0));
    if (geometry->spans_rows) {
        /* With whole rows in a chunk, the columns are the same in every chunk. */
        bool has_whole_rows = geometry->width % row_length == 0;
        struct ir_node *index = has_whole_rows ? wrapper->lane : column;
        struct ir_node *length = number(wrapper, row_length);
        column = apply(wrapper, IR_REMAINDER_UNSIGNED, index, length);
        row = apply(wrapper, IR_DIVIDE_UNSIGNED, index, length);
        if (has_whole_rows)
            row = apply(wrapper, IR_ADD, row, apply(wrapper, IR_DIVIDE_UNSIGNED, start, length));
    }
    wrapper->answers[IR_LOCAL_ID][0] = as_id(wrapper, column);
    answer_coordinates(wrapper, IR_LOCAL_ID, IR_LOCAL_SIZE, 1, row);
    answer_global_ids(wrapper, 0);
    if (stretch % geometry->width == 0)
        return NULL;
    return apply(wrapper, IR_SUBTRACT, number(wrapper, stretch), start);
}

/* Runs each chunk once. With `is_first`, chunks are resumable, and `stopped` gathers whether
 * any stopped at a barrier. */
static void run_chunks(struct wrapper *wrapper, struct ir_node *is_first,
                       struct ir_variable *stopped) {
    struct ir_builder *builder = &wrapper->builder;
    uint32_t count = count_chunks(wrapper->geometry);
    struct counted_loop chunks = {.index = number(wrapper, 0)};
    if (count > 1)
        chunks = open_loop(wrapper, "chunk", chunks.index, number(wrapper, count));
    /* The bound is one more than the body sees, since the value may be shared with the test. */
    struct ir_node *chunk = at_most(wrapper, chunks.index, count);
    struct ir_node *remaining = locate_chunk(wrapper, chunk);
    if (is_first) {
        struct ir_list *outer = builder->list;
        struct ir_node pattern = {.opcode = IR_RESUMABLE,
                                  .type = IR_BOOL,
                                  .operands = {narrow(wrapper, chunk), is_first}};
        struct ir_node *resumable = ir_build(builder, &pattern);
        builder->list = &resumable->body;
        place_body(wrapper, resumable->operands[0], remaining);
        builder->list = outer;
        ir_set(builder, stopped, apply(wrapper, IR_OR, ir_get(builder, stopped), resumable));
    } else {
        place_body(wrapper, ir_constant(builder, IR_I32, 0), remaining);
    }
    if (count > 1)
        close_loop(wrapper, &chunks, number(wrapper, 1));
}

static void run_group_with_barriers(struct wrapper *wrapper) {
    struct ir_builder *builder = &wrapper->builder;
    struct ir_list *outer = builder->list;
    wrapper->layout->chunk_count = count_chunks(wrapper->geometry);
    struct ir_variable *first = ir_define(builder, "first", ir_constant(builder, IR_BOOL, 1));
    struct ir_node *loop = ir_statement(builder, IR_LOOP);
    builder->list = &loop->body;
    struct ir_variable *stopped = ir_define(builder, "stopped", ir_constant(builder, IR_BOOL, 0));
    run_chunks(wrapper, ir_get(builder, first), stopped);
    ir_break_if(builder, ir_unary(builder, IR_NOT, ir_get(builder, stopped)), loop);
    ir_set(builder, first, ir_constant(builder, IR_BOOL, 0));
    builder->list = outer;
}

/* Runs the group numbered `group`, and perhaps more before `end`. Returns how many. */
static struct ir_node *run_groups(struct wrapper *wrapper, struct ir_node *first,
                                  struct ir_node *group, struct ir_node *end) {
    const struct geometry *geometry = wrapper->geometry;
    wrapper->lane = widen(wrapper, ir_lane(&wrapper->builder, geometry->lanes));
    answer_sizes(wrapper);
    wrapper->groups_before = apply(wrapper, IR_SUBTRACT, group, first);
    answer_coordinates(wrapper, IR_GROUP_ID, IR_GROUP_COUNT, 0, group);
    if (geometry->merges_groups)
        return run_merged_groups(wrapper, apply(wrapper, IR_SUBTRACT, end, group));
    if (contains_opcode(&wrapper->body, IR_BARRIER) && count_chunks(geometry) > 1)
        run_group_with_barriers(wrapper);
    else
        run_chunks(wrapper, NULL, NULL);
    return number(wrapper, 1);
}

/* The same, in a function that is put after the entry. */
static struct ir_node *call_to_run_groups(struct wrapper *wrapper, struct ir_node *const range[3]) {
    struct ir_builder *builder = &wrapper->builder;
    struct ir_kernel *kernel = builder->kernel;
    struct ir_list *caller = builder->list, added = {0};
    builder->list = &added;
    struct ir_node *function = ir_function(builder, IR_FUNCTION, kernel->function_count++),
                   *passed[3];
    for (unsigned i = 0; i < 3; i++) {
        struct ir_variable *variable = ir_new_static(kernel, IR_I64, "group");
        builder->list = caller;
        ir_set(builder, variable, range[i]);
        builder->list = &function->body;
        passed[i] = ir_get(builder, variable);
    }
    struct ir_variable *count = ir_new_static(kernel, IR_I64, "count");
    ir_set(builder, count, run_groups(wrapper, passed[0], passed[1], passed[2]));
    struct ir_node *entry = ir_entry(kernel);
    function->next = entry->next;
    entry->next = function;
    kernel->body.last = function->next ? kernel->body.last : function;
    builder->list = caller;
    ir_function(builder, IR_CALL, function->function);
    return ir_get(builder, count);
}

void add_work_item_loops(struct ir_kernel *kernel, struct pass_context *context) {
    struct ir_list *body = &ir_entry(kernel)->body;
    struct wrapper wrapper = {.builder = {.kernel = kernel, .list = body},
                              .geometry = context->geometry,
                              .layout = &context->layout,
                              .is_transposed = context->conditions & IF_TRANSPOSED,
                              .body = *body};
    struct ir_builder *builder = &wrapper.builder;
    *body = (struct ir_list){0};
    context->layout.chunk_count = 1;
    struct ir_node *end = ir_query(builder, IR_END_GROUP, 0);
    struct ir_node *first = ir_query(builder, IR_FIRST_GROUP, 0);
    struct counted_loop groups = open_loop(&wrapper, "group", first, end);
    break_if_cancelled(builder, groups.node);
    close_loop(&wrapper, &groups,
               context->is_for_generator
                   ? call_to_run_groups(&wrapper, (struct ir_node *[]){first, groups.index, end})
                   : run_groups(&wrapper, first, groups.index, end));
}
