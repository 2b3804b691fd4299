#include "compiler/analysis/aliasing.h"
#include "compiler/passes/passes.h"

struct marker {
    struct provenance provenance;
    argument_set distinct;
};

static void mark(struct ir_node *node, void *state) {
    const struct marker *marker = state;
    if (ir_has(node, IR_ACCESSES))
        node->access.region = find_region(&marker->provenance, node, marker->distinct);
}

void mark_regions(struct ir_kernel *kernel, struct pass_context *context) {
    ir_walk(&kernel->body, mark,
            &(struct marker){find_provenance(kernel), context->distinct_buffers});
}
