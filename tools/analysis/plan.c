/* manycl plan: searches for reservations, or for the fewest PEs that meet a deadline. */
#include "common/thread.h"
#include "model/planner.h"
#include "model/quantity.h"
#include "tools/analysis/study.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define PROGRESS_INTERVAL UINT64_C(1000000000) /* nanoseconds */

struct planning {
    struct study study;
    const char *deadline_text; /* or NULL */
    picoseconds deadline;
    struct plan_request request;
    struct plan plan;
    uint64_t last_progress;
};

/* The deadline */

static picoseconds read_time(const struct study *study, const struct command_line *line,
                             const char *text) {
    uint64_t value;
    if (quantity_parse(QUANTITY_TIME, text, &value) && value > 0)
        return value;
    if (!quantity_parse(QUANTITY_CYCLES, text, &value) || value < MILLICYCLES_PER_CYCLE)
        usage_error(line, "--deadline has '%s', but accepts a number of cycles, or %s", text,
                    quantity_description(QUANTITY_TIME));
    /* The last moment that a report would still round to this cycle. */
    return (time_of_cycles(&study->profiles[0], value / MILLICYCLES_PER_CYCLE * 2 + 1) - 1) / 2;
}

static void read_deadline(struct planning *planning, const struct command_line *line) {
    const char *text = planning->deadline_text, *equals = strrchr(text, '=');
    if (planning->study.pe_list_length > 1)
        usage_error(line, "with --deadline, --pes is one number: the most for each device");
    if (equals)
        planning->request.kernel =
            study_find_kernel(&planning->study, line, text, (size_t)(equals - text));
    planning->deadline = read_time(&planning->study, line, equals ? equals + 1 : text);
}

static bool misses_deadline(const struct planning *planning) {
    return planning->deadline_text && planning->plan.time > planning->deadline;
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
             study_cycles(&planning->study, progress->best));
}

static void search(struct planning *planning, unsigned most_pes) {
    struct study *study = &planning->study;
    struct plan *plan = &planning->plan;
    planning->last_progress = time_now();
    if (!planning->deadline_text) {
        must_replay(study, plan_reservations(&planning->request, plan));
        return;
    }
    must_replay(study, plan_for_deadline(&planning->request, planning->deadline, most_pes, plan));
    for (unsigned device = 0; device < study->run->device_count; device++)
        profile_resize(&study->profiles[device], plan->pe_count);
}

static void note_recorded_reservations(struct study *study) {
    for (size_t i = 0; i < study->run->command_count; i++) {
        const struct run_command *command = &study->run->commands[i];
        if (command->kind == RUN_LAUNCH && command->launch.reserved_count > 0) {
            study_add_note(study, format_text("The plan replaces the recorded reservations. A "
                                              "program's own calls override MANYCL_RESERVE, so if "
                                              "it makes any, put the counts there."));
            return;
        }
    }
}

/* Printing */

/* The value for MANYCL_RESERVE, for the caller to free. */
static char *format_reservations(const struct planning *planning) {
    const struct run *run = planning->study.run;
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
    printf(", from %s\n", describe_time(&planning->study, other).text);
}

static void print_as_text(const struct planning *planning, const char *reservations) {
    const struct study *study = &planning->study;
    const struct plan *plan = &planning->plan;
    size_t kernel = planning->request.kernel;
    print_heading(study);
    if (misses_deadline(planning))
        printf("\nNo plan on up to %u PEs meets the deadline of %s. The nearest is:\n",
               plan->pe_count, describe_time(study, planning->deadline).text);
    else if (planning->deadline_text)
        printf("\nFewest PEs that meet the deadline of %s: %u\n",
               describe_time(study, planning->deadline).text, plan->pe_count);
    printf("\nMANYCL_RESERVE=%s\n\n", reservations);
    if (!*reservations)
        puts("No reservation was found to help.");
    printf("Modelled %s%s: %s\n", kernel == WHOLE_RUN ? "makespan" : "end of ",
           kernel == WHOLE_RUN ? "" : study->run->kernel_names[kernel],
           describe_time(study, plan->time).text);
    print_gain(planning, "one kernel at a time:", plan->exclusive_time);
    print_gain(planning, "no reservations:", plan->elastic_time);
    printf("Plans tried: %" PRIu64 "%s\n", plan->trial_count,
           plan->is_exhaustive ? ", which includes every choice on these PEs" : "");
    print_notes(study);
}

static void print_as_json(const struct planning *planning, const char *reservations) {
    const struct study *study = &planning->study;
    const struct plan *plan = &planning->plan;
    size_t kernel = planning->request.kernel;
    json_t *whole = study_as_json(study);
    must_set(whole, "pes", json_integer(plan->pe_count));
    must_set(whole, "reserve", json_string(reservations));
    if (planning->deadline_text) {
        must_set(whole, "deadline_cycles", cycles_as_json(study, planning->deadline));
        must_set(whole, "meets_deadline", json_boolean(!misses_deadline(planning)));
    }
    if (kernel != WHOLE_RUN)
        must_set(whole, "kernel", json_string(study->run->kernel_names[kernel]));
    must_set(whole, kernel == WHOLE_RUN ? "makespan_cycles" : "end_cycles",
             cycles_as_json(study, plan->time));
    must_set(whole, "exclusive_cycles", cycles_as_json(study, plan->exclusive_time));
    must_set(whole, "unreserved_cycles", cycles_as_json(study, plan->elastic_time));
    must_set(whole, "gain_over_exclusive", json_real(gain_over(planning, plan->exclusive_time)));
    must_set(whole, "gain_over_unreserved", json_real(gain_over(planning, plan->elastic_time)));
    must_set(whole, "plans_tried", json_integer((json_int_t)plan->trial_count));
    must_set(whole, "exhaustive", json_boolean(plan->is_exhaustive));
    print_json(whole);
}

static int make_plan(struct command_line *line) {
    static struct planning planning;
    struct study *study = &planning.study;
    while (*line->next) {
        const char *deadline = take_value(line, "--deadline");
        if (deadline)
            planning.deadline_text = deadline;
        else
            study_take_word(study, line);
    }
    /* With a deadline, --pes is only a limit, and each size comes from the profile as given. */
    unsigned most_pes = study->pe_list_length ? study->pe_counts[0] : MAX_PES;
    if (planning.deadline_text && study->pe_list_length == 1)
        study->pe_list_length = 0;
    study_open(study, line);
    planning.request = (struct plan_request){study->run,        study->profiles, WHOLE_RUN,
                                             PLAN_USUAL_EFFORT, show_progress,   &planning};
    if (planning.deadline_text)
        read_deadline(&planning, line);
    planning.plan.reservations = must_have(calloc(study->run->kernel_count + 1, sizeof(unsigned)));
    search(&planning, most_pes);
    note_recorded_reservations(study);

    char *reservations = format_reservations(&planning);
    (study->wants_json ? print_as_json : print_as_text)(&planning, reservations);
    free(reservations);
    free(planning.plan.reservations);
    study_close(study);
    return misses_deadline(&planning) ? EXIT_FAILURE : EXIT_SUCCESS;
}

const struct subcommand plan_subcommand = {
    "plan",
    "Searches for the reservations that end a recording soonest, in modelled time",
    "manycl plan RECORDING [OPTION]...",
    "  --pes N[,N...]             PEs, from 1 to 4096, for each device\n"
    "  --profile PROFILE,...      a file, or uniform, mixed or accelerator, for each device\n"
    "  --deadline [KERNEL=]TIME   finds the fewest PEs, up to --pes, on which the run or the\n"
    "                             kernel's last launch ends in time: cycles, or such as 2.5ms\n"
    "  --json                     prints JSON in place of text\n\n"
    "What is not given is as it was in the recorded run. The exit status is 1 if the\n"
    "deadline cannot be met.\n",
    make_plan,
};
