/* Compiles a variant for one tier, and tells the log how it went. */
#include "compiler/variant.h"

#include "abi/check.h"
#include "abi/tallies.h"
#include "common/log.h"

#include <stdlib.h>
#include <string.h>

struct attempt {
    struct kernel_variant *variant;
    enum compile_effort effort;
    struct first_launch *first;
};

static const struct geometry *plan_variant(struct generation *generation) {
    const struct attempt *attempt = generation->state;
    struct first_launch *first = attempt->first;
    if (first) {
        first->summary = generation->summary;
        attempt->variant->mapping =
            choose_mapping(&first->summary, chosen_lane_library(), first->request, first->launch);
    }
    return &attempt->variant->mapping.geometries[generation->dialect];
}

static void keep_tally_plan(struct kernel_variant *variant, const struct ir_kernel *kernel) {
    if (!kernel->tallies || variant->tallies)
        return;
    size_t size = tally_plan_size(kernel->tallies->counter_count, kernel->tallies->measure_count);
    variant->tallies = malloc(size);
    if (!variant->tallies)
        longjmp(*kernel->arena->escape, ARENA_EXHAUSTED);
    memcpy(variant->tallies, kernel->tallies, size);
}

/* Both tiers number the sites alike. The map's strings are the program's. */
static void keep_check_map(struct kernel_variant *variant, const struct ir_kernel *kernel) {
    const struct check_map *map = kernel->check_map;
    if (!map || variant->check_map)
        return;
    size_t sites_size = map->site_count * sizeof *map->sites;
    size_t objects_size = map->object_count * sizeof *map->objects;
    struct check_map *copy = malloc(sizeof *copy + sites_size + objects_size);
    if (!copy)
        longjmp(*kernel->arena->escape, ARENA_EXHAUSTED);
    *copy = *map;
    copy->sites = memcpy(copy + 1, map->sites, sites_size);
    copy->objects = memcpy(copy->sites + map->site_count, map->objects, objects_size);
    variant->check_map = copy;
}

static bool make_machine_code(struct generation *generation, const struct ir_kernel *kernel,
                              const struct generated_code *generated) {
    const struct attempt *attempt = generation->state;
    const struct lane_library *library = chosen_lane_library();
    struct kernel_variant *variant = attempt->variant;
    enum dialect dialect = generation->dialect;
    const char *width =
        explain_width(kernel->arena, &variant->mapping, dialect, &generation->summary);
    keep_tally_plan(variant, kernel);
    keep_check_map(variant, kernel);
    struct machine_code *result = &variant->machine_code[dialect];
    if (dialect == DIALECT_TCC
            ? !compile_with_tcc(generated, result, generation->problem)
            : !compile_with_system(generated, library,
                                   attempt->effort == COMPILE_FROM_CACHE ? CACHE_ONLY : CACHE_FIRST,
                                   result, generation->problem))
        return false;
    atomic_store_explicit(&variant->best, &result->code, memory_order_release);
    log_explain("kernel %s is %s (%s, compiled by %s)", kernel->name, width, library->name,
                dialect_name(dialect));
    return true;
}

enum launch_status compile_variant(struct kernel_variant *variant, enum compile_effort effort,
                                   struct first_launch *first, char problem[PROBLEM_SIZE]) {
    struct generation generation = {
        .program = variant->program,
        .kernel_index = variant->kernel_index,
        .is_compact = first ? launch_is_compact(first->request, first->launch)
                            : variant->mapping.geometries[DIALECT_CC].is_compact,
        .instrumentation = variant->instrumentation,
        .dialect = effort == COMPILE_WITH_TCC ? DIALECT_TCC : DIALECT_CC,
        .plan = plan_variant,
        .finish = make_machine_code,
        .state = &(struct attempt){variant, effort, first},
    };
    enum launch_status status = generation_run(&generation);
    memcpy(problem, generation.problem, PROBLEM_SIZE);
    if (status != LAUNCH_READY && effort == COMPILE_WITH_SYSTEM)
        log_explain("kernel %s is not optimised: %s",
                    program_kernel(variant->program, variant->kernel_index)->name, problem);
    return status;
}
