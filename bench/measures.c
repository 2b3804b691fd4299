/* The table of measures. */
#include "bench/measures.h"

#include <string.h>

static const char *const one_job[] = {"", NULL};
static const char *const scaling_jobs[] = {
    "source x1",    "source x10", "work-items x1", "work-items x10", "commands x1",
    "commands x10", NULL};

const struct measure measures[MEASURE_COUNT] = {
    {"steady", "one launch, once warm", probe_steady, NULL, false},
    {"effort", "CPU time of one launch, once warm, over all threads", probe_effort, NULL, false},
    {"cold", "build and first launch, with an empty cache", probe_cold, NULL, false},
    {"latency", "start-up and the cost of a small launch", probe_latency, one_job, false},
    {"rebuild", "the same small source again, in one process", probe_rebuild, one_job, false},
    {"idle", "CPU time used after a launch has finished", probe_idle, one_job, false},
    {"copies", "moving 128 MiB", probe_copies, one_job, false},
    {"scaling", "ten times the source, work-items or queued commands", probe_scaling, scaling_jobs,
     true},
};

const struct measure *find_measure(const char *name) {
    for (size_t i = 0; i < MEASURE_COUNT; i++)
        if (strcmp(measures[i].name, name) == 0)
            return &measures[i];
    fail("there is no measure named \"%s\"; see --help", name);
}
