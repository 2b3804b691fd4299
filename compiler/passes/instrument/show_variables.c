/* Keeps a debugger's twins of the source's variables up to date: see ir/source_view.h.
 *
 * A variable is shown when its scope begins, and after whatever may change it. Work-items share the
 * twins, so all are shown again after a barrier. */
#include "compiler/analysis/provenance.h"
#include "compiler/ir/source_view.h"
#include "compiler/passes/passes.h"

struct shower {
    struct ir_builder builder;
    struct provenance provenance;
};

static void show_part(struct ir_builder *builder, const struct shown_variable *shown, size_t part,
                      struct ir_node *value) {
    ir_build(builder, &(struct ir_node){.opcode = IR_SHOW_VALUE,
                                        .operands = {value},
                                        .shown = {shown, part * shown->size}});
}

/* With no `first`, all of it. */
static void show_bytes(struct ir_builder *builder, const struct shown_variable *shown,
                       struct ir_node *first, uint64_t size) {
    struct ir_node *start =
        ir_immediate(builder, IR_OFFSET, ir_address(builder, shown->object), shown->offset);
    ir_build(builder, &(struct ir_node){.opcode = IR_SHOW_BYTES,
                                        .operands = {start, first ? first : start},
                                        .shown = {shown, first ? size : shown->size}});
}

static void show_whole(struct ir_builder *builder, const struct shown_variable *shown) {
    for (size_t i = 0; i < shown->part_count; i++)
        show_part(builder, shown, i, ir_get(builder, shown->parts[i]));
    if (shown->object)
        show_bytes(builder, shown, NULL, 0);
}

/* After the last part of a vector, since checked mode needs the parts together. */
static void follow_store(struct shower *shower, const struct shown_variable *shown,
                         const struct ir_node *store) {
    const struct ir_access *access = &store->access;
    const struct ir_object *root = root_of(&shower->provenance, store->operands[IR_BASE]);
    bool may_reach = root ? root == shown->object
                          : access->space == shown->space || access->space == SPACE_GENERIC;
    if (!may_reach || access->part + 1 < access->part_count)
        return;
    uint64_t before = (uint64_t)access->part * access->size;
    show_bytes(&shower->builder, shown,
               ir_immediate(&shower->builder, IR_OFFSET, store->operands[IR_BASE], 0 - before),
               before + access->size);
}

static void follow(struct shower *shower, const struct shown_variable *shown,
                   const struct ir_node *node) {
    if (node->opcode == IR_BARRIER || (node->opcode == IR_CALL && shown->object))
        show_whole(&shower->builder, shown);
    else if (ir_has(node, IR_ACCESSES) && shown->object)
        follow_store(shower, shown, node);
    for (size_t i = 0; node->opcode == IR_SET && i < shown->part_count; i++)
        if (shown->parts[i] == node->variable)
            show_part(&shower->builder, shown, i, node->operands[0]);
}

static void enter_scope(struct shower *shower, struct shown_scope *scope) {
    for (size_t i = 0; !scope->is_entered && i < scope->variable_count; i++)
        if (scope->variables[i].is_set_on_entry)
            show_whole(&shower->builder, &scope->variables[i]);
    scope->is_entered = true;
}

static void show_in_list(struct shower *shower, struct ir_list *list,
                         const struct shown_scope *scope) {
    struct ir_node *next = list->first;
    *list = (struct ir_list){0};
    for (struct ir_node *node; (node = next);) {
        next = node->next;
        ir_append(list, node);
        shower->builder.list = list;
        shower->builder.position = node->position;
        if (ir_has(node, IR_NESTS)) {
            show_in_list(shower, &node->body, scope);
            show_in_list(shower, &node->otherwise, scope);
        } else if (node->opcode == IR_SCOPE || node->opcode == IR_STATEMENT) {
            scope = node->scope;
            enter_scope(shower, node->scope);
        } else if (node->opcode == IR_SET || ir_has(node, IR_EFFECT)) {
            for (const struct shown_scope *open = scope; open; open = open->parent)
                for (size_t i = 0; i < open->variable_count; i++)
                    follow(shower, &open->variables[i], node);
        }
    }
}

void show_variables(struct ir_kernel *kernel, struct pass_context *context) {
    (void)context;
    if (kernel->signature->is_debugged)
        show_in_list(&(struct shower){{.kernel = kernel}, find_provenance(kernel)}, &kernel->body,
                     NULL);
}
