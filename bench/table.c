/* Turns samples into figures and ratios, and prints them. */
#include "bench/table.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { LABEL_WIDTH = 36, UNIT_WIDTH = 5, CELL_WIDTH = 10 };

struct row *table_row(struct table *table, size_t first, const char *label) {
    for (size_t i = first; i < table->row_count; i++)
        if (strncmp(table->rows[i].label, label, LABEL_SIZE - 1) == 0)
            return &table->rows[i];
    struct row *rows = reallocarray(table->rows, table->row_count + 1, sizeof *rows);
    if (!rows)
        fail("out of memory");
    table->rows = rows;
    struct row *row = memset(&rows[table->row_count++], 0, sizeof *row);
    snprintf(row->label, sizeof row->label, "%s", label);
    return row;
}

/* 0 if there is no figure to trust. */
static double figure_of(struct cell cell) {
    bool is_sound = cell.verdict == VERDICT_RIGHT && cell.sample_count > 0;
    return is_sound ? median(cell.samples, cell.sample_count) : 0;
}

double row_ratio(const struct table *table, const struct row *row) {
    double subject = figure_of(row->cells[0]), best = 0;
    for (size_t i = 1; i < table->options->platform_count; i++) {
        double peer = figure_of(row->cells[i]);
        if (peer > 0 && (best == 0 || peer < best))
            best = peer;
    }
    return row->has_ratio && subject > 0 ? best / subject : 0;
}

double geometric_mean(const struct table *table) {
    double sum = 0, count = 0;
    for (size_t i = 0; i < table->row_count; i++) {
        double ratio = row_ratio(table, &table->rows[i]);
        if (ratio > 0) {
            sum += log(ratio);
            count++;
        }
    }
    return count > 0 ? exp(sum / count) : 0;
}

static int column_width(const struct table *table, size_t platform) {
    return (int)larger_of(strlen(table->options->platforms[platform].name), CELL_WIDTH);
}

void print_heading(const struct table *table) {
    printf("\n%s: %s\n%*s", table->measure->name, table->measure->description,
           LABEL_WIDTH + 1 + UNIT_WIDTH, "");
    for (size_t i = 0; i < table->options->platform_count; i++)
        printf("  %*s", column_width(table, i), table->options->platforms[i].name);
    puts(table->options->platform_count > 1 ? "     ratio" : "");
}

void print_row(const struct table *table, const struct row *row) {
    static const char *const remarks[] = {
        [VERDICT_RIGHT] = "-", [VERDICT_WRONG] = "WRONG", [VERDICT_FAILED] = "FAILED"};
    printf("%-*s %-*s", LABEL_WIDTH, row->label, UNIT_WIDTH, row->unit);
    for (size_t i = 0; i < table->options->platform_count; i++) {
        double figure = figure_of(row->cells[i]);
        int decimals = figure < 1 ? 3 : figure < 100 ? 2 : 0;
        if (row->cells[i].verdict == VERDICT_RIGHT && row->cells[i].sample_count > 0)
            printf("  %*.*f", column_width(table, i), decimals, figure);
        else
            printf("  %*s", column_width(table, i), remarks[row->cells[i].verdict]);
    }
    double ratio = row_ratio(table, row);
    if (ratio > 0)
        printf("  %7.*fx", ratio < 100 ? 2 : 0, ratio);
    putchar('\n');
}

void print_growth(const struct table *table, const struct row *small, const struct row *large) {
    const char *colon = strchr(large->label, ':');
    struct row growth = {.unit = "times"};
    snprintf(growth.label, sizeof growth.label, "  growth%s", colon ? colon : "");
    for (size_t i = 0; i < table->options->platform_count; i++) {
        double before = figure_of(small->cells[i]), after = figure_of(large->cells[i]);
        growth.cells[i] = before > 0 && after > 0
                              ? (struct cell){{after / before}, 1, VERDICT_RIGHT}
                              : (struct cell){.verdict = VERDICT_FAILED};
    }
    print_row(table, &growth);
}

void print_summary(const struct table *table) {
    const struct row *worst = NULL;
    for (size_t i = 0; i < table->row_count; i++) {
        double ratio = row_ratio(table, &table->rows[i]);
        if (ratio > 0 && (!worst || ratio < row_ratio(table, worst)))
            worst = &table->rows[i];
    }
    if (worst)
        printf("geometric mean %.2fx, worst %.2fx (%s)\n", geometric_mean(table),
               row_ratio(table, worst), worst->label);
}
