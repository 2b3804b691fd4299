/* Takes one variant through the whole compiler: lower, passes, emit, compile. */
#include "compiler/variant.h"

#include "common/log.h"
#include "compiler/program_internal.h"

#include <fenv.h>
#include <pthread.h>
#include <stdio.h>

/* Paths without masks cost compile time, which matters most before the first launch. */
static const size_t copy_budgets[] = {[DIALECT_TCC] = 200, [DIALECT_CC] = 1500};
static const char *const dialect_names[] = {"libtcc", "the system compiler"};

enum { COMPILE_FAILED = ARENA_EXHAUSTED + 1, MEMORY_LIMIT = 1500 << 20 };

static const struct lane_library *library;

static void choose_library(void) {
    library = lane_library_find(settings_get()->isa);
    if (!library) {
        library = lane_library_find(ISA_AUTO);
        log_warn("MANYCL_ISA names an instruction set that this host lacks; using %s",
                 library->name);
    }
}

const struct lane_library *chosen_lane_library(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, choose_library);
    return library;
}

/* One run of the compiler, and the one place that it unwinds to. */
struct compilation {
    struct arena arena;
    const struct program *program;
    size_t kernel_index;
    struct pipeline_options options;
    struct kernel_summary summary;
    struct kernel_variant *variant; /* NULL if only the summary is wanted */
    enum compile_effort effort;
    char *problem;
};

static void inspect_pass(const struct ir_kernel *kernel, const char *pass, void *state) {
    struct compilation *compilation = state;
    if (settings_get()->dumps_ir) {
        struct text text = {.arena = kernel->arena};
        ir_print(kernel, &text);
        fprintf(stderr, "after %s: %s\n", pass, text.data);
    }
    const char *fault = ir_validate(kernel);
    if (!fault)
        return;
    snprintf(compilation->problem, PROBLEM_SIZE, "internal error after %s: %s", pass, fault);
    longjmp(*kernel->arena->escape, COMPILE_FAILED);
}

static void explain_width(const struct compilation *compilation, enum dialect dialect) {
    const char *name = program_kernel(compilation->program, compilation->kernel_index)->name;
    const struct lane_mapping *mapping = &compilation->variant->mapping;
    const char *declined = mapping->declined[dialect];
    if (!declined)
        log_explain("kernel %s is coalesced: %u work-items run as one (%s, compiled by %s)", name,
                    mapping->geometries[dialect].width, library->name, dialect_names[dialect]);
    else if (declined == compilation->summary.hazard)
        log_explain("kernel %s is not coalesced: %s (line %u; compiled by %s)", name, declined,
                    compilation->summary.hazard_line, dialect_names[dialect]);
    else
        log_explain("kernel %s is not coalesced: %s (compiled by %s)", name, declined,
                    dialect_names[dialect]);
}

static bool run_compilation(struct compilation *compilation) {
    struct ir_kernel *kernel =
        program_lower_kernel(compilation->program, compilation->kernel_index, &compilation->arena);
    /* What the passes fold must come out as it would at run time. */
    kernel->flushes_denormals =
        program_kernel(compilation->program, compilation->kernel_index)->flushes_denormals;
    ((void (*)(unsigned))library->helpers[HELPER_flush_denormals])(kernel->flushes_denormals);
    pipeline_prepare(kernel, &compilation->options, &compilation->summary);
    struct kernel_variant *variant = compilation->variant;
    if (!variant)
        return true;

    enum dialect dialect = compilation->effort == COMPILE_WITH_TCC ? DIALECT_TCC : DIALECT_CC;
    const struct geometry *geometry = &variant->mapping.geometries[dialect];
    struct scratch_layout layout;
    pipeline_specialise(kernel, &compilation->options, geometry, copy_budgets[dialect], &layout);
    struct generated_code generated =
        emit_kernel(kernel, dialect, library, geometry->lanes, &layout);
    if (settings_get()->dumps_c)
        fputs(generated.text, stderr);

    struct machine_code *result = &variant->machine_code[dialect];
    bool is_done =
        dialect == DIALECT_TCC
            ? compile_with_tcc(&generated, result, compilation->problem)
            : compile_with_system(&generated, library, compilation->effort == COMPILE_FROM_CACHE,
                                  result, compilation->problem);
    if (is_done) {
        atomic_store_explicit(&variant->best, &result->code, memory_order_release);
        explain_width(compilation, dialect);
    }
    return is_done;
}

static enum launch_status run_guarded(struct compilation *compilation) {
    jmp_buf escape;
    compilation->arena = (struct arena){.escape = &escape, .limit = MEMORY_LIMIT};
    switch (setjmp(escape)) {
    case 0: return run_compilation(compilation) ? LAUNCH_READY : LAUNCH_OVER_LIMIT;
    case ARENA_EXHAUSTED:
        snprintf(compilation->problem, PROBLEM_SIZE, "the compiler ran out of memory");
        return LAUNCH_OUT_OF_MEMORY;
    default: return LAUNCH_OVER_LIMIT;
    }
}

static enum launch_status compile(struct compilation *compilation, bool is_compact) {
    const struct lane_library *lanes = chosen_lane_library();
    compilation->options = (struct pipeline_options){lanes->has_fma, is_compact, lanes->pack_lanes,
                                                     inspect_pass, compilation};
    /* Constants are folded on the caller's thread, whose rounding mode may be anything. */
    fenv_t host_environment;
    fegetenv(&host_environment);
    fesetenv(FE_DFL_ENV);
    enum launch_status status = run_guarded(compilation);
    fesetenv(&host_environment);
    arena_release(&compilation->arena);
    return status;
}

enum launch_status summarise(const struct program *program, size_t kernel_index, bool is_compact,
                             struct kernel_summary *summary, char problem[PROBLEM_SIZE]) {
    struct compilation compilation = {
        .program = program, .kernel_index = kernel_index, .problem = problem};
    enum launch_status status = compile(&compilation, is_compact);
    *summary = compilation.summary;
    return status;
}

enum launch_status compile_variant(struct kernel_variant *variant, enum compile_effort effort,
                                   char problem[PROBLEM_SIZE]) {
    struct compilation compilation = {.program = variant->program,
                                      .kernel_index = variant->kernel_index,
                                      .variant = variant,
                                      .effort = effort,
                                      .problem = problem};
    return compile(&compilation, variant->mapping.geometries[DIALECT_TCC].is_compact);
}
