/* The charts over time, on one axis. timeline.js says what the rows of each kind of chart hold. */
#include "tools/analysis/page/page.h"

#include <inttypes.h>

extern const char page_script[]; /* timeline.js */

static void write_controls(const struct page *page) {
    const struct report *report = page->report;
    fputs("<header><p><button id='zoom-in'>Zoom in</button> <button id='zoom-out'>Zoom out</button>"
          "\n<button id='earlier'>Earlier</button> <button id='later'>Later</button>\n"
          "<button id='reset'>Whole run</button>\n",
          page->file);
    if (report_has_miss(report))
        fputs("<button id='previous-miss' class='missed'>Previous miss</button>\n"
              "<button id='next-miss' class='missed'>Next miss</button>\n",
              page->file);
    fputs("<output id='position' class='aside'></output></p>\n"
          "<canvas data-kind='axis' aria-label='modelled time'></canvas></header>\n",
          page->file);
}

static void draw_releases(const struct page *page, size_t kernel) {
    const struct scenario *scenario = &page->report->scenario;
    fputs("<figure><figcaption>Releases of ", page->file);
    write_kernel_name(page, kernel);
    fprintf(page->file,
            ", every %s</figcaption>\n<canvas class='c%u' data-kind='releases' data-rows='",
            describe_duration(scenario->goals.periods[kernel]).text, page->colours[kernel]);
    for (size_t i = 0; i < scenario->run->command_count; i++) {
        const struct run_command *command = &scenario->run->commands[i];
        if (command->kind == RUN_LAUNCH && command->launch.kernel == kernel)
            fprintf(page->file, "%" PRIu64 " ", release_of(&page->report->result, i));
    }
    fputs("'></canvas></figure>\n", page->file);
}

static void write_passage(FILE *file, struct passage passage) {
    fprintf(file, "%" PRIu64 ",%" PRIu64 " ", passage.release, passage.end);
}

static void draw_goal(const struct page *page, size_t index) {
    const struct goal *goal = &page->report->scenario.goals.list[index];
    const struct verdict *verdict = &page->report->verdicts[index];
    fputs("<figure><figcaption>", page->file);
    write_goal_name(page, index);
    fprintf(page->file,
            ": <b class='%s'>%" PRIu64 " of %" PRIu64 " missed</b></figcaption>\n"
            "<canvas data-kind='goal' data-limit='%" PRIu64 "' data-rows='",
            verdict->misses ? "missed" : "met", verdict->misses, verdict->figures.count,
            goal->limit);
    if (!goal->chain)
        write_passage(page->file, verdict->worst);
    struct passage passage;
    for (size_t link = 0;
         goal->chain && next_passage(goal->chain, &page->report->result, &link, &passage);)
        write_passage(page->file, passage);
    fputs("'></canvas></figure>\n", page->file);
}

static void draw_device(const struct page *page, unsigned device) {
    const struct scenario *scenario = &page->report->scenario;
    unsigned pe_count = profile_pe_count(&scenario->profiles[device]);
    fputs("<h2>", page->file);
    if (scenario->run->device_count > 1)
        fprintf(page->file, "Device %u: ", device);
    fprintf(page->file, "%u PE%s", pe_count, pe_count > 1 ? "s" : "");
    write_between(page->file, " of the profile ", scenario->profiles[device].name, "</h2>\n<p>");
    for (unsigned colour = 0; colour < COLOUR_COUNT; colour++) {
        if (!page->colour_names[colour])
            continue;
        fprintf(page->file, "<span class='key'><i class='c%u'>", colour);
        write_between(page->file, "</i>", page->colour_names[colour], "</span>\n");
    }
    fputs("</p>\n", page->file);
    draw_bars(page, device);
    draw_series(page, device);
}

static void describe_command(const struct page *page, size_t index) {
    const struct scenario *scenario = &page->report->scenario;
    const struct run_command *command = &scenario->run->commands[index];
    const struct command_timing *timing = &page->report->result.timings[index];
    bool is_launch = command->kind == RUN_LAUNCH;
    fprintf(page->file, "<li class='c%u'>",
            is_launch ? page->colours[command->launch.kernel] : COLOUR_OF_TRANSFERS);
    if (!is_launch && command->kind != RUN_TRANSFER)
        return;
    write_escaped(page->file, command->name);
    fprintf(page->file, " (command %zu)\n", index);
    if (is_launch)
        fprintf(page->file, "%" PRIu64 " work-groups on up to %u PEs",
                launch_group_count(&command->launch), timing->most_pes);
    else
        fprintf(page->file, "%" PRIu64 " bytes", command->transfer.bytes);
    fprintf(page->file, "\nwaited %s\nran %s\n",
            describe_time(scenario, timing->start - timing->ready).text,
            describe_time(scenario, timing->end - timing->start).text);
}

void draw_timeline(const struct page *page) {
    const struct scenario *scenario = &page->report->scenario;
    fprintf(page->file,
            "<section id='timeline' data-duration='%" PRIu64 "'>\n"
            "<noscript><p class='note'>The charts over time need JavaScript.</p></noscript>\n",
            page->report->summary.duration);
    write_controls(page);
    for (size_t kernel = 0; kernel < scenario->run->kernel_count; kernel++)
        if (scenario->goals.periods[kernel])
            draw_releases(page, kernel);
    for (size_t goal = 0; goal < scenario->goals.count; goal++)
        draw_goal(page, goal);
    for (unsigned device = 0; device < scenario->run->device_count; device++)
        draw_device(page, device);
    fputs("<p class='aside'>Hover for details, turn the wheel to zoom, and drag to pan. In the "
          "charts of use and power, dark is the mean and pale is the peak.</p>\n<div id='tip' "
          "hidden></div>\n<template id='commands'>\n",
          page->file);
    for (size_t i = 0; i < scenario->run->command_count; i++)
        describe_command(page, i);
    fprintf(page->file, "</template>\n</section>\n<script type='module'>\n%s</script>\n",
            page_script);
}
