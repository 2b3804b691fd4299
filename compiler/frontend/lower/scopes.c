/* Under -g, marks each statement with its scope, and lists the scopes' variables: see
 * ir/source_view.h. */
#include "compiler/frontend/lower/lowering.h"
#include "compiler/frontend/lower/viewer.h"

/* Twins live on a PE's stack. A larger variable is shown by its address, and once there is no room,
 * not at all. */
enum { LARGEST_TWIN = 64 << 10, ROOM_FOR_TWINS = 2 << 20, SMALLEST_TWIN = 16 };

struct viewer *new_viewer(struct arena *lasting) {
    struct viewer *viewer = ARENA_NEW(lasting, struct viewer);
    viewer->arena = lasting;
    viewer->types = ARENA_NEW(lasting, struct text);
    viewer->types->arena = lasting;
    return viewer;
}

static bool is_viewed(const struct lowering *lowering) {
    return lowering->viewer && !lowering->frame->definition.function->is_library;
}

static void mark(struct lowering *lowering, enum ir_opcode opcode) {
    if (lowering->viewer->scope)
        ir_statement(&lowering->builder, opcode)->scope = lowering->viewer->scope;
}

void mark_statement(struct lowering *lowering, const struct statement *statement) {
    bool does_nothing =
        statement->kind == STATEMENT_LIST || statement->kind == STATEMENT_LABEL ||
        (statement->kind == STATEMENT_DECLARATION && !statement->variable->initializer.count);
    if (is_viewed(lowering) && !does_nothing)
        mark(lowering, IR_STATEMENT);
}

static struct shown_scope *new_scope(struct viewer *viewer) {
    struct shown_scope *scope = ARENA_NEW(viewer->arena, struct shown_scope);
    *scope = (struct shown_scope){viewer->scope, .types = viewer->types};
    return scope;
}

static void add_twin(struct viewer *viewer, struct shown_scope *scope, const char *name,
                     struct shown_variable shown) {
    shown.identifier = spell_name(viewer, name);
    shown.scope = scope;
    ARENA_PUSH(viewer->arena, scope->variables, scope->variable_count, shown);
}

static void add_part(struct viewer *viewer, struct shown_variable *shown,
                     struct ir_variable *part) {
    ARENA_PUSH(viewer->arena, shown->parts, shown->part_count, part);
}

static struct shown_variable describe(struct lowering *lowering, const struct variable *variable,
                                      const struct place *place) {
    struct viewer *viewer = lowering->viewer;
    const struct type *type = variable->type;
    struct shown_variable shown = {
        .type = spell_type(viewer, type, place->object != NULL),
        .is_set_on_entry = variable->space != SPACE_PRIVATE ||
                           variable->index < lowering->frame->definition.function->type->count};
    if (!place->object) {
        shown.size = element_size(type);
        for (unsigned i = 0; i < type->width; i++)
            add_part(viewer, &shown,
                     place->variables
                         ? place->variables[i]
                         : ir_define(&lowering->builder, variable->name, place->values[i]));
    } else if (size_of_type(type) > LARGEST_TWIN) {
        shown.type = arena_format(viewer->arena, "%s *", shown.type);
        shown.is_set_on_entry = true;
        add_part(viewer, &shown,
                 ir_define(&lowering->builder, variable->name, address_of_place(lowering, place)));
    } else {
        shown.size = size_of_type(type);
        shown.object = place->object;
        shown.offset = place->offset;
        shown.space = place->space;
    }
    return shown;
}

static void add_variable(struct lowering *lowering, struct shown_scope *scope,
                         const struct variable *variable) {
    struct viewer *viewer = lowering->viewer;
    if (!variable->name)
        return;
    uint64_t size = size_of_type(variable->type);
    viewer->stack_size += (size > LARGEST_TWIN ? 0 : size) +
                          larger_of(alignment_of_type(variable->type), SMALLEST_TWIN);
    if (viewer->stack_size > ROOM_FOR_TWINS)
        return;
    declare_early(lowering, variable);
    struct place place = variable_place(lowering, variable);
    add_twin(viewer, scope, variable->name, describe(lowering, variable, &place));
}

/* The outermost scope of each function that is not inlined. */
static void open_work_item_scope(struct lowering *lowering) {
    static const enum ir_query_kind ids[] = {IR_GLOBAL_ID, IR_LOCAL_ID, IR_GROUP_ID};
    struct viewer *viewer = lowering->viewer;
    struct ir_builder *builder = &lowering->builder;
    struct shown_variable shown = {
        "struct { unsigned long long global_id[3], local_id[3], group_id[3]; }",
        .size = sizeof(uint64_t), .is_set_on_entry = true};
    for (unsigned i = 0; i < 3 * COUNT_OF(ids); i++)
        add_part(viewer, &shown, ir_define(builder, "id", ir_query(builder, ids[i / 3], i % 3)));
    struct shown_scope *scope = new_scope(viewer);
    add_twin(viewer, scope, "work_item", shown);
    viewer->scope = scope;
    mark(lowering, IR_SCOPE);
}

struct outer_scope begin_shown_scope(struct lowering *lowering, const struct statement *list) {
    struct viewer *viewer = lowering->viewer;
    if (!is_viewed(lowering))
        return (struct outer_scope){0};
    struct outer_scope outer = {viewer->scope, lowering->builder.position};
    const struct function *function = lowering->frame->definition.function;
    if (list == function->body)
        set_position(lowering, function->at);
    if (!outer.scope)
        open_work_item_scope(lowering);
    struct shown_scope *scope = new_scope(viewer);
    /* Parameters and local variables have no statement that declares them. */
    for (size_t i = 0; list == function->body && i < function->variable_count; i++)
        if (i < function->type->count || function->variables[i]->space == SPACE_LOCAL)
            add_variable(lowering, scope, function->variables[i]);
    for (const struct statement *item = list->body; item; item = item->next)
        if (item->kind == STATEMENT_DECLARATION)
            add_variable(lowering, scope, item->variable);
    if (scope->variable_count > 0) {
        viewer->scope = scope;
        mark(lowering, IR_SCOPE);
    }
    return outer;
}

/* What follows must not count as the scope's last line, or a breakpoint there would be hit twice.
 */
void end_shown_scope(struct lowering *lowering, struct outer_scope outer) {
    if (!is_viewed(lowering) || lowering->viewer->scope == outer.scope)
        return;
    lowering->viewer->scope = outer.scope;
    lowering->builder.position = outer.position;
    mark(lowering, IR_SCOPE);
}
