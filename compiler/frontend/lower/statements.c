/* Lowers statements to IF, BLOCK, LOOP and BREAK.
 *
 * Usually each label ends a BLOCK that begins with its list, and a jump to it is a break. That
 * cannot express a jump backwards or into a nested statement. A function that has one *seeks* its
 * labels instead: a jump stores the label's number, and while that is not 0, control passes over
 * every statement that does not hold the label and enters the one that does. A switch starts
 * seeking where it stands, and a goto starts again from the top of the function. */
#include "compiler/frontend/lower/lowering.h"

/* A longer chain of `else if` is laid flat, to keep the IR shallow. */
enum { LONGEST_NESTED_CHAIN = 32 };

static void lower_statement(struct lowering *lowering, const struct statement *statement);

static struct ir_node *enter(struct lowering *lowering, enum ir_opcode opcode) {
    struct ir_node *node = ir_statement(&lowering->builder, opcode);
    build_in(lowering, &node->body);
    return node;
}

/* Returns the list to go back to. */
static struct ir_list *enter_if(struct lowering *lowering, struct ir_node *condition) {
    return build_in(lowering, &ir_if(&lowering->builder, condition)->body);
}

static bool can_be_sought(const struct lowering *lowering, const struct statement *statement) {
    return lowering->frame->sought && statement->first_label != statement->end_label;
}

static struct ir_node *is_seeking(struct lowering *lowering, uint32_t number) {
    struct ir_builder *builder = &lowering->builder;
    return ir_immediate(builder, IR_EQUAL, ir_get(builder, lowering->frame->sought), number);
}

static struct ir_node *is_running(struct lowering *lowering) {
    return is_seeking(lowering, 0);
}

static struct ir_node *is_seeking_in(struct lowering *lowering, const struct statement *statement) {
    struct ir_builder *builder = &lowering->builder;
    struct ir_node *place = ir_immediate(
        builder, IR_SUBTRACT, ir_get(builder, lowering->frame->sought), statement->first_label);
    return ir_immediate(builder, IR_LESS_UNSIGNED, place,
                        statement->end_label - statement->first_label);
}

static void seek(struct lowering *lowering, uint32_t number) {
    ir_set(&lowering->builder, lowering->frame->sought,
           ir_constant(&lowering->builder, IR_I32, number));
}

/* What follows is done only while running. Returns the list to go back to. */
static struct ir_list *skip_if_seeking(struct lowering *lowering,
                                       const struct statement *statement) {
    if (!can_be_sought(lowering, statement))
        return lowering->builder.list;
    return enter_if(lowering, is_running(lowering));
}

static void lower_sought_list(struct lowering *lowering, const struct statement *list) {
    for (const struct statement *item = list->body; item;) {
        struct ir_list *outer;
        if (item->kind == STATEMENT_LABEL) {
            outer = enter_if(lowering, is_seeking(lowering, item->label->number));
            seek(lowering, 0);
            item = item->next;
        } else if (can_be_sought(lowering, item)) {
            struct ir_node *runs = is_running(lowering);
            outer = enter_if(lowering, ir_binary(&lowering->builder, IR_OR, runs,
                                                 is_seeking_in(lowering, item)));
            lower_statement(lowering, item);
            item = item->next;
        } else {
            outer = enter_if(lowering, is_running(lowering));
            for (; item && !can_be_sought(lowering, item); item = item->next)
                lower_statement(lowering, item);
        }
        build_in(lowering, outer);
    }
}

/* For a variable whose declaration may be jumped over, or is nested deeper than its uses. */
static void declare_early(struct lowering *lowering, const struct variable *variable) {
    if (variable->space != SPACE_PRIVATE || lowering->frame->variables[variable->index].type)
        return;
    const struct place *place = declare_private(lowering, variable);
    if (place->variables)
        copy_place(lowering, place, NULL);
}

static bool ends_label_run(const struct statement *item) {
    return item->kind == STATEMENT_LABEL && (!item->next || item->next->kind != STATEMENT_LABEL);
}

/* Opens a block for each run of labels, the last outermost. Returns the lists that the runs, in
 * source order, go on in. */
static struct ir_list **open_label_blocks(struct lowering *lowering, const struct statement *list) {
    const struct statement **labels = NULL;
    size_t label_count = 0, run_count = 0;
    for (const struct statement *item = list->body; item; item = item->next) {
        if (item->kind == STATEMENT_DECLARATION)
            declare_early(lowering, item->variable);
        if (item->kind == STATEMENT_LABEL)
            ARENA_PUSH(lowering->arena, labels, label_count, item);
        run_count += ends_label_run(item);
    }
    struct ir_list **sequels = arena_array(lowering->arena, run_count, sizeof *sequels);
    for (struct ir_node *block = NULL; label_count--;) {
        if (ends_label_run(labels[label_count])) {
            sequels[--run_count] = lowering->builder.list;
            block = enter(lowering, IR_BLOCK);
        }
        lowering->frame->targets[labels[label_count]->label->number] = block;
    }
    return sequels;
}

static void lower_items(struct lowering *lowering, const struct statement *list,
                        struct ir_list **sequels) {
    for (const struct statement *item = list->body; item; item = item->next) {
        if (sequels && ends_label_run(item))
            build_in(lowering, *sequels++);
        else
            lower_statement(lowering, item);
    }
}

static void lower_list(struct lowering *lowering, const struct statement *list) {
    if (can_be_sought(lowering, list))
        lower_sought_list(lowering, list);
    else
        lower_items(lowering, list, list->has_labels ? open_label_blocks(lowering, list) : NULL);
}

static struct ir_node *lower_branch_condition(struct lowering *lowering,
                                              const struct statement *branch, bool may_seek) {
    struct ir_builder *builder = &lowering->builder;
    if (!may_seek)
        return lower_scalar(lowering, branch->expression);
    struct ir_variable *enters = ir_new_variable(builder->kernel, IR_BOOL, NULL);
    ir_declare(builder, enters);
    ir_set(builder, enters, is_seeking_in(lowering, branch->body));
    struct ir_list *outer = enter_if(lowering, is_running(lowering));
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
    struct ir_node *flat = length > LONGEST_NESTED_CHAIN ? enter(lowering, IR_BLOCK) : NULL;
    for (branch = first; is_if(branch); branch = branch->otherwise) {
        struct ir_node *condition =
            lower_branch_condition(lowering, branch, can_be_sought(lowering, first));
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
        skip_if_seeking(lowering, loop);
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

static void lower_sought_switch(struct lowering *lowering, const struct statement *selection) {
    struct ir_builder *builder = &lowering->builder;
    struct ir_list *outer = enter_if(lowering, is_running(lowering));
    struct ir_node *value = lower_scalar(lowering, selection->expression);
    struct ir_node *number =
        ir_constant(builder, IR_I32, selection->label ? selection->label->number : 0);
    for (const struct label *label = selection->cases; label; label = label->next)
        number =
            ir_ternary(builder, IR_SELECT, ir_immediate(builder, IR_EQUAL, value, label->value),
                       ir_constant(builder, IR_I32, label->number), number);
    ir_set(builder, lowering->frame->sought, number);
    ir_break_if(builder, is_running(lowering), lowering->frame->break_target);
    build_in(lowering, outer);
    lower_list(lowering, selection->body);
}

static void lower_plain_switch(struct lowering *lowering, const struct statement *selection) {
    struct ir_builder *builder = &lowering->builder;
    struct frame *frame = lowering->frame;
    struct ir_node *value = lower_scalar(lowering, selection->expression);
    struct ir_list **sequels = open_label_blocks(lowering, selection->body);
    for (const struct label *label = selection->cases; label; label = label->next)
        ir_break_if(builder, ir_immediate(builder, IR_EQUAL, value, label->value),
                    frame->targets[label->number]);
    ir_break(builder,
             selection->label ? frame->targets[selection->label->number] : frame->break_target);
    lower_items(lowering, selection->body, sequels);
}

static void lower_switch(struct lowering *lowering, const struct statement *selection) {
    struct frame *frame = lowering->frame;
    struct ir_list *outer = lowering->builder.list;
    struct ir_node *outer_break = frame->break_target;
    frame->break_target = enter(lowering, IR_BLOCK);
    if (frame->sought)
        lower_sought_switch(lowering, selection);
    else
        lower_plain_switch(lowering, selection);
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

static void lower_goto(struct lowering *lowering, const struct label *label) {
    struct frame *frame = lowering->frame;
    if (frame->sought)
        seek(lowering, label->number);
    ir_break(&lowering->builder, frame->sought ? frame->restart : frame->targets[label->number]);
}

static void lower_statement(struct lowering *lowering, const struct statement *statement) {
    struct frame *frame = lowering->frame;
    set_position(lowering, statement->at);
    switch (statement->kind) {
    case STATEMENT_EXPRESSION:
        if (statement->expression)
            lower_value(lowering, statement->expression);
        break;
    case STATEMENT_DECLARATION:
        if (statement->variable->space == SPACE_PRIVATE)
            initialise_private(lowering, statement->variable);
        break;
    case STATEMENT_LIST: lower_list(lowering, statement); break;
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
        if (function->seeks_labels || (variable->is_literal && variable->is_address_taken))
            declare_early(lowering, variable);
    }
    if (function->seeks_labels) {
        frame->sought = ir_new_variable(builder->kernel, IR_I32, "sought_label");
        ir_declare(builder, frame->sought);
        seek(lowering, 0);
    }
    if (function->seeks_labels && function->has_goto) {
        enter(lowering, IR_LOOP);
        frame->restart = enter(lowering, IR_BLOCK);
    }
    lower_list(lowering, function->body);
    if (frame->restart)
        ir_break(builder, frame->exit);
}
