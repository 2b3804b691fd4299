#include "model/summary.h"

#include <stdlib.h>

static void add_usage(struct usage *total, const struct usage *usage) {
    for (unsigned kind = 0; kind < OPERATION_KIND_COUNT; kind++)
        add_to(&total->operations.of[kind], usage->operations.of[kind]);
    add_to(&total->items, usage->items);
    add_to(&total->accesses, usage->accesses);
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

bool summary_make(struct summary *summary, const struct run *run, const struct profile *profiles,
                  const struct replay_result *result) {
    *summary = (struct summary){.kernels = calloc(run->kernel_count + 1, sizeof *summary->kernels),
                                .path = calloc(run->command_count + 1, sizeof *summary->path)};
    bool *is_on_path = calloc(run->command_count + 1, sizeof *is_on_path);
    bool has_memory = summary->kernels && summary->path && is_on_path;
    for (unsigned device = 0; has_memory && device < run->device_count; device++)
        has_memory = trace_make(&summary->traces[device], run, result, device);
    if (has_memory) {
        for (size_t i = 0; i < run->command_count; i++) {
            const struct run_launch *launch = &run->commands[i].launch;
            if (run->commands[i].kind != RUN_LAUNCH)
                continue;
            add_launch(&summary->kernels[launch->kernel], launch, &result->timings[i]);
            if (result->usages)
                add_usage(&summary->kernels[launch->kernel].usage, &result->usages[i]);
        }
        measure_utilisation(summary, run, profiles, result);
        trace_path(summary, run, result->timings, is_on_path);
    } else {
        summary_free(summary);
    }
    free(is_on_path);
    return has_memory;
}

void summary_free(struct summary *summary) {
    free(summary->kernels);
    free(summary->path);
    for (unsigned device = 0; device < MAX_DEVICES; device++)
        free(summary->traces[device].steps);
    *summary = (struct summary){0};
}
