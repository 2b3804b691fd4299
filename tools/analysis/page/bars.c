/* The charts of a device's PEs, and of its transfers, by time. */
#include "scheduler/holds.h"
#include "tools/analysis/page/page.h"

#include <inttypes.h>
#include <stdlib.h>

/* Of all devices. More would make the page slow to open and to zoom. */
enum { MOST_BARS = 60000 };

struct bars {
    struct pe_span *list;
    size_t count;
    unsigned band; /* so many neighbouring PEs share the bars of a launch */
};

static int compare_bars(const void *left, const void *right, void *context) {
    const struct pe_span *a = left, *b = right;
    unsigned band = ((const struct bars *)context)->band;
    if (a->command != b->command)
        return a->command < b->command ? -1 : 1;
    if (a->first_pe / band != b->first_pe / band)
        return a->first_pe < b->first_pe ? -1 : 1;
    return (a->start > b->start) - (a->start < b->start);
}

/* Bars of one launch that overlap in time, and start in one band, become one that covers them. */
static void widen_bands(struct bars *bars, size_t most) {
    bars->band *= 2;
    /* Each doubling can be expected to halve the count at best. */
    for (size_t count = bars->count / 2; count > most && bars->band < MAX_PES; count /= 2)
        bars->band *= 2;
    qsort_r(bars->list, bars->count, sizeof *bars->list, compare_bars, bars);
    struct pe_span *kept = bars->list;
    for (const struct pe_span *bar = kept + 1; bar < bars->list + bars->count; bar++) {
        if (bar->command != kept->command || bar->start > kept->end ||
            bar->first_pe / bars->band != kept->first_pe / bars->band) {
            *++kept = *bar;
            continue;
        }
        uint64_t end_pe = larger_of(kept->first_pe + kept->pe_count, bar->first_pe + bar->pe_count);
        kept->first_pe = (unsigned)smaller_of(kept->first_pe, bar->first_pe);
        kept->pe_count = (unsigned)end_pe - kept->first_pe;
        kept->end = larger_of(kept->end, bar->end);
    }
    bars->count = (size_t)(kept - bars->list) + 1;
}

static struct bars gather_bars(const struct report *report, unsigned device, unsigned pe_count) {
    const struct run *run = report->scenario.run;
    const struct replay_result *result = &report->result;
    struct bars bars = {must_have(calloc(result->span_count + 1, sizeof *bars.list)), .band = 1};
    for (size_t i = 0; i < result->span_count; i++)
        if (run->commands[result->spans[i].command].device == device)
            bars.list[bars.count++] = result->spans[i];
    size_t most = MOST_BARS / run->device_count;
    while (bars.count > most && bars.band < pe_count)
        widen_bands(&bars, most);
    return bars;
}

static void write_bar(FILE *file, struct pe_span bar) {
    fprintf(file, "%" PRIu64 ",%" PRIu64 ",%u,%u,%zu ", bar.start, bar.end, bar.first_pe,
            bar.pe_count, bar.command);
}

/* The PEs that the replay held, which it chose in the same way. */
static void write_held_pes(const struct page *page, unsigned pe_count) {
    const struct replay_options *options = &page->report->options;
    static struct holds holds;
    struct pe_set all;
    pe_set_fill(&all, pe_count);
    holds_clear(&holds, pe_count);
    for (size_t i = 0; options->policy != SCHEDULE_EXCLUSIVE && i < options->hold_count; i++)
        holds_set(&holds, (uint32_t)options->holds[i].kernel, options->holds[i].count, &all);
    for (unsigned pe = 0; pe < pe_count; pe++)
        if (!pe_set_has(&holds.shared, pe))
            fprintf(page->file, "%u,%u ", pe, page->colours[holds.kernels[pe]]);
}

static void draw_transfers(const struct page *page, unsigned device) {
    const struct run *run = page->report->scenario.run;
    size_t count = 0;
    for (size_t i = 0; i < run->command_count; i++) {
        const struct command_timing *timing = &page->report->result.timings[i];
        if (run->commands[i].kind != RUN_TRANSFER || run->commands[i].device != device)
            continue;
        if (count++ == 0)
            fputs("<canvas data-kind='transfers' data-rows='", page->file);
        write_bar(page->file, (struct pe_span){i, 0, 1, timing->start, timing->end});
    }
    if (count > 0)
        fputs("'></canvas>\n", page->file);
}

void draw_bars(const struct page *page, unsigned device) {
    unsigned pe_count = profile_pe_count(&page->report->scenario.profiles[device]);
    struct bars bars = gather_bars(page->report, device, pe_count);
    fprintf(page->file, "<canvas data-kind='pes' data-pes='%u' data-held='", pe_count);
    write_held_pes(page, pe_count);
    fputs("' data-rows='", page->file);
    for (size_t i = 0; i < bars.count; i++)
        write_bar(page->file, bars.list[i]);
    fputs("'></canvas>\n", page->file);
    draw_transfers(page, device);
    if (bars.band > 1)
        fprintf(page->file,
                "<p class='aside'>To keep the page quick, a launch has one bar for each band of %u "
                "PEs, from its first start there to its last end.</p>\n",
                (unsigned)smaller_of(bars.band, pe_count));
    free(bars.list);
}
