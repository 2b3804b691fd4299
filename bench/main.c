/* manycl-bench: runs each job of each measure on every platform in turn, and checks the results. */
#include "bench/chart.h"
#include "bench/trial.h"
#include "bench/workload.h"

#include <stdlib.h>
#include <string.h>

/* One job of a measure, on all the platforms. Its rows are the last in the table. */
struct contest {
    struct table *table;
    const char *job, *name;
    size_t first_row;
    enum verdict verdicts[MOST_PLATFORMS];
};

/* A line holds a value, whether it has a ratio, a unit and perhaps a name. */
static void record_figure(struct contest *contest, size_t platform, char *line) {
    double value = strtod(strsep(&line, " "), NULL);
    const char *kind = strsep(&line, " "), *unit = strsep(&line, " ");
    if (!line)
        fail("a probe's figures were cut short");
    char *label = format_text("%s%s%s", contest->name, *contest->name && *line ? ": " : "", line);
    struct row *row = table_row(contest->table, contest->first_row, label);
    free(label);
    snprintf(row->unit, sizeof row->unit, "%s", unit);
    row->has_ratio = strcmp(kind, "ratio") == 0;
    struct cell *cell = &row->cells[platform];
    cell->samples[cell->sample_count++] = value;
}

static void take_turn(struct contest *contest, size_t platform) {
    if (contest->verdicts[platform] == VERDICT_FAILED)
        return;
    const struct table *table = contest->table;
    char *lines = run_trial(table->options, platform, table->measure, contest->job);
    if (!lines)
        contest->verdicts[platform] = VERDICT_FAILED;
    for (char *rest = lines; rest && *rest;)
        record_figure(contest, platform, strsep(&rest, "\n"));
    free(lines);
}

/* The reference is the first peer that ran. */
static void check_outputs(struct contest *contest) {
    size_t count = contest->table->options->platform_count, reference = 1;
    while (reference < count && contest->verdicts[reference] != VERDICT_RIGHT)
        reference++;
    for (size_t i = 0; i < count && reference < count; i++) {
        if (i == reference || contest->verdicts[i] != VERDICT_RIGHT)
            continue;
        char *actual = outputs_path(i), *expected = outputs_path(reference);
        if (!outputs_agree(contest->job, actual, expected))
            contest->verdicts[i] = VERDICT_WRONG;
        free(actual);
        free(expected);
    }
}

/* Prints the job's rows. Returns whether every platform was right. */
static bool run_contest(struct table *table, const char *job, const char *name) {
    struct contest contest = {table, job, name, table->row_count, {VERDICT_RIGHT}};
    size_t count = table->options->platform_count;
    for (unsigned round = 0; round < table->options->rounds; round++) {
        for (size_t i = 0; i < count; i++)
            take_turn(&contest, (i + round) % count);
        if (!table->measure->jobs)
            check_outputs(&contest);
    }
    if (table->row_count == contest.first_row)
        table_row(table, contest.first_row, name);
    bool is_right = true;
    for (size_t row = contest.first_row; row < table->row_count; row++) {
        for (size_t i = 0; i < count; i++) {
            table->rows[row].cells[i].verdict = contest.verdicts[i];
            is_right &= contest.verdicts[i] == VERDICT_RIGHT;
        }
        print_row(table, &table->rows[row]);
    }
    return is_right;
}

static bool run_workloads(struct table *table) {
    const glob_t *workloads = &table->options->workloads;
    bool is_right = true;
    for (size_t i = 0; i < workloads->gl_pathc; i++) {
        const char *path = workloads->gl_pathv[i], *file = basename(path);
        char *name = format_text("%.*s", (int)(strlen(file) - strlen(".cl")), file);
        if (is_selected(table->options, name))
            is_right &= run_contest(table, path, name);
        free(name);
    }
    if (table->row_count == 0)
        fail("--only leaves no workload");
    if (table->options->platform_count == 1)
        puts("with no peer, the results were not checked");
    return is_right;
}

static bool run_own_jobs(struct table *table) {
    const char *const *jobs = table->measure->jobs;
    bool is_right = true;
    for (size_t i = 0, previous = 0; jobs[i]; i++) {
        size_t first = table->row_count, figures = first - previous;
        is_right &= run_contest(table, jobs[i], jobs[i]);
        if (table->measure->shows_growth && i % 2 == 1 && table->row_count - first == figures)
            for (size_t row = first; row < table->row_count; row++)
                print_growth(table, &table->rows[row - figures], &table->rows[row]);
        previous = first;
    }
    return is_right;
}

int main(int argc, char **argv) {
    if (argc > 1 && strcmp(argv[1], PROBE_FLAG) == 0)
        return serve_trial(argc, argv);
    static struct options options;
    parse_options(argc, argv, &options);
    if (options.platform_count == 0)
        discover_platforms(&options);
    if (options.chart_path && options.platform_count < 2)
        fail("a chart of ratios needs at least two platforms");

    static struct table tables[MEASURE_COUNT];
    bool is_right = true;
    for (size_t i = 0; i < MEASURE_COUNT; i++) {
        tables[i] = (struct table){.measure = &measures[i], .options = &options};
        if (!options.is_wanted[i])
            continue;
        print_heading(&tables[i]);
        is_right &= measures[i].jobs ? run_own_jobs(&tables[i]) : run_workloads(&tables[i]);
        print_summary(&tables[i]);
    }
    if (options.chart_path)
        write_chart(options.chart_path, tables, MEASURE_COUNT);
    return is_right ? EXIT_SUCCESS : EXIT_FAILURE;
}
