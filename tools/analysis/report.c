/* manycl report: replays a recording once, and says what came of it. */
#include "tools/analysis/report.h"

#include "tools/output_file.h"

#include "common/quantity.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

const char *const wait_reason_words[] = {
    [WAITED_FOR_DEPENDENCY] = "dependency",
    [WAITED_FOR_PES] = "PEs",
    [WAITED_FOR_DMA] = "DMA",
};

const char *const bound_words[BOUND_COUNT] = {
    [BOUND_COMPUTING] = "computing",
    [BOUND_LATENCY] = "latency",
    [BOUND_BANDWIDTH] = "bandwidth",
    [BOUND_ATOMICS] = "atomics",
    [BOUND_WORK_GROUPS] = "too few work-groups",
};

const char *const memory_owners[MEMORY_KIND_COUNT] = {
    [MEMORY_SHARED] = "shared memory's",
    [MEMORY_ON_ARRAY] = "on-array memory's",
    [MEMORY_CACHE] = "the shared cache's",
};

struct phrase describe_bound(const struct usage *usage) {
    struct phrase bound = {"-"};
    double share = share_of_bound(usage, main_bound(usage));
    if (share > 0)
        snprintf(bound.text, sizeof bound.text, "%s, %.0f%%", bound_words[main_bound(usage)],
                 100 * share);
    return bound;
}

double rate_of(struct bytes_moved bytes, picoseconds time) {
    return time ? ((double)bytes.read + (double)bytes.written) * 1e12 / (double)time : 0;
}

struct request {
    const char *reservations, *holds, *policy, *page;
};

/* Options */

static enum scheduler_policy choose_policy(const struct command_line *line, const char *word) {
    for (unsigned policy = 0; policy < POLICY_COUNT; policy++)
        if (is_same_word(word, policy_words[policy]))
            return policy;
    usage_error(line, "--policy is '%s', but accepts %s", word, POLICY_LIST);
}

/* Gives the list's entries in their order, and room for a further one for each kernel name. */
static struct hold *read_counts(const struct scenario *scenario, const struct command_line *line,
                                const char *option, const char *list, size_t *count) {
    struct hold *counts =
        must_have(calloc(strlen(list) + scenario->run->kernel_count + 1, sizeof *counts));
    *count = 0;
    for (const char *rest = *list && !is_same_word(list, "none") ? list : NULL; rest;) {
        struct named_count item;
        if (!next_reservation(&rest, &item))
            usage_error(line,
                        "--%s is '%s', but accepts none, or kernel names with PE counts from 0 "
                        "to %d, such as multiply=48,add=16",
                        option, list, MAX_PES);
        counts[(*count)++] =
            (struct hold){scenario_find_kernel(scenario, line, item.name, item.length), item.count};
    }
    return counts;
}

static unsigned *read_reservations(const struct scenario *scenario, const struct command_line *line,
                                   const char *list) {
    size_t count;
    struct hold *given = read_counts(scenario, line, "reserve", list, &count);
    unsigned *reservations =
        must_have(calloc(scenario->run->kernel_count + 1, sizeof *reservations));
    for (size_t i = 0; i < count; i++)
        reservations[given[i].kernel] = given[i].count;
    free(given);
    return reservations;
}

/* The most that each kernel held. On a smaller array they are cut down, to leave one PE shared. */
static size_t find_recorded_holds(const struct scenario *scenario, struct hold *holds) {
    const struct run *run = scenario->run;
    uint64_t room = MAX_PES;
    for (unsigned device = 0; device < run->device_count; device++)
        room = smaller_of(room, profile_pe_count(&scenario->profiles[device]) - 1);
    for (size_t i = 0; i < run->command_count; i++) {
        const struct run_launch *launch = &run->commands[i].launch;
        if (run->commands[i].kind == RUN_LAUNCH && launch->held_count > holds[launch->kernel].count)
            holds[launch->kernel] = (struct hold){launch->kernel, launch->held_count};
    }
    size_t count = 0;
    for (size_t kernel = 0; kernel < run->kernel_count; kernel++) {
        holds[count] = (struct hold){kernel, (unsigned)smaller_of(holds[kernel].count, room)};
        room -= holds[count].count;
        count += holds[count].count > 0;
    }
    return count;
}

/* Findings */

static void note_too_few_groups(struct report *report) {
    const struct run *run = report->scenario.run;
    for (size_t kernel = 0; kernel < run->kernel_count; kernel++) {
        const struct kernel_totals *totals = &report->summary.kernels[kernel];
        if (totals->starved_count == 0)
            continue;
        scenario_add_note(
            &report->scenario,
            format_text("%s has too few work-groups for its PEs: %" PRIu64 " for %u, in "
                        "%" PRIu64 " of %" PRIu64 " launches. The model replays the "
                        "recorded work-groups, and does not divide them.",
                        run->kernel_names[kernel], totals->starved_groups, totals->starved_pes,
                        totals->starved_count, totals->launch_count));
    }
}

/* Reserved launches may each have work for their own PEs, and yet leave most of an array idle. */
static void note_oversized_array(struct scenario *scenario, unsigned device) {
    const struct run *run = scenario->run;
    uint64_t *largest = must_have(calloc(run->kernel_count + 1, sizeof *largest)), total = 0;
    for (size_t i = 0; i < run->command_count; i++) {
        const struct run_launch *launch = &run->commands[i].launch;
        if (run->commands[i].kind == RUN_LAUNCH && run->commands[i].device == device)
            largest[launch->kernel] =
                larger_of(largest[launch->kernel], launch_group_count(launch));
    }
    for (size_t kernel = 0; kernel < run->kernel_count; kernel++)
        total += largest[kernel];
    free(largest);
    unsigned pe_count = profile_pe_count(&scenario->profiles[device]);
    if (total > 0 && total < pe_count)
        scenario_add_note(scenario,
                          format_text("Device %u has too few work-groups for its %u PEs: the "
                                      "largest launches of its kernels have %" PRIu64 " in all.",
                                      device, pe_count, total));
}

static void note_cut_reservations(struct report *report) {
    const struct run *run = report->scenario.run;
    const unsigned *reservations = report->options.reservations;
    bool *is_noted = must_have(calloc(run->kernel_count + 1, sizeof *is_noted));
    for (size_t i = 0; i < run->command_count; i++) {
        const struct run_launch *launch = &run->commands[i].launch;
        if (run->commands[i].kind != RUN_LAUNCH || is_noted[launch->kernel])
            continue;
        unsigned wanted = reservations ? reservations[launch->kernel] : launch->reserved_count;
        unsigned given = report->result.timings[i].asked_pes;
        is_noted[launch->kernel] = given > 0 && given < wanted;
        if (is_noted[launch->kernel])
            scenario_add_note(&report->scenario,
                              format_text("The reservation of %u PEs for %s is cut down to %u.",
                                          wanted, run->kernel_names[launch->kernel], given));
    }
    free(is_noted);
}

static void count_placement(struct placed_buffers *buffers, struct placed_buffer placed) {
    for (size_t i = 0; i < buffers->count; i++) {
        struct placed_buffer *known = &buffers->list[i];
        if (known->placement == placed.placement && known->cause == placed.cause &&
            strcmp(known->name, placed.name) == 0) {
            known->launch_count++;
            return;
        }
    }
    buffers->list = must_have(reallocarray(buffers->list, buffers->count + 1, sizeof placed));
    buffers->list[buffers->count++] = placed;
}

static void find_placements(struct report *report) {
    const struct run *run = report->scenario.run;
    report->placements = must_have(calloc(run->kernel_count + 1, sizeof *report->placements));
    for (size_t i = 0; i < run->command_count; i++) {
        const struct run_launch *launch = &run->commands[i].launch;
        const struct profile *profile = &report->scenario.profiles[run->commands[i].device];
        if (run->commands[i].kind != RUN_LAUNCH || !profile_has_array_memory(profile))
            continue;
        for (size_t j = 0; j < launch->buffer_count; j++) {
            const struct run_buffer *buffer = &launch->buffers[j];
            struct placed_buffer placed = {buffer->name, replay_placement(profile, launch, j),
                                           PLACED_BY_RULE, 1};
            if (placed.placement != buffer->placement)
                placed.cause = PLACED_FOR_LACK_OF_ROOM;
            else if (buffer->is_overridden)
                placed.cause = PLACED_BY_PROGRAMMER;
            count_placement(&report->placements[launch->kernel], placed);
        }
    }
}

/* The command */

static struct request read_command_line(struct command_line *line, struct scenario *scenario) {
    struct request request = {0};
    static const struct option options[] = {
        {"reserve", required_argument, NULL, 'r'},
        {"hold", required_argument, NULL, 'k'},
        {"policy", required_argument, NULL, 'p'},
        {"html", required_argument, NULL, 'w'},
        SCENARIO_OPTIONS,
    };
    for (int option; (option = next_option(line, "-:h", options)) != END_OF_OPTIONS;) {
        switch (option) {
        case 'r': request.reservations = optarg; break;
        case 'k': request.holds = optarg; break;
        case 'p': request.policy = optarg; break;
        case 'w': request.page = optarg; break;
        default: scenario_take_option(scenario, line, option);
        }
    }
    return request;
}

static void release(struct report *report) {
    for (size_t kernel = 0; kernel < report->scenario.run->kernel_count; kernel++)
        free(report->placements[kernel].list);
    free(report->placements);
    report_forget_play(report);
    scenario_close(&report->scenario);
}

static int make_report(struct command_line *line) {
    static struct report report;
    struct scenario *scenario = &report.scenario;
    struct request request = read_command_line(line, scenario);
    if (request.policy)
        report.options.policy = choose_policy(line, request.policy);
    scenario_open(scenario, line);
    if (request.page) {
        protect_input(line, scenario->path, request.page);
        protect_profiles(line, scenario->asked.profiles, request.page);
    }
    if (!request.policy && !request.reservations && !request.holds)
        report.options.policy = scenario->run->policy;
    unsigned *reservations =
        request.reservations ? read_reservations(scenario, line, request.reservations) : NULL;
    report.options.reservations = reservations;
    report.options.wants_spans = request.page != NULL;
    size_t *hold_count = &report.options.hold_count;
    struct hold *holds =
        read_counts(scenario, line, "hold", request.holds ? request.holds : "", hold_count);
    *hold_count = request.holds ? *hold_count : find_recorded_holds(scenario, holds);
    report.options.holds = holds;

    report_play(&report);
    note_kernels_that_do_not_fit(scenario);
    note_periods(&report);
    note_too_few_groups(&report);
    for (unsigned device = 0; device < scenario->run->device_count; device++)
        note_oversized_array(scenario, device);
    if (report.options.policy != SCHEDULE_EXCLUSIVE)
        note_cut_reservations(&report);
    find_placements(&report);
    (scenario->wants_json ? print_report_as_json : print_report_as_text)(&report);
    bool has_failed = request.page && !write_report_as_html(&report, request.page);
    has_failed |= scenario->has_misfit || report_has_miss(&report);

    free(holds);
    free(reservations);
    release(&report);
    return has_failed ? EXIT_FAILURE : EXIT_SUCCESS;
}

const struct subcommand report_subcommand = {
    "report",
    "Shows how a recording would run on an array, in modelled time",
    "manycl report RECORDING [OPTION]...",
    SCENARIO_HELP
    "  --reserve KERNEL=N,...          reservations in place of the recorded ones, or none\n"
    "  --hold KERNEL=N,...             held PEs in place of the recorded ones, or none\n"
    "  --policy POLICY                 reserve, or exclusive for one kernel at a time\n"
    "  --html FILE                     also writes a web page with a timeline\n\n"
    "What is not given is as it was in the recorded run. The exit status is 1 if a\n"
    "latency or a deadline is missed, or a kernel does not fit the profile.\n",
    make_report,
};
