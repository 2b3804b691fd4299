/* Counts a loop's iterations by running the part of it that is constant. */
#ifndef MANYCL_COMPILER_ANALYSIS_TRIP_COUNT_H
#define MANYCL_COMPILER_ANALYSIS_TRIP_COUNT_H

#include "compiler/ir/ir.h"

struct trip_counter;

/* The tables give what is known on entering a loop, by node and by variable. They may change
 * between calls, and only their constants matter. */
struct trip_counter *trip_counter_create(const struct ir_kernel *kernel,
                                         struct ir_node *const *values,
                                         struct ir_node *const *variables);

/* Whether the loop is certain to be left after at most `most` whole iterations. */
bool loop_ends_within(struct trip_counter *counter, const struct ir_node *loop, size_t most);

#endif
