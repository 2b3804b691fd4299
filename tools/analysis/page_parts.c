/* The pieces from which the page's charts are made. */
#include "tools/analysis/page.h"

void write_escaped(FILE *file, const char *text) {
    for (; *text; text++) {
        if (*text == '&' || *text == '<' || *text == '>' || *text == '"' || *text == '\'')
            fprintf(file, "&#%d;", *text);
        else
            fputc(*text, file);
    }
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

struct phrase abbreviate(double number) {
    static const char *const suffixes[] = {"", "k", "M", "G", "T", "P", "E"};
    size_t power = 0;
    for (; number >= 1000 && power + 1 < COUNT_OF(suffixes); power++)
        number /= 1000;
    struct phrase phrase;
    snprintf(phrase.text, sizeof phrase.text, "%.4g%s", number, suffixes[power]);
    return phrase;
}
