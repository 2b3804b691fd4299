/* Zero-copy or copy, for each buffer of a launch. The choice is the same for every profile, so a
 * recording carries it to any; replay_placement says what becomes of it on a given array. */
#ifndef MANYCL_RUNTIME_SPREAD_PLACEMENT_H
#define MANYCL_RUNTIME_SPREAD_PLACEMENT_H

#include "runtime/commands/ndrange.h"
#include "runtime/spread/estimate.h"
#include "runtime/spread/properties.h"

/* It is also the query data of a placed launch's event. */
struct launch_placement {
    size_t count;
    struct run_buffer buffers[]; /* by parameter, without names */
};

/* `estimate` is that of `part`, which is NULL if the launch runs in one piece.
 * The caller frees the result, or it is NULL with a refusal. */
struct launch_placement *choose_placement(const struct settled_launch *launch,
                                          const struct spread_properties *properties,
                                          const struct work_estimate *estimate,
                                          const struct range_part *part);

/* As ndrange_create, but with the buffers placed. The launch has been settled on that queue. */
cl_event placed_launch_create(const struct request *request, const struct settled_launch *launch,
                              struct range range, const struct range_part *part,
                              const struct spread_properties *properties);

#endif
