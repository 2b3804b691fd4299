/* Which object each pointer points into, where that is the same on every path. */
#ifndef MANYCL_COMPILER_PASSES_ROOTS_H
#define MANYCL_COMPILER_PASSES_ROOTS_H

#include "compiler/ir/ir.h"

/* Zeroed, it stands for "no value seen so far". */
struct root {
    struct ir_object *object; /* NULL if it is unknown */
    bool is_unknown;
};

struct roots {
    struct root *of_node, *of_variable;
};

struct roots find_pointer_roots(const struct ir_kernel *kernel);

static inline struct root root_of(const struct roots *roots, const struct ir_node *pointer) {
    return ir_is_constant(pointer) ? (struct root){.is_unknown = true}
                                   : roots->of_node[pointer->id];
}

#endif
