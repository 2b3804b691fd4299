/* Finds or makes the variant for a launch. Finding one takes no lock. */
#include "common/thread.h"
#include "compiler/program_internal.h"
#include "compiler/variant.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

/* What the system compiler takes, in nanoseconds: measured with GCC 12, and only a rough guide. */
enum { COMPILE_BASE_COST = 60 * MILLISECOND, COMPILE_COST_PER_NODE = 60 * MICROSECOND };

struct variant_set {
    atomic_int adder; /* the process in which a thread is adding a summary or a variant, or 0 */
    /* See summary_index. Each is written once, before its flag. */
    struct kernel_summary summaries[2 * INSTRUMENTATION_COMBINATIONS];
    atomic_bool is_summarised[2 * INSTRUMENTATION_COMBINATIONS];
    _Atomic(struct kernel_variant *) variants;
};

/* A lock that a forked child takes over, since the thread that held it is not there. What that
 * thread left unfinished was never published. */
static void begin_adding(struct variant_set *set) {
    int self = getpid();
    while (atomic_exchange(&set->adder, self) == self)
        thread_sleep_on(&set->adder, self);
}

static void end_adding(struct variant_set *set) {
    atomic_store(&set->adder, 0);
    thread_wake(&set->adder);
}

struct variant_set *variant_set_create(void) {
    return calloc(1, sizeof(struct variant_set));
}

static void free_variant(struct kernel_variant *variant) {
    free(variant->tallies);
    free(variant->check_map);
    free(variant);
}

void variant_set_destroy(struct variant_set *set) {
    if (!set)
        return;
    for (struct kernel_variant *variant = set->variants, *next; variant; variant = next) {
        next = variant->next;
        for (size_t i = 0; i < COUNT_OF(variant->machine_code); i++)
            if (variant->machine_code[i].release)
                variant->machine_code[i].release(&variant->machine_code[i]);
        free_variant(variant);
    }
    free(set);
}

static unsigned summary_index(const struct launch_request *request,
                              const struct kernel_launch *launch) {
    return 2 * request->instrumentation + launch_is_compact(request, launch);
}

static bool find_variant(struct variant_set *set, const struct launch_request *request,
                         struct kernel_launch *launch, struct launch_plan *plan) {
    unsigned index = summary_index(request, launch);
    if (!atomic_load_explicit(&set->is_summarised[index], memory_order_acquire))
        return false;
    struct lane_mapping mapping =
        choose_mapping(&set->summaries[index], chosen_lane_library(), request, launch);
    plan->group_granule = mapping.group_granule;
    plan->may_wait = set->summaries[index].may_wait;
    plan->variant = atomic_load_explicit(&set->variants, memory_order_acquire);
    while (plan->variant && (plan->variant->instrumentation != request->instrumentation ||
                             !same_code(&plan->variant->mapping, &mapping)))
        plan->variant = plan->variant->next;
    return plan->variant != NULL;
}

static enum launch_status compile_first_code(struct kernel_variant *variant,
                                             struct first_launch *first, char *problem) {
    enum tier_setting tier = settings_get()->tier;
    if (tier == TIER_AUTO && program_kernel(variant->program, variant->kernel_index)->is_debugged)
        tier = TIER_CC;
    variant->stage = tier == TIER_AUTO ? STAGE_NEW : STAGE_FINAL;
    if (tier == TIER_CC &&
        compile_variant(variant, COMPILE_WITH_SYSTEM, first, problem) == LAUNCH_READY)
        return LAUNCH_READY;
    return compile_variant(variant, COMPILE_WITH_TCC, first, problem);
}

/* Between begin_adding and end_adding. */
static enum launch_status add_variant(struct variant_set *set, const struct launch_request *request,
                                      struct kernel_launch *launch, struct launch_plan *plan) {
    struct kernel_variant *variant = calloc(1, sizeof *variant);
    if (!variant) {
        snprintf(plan->problem, sizeof plan->problem, "out of memory");
        return LAUNCH_OUT_OF_MEMORY;
    }
    variant->next = set->variants;
    variant->program = request->program;
    variant->kernel_index = request->kernel_index;
    variant->instrumentation = request->instrumentation;
    struct first_launch first = {.request = request, .launch = launch};
    enum launch_status status = compile_first_code(variant, &first, plan->problem);
    if (status != LAUNCH_READY) {
        free_variant(variant);
        return status;
    }
    variant->compile_estimate =
        COMPILE_BASE_COST + COMPILE_COST_PER_NODE * first.summary.node_count;
    unsigned index = summary_index(request, launch);
    if (!set->is_summarised[index]) {
        set->summaries[index] = first.summary;
        set->is_summarised[index] = true;
    }
    set->variants = plan->variant = variant;
    plan->group_granule = variant->mapping.group_granule;
    plan->may_wait = first.summary.may_wait;
    return LAUNCH_READY;
}

enum launch_status launch_prepare(const struct launch_request *request,
                                  struct kernel_launch *launch, struct launch_plan *plan) {
    _Static_assert(sizeof plan->problem >= PROBLEM_SIZE, "a problem must fit in a plan");
    struct variant_set *set = program_variants(request->program, request->kernel_index);
    launch->constant_data = program_constant_data(request->program);
    if (find_variant(set, request, launch, plan))
        return LAUNCH_READY;
    begin_adding(set);
    enum launch_status status = find_variant(set, request, launch, plan)
                                    ? LAUNCH_READY
                                    : add_variant(set, request, launch, plan);
    end_adding(set);
    return status;
}

const struct kernel_code *variant_code(const struct kernel_variant *variant) {
    return atomic_load_explicit(&variant->best, memory_order_acquire);
}

/* Where lanes run across work-groups, the rows of each share their places. */
struct tally_layout variant_tallies(const struct kernel_variant *variant,
                                    const struct kernel_launch *launch) {
    const uint64_t *size = launch->local_size;
    bool shares = variant->mapping.geometries[DIALECT_TCC].merges_groups;
    return (struct tally_layout){variant->tallies,
                                 (unsigned)(shares ? size[0] : size[0] * size[1] * size[2])};
}

struct check_map *variant_check_map(const struct kernel_variant *variant) {
    return variant->check_map;
}
