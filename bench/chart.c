/* One panel for each table that has ratios. Bars start at 1 on a logarithmic axis, so that a gain
 * and a loss by the same factor are equally long. The chart has its own background, and so can be
 * read on any page. */
#include "bench/chart.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    WIDTH = 760,
    MARGIN = 16,
    PLOT_LEFT = 250,
    PLOT_RIGHT = WIDTH - 70,
    LABEL_RIGHT = PLOT_LEFT - 50,
    LINE = 18,
    BAR_HEIGHT = 12,
    BASELINE = 13,
    LINES_ABOVE_BARS = 3,
    MOST_TICKS = 9,
};

static const char dark_style[] = "@media (prefers-color-scheme: dark) { .page { fill: #161b22 } "
                                 "text { fill: #e6edf3 } .grid { fill: #30363d } "
                                 ".parity { fill: #e6edf3 } }";

struct bar {
    const char *label;
    double ratio;
};

/* Its ends are powers of two, given by their exponents. */
struct axis {
    int low, high;
};

static double position(struct axis axis, double ratio) {
    return PLOT_LEFT + (log2(ratio) - axis.low) / (axis.high - axis.low) * (PLOT_RIGHT - PLOT_LEFT);
}

/* Frees the text. */
static void draw_text(FILE *file, double x, int top, const char *anchor, bool is_bold, char *text) {
    fprintf(file, "<text x='%.1f' y='%d' text-anchor='%s'%s>", x, top + BASELINE, anchor,
            is_bold ? " font-weight='bold'" : "");
    for (const char *letter = text; *letter; letter++)
        fprintf(file, strchr("<>&", *letter) ? "&#%d;" : "%c", *letter);
    fputs("</text>\n", file);
    free(text);
}

static void draw_box(FILE *file, const char *paint, double x, int y, double width, int height) {
    fprintf(file, "<rect %s x='%.1f' y='%d' width='%.1f' height='%d'/>\n", paint, x, y, width,
            height);
}

static void draw_grid(FILE *file, struct axis axis, int top, int height) {
    int step = (axis.high - axis.low) / MOST_TICKS + 1;
    for (int exponent = axis.low / step * step; exponent <= axis.high; exponent += step) {
        double ratio = exp2(exponent), x = position(axis, ratio);
        draw_box(file, "class='grid' fill='#d8dee4'", x - 0.5, top, 1, height);
        draw_text(file, x, top - LINE, "middle", exponent == 0, format_text("%gx", ratio));
    }
}

static void draw_bar(FILE *file, struct axis axis, int top, struct bar bar) {
    bool is_gain = bar.ratio >= 1;
    double start = position(axis, 1), end = position(axis, bar.ratio);
    draw_text(file, LABEL_RIGHT, top, "end", false, format_text("%s", bar.label));
    draw_box(file, is_gain ? "fill='#2f81d8'" : "fill='#e0702a'", fmin(start, end),
             top + (LINE - BAR_HEIGHT) / 2, fabs(end - start), BAR_HEIGHT);
    draw_text(file, end + (is_gain ? 5 : -5), top, is_gain ? "start" : "end", false,
              format_text("%.*fx", bar.ratio < 10 ? 2 : 0, bar.ratio));
}

static int compare_bars(const void *a, const void *b) {
    double x = ((const struct bar *)a)->ratio, y = ((const struct bar *)b)->ratio;
    return (x < y) - (x > y);
}

/* Returns how many there are. They are sorted, best first. */
static int collect_bars(const struct table *table, struct bar *bars) {
    int count = 0;
    for (size_t i = 0; i < table->row_count; i++) {
        double ratio = row_ratio(table, &table->rows[i]);
        if (ratio > 0)
            bars[count++] = (struct bar){table->rows[i].label, ratio};
    }
    qsort(bars, (size_t)count, sizeof *bars, compare_bars);
    return count;
}

/* Returns where the next panel starts. */
static int draw_panel(FILE *file, const struct table *table, int top) {
    struct bar *bars = allocate(table->row_count * sizeof *bars);
    int count = collect_bars(table, bars);
    if (count > 0) {
        struct axis axis = {(int)fmin(floor(log2(bars[count - 1].ratio)), -1),
                            (int)fmax(ceil(log2(bars[0].ratio)), 1)};
        draw_text(file, MARGIN, top + LINE / 2, "start", true,
                  format_text("%s: %s (geometric mean %.2fx)", table->measure->name,
                              table->measure->description, geometric_mean(table)));
        top += LINES_ABOVE_BARS * LINE;
        draw_grid(file, axis, top, count * LINE);
        for (int i = 0; i < count; i++)
            draw_bar(file, axis, top + i * LINE, bars[i]);
        draw_box(file, "class='parity' fill='#1f2328'", position(axis, 1) - 1, top, 2,
                 count * LINE);
        top += (count + 1) * LINE;
    }
    free(bars);
    return top;
}

static char *make_title(const struct options *options) {
    char *title = format_text("%s against the best of", options->platforms[0].name);
    for (size_t i = 1; i < options->platform_count; i++) {
        char *longer =
            format_text("%s %s%s", title, options->platforms[i].name,
                        i + 1 < options->platform_count ? "," : ". Above 1x it is ahead.");
        free(title);
        title = longer;
    }
    return title;
}

void write_chart(const char *path, const struct table *tables, size_t count) {
    /* The height comes first in the file, and is known last. */
    char *drawing = NULL;
    size_t size;
    FILE *file = open_memstream(&drawing, &size);
    if (!file)
        fail("out of memory");
    draw_text(file, MARGIN, MARGIN, "start", false, make_title(tables->options));
    int height = MARGIN + LINE;
    for (size_t i = 0; i < count; i++)
        height = draw_panel(file, &tables[i], height);
    file = fclose(file) == 0 ? fopen(path, "w") : NULL;
    if (!file)
        fail("cannot write %s: %s", path, strerror(errno));
    fprintf(file,
            "<svg xmlns='http://www.w3.org/2000/svg' width='%d' height='%d' viewBox='0 0 %d %d' "
            "font-family='sans-serif' font-size='12' fill='#1f2328'>\n<style>%s</style>\n",
            WIDTH, height, WIDTH, height, dark_style);
    draw_box(file, "class='page' fill='#ffffff' rx='6'", 0, 0, WIDTH, height);
    fprintf(file, "%s</svg>\n", drawing);
    free(drawing);
    if (fclose(file) != 0)
        fail("cannot write %s: %s", path, strerror(errno));
}
