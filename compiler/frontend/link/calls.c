/* Walks the call graph, to learn what inlining will give before it is done. */
#include "compiler/frontend/link/link.h"

/* Sums stop here, far past every limit and far short of overflow. */
static const uint64_t largest_amount = 1ULL << 48;

struct call_summary {
    enum { UNVISITED, ON_PATH, MEASURED } state;
    struct footprint footprint;
    unsigned call_depth;
    const struct call_site *undefined; /* a call that it reaches, to a function with no body */
};

void prepare_summaries(struct linker *linker, struct linked_unit *unit) {
    unit->summaries =
        arena_array(linker->scratch, unit->unit->function_count, sizeof *unit->summaries);
}

static uint64_t add_copies(uint64_t total, uint64_t amount, unsigned copies) {
    return smaller_of(total + amount * copies, largest_amount);
}

static void add_callee(struct footprint *total, const struct footprint *callee, uint64_t own_depth,
                       unsigned copies) {
    total->operations = add_copies(total->operations, callee->operations, copies);
    total->private_size = add_copies(total->private_size, callee->private_size, copies);
    total->depth = larger_of(total->depth, own_depth + callee->depth);
    total->prints |= callee->prints;
    /* Each inlined kernel has an aligned stretch of local memory to itself. */
    if (callee->local_size)
        total->local_size = add_copies(round_up(total->local_size, KERNEL_MEMORY_ALIGNMENT),
                                       round_up(callee->local_size, KERNEL_MEMORY_ALIGNMENT), 1);
}

static struct call_summary *summary_of(struct definition definition) {
    return &definition.unit->summaries[definition.function->index];
}

static void summarise(struct linker *linker, struct definition definition, unsigned path_length) {
    const struct function *function = definition.function;
    struct call_summary *summary = summary_of(definition);
    if (summary->state != UNVISITED)
        return;
    check_limit(linker->diagnostics, function->at, LIMIT_CALL_DEPTH, path_length);
    summary->state = ON_PATH;
    summary->footprint = function->footprint;
    for (size_t i = 0; i < function->call_count; i++) {
        const struct call_site *call = &function->calls[i];
        struct definition callee = definition.unit->functions[call->callee->index];
        if (!callee.function) {
            summary->undefined = call;
            continue;
        }
        const struct call_summary *inner = summary_of(callee);
        if (inner->state == ON_PATH)
            fail(linker->diagnostics, call->at, "'%s' is recursive, which OpenCL C forbids",
                 call->callee->name);
        summarise(linker, callee, path_length + 1);
        add_callee(&summary->footprint, &inner->footprint, function->footprint.depth, call->copies);
        summary->call_depth = (unsigned)larger_of(summary->call_depth, inner->call_depth + 1);
        if (inner->undefined)
            summary->undefined = inner->undefined;
    }
    summary->state = MEASURED;
}

struct footprint measure_function(struct linker *linker, struct definition definition) {
    summarise(linker, definition, 0);
    const struct call_summary *summary = summary_of(definition);
    const struct footprint *footprint = &summary->footprint;
    if (!definition.function->is_kernel)
        return *footprint;
    struct diagnostics *diagnostics = linker->diagnostics;
    struct location at = definition.function->at;
    if (summary->undefined)
        fail(diagnostics, summary->undefined->at, "'%s' is called but never defined",
             summary->undefined->callee->name);
    check_limit(diagnostics, at, LIMIT_CALL_DEPTH, summary->call_depth);
    check_limit(diagnostics, at, LIMIT_INLINED_DEPTH, footprint->depth);
    check_limit(diagnostics, at, LIMIT_INLINED_SIZE, footprint->operations);
    check_limit(diagnostics, at, LIMIT_PRIVATE_SIZE, footprint->private_size);
    check_limit(diagnostics, at, LIMIT_LOCAL_SIZE, footprint->local_size);
    return *footprint;
}
