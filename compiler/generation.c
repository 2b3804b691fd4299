#include "compiler/generation.h"

#include "common/log.h"
#include "compiler/ir/limits.h"
#include "compiler/program_internal.h"
#include "compiler/shelter.h"

#include <pthread.h>
#include <stdio.h>

/* Paths without masks cost compile time, which matters most before the first launch. */
static const size_t copy_budgets[] = {[DIALECT_TCC] = 200, [DIALECT_CC] = 1500};

enum { COMPILE_FAILED = ARENA_EXHAUSTED + 1 };

static const struct lane_library *chosen;

static void choose_library(void) {
    chosen = lane_library_find(settings_get()->isa);
    if (chosen)
        return;
    chosen = lane_library_find(ISA_AUTO);
    log_warn("MANYCL_ISA names an instruction set that this host lacks; using %s", chosen->name);
}

const struct lane_library *chosen_lane_library(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, choose_library);
    return chosen;
}

static void validate(const struct ir_kernel *kernel, const char *pass,
                     struct generation *generation) {
    const char *fault = ir_validate(kernel);
    if (!fault)
        return;
    snprintf(generation->problem, PROBLEM_SIZE, "internal error after %s: %s", pass, fault);
    longjmp(*kernel->arena->escape, COMPILE_FAILED);
}

static void inspect_pass(const struct ir_kernel *kernel, const char *pass, void *generation) {
    if (settings_get()->dumps_ir) {
        struct text text = {.arena = kernel->arena};
        ir_print(kernel, &text);
        fprintf(stderr, "after %s: %s\n", pass, text.data);
    }
    if (settings_get()->dumps_ir || settings_get()->log)
        validate(kernel, pass, generation);
}

static bool run_stages(struct generation *generation, struct arena *arena) {
    const struct lane_library *library = chosen_lane_library();
    struct ir_kernel *kernel =
        program_lower_kernel(generation->program, generation->kernel_index, arena);
    const struct kernel_signature *signature =
        program_kernel(generation->program, generation->kernel_index);
    struct pipeline_options options = {
        .signature = signature,
        .instrumentation = generation->instrumentation,
        .is_cancellable =
            settings_get()->time_limit || generation->instrumentation & INSTRUMENT_CHECKS,
        .has_fma = library->has_fma,
        .is_compact = generation->is_compact,
        .pack_lanes = library->pack_lanes,
        .inspect = inspect_pass,
        .inspect_state = generation,
    };
    kernel->is_debugged = signature->is_debugged;
    /* What the passes fold must come out as it would at run time. */
    ((void (*)(unsigned))library->helpers[HELPER_flush_denormals])(kernel->flushes_denormals);
    pipeline_prepare(kernel, &options, &generation->summary);
    const struct geometry *geometry = generation->plan(generation);
    struct scratch_layout layout;
    pipeline_specialise(kernel, &options, geometry, copy_budgets[generation->dialect], &layout);
    validate(kernel, "the passes", generation);
    struct generated_code generated =
        emit_kernel(kernel, generation->dialect, library, geometry->lanes, &layout);
    if (settings_get()->dumps_c)
        fputs(generated.text, stderr);
    return generation->finish(generation, kernel, &generated);
}

struct run {
    struct generation *generation;
    struct arena arena;
    enum launch_status status;
};

static enum launch_status explain_exhaustion(const struct arena *arena, char *problem) {
    const struct limit_info *memory = &limits[LIMIT_COMPILER_MEMORY];
    if (arena->is_full)
        snprintf(problem, PROBLEM_SIZE, OVER_LIMIT_FORMAT, memory->value, memory->what);
    else
        snprintf(problem, PROBLEM_SIZE, "%s",
                 arena->refusal ? arena->refusal : "the compiler ran out of memory");
    return arena->is_full || arena->refusal ? LAUNCH_OVER_LIMIT : LAUNCH_OUT_OF_MEMORY;
}

/* The one place that the work unwinds to. */
static void run_guarded(void *state) {
    struct run *run = state;
    jmp_buf escape;
    run->arena.escape = &escape;
    switch (setjmp(escape)) {
    case 0:
        run->status = run_stages(run->generation, &run->arena) ? LAUNCH_READY : LAUNCH_OVER_LIMIT;
        break;
    case ARENA_EXHAUSTED:
        run->status = explain_exhaustion(&run->arena, run->generation->problem);
        break;
    default: run->status = LAUNCH_OVER_LIMIT;
    }
    run->arena.escape = NULL;
}

enum launch_status generation_run(struct generation *generation) {
    struct run run = {generation, .arena.limit = limits[LIMIT_COMPILER_MEMORY].value};
    if (!run_sheltered(run_guarded, &run))
        run.status = explain_exhaustion(&run.arena, generation->problem);
    arena_release(&run.arena);
    return run.status;
}
