/* Lowers statements to IF, BLOCK, LOOP and BREAK. */
#include "compiler/frontend/lower/lowering.h"

static struct ir_node *lower_branch_condition(struct lowering *lowering,
                                              const struct statement *branch, bool may_be_entered) {
    struct ir_builder *builder = &lowering->builder;
    if (!may_be_entered)
        return lower_scalar(lowering, branch->expression);
    struct ir_variable *enters = ir_new_variable(builder->kernel, IR_BOOL, NULL);
    ir_declare(builder, enters);
    ir_set(builder, enters, is_pending_in(lowering, branch->body));
    struct ir_list *outer = enter_if(lowering, is_none_pending(lowering));
    ir_set(builder, enters, lower_scalar(lowering, branch->expression));
    build_in(lowering, outer);
    return ir_get(builder, enters);
}

static bool is_if(const struct statement *statement) {
    return statement && statement->kind == STATEMENT_IF;
}

static void lower_if(struct lowering *lowering, const struct statement *first) {
    struct ir_list *outer = lowering->builder.list;
    size_t length = 0;
    const struct statement *branch;
    for (branch = first; is_if(branch); branch = branch->otherwise)
        length++;
    bool may_be_entered = can_be_entered(lowering, first);
    struct ir_node *flat = length > LONGEST_NESTED_CHAIN ? enter(lowering, IR_BLOCK) : NULL;
    for (branch = first; is_if(branch); branch = branch->otherwise) {
        struct ir_node *condition = lower_branch_condition(lowering, branch, may_be_entered);
        set_position(lowering, branch->at);
        struct ir_node *node = ir_if(&lowering->builder, condition);
        build_in(lowering, &node->body);
        lower_statement(lowering, branch->body);
        if (flat)
            ir_break(&lowering->builder, flat);
        build_in(lowering, flat ? &flat->body : &node->otherwise);
    }
    if (branch)
        lower_statement(lowering, branch);
    build_in(lowering, outer);
}

static void lower_loop_test(struct lowering *lowering, const struct statement *loop,
                            struct ir_node *node) {
    struct ir_builder *builder = &lowering->builder;
    if (!loop->expression)
        return;
    struct ir_node *ends = ir_unary(builder, IR_NOT, lower_scalar(lowering, loop->expression));
    if (!ir_is_constant(ends))
        ir_break_if(builder, ends, node);
    else if (ends->bits)
        ir_break(builder, node);
}

static void lower_loop(struct lowering *lowering, const struct statement *loop) {
    struct frame *frame = lowering->frame;
    struct ir_list *outer = lowering->builder.list;
    struct ir_node *outer_break = frame->break_target, *outer_continue = frame->continue_target;
    struct ir_node *node = frame->break_target = enter(lowering, IR_LOOP);
    if (!loop->tests_last) {
        if (can_be_entered(lowering, loop))
            enter_if(lowering, is_none_pending(lowering));
        lower_loop_test(lowering, loop, node);
        build_in(lowering, &node->body);
    }
    if (loop->has_continue)
        frame->continue_target = enter(lowering, IR_BLOCK);
    lower_statement(lowering, loop->body);
    build_in(lowering, &node->body);
    if (loop->step)
        lower_value(lowering, loop->step);
    if (loop->tests_last)
        lower_loop_test(lowering, loop, node);
    frame->break_target = outer_break;
    frame->continue_target = outer_continue;
    build_in(lowering, outer);
}

static void lower_switch(struct lowering *lowering, const struct statement *selection) {
    struct frame *frame = lowering->frame;
    struct ir_list *outer = lowering->builder.list;
    struct ir_node *outer_break = frame->break_target;
    frame->break_target = enter(lowering, IR_BLOCK);
    struct outer_scope scope = begin_shown_scope(lowering, selection->body);
    lower_switch_body(lowering, selection);
    end_shown_scope(lowering, scope);
    frame->break_target = outer_break;
    build_in(lowering, outer);
}

static void lower_return(struct lowering *lowering, const struct statement *statement) {
    struct frame *frame = lowering->frame;
    if (statement->expression && frame->result.type)
        lower_into(lowering, &frame->result, statement->expression);
    else if (statement->expression)
        frame->returned = lower_value(lowering, statement->expression);
    if (frame->exit)
        ir_break(&lowering->builder, frame->exit);
}

static void lower_scoped_list(struct lowering *lowering, const struct statement *list) {
    struct outer_scope scope = begin_shown_scope(lowering, list);
    lower_list(lowering, list);
    end_shown_scope(lowering, scope);
}

void lower_statement(struct lowering *lowering, const struct statement *statement) {
    struct frame *frame = lowering->frame;
    set_position(lowering, statement->at);
    mark_statement(lowering, statement);
    switch (statement->kind) {
    case STATEMENT_EXPRESSION:
        if (statement->expression)
            lower_value(lowering, statement->expression);
        break;
    case STATEMENT_DECLARATION:
        if (statement->variable->space == SPACE_PRIVATE)
            initialise_private(lowering, statement->variable);
        break;
    case STATEMENT_LIST: lower_scoped_list(lowering, statement); break;
    case STATEMENT_LABEL: break;
    case STATEMENT_IF: lower_if(lowering, statement); break;
    case STATEMENT_LOOP: lower_loop(lowering, statement); break;
    case STATEMENT_SWITCH: lower_switch(lowering, statement); break;
    case STATEMENT_BREAK: ir_break(&lowering->builder, frame->break_target); break;
    case STATEMENT_CONTINUE: ir_break(&lowering->builder, frame->continue_target); break;
    case STATEMENT_GOTO: lower_goto(lowering, statement->label); break;
    case STATEMENT_RETURN: lower_return(lowering, statement); break;
    }
}

void lower_body(struct lowering *lowering) {
    struct ir_builder *builder = &lowering->builder;
    struct frame *frame = lowering->frame;
    const struct function *function = frame->definition.function;
    for (size_t i = 0; i < function->variable_count; i++) {
        const struct variable *variable = function->variables[i];
        /* A compound literal outlives the expression, and so the IR list, that it is in. */
        if (variable->is_literal && variable->is_address_taken)
            declare_early(lowering, variable);
    }
    if (function->uses_guards) {
        frame->pending_label = ir_new_variable(builder->kernel, IR_I32, "pending_label");
        ir_declare(builder, frame->pending_label);
        ir_set(builder, frame->pending_label, ir_constant(builder, IR_I32, 0));
    }
    lower_scoped_list(lowering, function->body);
}
