/* Analyses a kernel in the form that its counters would measure, and keeps the result. */
#include "compiler/analyse.h"

#include "compiler/analysis/dependences.h"
#include "compiler/passes/pipeline.h"
#include "compiler/program_internal.h"
#include "compiler/program_parts.h"

#include <fenv.h>
#include <stdlib.h>

struct kept_analysis {
    struct arena arena;
    const struct kernel_analysis *analysis;
};

void kept_analysis_destroy(struct kept_analysis *kept) {
    if (kept)
        arena_release(&kept->arena);
    free(kept);
}

static void analyse(struct kept_analysis *kept, const struct program *program, size_t index) {
    jmp_buf escape;
    kept->arena.escape = &escape;
    if (setjmp(escape) == 0) {
        const struct kernel_signature *signature = program_kernel(program, index);
        struct ir_kernel *kernel = program_lower_kernel(program, index, &kept->arena);
        pipeline_tidy(kernel, &(struct pipeline_options){.signature = signature,
                                                         .instrumentation = INSTRUMENT_COUNTS});
        kept->analysis = find_dependences(kernel, signature);
    }
    kept->arena.escape = NULL;
}

static struct kept_analysis *kept_analysis_create(const struct program *program, size_t index) {
    struct kept_analysis *kept = calloc(1, sizeof *kept);
    if (!kept)
        return NULL;
    /* Constants are folded on the caller's thread, whose rounding mode may be anything. */
    fenv_t host_environment;
    fegetenv(&host_environment);
    fesetenv(FE_DFL_ENV);
    analyse(kept, program, index);
    fesetenv(&host_environment);
    if (kept->analysis)
        return kept;
    kept_analysis_destroy(kept);
    return NULL;
}

const struct kernel_analysis *analyse_kernel(const struct program *executable,
                                             size_t kernel_index) {
    _Atomic(struct kept_analysis *) *slot = &executable->analyses[kernel_index];
    struct kept_analysis *kept = atomic_load(slot);
    if (kept)
        return kept->analysis;
    struct kept_analysis *made = kept_analysis_create(executable, kernel_index);
    if (!made || atomic_compare_exchange_strong(slot, &kept, made))
        return made ? made->analysis : NULL;
    kept_analysis_destroy(made); /* another thread was quicker */
    return kept->analysis;
}
