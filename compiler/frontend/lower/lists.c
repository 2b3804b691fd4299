/* Lowers lists of statements, and the jumps to labels in them.
 *
 * Usually each label ends a BLOCK that begins with its list, and a jump to it is a break. That
 * cannot express a jump backwards or into a nested statement. A list with such a jump uses guards
 * instead, as in Erosa and Hendren's goto elimination. The jump stores the label's number in a
 * variable, the pending label, and leaves its item of the list. While that is not 0, an IF round
 * each item skips it unless it holds the label. A LOOP round the items from a label to its last
 * goto makes backward jumps possible.
 *
 * Everything stays within the jump's common list, so work-items that diverge there reconverge
 * as early as they can, which a later barrier depends on. */
#include "compiler/frontend/lower/lowering.h"

/* Backward jumps nested deeper than this share the loop around them. */
enum { MOST_NESTED_LOOPS = 16 };

/* A list with labels in it that is being lowered. */
struct active_list {
    struct active_list *outer;
    const struct statement *list;
    bool uses_guards;

    /* Only with guards. */
    const struct statement **items;
    size_t count;
    size_t *loop_ends;                 /* by item: the end of the loop that starts there, or 0 */
    size_t first_guarded, end_guarded; /* the items that may be reached with a label pending */
    struct ir_node *item_block;        /* round the items being lowered, if they hold a goto */
};

bool can_be_entered(const struct lowering *lowering, const struct statement *statement) {
    struct label *const *labels = lowering->frame->definition.function->labels;
    uint32_t outer_depth = statement->depth - (statement->kind == STATEMENT_LIST);
    for (uint32_t number = statement->first_label; number < statement->end_label; number++)
        if (labels[number - 1]->origin_depth <= outer_depth)
            return true;
    return false;
}

static struct ir_node *is_pending_between(struct lowering *lowering, uint32_t first, uint32_t end) {
    struct ir_builder *builder = &lowering->builder;
    struct ir_node *pending_label = ir_get(builder, lowering->frame->pending_label);
    if (end == first + 1)
        return ir_immediate(builder, IR_EQUAL, pending_label, first);
    return ir_immediate(builder, IR_LESS_UNSIGNED,
                        ir_immediate(builder, IR_SUBTRACT, pending_label, first), end - first);
}

struct ir_node *is_none_pending(struct lowering *lowering) {
    return is_pending_between(lowering, 0, 1);
}

struct ir_node *is_pending_in(struct lowering *lowering, const struct statement *statement) {
    return is_pending_between(lowering, statement->first_label, statement->end_label);
}

static void set_pending_label(struct lowering *lowering, uint32_t number) {
    ir_set(&lowering->builder, lowering->frame->pending_label,
           ir_constant(&lowering->builder, IR_I32, number));
}

static bool has_goto(const struct statement *statement) {
    return statement->first_goto != statement->end_goto;
}

static size_t item_holding(const struct active_list *active, const struct label *label) {
    size_t low = 0, high = active->count - 1;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (active->items[middle]->end_label > label->number)
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

/* Of two loops that overlap, the earlier is stretched to hold the later. */
static void plan_loops(struct lowering *lowering, struct active_list *active) {
    size_t *ends = active->loop_ends = arena_array(lowering->arena, active->count, sizeof *ends);
    if (!active->items)
        return;
    for (const struct back_jump *jump = active->list->back_jumps; jump; jump = jump->next) {
        size_t first = item_holding(active, jump->label);
        ends[first] = larger_of(ends[first], jump->item + 1);
    }
    for (size_t i = active->count; i--;)
        for (size_t inner = i + 1; inner < ends[i]; inner = larger_of(inner + 1, ends[inner]))
            ends[i] = larger_of(ends[i], ends[inner]);
}

static void plan_guards(struct lowering *lowering, struct active_list *active,
                        bool starts_pending) {
    active->first_guarded = starts_pending ? 0 : active->count;
    for (size_t i = 0; i < active->count; i++) {
        bool is_entered = can_be_entered(lowering, active->items[i]);
        if (is_entered || has_goto(active->items[i]))
            active->first_guarded = smaller_of(active->first_guarded, i);
        if (is_entered)
            active->end_guarded = larger_of(active->end_guarded, i + 1);
        active->end_guarded = larger_of(active->end_guarded, active->loop_ends[i]);
    }
}

/* Lowers one item that can be entered, or else a run of those that cannot. Returns its end. */
static size_t lower_guarded(struct lowering *lowering, struct active_list *active, size_t first,
                            size_t limit) {
    const struct statement *item = active->items[first];
    struct ir_list *outer = lowering->builder.list;
    size_t end = first + 1;
    if (item->kind == STATEMENT_LABEL) {
        enter_if(lowering, is_pending_in(lowering, item));
        set_pending_label(lowering, 0);
    } else if (can_be_entered(lowering, item)) {
        struct ir_node *runs = is_none_pending(lowering);
        enter_if(lowering,
                 ir_binary(&lowering->builder, IR_OR, runs, is_pending_in(lowering, item)));
    } else {
        enter_if(lowering, is_none_pending(lowering));
        while (end < limit && !can_be_entered(lowering, active->items[end]))
            end++;
    }
    if (item->first_goto != active->items[end - 1]->end_goto)
        active->item_block = enter(lowering, IR_BLOCK);
    for (size_t i = first; i < end; i++)
        lower_statement(lowering, active->items[i]);
    build_in(lowering, outer);
    return end;
}

static void lower_guarded_range(struct lowering *lowering, struct active_list *active, size_t first,
                                size_t end, unsigned loop_depth) {
    struct ir_builder *builder = &lowering->builder;
    while (first < end) {
        size_t loop_end = loop_depth < MOST_NESTED_LOOPS ? active->loop_ends[first] : 0;
        if (!loop_end) {
            first = lower_guarded(lowering, active, first, end);
            continue;
        }
        struct ir_list *outer = builder->list;
        struct ir_node *loop = enter(lowering, IR_LOOP);
        active->loop_ends[first] = 0;
        lower_guarded_range(lowering, active, first, loop_end, loop_depth + 1);
        struct ir_node *repeats = is_pending_between(lowering, active->items[first]->first_label,
                                                     active->items[loop_end - 1]->end_label);
        ir_break_if(builder, ir_unary(builder, IR_NOT, repeats), loop);
        build_in(lowering, outer);
        first = loop_end;
    }
}

static void lower_guarded_items(struct lowering *lowering, struct active_list *active,
                                bool starts_pending) {
    for (const struct statement *item = active->list->body; item; item = item->next)
        ARENA_PUSH(lowering->arena, active->items, active->count, item);
    plan_loops(lowering, active);
    plan_guards(lowering, active, starts_pending);
    for (size_t i = 0; i < active->count;) {
        if (i == active->first_guarded && i < active->end_guarded) {
            lower_guarded_range(lowering, active, i, active->end_guarded, 0);
            i = active->end_guarded;
        } else {
            lower_statement(lowering, active->items[i++]);
        }
    }
}

static struct ir_node *matches_case(struct ir_builder *builder, struct ir_node *value,
                                    const struct label *label) {
    if (!label->span)
        return ir_immediate(builder, IR_EQUAL, value, label->value);
    return ir_immediate(builder, IR_LESS_EQUAL_UNSIGNED,
                        ir_immediate(builder, IR_SUBTRACT, value, label->value), label->span);
}

static void set_pending_case(struct lowering *lowering, const struct statement *selection) {
    struct ir_builder *builder = &lowering->builder;
    struct ir_list *outer = builder->list;
    if (can_be_entered(lowering, selection))
        enter_if(lowering, is_none_pending(lowering));
    struct ir_node *value = lower_scalar(lowering, selection->expression);
    struct ir_node *number =
        ir_constant(builder, IR_I32, selection->label ? selection->label->number : 0);
    for (const struct label *label = selection->cases; label; label = label->next)
        number = ir_ternary(builder, IR_SELECT, matches_case(builder, value, label),
                            ir_constant(builder, IR_I32, label->number), number);
    ir_set(builder, lowering->frame->pending_label, number);
    if (!selection->label)
        ir_break_if(builder, is_none_pending(lowering), lowering->frame->break_target);
    build_in(lowering, outer);
}

static bool ends_label_run(const struct statement *item) {
    return item->kind == STATEMENT_LABEL && (!item->next || item->next->kind != STATEMENT_LABEL);
}

/* Opens a BLOCK for each run of adjacent labels, the last outermost. Returns, for each run in
 * source order, the IR list that takes the statements after it. */
static struct ir_list **open_label_blocks(struct lowering *lowering, const struct statement *list) {
    const struct statement **labels = NULL;
    size_t label_count = 0, run_count = 0;
    for (const struct statement *item = list->body; item; item = item->next) {
        if (item->kind == STATEMENT_LABEL)
            ARENA_PUSH(lowering->arena, labels, label_count, item);
        run_count += ends_label_run(item);
    }
    struct ir_list **continuations = arena_array(lowering->arena, run_count, sizeof *continuations);
    for (struct ir_node *block = NULL; label_count--;) {
        if (ends_label_run(labels[label_count])) {
            continuations[--run_count] = lowering->builder.list;
            block = enter(lowering, IR_BLOCK);
        }
        lowering->frame->targets[labels[label_count]->label->number] = block;
    }
    return continuations;
}

static void break_to_case(struct lowering *lowering, const struct statement *selection,
                          struct ir_node *value) {
    struct ir_builder *builder = &lowering->builder;
    struct frame *frame = lowering->frame;
    for (const struct label *label = selection->cases; label; label = label->next)
        ir_break_if(builder, matches_case(builder, value, label), frame->targets[label->number]);
    ir_break(builder,
             selection->label ? frame->targets[selection->label->number] : frame->break_target);
}

static void lower_items_in_blocks(struct lowering *lowering, const struct statement *list,
                                  const struct statement *selection) {
    struct ir_node *value = selection ? lower_scalar(lowering, selection->expression) : NULL;
    struct ir_list **continuations = open_label_blocks(lowering, list);
    if (selection)
        break_to_case(lowering, selection, value);
    for (const struct statement *item = list->body; item; item = item->next) {
        if (ends_label_run(item))
            build_in(lowering, *continuations++);
        else
            lower_statement(lowering, item);
    }
}

/* `selection` is the switch whose body it is, or NULL. */
static void lower_labelled_list(struct lowering *lowering, const struct statement *list,
                                const struct statement *selection) {
    bool is_entered = can_be_entered(lowering, list);
    struct active_list *active = ARENA_NEW(lowering->arena, struct active_list);
    *active = (struct active_list){.outer = lowering->frame->list,
                                   .list = list,
                                   .uses_guards = list->uses_guards || is_entered};
    lowering->frame->list = active;
    for (const struct statement *item = list->body; item; item = item->next)
        if (item->kind == STATEMENT_DECLARATION)
            declare_early(lowering, item->variable);
    if (active->uses_guards && selection)
        set_pending_case(lowering, selection);
    if (active->uses_guards)
        lower_guarded_items(lowering, active, is_entered || selection);
    else
        lower_items_in_blocks(lowering, list, selection);
    lowering->frame->list = active->outer;
}

void lower_list(struct lowering *lowering, const struct statement *list) {
    if (list->has_labels || list->uses_guards || can_be_entered(lowering, list)) {
        lower_labelled_list(lowering, list, NULL);
        return;
    }
    for (const struct statement *item = list->body; item; item = item->next)
        lower_statement(lowering, item);
}

void lower_switch_body(struct lowering *lowering, const struct statement *selection) {
    lower_labelled_list(lowering, selection->body, selection);
}

void lower_goto(struct lowering *lowering, const struct label *label) {
    const struct active_list *common = lowering->frame->list;
    while (label->number < common->list->first_label || label->number >= common->list->end_label)
        common = common->outer;
    if (common->uses_guards)
        set_pending_label(lowering, label->number);
    ir_break(&lowering->builder,
             common->uses_guards ? common->item_block : lowering->frame->targets[label->number]);
}
