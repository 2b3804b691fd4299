/* Copies a kernel, so that one prepared form can be specialised many times. */
#include "compiler/ir/builder.h"

#include <string.h>

struct cloner {
    struct arena *arena;
    void **nodes, **variables, **objects; /* the copies, by id */
};

static void *copy_once(const struct cloner *cloner, void **copy, const void *old, size_t size) {
    if (!*copy)
        *copy = memcpy(arena_allocate(cloner->arena, size), old, size);
    return *copy;
}

static struct ir_node *copy_node(const struct cloner *cloner, const struct ir_node *old) {
    void *constant = NULL;
    return copy_once(cloner, ir_is_constant(old) ? &constant : &cloner->nodes[old->id], old,
                     sizeof *old);
}

static struct ir_list copy_list(const struct cloner *cloner, struct ir_list source) {
    struct ir_list list = {0};
    for (const struct ir_node *old = source.first; old; old = old->next) {
        struct ir_node *node = copy_node(cloner, old);
        ir_append(&list, node);
        for (unsigned i = 0; i < ir_opcodes[old->opcode].operand_count; i++)
            node->operands[i] = old->operands[i] ? copy_node(cloner, old->operands[i]) : NULL;
        if (ir_has(old, IR_NESTS)) {
            node->body = copy_list(cloner, old->body);
            node->otherwise = copy_list(cloner, old->otherwise);
        } else if (old->opcode == IR_BREAK) {
            node->target = copy_node(cloner, old->target);
        } else if (ir_names_variable(old)) {
            node->variable = copy_once(cloner, &cloner->variables[old->variable->id], old->variable,
                                       sizeof *old->variable);
        } else if (old->opcode == IR_ADDRESS || old->opcode == IR_DECLARE) {
            node->object = copy_once(cloner, &cloner->objects[old->object->id], old->object,
                                     sizeof *old->object);
        }
    }
    return list;
}

struct ir_kernel *ir_clone(const struct ir_kernel *kernel, struct arena *arena,
                           struct arena *scratch) {
    struct cloner cloner = {arena, arena_array(scratch, kernel->node_count, sizeof(void *)),
                            arena_array(scratch, kernel->variable_count, sizeof(void *)),
                            arena_array(scratch, kernel->object_count, sizeof(void *))};
    struct ir_kernel *copy = ARENA_NEW(arena, struct ir_kernel);
    *copy = *kernel;
    copy->arena = copy->scratch = arena;
    copy->blocks = copy->spare_blocks = NULL;
    copy->body = copy_list(&cloner, kernel->body);
    return copy;
}
