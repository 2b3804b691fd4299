/* What work costs in joules. docs/real-time.md gives the formula. */
#ifndef MANYCL_MODEL_ENERGY_H
#define MANYCL_MODEL_ENERGY_H

#include "model/cost.h"

/* Of one work-group's operations, and then of bytes that a memory moves. */
double energy_of_work(const struct pe_class *class, const struct work *work);
double energy_of_bytes(const struct profile *profile, enum memory_kind kind, uint64_t bytes);

static inline double watts_of(uint64_t nanowatts) {
    return (double)nanowatts / 1e9;
}

static inline double seconds_of(picoseconds time) {
    return (double)time / (double)PICOSECONDS_PER_SECOND;
}

/* With all PEs idle. */
double idle_watts(const struct profile *profile);

/* Whether the profile gives any energy or power. */
bool has_energy_figures(const struct profile *profile);

#endif
