/* Searches for the reservations, by kernel name, under which a run ends soonest in the model.
 * Effort is counted in the replay's steps and not by a clock, so a search can be repeated. */
#ifndef MANYCL_MODEL_PLANNER_H
#define MANYCL_MODEL_PLANNER_H

#include "model/replay.h"

#define WHOLE_RUN SIZE_MAX

/* About two seconds' worth. */
#define PLAN_USUAL_EFFORT UINT64_C(400000000)

struct plan_progress {
    unsigned pe_count;
    uint64_t trial_count, effort_spent;
    picoseconds best;
};

/* An end that must come `lead` before the request's own, and so counts as that much later. */
struct earlier_end {
    size_t kernel; /* or WHOLE_RUN */
    picoseconds lead;
};

struct plan_request {
    const struct run *run;
    const struct profile *profiles; /* for each device */
    size_t kernel;                  /* whose last launch is to end soonest, or WHOLE_RUN */
    uint64_t effort;                /* a few plain choices are tried even beyond it */
    void (*show_progress)(void *state, const struct plan_progress *progress); /* may be NULL */
    void *progress_state;
    const struct earlier_end *earlier_ends;
    size_t earlier_end_count;
};

/* The caller provides `reservations`, with room for each kernel name. */
struct plan {
    unsigned pe_count;      /* of the largest device */
    unsigned *reservations; /* 0 leaves a kernel elastic; AS_RECORDED for one that may wait */
    /* When the run or the kernel ends: as planned, one kernel at a time, and with no reservations
     * but those that are needed. The plan is never worse than the last. */
    picoseconds time, exclusive_time, elastic_time;
    uint64_t trial_count, effort_spent;
    bool is_exhaustive; /* every choice was tried */
};

/* When a kernel's last launch, or WHOLE_RUN, ended. */
picoseconds end_of_kernel(const struct run *run, const struct replay_result *result, size_t kernel);

/* Plans heed model/needs.h. The caller sees to it that the largest size is enough for those. */
enum replay_status plan_reservations(const struct plan_request *request, struct plan *plan);

/* Finds the fewest PEs for each device, up to `most_pes`, with a plan that ends by the deadline.
 * If there is none, the plan is the best at `most_pes`, and its time is past the deadline. */
enum replay_status plan_for_deadline(const struct plan_request *request, picoseconds deadline,
                                     unsigned most_pes, struct plan *plan);

#endif
