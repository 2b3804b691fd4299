/* The state that the two halves of coalescing share: control (coalesce.c) and memory
 * (coalesce_memory.c). */
#ifndef MANYCL_COMPILER_PASSES_SIMD_COALESCER_H
#define MANYCL_COMPILER_PASSES_SIMD_COALESCER_H

#include "compiler/analysis/shapes.h"
#include "compiler/ir/builder.h"

struct coalescer {
    struct ir_builder builder;
    struct shapes shapes;
    /* By old node: all lanes of a varying value, or lane 0 of any other. For a BLOCK or LOOP, the
     * new one. */
    struct ir_node **values;
    struct ir_variable **arrivals; /* by old BLOCK or LOOP: the lanes that have reached its end */
    struct ir_variable **masks;    /* by function: the lanes that call it */
    bool *is_masked;               /* by function: those are not always all */
    unsigned lanes;
    struct ir_node *lane;
    struct ir_node *mask; /* the active lanes; while code runs, there is at least one */
    /* In `if (c) { ...; break }`: that arm, and the mask of the whole IF. */
    const struct ir_list *leaving_arm;
    struct ir_node *mask_before_leaving;
    struct ir_node *skip; /* where to go when none is left */
    size_t copy_budget;
};

static inline struct ir_node *new_value(const struct coalescer *coalescer, struct ir_node *old) {
    return !old || ir_is_constant(old) ? old : coalescer->values[old->id];
}

/* The value of an old node in every lane. It stays a scalar if it is uniform. */
struct ir_node *all_lanes(struct coalescer *coalescer, struct ir_node *old);

/* Builds a load, store, atomic or host call. */
struct ir_node *coalesce_access(struct coalescer *coalescer, const struct ir_node *old);

#endif
