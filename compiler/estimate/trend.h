/* How a number moves from one iteration of a loop to the next. */
#ifndef MANYCL_COMPILER_ESTIMATE_TREND_H
#define MANYCL_COMPILER_ESTIMATE_TREND_H

#include <math.h>
#include <stdbool.h>

struct trend {
    double latest, step;
    bool is_steady; /* the last two steps were alike */
};

static inline void trend_add(struct trend *trend, double number) {
    static const double float_rounding = 1e-3;
    double step = number - trend->latest;
    *trend = (struct trend){number, step, fabs(step - trend->step) <= fabs(step) * float_rounding};
}

/* The iterations for which a steady number still keeps its sign, or INFINITY. */
static inline double trend_iterations_left(const struct trend *trend) {
    return trend->latest * trend->step < 0 ? ceil(-trend->latest / trend->step) - 1 : INFINITY;
}

#endif
