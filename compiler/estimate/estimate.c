/* Estimates a launch's work from trials of a few work-items. If no branch depends on the ids, one
 * is enough, as the slopes of its addresses tell where all the others go. */
#include "compiler/estimate/dependences.h"
#include "compiler/estimate/trial.h"
#include "compiler/ir/operation_kind.h"
#include "compiler/program/job.h"

#include <math.h>
#include <stdlib.h>

/* A prime, so that the samples fall in step with no power of two. */
enum { SAMPLE_COUNT = 17 };

/* Between once and twice, with room for the error of an estimate on both sides. */
static const double repeated_reuse = 1.5;

/* Where the accesses to one buffer have been seen to go, in bytes. */
struct extent {
    double first, end;
    double reach[3]; /* the farthest that one access moves from one side of the box to the other */
    bool is_unbounded;
};

struct estimator {
    const struct kernel_analysis *analysis;
    const struct kernel_launch *launch;
    const uint64_t *memory_sizes;
    struct group_box box;
    struct work_estimate *estimate;
    struct extent *extents; /* by parameter */
    struct work_item item;
    double weight; /* of the present trial */
};

/* Observing */

static enum access_pattern pattern_of(const struct estimator *estimator,
                                      const struct value *address, unsigned size) {
    if (address->irregular & 1)
        return PATTERN_IRREGULAR;
    uint64_t stride =
        address->slopes[0][estimator->launch->local_size[0] > 1 ? AXIS_LOCAL : AXIS_GROUP];
    if (stride == 0)
        return PATTERN_UNIFORM;
    return stride == size ? PATTERN_CONTIGUOUS : PATTERN_STRIDED;
}

static void extend(const struct estimator *estimator, struct extent *extent,
                   const struct value *address, unsigned size) {
    double first = (double)(int64_t)address->bits, end = first + size;
    for (unsigned d = 0; d < 3; d++) {
        const uint64_t starts[] = {[AXIS_GROUP] = estimator->box.first[d]};
        const uint64_t counts[] = {estimator->launch->local_size[d], estimator->box.count[d]};
        for (unsigned axis = 0; axis < AXIS_COUNT; axis++) {
            double slope = (double)(int64_t)address->slopes[d][axis];
            double back = -slope * (double)(estimator->item.ids[d][axis] - starts[axis]);
            double forth = back + slope * (double)(counts[axis] - 1);
            first += fmin(back, forth);
            end += fmax(back, forth);
            if (axis == AXIS_GROUP && !(address->irregular & 1U << d))
                extent->reach[d] = fmax(extent->reach[d], fabs(slope) * (double)counts[axis]);
        }
    }
    extent->is_unbounded |= !address->is_known || address->irregular;
    extent->first = fmin(extent->first, first);
    extent->end = fmax(extent->end, end);
}

static unsigned pixel_size(const struct estimator *estimator, size_t parameter) {
    const char *block = estimator->launch->arguments;
    size_t offset = estimator->analysis->signature->parameters[parameter].offset;
    return (*(const struct kernel_image *const *)(block + offset))->pixel_size;
}

static void add_traffic(struct estimator *estimator, size_t parameter, const struct ir_node *node,
                        const struct value *address, double times) {
    const struct argument_facts *facts = &estimator->analysis->arguments[parameter];
    bool is_image = node->opcode == IR_HOST_CALL;
    unsigned size = is_image ? pixel_size(estimator, parameter) : node->access.size;
    double reads = (is_image ? facts->is_read : node->opcode != IR_STORE) ? times : 0;
    double writes = (is_image ? facts->is_written : node->opcode != IR_LOAD) ? times : 0;
    struct argument_estimate *argument = &estimator->estimate->arguments[parameter];
    argument->reads += reads;
    argument->writes += writes;
    argument->bytes_read += reads * size;
    argument->bytes_written += writes * size;
    argument->accesses[pattern_of(estimator, address, size)] += reads + writes;
    extend(estimator, &estimator->extents[parameter], address, size);
}

/* An access that may be to any of several buffers is shared among them. False if it is to none. */
static bool share_traffic(struct estimator *estimator, const struct ir_node *node,
                          const struct value *address, double times) {
    size_t parameter_count = estimator->analysis->signature->parameter_count;
    unsigned count = 0;
    for (size_t i = 0; i < parameter_count; i++)
        count += may_touch(estimator->analysis, node, i);
    for (size_t i = 0; i < parameter_count; i++)
        if (may_touch(estimator->analysis, node, i))
            add_traffic(estimator, i, node, address, times / count);
    return count > 0;
}

static void observe(void *state, const struct ir_node *node, const struct value *address,
                    double times) {
    struct estimator *estimator = state;
    double *operations = estimator->estimate->operations;
    times *= estimator->weight;
    enum operation_kind kind;
    if (!ir_negates_condition(node) && ir_operation_kind(node, &kind))
        operations[kind] += times;
    if (node->opcode == IR_HOST_CALL)
        share_traffic(estimator, node, &(struct value){.irregular = ALL_DIMENSIONS}, times);
    if (!address || share_traffic(estimator, node, address, times))
        return;
    bool is_argument = reads_argument(estimator->analysis->dependences, node);
    if (node->access.space == SPACE_CONSTANT && !is_argument)
        operations[OPERATION_LOCAL_ACCESS] += times;
    if (node->access.space == SPACE_LOCAL && node->opcode == IR_ATOMIC)
        operations[OPERATION_LOCAL_ACCESS] += 2 * times;
}

/* Sampling */

/* `fractions` say how far through the box, or through its group, the work-item is. */
static void try_item(struct estimator *estimator, struct trial *trial,
                     double fractions[3][AXIS_COUNT], double weight) {
    for (unsigned d = 0; d < 3; d++) {
        const uint64_t counts[] = {estimator->launch->local_size[d], estimator->box.count[d]};
        for (unsigned axis = 0; axis < AXIS_COUNT; axis++)
            estimator->item.ids[d][axis] =
                smaller_of((uint64_t)(fractions[d][axis] * (double)counts[axis]), counts[axis] - 1);
        estimator->item.ids[d][AXIS_GROUP] += estimator->box.first[d];
    }
    estimator->weight = weight;
    estimator->estimate->is_guess |= !trial_run(trial, &estimator->item);
}

static void try_diagonal(struct estimator *estimator, struct trial *trial, double at,
                         double weight) {
    try_item(estimator, trial, (double[3][AXIS_COUNT]){{at, at}, {at, at}, {at, at}}, weight);
}

/* A Latin hypercube: each coordinate takes each of its evenly spaced values once. */
static void try_samples(struct estimator *estimator, struct trial *trial) {
    static const unsigned steps[3][AXIS_COUNT] = {{7, 1}, {3, 5}, {11, 2}};
    /* It misses the first work-item of a large group, which often has work of its own. */
    const uint64_t *local = estimator->launch->local_size;
    double group_size = (double)(local[0] * local[1] * local[2]);
    double first_weight = group_size > 2 * SAMPLE_COUNT ? 1 / group_size : 0;
    for (unsigned i = 0; i < SAMPLE_COUNT; i++) {
        double fractions[3][AXIS_COUNT];
        for (unsigned d = 0; d < 3; d++)
            for (unsigned axis = 0; axis < AXIS_COUNT; axis++)
                fractions[d][axis] =
                    (((i + d) * steps[d][axis] + axis) % SAMPLE_COUNT + 0.5) / SAMPLE_COUNT;
        try_item(estimator, trial, fractions, (1 - first_weight) / SAMPLE_COUNT);
    }
    try_diagonal(estimator, trial, 0, first_weight);
    try_diagonal(estimator, trial, 1, 0); /* for its addresses */
}

/* Concluding */

static void conclude_argument(struct argument_estimate *argument, const struct extent *extent,
                              uint64_t memory_size, double item_count) {
    bool is_bounded = !extent->is_unbounded && extent->first < (double)memory_size &&
                      extent->end > fmax(extent->first, 0);
    bool ends_early = is_bounded && extent->end < (double)memory_size;
    argument->first_byte = is_bounded ? (uint64_t)fmax(extent->first, 0) : 0;
    argument->end_byte = ends_early ? (uint64_t)extent->end : memory_size;
    double span = (double)(argument->end_byte - argument->first_byte);
    if (span > 0)
        argument->reuse = fmax(argument->bytes_read, argument->bytes_written) * item_count / span;
    argument->is_repeated = argument->reuse >= repeated_reuse;
    /* If crossing the whole box moves an address only a short way, something else moves it more. */
    for (unsigned d = 0; d < 3; d++)
        argument->interleaves[d] = extent->reach[d] > 0 && 2 * extent->reach[d] <= span;
}

/* Interleaved writes count double, as such a buffer also has to be put together again. */
static unsigned choose_cut(const struct estimator *estimator) {
    unsigned best = (unsigned)estimator->launch->dimensions - 1;
    double least = INFINITY;
    for (unsigned d = 0; d < 3; d++) {
        double interleaved = 0;
        for (size_t i = 0; i < estimator->analysis->signature->parameter_count; i++) {
            const struct argument_estimate *argument = &estimator->estimate->arguments[i];
            if (argument->interleaves[d])
                interleaved += (double)(argument->end_byte - argument->first_byte) *
                               (estimator->analysis->arguments[i].is_written ? 2 : 1);
        }
        if (estimator->box.count[d] > 1 && interleaved <= least) {
            least = interleaved;
            best = d;
        }
    }
    return best;
}

static void fill_estimate(struct arena *arena, void *state) {
    struct estimator *estimator = state;
    const struct kernel_analysis *analysis = estimator->analysis;
    size_t count = analysis->signature->parameter_count;
    struct trial *trial = trial_create(arena, analysis, estimator->launch, observe, estimator);
    estimator->extents = arena_array(arena, count, sizeof(struct extent));
    for (size_t i = 0; i < count; i++)
        estimator->extents[i] = (struct extent){.first = INFINITY, .end = -INFINITY};
    if (analysis->control.ids)
        try_samples(estimator, trial);
    else
        try_diagonal(estimator, trial, 0.5, 1);

    double item_count = 1;
    for (unsigned d = 0; d < 3; d++)
        item_count *= (double)(estimator->box.count[d] * estimator->launch->local_size[d]);
    for (size_t i = 0; i < count; i++)
        if (analysis->arguments[i].is_read || analysis->arguments[i].is_written)
            conclude_argument(&estimator->estimate->arguments[i], &estimator->extents[i],
                              estimator->memory_sizes[i], item_count);
    estimator->estimate->cut_dimension = choose_cut(estimator);
}

struct work_estimate *estimate_work(const struct kernel_analysis *analysis,
                                    const struct kernel_launch *launch,
                                    const uint64_t *memory_sizes, const struct group_box *box) {
    size_t count = analysis->signature->parameter_count;
    const uint64_t *groups = launch->group_count;
    struct estimator estimator = {
        .analysis = analysis,
        .launch = launch,
        .box = box ? *box : (struct group_box){.count = {groups[0], groups[1], groups[2]}},
        .estimate =
            calloc(1, sizeof(struct work_estimate) + count * sizeof(struct argument_estimate)),
        .memory_sizes = memory_sizes,
    };
    if (estimator.estimate && run_job(fill_estimate, &estimator, NULL, NULL) == JOB_DONE)
        return estimator.estimate;
    free(estimator.estimate);
    return NULL;
}
