/* The things that can be measured. */
#ifndef MANYCL_BENCH_MEASURES_H
#define MANYCL_BENCH_MEASURES_H

#include "bench/probe.h"

enum { MEASURE_COUNT = 12 };

struct measure {
    const char *name, *description;
    void (*probe)(struct probe *);
    const char *const *jobs; /* ends with NULL; if this is NULL, the jobs are the workloads */
    bool shows_growth;       /* the jobs come in pairs, of which the second is larger */
};

extern const struct measure measures[MEASURE_COUNT];

const struct measure *find_measure(const char *name);

#endif
