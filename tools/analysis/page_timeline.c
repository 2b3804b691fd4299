/* The chart of PEs by time. Each span of PEs is a bar of its own while the eye can tell them apart.
 * Beyond that the chart is a grid, whose cells the kernels divide by their time there. */
#include "tools/analysis/page.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

enum {
    TALLEST_PE = 44,
    TALLEST_ARRAY = 384,
    TRANSFER_GAP = 10,
    TRANSFER_HEIGHT = 18,
    SMALLEST_EDGED_BAR = 4,
    MOST_TICKS = 10,
    MOST_BARS = 12000,
    MOST_COMMANDS_AS_BARS = 1000,
    GRID_COLUMNS = 188,
    MOST_GRID_ROWS = 32,
};

/* The opacity of a cell whose PEs are nearly idle. */
static const double faintest = 0.25;

struct chart {
    const struct page *page;
    const struct report *report;
    FILE *file;
    unsigned device, pe_count;
    double pe_height, array_height;
    /* A transfer is a span on one more PE than there is. */
    struct pe_span *spans;
    size_t span_count, command_count;
    bool has_transfers;
    uint64_t *group_counts; /* for each command */
};

static const struct run_command *command_of(const struct chart *chart, const struct pe_span *span) {
    return &chart->report->scenario.run->commands[span->command];
}

static unsigned colour_of(const struct chart *chart, const struct pe_span *span) {
    const struct run_command *command = command_of(chart, span);
    return command->kind == RUN_LAUNCH ? chart->page->colours[command->launch.kernel]
                                       : COLOUR_OF_TRANSFERS;
}

static double x_of(const struct chart *chart, picoseconds time) {
    return (double)time / (double)chart->report->result.makespan * PLOT_WIDTH;
}

static double y_of(const struct chart *chart, unsigned pe) {
    return pe < chart->pe_count ? pe * chart->pe_height : chart->array_height + TRANSFER_GAP;
}

static double height_of(const struct chart *chart, unsigned first_pe, unsigned pe_count) {
    return first_pe < chart->pe_count ? pe_count * chart->pe_height : TRANSFER_HEIGHT;
}

static void gather_spans(struct chart *chart) {
    const struct run *run = chart->report->scenario.run;
    const struct replay_result *result = &chart->report->result;
    chart->spans = must_have(calloc(result->span_count + run->command_count, sizeof *chart->spans));
    chart->group_counts = must_have(calloc(run->command_count, sizeof *chart->group_counts));
    for (size_t i = 0; i < result->span_count; i++)
        if (command_of(chart, &result->spans[i])->device == chart->device)
            chart->spans[chart->span_count++] = result->spans[i];
    for (size_t i = 0; i < run->command_count; i++) {
        const struct run_command *command = &run->commands[i];
        if (command->device != chart->device)
            continue;
        chart->command_count += command->kind == RUN_LAUNCH || command->kind == RUN_TRANSFER;
        if (command->kind == RUN_LAUNCH)
            chart->group_counts[i] = launch_group_count(&command->launch);
        if (command->kind != RUN_TRANSFER)
            continue;
        chart->has_transfers = true;
        chart->spans[chart->span_count++] = (struct pe_span){
            i, chart->pe_count, 1, result->timings[i].start, result->timings[i].end};
    }
}

/* Axes */

/* The least of 1, 2 or 5 times a power of ten that gives few enough ticks. */
static double tick_step(double range) {
    double least = fmax(range / MOST_TICKS, 1), power = pow(10, floor(log10(least)));
    return power * (least <= power ? 1 : least <= 2 * power ? 2 : least <= 5 * power ? 5 : 10);
}

static void draw_axes(const struct chart *chart) {
    double height = chart->array_height + chart->has_transfers * (TRANSFER_GAP + TRANSFER_HEIGHT);
    open_chart(chart->file, height, "modelled time in cycles", "PE");
    double cycles =
        fmax((double)scenario_cycles(&chart->report->scenario, chart->report->result.makespan), 1);
    double step = tick_step(cycles);
    for (unsigned tick = 0; tick * step <= cycles; tick++)
        draw_x_tick(chart->file, tick * step / cycles * PLOT_WIDTH, height,
                    abbreviate(tick * step).text);
    unsigned pe_step = 1;
    while (pe_step * MOST_TICKS < chart->pe_count)
        pe_step *= 2;
    for (unsigned pe = 0; pe < chart->pe_count; pe += pe_step) {
        struct phrase label;
        snprintf(label.text, sizeof label.text, "%u", pe);
        draw_y_tick(chart->file, (pe + 0.5) * chart->pe_height, label.text);
    }
    if (chart->has_transfers)
        draw_y_tick(chart->file, height - TRANSFER_HEIGHT / 2.0, "transfers");
}

static void write_place(const struct chart *chart, unsigned first_pe, unsigned pe_count,
                        picoseconds start, picoseconds end) {
    if (pe_count > 1)
        fprintf(chart->file, "PEs %u to %u, ", first_pe, first_pe + pe_count - 1);
    else if (first_pe < chart->pe_count)
        fprintf(chart->file, "PE %u, ", first_pe);
    fprintf(chart->file, "modelled cycles %" PRIu64 " to %" PRIu64,
            scenario_cycles(&chart->report->scenario, start),
            scenario_cycles(&chart->report->scenario, end));
}

/* Bars */

static void describe_bar(const struct chart *chart, const struct pe_span *span) {
    const struct scenario *scenario = &chart->report->scenario;
    const struct run_command *command = command_of(chart, span);
    const struct command_timing *timing = &chart->report->result.timings[span->command];
    write_escaped(chart->file, command->name);
    fprintf(chart->file, " (command %zu)\n", span->command);
    write_place(chart, span->first_pe, span->pe_count, span->start, span->end);
    if (command->kind == RUN_TRANSFER)
        fprintf(chart->file, "\n%" PRIu64 " bytes", command->transfer.bytes);
    else
        fprintf(chart->file, "\nin all, %" PRIu64 " work-groups on up to %u PEs",
                chart->group_counts[span->command], timing->most_pes);
    fprintf(chart->file, "\nwaited %s\nran %s",
            describe_time(scenario, timing->start - timing->ready).text,
            describe_time(scenario, timing->end - timing->start).text);
}

static void draw_bar(const struct chart *chart, const struct pe_span *span) {
    double width = fmax(x_of(chart, span->end - span->start), 1);
    double height = height_of(chart, span->first_pe, span->pe_count);
    fprintf(chart->file, "<rect class='c%u%s' x='%.2f' y='%.2f' width='%.2f' height='%.2f'><title>",
            colour_of(chart, span), fmin(width, height) >= SMALLEST_EDGED_BAR ? " edged" : "",
            x_of(chart, span->start), y_of(chart, span->first_pe), width, height);
    describe_bar(chart, span);
    fputs("</title></rect>\n", chart->file);
}

/* The grid */

struct grid {
    unsigned row_pes, row_count; /* one more row has the transfers */
    double (*shares)[GRID_COLUMNS][COLOUR_COUNT];
};

static unsigned first_pe_of(const struct chart *chart, const struct grid *grid, unsigned row) {
    return (unsigned)smaller_of(row * grid->row_pes, chart->pe_count);
}

static unsigned pes_in_row(const struct chart *chart, const struct grid *grid, unsigned row) {
    return row == grid->row_count
               ? 1
               : first_pe_of(chart, grid, row + 1) - first_pe_of(chart, grid, row);
}

static double overlap(double start, double end, double other_start, double other_end) {
    return fmax(fmin(end, other_end) - fmax(start, other_start), 0);
}

static void add_to_grid(const struct chart *chart, const struct grid *grid,
                        const struct pe_span *span) {
    double start = x_of(chart, span->start) / PLOT_WIDTH * GRID_COLUMNS;
    double end = x_of(chart, span->end) / PLOT_WIDTH * GRID_COLUMNS;
    unsigned colour = colour_of(chart, span), end_pe = span->first_pe + span->pe_count;
    unsigned row =
        span->first_pe < chart->pe_count ? span->first_pe / grid->row_pes : grid->row_count;
    for (; row <= grid->row_count && first_pe_of(chart, grid, row) < end_pe; row++) {
        unsigned first_pe = first_pe_of(chart, grid, row), pe_count = pes_in_row(chart, grid, row);
        double part = overlap(span->first_pe, end_pe, first_pe, first_pe + pe_count) / pe_count;
        for (unsigned column = (unsigned)start; column < end && column < GRID_COLUMNS; column++)
            grid->shares[row][column][colour] += part * overlap(start, end, column, column + 1);
    }
}

static void draw_cell(const struct chart *chart, const struct grid *grid, unsigned row,
                      unsigned column) {
    const double *shares = grid->shares[row][column];
    unsigned first_pe = first_pe_of(chart, grid, row), pe_count = pes_in_row(chart, grid, row);
    unsigned width = PLOT_WIDTH / GRID_COLUMNS;
    double top = y_of(chart, first_pe), height = height_of(chart, first_pe, pe_count), busy = 0;
    for (unsigned colour = 0; colour < COLOUR_COUNT; colour++)
        busy += shares[colour];
    if (busy == 0)
        return;
    fprintf(chart->file, "<g opacity='%.2f'>", faintest + (1 - faintest) * fmin(busy, 1));
    double y = top;
    for (unsigned colour = 0; colour < COLOUR_COUNT; colour++) {
        double part = shares[colour] / busy * height;
        if (part > 0)
            fprintf(chart->file, "<rect class='c%u' x='%u' y='%.2f' width='%u' height='%.2f'/>",
                    colour, column * width, y, width, part);
        y += part;
    }
    fputs("</g>", chart->file);
    fprintf(chart->file, "<rect class='cell' x='%u' y='%.2f' width='%u' height='%.2f'><title>",
            column * width, top, width, height);
    double column_time = (double)chart->report->result.makespan / GRID_COLUMNS;
    write_place(chart, first_pe, pe_count, (picoseconds)(column * column_time),
                (picoseconds)((column + 1) * column_time));
    for (unsigned colour = 0; colour < COLOUR_COUNT; colour++) {
        if (shares[colour] == 0)
            continue;
        fprintf(chart->file, "\n%.3g%% ", 100 * shares[colour]);
        write_escaped(chart->file, chart->page->colour_names[colour]);
    }
    fputs("</title></rect>\n", chart->file);
}

static struct grid make_grid(const struct chart *chart, unsigned most_rows) {
    struct grid grid = {.row_pes =
                            (unsigned)larger_of(divide_rounding_up(chart->pe_count, most_rows), 1)};
    grid.row_count = (unsigned)divide_rounding_up(chart->pe_count, grid.row_pes);
    grid.shares = must_have(calloc(grid.row_count + 1, sizeof *grid.shares));
    for (size_t i = 0; i < chart->span_count; i++)
        add_to_grid(chart, &grid, &chart->spans[i]);
    return grid;
}

/* The more kernels a busy cell has on average, the taller it must be for each to be seen. */
static unsigned readable_row_count(const struct chart *chart) {
    struct grid grid = make_grid(chart, MOST_GRID_ROWS);
    unsigned parts = 0, busy_cells = 0, rows = MOST_GRID_ROWS;
    for (unsigned row = 0; row < grid.row_count; row++) {
        for (unsigned column = 0; column < GRID_COLUMNS; column++) {
            unsigned before = parts;
            for (unsigned colour = 0; colour < COLOUR_COUNT; colour++)
                parts += grid.shares[row][column][colour] > 0;
            busy_cells += parts > before;
        }
    }
    free(grid.shares);
    for (; 2 * parts > 3 * busy_cells && rows > 1; busy_cells *= 2)
        rows /= 2;
    return rows;
}

static void draw_grid(const struct chart *chart) {
    struct grid grid = make_grid(chart, readable_row_count(chart));
    for (unsigned row = 0; row <= grid.row_count; row++)
        for (unsigned column = 0; column < GRID_COLUMNS; column++)
            draw_cell(chart, &grid, row, column);
    for (unsigned row = 1; row < grid.row_count; row++)
        fprintf(chart->file, "<path class='edged' d='M0 %.2fh%d'/>\n",
                y_of(chart, row * grid.row_pes), PLOT_WIDTH);
    free(grid.shares);
}

/* The whole */

static void write_heading(const struct chart *chart) {
    const struct scenario *scenario = &chart->report->scenario;
    fputs("<h2>", chart->file);
    if (scenario->run->device_count > 1)
        fprintf(chart->file, "Device %u: ", chart->device);
    fprintf(chart->file, "%u PE%s of the profile ", chart->pe_count,
            chart->pe_count > 1 ? "s" : "");
    write_escaped(chart->file, scenario->profiles[chart->device].name);
    fputs("</h2>\n<p>", chart->file);
    for (unsigned colour = 0; colour < COLOUR_COUNT; colour++) {
        if (!chart->page->colour_names[colour])
            continue;
        fprintf(chart->file, "<span class='key'><i class='c%u'></i>", colour);
        write_escaped(chart->file, chart->page->colour_names[colour]);
        fputs("</span>\n", chart->file);
    }
    fputs("</p>\n", chart->file);
}

static void draw_timeline(const struct page *page, unsigned device) {
    struct chart chart = {.page = page,
                          .report = page->report,
                          .file = page->file,
                          .device = device,
                          .pe_count = profile_pe_count(&page->report->scenario.profiles[device])};
    chart.pe_height = fmin(TALLEST_PE, (double)TALLEST_ARRAY / chart.pe_count);
    chart.array_height = chart.pe_height * chart.pe_count;
    gather_spans(&chart);
    write_heading(&chart);
    draw_axes(&chart);
    bool has_bars = chart.span_count <= MOST_BARS && chart.command_count <= MOST_COMMANDS_AS_BARS;
    for (size_t i = 0; has_bars && i < chart.span_count; i++)
        draw_bar(&chart, &chart.spans[i]);
    if (!has_bars)
        draw_grid(&chart);
    fputs("</svg>\n", chart.file);
    if (!has_bars)
        fprintf(
            chart.file,
            "<p class='aside'>These %zu commands are too fine to draw one by one. Each band of PEs "
            "stacks the kernels by their shares of its time, and is paler when it is idle.</p>\n",
            chart.command_count);
    free(chart.spans);
    free(chart.group_counts);
}

void draw_timelines(const struct page *page) {
    for (unsigned device = 0; device < page->report->scenario.run->device_count; device++)
        draw_timeline(page, device);
}
