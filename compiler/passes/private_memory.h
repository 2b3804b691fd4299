/* Places the private objects that could not become variables in the PE's scratch. */
#ifndef MANYCL_COMPILER_PASSES_PRIVATE_MEMORY_H
#define MANYCL_COMPILER_PASSES_PRIVATE_MEMORY_H

#include "compiler/ir/builder.h"

/* `lane` and `chunk` are I32 values in scope for all of `body`; each chunk gets an area of its
 * own, and the first is at offset `start`. Returns the size of one area. */
uint64_t place_private_objects(struct ir_kernel *kernel, struct ir_list *body, unsigned lanes,
                               struct ir_node *lane, struct ir_node *chunk, uint64_t start);

#endif
