/* Goes in front of each kernel for the harts: see common/process/toolchain.h. Mathematics is
 * picolibc's, but for the functions that it lacks or that miss OpenCL's bounds. */
#include <math.h>
#include <stdint.h>

#define SUPPORT static __attribute__((unused))

SUPPORT inline void fence(void) {
    __asm__ volatile("fence rw, rw" : : : "memory");
}

SUPPORT inline void call_host(uint32_t number, void *request) {
    register uint32_t a0 __asm__("a0") = number;
    register void *a1 __asm__("a1") = request;
    __asm__ volatile("ecall" : : "r"(a0), "r"(a1) : "memory");
}

SUPPORT inline float flushedf(float x) {
    return fabsf(x) < 0x1p-126F ? copysignf(0, x) : x;
}

SUPPORT inline double flushed(double x) {
    return fabs(x) < 0x1p-1022 ? copysign(0, x) : x;
}

/* The compiler calls this by name, and picolibc's rounds twice. The product is exact in 113 bits.
 * An inexact sum that lands where a double's halfway point may be is moved towards the true one. */
double fma(double a, double b, double c) {
    long double product = (long double)a * b, rounded = product + c;
    union {
        long double value;
        uint64_t words[2];
    } sum = {rounded};
    if (sum.words[0] << 5 == 0) {
        long double part = rounded - product, error = (product - (rounded - part)) + (c - part);
        if (error > 0 || error < 0) {
            int step = (error > 0) == (rounded > 0) ? 1 : -1;
            sum.words[1] -= step < 0 && sum.words[0] == 0;
            sum.words[0] += (uint64_t)step;
        }
    }
    return (double)sum.value;
}

/* The compiler and picolibc call these by name, and picolibc 1.8 gets some of them wrong. Adding
 * `whole`, where the last place is 1, rounds to the nearest integer. */
#define ROUNDINGS(real, f, whole)                                                                  \
    real rint##f(real x) {                                                                         \
        return fabs##f(x) < (whole) ? copysign##f(fabs##f(x) + (whole) - (whole), x) : x;          \
    }                                                                                              \
    real floor##f(real x) {                                                                        \
        real nearest = rint##f(x);                                                                 \
        return nearest > x ? nearest - 1 : nearest;                                                \
    }                                                                                              \
    real ceil##f(real x) {                                                                         \
        return -floor##f(-x);                                                                      \
    }                                                                                              \
    real trunc##f(real x) {                                                                        \
        return copysign##f(floor##f(fabs##f(x)), x);                                               \
    }
ROUNDINGS(float, f, 0x1p23F)
ROUNDINGS(double, , 0x1p52)

/* The argument is brought within a quarter of a half turn before it is rounded by a product. */
#define HALF_TURNS(real, f)                                                                        \
    SUPPORT real near_sinpi##f(real x) {                                                           \
        const real pi = (real)3.14159265358979323846, half = (real)0.5;                            \
        return fabs##f(x) <= half / 2 ? sin##f(pi * x)                                             \
                                      : copysign##f(cos##f(pi * (half - fabs##f(x))), x);          \
    }                                                                                              \
    SUPPORT real sinpi##f(real x) {                                                                \
        real rest = x - 2 * rint##f(x / 2);                                                        \
        rest = 2 * fabs##f(rest) > 1 ? copysign##f(1, rest) - rest : rest;                         \
        return rest == 0 ? copysign##f(0, x) : near_sinpi##f(rest);                                \
    }                                                                                              \
    SUPPORT real cospi##f(real x) {                                                                \
        return near_sinpi##f((real)0.5 - fabs##f(x - 2 * rint##f(x / 2)));                         \
    }
HALF_TURNS(float, f)
HALF_TURNS(double, )

/* Stirling's series, for x of 10 or more. Gamma is this times `*root`, which would overflow. */
SUPPORT double stirling(double x, double *root) {
    static const double terms[] = {1.0 / 156,  -691.0 / 360360, 1.0 / 1188, -1.0 / 1680,
                                   1.0 / 1260, -1.0 / 360,      1.0 / 12};
    double series = 0;
    for (unsigned i = 0; i < sizeof terms / sizeof *terms; i++)
        series = series / (x * x) + terms[i];
    *root = pow(x, x / 2 - 0.25);
    return 2.50662827463100050242 * exp(series / x) * (*root * exp(-x));
}

/* Small arguments are moved up by Gamma(x + 1) = x Gamma(x), and the sum's rounding is made good.
 */
SUPPORT double positive_gamma(double x, double *root) {
    double product = 1;
    int steps = 0;
    for (; x + steps < 10; steps++)
        product *= x + steps;
    double moved = x + steps, lost = x - (moved - steps), gamma = stirling(moved, root);
    return (gamma + gamma * lost * log(moved - 0.5)) / product;
}

SUPPORT double accurate_gamma(double x) {
    double root;
    if (!(fabs(x) > 0x1p-54))
        return 1 / x;
    if (x > 0)
        return x > 172 ? INFINITY : positive_gamma(x, &root) * root;
    if (x == rint(x))
        return NAN;
    double reflection = -3.14159265358979323846 / (x * sinpi(x));
    return x < -190 ? reflection * 0 : reflection / positive_gamma(-x, &root) / root;
}

#define cbrtf(x) ((float)cbrt(x))
#define tgamma accurate_gamma
#define tgammaf(x) ((float)accurate_gamma(x))
