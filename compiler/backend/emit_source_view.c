/* Prints the twins of the source's variables, for a debugger: see ir/source_view.h.
 *
 * Each scope is a C block. Values may outlive the block that they are computed in, and would crowd
 * a debugger's list of variables, so they are members of one struct. */
#include "compiler/backend/emitter.h"
#include "compiler/ir/source_view.h"

#include <inttypes.h>

struct gatherer {
    struct emitter *emitter;
    struct text members[2]; /* the wider first, to leave no gaps */
};

static void gather_value(struct ir_node *node, void *state) {
    struct gatherer *gatherer = state;
    const struct storage *storage = &gatherer->emitter->storage;
    const struct slot *slot = node->opcode == IR_DECLARE ? storage->of_variable[node->variable->id]
                                                         : storage->of_node[node->id];
    if (!slot)
        return;
    enum ir_type type = slot_type(slot);
    text_format(&gatherer->members[ir_type_size(type) == 4], "%s %s_; ", scalar_type(type),
                slot->name);
    text_format(&gatherer->emitter->definitions, "#define %s values->%s_\n", slot->name,
                slot->name);
}

void gather_values(struct emitter *emitter, const struct ir_node *function) {
    struct gatherer gatherer = {emitter, {{.arena = emitter->arena}, {.arena = emitter->arena}}};
    text_add(&gatherer.members[0], "struct { ");
    ir_walk(&function->body, gather_value, &gatherer);
    text_add(&gatherer.members[1], "char end; }");
    emit_line(emitter, "%s%s *values = __builtin_alloca(sizeof *values);", gatherer.members[0].data,
              gatherer.members[1].data);
}

static bool encloses(const struct shown_scope *outer, const struct shown_scope *inner) {
    while (inner && inner != outer)
        inner = inner->parent;
    return inner == outer;
}

void close_scopes(struct emitter *emitter, const struct shown_scope *kept) {
    for (; !encloses(emitter->scope, kept); emitter->scope = emitter->scope->parent)
        emit_line(emitter, "}");
}

/* The emitter's own variables must not pass for the source's. */
static void add_definitions(struct emitter *emitter, const struct text *types) {
    static const char *const own[] = {"arguments", "scratch", "shared",
                                      "frames",    "frame",   "values"};
    for (size_t i = 0; i < COUNT_OF(own); i++)
        text_format(&emitter->definitions, "#define %s manycl_%s\n", own[i], own[i]);
    text_append(&emitter->definitions, types->data, types->length);
}

static void move_to_scope(struct emitter *emitter, const struct shown_scope *scope) {
    close_scopes(emitter, scope);
    if (scope == emitter->scope)
        return;
    move_to_scope(emitter, scope->parent);
    if (!emitter->has_source_types)
        add_definitions(emitter, scope->types);
    emitter->has_source_types = true;
    emitter->scope = scope;
    emit_line(emitter, "{");
    for (size_t i = 0; i < scope->variable_count; i++)
        emit_line(emitter, "%s %s;", scope->variables[i].type, scope->variables[i].identifier);
}

static void show_value(struct emitter *emitter, const struct ir_node *node) {
    const struct shown_variable *shown = node->shown.variable;
    enum ir_type type = node->operands[0]->type;
    const char *stored = type == IR_BOOL    ? "_Bool"
                         : shown->size == 1 ? "u8"
                         : shown->size == 2 ? "u16"
                                            : scalar_type(type);
    emit_line(emitter, "*(%s *)((char *)&%s + %" PRIu64 ") = %s;", stored, shown->identifier,
              node->shown.amount, scalar(emitter, node->operands[0]));
}

/* The store may have been to another object, or out of bounds. */
static void show_bytes(struct emitter *emitter, const struct ir_node *node) {
    const struct shown_variable *shown = node->shown.variable;
    uint64_t size = node->shown.amount;
    const char *first = scalar(emitter, node->operands[1]);
    const char *offset =
        arena_format(emitter->arena, "(u64)(%s - %s)", first, scalar(emitter, node->operands[0]));
    if (size > 0 && size <= shown->size)
        emit_line(emitter,
                  "if (%s <= %" PRIu64 ") __builtin_memcpy((char *)&%s + %s, %s, %" PRIu64 ");",
                  offset, shown->size - size, shown->identifier, offset, first, size);
}

void emit_source_view(struct emitter *emitter, const struct ir_node *node) {
    if (!emitter->marks_lines)
        return;
    switch (node->opcode) {
    case IR_SHOW_VALUE: show_value(emitter, node); break;
    case IR_SHOW_BYTES: show_bytes(emitter, node); break;
    default: move_to_scope(emitter, node->scope);
    }
    /* So that the line has code to stop at, even if its work was folded away. */
    if (node->opcode == IR_STATEMENT)
        emit_line(emitter, "__asm__ volatile(\"nop\");");
}
