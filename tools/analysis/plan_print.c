/* A plan, and the designs that were compared, as text and as JSON. */
#include "tools/analysis/planning.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* The end that the gains are for: that of the tightest deadline, or else of the run. */
struct gains {
    const struct goal *deadline; /* or NULL */
    size_t kernel;
    picoseconds time, exclusive_time, elastic_time;
};

static const struct goal *tightest_deadline(const struct report *report) {
    const struct goals *goals = &report->scenario.goals;
    size_t tightest = SIZE_MAX;
    for (size_t i = 0; i < goals->count; i++)
        if (!goals->list[i].chain &&
            (tightest == SIZE_MAX ||
             time_sum(goals->list[i].limit, report->verdicts[tightest].worst.end) <
                 time_sum(goals->list[tightest].limit, report->verdicts[i].worst.end)))
            tightest = i;
    return tightest == SIZE_MAX ? NULL : &goals->list[tightest];
}

/* Without the plan, only the kernels that may wait keep their reservations. */
static struct gains find_gains(const struct report *report) {
    const struct scenario *scenario = &report->scenario;
    const struct run *run = scenario->run;
    struct gains gains = {.deadline = tightest_deadline(report)};
    struct goal end = {.kernel = gains.kernel =
                           gains.deadline ? gains.deadline->kernel : WHOLE_RUN};
    gains.time = worst_passage(run, &report->result, &end).end;
    unsigned *needed = must_have(calloc(run->kernel_count + 1, sizeof *needed));
    for (size_t kernel = 0; kernel < run->kernel_count; kernel++)
        needed[kernel] = report->options.reservations[kernel] == AS_RECORDED ? AS_RECORDED : 0;
    struct replay *replay = must_have(replay_create(run, scenario->profiles));
    struct replay_options options = {.reservations = needed, .releases = scenario->goals.releases};
    struct replay_result result;
    replay_play(replay, &options, &result);
    gains.elastic_time = worst_passage(run, &result, &end).end;
    options.policy = SCHEDULE_EXCLUSIVE;
    must_replay(scenario, replay_play(replay, &options, &result));
    gains.exclusive_time = worst_passage(run, &result, &end).end;
    free(needed);
    replay_destroy(replay);
    return gains;
}

static double gain_over(const struct gains *gains, picoseconds other) {
    return gains->time ? (double)other / (double)gains->time : 1;
}

/* Text */

static void print_gain(const struct scenario *scenario, const struct gains *gains, const char *what,
                       picoseconds other) {
    double gain = gain_over(gains, other);
    printf("  gain over %-22s", what);
    if (other == gains->time)
        printf("none (1.00x)");
    else
        printf("%.*fx", gain > 0.995 && gain < 1.005 ? 4 : 2, gain);
    printf(", from %s\n", describe_time(scenario, other).text);
}

static void print_gains(const struct scenario *scenario, const struct gains *gains) {
    bool is_whole = gains->kernel == WHOLE_RUN;
    printf("Modelled %s%s: %s\n", is_whole ? "makespan" : "end of ",
           is_whole ? "" : scenario->run->kernel_names[gains->kernel],
           describe_time(scenario, gains->time).text);
    print_gain(scenario, gains, "one kernel at a time:", gains->exclusive_time);
    print_gain(scenario, gains, "no reservations:", gains->elastic_time);
}

static void print_verdict(const struct planning *planning) {
    const struct scenario *scenario = &planning->report.scenario;
    const struct goals *goals = &scenario->goals;
    const struct design *best = planning->designs;
    char goal[96] = "all the deadlines";
    if (goals_have_option(goals, GIVES_LATENCY))
        snprintf(goal, sizeof goal, "every latency%s",
                 goals_have_option(goals, GIVES_DEADLINE) ? " and deadline" : "");
    else if (goals->count == 1)
        snprintf(goal, sizeof goal, "the deadline of %s",
                 describe_time(scenario, goals->list->limit).text);
    if (scenario->has_misfit)
        puts("\nNo plan can run, as a kernel does not fit the profile. If it did, the best would "
             "be:");
    else if (report_has_miss(&planning->report))
        printf("\nNo plan on up to %u PE%s meets %s. The nearest is:\n", best->plan.pe_count,
               best->plan.pe_count == 1 ? "" : "s", goal);
    else if (goals->count > 0)
        printf("\nFewest PEs that meet %s: %u\n", goal, best->plan.pe_count);
    if (best->why_not && !scenario->has_misfit && !report_has_miss(&planning->report))
        printf("%s %s.\n", goals->count > 0 ? "But" : "\nWith the fastest plan,", best->why_not);
}

static int column_width(const struct variation *variation) {
    size_t width = strlen(variation->key);
    for (size_t i = 0; i < variation->value_count; i++)
        width = larger_of(width, strlen(variation->values[i].text));
    return (int)width;
}

static void print_design_row(const struct planning *planning, const struct design *design) {
    for (size_t i = 0; i < planning->variation_count; i++)
        printf("%-*s  ", column_width(&planning->variations[i]),
               design ? design_value(planning, design, i)->text : planning->variations[i].key);
    if (!design) {
        printf("%5s %10s %10s %10s %10s  plan\n", "PEs", "mean", "peak", "energy", "makespan");
        return;
    }
    printf("%5u %10s %10s %10s %10s ", design->plan.pe_count,
           describe_si(design->mean_watts, "W").text, describe_si(design->peak_watts, "W").text,
           describe_si(design->joules, "J").text, describe_duration(design->makespan).text);
    printf("%s%s%s%s%s\n", *design->reserve ? " --reserve " : "", design->reserve,
           *design->hold ? " --hold " : "", design->hold,
           *design->reserve || *design->hold ? "" : " no reservations");
}

static void print_designs(const struct planning *planning) {
    const struct design *design = planning->designs, *end = design + planning->design_count;
    size_t beaten_count = 0;
    puts(is_listed(design)
             ? "\nDesigns that meet everything, and that no other beats on all counts:"
             : "\nNo design meets everything.");
    if (is_listed(design))
        print_design_row(planning, NULL);
    for (; design < end && !design->why_not; design++) {
        beaten_count += design->is_beaten;
        if (!design->is_beaten)
            print_design_row(planning, design);
    }
    if (beaten_count > 0)
        printf("Others that meet everything, but are beaten: %zu\n", beaten_count);
    for (const char *heading = "\nDesigns that fail:\n"; design < end; design++, heading = "") {
        char *settings = describe_design(planning, design);
        printf("%s  %s: on %u PE%s, %s.\n", heading, settings, design->plan.pe_count,
               design->plan.pe_count == 1 ? "" : "s", design->why_not);
        free(settings);
    }
    char *settings = describe_design(planning, planning->designs);
    printf("\nThe rest is for %s.\n", settings);
    free(settings);
}

static void print_as_text(const struct planning *planning, const struct gains *gains) {
    const struct report *report = &planning->report;
    const struct scenario *scenario = &report->scenario;
    const struct design *best = planning->designs;
    bool is_real_time =
        scenario->goals.releases || goals_have_option(&scenario->goals, GIVES_LATENCY);
    print_heading(scenario);
    if (planning->variation_count > 0)
        print_designs(planning);
    print_verdict(planning);
    printf("\nMANYCL_RESERVE=%s\n", best->reserve);
    if (is_real_time)
        printf("MANYCL_HOLD=%s\n", best->hold);
    print_latency_goals(report);
    putchar('\n');
    if (!*best->reserve && !*best->hold)
        puts("No reservation was found to help.");
    if (!is_real_time || gains->deadline)
        print_gains(scenario, gains);
    if (scenario->goals.count > 1)
        print_deadlines(report);
    print_misses(report);
    print_energy(report);
    printf("Plans tried: %" PRIu64 "%s\n", best->plan.trial_count,
           best->plan.is_exhaustive ? ", which includes every choice on these PEs" : "");
    print_notes(scenario);
}

/* JSON */

static json_t *design_as_json(const struct planning *planning, const struct design *design) {
    json_t *settings = json_object();
    for (size_t i = 0; i < planning->variation_count; i++) {
        const struct profile_value *value = &design_value(planning, design, i)->value;
        must_set(settings, planning->variations[i].key,
                 json_string(quantity_format(value->quantity, value->amount).text));
    }
    json_t *entry =
        json_pack("{so si ss ss sf sf sf sf}", "settings", settings, "pes",
                  (int)design->plan.pe_count, "reserve", design->reserve, "hold", design->hold,
                  "makespan_seconds", seconds_of(design->makespan), "energy_joules", design->joules,
                  "mean_watts", design->mean_watts, "peak_watts", design->peak_watts);
    if (design->why_not)
        must_set(entry, "why", json_string(design->why_not));
    return entry;
}

static void add_designs(json_t *whole, const struct planning *planning) {
    json_t *listed = json_array(), *beaten = json_array(), *failed = json_array();
    for (const struct design *design = planning->designs;
         design < planning->designs + planning->design_count; design++)
        must_append(design->why_not     ? failed
                    : design->is_beaten ? beaten
                                        : listed,
                    design_as_json(planning, design));
    must_set(whole, "designs", listed);
    must_set(whole, "beaten_designs", beaten);
    must_set(whole, "failed_designs", failed);
}

static void add_gains(json_t *whole, const struct scenario *scenario, const struct gains *gains) {
    if (gains->deadline) {
        must_set(whole, "deadline_cycles", cycles_as_json(scenario, gains->deadline->limit));
        must_set(whole, "meets_deadline",
                 json_boolean(!scenario->has_misfit && gains->time <= gains->deadline->limit));
    }
    if (gains->kernel != WHOLE_RUN)
        must_set(whole, "kernel", json_string(scenario->run->kernel_names[gains->kernel]));
    must_set(whole, gains->kernel == WHOLE_RUN ? "makespan_cycles" : "end_cycles",
             cycles_as_json(scenario, gains->time));
    must_set(whole, "exclusive_cycles", cycles_as_json(scenario, gains->exclusive_time));
    must_set(whole, "unreserved_cycles", cycles_as_json(scenario, gains->elastic_time));
    must_set(whole, "gain_over_exclusive", json_real(gain_over(gains, gains->exclusive_time)));
    must_set(whole, "gain_over_unreserved", json_real(gain_over(gains, gains->elastic_time)));
}

static void print_as_json(const struct planning *planning, const struct gains *gains) {
    const struct design *best = planning->designs;
    json_t *whole = scenario_as_json(&planning->report.scenario);
    must_set(whole, "pes", json_integer(best->plan.pe_count));
    must_set(whole, "reserve", json_string(best->reserve));
    must_set(whole, "meets_everything", json_boolean(!best->why_not));
    if (best->why_not)
        must_set(whole, "why", json_string(best->why_not));
    add_real_time(whole, &planning->report);
    add_gains(whole, &planning->report.scenario, gains);
    must_set(whole, "plans_tried", json_integer((json_int_t)best->plan.trial_count));
    must_set(whole, "exhaustive", json_boolean(best->plan.is_exhaustive));
    if (planning->variation_count > 0)
        add_designs(whole, planning);
    print_json(whole);
}

void print_plan(const struct planning *planning) {
    struct gains gains = find_gains(&planning->report);
    (planning->report.scenario.wants_json ? print_as_json : print_as_text)(planning, &gains);
}
