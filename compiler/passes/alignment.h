/* The power of two, up to the widest element, that each integer is always a multiple of. */
#ifndef MANYCL_COMPILER_PASSES_ALIGNMENT_H
#define MANYCL_COMPILER_PASSES_ALIGNMENT_H

#include "compiler/ir/ir.h"

struct alignments {
    uint8_t *of_node, *of_variable;
};

struct alignments find_alignments(const struct ir_kernel *kernel, const struct ir_list *list);

/* Whether an access has a split address, whose offset is a whole number of its elements. */
bool is_at_whole_element(const struct alignments *alignments, const struct ir_node *access);

#endif
