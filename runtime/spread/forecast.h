/* How long part of a launch would take on a device: the compiler's estimate at the model's prices.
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
    struct work_estimate *estimate; /* of the whole */
    unsigned dimension;
    uint64_t slice_count;
    unsigned member_count;
    struct member *members;
};

struct forecast;

/* NULL comes with a refusal. The split must outlive the forecast. Destroying NULL does nothing. */
struct forecast *forecast_create(const struct split *split);
void forecast_destroy(struct forecast *forecast);

/* For `count` slices from `first`, with the device to themselves. No slices take no time. */
picoseconds forecast_time(struct forecast *forecast, const struct member *member, uint64_t first,
                          uint64_t count);

#endif
