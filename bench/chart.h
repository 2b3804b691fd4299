/* Draws the tables' ratios as an SVG bar chart. */
#ifndef MANYCL_BENCH_CHART_H
#define MANYCL_BENCH_CHART_H

#include "bench/table.h"

void write_chart(const char *path, const struct table *tables, size_t count);

#endif
