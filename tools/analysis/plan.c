/* manycl plan: searches for reservations, or for the fewest PEs that meet deadlines. */
#include "common/quantity.h"
#include "common/thread.h"
#include "model/needs.h"
#include "model/planner.h"
#include "tools/analysis/scenario.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define PROGRESS_INTERVAL UINT64_C(1000000000) /* nanoseconds */

struct deadline {
    const char *text;
    size_t kernel; /* or WHOLE_RUN */
    picoseconds time, planned_end;
};

struct planning {
    struct scenario scenario;
    struct deadline *deadlines;
    size_t deadline_count;
    const struct deadline *tightest; /* that the figures are for, or NULL */
    struct plan_request request;
    struct plan plan;
    uint64_t last_progress;
};

/* Deadlines */

static picoseconds read_time(const struct scenario *scenario, const struct command_line *line,
                             const char *text) {
    uint64_t value;
    if (quantity_parse(QUANTITY_TIME, text, &value) && value > 0)
        return value;
    if (!quantity_parse(QUANTITY_CYCLES, text, &value) || value < MILLICYCLES_PER_CYCLE)
        usage_error(line, "--deadline has '%s', but accepts a number of cycles, or %s", text,
                    quantity_description(QUANTITY_TIME));
    /* The last moment that a report would still round to this cycle. */
    return (time_of_cycles(&scenario->profiles[0], value / MILLICYCLES_PER_CYCLE * 2 + 1) - 1) / 2;
}

static void read_deadlines(struct planning *planning, const struct command_line *line) {
    if (planning->deadline_count > 0 && planning->scenario.asked.pe_list_length > 1)
        usage_error(line, "with --deadline, --pes is one number: the most for each device");
    for (size_t i = 0; i < planning->deadline_count; i++) {
        struct deadline *deadline = &planning->deadlines[i];
        const char *text = deadline->text, *equals = strrchr(text, '=');
        deadline->kernel =
            equals ? scenario_find_kernel(&planning->scenario, line, text, (size_t)(equals - text))
                   : WHOLE_RUN;
        deadline->time = read_time(&planning->scenario, line, equals ? equals + 1 : text);
    }
}

static bool is_met(const struct planning *planning, const struct deadline *deadline) {
    return !planning->scenario.has_misfit && deadline->planned_end <= deadline->time;
}

static bool has_less_to_spare(const struct deadline *a, const struct deadline *b) {
    return time_sum(a->time, b->planned_end) < time_sum(b->time, a->planned_end);
}

/* Kernels that wait */

static void require_enough_pes(const struct planning *planning, unsigned most_pes) {
    const struct scenario *scenario = &planning->scenario;
    struct needs needs;
    must_have(needs_find(&needs, scenario->run, scenario->profiles) ? &needs : NULL);
    needs_free(&needs);
    for (unsigned device = 0; device < scenario->run->device_count; device++) {
        unsigned pe_count =
            planning->deadline_count ? most_pes : profile_pe_count(&scenario->profiles[device]);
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

/* Puts counts in place of AS_RECORDED. */
static void note_kept_reservations(struct planning *planning) {
    const struct run *run = planning->scenario.run;
    for (size_t kernel = 0; kernel < run->kernel_count; kernel++) {
        unsigned *count = &planning->plan.reservations[kernel];
        if (*count != AS_RECORDED)
            continue;
        *count = recorded_reservation(run, kernel);
        scenario_add_note(
            &planning->scenario,
            format_text(
                "%s may wait for other work-groups, so the plan keeps its PEs as recorded.%s",
                run->kernel_names[kernel],
                *count == AS_RECORDED ? " Keep the calls that reserve them." : ""));
        if (*count == AS_RECORDED)
            *count = 0;
    }
}

/* Searching */

static void show_progress(void *state, const struct plan_progress *progress) {
    struct planning *planning = state;
    uint64_t now = time_now();
    if (now - planning->last_progress < PROGRESS_INTERVAL)
        return;
    planning->last_progress = now;
    complain("searching on %u PEs: plan %" PRIu64 ", best so far %" PRIu64 " modelled cycles",
             progress->pe_count, progress->trial_count,
             scenario_cycles(&planning->scenario, progress->best));
}

/* The planner takes one deadline, the latest. Each other is given as how much earlier it comes. */
static void search_for_deadlines(struct planning *planning, unsigned most_pes) {
    struct scenario *scenario = &planning->scenario;
    const struct deadline *latest = planning->deadlines;
    for (size_t i = 0; i < planning->deadline_count; i++)
        if (planning->deadlines[i].time > latest->time)
            latest = &planning->deadlines[i];
    struct earlier_end *ends = must_have(calloc(planning->deadline_count, sizeof *ends));
    struct plan_request request = planning->request;
    request.kernel = latest->kernel;
    request.earlier_ends = ends;
    for (size_t i = 0; i < planning->deadline_count; i++) {
        const struct deadline *other = &planning->deadlines[i];
        if (other != latest)
            ends[request.earlier_end_count++] =
                (struct earlier_end){other->kernel, latest->time - other->time};
    }
    must_replay(scenario, plan_for_deadline(&request, latest->time, most_pes, &planning->plan));
    free(ends);
    for (unsigned device = 0; device < scenario->run->device_count; device++)
        profile_resize(&scenario->profiles[device], planning->plan.pe_count);
}

/* Finds when each deadline's end comes, and restates the plan's times for the tightest. */
static void judge_deadlines(struct planning *planning) {
    const struct scenario *scenario = &planning->scenario;
    const struct run *run = scenario->run;
    struct plan *plan = &planning->plan;
    struct replay *replay = must_have(replay_create(run, scenario->profiles));
    struct replay_result result;
    struct replay_options options = {.reservations = plan->reservations};
    must_replay(scenario, replay_play(replay, &options, &result));
    const struct deadline *tightest = planning->deadlines;
    for (size_t i = 0; i < planning->deadline_count; i++) {
        struct deadline *deadline = &planning->deadlines[i];
        deadline->planned_end = end_of_kernel(run, &result, deadline->kernel);
        if (has_less_to_spare(deadline, tightest))
            tightest = deadline;
    }
    planning->tightest = tightest;
    plan->time = tightest->planned_end;

    unsigned *needed = must_have(calloc(run->kernel_count + 1, sizeof *needed));
    for (size_t kernel = 0; kernel < run->kernel_count; kernel++)
        needed[kernel] = plan->reservations[kernel] == AS_RECORDED ? AS_RECORDED : 0;
    options.reservations = needed;
    replay_play(replay, &options, &result);
    plan->elastic_time = end_of_kernel(run, &result, tightest->kernel);
    options.policy = SCHEDULE_EXCLUSIVE;
    must_replay(scenario, replay_play(replay, &options, &result));
    plan->exclusive_time = end_of_kernel(run, &result, tightest->kernel);
    free(needed);
    replay_destroy(replay);
}

static void search(struct planning *planning, unsigned most_pes) {
    planning->last_progress = time_now();
    if (planning->deadline_count == 0) {
        must_replay(&planning->scenario, plan_reservations(&planning->request, &planning->plan));
        return;
    }
    search_for_deadlines(planning, most_pes);
    judge_deadlines(planning);
}

static void note_replaced_reservations(struct planning *planning) {
    struct scenario *scenario = &planning->scenario;
    for (size_t i = 0; i < scenario->run->command_count; i++) {
        const struct run_command *command = &scenario->run->commands[i];
        if (command->kind == RUN_LAUNCH && command->launch.reserved_count > 0 &&
            planning->plan.reservations[command->launch.kernel] != AS_RECORDED) {
            scenario_add_note(scenario,
                              format_text("The plan replaces the recorded reservations. A "
                                          "program's own calls override MANYCL_RESERVE, so if "
                                          "it makes any, put the counts there."));
            return;
        }
    }
}

/* Printing */

/* The value for MANYCL_RESERVE, for the caller to free. */
static char *format_reservations(const struct planning *planning) {
    const struct run *run = planning->scenario.run;
    char *list = format_text("%s", "");
    for (size_t kernel = 0; kernel < run->kernel_count; kernel++) {
        unsigned count = planning->plan.reservations[kernel];
        if (count == 0)
            continue;
        char *longer =
            format_text("%s%s%s=%u", list, *list ? "," : "", run->kernel_names[kernel], count);
        free(list);
        list = longer;
    }
    return list;
}

static double gain_over(const struct planning *planning, picoseconds other) {
    return planning->plan.time ? (double)other / (double)planning->plan.time : 1;
}

static void print_gain(const struct planning *planning, const char *what, picoseconds other) {
    double gain = gain_over(planning, other);
    printf("  gain over %-22s", what);
    if (other == planning->plan.time)
        printf("none (1.00x)");
    else
        printf("%.*fx", gain > 0.995 && gain < 1.005 ? 4 : 2, gain);
    printf(", from %s\n", describe_time(&planning->scenario, other).text);
}

static void print_verdict(const struct planning *planning) {
    const struct scenario *scenario = &planning->scenario;
    char goal[96] = "all the deadlines";
    if (planning->tightest && planning->deadline_count == 1)
        snprintf(goal, sizeof goal, "the deadline of %s",
                 describe_time(scenario, planning->tightest->time).text);
    if (scenario->has_misfit)
        puts("\nNo plan can run, as a kernel does not fit the profile. If it did, the best would "
             "be:");
    else if (planning->tightest && !is_met(planning, planning->tightest))
        printf("\nNo plan on up to %u PEs meets %s. The nearest is:\n", planning->plan.pe_count,
               goal);
    else if (planning->tightest)
        printf("\nFewest PEs that meet %s: %u\n", goal, planning->plan.pe_count);
}

static void print_deadlines(const struct planning *planning) {
    for (size_t i = 0; planning->deadline_count > 1 && i < planning->deadline_count; i++) {
        const struct deadline *deadline = &planning->deadlines[i];
        printf("Deadline %s: %s, with the end at %s\n", deadline->text,
               is_met(planning, deadline) ? "met" : "missed",
               describe_time(&planning->scenario, deadline->planned_end).text);
    }
}

static void print_as_text(const struct planning *planning, const char *reservations) {
    const struct scenario *scenario = &planning->scenario;
    const struct plan *plan = &planning->plan;
    size_t kernel = planning->tightest ? planning->tightest->kernel : WHOLE_RUN;
    print_heading(scenario);
    print_verdict(planning);
    printf("\nMANYCL_RESERVE=%s\n\n", reservations);
    if (!*reservations)
        puts("No reservation was found to help.");
    printf("Modelled %s%s: %s\n", kernel == WHOLE_RUN ? "makespan" : "end of ",
           kernel == WHOLE_RUN ? "" : scenario->run->kernel_names[kernel],
           describe_time(scenario, plan->time).text);
    print_gain(planning, "one kernel at a time:", plan->exclusive_time);
    print_gain(planning, "no reservations:", plan->elastic_time);
    print_deadlines(planning);
    printf("Plans tried: %" PRIu64 "%s\n", plan->trial_count,
           plan->is_exhaustive ? ", which includes every choice on these PEs" : "");
    print_notes(scenario);
}

static json_t *deadlines_as_json(const struct planning *planning) {
    const struct scenario *scenario = &planning->scenario;
    json_t *list = json_array();
    for (size_t i = 0; i < planning->deadline_count; i++) {
        const struct deadline *deadline = &planning->deadlines[i];
        json_t *entry = json_object();
        if (deadline->kernel != WHOLE_RUN)
            must_set(entry, "kernel", json_string(scenario->run->kernel_names[deadline->kernel]));
        must_set(entry, "deadline_cycles", cycles_as_json(scenario, deadline->time));
        must_set(entry, "end_cycles", cycles_as_json(scenario, deadline->planned_end));
        must_set(entry, "is_met", json_boolean(is_met(planning, deadline)));
        must_append(list, entry);
    }
    return list;
}

static void print_as_json(const struct planning *planning, const char *reservations) {
    const struct scenario *scenario = &planning->scenario;
    const struct plan *plan = &planning->plan;
    size_t kernel = planning->tightest ? planning->tightest->kernel : WHOLE_RUN;
    json_t *whole = scenario_as_json(scenario);
    must_set(whole, "pes", json_integer(plan->pe_count));
    must_set(whole, "reserve", json_string(reservations));
    if (planning->tightest) {
        must_set(whole, "deadline_cycles", cycles_as_json(scenario, planning->tightest->time));
        must_set(whole, "meets_deadline", json_boolean(is_met(planning, planning->tightest)));
        must_set(whole, "deadlines", deadlines_as_json(planning));
    }
    if (kernel != WHOLE_RUN)
        must_set(whole, "kernel", json_string(scenario->run->kernel_names[kernel]));
    must_set(whole, kernel == WHOLE_RUN ? "makespan_cycles" : "end_cycles",
             cycles_as_json(scenario, plan->time));
    must_set(whole, "exclusive_cycles", cycles_as_json(scenario, plan->exclusive_time));
    must_set(whole, "unreserved_cycles", cycles_as_json(scenario, plan->elastic_time));
    must_set(whole, "gain_over_exclusive", json_real(gain_over(planning, plan->exclusive_time)));
    must_set(whole, "gain_over_unreserved", json_real(gain_over(planning, plan->elastic_time)));
    must_set(whole, "plans_tried", json_integer((json_int_t)plan->trial_count));
    must_set(whole, "exhaustive", json_boolean(plan->is_exhaustive));
    print_json(whole);
}

static void add_deadline(struct planning *planning, const char *text) {
    planning->deadlines = must_have(
        reallocarray(planning->deadlines, planning->deadline_count + 1, sizeof(struct deadline)));
    planning->deadlines[planning->deadline_count++] = (struct deadline){.text = text};
}

static int make_plan(struct command_line *line) {
    static struct planning planning;
    struct scenario *scenario = &planning.scenario;
    static const struct option options[] = {{"deadline", required_argument, NULL, 'd'},
                                            SCENARIO_OPTIONS};
    for (int option; (option = next_option(line, "-:h", options)) != END_OF_OPTIONS;) {
        if (option == 'd')
            add_deadline(&planning, optarg);
        else
            scenario_take_option(scenario, line, option);
    }
    /* With a deadline, --pes is only a limit, and each size comes from the profile as given. */
    unsigned most_pes = scenario->asked.pe_list_length ? scenario->asked.pe_counts[0] : MAX_PES;
    if (planning.deadline_count > 0 && scenario->asked.pe_list_length == 1)
        scenario->asked.pe_list_length = 0;
    scenario_open(scenario, line);
    planning.request = (struct plan_request){scenario->run,
                                             scenario->profiles,
                                             WHOLE_RUN,
                                             PLAN_USUAL_EFFORT,
                                             .show_progress = show_progress,
                                             .progress_state = &planning};
    read_deadlines(&planning, line);
    require_enough_pes(&planning, most_pes);
    planning.plan.reservations =
        must_have(calloc(scenario->run->kernel_count + 1, sizeof(unsigned)));
    search(&planning, most_pes);
    note_replaced_reservations(&planning);
    note_kept_reservations(&planning);

    char *reservations = format_reservations(&planning);
    (scenario->wants_json ? print_as_json : print_as_text)(&planning, reservations);
    free(reservations);
    free(planning.plan.reservations);
    bool has_failed =
        scenario->has_misfit || (planning.tightest && !is_met(&planning, planning.tightest));
    free(planning.deadlines);
    scenario_close(scenario);
    return has_failed ? EXIT_FAILURE : EXIT_SUCCESS;
}

const struct subcommand plan_subcommand = {
    "plan",
    "Searches for the reservations that end a recording soonest, in modelled time",
    "manycl plan RECORDING [OPTION]...",
    "  --pes N[,N...]             PEs, from 1 to 4096, for each device\n"
    "  --profile PROFILE,...      a file, or uniform, mixed or accelerator, for each device\n"
    "  --deadline [KERNEL=]TIME   finds the fewest PEs, up to --pes, on which the run or the\n"
    "                             kernel's last launch ends in time: cycles, or such as 2.5ms.\n"
    "                             It may be repeated, and all must be met\n"
    "  --json                     prints JSON in place of text\n\n"
    "What is not given is as it was in the recorded run. The exit status is 1 if a\n"
    "deadline cannot be met, or the kernels do not fit the array.\n",
    make_plan,
};
