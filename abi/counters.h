/* How counted code reports what it did.
 *
 * Each work-item keeps a few counters of how often it took certain turns in the kernel, and stores
 * them at the start of the PE's scratch as it ends. What it did is a weighted sum of these. */
#ifndef MANYCL_ABI_COUNTERS_H
#define MANYCL_ABI_COUNTERS_H

#include "abi/counts.h"
#include "abi/kernel.h"

/* The scratch starts with columns of counters. In it each work-group of the call has a few
 * places, one after the other, whose sum is its count. A call may fill only COUNTER_PLACES of them.
 */
enum {
    COUNTER_PLACES = KERNEL_MAX_GROUP_SIZE,
    /* The rest is the caller's. It also keeps the columns from competing for cache sets. */
    COUNTER_COLUMN_LENGTH = COUNTER_PLACES + KERNEL_MEMORY_ALIGNMENT / sizeof(uint64_t),
    COUNTER_COLUMN_SIZE = COUNTER_COLUMN_LENGTH * sizeof(uint64_t),
    COUNTER_FLAG_BITS = 11,
    COUNTER_FLAGS_IN_COLUMN = 64 / COUNTER_FLAG_BITS,
};

_Static_assert(KERNEL_MAX_GROUP_SIZE < 1 << COUNTER_FLAG_BITS, "a work-group's sum must fit");

/* The measures of a kernel's work: the kinds of operation, and then these for each parameter.
 * For an image, bytes stand for pixels, whose size the code does not know. A work-group makes each
 * copy once, but all its work-items count it. */
enum traffic_measure {
    MEASURE_READS,
    MEASURE_WRITES,
    MEASURE_BYTES_READ,
    MEASURE_BYTES_WRITTEN,
    MEASURE_ATOMICS,
    MEASURE_COPIES,
    MEASURE_BYTES_COPIED_IN,
    MEASURE_BYTES_COPIED_OUT,
    TRAFFIC_MEASURE_COUNT
};

/* The number of a parameter's first measure. */
static inline size_t measures_before(size_t parameter) {
    return OPERATION_KIND_COUNT + parameter * TRAFFIC_MEASURE_COUNT;
}

struct counter_plan {
    size_t counter_count, measure_count;
    size_t flag_count; /* the first counters, which are 0 or 1 in a work-item and share columns */
    /* A row of measures that every work-item has, then a row for one step of each counter.
     * A turn that saves work has negative weights, so sums are taken modulo 2^64. */
    uint64_t weights[];
};

static inline size_t counter_plan_size(size_t counter_count, size_t measure_count) {
    return sizeof(struct counter_plan) + (counter_count + 1) * measure_count * sizeof(uint64_t);
}

static inline size_t counter_column_count(const struct counter_plan *plan) {
    return (plan->flag_count + COUNTER_FLAGS_IN_COLUMN - 1) / COUNTER_FLAGS_IN_COLUMN +
           plan->counter_count - plan->flag_count;
}

/* A counter's value, from a work-group's sum in each column. */
static inline uint64_t counter_value(const struct counter_plan *plan, const uint64_t *sums,
                                     size_t counter) {
    if (counter >= plan->flag_count)
        return sums[counter_column_count(plan) - (plan->counter_count - counter)];
    return (sums[counter / COUNTER_FLAGS_IN_COLUMN] >>
            counter % COUNTER_FLAGS_IN_COLUMN * COUNTER_FLAG_BITS) %
           (1 << COUNTER_FLAG_BITS);
}

#endif
