/* A report as one self-contained web page. */
#include "tools/analysis/page.h"
#include "tools/output_file.h"

#include <inttypes.h>
#include <stdlib.h>

extern const char page_style[]; /* page.css */

/* The kernel that ran longest among those with no colour of their own, or SIZE_MAX. */
static size_t longest_uncoloured(const struct page *page) {
    const struct kernel_totals *kernels = page->report->summary.kernels;
    size_t longest = SIZE_MAX;
    for (size_t i = 0; i < page->report->scenario.run->kernel_count; i++)
        if (page->colours[i] == COLOUR_OF_OTHERS &&
            (longest == SIZE_MAX || kernels[i].run > kernels[longest].run))
            longest = i;
    return longest;
}

/* Colours go in the run's order, so that two reports on one recording have the same ones. */
static void choose_colours(struct page *page) {
    const struct run *run = page->report->scenario.run;
    page->colours = must_have(calloc(run->kernel_count + 1, sizeof *page->colours));
    for (size_t i = 0; i < run->kernel_count; i++)
        page->colours[i] = COLOUR_OF_OTHERS;
    for (size_t i = 0; i < smaller_of(run->kernel_count, OWN_COLOURS); i++)
        page->colours[longest_uncoloured(page)] = 0;
    for (size_t i = 0, next = 0; i < run->kernel_count; i++) {
        if (page->colours[i] != COLOUR_OF_OTHERS)
            page->colours[i] = (unsigned)next++;
        page->colour_names[page->colours[i]] =
            page->colours[i] == COLOUR_OF_OTHERS ? "other kernels" : run->kernel_names[i];
    }
    for (size_t i = 0; i < run->command_count; i++)
        if (run->commands[i].kind == RUN_TRANSFER)
            page->colour_names[COLOUR_OF_TRANSFERS] = "transfers";
}

static void write_head(const struct page *page) {
    FILE *file = page->file;
    fputs("<!DOCTYPE html>\n<html lang='en'>\n<head>\n<meta charset='utf-8'>\n"
          "<meta name='viewport' content='width=device-width, initial-scale=1'>\n"
          "<title>Modelled run of ",
          file);
    write_escaped(file, page->report->scenario.recording.program);
    fprintf(file, "</title>\n<style>\n%s</style>\n</head>\n<body>\n", page_style);
}

static void write_findings(const struct page *page) {
    FILE *file = page->file;
    const struct report *report = page->report;
    const struct scenario *scenario = &report->scenario;
    fputs("<h1>Modelled run of <code>", file);
    write_escaped(file, scenario->recording.program);
    fprintf(file,
            "</code></h1>\n<p>Modelled makespan <b>%s</b>, PE utilisation <b>%.1f%%</b>, policy "
            "<b>%s</b>.</p>\n<p class='aside'>Every time here comes from ManyCL's timing model, "
            "not from a measurement. Hover over a chart for details.</p>\n",
            describe_time(scenario, report->result.makespan).text,
            100 * report->summary.utilisation, policy_words[report->options.policy]);
}

static void write_notes(const struct page *page) {
    FILE *file = page->file;
    const struct scenario *scenario = &page->report->scenario;
    for (size_t i = 0; i < scenario->note_count; i++) {
        fputs("<p class='note'>", file);
        write_escaped(file, scenario->notes[i]);
        fputs("</p>\n", file);
    }
}

static void write_kernels(const struct page *page) {
    FILE *file = page->file;
    const struct scenario *scenario = &page->report->scenario;
    fputs("<h2>Kernels</h2>\n<table>\n<tr><th>kernel<th>launches<th>work-groups<th>most PEs"
          "<th>modelled wait<th>modelled run\n",
          file);
    for (size_t i = 0; i < scenario->run->kernel_count; i++) {
        const struct kernel_totals *totals = &page->report->summary.kernels[i];
        fprintf(file, "<tr><td><i class='c%u'></i>", page->colours[i]);
        write_escaped(file, scenario->run->kernel_names[i]);
        fprintf(file, "<td>%" PRIu64 "<td>%" PRIu64 "<td>%u<td>%s<td>%s\n", totals->launch_count,
                totals->group_count, totals->most_pes, describe_time(scenario, totals->wait).text,
                describe_time(scenario, totals->run).text);
    }
    fputs("</table>\n", file);
}

static bool write_page(FILE *file, void *contents) {
    struct page *page = contents;
    page->file = file;
    write_head(page);
    write_findings(page);
    bool takes_time = page->report->result.makespan > 0;
    if (takes_time)
        draw_timelines(page);
    write_notes(page);
    if (takes_time)
        draw_speed_up(page);
    write_kernels(page);
    return fputs("</body>\n</html>\n", file) != EOF;
}

bool write_report_as_html(const struct report *report, const char *path) {
    struct page page = {.report = report};
    choose_colours(&page);
    bool is_written = write_output(path, write_page, &page);
    free(page.colours);
    return is_written;
}
