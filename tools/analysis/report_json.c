/* A report for a program to read. docs/command.md lists the members. */
#include "tools/analysis/report.h"

static json_t *buffers_as_json(const struct placed_buffers *buffers) {
    json_t *list = json_array();
    for (const struct placed_buffer *buffer = buffers->list;
         buffer && buffer < buffers->list + buffers->count; buffer++)
        must_append(list, json_pack("{ss ss sb sb sI}", "name", buffer->name, "placement",
                                    placement_name(buffer->placement), "overridden",
                                    buffer->cause == PLACED_BY_PROGRAMMER, "no_room",
                                    buffer->cause == PLACED_FOR_LACK_OF_ROOM, "launches",
                                    (json_int_t)buffer->launch_count));
    return list;
}

static const char *const memory_names[MEMORY_KIND_COUNT] = {
    [MEMORY_SHARED] = "shared_memory",
    [MEMORY_ON_ARRAY] = "array_memory",
    [MEMORY_CACHE] = "shared_cache",
};

static json_t *count_as_json(uint64_t count) {
    return json_integer((json_int_t)smaller_of(count, INT64_MAX));
}

static json_t *bytes_as_json(struct bytes_moved bytes, picoseconds time) {
    return json_pack("{so so sf}", "bytes_read", count_as_json(bytes.read), "bytes_written",
                     count_as_json(bytes.written), "bytes_per_second", rate_of(bytes, time));
}

static json_t *hit_rate_as_json(const struct cache_usage *cache) {
    return cache->lookups ? json_real(hit_rate(cache)) : json_null();
}

static void add_usage(json_t *kernel, const struct kernel_totals *totals) {
    const struct usage *usage = &totals->usage;
    json_t *shares = json_object(), *operations = json_object(), *traffic = json_object();
    for (unsigned bound = 0; bound < BOUND_COUNT; bound++)
        must_set(shares, bound_words[bound], json_real(share_of_bound(usage, bound)));
    for (unsigned kind = 0; kind < OPERATION_KIND_COUNT; kind++)
        must_set(operations, operation_kind_name(kind), count_as_json(usage->operations.of[kind]));
    must_set(operations, "work_item", count_as_json(usage->items));
    must_set(operations, "global_access", count_as_json(usage->accesses));
    must_set(traffic, "accessed", bytes_as_json(usage->accessed, totals->run));
    for (unsigned kind = 0; kind < MEMORY_KIND_COUNT; kind++)
        must_set(traffic, memory_names[kind], bytes_as_json(usage->moved[kind], totals->run));
    must_set(kernel, "bound", json_string(bound_words[main_bound(usage)]));
    must_set(kernel, "bound_shares", shares);
    must_set(kernel, "operations", operations);
    must_set(kernel, "traffic", traffic);
    must_set(kernel, "pe_cache_hit_rate", hit_rate_as_json(&usage->pe_cache));
    must_set(kernel, "shared_cache_hit_rate", hit_rate_as_json(&usage->shared_cache));
    must_set(kernel, "buffer_bytes", count_as_json(totals->buffer_bytes));
    must_set(kernel, "touched_bytes", count_as_json(usage->touched_bytes));
    must_set(kernel, "local_memory_bytes", count_as_json(totals->local_memory_bytes));
}

static json_t *kernel_as_json(const struct report *report, size_t index) {
    const struct scenario *scenario = &report->scenario;
    const struct kernel_totals *totals = &report->summary.kernels[index];
    json_t *kernel = json_object();
    must_set(kernel, "name", json_string(scenario->run->kernel_names[index]));
    must_set(kernel, "launches", json_integer((json_int_t)totals->launch_count));
    must_set(kernel, "work_groups", json_integer((json_int_t)totals->group_count));
    must_set(kernel, "most_pes", json_integer(totals->most_pes));
    must_set(kernel, "too_few_work_groups", json_boolean(totals->starved_count > 0));
    must_set(kernel, "wait_cycles", cycles_as_json(scenario, totals->wait));
    must_set(kernel, "run_cycles", cycles_as_json(scenario, totals->run));
    must_set(kernel, "end_cycles", cycles_as_json(scenario, totals->last_end));
    add_usage(kernel, totals);
    if (scenario->goals.periods[index])
        must_set(kernel, "period_seconds", json_real(seconds_of(scenario->goals.periods[index])));
    add_latencies(kernel, &totals->latencies);
    add_energy(kernel, &report->summary, totals->usage.joules, report->summary.peak_watts[index]);
    must_set(kernel, "buffers", buffers_as_json(&report->placements[index]));
    return kernel;
}

static json_t *step_as_json(const struct report *report, size_t index) {
    const struct scenario *scenario = &report->scenario;
    size_t command = report->summary.path[index];
    const struct command_timing *timing = &report->result.timings[command];
    json_t *step = json_object();
    must_set(step, "command", json_integer((json_int_t)command));
    must_set(step, "name", json_string(scenario->run->commands[command].name));
    must_set(step, "start_cycles", cycles_as_json(scenario, timing->start));
    must_set(step, "end_cycles", cycles_as_json(scenario, timing->end));
    must_set(step, "waited_for",
             index ? json_string(wait_reason_words[timing->reason]) : json_null());
    return step;
}

static void add_figure(json_t *object, enum memory_kind kind, const char *figure, double value) {
    char key[64];
    snprintf(key, sizeof key, "%s_%s", memory_names[kind], figure);
    must_set(object, key, json_real(value));
}

static void add_utilisation(json_t *object, const struct summary *summary, unsigned device) {
    const struct trace_step *peak = &summary->traces[device].peak;
    must_set(object, "utilisation", json_real(summary->device_utilisation[device]));
    for (unsigned kind = 0; kind < MEMORY_KIND_COUNT; kind++) {
        add_figure(object, kind, "utilisation", summary->memory_utilisation[device][kind]);
        add_figure(object, kind, "peak_utilisation", peak->utilisation[kind]);
        add_figure(object, kind, "peak_bytes_per_second", peak->bytes_per_second[kind]);
    }
}

void print_report_as_json(const struct report *report) {
    const struct scenario *scenario = &report->scenario;
    json_t *whole = scenario_as_json(scenario), *kernels = json_array(), *path = json_array();
    for (unsigned device = 0; device < scenario->run->device_count; device++)
        add_utilisation(json_array_get(json_object_get(whole, "devices"), device), &report->summary,
                        device);
    for (size_t kernel = 0; kernel < scenario->run->kernel_count; kernel++)
        must_append(kernels, kernel_as_json(report, kernel));
    for (size_t step = 0; step < report->summary.path_length; step++)
        must_append(path, step_as_json(report, step));
    must_set(whole, "policy", json_string(policy_words[report->options.policy]));
    must_set(whole, "makespan_cycles", cycles_as_json(scenario, report->result.makespan));
    must_set(whole, "makespan_seconds", json_real((double)report->result.makespan / 1e12));
    must_set(whole, "utilisation", json_real(report->summary.utilisation));
    add_real_time(whole, report);
    must_set(whole, "kernels", kernels);
    must_set(whole, "critical_path", path);
    print_json(whole);
}
