/* A report for a person to read. */
#include "tools/analysis/report.h"

#include <inttypes.h>
#include <string.h>

enum { NARROWEST_NAME = 14, WIDEST_NAME = 40, PATH_STEPS_AT_EACH_END = 8 };

static int name_width(const struct run *run) {
    size_t width = NARROWEST_NAME;
    for (size_t i = 0; i < run->command_count; i++)
        if (run->commands[i].kind == RUN_LAUNCH || run->commands[i].kind == RUN_TRANSFER)
            width = larger_of(width, strlen(run->commands[i].name));
    return (int)smaller_of(width, WIDEST_NAME);
}

static void print_totals(const struct report *report) {
    const struct scenario *scenario = &report->scenario;
    printf("Policy: %s\n\nModelled makespan: %s\nPE utilisation: %.1f%%",
           policy_words[report->options.policy],
           describe_time(scenario, report->result.makespan).text,
           100 * report->summary.utilisation);
    unsigned count = scenario->run->device_count;
    for (unsigned device = 0; count > 1 && device < count; device++)
        printf("%sdevice %u: %.1f%%%s", device ? ", " : " (", device,
               100 * report->summary.device_utilisation[device], device + 1 == count ? ")" : "");
    putchar('\n');
}

static void print_bandwidth(const struct report *report) {
    const struct scenario *scenario = &report->scenario;
    for (unsigned device = 0; device < scenario->run->device_count; device++) {
        const double *used = report->summary.memory_utilisation[device];
        printf("Bandwidth used");
        if (scenario->run->device_count > 1)
            printf(" by device %u", device);
        printf(": %.1f%% of shared memory's", 100 * used[MEMORY_SHARED]);
        if (profile_has_array_memory(&scenario->profiles[device]))
            printf(", %.1f%% of on-array memory's", 100 * used[MEMORY_ON_ARRAY]);
        putchar('\n');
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
    print_bandwidth(report);
    if (report->scenario.run->kernel_count > 0)
        print_kernels(report, width);
    print_placements(report);
    if (report->summary.path_length > 0)
        print_path(report, width);
    print_notes(&report->scenario);
}
