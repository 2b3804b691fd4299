/* Analyses a kernel in the form that its counters would measure, and keeps the result. */
#include "compiler/analyse.h"

#include "compiler/analysis/dependences.h"
#include "compiler/ir/limits.h"
#include "compiler/passes/pipeline.h"
#include "compiler/program_internal.h"
#include "compiler/program_parts.h"
#include "compiler/shelter.h"

#include <stdlib.h>

struct kept_analysis {
    const struct program *program;
    size_t kernel_index;
    struct arena arena;
    const struct kernel_analysis *analysis;
};

void kept_analysis_destroy(struct kept_analysis *kept) {
    if (kept)
        arena_release(&kept->arena);
    free(kept);
}

static void analyse(void *state) {
    struct kept_analysis *kept = state;
    jmp_buf escape;
    kept->arena.escape = &escape;
    if (setjmp(escape) == 0) {
        const struct kernel_signature *signature =
            program_kernel(kept->program, kept->kernel_index);
        struct ir_kernel *kernel =
            program_lower_kernel(kept->program, kept->kernel_index, &kept->arena);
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
    *kept =
        (struct kept_analysis){program, index, .arena.limit = limits[LIMIT_COMPILER_MEMORY].value};
    run_sheltered(analyse, kept);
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

struct estimate_request {
    const struct kernel_analysis *analysis;
    const struct kernel_launch *launch;
    const uint64_t *memory_sizes;
    const struct group_box *box;
    struct work_estimate *result;
};

static void estimate(void *state) {
    struct estimate_request *request = state;
    request->result = estimate_from_trials(request->analysis, request->launch,
                                           request->memory_sizes, request->box);
}

struct work_estimate *estimate_work(const struct kernel_analysis *analysis,
                                    const struct kernel_launch *launch,
                                    const uint64_t *memory_sizes, const struct group_box *box) {
    struct estimate_request request = {analysis, launch, memory_sizes, box, NULL};
    run_sheltered(estimate, &request);
    return request.result;
}
