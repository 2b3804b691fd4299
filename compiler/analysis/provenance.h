/* What each pointer may point into. For a host call, that is the image in its request. */
#ifndef MANYCL_COMPILER_ANALYSIS_PROVENANCE_H
#define MANYCL_COMPILER_ANALYSIS_PROVENANCE_H

#include "compiler/ir/ir.h"

/* Zeroed, it stands for "no value seen so far". */
struct pointees {
    struct ir_object *root; /* the object, if it is the same on every path */
    bool has_no_root;
    uint8_t
        spaces; /* a bit for each of private, global and local; constant data counts as global */
    argument_set buffers; /* the buffers and images among them */
};

struct provenance {
    struct pointees *of_node, *of_variable;
};

struct provenance find_provenance(const struct ir_kernel *kernel);

static inline struct pointees pointees_of(const struct provenance *provenance,
                                          const struct ir_node *pointer) {
    return ir_is_constant(pointer) ? (struct pointees){.has_no_root = true}
                                   : provenance->of_node[pointer->id];
}

static inline struct ir_object *root_of(const struct provenance *provenance,
                                        const struct ir_node *pointer) {
    return pointees_of(provenance, pointer).root;
}

/* Whether a pointer that the node takes escapes: it goes on where its root is not known. */
bool lets_escape(const struct provenance *provenance, const struct ir_node *node, unsigned operand);

#endif
