/* What a replay comes to: totals for each kernel and device, and the critical path. */
#ifndef MANYCL_MODEL_SUMMARY_H
#define MANYCL_MODEL_SUMMARY_H

#include "model/energy.h"
#include "model/periods.h"
#include "model/trace.h"

/* Over all launches of one kernel name. */
struct kernel_totals {
    uint64_t launch_count, group_count;
    picoseconds wait, run; /* from ready to start, and from start to end */
    picoseconds last_end;
    struct latencies latencies; /* from each launch's release to its end */
    unsigned most_pes;
    /* Launches with fewer work-groups than the PEs that they asked for, and the worst of them. */
    uint64_t starved_count, starved_groups;
    unsigned starved_pes;
    uint64_t buffer_bytes, local_memory_bytes; /* the most that one launch needs */
    struct usage usage;                        /* zeros unless the replay kept that */
};

struct summary {
    struct kernel_totals *kernels; /* for each kernel name */
    picoseconds duration; /* the makespan, or to the end of the last period if that is later */
    /* Zeros unless the replay kept its usage. The peaks are by kernel name, and then of everything.
     */
    double joules, *peak_watts;
    /* The share of PE time that went into work-groups, from 0 to 1. */
    double utilisation, device_utilisation[MAX_DEVICES];
    /* The share of each memory's bandwidth that was used. */
    double memory_utilisation[MAX_DEVICES][MEMORY_KIND_COUNT];
    struct trace traces[MAX_DEVICES]; /* empty unless the replay kept its usage */
    /* The launches and transfers that held each other up, from the first to the last to end. */
    size_t path_length;
    size_t *path;
};

/* `profiles` are those of the replay, and not NULL. False when memory runs out. */
bool summary_make(struct summary *summary, const struct run *run, const struct profile *profiles,
                  const struct replay_result *result);
void summary_free(struct summary *summary);

static inline double mean_watts(const struct summary *summary, double joules) {
    return summary->duration ? joules / seconds_of(summary->duration) : 0;
}

/* What most of the time went to. */
enum bound main_bound(const struct usage *usage);
double share_of_bound(const struct usage *usage, enum bound bound);

/* From 0 to 1. The cache must have had lookups. */
double hit_rate(const struct cache_usage *usage);

#endif
