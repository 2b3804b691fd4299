/* The passes, in the order that pipeline.c runs them. Each changes its kernel in place. */
#ifndef MANYCL_COMPILER_PASSES_PASSES_H
#define MANYCL_COMPILER_PASSES_PASSES_H

#include "compiler/passes/pipeline.h"

/* Instruments the front end's IR for checked mode, and sets the kernel's check_map. The kernel must
 * then run at width 1, one work-group at a time, in a launch that is not compact. */
void add_checks(struct ir_kernel *kernel, const struct kernel_signature *signature);

/* Turns early exits into IF arms, so that most BLOCKs lose their breaks. */
void flatten_blocks(struct ir_kernel *kernel);

enum unrolling { UNROLL_NOTHING, UNROLL_INNERMOST, UNROLL_ANY };

struct simplify_options {
    enum unrolling unrolling;
    bool has_fma;
    bool keeps_multiply_add; /* leaves it open, so that the result is the same on every host */
    bool keeps_branches; /* as after coalescing, when those that remain are there to skip work */
};

/* Rebuilds the kernel with values propagated, folded and shared, short branches turned into
 * selects and short loops unrolled. Afterwards each variable belongs to one IF, BLOCK or LOOP: it
 * is declared just before, and either is carried round the loop or takes a value out.
 * Returns whether it unrolled anything. remove_dead_code must follow. */
bool simplify(struct ir_kernel *kernel, struct simplify_options options);

/* Removes what has no effect, and dissolves BLOCKs that nothing breaks from. Then numbers the
 * nodes in order, which keeps tables small. The id of a constant means nothing. */
void remove_dead_code(struct ir_kernel *kernel);

/* Turns private objects accessed only at constant offsets into variables. Returns whether any
 * was; simplify must then follow. */
bool promote_private_objects(struct ir_kernel *kernel);
bool has_private_objects(const struct ir_kernel *kernel);

/* Makes each work-item count what it executes, and sets the kernel's tally plan. Simplify must
 * follow. */
void add_counters(struct ir_kernel *kernel, const struct kernel_signature *signature);

/* Gives each access a root pointer and a 32-bit offset. Valid in compact launches only. */
void split_addresses(struct ir_kernel *kernel);

/* Unrolls loops in which each work-item walks its own stretch of memory, and marks such accesses.
 * It needs split addresses and numbered nodes. Returns whether simplify must follow. */
bool unroll_walks(struct ir_kernel *kernel);

/* Wraps the work-item's code in loops over work-groups and chunks of lanes, answers its queries
 * and places its private objects. Fills in the layout. */
void add_work_item_loops(struct ir_kernel *kernel, const struct geometry *geometry,
                         struct scratch_layout *layout);

/* Makes the kernel run all its lanes at once. It must come straight from simplify.
 * Up to `copy_budget` nodes are copied to give branches a path without masks. */
void coalesce(struct ir_kernel *kernel, unsigned lanes, size_t copy_budget);

/* Moves pure nodes out of the loops that do not change them. */
void hoist_invariants(struct ir_kernel *kernel);

/* Sets is_wide on nodes and variables. */
void mark_wide_values(struct ir_kernel *kernel);

/* Sets pack_step on gathers and scatters where it is known. It needs is_wide set. */
void find_row_steps(struct ir_kernel *kernel, unsigned pack_lanes);

/* Joins accesses to neighbouring fields. It needs is_wide set, and returns whether it changed
 * anything. Only remove_dead_code and mark_wide_values may follow, and then must. */
bool join_fields(struct ir_kernel *kernel);

/* Reads a kernel whose queries are not yet answered. */
void summarise_kernel(const struct ir_kernel *kernel, struct kernel_summary *summary);

#endif
