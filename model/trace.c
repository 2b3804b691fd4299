/* Sweeps over the starts and ends of the flows. Sums are whole numbers, so they return to zero. */
#include "model/trace.h"

#include <stdlib.h>

struct edge {
    picoseconds time;
    const struct flow *flow;
};

struct sums {
    wide load[MEMORY_KIND_COUNT], rate[MEMORY_KIND_COUNT];
    unsigned busy_pes;
};

static int compare_edges(const void *a, const void *b) {
    picoseconds first = ((const struct edge *)a)->time, second = ((const struct edge *)b)->time;
    return (first > second) - (first < second);
}

static void pass_edge(struct sums *sums, struct edge edge) {
    const struct flow *flow = edge.flow;
    bool starts = edge.time == flow->start;
    sums->busy_pes += starts ? flow->pe_count : -flow->pe_count;
    for (unsigned kind = 0; kind < MEMORY_KIND_COUNT; kind++) {
        wide load = scaled(flow->demand[kind], RATIO_ONE, flow->end - flow->start);
        wide rate = scaled(flow->bytes[kind], PICOSECONDS_PER_SECOND, flow->end - flow->start);
        sums->load[kind] += starts ? load : -load;
        sums->rate[kind] += starts ? rate : -rate;
    }
}

/* A flow that was held up for part of its time is spread over all of it, so a sum can pass 1. */
static void add_step(struct trace *trace, picoseconds time, const struct sums *sums) {
    struct trace_step step = {time, .busy_pes = sums->busy_pes}, *peak = &trace->peak;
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

bool trace_make(struct trace *trace, const struct run *run, const struct replay_result *result,
                unsigned device) {
    struct edge *edges = calloc(2 * result->flow_count + 1, sizeof *edges);
    *trace = (struct trace){.steps = calloc(2 * result->flow_count + 1, sizeof *trace->steps)};
    bool has_memory = edges && trace->steps;
    size_t count = 0;
    for (size_t i = 0; has_memory && i < result->flow_count; i++) {
        const struct flow *flow = &result->flows[i];
        if (run->commands[flow->command].device != device)
            continue;
        edges[count++] = (struct edge){flow->start, flow};
        edges[count++] = (struct edge){flow->end, flow};
    }
    if (count > 0)
        qsort(edges, count, sizeof *edges, compare_edges);
    struct sums sums = {0};
    for (size_t i = 0; i < count; i++) {
        pass_edge(&sums, edges[i]);
        if (i + 1 == count || edges[i + 1].time != edges[i].time)
            add_step(trace, edges[i].time, &sums);
    }
    free(edges);
    return has_memory;
}
