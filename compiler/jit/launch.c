/* Finds or makes the variant for a launch. Finding one takes no lock. */
#include "common/log.h"
#include "common/thread.h"
#include "compiler/jit/variant.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

/* A lock that a forked child takes over, since the thread that held it is not there. What that
 * thread left unfinished was never published. */
static void begin_adding(struct kernel_record *record) {
    int self = getpid();
    while (atomic_exchange(&record->adder, self) == self)
        thread_sleep_on(&record->adder, self);
}

static void end_adding(struct kernel_record *record) {
    atomic_store(&record->adder, 0);
    thread_wake(&record->adder);
}

static struct prepared_kernel *find_prepared(struct kernel_record *record,
                                             const struct launch_request *request, unsigned shape) {
    struct derived *derived = record->derived;
    while (derived && (derived->kind != DERIVED_PREPARED ||
                       !prepared_serves((struct prepared_kernel *)derived, request, shape)))
        derived = derived->next;
    return (struct prepared_kernel *)derived;
}

static struct lane_mapping find_variant(const struct prepared_kernel *prepared,
                                        const struct launch_request *request,
                                        struct kernel_launch *launch, struct launch_plan *plan) {
    struct lane_mapping mapping = choose_mapping(prepared, request, launch);
    plan->group_granule = mapping.group_granule;
    plan->may_wait = prepared->summary.may_wait;
    plan->variant = prepared->variants;
    while (plan->variant && !same_code(&plan->variant->mapping, &mapping))
        plan->variant = plan->variant->next;
    return mapping;
}

static enum job_status find_or_add_variant(struct prepared_kernel *prepared,
                                           const struct launch_request *request,
                                           struct kernel_launch *launch, struct launch_plan *plan) {
    struct lane_mapping mapping = find_variant(prepared, request, launch, plan);
    if (plan->variant)
        return JOB_DONE;
    struct kernel_variant *variant = malloc(sizeof *variant);
    if (!variant)
        return JOB_OUT_OF_MEMORY;
    *variant = (struct kernel_variant){prepared->variants, prepared, .mapping = mapping};
    enum job_status status = start_variant(variant, plan->problem);
    if (status == JOB_DONE)
        prepared->variants = plan->variant = variant;
    else
        destroy_variant(variant);
    return status;
}

static enum job_status add_prepared(struct kernel_record *record,
                                    const struct launch_request *request, bool is_plain,
                                    struct kernel_launch *launch, struct launch_plan *plan) {
    struct prepared_kernel *prepared;
    enum job_status status =
        prepare(request, shape_conditions(request, launch), is_plain, &prepared, plan->problem);
    if (status != JOB_DONE)
        return status;
    status = find_or_add_variant(prepared, request, launch, plan);
    if (status == JOB_DONE)
        keep_derived(record, &prepared->derived);
    else
        destroy_derived(&prepared->derived);
    return status;
}

enum job_status launch_prepare(const struct launch_request *request, struct kernel_launch *launch,
                               struct launch_plan *plan) {
    struct kernel_record *record = &request->program->records[request->kernel_index];
    unsigned shape = shape_conditions(request, launch);
    struct window_heap *memory = request->options->device_memory;
    launch->window = memory ? memory->window : NULL;
    launch->constant_data = program_constant_data(request->program, memory);
    if (!launch->constant_data) {
        snprintf(plan->problem, sizeof plan->problem, "its constants do not fit the device");
        return JOB_REFUSED;
    }
    struct prepared_kernel *prepared = find_prepared(record, request, shape);
    if (prepared) {
        find_variant(prepared, request, launch, plan);
        if (plan->variant)
            return JOB_DONE;
    }
    snprintf(plan->problem, sizeof plan->problem, "out of memory");
    begin_adding(record);
    prepared = find_prepared(record, request, shape);
    enum job_status status = prepared ? find_or_add_variant(prepared, request, launch, plan)
                                      : add_prepared(record, request, false, launch, plan);
    if (status == JOB_REFUSED) {
        log_explain("kernel %s is compiled again without optimising: %s",
                    program_kernel(request->program, request->kernel_index)->name, plan->problem);
        status = add_prepared(record, request, true, launch, plan);
    }
    end_adding(record);
    return status;
}

/* Where lanes run across work-groups, the rows of each share their places. */
struct counter_layout variant_counters(const struct kernel_variant *variant,
                                       const struct kernel_launch *launch) {
    const uint64_t *size = launch->local_size;
    bool shares = variant->mapping.geometries[DIALECT_TCC].merges_groups;
    return (struct counter_layout){variant->prepared->context.counters,
                                   (unsigned)(shares ? size[0] : size[0] * size[1] * size[2])};
}

struct check_map *variant_check_map(const struct kernel_variant *variant) {
    return variant->prepared->context.check_map;
}
