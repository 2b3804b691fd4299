/* How long the parts of a split would take: the compiler's estimate at the model's prices.
 * A slice is the work-groups that have one id in the dimension that is cut. */
#ifndef MANYCL_RUNTIME_SPREAD_FORECAST_H
#define MANYCL_RUNTIME_SPREAD_FORECAST_H

#include "runtime/spread/placement.h"

/* One of the devices of a split. */
struct member {
    cl_device_id device;
    struct pe_set pes; /* that its part would run on */
    unsigned pe_count;
};

/* A launch that is to be divided. */
struct split {
    struct settled_launch launch;
    struct spread_properties properties;
    struct work_estimate *estimate; /* of the whole, if it has to be divided anew */
    unsigned dimension;
    uint64_t slice_count;
    unsigned member_count;
    struct member *members;
};

struct forecast;

/* NULL comes with a refusal. The split must outlive the forecast. */
struct forecast *forecast_create(const struct split *split);
void forecast_destroy(struct forecast *forecast);

/* A quick price for a member's `count` slices from `first`, as if all its work-groups were alike
 * and no other part ran. No slices take no time. */
picoseconds forecast_alone(struct forecast *forecast, unsigned member, uint64_t first,
                           uint64_t count);

/* Replays all parts together, with `counts` slices each, and stores when each ends. False if that
 * fails, or if earlier replays have used up the effort that an enqueue may take. */
bool forecast_together(struct forecast *forecast, const uint64_t *counts, picoseconds *ends);

#endif
