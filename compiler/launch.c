/* Finds or makes the variant for a launch. Finding one takes no lock. */
#include "common/thread.h"
#include "compiler/program_internal.h"
#include "compiler/variant.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* What the system compiler takes, in nanoseconds: measured with GCC 12, and only a rough guide. */
enum { COMPILE_BASE_COST = 60000000, COMPILE_COST_PER_NODE = 150000 };

struct variant_set {
    atomic_int adder; /* the process in which a thread is adding a summary or a variant, or 0 */
    /* By whether the launch is compact. Each is written once, before its flag. */
    struct kernel_summary summaries[2];
    atomic_bool is_summarised[2];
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

void variant_set_destroy(struct variant_set *set) {
    if (!set)
        return;
    for (struct kernel_variant *variant = set->variants, *next; variant; variant = next) {
        next = variant->next;
        for (size_t i = 0; i < COUNT_OF(variant->machine_code); i++)
            if (variant->machine_code[i].release)
                variant->machine_code[i].release(&variant->machine_code[i]);
        free(variant);
    }
    free(set);
}

static struct kernel_variant *find_variant(struct variant_set *set,
                                           const struct lane_mapping *mapping) {
    struct kernel_variant *variant = atomic_load_explicit(&set->variants, memory_order_acquire);
    while (variant && !same_code(&variant->mapping, mapping))
        variant = variant->next;
    return variant;
}

static enum launch_status compile_first_code(struct kernel_variant *variant, char *problem) {
    enum tier_setting tier = settings_get()->tier;
    variant->stage = tier == TIER_AUTO ? STAGE_NEW : STAGE_FINAL;
    if (tier == TIER_CC && compile_variant(variant, COMPILE_WITH_SYSTEM, problem) == LAUNCH_READY)
        return LAUNCH_READY;
    return compile_variant(variant, COMPILE_WITH_TCC, problem);
}

/* Between begin_adding and end_adding. */
static enum launch_status add_variant(struct variant_set *set, const struct launch_request *request,
                                      const struct kernel_summary *summary,
                                      const struct lane_mapping *mapping,
                                      struct launch_plan *plan) {
    struct kernel_variant *variant = calloc(1, sizeof *variant);
    if (!variant) {
        snprintf(plan->problem, sizeof plan->problem, "out of memory");
        return LAUNCH_OUT_OF_MEMORY;
    }
    variant->next = set->variants;
    variant->program = request->program;
    variant->kernel_index = request->kernel_index;
    variant->mapping = *mapping;
    variant->compile_estimate = COMPILE_BASE_COST + COMPILE_COST_PER_NODE * summary->node_count;
    enum launch_status status = compile_first_code(variant, plan->problem);
    if (status != LAUNCH_READY) {
        free(variant);
        return status;
    }
    atomic_store_explicit(&set->variants, variant, memory_order_release);
    plan->variant = variant;
    return LAUNCH_READY;
}

static enum launch_status ensure_summary(struct variant_set *set,
                                         const struct launch_request *request, bool is_compact,
                                         struct launch_plan *plan) {
    if (atomic_load_explicit(&set->is_summarised[is_compact], memory_order_acquire))
        return LAUNCH_READY;
    enum launch_status status = LAUNCH_READY;
    begin_adding(set);
    if (!set->is_summarised[is_compact]) {
        struct generation generation = {.program = request->program,
                                        .kernel_index = request->kernel_index,
                                        .is_compact = is_compact};
        status = generation_run(&generation);
        memcpy(plan->problem, generation.problem, PROBLEM_SIZE);
        set->summaries[is_compact] = generation.summary;
        set->is_summarised[is_compact] = status == LAUNCH_READY;
    }
    end_adding(set);
    return status;
}

enum launch_status launch_prepare(const struct launch_request *request,
                                  struct kernel_launch *launch, struct launch_plan *plan) {
    _Static_assert(sizeof plan->problem >= PROBLEM_SIZE, "a problem must fit in a plan");
    struct variant_set *set = program_variants(request->program, request->kernel_index);
    bool is_compact = launch_is_compact(request, launch);
    enum launch_status status = ensure_summary(set, request, is_compact, plan);
    if (status != LAUNCH_READY)
        return status;
    const struct kernel_summary *summary = &set->summaries[is_compact];
    if (launch->local_size[0] == 0)
        choose_local_size(summary, request->pe_count, launch);
    for (unsigned d = 0; d < 3; d++)
        launch->group_count[d] = launch->global_size[d] / launch->local_size[d];
    launch->constant_data = program_constant_data(request->program);

    struct lane_mapping mapping = choose_mapping(summary, chosen_lane_library(), request, launch);
    plan->group_granule = mapping.group_granule;
    plan->variant = find_variant(set, &mapping);
    if (plan->variant)
        return LAUNCH_READY;
    begin_adding(set);
    plan->variant = find_variant(set, &mapping);
    if (!plan->variant)
        status = add_variant(set, request, summary, &mapping, plan);
    end_adding(set);
    return status;
}

const struct kernel_code *variant_code(const struct kernel_variant *variant) {
    return atomic_load_explicit(&variant->best, memory_order_acquire);
}
