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

static void add_utilisation(json_t *object, const struct summary *summary, unsigned device) {
    const double *memories = summary->memory_utilisation[device];
    must_set(object, "utilisation", json_real(summary->device_utilisation[device]));
    must_set(object, "shared_memory_utilisation", json_real(memories[MEMORY_SHARED]));
    must_set(object, "array_memory_utilisation", json_real(memories[MEMORY_ON_ARRAY]));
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
    must_set(whole, "kernels", kernels);
    must_set(whole, "critical_path", path);
    print_json(whole);
}
