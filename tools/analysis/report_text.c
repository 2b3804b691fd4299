/* A report for a person to read. */
#include "tools/analysis/report.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { NARROWEST_NAME = 15, WIDEST_NAME = 40, PATH_STEPS_AT_EACH_END = 8 };

static int name_width(const struct run *run) {
    size_t width = NARROWEST_NAME;
    for (size_t i = 0; i < run->command_count; i++)
        if (run->commands[i].kind == RUN_LAUNCH || run->commands[i].kind == RUN_TRANSFER)
            width = larger_of(width, strlen(run->commands[i].name));
    return (int)smaller_of(width, WIDEST_NAME);
}

static void print_totals(const struct report *report) {
    const struct scenario *scenario = &report->scenario;
    char *holds = format_holds(scenario->run, report->options.holds, report->options.hold_count);
    printf("Policy: %s%s%s\n", policy_words[report->options.policy], *holds ? ", holding " : "",
           holds);
    free(holds);
    printf("\nModelled makespan: %s\nPE utilisation: %.1f%%",
           describe_time(scenario, report->result.makespan).text,
           100 * report->summary.utilisation);
    unsigned count = scenario->run->device_count;
    for (unsigned device = 0; count > 1 && device < count; device++)
        printf("%sdevice %u: %.1f%%%s", device ? ", " : " (", device,
               100 * report->summary.device_utilisation[device], device + 1 == count ? ")" : "");
    putchar('\n');
}

/* To three figures, in steps of `step`. */
static struct phrase describe_amount(double amount, double step, const char *const units[4]) {
    unsigned unit = 0;
    for (; unit < 3 && amount >= 999.5; unit++)
        amount /= step;
    struct phrase phrase;
    int decimals = unit == 0 || amount >= 99.95 ? 0 : amount >= 9.995 ? 1 : 2;
    snprintf(phrase.text, sizeof phrase.text, "%.*f %s", decimals, amount, units[unit]);
    return phrase;
}

static struct phrase describe_size(uint64_t bytes) {
    return describe_amount((double)bytes, 1024, (const char *const[]){"B", "KB", "MB", "GB"});
}

static struct phrase describe_rate(double bytes_per_second) {
    return describe_amount(bytes_per_second, 1000,
                           (const char *const[]){"B/s", "kB/s", "MB/s", "GB/s"});
}

static struct phrase describe_hits(const struct cache_usage *cache) {
    struct phrase phrase = {"-"};
    if (cache->lookups > 0)
        snprintf(phrase.text, sizeof phrase.text, "%.1f%%", 100 * hit_rate(cache));
    return phrase;
}

static bool has_memory(const struct profile *profile, enum memory_kind kind) {
    return kind == MEMORY_CACHE ? profile->shared_cache.size > 0
                                : kind == MEMORY_SHARED || profile_has_array_memory(profile);
}

static void print_bandwidth(const struct report *report, unsigned device) {
    const struct scenario *scenario = &report->scenario;
    const struct trace_step *peak = &report->summary.traces[device].peak;
    for (unsigned kind = 0; kind < MEMORY_KIND_COUNT; kind++) {
        if (!has_memory(&scenario->profiles[device], kind))
            continue;
        printf("Bandwidth used");
        if (scenario->run->device_count > 1)
            printf(" by device %u", device);
        printf(": %.1f%% of %s on average, and %.1f%% (%s) at its peak\n",
               100 * report->summary.memory_utilisation[device][kind], memory_owners[kind],
               100 * peak->utilisation[kind], describe_rate(peak->bytes_per_second[kind]).text);
    }
}

static void print_kernels(const struct report *report, int width) {
    const struct scenario *scenario = &report->scenario;
    printf("\n%-*s %9s %12s %9s %14s %14s\n", width, "kernel", "launches", "work-groups",
           "most PEs", "wait cycles", "run cycles");
    for (size_t kernel = 0; kernel < scenario->run->kernel_count; kernel++) {
        const struct kernel_totals *totals = &report->summary.kernels[kernel];
        printf("%-*s %9" PRIu64 " %12" PRIu64 " %9u %14" PRIu64 " %14" PRIu64 "\n", width,
               scenario->run->kernel_names[kernel], totals->launch_count, totals->group_count,
               totals->most_pes, scenario_cycles(scenario, totals->wait),
               scenario_cycles(scenario, totals->run));
    }
}

static void print_bounds(const struct report *report, int width) {
    printf("\n%-*s %-25s %9s %9s %10s %8s %12s\n", width, "kernel", "bound by", "accessed",
           "traffic", "bandwidth", "PE hits", "shared hits");
    for (size_t kernel = 0; kernel < report->scenario.run->kernel_count; kernel++) {
        const struct kernel_totals *totals = &report->summary.kernels[kernel];
        const struct usage *usage = &totals->usage;
        struct bytes_moved moved = usage->moved[MEMORY_SHARED];
        add_bytes(&moved, usage->moved[MEMORY_ON_ARRAY], 1);
        printf("%-*s %-25s %9s %9s %10s %8s %12s\n", width,
               report->scenario.run->kernel_names[kernel], describe_bound(usage).text,
               describe_size(time_sum(usage->accessed.read, usage->accessed.written)).text,
               describe_size(time_sum(moved.read, moved.written)).text,
               describe_rate(rate_of(moved, totals->run)).text,
               describe_hits(&usage->pe_cache).text, describe_hits(&usage->shared_cache).text);
    }
}

static void print_needs(const struct report *report, int width) {
    printf("\n%-*s %9s %9s %13s\n", width, "memory needed", "buffers", "touched", "local memory");
    for (size_t kernel = 0; kernel < report->scenario.run->kernel_count; kernel++) {
        const struct kernel_totals *totals = &report->summary.kernels[kernel];
        printf("%-*s %9s %9s %13s\n", width, report->scenario.run->kernel_names[kernel],
               describe_size(totals->buffer_bytes).text,
               describe_size(totals->usage.touched_bytes).text,
               describe_size(totals->local_memory_bytes).text);
    }
}

static void print_placements(const struct report *report) {
    static const char *const causes[] = {
        [PLACED_BY_RULE] = "",
        [PLACED_BY_PROGRAMMER] = " (overridden)",
        [PLACED_FOR_LACK_OF_ROOM] = " (no room on the array)",
    };
    const struct run *run = report->scenario.run;
    const char *heading = "\nBuffers:\n";
    for (size_t kernel = 0; kernel < run->kernel_count; kernel++) {
        uint64_t launch_count = report->summary.kernels[kernel].launch_count;
        for (size_t i = 0; i < report->placements[kernel].count; i++) {
            const struct placed_buffer *buffer = &report->placements[kernel].list[i];
            printf("%s  %s of %s: %s%s", heading, buffer->name, run->kernel_names[kernel],
                   placement_name(buffer->placement), causes[buffer->cause]);
            if (buffer->launch_count < launch_count)
                printf(", in %" PRIu64 " of %" PRIu64 " launches", buffer->launch_count,
                       launch_count);
            putchar('\n');
            heading = "";
        }
    }
}

static void print_path(const struct report *report, int width) {
    const struct scenario *scenario = &report->scenario;
    size_t length = report->summary.path_length, shown = 2 * PATH_STEPS_AT_EACH_END;
    printf("\nCritical path:\n%9s  %-*s %14s %14s  %s\n", "command", width, "", "start cycle",
           "end cycle", "waited for");
    for (size_t step = 0; step < length; step++) {
        if (step == PATH_STEPS_AT_EACH_END && length > shown + 1) {
            printf("%9s  %zu more, which --json lists\n", "...", length - shown);
            step += length - shown;
        }
        size_t command = report->summary.path[step];
        const struct command_timing *timing = &report->result.timings[command];
        printf("%9zu  %-*s %14" PRIu64 " %14" PRIu64 "%s%s\n", command, width,
               scenario->run->commands[command].name, scenario_cycles(scenario, timing->start),
               scenario_cycles(scenario, timing->end), step ? "  " : "",
               step ? wait_reason_words[timing->reason] : "");
    }
}

void print_report_as_text(const struct report *report) {
    int width = name_width(report->scenario.run);
    print_heading(&report->scenario);
    print_totals(report);
    for (unsigned device = 0; device < report->scenario.run->device_count; device++)
        print_bandwidth(report, device);
    print_energy(report);
    print_deadlines(report);
    print_latency_goals(report);
    print_misses(report);
    if (report->scenario.run->kernel_count > 0) {
        print_kernels(report, width);
        print_kernel_latencies(report, width);
        print_kernel_energies(report, width);
        print_bounds(report, width);
        print_needs(report, width);
    }
    print_placements(report);
    if (report->summary.path_length > 0)
        print_path(report, width);
    print_notes(&report->scenario);
}
