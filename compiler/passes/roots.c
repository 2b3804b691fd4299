/* Follows pointers through offsets, selects and variables until nothing changes. */
#include "compiler/passes/roots.h"

#include "compiler/passes/rewrite.h"

struct finder {
    struct roots roots;
    bool has_changed;
};

static struct root join_roots(struct root a, struct root b) {
    if (a.is_unknown || b.is_unknown || (a.object && b.object && a.object != b.object))
        return (struct root){.is_unknown = true};
    return a.object ? a : b;
}

static struct root derive_root(const struct roots *roots, const struct ir_node *node) {
    switch (node->opcode) {
    case IR_ADDRESS: return (struct root){.object = node->object};
    case IR_OFFSET: return root_of(roots, node->operands[0]);
    case IR_GET: return roots->of_variable[node->variable->id];
    case IR_SELECT:
        return join_roots(root_of(roots, node->operands[1]), root_of(roots, node->operands[2]));
    default: return (struct root){.is_unknown = true};
    }
}

static void follow_pointers(struct ir_node *node, void *state) {
    struct finder *finder = state;
    if (node->type == IR_POINTER)
        finder->roots.of_node[node->id] = derive_root(&finder->roots, node);
    if (node->opcode != IR_SET || node->variable->type != IR_POINTER)
        return;
    struct root *root = &finder->roots.of_variable[node->variable->id];
    struct root joined = join_roots(*root, root_of(&finder->roots, node->operands[0]));
    finder->has_changed |= joined.object != root->object || joined.is_unknown != root->is_unknown;
    *root = joined;
}

struct roots find_pointer_roots(const struct ir_kernel *kernel) {
    struct finder finder = {
        {TABLE(kernel, node_count, struct root), TABLE(kernel, variable_count, struct root)}, true};
    for (uint64_t walks = 0; finder.has_changed; walks++) {
        if (!is_worth_another_walk(kernel, walks))
            for (uint32_t id = 0; id < kernel->variable_count; id++)
                finder.roots.of_variable[id] = (struct root){.is_unknown = true};
        finder.has_changed = false;
        ir_walk(&kernel->body, follow_pointers, &finder);
    }
    return finder.roots;
}
