/* The table of measures. */
#include "bench/measures.h"

#include <string.h>

static const char *const one_job[] = {"", NULL};
static const char *const scaling_jobs[] = {
    "source x1",    "source x10", "work-items x1", "work-items x10", "commands x1",
    "commands x10", NULL};
static const char *const transfer_jobs[] = {"4 KiB",    "256 KiB",   "1024 KiB",
                                            "4096 KiB", "65536 KiB", NULL};
static const char *const launch_jobs[] = {"16384 items", "131072 items", "524288 items",
                                          "2097152 items", NULL};
static const char *const extension_jobs[] = {"4096 items", "2097152 items", NULL};

const struct measure measures[MEASURE_COUNT] = {
    {"steady", "one launch, once warm", probe_steady, NULL, false},
    {"effort", "CPU time of one launch, once warm, over all threads", probe_effort, NULL, false},
    {"cold", "build and first launch, with an empty cache", probe_cold, NULL, false},
    {"latency", "start-up and the cost of a small launch", probe_latency, one_job, false},
    {"rebuild", "the same small source again, in one process", probe_rebuild, one_job, false},
    {"idle", "CPU time used after a launch has finished", probe_idle, one_job, false},
    {"copies", "moving 128 MiB", probe_copies, one_job, false},
    {"transfers", "reads, writes, copies, fills, maps and new buffers, small and large",
     probe_transfers, transfer_jobs, false},
    {"launches", "short launches, waited for one by one and in a chain", probe_launches,
     launch_jobs, false},
    {"printf", "a line printed by a kernel", probe_printf, one_job, false},
    {"extensions", "reserved and spread launches, on a platform that has them", probe_extensions,
     extension_jobs, false},
    {"scaling", "ten times the source, work-items or queued commands", probe_scaling, scaling_jobs,
     true},
};

const struct measure *find_measure(const char *name) {
    for (size_t i = 0; i < MEASURE_COUNT; i++)
        if (strcmp(measures[i].name, name) == 0)
            return &measures[i];
    fail("there is no measure named \"%s\"; see --help", name);
}
