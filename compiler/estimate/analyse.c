/* Analyses a kernel once it is tidied, and keeps the result. */
#include "compiler/estimate/dependences.h"
#include "compiler/frontend/lower/lower.h"
#include "compiler/passes/pass_list.h"
#include "compiler/program/job.h"
#include "compiler/program/parts.h"

#include <stdlib.h>

struct derived_analysis {
    struct derived derived;
    const struct program *program;
    size_t kernel_index;
    const struct kernel_analysis *analysis;
};

static void analyse(struct arena *arena, void *state) {
    struct derived_analysis *made = state;
    struct ir_kernel *kernel = lower_kernel(arena, &made->program->linkage, made->kernel_index);
    tidy_kernel(kernel, &(struct pass_context){target_find(ISA_PORTABLE),
                                               .conditions = INSTRUMENT_COUNTS | IF_OPTIMISED});
    made->analysis = find_dependences(ir_clone(kernel, &made->derived.arena, kernel->scratch));
}

/* Threads that race here each add a copy, which does no harm. */
const struct kernel_analysis *analyse_kernel(const struct program *executable,
                                             size_t kernel_index) {
    struct kernel_record *record = &executable->records[kernel_index];
    for (struct derived *derived = record->derived; derived; derived = derived->next)
        if (derived->kind == DERIVED_ANALYSIS)
            return ((struct derived_analysis *)derived)->analysis;
    struct derived_analysis *made = malloc(sizeof *made);
    if (!made)
        return NULL;
    *made = (struct derived_analysis){{.kind = DERIVED_ANALYSIS}, executable, kernel_index, NULL};
    if (run_job(analyse, made, &made->derived.arena, NULL) != JOB_DONE) {
        destroy_derived(&made->derived);
        return NULL;
    }
    keep_derived(record, &made->derived);
    return made->analysis;
}
