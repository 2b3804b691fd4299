/* What each value of a kernel may be computed from, and which buffers each address may be in. */
#ifndef MANYCL_COMPILER_ESTIMATE_DEPENDENCES_H
#define MANYCL_COMPILER_ESTIMATE_DEPENDENCES_H

#include "compiler/analysis/provenance.h"
#include "compiler/estimate/analysis.h"

struct dependences {
    struct inputs *of_node; /* of a construct: what steers it; of a host call: its request */
    struct inputs *of_variable;
    struct provenance provenance;
    const struct ir_node **functions; /* by number */
};

/* Allocates in the kernel's arena. The kernel must come from simplify, with its addresses not
 * split. */
const struct kernel_analysis *find_dependences(const struct ir_kernel *kernel);

struct inputs inputs_of(const struct dependences *dependences, const struct ir_node *node);

/* Whether an access reads a value argument. */
bool reads_argument(const struct dependences *dependences, const struct ir_node *access);

/* Whether an access or a host call may touch the buffer or image of this parameter. */
bool may_touch(const struct kernel_analysis *analysis, const struct ir_node *node,
               size_t parameter);

#endif
