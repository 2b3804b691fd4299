/* What the parts of the report's web page share. It is plain HTML and SVG: hovering shows a
 * <title>, so the page needs no script and loads nothing. */
#ifndef MANYCL_TOOLS_ANALYSIS_PAGE_H
#define MANYCL_TOOLS_ANALYSIS_PAGE_H

#include "tools/analysis/report.h"

#include <stdio.h>

/* The kernels that run longest have a colour each. Colour N is the class "cN" of page.css. */
enum { OWN_COLOURS = 12, COLOUR_OF_OTHERS = OWN_COLOURS, COLOUR_OF_TRANSFERS, COLOUR_COUNT };

/* A chart's measures, in the units of its SVG. */
enum { CHART_WIDTH = 1040, PLOT_LEFT = 72, PLOT_TOP = 12, PLOT_WIDTH = 940, AXIS_HEIGHT = 48 };

struct page {
    FILE *file;
    const struct report *report;
    unsigned *colours;                      /* for each kernel name */
    const char *colour_names[COLOUR_COUNT]; /* NULL for those not in use */
};

/* For all text that comes from the recording or a profile. */
void write_escaped(FILE *file, const char *text);

void open_chart(FILE *file, double plot_height, const char *x_label, const char *y_label);

/* A grid line with its label. `x` and `y` count from the plot's top left corner. */
void draw_x_tick(FILE *file, double x, double plot_height, const char *label);
void draw_y_tick(FILE *file, double y, const char *label);

/* Such as "640", "1.5k" and "20M". */
struct phrase abbreviate(double number);

void draw_timelines(const struct page *page);
void draw_speed_up(const struct page *page);

#endif
