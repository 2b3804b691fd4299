/* One search for a plan on arrays of a fixed size. For planner.c. */
#ifndef MANYCL_MODEL_SEARCH_H
#define MANYCL_MODEL_SEARCH_H

#include "model/planner/planner.h"

/* A plan's score is its makespan. With goals it is this less the least time to spare, or if some
 * are missed, this plus the sum of their lateness. */
picoseconds passing_score(const struct plan_request *request);

/* Tries the reservations and holds in `plan` first, and stops early once a plan scores
 * `good_enough` or less. Sets all of `plan`, adding to its counts of trials and effort, and gives
 * its score. */
enum replay_status search_plans(const struct plan_request *request, struct replay *replay,
                                picoseconds good_enough, struct plan *plan, picoseconds *score);

#endif
