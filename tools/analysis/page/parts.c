/* The pieces from which the page is made. */
#include "tools/analysis/page/page.h"

void write_escaped(FILE *file, const char *text) {
    for (; *text; text++) {
        if (*text == '&' || *text == '<' || *text == '>' || *text == '"' || *text == '\'')
            fprintf(file, "&#%d;", *text);
        else
            fputc(*text, file);
    }
}

void write_between(FILE *file, const char *before, const char *text, const char *after) {
    fputs(before, file);
    write_escaped(file, text);
    fputs(after, file);
}

void write_kernel_name(const struct page *page, size_t kernel) {
    fprintf(page->file, "<i class='c%u'></i>", page->colours[kernel]);
    write_escaped(page->file, page->report->scenario.run->kernel_names[kernel]);
}

void write_goal_name(const struct page *page, size_t goal) {
    const struct goals *goals = &page->report->scenario.goals;
    write_between(page->file, goals->list[goal].chain ? "<code>--latency " : "<code>--deadline ",
                  goals->names[goal], "</code>");
}

void open_chart(FILE *file, double plot_height, const char *x_label, const char *y_label) {
    double height = plot_height + AXIS_HEIGHT;
    fprintf(file, "<svg viewBox='%d %d %d %.0f' role='img' aria-label='%s against %s'>\n",
            -PLOT_LEFT, -PLOT_TOP, CHART_WIDTH, PLOT_TOP + height, y_label, x_label);
    fprintf(file, "<text class='middle' x='%d' y='%.0f'>%s</text>\n", PLOT_WIDTH / 2, height - 6,
            x_label);
    fprintf(file, "<text class='middle' transform='rotate(-90)' x='%.0f' y='%d'>%s</text>\n",
            -plot_height / 2, 14 - PLOT_LEFT, y_label);
}

void draw_x_tick(FILE *file, double x, double plot_height, const char *label) {
    fprintf(
        file,
        "<path class='grid' d='M%.1f 0v%.0f'/><text class='middle' x='%.1f' y='%.0f'>%s</text>\n",
        x, plot_height + 5, x, plot_height + 20, label);
}

void draw_y_tick(FILE *file, double y, const char *label) {
    fprintf(file,
            "<path class='grid' d='M-4 %.1fh%d'/><text class='end' x='-8' y='%.1f'>%s</text>\n", y,
            PLOT_WIDTH + 4, y + 4, label);
}
