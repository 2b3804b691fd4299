/* The figures of one measure, and how they are shown. */
#ifndef MANYCL_BENCH_TABLE_H
#define MANYCL_BENCH_TABLE_H

#include "bench/options.h"

enum { LABEL_SIZE = 64, UNIT_SIZE = 8 };

/* From best to worst. */
enum verdict { VERDICT_RIGHT, VERDICT_WRONG, VERDICT_FAILED };

struct cell {
    double samples[MOST_ROUNDS];
    size_t sample_count;
    enum verdict verdict;
};

struct row {
    char label[LABEL_SIZE], unit[UNIT_SIZE];
    bool has_ratio;
    struct cell cells[MOST_PLATFORMS];
};

struct table {
    const struct measure *measure;
    const struct options *options;
    struct row *rows;
    size_t row_count;
};

/* Finds the row with this label, from `first` on, or adds it. */
struct row *table_row(struct table *table, size_t first, const char *label);

/* The best peer's figure over the subject's, among those that were right. 0 if there is none. */
double row_ratio(const struct table *table, const struct row *row);

/* Of the rows' ratios. 0 if there is none. */
double geometric_mean(const struct table *table);

void print_heading(const struct table *table);
void print_row(const struct table *table, const struct row *row);
void print_growth(const struct table *table, const struct row *small, const struct row *large);
void print_summary(const struct table *table);

#endif
