/* A plan's part of the page: the designs that were compared, and the settings of the best. */
#include "tools/analysis/page/page.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { PLOT_HEIGHT = 380, MOST_BOXES = 256, FIGURE_COLUMNS = 6 };
enum { LABEL_GAP = 12, LABEL_HEIGHT = 15, LETTER_WIDTH = 8, FARTHEST_LABEL_ROW = 8 };

enum standing { LISTED, BEATEN, FAILED, STANDING_COUNT };

/* The shapes are paths from a design's place. */
static const struct {
    const char *class, *meaning, *shape;
} standings[STANDING_COUNT] = {
    [LISTED] = {"listed", "meets everything, and no other beats it", "m-7 0l7-7 7 7-7 7z"},
    [BEATEN] = {"beaten", "meets everything, but is beaten", "m-4-4h8v8h-8z"},
    [FAILED] = {"failed", "fails", "m-4-4l8 8m0-8l-8 8"},
};

static enum standing standing_of(const struct design *design) {
    return design->why_not ? FAILED : design->is_beaten ? BEATEN : LISTED;
}

/* It is logarithmic. */
struct axis {
    double least, most, length;
};

static void extend(struct axis *axis, double value) {
    axis->least = fmin(axis->least, value / 1.15);
    axis->most = fmax(axis->most, value * 1.15);
}

static double place_on(const struct axis *axis, double value) {
    return fmin(log(value / axis->least) / log(axis->most / axis->least), 1) * axis->length;
}

/* The first round number that is far enough past `value` for another label. */
static double next_tick(const struct axis *axis, double value) {
    double least = value * pow(axis->most / axis->least, 1.0 / 14);
    double power = pow(10, floor(log10(least - value)));
    double step = power * (least - value > 5 * power ? 10 : least - value > 2 * power ? 5 : 2);
    return ceil(least / step) * step;
}

/* The room that a label or a mark takes. */
struct box {
    double left, right, y;
};

struct chart {
    FILE *file;
    const struct planning *planning;
    bool has_power; /* or else the makespan takes its place */
    struct axis x, y;
    size_t box_count;
    struct box boxes[MOST_BOXES];
};

static double cost_of(const struct chart *chart, const struct design *design) {
    return fmax(chart->has_power ? design->mean_watts : seconds_of(design->makespan), 1e-12);
}

static double x_of(const struct chart *chart, const struct design *design) {
    return place_on(&chart->x, design->plan.pe_count);
}

static double y_of(const struct chart *chart, const struct design *design) {
    return PLOT_HEIGHT - place_on(&chart->y, cost_of(chart, design));
}

/* A design that fails may have thousands of PEs, and would squeeze the others into a corner. It
 * goes at the edge instead. Those that fail come last. */
static void choose_ranges(struct chart *chart) {
    const struct planning *planning = chart->planning;
    double farthest = INFINITY;
    for (size_t i = 0; i < planning->design_count; i++) {
        const struct design *design = &planning->designs[i];
        if (design->why_not && design->plan.pe_count > farthest) {
            extend(&chart->x, farthest);
            chart->y.least = fmin(chart->y.least, cost_of(chart, design));
            continue;
        }
        extend(&chart->x, design->plan.pe_count);
        extend(&chart->y, cost_of(chart, design));
        farthest = design->why_not ? farthest : 2 * chart->x.most;
    }
    if (planning->power_budget > 0)
        extend(&chart->y, planning->power_budget);
}

static void draw_axes(const struct chart *chart) {
    const struct planning *planning = chart->planning;
    open_chart(chart->file, PLOT_HEIGHT, "PEs", chart->has_power ? "mean power" : "makespan");
    for (unsigned pes = (unsigned)ceil(chart->x.least); pes < chart->x.most;
         pes = (unsigned)fmax(next_tick(&chart->x, pes), pes + 1)) {
        struct phrase label;
        snprintf(label.text, sizeof label.text, "%u", pes);
        draw_x_tick(chart->file, place_on(&chart->x, pes), PLOT_HEIGHT, label.text);
    }
    for (double cost = chart->y.least; (cost = next_tick(&chart->y, cost)) < chart->y.most;)
        draw_y_tick(chart->file, PLOT_HEIGHT - place_on(&chart->y, cost),
                    describe_si(cost, chart->has_power ? "W" : "s").text);
    if (planning->power_budget == 0)
        return;
    double y = PLOT_HEIGHT - place_on(&chart->y, planning->power_budget);
    fprintf(chart->file,
            "<polyline class='ideal' points='0,%.1f %d,%.1f'/>"
            "<text class='end' x='%d' y='%.1f'>budget</text>\n",
            y, PLOT_WIDTH, y, PLOT_WIDTH, y - 4);
}

static bool has_room(const struct chart *chart, struct box label) {
    for (const struct box *other = chart->boxes; other < chart->boxes + chart->box_count; other++)
        if (label.left < other->right && other->left < label.right &&
            fabs(label.y - other->y) < LABEL_HEIGHT)
            return false;
    return chart->box_count < MOST_BOXES && label.y >= 0 && label.y < PLOT_HEIGHT;
}

/* In the nearest row that has room, if any does. */
static void draw_label(struct chart *chart, const struct design *design, double x, double y) {
    const struct planning *planning = chart->planning;
    struct phrase beyond = {""};
    if (design->plan.pe_count > chart->x.most || cost_of(chart, design) > chart->y.most)
        snprintf(beyond.text, sizeof beyond.text, " (off the chart, at %u PEs)",
                 design->plan.pe_count);
    double width = (double)strlen(beyond.text) * LETTER_WIDTH;
    for (size_t i = 0; i < planning->variation_count; i++)
        width += (double)(strlen(design_value(planning, design, i)->text) + 2) * LETTER_WIDTH;
    bool is_left = x + LABEL_GAP + width > PLOT_WIDTH;
    double near = is_left ? x - LABEL_GAP : x + LABEL_GAP, left = is_left ? near - width : near;
    for (int row = 0; row <= FARTHEST_LABEL_ROW; row = row < 0 ? -row : -row - 1) {
        struct box label = {left, left + width, y + row * LABEL_HEIGHT};
        if (!has_room(chart, label))
            continue;
        chart->boxes[chart->box_count++] = label;
        fprintf(chart->file, "<path class='leader' d='M%.1f %.1fL%.1f %.1f'/>", x, y, near,
                label.y);
        fprintf(chart->file, "<text%s x='%.1f' y='%.1f'>", is_left ? " class='end'" : "", near,
                label.y + 4);
        for (size_t i = 0; i < planning->variation_count; i++)
            write_between(chart->file, i ? ", " : "", design_value(planning, design, i)->text, "");
        fprintf(chart->file, "%s</text>", beyond.text);
        return;
    }
}

static void draw_design(struct chart *chart, const struct design *design) {
    double x = x_of(chart, design), y = y_of(chart, design);
    char *settings = describe_design(chart->planning, design);
    fprintf(chart->file, "<g class='%s'>", standings[standing_of(design)].class);
    write_between(chart->file, "<title>", settings, "</title>");
    draw_label(chart, design, x, y);
    fprintf(chart->file, "<path class='mark' d='M%.1f %.1f%s'/></g>\n", x, y,
            standings[standing_of(design)].shape);
    free(settings);
}

static void draw_designs(const struct page *page) {
    struct chart chart = {page->file, page->planning, scenario_has_energy(&page->report->scenario),
                          .x = {INFINITY, 0, PLOT_WIDTH}, .y = {INFINITY, 0, PLOT_HEIGHT}};
    fputs("<h2>Designs</h2>\n<p>", page->file);
    for (unsigned i = 0; i < STANDING_COUNT; i++)
        fprintf(page->file,
                "<span class='key'><svg class='%s' viewBox='-8 -8 16 16'>"
                "<path class='mark' d='M0 0%s'/></svg>%s</span>\n",
                standings[i].class, standings[i].shape, standings[i].meaning);
    fputs("</p>\n", page->file);
    choose_ranges(&chart);
    draw_axes(&chart);
    for (size_t i = 0; i < smaller_of(page->planning->design_count, MOST_BOXES / 2); i++) {
        const struct design *design = &page->planning->designs[i];
        double x = x_of(&chart, design);
        chart.boxes[chart.box_count++] =
            (struct box){x - LABEL_GAP / 2.0, x + LABEL_GAP / 2.0, y_of(&chart, design)};
    }
    for (size_t i = 0; i < page->planning->design_count; i++)
        draw_design(&chart, &page->planning->designs[i]);
    fputs("</svg>\n", page->file);
}

static void write_design_row(const struct page *page, const struct design *design) {
    FILE *file = page->file;
    const char *class = standings[standing_of(design)].class;
    fprintf(file, "<tr><td class='%s'>%s", class, class);
    for (size_t i = 0; i < page->planning->variation_count; i++)
        write_between(file, "<td>", design_value(page->planning, design, i)->text, "");
    fprintf(file, "<td>%u<td>%s<td>%s<td>%s<td>%s<td class='prose'>", design->plan.pe_count,
            describe_si(design->mean_watts, "W").text, describe_si(design->peak_watts, "W").text,
            describe_si(design->joules, "J").text, describe_duration(design->makespan).text);
    write_between(file, *design->reserve ? "--reserve " : "", design->reserve, " ");
    write_between(file, *design->hold ? "--hold " : "", design->hold, "\n");
    if (!design->why_not)
        return;
    fprintf(file, "<tr><td><td class='prose aside' colspan='%zu'",
            page->planning->variation_count + FIGURE_COLUMNS);
    write_between(file, ">", design->why_not, "\n");
}

static void write_design_table(const struct page *page) {
    const struct planning *planning = page->planning;
    fputs("<table>\n<tr><th>design", page->file);
    for (size_t i = 0; i < planning->variation_count; i++)
        write_between(page->file, "<th>", planning->variations[i].key, "");
    fputs("<th>PEs<th>mean<th>peak<th>energy<th>makespan<th class='prose'>plan\n", page->file);
    for (size_t i = 0; i < planning->design_count; i++)
        write_design_row(page, &planning->designs[i]);
    fputs("</table>\n", page->file);
}

void write_plan(const struct page *page) {
    const struct design *best = page->planning->designs;
    if (page->planning->variation_count > 0) {
        draw_designs(page);
        write_design_table(page);
    }
    char *settings = describe_design(page->planning, best);
    fprintf(page->file, "<h2>The %s plan: %u PE%s", best->why_not ? "nearest" : "best",
            best->plan.pe_count, best->plan.pe_count > 1 ? "s" : "");
    write_between(page->file, *settings ? ", with " : "", settings, "</h2>\n");
    free(settings);
    if (best->why_not)
        write_between(page->file, "<p class='failure'>No plan meets everything: ", best->why_not,
                      ".</p>\n");
    write_between(page->file, "<pre>MANYCL_RESERVE=", best->reserve, "\n");
    write_between(page->file, "MANYCL_HOLD=", best->hold, "</pre>\n");
}
