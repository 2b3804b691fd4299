/* Searches for the reservations and holds, by kernel name, under which a run ends soonest in the
 * model, or meets its goals on the fewest PEs. Effort is counted in the replay's steps and not by a
 * clock, so a search can be repeated. */
#ifndef MANYCL_MODEL_PLANNER_H
#define MANYCL_MODEL_PLANNER_H

#include "model/periods.h"

#define WHOLE_RUN SIZE_MAX

/* About two seconds' worth. */
#define PLAN_USUAL_EFFORT UINT64_C(400000000)

struct plan_progress {
    unsigned pe_count;
    uint64_t trial_count;
};

/* A latency, which bounds each passage through a chain, or else a deadline. */
struct goal {
    const struct chain *chain; /* or NULL */
    size_t kernel;             /* that must end in time: the chain's last, or perhaps WHOLE_RUN */
    picoseconds limit;
};

/* The slowest of a chain. For a deadline it starts at 0. */
struct passage worst_passage(const struct run *run, const struct replay_result *result,
                             const struct goal *goal);

struct plan_request {
    const struct run *run;
    const struct profile *profiles;  /* for each device */
    const struct releases *releases; /* or NULL */
    const struct goal *goals;
    size_t goal_count;
    uint64_t effort; /* a few plain choices are tried even beyond it */
    void (*show_progress)(void *state, const struct plan_progress *progress); /* may be NULL */
    void *progress_state;
};

/* The caller provides `reservations` and `holds`, with room for each kernel name. */
struct plan {
    unsigned pe_count;      /* of the largest device */
    unsigned *reservations; /* 0 leaves a kernel elastic; AS_RECORDED for one that may wait */
    struct hold *holds;     /* only for latencies, or goals among periods */
    size_t hold_count;
    uint64_t trial_count, effort_spent;
    bool is_exhaustive; /* every choice was tried */
};

/* Both heed model/needs.h, and the caller sees to it that the largest size is enough for those. A
 * plan is never worse than having no reservations. */

/* On the profiles' own PEs, for a request with no goals. */
enum replay_status plan_reservations(const struct plan_request *request, struct plan *plan);

/* Finds the fewest PEs for each device, up to `most_pes`, with a plan that meets all the goals. If
 * there is none, the plan is the nearest at `most_pes`. */
enum replay_status plan_for_goals(const struct plan_request *request, unsigned most_pes,
                                  struct plan *plan);

#endif
