/* What each IF, BLOCK and LOOP holds, found in one walk however deeply they nest, and how loops
 * count. The facts about counting need a kernel that comes from simplify. */
#ifndef MANYCL_COMPILER_ANALYSIS_LOOPS_H
#define MANYCL_COMPILER_ANALYSIS_LOOPS_H

#include "compiler/analysis/aliasing.h"

struct contents {
    struct ir_variable **assigned; /* variables from outside that it sets, each once; none static */
    size_t assigned_count;
    size_t size;      /* in nodes */
    size_t exits;     /* BREAKs that leave it */
    size_t own_exits; /* those of them that it is the target of */
    size_t private_stores;
    region_set written;
    bool has_loop, has_barrier, indexes_private_array;
};

struct loops {
    struct contents **contents; /* by construct */
    int64_t *steps;             /* by induction variable: what each iteration adds; else 0 */
    size_t size;                /* of the whole kernel */
};

struct loops find_loops(const struct ir_kernel *kernel);

bool is_invariant(const struct ir_node *loop, const struct ir_node *value);

/* Whether an offset in an innermost loop grows by a constant in each iteration, and by how much. */
bool find_advance(const struct loops *loops, const struct ir_node *loop, struct ir_node *offset,
                  uint32_t *advance);

/* These take a node that stands directly in the loop's body. */

/* The comparison, if the node is `if (!(counter < limit)) break` for a counter that goes up by one
 * and a limit that is invariant. */
const struct ir_node *counted_test(const struct loops *loops, const struct ir_node *loop,
                                   const struct ir_node *node);

/* Whether the node leaves the loop before an int that steps by one can wrap. What follows it then
 * runs fewer than 2^32 times. */
bool bounds_loop(const struct loops *loops, const struct ir_node *loop, const struct ir_node *node);

/* How often a loop goes round, if it ends once a rising counter reaches a small constant. */
struct iterations {
    uint32_t most; /* UINT32_MAX if that is unknown */
    bool is_exact;
};

/* `starts` has each variable's value before the loop. */
struct iterations count_iterations(const struct loops *loops, const struct ir_node *loop,
                                   struct ir_node *const *starts);

static inline bool is_counting_exit(const struct loops *loops, const struct ir_node *loop,
                                    const struct ir_node *node) {
    return bounds_loop(loops, loop, node) || counted_test(loops, loop, node);
}

#endif
