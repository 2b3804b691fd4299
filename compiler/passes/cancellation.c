/* All code looks at the flag between work-groups. Code that must be stoppable does at each turn. */
#include "compiler/passes/cancellation.h"

#include "compiler/passes/rewrite.h"

struct ir_node *pe_context_address(struct ir_builder *builder) {
    struct ir_object context = {.kind = IR_PE_CONTEXT, .name = "pe"};
    return ir_address(builder, ir_new_object(builder->kernel, context));
}

void break_if_cancelled(struct ir_builder *builder, struct ir_node *target) {
    struct ir_node *address = ir_immediate(builder, IR_OFFSET, pe_context_address(builder),
                                           offsetof(struct pe_context, cancel));
    struct ir_access access = {.space = SPACE_GLOBAL, .size = 4, .is_volatile = true};
    struct ir_node *cancel = ir_load(builder, IR_I32, access, address);
    ir_break_if(builder, ir_immediate(builder, IR_NOT_EQUAL, cancel, 0), target);
}

struct wrapping {
    struct ir_kernel *kernel;
    struct ir_node *block; /* round the whole kernel */
};

static void add_test(struct ir_node *node, void *state) {
    const struct wrapping *wrapping = state;
    if (node->opcode != IR_LOOP)
        return;
    struct ir_list body = node->body;
    node->body = (struct ir_list){0};
    struct ir_builder builder = {wrapping->kernel, &node->body, node->position, NULL};
    break_if_cancelled(&builder, wrapping->block);
    splice_list(&node->body, &body);
}

void make_loops_cancellable(struct ir_kernel *kernel) {
    struct ir_list body = kernel->body;
    kernel->body = (struct ir_list){0};
    struct ir_builder builder = {.kernel = kernel, .list = &kernel->body};
    struct wrapping wrapping = {kernel, ir_statement(&builder, IR_BLOCK)};
    wrapping.block->body = body;
    ir_walk(&kernel->body, add_test, &wrapping);
}
