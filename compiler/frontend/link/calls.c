/* Walks the call graph, and decides which calls to inline.
 *
 * Inlining is the rule, since it lets constants, pointers and lane shapes through. But it can grow
 * a kernel exponentially. Past a budget, the largest of the functions that are called from several
 * places become real calls, until the kernel fits. One with a barrier is always inlined. */
#include "compiler/frontend/link/link.h"

/* In the operations of a footprint. The budget is on top of twice the source's own. */
enum { INLINING_BUDGET = 1 << 18, SMALLEST_CALLEE = 64, ARGUMENT_COST = 4 };

/* Sums stop here, far past every limit and far short of overflow. */
static const uint64_t largest_amount = 1ULL << 48;

struct call_summary {
    enum { UNVISITED, ON_PATH, MEASURED } state;
    struct footprint inlined; /* with all its calls inlined */
    unsigned call_depth;
    bool reaches_noinline;

    /* For the kernel being planned. */
    const struct function *kernel;
    uint64_t call_sites;
    bool is_called;
    struct footprint planned;
};

void prepare_summaries(struct linker *linker, struct linked_unit *unit) {
    unit->summaries =
        arena_array(linker->scratch, unit->unit->function_count, sizeof *unit->summaries);
}

static uint64_t add_copies(uint64_t total, uint64_t amount, unsigned copies) {
    return smaller_of(total + amount * copies, largest_amount);
}

static void add_callee(struct footprint *total, const struct footprint *callee,
                       const struct footprint *own, unsigned copies) {
    total->operations = add_copies(total->operations, callee->operations, copies);
    total->private_size = add_copies(total->private_size, callee->private_size, copies);
    total->depth = larger_of(total->depth, own->depth + callee->depth);
    total->stack_size = larger_of(total->stack_size, own->stack_size + callee->stack_size);
    total->calls_undefined |= callee->calls_undefined;
    total->has_collectives |= callee->has_collectives;
    total->prints |= callee->prints;
    total->has_barrier |= callee->has_barrier;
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
    summary->inlined = function->footprint;
    summary->reaches_noinline = function->is_noinline;
    for (size_t i = 0; i < function->call_count; i++) {
        const struct call_site *call = &function->calls[i];
        struct definition callee = definition.unit->functions[call->callee->index];
        if (!callee.function) {
            summary->inlined.calls_undefined = true;
            continue;
        }
        const struct call_summary *inner = summary_of(callee);
        if (inner->state == ON_PATH)
            fail(linker->diagnostics, call->at, "'%s' is recursive, which OpenCL C forbids",
                 call->callee->name);
        summarise(linker, callee, path_length + 1);
        summary->reaches_noinline |= inner->reaches_noinline;
        add_callee(&summary->inlined, &inner->inlined, &function->footprint, call->copies);
        summary->call_depth = (unsigned)larger_of(summary->call_depth, inner->call_depth + 1);
    }
    summary->state = MEASURED;
}

void check_calls(struct linker *linker, struct definition definition) {
    summarise(linker, definition, 0);
}

struct call_graph {
    struct arena *arena;
    const struct function *kernel;
    struct definition *functions; /* those that the kernel reaches, callees first, then itself */
    size_t count;
    uint64_t source_size;
};

static struct definition callee_of(struct definition caller, const struct call_site *call) {
    return caller.unit->functions[call->callee->index];
}

static void add_to_graph(struct call_graph *graph, struct definition definition, unsigned sites) {
    const struct function *function = definition.function;
    struct call_summary *summary = summary_of(definition);
    if (summary->kernel == graph->kernel) {
        summary->call_sites += sites;
        return;
    }
    summary->kernel = graph->kernel;
    summary->call_sites = sites;
    graph->source_size += function->footprint.operations;
    for (size_t i = 0; i < function->call_count; i++)
        if (callee_of(definition, &function->calls[i]).function)
            add_to_graph(graph, callee_of(definition, &function->calls[i]),
                         function->calls[i].copies);
    ARENA_PUSH(graph->arena, graph->functions, graph->count, definition);
}

/* Decides for each function, with its callees decided, and returns the whole kernel's footprint. */
static struct footprint try_plan(const struct call_graph *graph, uint64_t largest_inlined) {
    struct footprint whole = {0};
    for (size_t i = 0; i < graph->count; i++) {
        const struct function *function = graph->functions[i].function;
        struct call_summary *summary = summary_of(graph->functions[i]);
        summary->planned = function->footprint;
        for (const struct call_site *call = function->calls;
             call < function->calls + function->call_count; call++) {
            struct definition callee = callee_of(graph->functions[i], call);
            summary->planned.calls_undefined |= !callee.function;
            if (!callee.function)
                continue;
            const struct call_summary *inner = summary_of(callee);
            struct footprint passing = {.operations =
                                            ARGUMENT_COST * (call->callee->type->count + 2)};
            add_callee(&summary->planned, inner->is_called ? &passing : &inner->planned,
                       &function->footprint, call->copies);
        }
        bool is_large = summary->call_sites > 1 && summary->planned.operations > largest_inlined;
        summary->is_called = function != graph->kernel && (is_large || function->is_noinline) &&
                             !summary->inlined.has_barrier && !summary->inlined.local_size;
        if (summary->is_called || function == graph->kernel)
            add_callee(&whole, &summary->planned, &(struct footprint){0}, 1);
    }
    return whole;
}

static struct footprint choose_callees(struct linker *linker, struct linked_kernel *kernel) {
    struct call_graph graph = {.arena = linker->scratch, .kernel = kernel->definition.function};
    add_to_graph(&graph, kernel->definition, 1);
    uint64_t budget = INLINING_BUDGET + 2 * graph.source_size, largest_inlined = budget;
    struct footprint whole = try_plan(&graph, largest_inlined);
    while (whole.operations > budget && largest_inlined > SMALLEST_CALLEE)
        whole = try_plan(&graph, largest_inlined /= 2);
    for (size_t i = graph.count; i-- > 0;)
        if (summary_of(graph.functions[i])->is_called)
            ARENA_PUSH(linker->arena, kernel->callees, kernel->callee_count, graph.functions[i]);
    whole.local_size = summary_of(kernel->definition)->inlined.local_size;
    whole.stack_size = summary_of(kernel->definition)->inlined.stack_size;
    return whole;
}

struct footprint plan_calls(struct linker *linker, struct linked_kernel *kernel) {
    const struct call_summary *summary = summary_of(kernel->definition);
    struct diagnostics *diagnostics = linker->diagnostics;
    struct location at = kernel->definition.function->at;
    check_limit(diagnostics, at, LIMIT_CALL_DEPTH, summary->call_depth);
    struct footprint footprint = summary->inlined;
    if (footprint.operations > INLINING_BUDGET || summary->reaches_noinline)
        footprint = choose_callees(linker, kernel);
    check_limit(diagnostics, at, LIMIT_INLINED_DEPTH, footprint.depth);
    check_limit(diagnostics, at, LIMIT_INLINED_SIZE, footprint.operations);
    check_limit(diagnostics, at, LIMIT_PRIVATE_SIZE, footprint.private_size);
    check_limit(diagnostics, at, LIMIT_LOCAL_SIZE, footprint.local_size);
    return footprint;
}
