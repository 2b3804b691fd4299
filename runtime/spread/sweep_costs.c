/* Which mode of a sweep is faster on the host. Lanes are neighbouring work-items in one mode and
 * neighbouring sets in the other, so the same access may be a gather in one and contiguous in the
 * other. Against that stand the copies that interleave, and the number of launches. */
#include "runtime/spread/sweep.h"

#include <stdlib.h>

/* Rough nanoseconds of one core with 8 lanes of 32 bits. Only their ratios matter. */
static const double access_costs[PATTERN_COUNT] = {
    [PATTERN_UNIFORM] = 0.02,
    [PATTERN_CONTIGUOUS] = 0.06,
    [PATTERN_STRIDED] = 0.4,
    [PATTERN_IRREGULAR] = 0.6,
};
static const double operation_cost = 0.03, interleaving_cost = 0.7, launch_cost = 3000;
static const double divergence_waste = 1.5; /* lanes idle in a loop that others have not left */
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
    double count = 0;
    for (size_t kind = 0; kind < OPERATION_KIND_COUNT; kind++)
        count += work->operations[kind];
    return count * operation_cost;
}

/* These two are for one work-item of one set. */

static double cost_across_items(const struct sweep *sweep, const struct work_estimate *work) {
    double cost = arithmetic_cost(work);
    for (size_t i = 0; i < sweep->kernel->signature->parameter_count; i++)
        for (size_t pattern = 0; pattern < PATTERN_COUNT; pattern++)
            cost += work->arguments[i].accesses[pattern] * access_costs[pattern];
    bool diverges = work->is_guess && sweep->one_set.analysis->control.ids;
    return cost * (diverges ? divergence_waste : 1) *
           narrowness(sweep->one_set.whole.global_size[0]);
}

static double cost_across_sets(const struct sweep *sweep, const struct work_estimate *work) {
    double cost = arithmetic_cost(work);
    for (size_t i = 0; i < sweep->kernel->signature->parameter_count; i++)
        cost += (work->arguments[i].reads + work->arguments[i].writes) *
                access_costs[pattern_across_sets(sweep, i)];
    /* Each set's local memory is a copy of its own. */
    if (sweep->local_memory_size > 0)
        cost += work->operations[OPERATION_LOCAL_ACCESS] * access_costs[PATTERN_IRREGULAR];
    bool diverges =
        work->is_guess && (sweep->one_set.analysis->control.arguments & swept_arguments(sweep));
    return cost * (diverges ? divergence_waste : 1) * narrowness(sweep->batch_size);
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

bool estimate_sweep(const struct sweep *sweep, cl_device_id device, struct sweep_costs *costs) {
    struct work_estimate *work = estimate_launch(&sweep->one_set, NULL);
    if (!work)
        return false;
    const uint64_t *size = sweep->one_set.whole.global_size,
                   *groups = sweep->one_set.whole.group_count;
    double items = (double)(size[0] * size[1] * size[2]), sets = sweep->set_count;
    uint64_t batches = divide_rounding_up(sweep->set_count, sweep->batch_size);
    uint64_t cores = smaller_of(array_driver->useful_width(), device->pe_count);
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
