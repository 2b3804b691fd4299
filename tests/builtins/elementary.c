/* The functions that the compiler expands into arithmetic, against long double over a dense sample:
 * as they are by default, and under relaxed maths, where the bounds are those of OpenCL 2.0. An
 * argument multiplies the size of the sample, and prints each largest error. */
#include "tests/builtins/operands.h"
#include "tests/check.h"

typedef long double real;

enum { SAMPLE_SIZE = 1 << 15 };
enum sample { EVEN_STEPS, EVEN_EXPONENTS, NEAR_QUARTER_TURNS };
enum accuracy { FULL, RELAXED };

static real exp10_of(real x) {
    return powl(10, x);
}

static real reciprocal_times_3(real x) {
    return 3 / x;
}

static real power_300(real x) {
    return powl(x, 300);
}

static real power_2000(real x) {
    return powl(x, 2000);
}

static real one(real x) {
    (void)x;
    return 1;
}

static real power_minus_17(real x) {
    return powl(x, -17);
}

static real power_of_nearly_1(real x) {
    return powl(1 - 0x1p-10L, x);
}

static const struct range {
    const char *call;
    real (*reference)(real x);
    enum accuracy accuracy;
    enum sample sample;
    double low, high;
    /* The error may be `ulps` + `ulps_per_x` * |x|, or else `absolute`. */
    double ulps, ulps_per_x, absolute;
} ranges[] = {
    {"exp(x)", expl, FULL, EVEN_STEPS, -110, 90, .ulps = 1.5},
    {"exp(x)", expl, FULL, EVEN_STEPS, -760, 720, .ulps = 1.5},
    {"exp2(x)", exp2l, FULL, EVEN_STEPS, -160, 130, .ulps = 1.5},
    {"exp2(x)", exp2l, FULL, EVEN_STEPS, -1100, 1030, .ulps = 1.5},
    {"log(x)", logl, FULL, EVEN_STEPS, 0.25, 4, .ulps = 2},
    {"log(x)", logl, FULL, EVEN_EXPONENTS, -1080, 1024, .ulps = 2},
    {"log2(x)", log2l, FULL, EVEN_STEPS, 0.25, 4, .ulps = 2.5},
    {"log2(x)", log2l, FULL, EVEN_EXPONENTS, -152, 128, .ulps = 2.5},
    {"tanh(x)", tanhl, FULL, EVEN_STEPS, -22, 22, .ulps = 3.5},
    {"tanh(x)", tanhl, FULL, EVEN_EXPONENTS, -30, 1, .ulps = 3.5},
    {"sin(x)", sinl, FULL, EVEN_STEPS, -7, 7, .ulps = 3},
    {"cos(x)", cosl, FULL, EVEN_STEPS, -7, 7, .ulps = 3},
    {"sin(x)", sinl, FULL, EVEN_EXPONENTS, -30, 40, .ulps = 4},
    {"cos(x)", cosl, FULL, EVEN_EXPONENTS, -30, 40, .ulps = 4},
    {"sin(x)", sinl, FULL, NEAR_QUARTER_TURNS, 0, 0x1p17, .ulps = 4},
    {"cos(x)", cosl, FULL, NEAR_QUARTER_TURNS, 0, 0x1p17, .ulps = 4},
    {"pow(x, 300)", power_300, FULL, EVEN_STEPS, 0.69, 1.36, .ulps = 10},
    {"pow(x, 2000)", power_2000, FULL, EVEN_STEPS, 0.68, 1.43, .ulps = 10},
    {"pow(x, -17)", power_minus_17, FULL, EVEN_STEPS, -20, 500, .ulps = 10},
    {"pow(1 - 0x1p-10f, x)", power_of_nearly_1, FULL, EVEN_STEPS, -1e5, 2e5, .ulps = 10},

    {"exp(x)", expl, RELAXED, EVEN_STEPS, -87, 90, 3, .ulps_per_x = 2},
    {"exp2(x)", exp2l, RELAXED, EVEN_STEPS, -126, 130, .ulps = 3},
    {"exp10(x)", exp10_of, RELAXED, EVEN_STEPS, -37, 39, 3, .ulps_per_x = 5},
    {"log(x)", logl, RELAXED, EVEN_EXPONENTS, -126, 127, .ulps = 3},
    {"log2(x)", log2l, RELAXED, EVEN_EXPONENTS, -126, 127, .ulps = 3},
    {"log10(x)", log10l, RELAXED, EVEN_EXPONENTS, -126, 127, .ulps = 4},
    {"isinf(log(x))", one, RELAXED, EVEN_EXPONENTS, -149, -126.1, .ulps = 0},
    {"sin(x)", sinl, RELAXED, EVEN_STEPS, -1000, 1000, .absolute = 0x1p-21},
    {"(sincos(x, &w), w)", cosl, RELAXED, EVEN_STEPS, -1000, 1000, .absolute = 0x1p-21},
    {"fmax(sin(x), 1)", one, RELAXED, EVEN_STEPS, 1.569, 1.573, .ulps = 0},
    {"cos(x)", cosl, RELAXED, EVEN_EXPONENTS, 0, 127, .absolute = 2},
    {"pow(x, -17)", power_minus_17, RELAXED, EVEN_STEPS, -100, 100, .ulps = 512},
    {"3 / x", reciprocal_times_3, RELAXED, EVEN_EXPONENTS, -62, 62, .ulps = 2.5},
};

/* The golden ratio's multiples fill an interval evenly, and use every bit of a significand. */
static real argument_of(const struct range *range, size_t index) {
    real fraction = (real)(index * UINT64_C(0x9e3779b97f4a7c15)) * 0x1p-64L;
    real place = range->low + fraction * (range->high - range->low);
    if (range->sample == NEAR_QUARTER_TURNS)
        return floorl(place) * acosl(0);
    return range->sample == EVEN_EXPONENTS ? exp2l(place) : place;
}

static void run(const struct range *range, const struct number_type *type, void *values,
                size_t count) {
    char source[200];
    snprintf(source, sizeof source,
             "kernel void k(global %s *a) { %s w, x = a[get_global_id(0)];\n"
             "a[get_global_id(0)] = %s; }",
             type->name, type->name, range->call);
    cl_program program =
        device_build(source, range->accuracy == RELAXED ? "-cl-fast-relaxed-math" : NULL);
    device_run(device_kernel(program, "k"), count, &(struct host_array){values, count * type->size},
               1);
    clReleaseProgram(program);
}

static bool check(const struct range *range, const struct number_type *type, size_t count) {
    char *xs = allocate(2 * count * type->size), *results = xs + count * type->size;
    for (size_t i = 0; i < count; i++)
        number_store(type, xs, i, argument_of(range, i));
    run(range, type, memcpy(results, xs, count * type->size), count);
    real largest = 0;
    bool passed = true;
    for (size_t i = 0; i < count && passed; i++) {
        real x = number_load(type, xs, i), exact = range->reference(x);
        real actual = number_load(type, results, i), error = number_error(type, actual, exact);
        largest = fmaxl(largest, error);
        passed = error <= range->ulps || error <= range->ulps + range->ulps_per_x * fabsl(x) ||
                 fabsl(actual - exact) < range->absolute;
        if (!passed)
            fprintf(stderr, "%s %s%s with x = %La is %La, not %La (%Lg ULP)\n", type->name,
                    range->call, range->accuracy == RELAXED ? ", relaxed," : "", x, actual, exact,
                    error);
    }
    if (count > SAMPLE_SIZE && range->absolute == 0)
        printf("%-6s %-24s %-8s %.2Lf\n", type->name, range->call,
               range->accuracy == RELAXED ? "relaxed" : "", largest);
    free(xs);
    return passed;
}

int main(int count, char **arguments) {
    size_t size = SAMPLE_SIZE * (count > 1 ? strtoul(arguments[1], NULL, 10) : 1);
    bool passed = true;
    for (const struct range *range = ranges; range < ranges + COUNT_OF(ranges); range++) {
        passed &= check(range, &number_types[FLOAT], size);
        if (range->accuracy == FULL)
            passed &= check(range, &number_types[DOUBLE], size);
    }
    return !passed;
}
