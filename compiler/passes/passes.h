/* The passes. Each changes its kernel in place, and pass_list.c gives their order. */
#ifndef MANYCL_COMPILER_PASSES_PASSES_H
#define MANYCL_COMPILER_PASSES_PASSES_H

#include "compiler/ir/rewrite.h"
#include "compiler/passes/pass_list.h"

typedef void pass_function(struct ir_kernel *kernel, struct pass_context *context);

/* scalar/ */

/* Lets a launch with non-uniform work-groups run as if each had the enqueued size: the work-items
 * that are too many do nothing, and the others see their group's true size. It comes after the
 * checks, which thus see only the true groups. */
pass_function fit_groups;

/* Turns early exits into IF arms, so that most BLOCKs lose their breaks. */
pass_function flatten_blocks;

/* These rebuild the kernel with values propagated, folded and shared, and remove dead code.
 * Afterwards each variable that is not static belongs to one IF, BLOCK or LOOP: it is declared just
 * before, and either is carried round the loop or takes a value out. Short branches become selects,
 * except after coalescing, when those that remain are there to skip work. */
pass_function simplify, simplify_and_unroll, simplify_keeping_branches;

/* Removes what has no effect, and dissolves BLOCKs that nothing breaks from. Then numbers the
 * nodes in order, which keeps tables small. The id of a constant means nothing. */
void remove_dead_code(struct ir_kernel *kernel);

/* Turns private objects accessed only at constant offsets into variables (SROA). */
pass_function promote_private_objects;
bool has_private_objects(const struct ir_kernel *kernel);

/* Replaces exp, log, sin and a few other functions with arithmetic. Code cannot be made without
 * it. */
pass_function expand_functions;

/* The first gives generic accesses the address space that provenance shows. The second also
 * branches on the address for those that must have one, and needs the front end's IR in checked
 * mode. The third, once the scratch is laid out, turns the tests of those branches into arithmetic.
 */
pass_function infer_spaces, dispatch_spaces, expand_space_tests;

/* Gives each access a root pointer and a 32-bit offset. Valid in compact launches only. */
pass_function split_addresses;

/* For 32-bit pointers on the host. The first needs IR as it was lowered. */
pass_function move_into_window, restore_pointers;

/* Marks each access with its region, so that a store hides only the loads that it may alias. */
pass_function mark_regions;

/* Divides by a uniform or invariant integer with a multiplier, which hoisting then moves out. It
 * comes after coalescing. */
pass_function multiply_for_divisions;

/* Keeps what a loop loads and stores at one address in a variable. It takes what simplify gives,
 * and keeps that form. */
pass_function promote_loop_memory;

/* Moves pure nodes out of the loops that do not change them (LICM). */
pass_function hoist_invariants;

/* images/ */

/* Turns image calls into loads, stores and arithmetic, and leaves their requests to be promoted.
 * Valid in compact launches only. */
pass_function expand_images;

/* simd/ */

/* See sets.h. It takes the front end's IR. */
pass_function interleave_sets;

/* Exchanges dimensions 0 and 1 if that suits lanes better, and then sets IF_TRANSPOSED. */
pass_function choose_lane_dimension;

/* Unrolls loops in which each work-item walks its own stretch of memory, and marks such accesses.
 * It needs split addresses. */
pass_function unroll_walks;

/* Lays out private objects in the PE's scratch, across lanes where it can. */
pass_function place_private_objects;

/* Wraps the work-item's code in loops over work-groups and chunks of lanes, and answers its
 * queries. */
pass_function add_work_item_loops;

/* Gives a load at a clamped index a path with no gather, for chunks that the clamp leaves alone.
 * It takes what simplify gives, and keeps that form. */
pass_function skip_clamps;

/* Makes the kernel run all its lanes at once. It must come straight from simplify. */
pass_function coalesce;

/* Sets is_wide on nodes and variables. */
pass_function mark_wide_values;

/* These two need is_wide set, and keep it so. One sets pack_step on gathers and scatters where it
 * is known, and the other joins accesses to neighbouring fields. */
pass_function find_row_steps, join_fields;

/* instrument/ */

/* The first takes the front end's IR, and makes the marks of asynchronous copies ready for
 * instrumentation, or drops them if there is none. The second drops them once it has run. */
pass_function settle_copy_marks, drop_copy_marks;

/* Under -g, copies each change of a variable to where a debugger finds it. It takes the front end's
 * IR. */
pass_function show_variables;

/* Instruments the front end's IR for checked mode, and makes the check map. The kernel must then
 * run at width 1, one work-group at a time, in a launch that is not compact. */
pass_function add_checks;

/* Makes each work-item count what it executes, and makes the counter plan. */
pass_function add_counters;

/* Makes every loop look at the PE's cancel flag. This comes after coalescing, so the test is made
 * once for all lanes and plays no part in choosing a width. */
pass_function make_loops_cancellable;

#endif
