#include "compiler/passes/passes.h"

#include <stdio.h>

/* Each round unrolls one more level of a loop nest. */
enum { MOST_ROUNDS = 4 };

enum stage { FIRST, COUNTING, EACH_ROUND, AFTER_ROUNDS, PREPARING, SPECIALISING };

static const struct pass {
    enum stage stage;
    unsigned conditions; /* all must hold */
    const char *name;
    void (*run)(struct ir_kernel *kernel, struct pass_context *context);
} passes[] = {
    {FIRST, 0, "source view", show_variables},
    {FIRST, 0, "copy marks", settle_copy_marks},
    {FIRST, IF_IN_WINDOW, "window", move_into_window},
    {FIRST, IF_SWEPT, "sets", interleave_sets},
    {FIRST, 0, "spaces", infer_spaces},
    {FIRST, INSTRUMENT_CHECKS, "dispatch", dispatch_spaces},
    {FIRST, INSTRUMENT_CHECKS, "checks", add_checks},
    {FIRST, 0, "groups", fit_groups},
    {FIRST, 0, "flatten", flatten_blocks},
    {FIRST, 0, "simplify", simplify},
    {FIRST, IF_OPTIMISED, "promote", promote_private_objects},
    {FIRST, IF_UNCOUNTED, "dispatch", dispatch_spaces},
    {FIRST, INSTRUMENT_COUNTS, "hoist", hoist_invariants},
    {FIRST, INSTRUMENT_COUNTS, "simplify", simplify},

    {COUNTING, IF_UNCOUNTED, "counters", add_counters},
    {COUNTING, 0, "no copy marks", drop_copy_marks},

    /* Unrolling makes indices constant, which lets arrays be promoted, which may show a bound. */
    {EACH_ROUND, IF_OPTIMISED, "spaces", infer_spaces},
    {EACH_ROUND, IF_OPTIMISED, "flatten", flatten_blocks},
    {EACH_ROUND, IF_OPTIMISED, "unroll", simplify_and_unroll},
    {EACH_ROUND, IF_OPTIMISED, "promote", promote_private_objects},

    {AFTER_ROUNDS, 0, "dispatch", dispatch_spaces},
    {AFTER_ROUNDS, IF_CHANGED, "simplify", simplify},

    {PREPARING, IF_IMAGES, "images", expand_images},
    {PREPARING, IF_IMAGES, "promote", promote_private_objects},
    {PREPARING, 0, "functions", expand_functions},
    {PREPARING, IF_OPTIMISED | IF_IN_WINDOW, "pointers", restore_pointers},
    {PREPARING, IF_COMPACT, "addresses", split_addresses},
    {PREPARING, IF_OPTIMISED, "regions", mark_regions},
    {PREPARING, 0, "simplify", simplify},
    {PREPARING, IF_OPTIMISED, "loop memory", promote_loop_memory},
    {PREPARING, IF_OPTIMISED | IF_TRANSPOSABLE, "lane dimension", choose_lane_dimension},
    {PREPARING, IF_OPTIMISED, "walks", unroll_walks},
    {PREPARING, IF_CHANGED, "simplify", simplify},

    {SPECIALISING, 0, "private memory", place_private_objects},
    {SPECIALISING, 0, "work-item loops", add_work_item_loops},
    {SPECIALISING, 0, "space tests", expand_space_tests},
    {SPECIALISING, 0, "unroll", simplify_and_unroll},
    {SPECIALISING, IF_OPTIMISED, "clamps", skip_clamps},
    {SPECIALISING, 0, "coalesce", coalesce},
    {SPECIALISING, IF_OPTIMISED, "divisions", multiply_for_divisions},
    {SPECIALISING, IF_OPTIMISED, "hoist", hoist_invariants},
    {SPECIALISING, IF_CANCELLABLE, "cancellation", make_loops_cancellable},
    {SPECIALISING, 0, "simplify", simplify_keeping_branches},
    {SPECIALISING, 0, "wide values", mark_wide_values},
    {SPECIALISING, 0, "row steps", find_row_steps},
    {SPECIALISING, 0, "fields", join_fields},
};

static void validate(struct ir_kernel *kernel, const char *pass) {
    const char *fault = ir_validate(kernel);
    if (fault)
        arena_refuse(kernel->arena, "internal error after %s: %s", pass, fault);
}

static void end_pass(struct ir_kernel *kernel, const struct pass_context *context,
                     const char *name) {
    if (context->dumps) {
        struct text text = {.arena = kernel->scratch};
        ir_print(kernel, &text);
        fprintf(stderr, "after %s: %s\n", name, text.data);
    }
    if (context->validates)
        validate(kernel, name);
    kernel->scratch = arena_scratch(kernel->arena);
}

static void run_stage(struct ir_kernel *kernel, struct pass_context *context, enum stage stage) {
    context->conditions &= ~(unsigned)IF_CHANGED;
    for (const struct pass *pass = passes; pass < passes + COUNT_OF(passes); pass++) {
        if (pass->stage != stage || (pass->conditions & ~context->conditions))
            continue;
        pass->run(kernel, context);
        end_pass(kernel, context, pass->name);
    }
}

void settle_source(struct ir_kernel *kernel, struct pass_context *context) {
    end_pass(kernel, context, "lowering");
    run_stage(kernel, context, FIRST);
}

void tidy_kernel(struct ir_kernel *kernel, struct pass_context *context) {
    settle_source(kernel, context);
    run_stage(kernel, context, COUNTING);
    context->unrolling = UNROLL_INNERMOST;
    for (unsigned round = 0; round < MOST_ROUNDS; round++) {
        run_stage(kernel, context, EACH_ROUND);
        if (context->conditions & IF_CHANGED)
            continue;
        if (context->unrolling == UNROLL_ANY || !has_private_objects(kernel))
            break;
        context->unrolling = UNROLL_ANY;
    }
    run_stage(kernel, context, AFTER_ROUNDS);
}

void prepare_kernel(struct ir_kernel *kernel, struct pass_context *context) {
    context->conditions |= context->conditions & INSTRUMENT_COUNTS ? IF_UNCOUNTED : 0;
    tidy_kernel(kernel, context);
    run_stage(kernel, context, PREPARING);
}

void specialise_kernel(struct ir_kernel *kernel, struct pass_context *context) {
    kernel->scratch = arena_scratch(kernel->arena);
    context->unrolling = context->conditions & IF_OPTIMISED ? UNROLL_INNERMOST : UNROLL_NOTHING;
    run_stage(kernel, context, SPECIALISING);
    validate(kernel, "the passes");
}
