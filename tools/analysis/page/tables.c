/* The page's tables of goals and of kernels. */
#include "tools/analysis/page/page.h"

#include <inttypes.h>
#include <stdlib.h>

#define LATENCY_HEADINGS "<th>worst latency<th>mean<th>99%"

static void write_latencies(FILE *file, const struct latencies *figures) {
    fprintf(file, "<td>%s<td>%s<td>%s", describe_duration(figures->worst).text,
            describe_duration(figures->mean).text, describe_duration(figures->percentile_99).text);
}

void write_goals(const struct page *page) {
    const struct report *report = page->report;
    size_t count = report->scenario.goals.count;
    if (count == 0)
        return;
    fputs("<table>\n<tr><th>goal<th>count" LATENCY_HEADINGS "<th>misses\n", page->file);
    for (size_t i = 0; i < count; i++) {
        const struct verdict *verdict = &report->verdicts[i];
        fputs("<tr><td>", page->file);
        write_goal_name(page, i);
        fprintf(page->file, "<td>%" PRIu64, verdict->figures.count);
        write_latencies(page->file, &verdict->figures);
        fprintf(page->file, "<td class='%s'>%" PRIu64 "\n", verdict->misses ? "missed" : "met",
                verdict->misses);
    }
    fputs("</table>\n", page->file);
    for (size_t i = 0; i < count; i++) {
        char *text = report->verdicts[i].misses ? explain_miss(report, i) : NULL;
        if (text)
            write_between(page->file, "<p class='failure'>", text, ".</p>\n");
        free(text);
    }
}

static const struct kernel_totals *open_row(const struct page *page, size_t kernel) {
    fputs("\n<tr><td>", page->file);
    write_kernel_name(page, kernel);
    return &page->report->summary.kernels[kernel];
}

static void write_work(const struct page *page) {
    const struct scenario *scenario = &page->report->scenario;
    fputs("<h2>Kernels</h2>\n<table>\n<tr><th>kernel<th>launches<th>work-groups<th>most PEs"
          "<th>wait in all<th>run in all<th>bound by",
          page->file);
    for (size_t i = 0; i < scenario->run->kernel_count; i++) {
        const struct kernel_totals *totals = open_row(page, i);
        fprintf(page->file, "<td>%" PRIu64 "<td>%" PRIu64 "<td>%u<td>%s<td>%s<td>%s",
                totals->launch_count, totals->group_count, totals->most_pes,
                describe_duration(totals->wait).text, describe_duration(totals->run).text,
                describe_bound(&totals->usage).text);
    }
    fputs("\n</table>\n", page->file);
}

static void write_kernel_latencies(const struct page *page) {
    const struct scenario *scenario = &page->report->scenario;
    fputs("<h2>From a launch's release to its end</h2>\n<table>\n"
          "<tr><th>kernel<th>period" LATENCY_HEADINGS,
          page->file);
    for (size_t i = 0; i < scenario->run->kernel_count; i++) {
        const struct kernel_totals *totals = open_row(page, i);
        picoseconds period = scenario->goals.periods[i];
        fprintf(page->file, "<td>%s", period ? describe_duration(period).text : "-");
        write_latencies(page->file, &totals->latencies);
    }
    fputs("\n</table>\n", page->file);
}

static void write_joules(const struct page *page, double joules, const char *peak) {
    fprintf(page->file, "<td>%s<td>%s<td>%s", describe_si(joules, "J").text,
            describe_si(mean_watts(&page->report->summary, joules), "W").text, peak);
}

static void write_energy(const struct page *page) {
    const struct summary *summary = &page->report->summary;
    size_t count = page->report->scenario.run->kernel_count;
    fputs("<h2>Energy</h2>\n<table>\n<tr><th>kernel<th>energy<th>mean power<th>peak", page->file);
    double rest = summary->joules;
    for (size_t i = 0; i < count; i++) {
        double joules = open_row(page, i)->usage.joules;
        write_joules(page, joules, describe_si(summary->peak_watts[i], "W").text);
        rest -= joules;
    }
    fputs("\n<tr><td>idle, transfers", page->file);
    write_joules(page, rest, "-");
    fputs("\n<tr><td>in all", page->file);
    write_joules(page, summary->joules, describe_si(summary->peak_watts[count], "W").text);
    fputs("\n</table>\n", page->file);
}

void write_kernel_tables(const struct page *page) {
    write_work(page);
    write_kernel_latencies(page);
    if (scenario_has_energy(&page->report->scenario))
        write_energy(page);
}
