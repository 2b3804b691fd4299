#include "compiler/passes/cancellation.h"
#include "compiler/passes/passes.h"

/* Each round unrolls one more level of a loop nest. */
enum { MOST_ROUNDS = 4 };

static void after(const char *pass, const struct ir_kernel *kernel,
                  const struct pipeline_options *options) {
    if (options->inspect)
        options->inspect(kernel, pass, options->inspect_state);
}

static bool clean_up(struct ir_kernel *kernel, const struct pipeline_options *options,
                     struct simplify_options how) {
    how.has_fma = options->has_fma;
    how.keeps_branches |= kernel->is_debugged;
    how.unrolling = kernel->is_debugged ? UNROLL_NOTHING : how.unrolling;
    bool unrolled = simplify(kernel, how);
    after("simplify", kernel, options);
    remove_dead_code(kernel);
    after("dead code", kernel, options);
    return unrolled;
}

void pipeline_tidy(struct ir_kernel *kernel, const struct pipeline_options *options) {
    struct simplify_options how = {.keeps_multiply_add =
                                       (options->instrumentation & INSTRUMENT_COUNTS) != 0};
    flatten_blocks(kernel);
    after("flatten", kernel, options);
    clean_up(kernel, options, how);

    /* Unrolling makes indices constant, which lets arrays be promoted, which may show a bound. */
    how.unrolling = UNROLL_INNERMOST;
    promote_private_objects(kernel);
    for (unsigned round = 0; round < MOST_ROUNDS; round++) {
        flatten_blocks(kernel);
        bool unrolled = clean_up(kernel, options, how);
        if (promote_private_objects(kernel) || unrolled)
            continue;
        if (how.unrolling == UNROLL_ANY || !has_private_objects(kernel))
            break;
        how.unrolling = UNROLL_ANY;
    }
    after("promote", kernel, options);
}

void pipeline_prepare(struct ir_kernel *kernel, const struct pipeline_options *options,
                      struct kernel_summary *summary) {
    after("lowering", kernel, options);
    if (options->instrumentation & INSTRUMENT_CHECKS) {
        add_checks(kernel, options->signature);
        after("checks", kernel, options);
    }
    pipeline_tidy(kernel, options);
    if (options->instrumentation & INSTRUMENT_COUNTS) {
        add_counters(kernel, options->signature);
        after("counters", kernel, options);
    }
    if (options->is_compact)
        split_addresses(kernel);
    after("addresses", kernel, options);
    clean_up(kernel, options, (struct simplify_options){.unrolling = UNROLL_NOTHING});
    if (!kernel->is_debugged && unroll_walks(kernel))
        clean_up(kernel, options, (struct simplify_options){.unrolling = UNROLL_NOTHING});
    summarise_kernel(kernel, summary);
    summary->is_checked = kernel->check_map != NULL;
}

void pipeline_specialise(struct ir_kernel *kernel, const struct pipeline_options *options,
                         const struct geometry *geometry, size_t copy_budget,
                         struct scratch_layout *layout) {
    add_work_item_loops(kernel, geometry, layout);
    after("work-item loops", kernel, options);
    clean_up(kernel, options, (struct simplify_options){.unrolling = UNROLL_INNERMOST});
    coalesce(kernel, geometry->lanes, copy_budget);
    after("coalesce", kernel, options);
    if (!kernel->is_debugged)
        hoist_invariants(kernel);
    after("hoist", kernel, options);
    if (options->is_cancellable) {
        make_loops_cancellable(kernel);
        after("cancellation", kernel, options);
    }
    clean_up(kernel, options, (struct simplify_options){.keeps_branches = true});
    mark_wide_values(kernel);
    if (geometry->spans_rows)
        find_row_steps(kernel, options->pack_lanes);
    if (join_fields(kernel)) {
        remove_dead_code(kernel);
        mark_wide_values(kernel);
    }
    after("fields", kernel, options);
}
