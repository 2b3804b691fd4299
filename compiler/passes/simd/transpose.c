/* Lanes run along dimension 0. Where a kernel's memory runs along dimension 1 instead, the two
 * change places, and each launch is then seen with its sizes exchanged too. */
#include "compiler/analysis/summary.h"
#include "compiler/passes/passes.h"

/* The cost model is rough, and the order that the programmer chose may matter in ways it misses. */
static const double required_gain = 1.3;

static void exchange_dimensions(struct ir_node *node, void *asks_for_dimension_1) {
    bool has_dimension = node->opcode == IR_QUERY && node->query.kind >= IR_GLOBAL_ID &&
                         node->query.kind <= IR_GLOBAL_OFFSET;
    if (!has_dimension)
        return;
    *(bool *)asks_for_dimension_1 |= node->query.dimension == 1;
    node->query.dimension = transposed(node->query.dimension);
}

void choose_lane_dimension(struct ir_kernel *kernel, struct pass_context *context) {
    if (kernel->signature->has_collectives)
        return; /* they rely on the order of work-items */
    bool is_planar = false;
    ir_walk(&kernel->body, exchange_dimensions, &is_planar);
    struct kernel_summary across =
        is_planar ? summarise_kernel(kernel) : (struct kernel_summary){0};
    ir_walk(&kernel->body, exchange_dimensions, &(bool){false});
    if (!is_planar || across.hazard || across.may_wait || kernel->signature->prints)
        return;
    struct kernel_summary along = summarise_kernel(kernel);
    if (along.hazard || across.lane_cost * required_gain > along.lane_cost)
        return;
    ir_walk(&kernel->body, exchange_dimensions, &is_planar);
    context->conditions |= IF_TRANSPOSED;
}
