/* Which mode of a sweep is faster on the host. Lanes are neighbouring work-items in one mode and
 * neighbouring sets in the other, so the same access may be a gather in one and contiguous in the
 * other. Against that stand the copies that interleave, and the number of launches. */
#include "runtime/spread/sweep.h"

#include "common/hash.h"
#include "common/log.h"
#include "coreemu/host/cores.h"

#include <stdlib.h>

enum { MODE_MASK = 3 };

struct sweep_costs {
    double data_parallel, task_parallel, interleaving; /* the last is part of the second */
};

/* In cycles, like the costs of compiler/analysis/cost.h. */
static const double interleaving_cost = 5, launch_cost = 7500, cycles_in_millisecond = 2.5e6;
static const double register_lanes = 8;

/* How much longer work takes if there are too few neighbours to fill a register. */
static double narrowness(uint64_t neighbours) {
    return (double)neighbours < register_lanes ? register_lanes / (double)neighbours : 1;
}

static argument_set swept_arguments(const struct sweep *sweep) {
    argument_set set = 0;
    for (size_t i = 0; i < sweep->kernel->signature->parameter_count; i++)
        set |= sweep->swept[i] ? argument_bit(i) : 0;
    return set;
}

/* How the addresses of neighbouring sets relate. */
static enum access_pattern pattern_across_sets(const struct sweep *sweep, size_t parameter) {
    if (sweep->one_set.analysis->arguments[parameter].position.arguments & swept_arguments(sweep))
        return PATTERN_IRREGULAR;
    if (!sweep->swept[parameter])
        return PATTERN_UNIFORM;
    return sweep->tasks->interleaving[parameter] ? PATTERN_CONTIGUOUS : PATTERN_IRREGULAR;
}

static double arithmetic_cost(const struct work_estimate *work) {
    double cost = 0;
    for (enum operation_kind kind = 0; kind < OPERATION_KIND_COUNT; kind++)
        cost += work->operations[kind] * lane_cost(kind);
    return cost;
}

/* These two are for one work-item of one set. */

static double cost_across_items(const struct sweep *sweep, const struct work_estimate *work) {
    double cost = arithmetic_cost(work);
    for (size_t i = 0; i < sweep->kernel->signature->parameter_count; i++)
        for (size_t pattern = 0; pattern < PATTERN_COUNT; pattern++)
            cost += work->arguments[i].accesses[pattern] * access_cost(pattern);
    bool diverges = work->is_guess && sweep->one_set.analysis->control.ids;
    return cost * (diverges ? DIVERGENCE_WASTE : 1) *
           narrowness(sweep->one_set.whole.global_size[0]);
}

static double cost_across_sets(const struct sweep *sweep, const struct work_estimate *work) {
    double cost = arithmetic_cost(work);
    for (size_t i = 0; i < sweep->kernel->signature->parameter_count; i++)
        cost += (work->arguments[i].reads + work->arguments[i].writes) *
                access_cost(pattern_across_sets(sweep, i));
    /* Each set's local memory is a copy of its own. */
    if (sweep->local_memory_size > 0)
        cost += work->operations[OPERATION_LOCAL_ACCESS] * access_cost(PATTERN_IRREGULAR);
    bool diverges =
        work->is_guess && (sweep->one_set.analysis->control.arguments & swept_arguments(sweep));
    return cost * (diverges ? DIVERGENCE_WASTE : 1) * narrowness(sweep->batch_size);
}

/* Of one set, in both directions. */
static double elements_moved(const struct sweep *sweep) {
    uint64_t count = 0;
    for (size_t i = 0; i < sweep->kernel->signature->parameter_count; i++)
        if (needs_interleaving(sweep, i))
            count += sweep->swept[i]->size / sweep->tasks->interleaving[i] *
                     (sweep->one_set.analysis->arguments[i].is_written ? 2 : 1);
    return (double)count;
}

static bool estimate_sweep(const struct sweep *sweep, cl_device_id device,
                           struct sweep_costs *costs) {
    struct work_estimate *work = estimate_launch(&sweep->one_set, NULL);
    if (!work)
        return false;
    const uint64_t *size = sweep->one_set.whole.global_size,
                   *groups = sweep->one_set.whole.group_count;
    double items = (double)(size[0] * size[1] * size[2]), sets = sweep->set_count;
    uint64_t batches = divide_rounding_up(sweep->set_count, sweep->batch_size);
    uint64_t cores = smaller_of(cores_count(), device->pe_count);
    uint64_t group_count = groups[0] * groups[1] * groups[2];

    costs->data_parallel = sets * (launch_cost + items * cost_across_items(sweep, work) /
                                                     (double)smaller_of(cores, group_count));
    costs->interleaving = sets * elements_moved(sweep) * interleaving_cost /
                          (double)smaller_of(cores, smaller_of(batches, BATCHES_UNDER_WAY));
    costs->task_parallel = costs->interleaving + (double)batches * launch_cost +
                           sets * items * cost_across_sets(sweep, work) /
                               (double)smaller_of(cores, group_count * batches);
    free(work);
    return true;
}

/* Of all that the estimate depends on, but for the values that differ from set to set. */
static uint64_t hash_sweep(const struct sweep *sweep, cl_device_id device) {
    const struct kernel_launch *launch = &sweep->one_set.whole;
    uint64_t hash = hash_word(hash_word(0, sweep->set_count), (uintptr_t)device);
    hash = hash_bytes(hash, launch->global_offset, sizeof launch->global_offset);
    hash = hash_bytes(hash, launch->global_size, sizeof launch->global_size);
    hash = hash_bytes(hash, launch->local_size, sizeof launch->local_size);
    for (size_t i = 0; i < sweep->kernel->signature->parameter_count; i++) {
        const struct kernel_parameter *parameter = &sweep->kernel->signature->parameters[i];
        const struct argument *argument = &sweep->kernel->arguments[i];
        hash = hash_word(hash, sweep->swept[i] != NULL);
        hash = hash_word(hash, argument->memory ? argument->memory->size : argument->local_size);
        if (!sweep->swept[i] && parameter->kind == PARAMETER_VALUE)
            hash = hash_bytes(hash, sweep->kernel->argument_block + parameter->offset,
                              parameter->size);
    }
    return hash & ~(uint64_t)MODE_MASK;
}

/* Iterative methods repeat one sweep many times, and estimating can take as long as one. */
bool pick_faster_mode(const struct sweep *sweep, cl_device_id device, cl_uint *mode) {
    cl_kernel kernel = sweep->kernel->original;
    uint64_t hash = hash_sweep(sweep, device), latest = kernel->latest_sweep;
    *mode = latest & MODE_MASK;
    if (latest != 0 && latest - *mode == hash)
        return true;
    struct sweep_costs costs;
    if (!estimate_sweep(sweep, device, &costs))
        return false;
    bool prefers_tasks = costs.task_parallel < costs.data_parallel;
    *mode = prefers_tasks ? CL_SWEEP_TASK_PARALLEL_MANYCL : CL_SWEEP_DATA_PARALLEL_MANYCL;
    kernel->latest_sweep = hash | *mode;
    log_explain("the sweep of %s is %s-parallel: estimated %.3f ms data-parallel, and %.3f ms "
                "task-parallel of which %.3f ms is interleaving",
                kernel->signature->name, prefers_tasks ? "task" : "data",
                costs.data_parallel / cycles_in_millisecond,
                costs.task_parallel / cycles_in_millisecond,
                costs.interleaving / cycles_in_millisecond);
    return true;
}
