#include "runtime/spread/division.h"

#include "runtime/spread/balance.h"

#include <math.h>
#include <stdlib.h>

/* Operations and accesses of one work-item, times their trip counts. */
enum { LIGHT_BELOW = 100, HEAVY_FROM = 1000 };

/* Rounding the ends rather than the counts keeps the sum right. */
static void divide_in_proportion(const struct split *split, const double *shares,
                                 uint64_t *counts) {
    double total = 0, so_far = 0, slices = (double)split->slice_count;
    for (unsigned i = 0; i < split->member_count; i++)
        total += shares[i];
    uint64_t start = 0;
    for (unsigned i = 0; i < split->member_count; i++) {
        so_far += shares[i];
        double place = round(so_far / total * slices);
        uint64_t end = place < slices ? (uint64_t)place : split->slice_count;
        counts[i] = end - start;
        start = end;
    }
}

static double weight_factor(const struct split *split) {
    const struct work_estimate *estimate = split->estimate;
    double weight = 0;
    for (unsigned kind = 0; kind < OPERATION_KIND_COUNT; kind++)
        weight += estimate->operations[kind];
    for (size_t i = 0; i < split->launch.kernel->signature->parameter_count; i++)
        weight += estimate->arguments[i].reads + estimate->arguments[i].writes;
    return weight >= HEAVY_FROM ? 0.25 : weight >= LIGHT_BELOW ? 0.75 : 1.25;
}

/* From the smallest device up, each gets its share of the PEs times the kernel's factor, while any
 * work is left. The largest gets the rest. `shares` starts as zeros. */
static void share_by_weight(const struct split *split, double *shares) {
    const struct member *members = split->members;
    double factor = weight_factor(split), left = 0;
    for (unsigned i = 0; i < split->member_count; i++)
        left += members[i].pe_count;
    for (unsigned step = 1; step <= split->member_count && left > 0; step++) {
        unsigned next = split->member_count;
        for (unsigned i = 0; i < split->member_count; i++)
            if (shares[i] == 0 &&
                (next == split->member_count || members[i].pe_count < members[next].pe_count))
                next = i;
        shares[next] =
            step == split->member_count ? left : fmin(members[next].pe_count * factor, left);
        left -= shares[next];
    }
}

static bool divide_by_shares(const struct split *split, uint64_t *counts) {
    const struct spread_properties *asked = &split->properties;
    double *shares = allocate(split->member_count, sizeof *shares);
    if (!shares)
        return false;
    if (asked->rule == CL_SPLIT_BY_WEIGHT_MANYCL)
        share_by_weight(split, shares);
    else
        for (unsigned i = 0; i < split->member_count; i++)
            shares[i] = (double)(asked->shares ? asked->shares[i] : split->members[i].pe_count);
    divide_in_proportion(split, shares, counts);
    free(shares);
    return true;
}

bool divide_slices(const struct split *split, uint64_t *counts) {
    bool is_by_cost =
        split->properties.rule == CL_SPLIT_BY_COST_MANYCL && !split->properties.shares;
    return is_by_cost && split->member_count > 1 ? balance_slices(split, counts)
                                                 : divide_by_shares(split, counts);
}
