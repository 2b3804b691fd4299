/* The charts of a device's busy PEs, bandwidth and power by time. */
#include "tools/analysis/page/page.h"

#include <inttypes.h>
#include <math.h>

/* Of one figure, in all devices. More would make the page slow to open and to zoom. */
enum { MOST_POINTS = 40000 };

/* Those before them are the bandwidths of the kinds of memory. */
enum { FIGURE_BUSY_PES = MEMORY_KIND_COUNT, FIGURE_POWER };

static double figure_of(const struct trace_step *step, unsigned figure) {
    return figure == FIGURE_POWER      ? step->watts
           : figure == FIGURE_BUSY_PES ? step->busy_pes
                                       : step->bytes_per_second[figure];
}

/* Neighbouring steps that fit within `resolution` together make one point. Returns the count of
 * points, and writes them unless `file` is NULL. */
static size_t write_points(FILE *file, const struct trace *trace, unsigned figure,
                           picoseconds resolution) {
    const struct trace_step *step = trace->steps, *last = step + trace->step_count - 1;
    size_t count = 0;
    for (; step < last; count++) {
        picoseconds start = step->time;
        double sum = 0, peak = 0;
        do {
            sum += figure_of(step, figure) * (double)(step[1].time - step->time);
            peak = fmax(peak, figure_of(step, figure));
        } while (++step < last && step[1].time - start <= resolution);
        if (file)
            fprintf(file, "%" PRIu64 ",%.4g,%.4g ", start, sum / (double)(step->time - start),
                    peak);
    }
    if (file)
        fprintf(file, "%" PRIu64 ",%.4g,%.4g ", last->time, figure_of(last, figure),
                figure_of(last, figure));
    return count + 1;
}

static void write_caption(FILE *file, const struct trace *trace, unsigned figure) {
    fputs("<figure><figcaption>", file);
    if (figure < MEMORY_KIND_COUNT)
        fprintf(file, "Use of %s bandwidth", memory_owners[figure]);
    else
        fputs(figure == FIGURE_POWER ? "Power" : "Busy PEs", file);
    if (figure < MEMORY_KIND_COUNT && trace->peak.utilisation[figure] > 0)
        fprintf(file, ": %.1f%% at its peak", 100 * trace->peak.utilisation[figure]);
    fputs("</figcaption>\n", file);
}

void draw_series(const struct page *page, unsigned device) {
    const struct scenario *scenario = &page->report->scenario;
    const struct trace *trace = &page->report->summary.traces[device];
    if (trace->step_count == 0)
        return;
    picoseconds resolution = 0;
    while (write_points(NULL, trace, FIGURE_POWER, resolution) >
           MOST_POINTS / scenario->run->device_count)
        resolution = larger_of(2 * resolution, 1000);

    struct trace_step idle = trace->steps[trace->step_count - 1];
    for (unsigned figure = 0; figure <= FIGURE_POWER; figure++) {
        if (figure_of(&trace->peak, figure) == 0)
            continue;
        const char *unit = figure == FIGURE_POWER ? "W" : figure == FIGURE_BUSY_PES ? "" : "B/s";
        write_caption(page->file, trace, figure);
        fprintf(page->file, "<canvas data-kind='series' data-unit='%s' data-rows='0,%.4g,%.4g ",
                unit, figure_of(&idle, figure), figure_of(&idle, figure));
        write_points(page->file, trace, figure, resolution);
        fputs("'></canvas></figure>\n", page->file);
    }
}
