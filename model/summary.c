#include "model/summary.h"

#include <stdlib.h>

static void add_usage(struct usage *total, const struct usage *usage) {
    for (unsigned kind = 0; kind < OPERATION_KIND_COUNT; kind++)
        add_to(&total->operations.of[kind], usage->operations.of[kind]);
    add_to(&total->items, usage->items);
    add_to(&total->accesses, usage->accesses);
    total->joules += usage->joules;
    add_bytes(&total->accessed, usage->accessed, 1);
    for (unsigned kind = 0; kind < MEMORY_KIND_COUNT; kind++)
        add_bytes(&total->moved[kind], usage->moved[kind], 1);
    total->pe_cache.lookups += usage->pe_cache.lookups;
    total->pe_cache.misses += usage->pe_cache.misses;
    total->shared_cache.lookups += usage->shared_cache.lookups;
    total->shared_cache.misses += usage->shared_cache.misses;
    total->touched_bytes = larger_of(total->touched_bytes, usage->touched_bytes);
    for (unsigned bound = 0; bound < BOUND_COUNT; bound++)
        add_to(&total->time_by_bound[bound], usage->time_by_bound[bound]);
}

enum bound main_bound(const struct usage *usage) {
    enum bound most = BOUND_COMPUTING;
    for (unsigned bound = 0; bound < BOUND_COUNT; bound++)
        most = usage->time_by_bound[bound] > usage->time_by_bound[most] ? bound : most;
    return most;
}

double share_of_bound(const struct usage *usage, enum bound bound) {
    double total = 0;
    for (unsigned other = 0; other < BOUND_COUNT; other++)
        total += (double)usage->time_by_bound[other];
    return total > 0 ? (double)usage->time_by_bound[bound] / total : 0;
}

double hit_rate(const struct cache_usage *usage) {
    return usage->misses < usage->lookups ? 1 - (double)usage->misses / (double)usage->lookups : 0;
}

static void add_launch(struct kernel_totals *totals, const struct run_launch *launch,
                       const struct command_timing *timing) {
    uint64_t groups = launch_group_count(launch), buffer_bytes = 0;
    for (size_t i = 0; i < launch->buffer_count; i++)
        add_to(&buffer_bytes, launch->buffers[i].size);
    totals->buffer_bytes = larger_of(totals->buffer_bytes, buffer_bytes);
    totals->local_memory_bytes = larger_of(totals->local_memory_bytes, launch->local_memory_size);
    totals->launch_count++;
    totals->group_count += groups;
    totals->wait = time_sum(totals->wait, timing->start - timing->ready);
    totals->run = time_sum(totals->run, timing->end - timing->start);
    totals->last_end = larger_of(totals->last_end, timing->end);
    totals->most_pes = (unsigned)larger_of(totals->most_pes, timing->most_pes);
    if (groups >= timing->asked_pes)
        return;
    totals->starved_count++;
    if (timing->asked_pes - groups > totals->starved_pes - totals->starved_groups) {
        totals->starved_groups = groups;
        totals->starved_pes = timing->asked_pes;
    }
}

static void measure_utilisation(struct summary *summary, const struct run *run,
                                const struct profile *profiles,
                                const struct replay_result *result) {
    double busy[MAX_DEVICES] = {0}, all_busy = 0, all_offered = 0;
    for (size_t i = 0; i < run->command_count; i++)
        busy[run->commands[i].device] += (double)result->timings[i].busy;
    for (unsigned device = 0; result->makespan > 0 && device < run->device_count; device++) {
        double offered = (double)result->makespan * profile_pe_count(&profiles[device]);
        summary->device_utilisation[device] = busy[device] / offered;
        for (unsigned kind = 0; kind < MEMORY_KIND_COUNT; kind++)
            summary->memory_utilisation[device][kind] =
                (double)result->memory_busy[device][kind] / (double)result->makespan;
        all_busy += busy[device];
        all_offered += offered;
    }
    summary->utilisation = all_offered > 0 ? all_busy / all_offered : 0;
}

/* A busy PE takes its busy power in place of its idle power. */
static void add_up_energy(struct summary *summary, const struct run *run,
                          const struct profile *profiles, const struct replay_result *result) {
    for (size_t i = 0; i < run->command_count; i++)
        summary->joules += result->usages[i].joules;
    for (unsigned device = 0; device < run->device_count; device++)
        summary->joules += idle_watts(&profiles[device]) * seconds_of(summary->duration);
    for (const struct flow *flow = result->flows; flow < result->flows + result->flow_count; flow++)
        summary->joules -= flow->idle_watts * seconds_of(flow->end - flow->start);
}

/* The latencies of each kernel are gathered side by side. */
static bool measure_latencies(struct summary *summary, const struct run *run,
                              const struct replay_result *result) {
    picoseconds *times = calloc(run->command_count + 1, sizeof *times);
    size_t *ends = calloc(run->kernel_count + 1, sizeof *ends);
    bool has_memory = times && ends;
    for (size_t kernel = 0; has_memory && kernel < run->kernel_count; kernel++)
        ends[kernel + 1] = ends[kernel] + summary->kernels[kernel].launch_count;
    for (size_t i = 0; has_memory && i < run->command_count; i++)
        if (run->commands[i].kind == RUN_LAUNCH)
            times[ends[run->commands[i].launch.kernel]++] =
                result->timings[i].end - release_of(result, i);
    for (size_t kernel = 0; has_memory && kernel < run->kernel_count; kernel++) {
        struct kernel_totals *totals = &summary->kernels[kernel];
        totals->latencies =
            latencies_of(times + ends[kernel] - totals->launch_count, totals->launch_count);
    }
    free(times);
    free(ends);
    return has_memory;
}

/* Follows causes back from the last command to end. Two launches can have held each other up, one
 * at the DMA engine and one at the PEs, so the path stops where it meets itself. */
static void trace_path(struct summary *summary, const struct run *run,
                       const struct command_timing *timings, bool *is_on_path) {
    size_t command = NO_COMMAND, *path = summary->path, length = 0;
    for (size_t i = 0; i < run->command_count; i++)
        if (command == NO_COMMAND || timings[i].end > timings[command].end)
            command = i;
    for (; command != NO_COMMAND && !is_on_path[command]; command = timings[command].cause) {
        is_on_path[command] = true;
        enum run_command_kind kind = run->commands[command].kind;
        if (kind == RUN_LAUNCH || kind == RUN_TRANSFER)
            path[length++] = command;
    }
    for (size_t i = 0; i < length / 2; i++) {
        size_t later = path[i];
        path[i] = path[length - 1 - i];
        path[length - 1 - i] = later;
    }
    summary->path_length = length;
}

static void add_launches(struct summary *summary, const struct run *run,
                         const struct replay_result *result) {
    for (size_t i = 0; i < run->command_count; i++) {
        const struct run_launch *launch = &run->commands[i].launch;
        if (run->commands[i].kind != RUN_LAUNCH)
            continue;
        add_launch(&summary->kernels[launch->kernel], launch, &result->timings[i]);
        if (result->usages)
            add_usage(&summary->kernels[launch->kernel].usage, &result->usages[i]);
    }
}

bool summary_make(struct summary *summary, const struct run *run, const struct profile *profiles,
                  const struct replay_result *result) {
    *summary = (struct summary){
        .kernels = calloc(run->kernel_count + 1, sizeof *summary->kernels),
        .duration = larger_of(result->makespan, result->releases ? result->releases->span : 0),
        .peak_watts = calloc(run->kernel_count + 1, sizeof *summary->peak_watts),
        .path = calloc(run->command_count + 1, sizeof *summary->path)};
    bool *is_on_path = calloc(run->command_count + 1, sizeof *is_on_path);
    bool has_memory = summary->kernels && summary->peak_watts && summary->path && is_on_path &&
                      find_peak_watts(run, profiles, result, summary->peak_watts);
    for (unsigned device = 0; has_memory && device < run->device_count; device++)
        has_memory = trace_make(&summary->traces[device], run, profiles, result, device);
    if (has_memory) {
        add_launches(summary, run, result);
        measure_utilisation(summary, run, profiles, result);
        trace_path(summary, run, result->timings, is_on_path);
        if (result->usages)
            add_up_energy(summary, run, profiles, result);
        has_memory = measure_latencies(summary, run, result);
    }
    if (!has_memory)
        summary_free(summary);
    free(is_on_path);
    return has_memory;
}

void summary_free(struct summary *summary) {
    free(summary->kernels);
    free(summary->path);
    free(summary->peak_watts);
    for (unsigned device = 0; device < MAX_DEVICES; device++)
        free(summary->traces[device].steps);
    *summary = (struct summary){0};
}
