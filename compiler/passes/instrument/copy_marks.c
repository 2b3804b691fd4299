/* The marks that show asynchronous copies to instrumentation. After settle_copy_marks a copy is
 *
 *     COPY destination source count stride event
 *     a loop that moves this work-item's share, with is_async set on its loads and stores
 *     COPY_END
 *
 * and wait_group_events is a WAIT for each event of its list, and then a BARRIER. Each work-item
 * numbers new events from 1, so the whole group agrees on them. A copy that is given an event
 * shares it. */
#include "compiler/passes/passes.h"

static const struct ir_access event_access = {.space = SPACE_PRIVATE, .size = sizeof(uint64_t)};

struct settler {
    struct ir_object *last_event; /* in memory, since functions share no variables */
    bool is_in_copy;
};

static struct ir_node *number_event(struct ir_builder *builder, const struct settler *settler,
                                    struct ir_node *given) {
    struct ir_node *place = ir_address(builder, settler->last_event);
    struct ir_node *fresh =
        ir_immediate(builder, IR_ADD, ir_load(builder, IR_I64, event_access, place), 1);
    ir_store(builder, event_access, place, fresh);
    return ir_ternary(builder, IR_SELECT, ir_immediate(builder, IR_EQUAL, given, 0), fresh, given);
}

static void wait_for_each(struct ir_builder *builder, struct ir_node *count,
                          struct ir_node *events) {
    /* The list is the source's own, so checked mode must see these loads. */
    struct ir_access access = event_access;
    access.part_count = 1;
    access.alignment = access.size;
    struct ir_list *outer = builder->list;
    struct ir_variable *counter = ir_define(builder, "event", ir_constant(builder, IR_I32, 0));
    struct ir_node *loop = ir_statement(builder, IR_LOOP);
    builder->list = &loop->body;
    struct ir_node *index = ir_get(builder, counter);
    ir_break_if(builder, ir_unary(builder, IR_NOT, ir_binary(builder, IR_LESS, index, count)),
                loop);
    struct ir_node *place =
        ir_offset(builder, events, ir_immediate(builder, IR_MULTIPLY, index, access.size));
    ir_build(builder, &(struct ir_node){.opcode = IR_WAIT,
                                        .operands = {ir_load(builder, IR_I64, access, place)}});
    ir_set(builder, counter, ir_immediate(builder, IR_ADD, index, 1));
    builder->list = outer;
}

static struct ir_node *settle(struct ir_builder *builder, struct ir_node *node, void *state) {
    struct settler *settler = state;
    switch (node->opcode) {
    case IR_COPY: {
        struct ir_node copy = *node;
        copy.type = IR_VOID;
        copy.operands[IR_COPY_EVENT] =
            number_event(builder, settler, node->operands[IR_COPY_EVENT]);
        ir_build(builder, &copy);
        settler->is_in_copy = true;
        return copy.operands[IR_COPY_EVENT];
    }
    case IR_COPY_END: settler->is_in_copy = false; return node;
    case IR_WAIT_LIST: wait_for_each(builder, node->operands[0], node->operands[1]); return NULL;
    default:
        if (ir_has(node, IR_ACCESSES))
            node->access.is_async = settler->is_in_copy;
        return node;
    }
}

void settle_copy_marks(struct ir_kernel *kernel, struct pass_context *context) {
    if (!(context->conditions & (INSTRUMENTATION_COMBINATIONS - 1)))
        drop_copy_marks(kernel, context);
    if (!kernel->has_copy_marks)
        return;
    struct settler settler = {
        .last_event = ir_new_object(kernel, (struct ir_object){IR_PRIVATE_VARIABLE, "events",
                                                               .size = event_access.size,
                                                               .alignment = event_access.size})};
    rewrite_list(kernel, &kernel->body, settle, &settler);

    struct ir_builder builder = {.kernel = kernel, .list = &ir_entry(kernel)->body};
    struct ir_list body = *builder.list;
    *builder.list = (struct ir_list){0};
    ir_declare_object(&builder, settler.last_event);
    ir_store(&builder, event_access, ir_address(&builder, settler.last_event),
             ir_constant(&builder, IR_I64, 0));
    splice_list(builder.list, &body);
}

static struct ir_node *drop(struct ir_builder *builder, struct ir_node *node, void *state) {
    (void)builder;
    (void)state;
    switch (node->opcode) {
    case IR_COPY: return node->operands[IR_COPY_EVENT];
    case IR_COPY_END:
    case IR_WAIT:
    case IR_WAIT_LIST: return NULL;
    default: return node;
    }
}

void drop_copy_marks(struct ir_kernel *kernel, struct pass_context *context) {
    (void)context;
    if (kernel->has_copy_marks)
        rewrite_list(kernel, &kernel->body, drop, NULL);
    kernel->has_copy_marks = false;
}
