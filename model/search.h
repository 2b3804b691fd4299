/* One search for reservations on arrays of a fixed size. For planner.c. */
#ifndef MANYCL_MODEL_SEARCH_H
#define MANYCL_MODEL_SEARCH_H

#include "model/planner.h"

/* Tries `hint` first, unless that is NULL. Stops early once a plan ends by `good_enough`. Sets all
 * of `plan` but `exclusive_time`, and adds to its counts of trials and effort. */
enum replay_status search_reservations(const struct plan_request *request, struct replay *replay,
                                       const unsigned *hint, picoseconds good_enough,
                                       struct plan *plan);

/* The latest of the ends that count for the request. */
picoseconds time_to_beat(const struct plan_request *request, const struct replay_result *result);

#endif
