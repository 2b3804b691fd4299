/* The command line. */
#ifndef MANYCL_BENCH_OPTIONS_H
#define MANYCL_BENCH_OPTIONS_H

#include "bench/measures.h"

#include <glob.h>

enum { MOST_PLATFORMS = 8, MOST_ROUNDS = 25 };

struct platform {
    const char *name;
    char *icd;      /* NULL to leave the loader as it is */
    char *settings; /* VAR=VALUE,... or NULL */
    unsigned index; /* among those that the loader then lists */
};

struct options {
    struct platform platforms[MOST_PLATFORMS]; /* the subject, then its peers */
    size_t platform_count;
    bool is_wanted[MEASURE_COUNT];
    glob_t workloads;
    const char *only, *chart_path;
    unsigned rounds;
    double seconds;
};

/* The options point into `argv`, which is cut up. */
void parse_options(int argc, char **argv, struct options *options);

/* Whether --only lets the workload of this name through. */
bool is_selected(const struct options *options, const char *name);

#endif
