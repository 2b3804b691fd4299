/* manycl plan: searches for reservations, or for the fewest PEs that meet latencies and deadlines.
 */
#include "common/thread.h"
#include "model/needs.h"
#include "tools/analysis/planning.h"
#include "tools/output_file.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define PROGRESS_INTERVAL UINT64_C(1000000000) /* nanoseconds */

/* Kernels that wait */

static void require_enough_pes(const struct planning *planning) {
    const struct scenario *scenario = &planning->report.scenario;
    struct needs needs;
    must_have(needs_find(&needs, scenario->run, scenario->profiles) ? &needs : NULL);
    needs_free(&needs);
    for (unsigned device = 0; device < scenario->run->device_count; device++) {
        unsigned pe_count = scenario->goals.count ? planning->most_pes
                                                  : profile_pe_count(&scenario->profiles[device]);
        if (pe_count < needs.fewest_pes[device]) {
            complain("%s has kernels that may wait for other work-groups. They need %u PEs on "
                     "device %u, and might hang on %u.",
                     scenario->path, needs.fewest_pes[device], device, pe_count);
            exit(EXIT_FAILURE);
        }
    }
}

/* The count that all of a kernel's launches had, or AS_RECORDED if no one count says it. */
static unsigned recorded_reservation(const struct run *run, size_t kernel) {
    unsigned count = AS_RECORDED;
    for (size_t i = 0; i < run->command_count; i++) {
        const struct run_launch *launch = &run->commands[i].launch;
        if (run->commands[i].kind != RUN_LAUNCH || launch->kernel != kernel)
            continue;
        if (launch->pinned_pes || (count != AS_RECORDED && count != launch->reserved_count))
            return AS_RECORDED;
        count = launch->reserved_count;
    }
    return count;
}

static void note_kept_reservations(struct scenario *scenario, const struct plan *plan) {
    const struct run *run = scenario->run;
    for (size_t kernel = 0; kernel < run->kernel_count; kernel++)
        if (plan->reservations[kernel] == AS_RECORDED)
            scenario_add_note(
                scenario,
                format_text(
                    "%s may wait for other work-groups, so the plan keeps its PEs as recorded.%s",
                    run->kernel_names[kernel],
                    recorded_reservation(run, kernel) == AS_RECORDED
                        ? " Keep the calls that reserve them."
                        : ""));
}

static void note_replaced_reservations(struct scenario *scenario, const struct plan *plan) {
    for (size_t i = 0; i < scenario->run->command_count; i++) {
        const struct run_launch *launch = &scenario->run->commands[i].launch;
        if (scenario->run->commands[i].kind == RUN_LAUNCH &&
            (launch->held_count > 0 ||
             (launch->reserved_count > 0 && plan->reservations[launch->kernel] != AS_RECORDED))) {
            scenario_add_note(
                scenario, format_text("The plan replaces the recorded reservations and holds. A "
                                      "program's own calls override MANYCL_RESERVE and "
                                      "MANYCL_HOLD, so if it makes any, put the counts there."));
            return;
        }
    }
}

/* The value for MANYCL_RESERVE, for the caller to free. */
static char *format_reservations(const struct run *run, const struct plan *plan) {
    struct hold *counts = must_have(calloc(run->kernel_count + 1, sizeof *counts)), *end = counts;
    for (size_t kernel = 0; kernel < run->kernel_count; kernel++) {
        unsigned count = plan->reservations[kernel];
        count = count == AS_RECORDED ? recorded_reservation(run, kernel) : count;
        if (count != 0 && count != AS_RECORDED)
            *end++ = (struct hold){kernel, count};
    }
    char *list = format_holds(run, counts, (size_t)(end - counts));
    free(counts);
    return list;
}

/* Searching */

static void show_progress(void *state, const struct plan_progress *progress) {
    struct planning *planning = state;
    uint64_t now = time_now();
    if (now - planning->last_progress < PROGRESS_INTERVAL)
        return;
    planning->last_progress = now;
    char design[64] = "";
    if (planning->design_count > 1)
        snprintf(design, sizeof design, "design %zu of %zu, ", planning->searching->number + 1,
                 planning->design_count);
    complain("%ssearching on %u PE%s: plan %" PRIu64, design, progress->pe_count,
             progress->pe_count == 1 ? "" : "s", progress->trial_count);
}

void play_plan(struct planning *planning, const struct plan *plan) {
    struct report *report = &planning->report;
    struct scenario *scenario = &report->scenario;
    for (unsigned device = 0; scenario->goals.count && device < scenario->run->device_count;
         device++)
        profile_resize(&scenario->profiles[device], plan->pe_count);
    report->options = (struct replay_options){.reservations = plan->reservations,
                                              .holds = plan->holds,
                                              .hold_count = plan->hold_count,
                                              .wants_spans = planning->page != NULL};
    report_play(report);
}

/* A goal that is only just missed may have given way to one that is out of reach. */
static size_t furthest_miss(const struct report *report) {
    const struct goal *goals = report->scenario.goals.list;
    size_t furthest = 0;
    for (size_t i = 1; i < report->scenario.goals.count; i++)
        if ((wide)report->verdicts[i].figures.worst * goals[furthest].limit >
            (wide)report->verdicts[furthest].figures.worst * goals[i].limit)
            furthest = i;
    return furthest;
}

/* Of the plan that was just played. NULL if it meets everything. */
static char *find_failure(const struct planning *planning, const struct design *design) {
    const struct report *report = &planning->report;
    const struct scenario *scenario = &report->scenario;
    for (size_t i = 0; i < scenario->run->command_count; i++) {
        char *misfit = explain_misfit(scenario, i);
        if (misfit)
            return misfit;
    }
    if (report_has_miss(report))
        return explain_miss(report, furthest_miss(report));
    if (planning->power_budget == 0 || design->mean_watts <= planning->power_budget)
        return NULL;
    return format_text("--power is exceeded: the mean is %s, and the budget %s",
                       describe_si(design->mean_watts, "W").text,
                       describe_si(planning->power_budget, "W").text);
}

void find_plan(struct planning *planning, struct design *design) {
    const struct scenario *scenario = &planning->report.scenario;
    const struct run *run = scenario->run;
    const struct goals *goals = &scenario->goals;
    struct plan_request request = {run,          scenario->profiles, goals->releases, goals->list,
                                   goals->count, PLAN_USUAL_EFFORT,  show_progress,   planning};
    struct plan *plan = &design->plan;
    plan->reservations = must_have(calloc(run->kernel_count + 1, sizeof *plan->reservations));
    plan->holds = must_have(calloc(run->kernel_count + 1, sizeof *plan->holds));
    planning->searching = design;
    require_enough_pes(planning);
    must_replay(scenario, goals->count ? plan_for_goals(&request, planning->most_pes, plan)
                                       : plan_reservations(&request, plan));
    play_plan(planning, plan);
    const struct summary *summary = &planning->report.summary;
    design->reserve = format_reservations(run, plan);
    design->hold = format_holds(run, plan->holds, plan->hold_count);
    design->makespan = planning->report.result.makespan;
    design->joules = summary->joules;
    design->mean_watts = mean_watts(summary, summary->joules);
    design->peak_watts = summary->peak_watts[run->kernel_count];
    design->why_not = find_failure(planning, design);
}

/* The command */

static double read_power(const struct command_line *line, const char *text) {
    char *in_watts = format_text("%s W", text);
    uint64_t nanowatts = 0;
    if (!quantity_parse(QUANTITY_POWER, text, &nanowatts))
        quantity_parse(QUANTITY_POWER, in_watts, &nanowatts);
    free(in_watts);
    if (nanowatts == 0)
        usage_error(line, "--power is '%s', but accepts watts, such as 1.5 or 800mW", text);
    return watts_of(nanowatts);
}

static void read_command_line(struct planning *planning, struct command_line *line) {
    static const struct option options[] = {{"vary", required_argument, NULL, 'v'},
                                            {"power", required_argument, NULL, 'W'},
                                            {"html", required_argument, NULL, 'w'},
                                            SCENARIO_OPTIONS};
    struct scenario *scenario = &planning->report.scenario;
    for (int option; (option = next_option(line, "-:h", options)) != END_OF_OPTIONS;) {
        if (option == 'v')
            add_variation(planning, line, optarg);
        else if (option == 'W')
            planning->power_budget = read_power(line, optarg);
        else if (option == 'w')
            planning->page = optarg;
        else
            scenario_take_option(scenario, line, option);
    }
    /* With goals, --pes is only a limit, and each size comes from the profile as given. */
    planning->most_pes = scenario->asked.pe_list_length ? scenario->asked.pe_counts[0] : MAX_PES;
    if (!goals_have_option(&scenario->goals, GIVES_LATENCY) &&
        !goals_have_option(&scenario->goals, GIVES_DEADLINE))
        return;
    if (scenario->asked.pe_list_length > 1)
        usage_error(line,
                    "with --deadline or --latency, --pes is one number: the most for each device");
    scenario->asked.pe_list_length = 0;
}

static int make_plan(struct command_line *line) {
    static struct planning planning;
    struct scenario *scenario = &planning.report.scenario;
    read_command_line(&planning, line);
    scenario_open(scenario, line);
    if (planning.power_budget > 0 && !scenario_has_energy(scenario))
        usage_error(line,
                    "--power needs a profile with figures for energy, such as --profile uniform");
    if (planning.page) {
        protect_input(line, scenario->path, planning.page);
        protect_profiles(line, scenario->asked.profiles, planning.page);
    }
    planning.last_progress = time_now();
    compare_designs(&planning, line);
    note_kernels_that_do_not_fit(scenario);
    note_replaced_reservations(scenario, &planning.designs->plan);
    note_kept_reservations(scenario, &planning.designs->plan);
    note_periods(&planning.report);
    print_plan(&planning);
    bool has_failed = planning.page && !write_plan_as_html(&planning, planning.page);
    has_failed |= planning.designs->why_not != NULL;
    free_designs(&planning);
    report_forget_play(&planning.report);
    scenario_close(scenario);
    return has_failed ? EXIT_FAILURE : EXIT_SUCCESS;
}

const struct subcommand plan_subcommand = {
    "plan",
    "Finds the best reservations, or the smallest array that meets your times",
    "manycl plan RECORDING [OPTION]...",
    SCENARIO_HELP
    "  --vary SECTION.SETTING=A,B,...  tries these values of a profile's setting\n"
    "  --power WATTS                   a budget for the mean power\n"
    "  --html FILE                     also writes a web page with the designs and the plan\n\n"
    "With no latency or deadline, it finds the reservations that end the run soonest.\n"
    "With any, it finds the fewest PEs, up to --pes, with the reservations and holds\n"
    "that meet them all. What is not given is as it was in the recorded run. The exit\n"
    "status is 1 if no plan meets everything.\n",
    make_plan,
};
