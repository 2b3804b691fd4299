#include "compiler/passes/constructs.h"

#include "compiler/passes/rewrite.h"

struct surveyor {
    struct arena *arena;
    struct contents **of_node;
    uint32_t opened;          /* constructs so far, which numbers them from 1 */
    uint32_t *declared_after; /* by variable: how many had been opened at its DECLARE */
    uint32_t *listed_in;      /* by variable: the last construct that listed it */
    struct ir_variable **set; /* a stack: what the open constructs set */
    size_t set_count, set_most;
};

static void note_node(struct surveyor *surveyor, const struct ir_node *node,
                      struct contents *contents) {
    uint64_t offset;
    contents->size++;
    contents->written_spaces |= spaces_written_by(node);
    contents->has_loop |= node->opcode == IR_LOOP;
    contents->has_barrier |= node->opcode == IR_BARRIER;
    if (ir_has(node, IR_ACCESSES) && node->access.space == SPACE_PRIVATE)
        contents->indexes_private_array |=
            !constant_place(node->operands[IR_BASE], &offset) && !node->operands[IR_VARYING_OFFSET];
    contents->private_stores += node->opcode == IR_STORE && node->access.space == SPACE_PRIVATE;
    if (node->opcode == IR_BREAK) {
        contents->exits++;
        surveyor->of_node[node->target->id]->own_exits++;
    }
    if (node->opcode == IR_DECLARE && node->variable)
        surveyor->declared_after[node->variable->id] = surveyor->opened;
    if (node->opcode != IR_SET)
        return;
    if (surveyor->set_count == surveyor->set_most)
        ARENA_PUSH(surveyor->arena, surveyor->set, surveyor->set_most, NULL);
    surveyor->set[surveyor->set_count++] = node->variable;
}

/* Cuts the stack from `first` on down to the variables from outside the construct, each once. */
static void list_assigned(struct surveyor *surveyor, uint32_t number, size_t first,
                          struct contents *contents) {
    size_t end = first;
    for (size_t i = first; i < surveyor->set_count; i++) {
        struct ir_variable *variable = surveyor->set[i];
        if (surveyor->declared_after[variable->id] < number &&
            surveyor->listed_in[variable->id] != number)
            surveyor->set[end++] = variable;
        surveyor->listed_in[variable->id] = number;
    }
    surveyor->set_count = end;
    contents->assigned = arena_array(surveyor->arena, end - first, sizeof *contents->assigned);
    for (size_t i = first; i < end; i++)
        contents->assigned[contents->assigned_count++] = surveyor->set[i];
}

static void survey_list(struct surveyor *surveyor, const struct ir_list *list,
                        struct contents *outer) {
    for (const struct ir_node *node = list->first; node; node = node->next) {
        note_node(surveyor, node, outer);
        if (!ir_has(node, IR_NESTS))
            continue;
        struct contents *inner = surveyor->of_node[node->id] =
            ARENA_NEW(surveyor->arena, struct contents);
        uint32_t number = ++surveyor->opened;
        size_t first = surveyor->set_count;
        survey_list(surveyor, &node->body, inner);
        survey_list(surveyor, &node->otherwise, inner);
        list_assigned(surveyor, number, first, inner);
        outer->exits += inner->exits - inner->own_exits;
        outer->private_stores += inner->private_stores;
        outer->size += inner->size;
        outer->written_spaces |= inner->written_spaces;
        outer->has_loop |= inner->has_loop;
        outer->has_barrier |= inner->has_barrier;
        outer->indexes_private_array |= inner->indexes_private_array;
    }
}

struct contents **survey_constructs(const struct ir_kernel *kernel, struct arena *arena,
                                    size_t *size) {
    struct surveyor surveyor = {
        .arena = arena,
        .of_node = arena_array(arena, kernel->node_count, sizeof(struct contents *)),
        .declared_after = arena_array(arena, kernel->variable_count, sizeof(uint32_t)),
        .listed_in = arena_array(arena, kernel->variable_count, sizeof(uint32_t)),
    };
    struct contents whole = {0};
    survey_list(&surveyor, &kernel->body, &whole);
    *size = whole.size;
    return surveyor.of_node;
}
