/* Work-item queries, barriers and fences (sections 6.12.1, 6.12.8 and 6.12.9). */
#include "compiler/builtins/table.h"

static struct ir_node *query(const struct primitive *call, unsigned dimension) {
    struct ir_node *answer =
        ir_query(call->builder, (enum ir_query_kind)call->operation, dimension);
    return ir_convert(call->builder, IR_CONVERT_UNSIGNED,
                      builtin_elements[call->overload->result.element].type, answer);
}

/* A dimension that does not exist has size 1, and its ids and offset are 0. */
static struct ir_node *emit_dimension_query(const struct primitive *call) {
    struct ir_builder *builder = call->builder;
    enum ir_query_kind kind = (enum ir_query_kind)call->operation;
    struct ir_node *dimension = call->arguments[0];
    if (ir_is_constant(dimension) && dimension->bits < 3)
        return query(call, (unsigned)dimension->bits);
    bool is_size = kind == IR_GLOBAL_SIZE || kind == IR_LOCAL_SIZE || kind == IR_GROUP_COUNT ||
                   kind == IR_ENQUEUED_SIZE;
    struct ir_node *result =
        ir_constant(builder, builtin_elements[call->overload->result.element].type, is_size);
    for (unsigned i = 3; i-- > 0;) {
        struct ir_node *is_this = ir_immediate(builder, IR_EQUAL, dimension, i);
        result = ir_ternary(builder, IR_SELECT, is_this, query(call, i), result);
    }
    return result;
}

static struct ir_node *emit_uint_query(const struct primitive *call) {
    return query(call, 0);
}

/* A barrier or fence orders all memory. Only checked mode holds a kernel to a barrier's flags, and
 * there images count as global memory. */
static struct ir_node *emit_statement(const struct primitive *call) {
    enum { GLOBAL_FENCE = 2, IMAGE_FENCE = 4 };
    const struct ir_node *flags = call->arguments[0];
    struct ir_node *statement = ir_statement(call->builder, (enum ir_opcode)call->operation);
    if (statement->opcode == IR_BARRIER)
        statement->fences =
            ir_is_constant(flags)
                ? (unsigned)flags->bits | (flags->bits & IMAGE_FENCE ? GLOBAL_FENCE : 0)
                : ~0U;
    return NULL;
}

#define QUERY(name, kind)                                                                          \
    { name, NOT_GENERIC, SCALAR, {SIZE, UINT_1}, EMIT_WITH(emit_dimension_query, kind) }
#define STATEMENT(name, opcode)                                                                    \
    { name, NOT_GENERIC, SCALAR, {NOTHING, UINT_1}, EMIT_WITH(emit_statement, opcode) }

const struct builtin builtin_work_item_table[] = {
    QUERY("get_global_id", IR_GLOBAL_ID),
    QUERY("get_local_id", IR_LOCAL_ID),
    QUERY("get_group_id", IR_GROUP_ID),
    QUERY("get_global_size", IR_GLOBAL_SIZE),
    QUERY("get_local_size", IR_LOCAL_SIZE),
    {"get_enqueued_local_size",
     NOT_GENERIC,
     SCALAR | SINCE_2_0,
     {SIZE, UINT_1},
     EMIT_WITH(emit_dimension_query, IR_ENQUEUED_SIZE)},
    QUERY("get_num_groups", IR_GROUP_COUNT),
    QUERY("get_global_offset", IR_GLOBAL_OFFSET),
    {"get_work_dim", NOT_GENERIC, SCALAR, {UINT_1}, EMIT_WITH(emit_uint_query, IR_DIMENSIONS)},
    {"get_pe_id", NOT_GENERIC, SCALAR, {UINT_1}, EMIT_WITH(emit_uint_query, IR_PE_ID)},
    STATEMENT("barrier", IR_BARRIER),
    STATEMENT("mem_fence", IR_FENCE),
    STATEMENT("read_mem_fence", IR_FENCE),
    STATEMENT("write_mem_fence", IR_FENCE),
    {0},
};

bool builtin_is_barrier(const struct builtin *builtin) {
    return builtin->emit == emit_statement && builtin->operation == IR_BARRIER;
}
