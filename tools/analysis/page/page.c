/* A report or a plan as one self-contained web page. */
#include "tools/analysis/page/page.h"
#include "tools/output_file.h"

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
    const char *program = page->report->scenario.recording.program;
    const char *title = page->planning ? "Plan for" : "Modelled run of";
    fprintf(file,
            "<!DOCTYPE html>\n<html lang='en'>\n<head>\n<meta charset='utf-8'>\n"
            "<meta name='viewport' content='width=device-width, initial-scale=1'>\n<title>%s ",
            title);
    write_escaped(file, program);
    fprintf(file, "</title>\n<style>\n%s</style>\n</head>\n<body>\n<h1>%s ", page_style, title);
    write_between(file, "<code>", program, "</code></h1>\n");
    fputs("<p class='aside'>Every figure here comes from ManyCL's timing model, not from a "
          "measurement.</p>\n",
          file);
}

static void write_findings(const struct page *page) {
    FILE *file = page->file;
    const struct report *report = page->report;
    const struct scenario *scenario = &report->scenario;
    fprintf(file, "<p>Modelled makespan <b>%s</b>, PE utilisation <b>%.1f%%</b>, policy <b>%s</b>",
            describe_time(scenario, report->result.makespan).text,
            100 * report->summary.utilisation, policy_words[report->options.policy]);
    if (scenario_has_energy(scenario))
        fprintf(file, ", mean power <b>%s</b>",
                describe_si(mean_watts(&report->summary, report->summary.joules), "W").text);
    fputs(".</p>\n", file);
    char *holds = format_holds(scenario->run, report->options.holds, report->options.hold_count);
    if (*holds && report->options.policy != SCHEDULE_EXCLUSIVE)
        write_between(file, "<p>Held PEs: <b>", holds,
                      "</b>. The chart tints them in their kernel's colour.</p>\n");
    free(holds);
}

static bool write_page(FILE *file, void *contents) {
    struct page *page = contents;
    const struct scenario *scenario = &page->report->scenario;
    page->file = file;
    write_head(page);
    if (page->planning)
        write_plan(page);
    write_findings(page);
    write_goals(page);
    bool takes_time = page->report->result.makespan > 0;
    if (takes_time)
        draw_timeline(page);
    for (size_t i = 0; i < scenario->note_count; i++)
        write_between(file, "<p class='note'>", scenario->notes[i], "</p>\n");
    /* Periods set the makespan, whatever the PEs. */
    if (takes_time && !scenario->goals.releases)
        draw_speed_up(page);
    write_kernel_tables(page);
    return fputs("</body>\n</html>\n", file) != EOF;
}

static bool save_page(struct page page, const char *path) {
    choose_colours(&page);
    bool is_written = write_output(path, write_page, &page);
    free(page.colours);
    return is_written;
}

bool write_report_as_html(const struct report *report, const char *path) {
    return save_page((struct page){.report = report}, path);
}

bool write_plan_as_html(const struct planning *planning, const char *path) {
    return save_page((struct page){.report = &planning->report, .planning = planning}, path);
}
