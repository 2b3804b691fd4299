#include "compiler/generation.h"

#include "common/log.h"
#include "compiler/program_internal.h"

#include <fenv.h>
#include <pthread.h>
#include <stdio.h>

/* Paths without masks cost compile time, which matters most before the first launch. */
static const size_t copy_budgets[] = {[DIALECT_TCC] = 200, [DIALECT_CC] = 1500};

enum { COMPILE_FAILED = ARENA_EXHAUSTED + 1, MEMORY_LIMIT = 1500 << 20 };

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
        .has_fma = library->has_fma,
        .is_compact = generation->is_compact,
        .pack_lanes = library->pack_lanes,
        .inspect = inspect_pass,
        .inspect_state = generation,
    };
    kernel->is_debugged = signature->is_debugged;
    /* What the passes fold must come out as it would at run time. */
    kernel->flushes_denormals = signature->flushes_denormals;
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

/* The one place that the work unwinds to. */
static enum launch_status run_guarded(struct generation *generation, struct arena *arena) {
    switch (setjmp(*arena->escape)) {
    case 0: return run_stages(generation, arena) ? LAUNCH_READY : LAUNCH_OVER_LIMIT;
    case ARENA_EXHAUSTED:
        snprintf(generation->problem, PROBLEM_SIZE, "the compiler ran out of memory");
        return LAUNCH_OUT_OF_MEMORY;
    default: return LAUNCH_OVER_LIMIT;
    }
}

enum launch_status generation_run(struct generation *generation) {
    jmp_buf escape;
    struct arena arena = {.escape = &escape, .limit = MEMORY_LIMIT};
    /* Constants are folded on the caller's thread, whose rounding mode may be anything. */
    fenv_t host_environment;
    fegetenv(&host_environment);
    fesetenv(FE_DFL_ENV);
    enum launch_status status = run_guarded(generation, &arena);
    fesetenv(&host_environment);
    arena_release(&arena);
    return status;
}
