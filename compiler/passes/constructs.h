/* What each IF, BLOCK and LOOP holds, found in one walk however deeply they nest. */
#ifndef MANYCL_COMPILER_PASSES_CONSTRUCTS_H
#define MANYCL_COMPILER_PASSES_CONSTRUCTS_H

#include "compiler/ir/ir.h"

struct contents {
    struct ir_variable **assigned; /* variables from outside that it sets, each once */
    size_t assigned_count;
    size_t size;      /* in nodes */
    size_t exits;     /* BREAKs that leave it */
    size_t own_exits; /* those of them that it is the target of */
    size_t private_stores;
    unsigned written_spaces; /* a bit for each address space */
    bool has_loop, has_barrier, indexes_private_array;
};

/* Returns a table by node, in `arena`, and stores the size of the whole kernel. */
struct contents **survey_constructs(const struct ir_kernel *kernel, struct arena *arena,
                                    size_t *size);

static inline unsigned spaces_written_by(const struct ir_node *node) {
    enum { ALL_SPACES = 1 << SPACE_PRIVATE | 1 << SPACE_GLOBAL | 1 << SPACE_LOCAL };
    if (node->opcode == IR_STORE)
        return 1U << node->access.space;
    return ir_has(node, IR_EFFECT) ? ALL_SPACES : 0;
}

#endif
