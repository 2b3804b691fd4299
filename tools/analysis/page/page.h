/* What the parts of the web page of a report or a plan share. It is one file that loads nothing.
 *
 * A chart over time is a canvas that timeline.js draws from the numbers in its attributes. Other
 * charts are SVG. Names go only into the HTML, and never into the script or its numbers. */
#ifndef MANYCL_TOOLS_ANALYSIS_PAGE_PAGE_H
#define MANYCL_TOOLS_ANALYSIS_PAGE_PAGE_H

#include "tools/analysis/planning.h"

#include <stdio.h>

/* The kernels that run longest have a colour each. Colour N is the class "cN" of page.css. */
enum { OWN_COLOURS = 12, COLOUR_OF_OTHERS = OWN_COLOURS, COLOUR_OF_TRANSFERS, COLOUR_COUNT };

/* An SVG chart's measures, in its own units. */
enum { CHART_WIDTH = 1040, PLOT_LEFT = 92, PLOT_TOP = 12, PLOT_WIDTH = 920, AXIS_HEIGHT = 48 };

struct page {
    FILE *file;
    const struct report *report;
    const struct planning *planning;        /* NULL for a report */
    unsigned *colours;                      /* for each kernel name */
    const char *colour_names[COLOUR_COUNT]; /* NULL for those not in use */
};

/* parts.c. The first two are for all text from a recording, a profile or the command line. */
void write_escaped(FILE *file, const char *text);
void write_between(FILE *file, const char *before, const char *text, const char *after);
/* With its colour. */
void write_kernel_name(const struct page *page, size_t kernel);
/* As its option. */
void write_goal_name(const struct page *page, size_t goal);

void open_chart(FILE *file, double plot_height, const char *x_label, const char *y_label);

/* A grid line with its label. `x` and `y` count from the plot's top left corner. */
void draw_x_tick(FILE *file, double x, double plot_height, const char *label);
void draw_y_tick(FILE *file, double y, const char *label);

/* timeline.c draws all the charts over time, with the help of bars.c and series.c. */
void draw_timeline(const struct page *page);
void draw_bars(const struct page *page, unsigned device);
void draw_series(const struct page *page, unsigned device);

void draw_speed_up(const struct page *page);

/* tables.c */
void write_goals(const struct page *page);
void write_kernel_tables(const struct page *page);

/* plan.c */
void write_plan(const struct page *page);

#endif
