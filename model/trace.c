/* Sweeps over the starts and ends of the flows. Sums are whole numbers, so they return to zero. */
#include "model/trace.h"

#include "model/energy.h"

#include <math.h>
#include <stdlib.h>

enum { EVERY_DEVICE = MAX_DEVICES };

struct edge {
    picoseconds time;
    const struct flow *flow;
};

struct sums {
    wide load[MEMORY_KIND_COUNT], rate[MEMORY_KIND_COUNT];
    unsigned busy_pes;
    int64_t nanowatts; /* above those of the idle array */
};

static int compare_edges(const void *a, const void *b) {
    picoseconds first = ((const struct edge *)a)->time, second = ((const struct edge *)b)->time;
    return (first > second) - (first < second);
}

static int64_t nanowatts_added(struct edge edge, double watts_saved) {
    const struct flow *flow = edge.flow;
    double watts = fmin(flow->joules / seconds_of(flow->end - flow->start) - watts_saved, 1e6);
    return llround(watts * 1e9) * (edge.time == flow->start ? 1 : -1);
}

static void pass_edge(struct sums *sums, struct edge edge) {
    const struct flow *flow = edge.flow;
    bool starts = edge.time == flow->start;
    sums->nanowatts += nanowatts_added(edge, flow->idle_watts);
    sums->busy_pes += starts ? flow->pe_count : -flow->pe_count;
    for (unsigned kind = 0; kind < MEMORY_KIND_COUNT; kind++) {
        wide load = scaled(flow->demand[kind], RATIO_ONE, flow->end - flow->start);
        wide rate = scaled(flow->bytes[kind], PICOSECONDS_PER_SECOND, flow->end - flow->start);
        sums->load[kind] += starts ? load : -load;
        sums->rate[kind] += starts ? rate : -rate;
    }
}

/* A flow that was held up for part of its time is spread over all of it, so a sum can pass 1. */
static void add_step(struct trace *trace, picoseconds time, const struct sums *sums, double idle) {
    struct trace_step step = {time, .busy_pes = sums->busy_pes,
                              .watts = idle + (double)sums->nanowatts / 1e9};
    struct trace_step *peak = &trace->peak;
    peak->watts = fmax(peak->watts, step.watts);
    for (unsigned kind = 0; kind < MEMORY_KIND_COUNT; kind++) {
        double load = (double)sums->load[kind] / (double)RATIO_ONE, excess = load > 1 ? load : 1;
        step.utilisation[kind] = load / excess;
        step.bytes_per_second[kind] = (double)sums->rate[kind] / excess;
        if (step.utilisation[kind] > peak->utilisation[kind])
            peak->utilisation[kind] = step.utilisation[kind];
        if (step.bytes_per_second[kind] > peak->bytes_per_second[kind])
            peak->bytes_per_second[kind] = step.bytes_per_second[kind];
    }
    peak->busy_pes = (unsigned)larger_of(peak->busy_pes, step.busy_pes);
    trace->steps[trace->step_count++] = step;
}

/* For the caller to free. After the last comes one with no flow. */
static struct edge *sorted_edges(const struct run *run, const struct replay_result *result,
                                 unsigned device) {
    struct edge *edges = calloc(2 * result->flow_count + 1, sizeof *edges);
    size_t count = 0;
    for (size_t i = 0; edges && i < result->flow_count; i++) {
        const struct flow *flow = &result->flows[i];
        if (device != EVERY_DEVICE && run->commands[flow->command].device != device)
            continue;
        edges[count++] = (struct edge){flow->start, flow};
        edges[count++] = (struct edge){flow->end, flow};
    }
    if (count > 0)
        qsort(edges, count, sizeof *edges, compare_edges);
    return edges;
}

static bool ends_moment(const struct edge *edge) {
    return !edge[1].flow || edge[1].time != edge->time;
}

bool trace_make(struct trace *trace, const struct run *run, const struct profile *profiles,
                const struct replay_result *result, unsigned device) {
    struct edge *edges = sorted_edges(run, result, device);
    double idle = idle_watts(&profiles[device]);
    *trace = (struct trace){.steps = calloc(2 * result->flow_count + 1, sizeof *trace->steps),
                            .peak.watts = idle};
    bool has_memory = edges && trace->steps;
    struct sums sums = {0};
    for (const struct edge *edge = edges; has_memory && edge->flow; edge++) {
        pass_edge(&sums, *edge);
        if (ends_moment(edge))
            add_step(trace, edge->time, &sums, idle);
    }
    free(edges);
    return has_memory;
}

/* The sums are in nanowatts, with that of everything last. */
static void sweep_power(const struct run *run, const struct edge *edges, int64_t *sums,
                        double *peaks) {
    size_t all = run->kernel_count;
    for (const struct edge *moment = edges, *edge = edges; edge->flow; edge++) {
        const struct run_command *command = &run->commands[edge->flow->command];
        sums[all] += nanowatts_added(*edge, edge->flow->idle_watts);
        if (command->kind == RUN_LAUNCH)
            sums[command->launch.kernel] += nanowatts_added(*edge, 0);
        for (; ends_moment(edge) && moment <= edge; moment++) {
            command = &run->commands[moment->flow->command];
            size_t kernel = command->kind == RUN_LAUNCH ? command->launch.kernel : all;
            peaks[kernel] = fmax(peaks[kernel], (double)sums[kernel] / 1e9);
            peaks[all] = fmax(peaks[all], (double)sums[all] / 1e9);
        }
    }
}

bool find_peak_watts(const struct run *run, const struct profile *profiles,
                     const struct replay_result *result, double *peaks) {
    struct edge *edges = sorted_edges(run, result, EVERY_DEVICE);
    int64_t *sums = calloc(run->kernel_count + 1, sizeof *sums);
    bool has_memory = edges && sums;
    if (has_memory)
        sweep_power(run, edges, sums, peaks);
    for (unsigned device = 0; device < run->device_count; device++)
        peaks[run->kernel_count] += idle_watts(&profiles[device]);
    free(edges);
    free(sums);
    return has_memory;
}
