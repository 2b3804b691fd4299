/* How counted code reports what it did.
 *
 * Each work-item keeps a few counters of how often it took certain turns in the kernel, and stores
 * them at the start of the PE's scratch as it ends. What it did is a weighted sum of these. */
#ifndef MANYCL_ABI_TALLIES_H
#define MANYCL_ABI_TALLIES_H

#include "abi/counts.h"
#include "abi/kernel.h"

/* The scratch starts with a column for each counter. In it each work-group of the call has a few
 * places, one after the other, whose sum is its count. A call may fill only TALLY_PLACES of them.
 */
enum {
    TALLY_PLACES = KERNEL_MAX_GROUP_SIZE,
    /* The rest is the caller's. It also keeps the columns from competing for cache sets. */
    TALLY_COLUMN_LENGTH = TALLY_PLACES + KERNEL_MEMORY_ALIGNMENT / sizeof(uint64_t),
    TALLY_COLUMN_SIZE = TALLY_COLUMN_LENGTH * sizeof(uint64_t),
};

/* The measures of a kernel's work: the kinds of operation, and then these for each parameter.
 * For an image, bytes stand for pixels, whose size the code does not know. */
enum traffic_measure {
    MEASURE_READS,
    MEASURE_WRITES,
    MEASURE_BYTES_READ,
    MEASURE_BYTES_WRITTEN,
    TRAFFIC_MEASURE_COUNT
};

/* The number of a parameter's first measure. */
static inline size_t measures_before(size_t parameter) {
    return OPERATION_KIND_COUNT + parameter * TRAFFIC_MEASURE_COUNT;
}

struct tally_plan {
    size_t counter_count, measure_count;
    /* A row of measures that every work-item has, then a row for one step of each counter.
     * A turn that saves work has negative weights, so sums are taken modulo 2^64. */
    uint64_t weights[];
};

static inline size_t tally_plan_size(size_t counter_count, size_t measure_count) {
    return sizeof(struct tally_plan) + (counter_count + 1) * measure_count * sizeof(uint64_t);
}

#endif
