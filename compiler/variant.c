/* Compiles a variant for one tier, and tells the log how it went. */
#include "compiler/variant.h"

#include "common/log.h"

#include <string.h>

struct attempt {
    struct kernel_variant *variant;
    enum compile_effort effort;
};

static bool make_machine_code(struct generation *generation, const struct ir_kernel *kernel,
                              const struct generated_code *generated) {
    const struct attempt *attempt = generation->state;
    const struct lane_library *library = chosen_lane_library();
    struct kernel_variant *variant = attempt->variant;
    enum dialect dialect = generation->dialect;
    const char *width =
        explain_width(kernel->arena, &variant->mapping, dialect, &generation->summary);
    struct machine_code *result = &variant->machine_code[dialect];
    if (dialect == DIALECT_TCC
            ? !compile_with_tcc(generated, result, generation->problem)
            : !compile_with_system(generated, library, attempt->effort == COMPILE_FROM_CACHE,
                                   result, generation->problem))
        return false;
    atomic_store_explicit(&variant->best, &result->code, memory_order_release);
    log_explain("kernel %s is %s (%s, compiled by %s)", kernel->name, width, library->name,
                dialect_name(dialect));
    return true;
}

enum launch_status compile_variant(struct kernel_variant *variant, enum compile_effort effort,
                                   char problem[PROBLEM_SIZE]) {
    enum dialect dialect = effort == COMPILE_WITH_TCC ? DIALECT_TCC : DIALECT_CC;
    struct generation generation = {
        .program = variant->program,
        .kernel_index = variant->kernel_index,
        .is_compact = variant->mapping.geometries[dialect].is_compact,
        .geometry = &variant->mapping.geometries[dialect],
        .dialect = dialect,
        .finish = make_machine_code,
        .state = &(struct attempt){variant, effort},
    };
    enum launch_status status = generation_run(&generation);
    memcpy(problem, generation.problem, PROBLEM_SIZE);
    if (status != LAUNCH_READY && effort == COMPILE_WITH_SYSTEM)
        log_explain("kernel %s is not optimised: %s",
                    program_kernel(variant->program, variant->kernel_index)->name, problem);
    return status;
}
