/* What each value of a kernel may be computed from, and which buffers each address may be in. */
#ifndef MANYCL_COMPILER_ANALYSIS_DEPENDENCES_H
#define MANYCL_COMPILER_ANALYSIS_DEPENDENCES_H

#include "compiler/analysis/analysis.h"
#include "compiler/ir/ir.h"

struct sources {
    struct inputs inputs;
    argument_set pointees;  /* of an address: the buffers and images that it may be in */
    bool in_argument_block; /* or it may be that of a value argument */
};

struct dependences {
    struct sources
        *of_node; /* of IF, BLOCK and LOOP: what steers it; of a host call: its request */
    struct sources *of_variable;
};

/* Allocates in the kernel's arena. The kernel must come from simplify and remove_dead_code, with
 * its addresses not split. */
const struct kernel_analysis *find_dependences(const struct ir_kernel *kernel,
                                               const struct kernel_signature *signature);

struct sources sources_of(const struct dependences *dependences, const struct ir_node *node);

/* Whether an access or a host call may touch the buffer or image of this parameter. */
bool may_touch(const struct kernel_analysis *analysis, const struct ir_node *node,
               size_t parameter);

#endif
