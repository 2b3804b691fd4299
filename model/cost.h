/* What work costs on an array: the only place where operations, traffic and transfers get a price.
 * docs/model.md gives the formulas. Sums and products stop at TIME_NEVER rather than wrap. */
#ifndef MANYCL_MODEL_COST_H
#define MANYCL_MODEL_COST_H

#include "model/profile.h"
#include "scheduler/pe_set.h"

#define TIME_NEVER UINT64_MAX

enum memory_kind { MEMORY_SHARED, MEMORY_ON_ARRAY, MEMORY_KIND_COUNT };

/* Where a launch finds a buffer. Without on-array memory, each of them means in place. */
enum placement {
    PLACEMENT_RESIDENT,           /* on the array, where the program's own transfers put it */
    PLACEMENT_IN_PLACE,           /* in shared memory */
    PLACEMENT_COPIED_IN,          /* DMA brings it to the array before the launch */
    PLACEMENT_COPIED_IN_AND_BACK, /* and returns it afterwards */
    PLACEMENT_COUNT,
};

enum transfer_route {
    ROUTE_TO_ARRAY,   /* a write to a resident buffer */
    ROUTE_FROM_ARRAY, /* a read from one */
    ROUTE_ON_ARRAY,   /* a copy between resident buffers, or a fill */
    ROUTE_IN_SHARED,  /* any transfer that touches only buffers that are used in place */
    ROUTE_COUNT,
};

/* What one work-group does. */
struct work {
    struct operation_counts operations;
    struct memory_traffic traffic[MEMORY_KIND_COUNT];
};

/* A work-group or a transfer ends when its own time is over and each memory has served it. */
struct cost {
    picoseconds own;                       /* on its PE or DMA channel, stalls included */
    picoseconds memory[MEMORY_KIND_COUNT]; /* of each memory's whole bandwidth */
};

/* Such as "in place" and "copied in". */
const char *placement_name(enum placement placement);

/* Adds the traffic of one buffer to the memory that it is in. */
void work_add_traffic(struct work *work, const struct profile *profile, enum placement placement,
                      const struct memory_traffic *traffic);

struct cost cost_of_group(const struct profile *profile, unsigned class_index,
                          const struct work *work);
struct cost cost_of_transfer(const struct profile *profile, enum transfer_route route,
                             uint64_t bytes);

/* How long it takes when `sharers` that are alike run at once, and nothing else does. */
picoseconds cost_duration(struct cost cost, uint64_t sharers);

/* The DMA time that a placement adds to a launch, for a buffer of `size` bytes. */
picoseconds cost_of_placement(const struct profile *profile, enum placement placement,
                              uint64_t size);

/* A launch of equal work-groups that has `pes` to itself, or the whole array if that is NULL. It
 * includes the launch cost. The replay gives the same for PEs of one class, and for several
 * classes unless they contend for bandwidth. */
picoseconds cost_of_launch(const struct profile *profile, const struct pe_set *pes,
                           const struct work *group, uint64_t group_count);

/* Cycles are those of the profile's first class of PEs. Both round to the nearest. */
uint64_t time_in_cycles(const struct profile *profile, picoseconds time);
picoseconds time_of_cycles(const struct profile *profile, uint64_t cycles);

static inline picoseconds time_sum(picoseconds a, picoseconds b) {
    return a + b < a ? TIME_NEVER : a + b;
}

static inline picoseconds time_product(picoseconds time, uint64_t factor) {
    picoseconds product;
    return __builtin_mul_overflow(time, factor, &product) ? TIME_NEVER : product;
}

#endif
