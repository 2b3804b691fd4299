/* Non-uniform work-groups. The later passes know only groups of the enqueued size. */
#include "compiler/passes/passes.h"

static bool is_non_uniform(const struct pass_context *context, unsigned dimension) {
    return context->conditions & IF_NON_UNIFORM << dimension;
}

static void rename_query(struct ir_node *node, void *state) {
    (void)state;
    if (node->opcode == IR_QUERY && node->query.kind == IR_ENQUEUED_SIZE)
        node->query.kind = IR_LOCAL_SIZE;
}

static struct ir_node *give_true_size(struct ir_builder *builder, struct ir_node *node,
                                      void *state) {
    if (node->opcode != IR_QUERY || node->query.kind != IR_LOCAL_SIZE ||
        !is_non_uniform(state, node->query.dimension))
        return node;
    unsigned d = node->query.dimension;
    struct ir_node *enqueued = ir_query(builder, IR_LOCAL_SIZE, d);
    struct ir_node *start =
        ir_binary(builder, IR_MULTIPLY, ir_query(builder, IR_GROUP_ID, d), enqueued);
    struct ir_node *rest =
        ir_binary(builder, IR_SUBTRACT, ir_query(builder, IR_GLOBAL_SIZE, d), start);
    return ir_binary(builder, IR_MINIMUM_UNSIGNED, enqueued, rest);
}

static struct ir_node *is_in_range(struct ir_builder *builder, unsigned d, bool is_compact) {
    struct ir_node *id = ir_query(builder, IR_GLOBAL_ID, d);
    struct ir_node *size = ir_query(builder, IR_GLOBAL_SIZE, d);
    struct ir_node *offset = ir_query(builder, IR_GLOBAL_OFFSET, d);
    if (!is_compact) /* an id past the range may have wrapped */
        return ir_binary(builder, IR_LESS_UNSIGNED, ir_binary(builder, IR_SUBTRACT, id, offset),
                         size);
    /* This is the form that ends a row early: see row_guard.h. */
    struct ir_node *end =
        ir_convert(builder, IR_CONVERT, IR_I32, ir_binary(builder, IR_ADD, offset, size));
    return ir_binary(builder, IR_LESS, ir_convert(builder, IR_CONVERT, IR_I32, id), end);
}

/* A barrier does not wait for work-items that have ended. */
static void skip_spare_items(struct ir_kernel *kernel, const struct pass_context *context) {
    struct ir_builder builder = {.kernel = kernel, .list = &ir_entry(kernel)->body};
    struct ir_list body = *builder.list;
    *builder.list = (struct ir_list){0};
    struct ir_node *exists = ir_constant(&builder, IR_BOOL, 1);
    for (unsigned d = 0; d < 3; d++)
        if (is_non_uniform(context, d))
            exists = ir_binary(&builder, IR_AND, exists,
                               is_in_range(&builder, d, context->conditions & IF_COMPACT));
    splice_list(&ir_if(&builder, exists)->body, &body);
}

void fit_groups(struct ir_kernel *kernel, struct pass_context *context) {
    if (context->conditions & IF_NON_UNIFORM * KERNEL_ALL_DIMENSIONS) {
        rewrite_list(kernel, &kernel->body, give_true_size, context);
        skip_spare_items(kernel, context);
    }
    ir_walk(&kernel->body, rename_query, NULL);
}
