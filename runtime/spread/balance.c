/* Two searches. The first finds the earliest deadline that the members can meet if each is priced
 * alone. That misses shared bandwidth and the order of unequal work-groups, so the second replays
 * the parts together, and moves slices from the one that ends last for as long as that helps. */
#include "runtime/spread/balance.h"

#include <stdlib.h>
#include <string.h>

/* The first search stops when it has the deadline to within one part in this many. */
enum { DEADLINE_PRECISION = 128 };

/* For each member. */
struct division {
    uint64_t *counts;
    picoseconds *ends;
};

struct balancer {
    const struct split *split;
    struct forecast *forecast;
    struct division best, trial;
    uint64_t *start; /* the counts that moves are made from */
};

/* Each alone */

/* The most slices from `first` on that the member can finish by the deadline. */
static uint64_t most_slices(const struct balancer *balancer, unsigned member, uint64_t first,
                            picoseconds deadline) {
    uint64_t possible = 0, too_many = balancer->split->slice_count - first;
    if (forecast_alone(balancer->forecast, member, first, too_many) <= deadline)
        return too_many;
    while (too_many - possible > 1) {
        uint64_t count = possible + (too_many - possible) / 2;
        bool is_in_time = forecast_alone(balancer->forecast, member, first, count) <= deadline;
        *(is_in_time ? &possible : &too_many) = count;
    }
    return possible;
}

/* Has each member in turn take all that it can. Returns whether no slice is left. */
static bool meet_deadline(struct balancer *balancer, picoseconds deadline) {
    uint64_t first = 0;
    for (unsigned i = 0; i < balancer->split->member_count; i++) {
        balancer->best.counts[i] = most_slices(balancer, i, first, deadline);
        first += balancer->best.counts[i];
    }
    return first == balancer->split->slice_count;
}

static void meet_earliest_deadline(struct balancer *balancer) {
    picoseconds missed = 0,
                met = forecast_alone(balancer->forecast, 0, 0, balancer->split->slice_count);
    while (met - missed > met / DEADLINE_PRECISION + 1) {
        picoseconds deadline = missed + (met - missed) / 2;
        *(meet_deadline(balancer, deadline) ? &met : &missed) = deadline;
    }
    meet_deadline(balancer, met);
}

/* All together */

static unsigned last_to_end(const struct balancer *balancer, const struct division *division) {
    unsigned last = 0;
    for (unsigned i = 1; i < balancer->split->member_count; i++)
        last = division->ends[i] > division->ends[last] ? i : last;
    return last;
}

/* Where several members tie for the latest end, making one of them earlier counts as progress. */
static bool is_better(const struct balancer *balancer, const struct division *a,
                      const struct division *b) {
    picoseconds a_end = a->ends[last_to_end(balancer, a)],
                b_end = b->ends[last_to_end(balancer, b)];
    int fewer_last = 0;
    for (unsigned i = 0; i < balancer->split->member_count; i++)
        fewer_last += (b->ends[i] == b_end) - (a->ends[i] == a_end);
    return a_end < b_end || (a_end == b_end && fewer_last > 0);
}

/* Keeps the result if it is the best yet. Returns whether a larger move may be better still. */
static bool try_move(struct balancer *balancer, unsigned giver, unsigned taker, uint64_t slices) {
    size_t size = balancer->split->member_count * sizeof(uint64_t);
    struct division *trial = &balancer->trial;
    memcpy(trial->counts, balancer->start, size);
    trial->counts[giver] -= slices;
    trial->counts[taker] += slices;
    if (!forecast_together(balancer->forecast, trial->counts, trial->ends))
        return false;
    if (is_better(balancer, trial, &balancer->best)) {
        memcpy(balancer->best.counts, trial->counts, size);
        memcpy(balancer->best.ends, trial->ends, size);
    }
    return trial->ends[taker] < trial->ends[giver];
}

/* Looks for the move after which the two end together: doubling it, then halving the difference. */
static void try_moves(struct balancer *balancer, unsigned giver, unsigned taker) {
    uint64_t too_few = 0, too_many = balancer->start[giver] + 1;
    while (too_many - too_few > 1) {
        uint64_t slices = too_few + smaller_of(too_few + 1, (too_many - too_few) / 2);
        *(try_move(balancer, giver, taker, slices) ? &too_few : &too_many) = slices;
    }
}

static void refine(struct balancer *balancer) {
    unsigned member_count = balancer->split->member_count;
    struct division *best = &balancer->best;
    if (!forecast_together(balancer->forecast, best->counts, best->ends))
        return;
    do {
        unsigned giver = last_to_end(balancer, best);
        memcpy(balancer->start, best->counts, member_count * sizeof(uint64_t));
        for (unsigned taker = 0; taker < member_count; taker++)
            if (taker != giver)
                try_moves(balancer, giver, taker);
    } while (memcmp(balancer->start, best->counts, member_count * sizeof(uint64_t)) != 0);
}

bool balance_slices(const struct split *split, uint64_t *counts) {
    size_t count = split->member_count;
    uint64_t *tables = allocate(4 * count, sizeof *tables);
    struct forecast *forecast = tables ? forecast_create(split) : NULL;
    if (forecast) {
        struct balancer balancer = {split,
                                    forecast,
                                    {counts, tables},
                                    {tables + count, tables + 2 * count},
                                    tables + 3 * count};
        meet_earliest_deadline(&balancer);
        refine(&balancer);
        forecast_destroy(forecast);
    }
    free(tables);
    return call_status() == CL_SUCCESS;
}
