/* The mathematical functions against long double references: within the specification's bounds
 * (section 7.4), with its edge cases (section 7.5). With -v it prints each largest error. */
#include "tests/builtins/operands.h"
#include "tests/check.h"

typedef long double real;

static const real pi = 3.14159265358979323846264338327950288L;

/* The type under test, for the references that depend on it. */
static const struct number_type *type;

static real sinpi_of(real x) {
    real whole = rintl(x);
    if (x == whole && isfinite(x))
        return copysignl(0, x);
    return sinl(pi * (x - whole)) * (fmodl(whole, 2) == 0 ? 1 : -1);
}

static real cospi_of(real x) {
    return sinpi_of(0.5L - fabsl(remainderl(x, 2))) + 0;
}

/* The C library's powl is wrong for minus infinity to the power -2^63. */
static real pow_of(real x, real y) {
    return isinf(x) ? pow((double)x, (double)y) : powl(x, y);
}

static real powr_of(real x, real y) {
    bool is_undefined =
        x < 0 || isnan(x) || isnan(y) || (x == 1 && isinf(y)) || (y == 0 && (x == 0 || isinf(x)));
    return is_undefined ? NAN : powl(fabsl(x), y);
}

static real rootn_of(real x, int n) {
    if (n == 0 || (x < 0 && n % 2 == 0))
        return NAN;
    return copysignl(powl(fabsl(x), 1.0L / n), n % 2 ? x : 1);
}

static real fract_of(real x) {
    real below_one = type->size == sizeof(float) ? 1 - 0x1p-24L : 1 - 0x1p-53L;
    if (x == 0 || isinf(x))
        return copysignl(0, x);
    return isnan(x) ? x : fminl(x - floorl(x), below_one);
}

static real nextafter_of(real x, real y) {
    return type->size == sizeof(float) ? nextafterf((float)x, (float)y)
                                       : nextafter((double)x, (double)y);
}

static real fma_of(real x, real y, real z) {
    return type->size == sizeof(float) ? fmaf((float)x, (float)y, (float)z)
                                       : fma((double)x, (double)y, (double)z);
}

static real exponent_of(real x) {
    return x == 0 || !isfinite(x) ? 0 : logbl(x) + 1;
}

static real quotient_of(real x, real y) {
    real rest = remainderl(x, y);
    if (isnan(rest) || isinf(y))
        return 0;
    real reduced = fmodl(x, 128 * y);
    return fmodl(rintl((reduced - rest) / y), 128) + 0;
}

static real gamma_sign_of(real x) {
    return x > 0 || isnan(x) ? 1 : x == floorl(x) ? 0 : copysignl(1, sinpi_of(x));
}

static real magnitude_choice(real x, real y, real larger, real smaller, real tie) {
    return fabsl(x) > fabsl(y) ? larger : fabsl(y) > fabsl(x) ? smaller : tie;
}

/* FUNCTION(name, call, bound in ULP, reference). A bound of a half is correct rounding. `w` and `e`
 * receive second results, and `+ 0` hides the sign of a zero where it is not specified. */
#define FUNCTIONS(FUNCTION)                                                                        \
    FUNCTION(acos, acos(x), 4, acosl(x))                                                           \
    FUNCTION(acosh, acosh(x), 4, acoshl(x))                                                        \
    FUNCTION(acospi, acospi(x), 5, acosl(x) / pi)                                                  \
    FUNCTION(asin, asin(x), 4, asinl(x))                                                           \
    FUNCTION(asinh, asinh(x), 4, asinhl(x))                                                        \
    FUNCTION(asinpi, asinpi(x), 5, asinl(x) / pi)                                                  \
    FUNCTION(atan, atan(x), 5, atanl(x))                                                           \
    FUNCTION(atan2, atan2(x, y), 6, atan2l(x, y))                                                  \
    FUNCTION(atan2pi, atan2pi(x, y), 6, atan2l(x, y) / pi)                                         \
    FUNCTION(atanh, atanh(x), 5, atanhl(x))                                                        \
    FUNCTION(atanpi, atanpi(x), 5, atanl(x) / pi)                                                  \
    FUNCTION(cbrt, cbrt(x), 2, cbrtl(x))                                                           \
    FUNCTION(ceil, ceil(x), 0, ceill(x))                                                           \
    FUNCTION(copysign, copysign(x, y), 0, copysignl(x, y))                                         \
    FUNCTION(cos, cos(x), 4, cosl(x))                                                              \
    FUNCTION(cosh, cosh(x), 4, coshl(x))                                                           \
    FUNCTION(cospi, cospi(x), 4, cospi_of(x))                                                      \
    FUNCTION(degrees, degrees(x), 2, x / pi * 180)                                                 \
    FUNCTION(erf, erf(x), 16, erfl(x))                                                             \
    FUNCTION(erfc, erfc(x), 16, erfcl(x))                                                          \
    FUNCTION(exp, exp(x), 3, expl(x))                                                              \
    FUNCTION(exp10, exp10(x), 3, powl(10, x))                                                      \
    FUNCTION(exp2, exp2(x), 3, exp2l(x))                                                           \
    FUNCTION(expm1, expm1(x), 3, expm1l(x))                                                        \
    FUNCTION(fabs, fabs(x), 0, fabsl(x))                                                           \
    FUNCTION(fdim, fdim(x, y), 0.5, fdiml(x, y))                                                   \
    FUNCTION(floor, floor(x), 0, floorl(x))                                                        \
    FUNCTION(fma, fma(x, y, z), 0, fma_of(x, y, z))                                                \
    FUNCTION(fmax, fmax(x, y) + 0, 0, fmaxl(x, y) + 0)                                             \
    FUNCTION(fmin, fmin(x, y) + 0, 0, fminl(x, y) + 0)                                             \
    FUNCTION(fmin_constant, fmin(2, x), 0, fminl(2, x))                                            \
    FUNCTION(fmod, fmod(x, y), 0, fmodl(x, y))                                                     \
    FUNCTION(fract, fract(x, &w), 1, fract_of(x))                                                  \
    FUNCTION(fract_whole, (fract(x, &w), w), 0, floorl(x))                                         \
    FUNCTION(frexp, frexp(x, &e), 0, ldexpl(x, -(int)exponent_of(x)))                              \
    FUNCTION(frexp_exponent, (frexp(x, &e), REAL(e)), 0, exponent_of(x))                           \
    FUNCTION(hypot, hypot(x, y), 4, hypotl(x, y))                                                  \
    FUNCTION(ilogb, REAL(clamp(ilogb(x), -9999, 9999)), 0, fmaxl(fminl(logbl(x), 9999), -9999))    \
    FUNCTION(ldexp, ldexp(x, n), 0.5, ldexpl(x, n))                                                \
    FUNCTION(lgamma, lgamma(fabs(x) + 0), 16, lgammal(fabsl(x)))                                   \
    FUNCTION(lgamma_sign, (lgamma_r(x, &e), REAL(e)), 0, gamma_sign_of(x))                         \
    FUNCTION(log, log(x), 3, logl(x))                                                              \
    FUNCTION(log10, log10(x), 3, log10l(x))                                                        \
    FUNCTION(log1p, log1p(x), 2, log1pl(x))                                                        \
    FUNCTION(log2, log2(x), 3, log2l(x))                                                           \
    FUNCTION(logb, logb(x), 0, logbl(x))                                                           \
    FUNCTION(maxmag, maxmag(x, y) + 0, 0, magnitude_choice(x, y, x, y, fmaxl(x, y)) + 0)           \
    FUNCTION(minmag, minmag(x, y) + 0, 0, magnitude_choice(x, y, y, x, fminl(x, y)) + 0)           \
    FUNCTION(modf, modf(x, &w), 0, modfl(x, &y))                                                   \
    FUNCTION(modf_whole, (modf(x, &w), w), 0, truncl(x))                                           \
    FUNCTION(nextafter, nextafter(x, y), 0, nextafter_of(x, y))                                    \
    FUNCTION(pow, pow(x, y), 16, pow_of(x, y))                                                     \
    FUNCTION(pow_constant, pow(x, 7), 16, powl(x, 7))                                              \
    FUNCTION(pown, pown(x, n), 16, powl(x, n))                                                     \
    FUNCTION(powr, powr(x, y), 16, powr_of(x, y))                                                  \
    FUNCTION(radians, radians(x), 2, x / 180 * pi)                                                 \
    FUNCTION(remainder, remainder(x, y), 0, remainderl(x, y))                                      \
    FUNCTION(remquo, (remquo(x, y, &e), REAL(e)), 0, quotient_of(x, y))                            \
    FUNCTION(rint, rint(x), 0, rintl(x))                                                           \
    FUNCTION(rootn, rootn(x, n), 16, rootn_of(x, n))                                               \
    FUNCTION(round, round(x), 0, roundl(x))                                                        \
    FUNCTION(rsqrt, rsqrt(x), 2, 1 / sqrtl(x))                                                     \
    FUNCTION(sign, sign(x), 0, isnan(x) ? 0 : copysignl(x != 0, x))                                \
    FUNCTION(sin, sin(x), 4, sinl(x))                                                              \
    FUNCTION(sincos, (sincos(x, &w), w), 4, cosl(x))                                               \
    FUNCTION(sinh, sinh(x), 4, sinhl(x))                                                           \
    FUNCTION(sinpi, sinpi(x), 4, sinpi_of(x))                                                      \
    FUNCTION(sqrt, sqrt(x), 0.5, sqrtl(x))                                                         \
    FUNCTION(tan, tan(x), 5, tanl(x))                                                              \
    FUNCTION(tanh, tanh(x), 5, tanhl(x))                                                           \
    FUNCTION(tanpi, tanpi(x), 6, sinpi_of(x) / cospi_of(x))                                        \
    FUNCTION(tgamma, tgamma(x), 16, tgammal(x))                                                    \
    FUNCTION(trunc, trunc(x), 0, truncl(x))

#define FUNCTION(name, call, bound, reference)                                                     \
    static real name##_reference(real x, real y, real z, int n) {                                  \
        (void)y, (void)z, (void)n;                                                                 \
        return reference;                                                                          \
    }
FUNCTIONS(FUNCTION)
#undef FUNCTION

static const struct function {
    const char *call;
    double bound;
    real (*reference)(real x, real y, real z, int n);
} functions[] = {
#define FUNCTION(name, call, bound, reference) {#call, bound, name##_reference},
    FUNCTIONS(FUNCTION)
#undef FUNCTION
};

static _Alignas(8) char xs[OPERAND_BYTES], ys[OPERAND_BYTES], zs[OPERAND_BYTES],
    results[OPERAND_BYTES];
static int ns[OPERAND_COUNT];

static void run(const char *call, unsigned width) {
    cl_kernel kernel = device_compile(
        "#define REAL convert_%1$s%2$.0u\n"
        "typedef %1$s%2$.0u real; typedef int%2$.0u whole;\n"
        "kernel void k(global real *r, global real *xs, global real *ys, global real *zs,\n"
        "              global whole *ns) {\n"
        "    int i = get_global_id(0);\n"
        "    real x = xs[i], y = ys[i], z = zs[i], w; whole n = ns[i], e;\n"
        "    r[i] = %3$s;\n"
        "}\n",
        type->name, width > 1 ? width : 0, call);
    struct host_array arrays[] = {{results, sizeof results},
                                  {xs, sizeof xs},
                                  {ys, sizeof ys},
                                  {zs, sizeof zs},
                                  {ns, sizeof ns}};
    device_run(kernel, OPERAND_COUNT / width, arrays, COUNT_OF(arrays));
}

static bool check(const struct function *function, unsigned width, bool is_verbose) {
    run(function->call, width);
    real largest = 0;
    for (size_t i = 0; i < OPERAND_COUNT; i++) {
        real x = number_load(type, xs, i), y = number_load(type, ys, i);
        real exact = function->reference(x, y, number_load(type, zs, i), ns[i]);
        real actual = number_load(type, results, i), error = number_error(type, actual, exact);
        largest = fmaxl(largest, error);
        if (error > function->bound) {
            fprintf(stderr, "%s%u %s with x = %La, y = %La, n = %d is %La, not %La (%Lg ULP)\n",
                    type->name, width, function->call, x, y, ns[i], actual, exact, error);
            return false;
        }
    }
    if (is_verbose)
        printf("%-6s %-40s %.2Lf\n", type->name, function->call, largest);
    return true;
}

int main(int count, char **arguments) {
    bool is_verbose = count > 1 && strcmp(arguments[1], "-v") == 0, passed = true;
    fill_operand(&number_types[INT], ns, 1);
    for (size_t i = OPERAND_COUNT / 2; i < OPERAND_COUNT; i += 2)
        ns[i] %= 2200;
    for (type = &number_types[FLOAT]; type <= &number_types[DOUBLE]; type++) {
        fill_operand(type, xs, 0);
        fill_operand(type, ys, 1);
        fill_operand(type, zs, 2);
        for (size_t i = 0; i < COUNT_OF(functions); i++)
            passed &= check(&functions[i], 1U << (i + type->size / 4) % 5, is_verbose);
    }
    return !passed;
}
