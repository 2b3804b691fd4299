/* Whole-number arithmetic that stops at TIME_NEVER rather than wrap. */
#ifndef MANYCL_MODEL_ARITHMETIC_H
#define MANYCL_MODEL_ARITHMETIC_H

#include "model/profile.h"

#define TIME_NEVER UINT64_MAX
#define PICOSECONDS_PER_SECOND UINT64_C(1000000000000)

/* What stands for 1 in a fixed-point ratio. */
#define RATIO_ONE (UINT64_C(1) << 32)

__extension__ typedef unsigned __int128 wide;

static inline uint64_t time_sum(uint64_t a, uint64_t b) {
    return a + b < a ? TIME_NEVER : a + b;
}

static inline uint64_t time_product(uint64_t value, uint64_t factor) {
    uint64_t product;
    return __builtin_mul_overflow(value, factor, &product) ? TIME_NEVER : product;
}

static inline void add_to(uint64_t *total, uint64_t amount) {
    *total = time_sum(*total, amount);
}

static inline uint64_t excess_of(uint64_t value, uint64_t limit) {
    return value - smaller_of(value, limit);
}

/* value x multiplier / divisor, to the nearest. A divisor of 0 gives 0. */
static inline uint64_t scaled(wide value, uint64_t multiplier, uint64_t divisor) {
    wide product;
    if (__builtin_mul_overflow(value, multiplier, &product))
        return divisor ? TIME_NEVER : 0;
    if (divisor == 0 || product == 0)
        return 0;
    wide quotient = product / divisor;
    quotient += product - quotient * divisor >= divisor - divisor / 2;
    return quotient > TIME_NEVER ? TIME_NEVER : (uint64_t)quotient;
}

#endif
