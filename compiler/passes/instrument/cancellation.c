/* All code looks at the flag between work-groups. Code that must be stoppable does in each
 * iteration. */
#include "compiler/passes/instrument/cancellation.h"

#include "compiler/passes/passes.h"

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

/* `exit` is the BLOCK round the function. A callee that was cancelled gives no results. */
static void add_tests(struct ir_kernel *kernel, struct ir_list *list, bool is_loop,
                      struct ir_node *exit) {
    struct ir_node *next = list->first;
    *list = (struct ir_list){0};
    struct ir_builder builder = {.kernel = kernel, .list = list};
    if (is_loop)
        break_if_cancelled(&builder, exit);
    for (struct ir_node *node; (node = next);) {
        next = node->next;
        ir_append(list, node);
        if (node->opcode == IR_CALL)
            break_if_cancelled(&builder, exit);
        if (ir_has(node, IR_NESTS)) {
            add_tests(kernel, &node->body, node->opcode == IR_LOOP, exit);
            add_tests(kernel, &node->otherwise, false, exit);
        }
    }
}

void make_loops_cancellable(struct ir_kernel *kernel, struct pass_context *context) {
    (void)context;
    for (struct ir_node *function = ir_entry(kernel); function; function = function->next) {
        struct ir_list body = function->body;
        function->body = (struct ir_list){0};
        struct ir_node *exit =
            ir_statement(&(struct ir_builder){.kernel = kernel, .list = &function->body}, IR_BLOCK);
        exit->body = body;
        add_tests(kernel, &exit->body, false, exit);
    }
}
