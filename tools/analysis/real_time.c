/* Latencies and energy, as text and as JSON, for reports and plans alike. */
#include "tools/analysis/report.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* Text */

static void print_latency_row(const char *name, int width, const struct latencies *figures) {
    printf("%-*s %9" PRIu64 " %10s %10s %10s", width, name, figures->count,
           describe_duration(figures->worst).text, describe_duration(figures->mean).text,
           describe_duration(figures->percentile_99).text);
}

static void print_latency_heading(const char *title, int width) {
    printf("\n%-*s %9s %10s %10s %10s", width, title, "count", "worst", "mean", "99%");
}

void print_kernel_latencies(const struct report *report, int width) {
    const struct scenario *scenario = &report->scenario;
    print_latency_heading("latency", width);
    printf("%s\n", scenario->goals.releases ? "     period" : "");
    for (size_t kernel = 0; kernel < scenario->run->kernel_count; kernel++) {
        print_latency_row(scenario->run->kernel_names[kernel], width,
                          &report->summary.kernels[kernel].latencies);
        if (scenario->goals.periods[kernel])
            printf(" %10s", describe_duration(scenario->goals.periods[kernel]).text);
        putchar('\n');
    }
}

void print_latency_goals(const struct report *report) {
    const struct goals *goals = &report->scenario.goals;
    if (!goals_have_option(goals, GIVES_LATENCY))
        return;
    int width = (int)strlen("--latency");
    for (size_t i = 0; i < goals->count; i++)
        width =
            goals->list[i].chain ? (int)larger_of((size_t)width, strlen(goals->names[i])) : width;
    print_latency_heading("--latency", width);
    printf(" %9s\n", "misses");
    for (size_t i = 0; i < goals->count; i++) {
        if (!goals->list[i].chain)
            continue;
        print_latency_row(goals->names[i], width, &report->verdicts[i].figures);
        printf(" %9" PRIu64 "\n", report->verdicts[i].misses);
    }
}

void print_deadlines(const struct report *report) {
    const struct scenario *scenario = &report->scenario;
    for (size_t i = 0; i < scenario->goals.count; i++)
        if (!scenario->goals.list[i].chain)
            printf("Deadline %s: %s, with the end at %s\n", scenario->goals.names[i],
                   is_goal_met(report, i) ? "met" : "missed",
                   describe_time(scenario, report->verdicts[i].worst.end).text);
}

void print_misses(const struct report *report) {
    for (size_t i = 0; i < report->scenario.goals.count; i++) {
        if (report->verdicts[i].misses == 0)
            continue;
        char *text = explain_miss(report, i);
        printf("%s.\n", text);
        free(text);
    }
}

void print_energy(const struct report *report) {
    const struct summary *summary = &report->summary;
    if (scenario_has_energy(&report->scenario))
        printf("Energy: %s in %s, which is %s on average, and %s at its peak\n",
               describe_si(summary->joules, "J").text, describe_duration(summary->duration).text,
               describe_si(mean_watts(summary, summary->joules), "W").text,
               describe_si(summary->peak_watts[report->scenario.run->kernel_count], "W").text);
}

void print_kernel_energies(const struct report *report, int width) {
    const struct run *run = report->scenario.run;
    const struct summary *summary = &report->summary;
    if (!scenario_has_energy(&report->scenario))
        return;
    double rest = summary->joules;
    printf("\n%-*s %10s %10s %10s\n", width, "energy", "in all", "mean", "peak");
    for (size_t kernel = 0; kernel < run->kernel_count; kernel++) {
        double joules = summary->kernels[kernel].usage.joules;
        printf("%-*s %10s %10s %10s\n", width, run->kernel_names[kernel],
               describe_si(joules, "J").text, describe_si(mean_watts(summary, joules), "W").text,
               describe_si(summary->peak_watts[kernel], "W").text);
        rest -= joules;
    }
    printf("%-*s %10s %10s\n", width, "idle, transfers", describe_si(rest, "J").text,
           describe_si(mean_watts(summary, rest), "W").text);
}

/* JSON */

void add_latencies(json_t *object, const struct latencies *figures) {
    must_set(object, "worst_latency_seconds", json_real(seconds_of(figures->worst)));
    must_set(object, "mean_latency_seconds", json_real(seconds_of(figures->mean)));
    must_set(object, "p99_latency_seconds", json_real(seconds_of(figures->percentile_99)));
}

void add_energy(json_t *object, const struct summary *summary, double joules, double peak_watts) {
    must_set(object, "energy_joules", json_real(joules));
    must_set(object, "mean_watts", json_real(mean_watts(summary, joules)));
    must_set(object, "peak_watts", json_real(peak_watts));
}

static json_t *latency_as_json(const struct report *report, size_t index) {
    const char *const *names = report->scenario.run->kernel_names;
    const struct goal *goal = &report->scenario.goals.list[index];
    const struct verdict *verdict = &report->verdicts[index];
    json_t *entry = json_pack("{ss ss sf sI sI}", "first", names[goal->chain->first_kernel], "last",
                              names[goal->chain->last_kernel], "limit_seconds",
                              seconds_of(goal->limit), "count", (json_int_t)verdict->figures.count,
                              "misses", (json_int_t)verdict->misses);
    add_latencies(entry, &verdict->figures);
    return entry;
}

static json_t *deadline_as_json(const struct report *report, size_t index) {
    const struct scenario *scenario = &report->scenario;
    const struct goal *goal = &scenario->goals.list[index];
    json_t *entry = json_object();
    if (goal->kernel != WHOLE_RUN)
        must_set(entry, "kernel", json_string(scenario->run->kernel_names[goal->kernel]));
    must_set(entry, "deadline_cycles", cycles_as_json(scenario, goal->limit));
    must_set(entry, "end_cycles", cycles_as_json(scenario, report->verdicts[index].worst.end));
    return entry;
}

void add_real_time(json_t *whole, const struct report *report) {
    const struct scenario *scenario = &report->scenario;
    json_t *latencies = json_array(), *deadlines = json_array();
    for (size_t i = 0; i < scenario->goals.count; i++) {
        bool is_latency = scenario->goals.list[i].chain;
        json_t *entry = (is_latency ? latency_as_json : deadline_as_json)(report, i);
        must_set(entry, "is_met", json_boolean(is_goal_met(report, i)));
        char *why = report->verdicts[i].misses ? explain_miss(report, i) : NULL;
        if (why)
            must_set(entry, "why", json_string(why));
        free(why);
        must_append(is_latency ? latencies : deadlines, entry);
    }
    must_set(whole, "latencies", latencies);
    if (json_array_size(deadlines) > 0)
        must_set(whole, "deadlines", json_incref(deadlines));
    json_decref(deadlines);
    char *holds = format_holds(scenario->run, report->options.holds, report->options.hold_count);
    must_set(whole, "hold", json_string(holds));
    free(holds);
    add_energy(whole, &report->summary, report->summary.joules,
               report->summary.peak_watts[scenario->run->kernel_count]);
}
