/* The power of two, up to the widest element, that each integer is always a multiple of, and
 * so each pointer's distance from its root. */
#ifndef MANYCL_COMPILER_ANALYSIS_ALIGNMENT_H
#define MANYCL_COMPILER_ANALYSIS_ALIGNMENT_H

#include "compiler/ir/ir.h"

struct alignments {
    uint8_t *of_node, *of_variable;
};

struct alignments find_alignments(const struct ir_kernel *kernel);

/* Whether an access is a whole number of its elements into its root. */
bool is_at_whole_element(const struct alignments *alignments, const struct ir_node *access);

#endif
