/* The one model of what work costs on the host, in rough cycles of a core with 8 lanes of 32 bits
 * that runs optimised code. Only the ratios matter. */
#ifndef MANYCL_COMPILER_ANALYSIS_COST_H
#define MANYCL_COMPILER_ANALYSIS_COST_H

#include "abi/counts.h"

#include <stdbool.h>

/* How the addresses of neighbouring lanes relate. */
enum access_pattern {
    PATTERN_UNIFORM,    /* they are the same */
    PATTERN_CONTIGUOUS, /* they are one element apart */
    PATTERN_STRIDED,    /* they are some other fixed distance apart */
    PATTERN_IRREGULAR,  /* no rule is known, as when an index is loaded */
    PATTERN_COUNT
};

enum {
    ASSUMED_ITERATIONS = 16, /* of a loop whose end cannot be foreseen */
    SHARED_BY_LANES = 16,    /* how many share the cost of what is done once for all */
};

/* For lanes that idle in a loop which others have not left. */
#define DIVERGENCE_WASTE 1.3

/* For a work-item that runs alone. */
static inline double scalar_cost(enum operation_kind kind) {
    static const double costs[OPERATION_KIND_COUNT] = {[OPERATION_INTEGER] = 0.3,
                                                       [OPERATION_INTEGER_MULTIPLY] = 0.3,
                                                       [OPERATION_INTEGER_DIVIDE] = 4,
                                                       [OPERATION_FLOAT] = 0.5,
                                                       [OPERATION_FLOAT_DIVIDE] = 4,
                                                       [OPERATION_FLOAT_FUNCTION] = 25,
                                                       [OPERATION_DOUBLE] = 0.5,
                                                       [OPERATION_DOUBLE_DIVIDE] = 4,
                                                       [OPERATION_DOUBLE_FUNCTION] = 25,
                                                       [OPERATION_BRANCH] = 0.3,
                                                       [OPERATION_PRIVATE_ACCESS] = 0.5,
                                                       [OPERATION_LOCAL_ACCESS] = 0.5,
                                                       [OPERATION_ATOMIC] = 10,
                                                       [OPERATION_BARRIER] = 4,
                                                       [OPERATION_CALL] = 50};
    return costs[kind];
}

/* These two are for one of many lanes. Atomics and host calls go lane by lane. */
static inline double lane_cost(enum operation_kind kind) {
    bool is_serial = kind == OPERATION_ATOMIC || kind == OPERATION_CALL;
    bool is_double = kind >= OPERATION_DOUBLE && kind <= OPERATION_DOUBLE_FUNCTION;
    return is_serial ? scalar_cost(kind) + 0.5 : scalar_cost(kind) / (is_double ? 3 : 6);
}

static inline double access_cost(enum access_pattern pattern) {
    static const double costs[PATTERN_COUNT] = {0.5 / SHARED_BY_LANES, 0.1, 0.7, 1.5};
    return costs[pattern];
}

#endif
