/* What work costs on an array: the only place where operations, traffic and transfers get a price.
 * docs/model.md gives the formulas. Sums and products stop at TIME_NEVER rather than wrap. */
#ifndef MANYCL_MODEL_COST_H
#define MANYCL_MODEL_COST_H

#include "model/traffic.h"
#include "scheduler/pe_set.h"

/* What has a bandwidth. Buffers are at home in those before the shared cache. */
enum memory_kind { MEMORY_SHARED, MEMORY_ON_ARRAY, MEMORY_CACHE, MEMORY_KIND_COUNT };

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

struct bytes_moved {
    uint64_t read, written;
};

static inline void add_bytes(struct bytes_moved *total, struct bytes_moved bytes, uint64_t times) {
    add_to(&total->read, time_product(bytes.read, times));
    add_to(&total->written, time_product(bytes.written, times));
}

/* A work-group's traffic for the buffers in one memory, in bytes. */
struct memory_work {
    uint64_t touched, requested, missed; /* by its reads: see struct stream_rates */
    uint64_t stored;                     /* that leave the PE, for writes and atomics */
    uint64_t copies, copied_in, copied_out;
    struct bytes_moved moved; /* by the memory itself */
    uint64_t scattered;       /* of those */
};

/* What one work-group does. */
struct work {
    struct operation_counts operations;
    struct memory_work traffic[MEMORY_CACHE];
    uint64_t items, accesses;
    uint64_t distinct_bytes;
    uint64_t turns;                /* its atomics on the launch's busiest line, as a ratio */
    uint64_t overlapped, blocking; /* as in its footprint */
};

/* A work-group or a transfer ends when its own time is over, each memory has served it, and its
 * atomics have had their turns. */
struct cost {
    picoseconds own;                       /* on its PE or DMA channel, stalls included */
    picoseconds memory[MEMORY_KIND_COUNT]; /* of each memory's whole bandwidth */
    picoseconds turns;
    picoseconds computing, stalled; /* parts of `own`; in the rest, the PE moves bytes */
    uint64_t pressure;              /* on the shared cache: bytes touched in a millisecond */
};

/* The work-groups that use a resource at one time. Their load is the sum of each one's demand over
 * its own time, as a ratio. */
struct crowd {
    uint64_t count, load;
};

/* Such as "in place" and "copied in". */
const char *placement_name(enum placement placement);

/* The memory that a buffer is in. */
const struct memory_profile *home_of(const struct profile *profile, enum placement placement);

/* Adds the traffic of one buffer. Of one without streams, only the memory need be set. */
void work_add_traffic(struct work *work, const struct profile *profile,
                      const struct buffer_use *buffer, const struct memory_traffic *traffic);

struct bytes_moved bytes_of_group(const struct profile *profile, const struct work *work,
                                  enum memory_kind kind);
struct bytes_moved bytes_of_transfer(const struct profile *profile, enum transfer_route route,
                                     uint64_t bytes, enum memory_kind kind);

struct cost cost_of_group(const struct profile *profile, unsigned class_index,
                          const struct work *work);
struct cost cost_of_transfer(const struct profile *profile, enum transfer_route route,
                             uint64_t bytes);

/* What a work-group adds to the load of a resource. */
uint64_t load_of(picoseconds demand, picoseconds own);

/* The cost with the delays of queueing, at each memory and among `peers` of the same launch. */
struct cost cost_in_crowds(const struct profile *profile, struct cost cost,
                           const struct crowd crowds[MEMORY_KIND_COUNT], uint64_t peers);

/* How long it takes when `sharers` that are alike run at once, and nothing else does. */
picoseconds cost_duration(const struct profile *profile, struct cost cost, uint64_t sharers);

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

#endif
