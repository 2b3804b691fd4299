/* How each value differs from lane to lane, and where lanes part ways. */
#ifndef MANYCL_COMPILER_ANALYSIS_SHAPES_H
#define MANYCL_COMPILER_ANALYSIS_SHAPES_H

#include "compiler/ir/ir.h"

/* Among the active lanes, a value is either lane 0's plus `stride` for each lane (wrapping as its
 * type does; uniform if the stride is 0), or it is varying. */
struct shape {
    bool is_varying;
    int64_t stride;
};

/* Facts about an IF, BLOCK or LOOP. */
struct flow {
    /* An IF: lanes take different arms. The others: lanes break from it at different times, so
     * its breaks only switch lanes off. */
    bool is_divergent;
    /* Lanes are switched off in this list by a break to somewhere outside the construct. */
    bool body_loses_lanes, otherwise_loses_lanes;
};

struct shapes {
    struct shape *of_node, *of_variable;
    struct flow *flow; /* by node */
    bool *needs_mask;  /* by SET: lanes that are switched off must keep their value */
    bool *has_default; /* by variable: some SET of it needs no mask */
    bool is_guess;     /* the kernel is too tangled to follow, so it must not be coalesced */
};

/* Which work-items share a chunk. It decides the shapes of ids that are still queries. */
enum lane_layout { ONE_LANE, LANES_IN_ROW, LANES_ACROSS_ROWS };

/* The kernel must come from simplify. */
struct shapes find_shapes(const struct ir_kernel *kernel, enum lane_layout layout);

/* The shape of an operation or load, from those of its operands. */
struct shape combine_shapes(const struct ir_node *node,
                            const struct shape operands[IR_MAX_OPERANDS]);

static inline struct shape shape_of(const struct shapes *shapes, const struct ir_node *node) {
    return !node || ir_is_constant(node) ? (struct shape){0} : shapes->of_node[node->id];
}

static inline bool is_uniform(struct shape shape) {
    return !shape.is_varying && shape.stride == 0;
}

#endif
