/* How a launch's work varies along the dimension that is cut: its slices in consecutive bands, each
 * with the estimated counts of one of its work-groups. */
#ifndef MANYCL_RUNTIME_SPREAD_BANDS_H
#define MANYCL_RUNTIME_SPREAD_BANDS_H

#include "runtime/spread/estimate.h"

struct band {
    uint64_t first_slice, end_slice;
    struct operation_counts operations;
    struct memory_traffic *traffic; /* by parameter */
};

struct bands {
    unsigned count;
    struct band list[];
};

/* The counts are for work-groups of `group_size` work-items.
 * The caller frees the result, or it is NULL with a refusal. */
struct bands *estimate_bands(const struct settled_launch *launch, unsigned dimension,
                             double group_size);

/* A count from an estimate, which may be too large for one. */
static inline uint64_t rounded_count(double number) {
    return number < 0x1p63 ? (uint64_t)(number + 0.5) : UINT64_C(1) << 63;
}

#endif
