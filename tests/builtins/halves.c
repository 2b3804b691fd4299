/* Loading every half, and storing the values at and between all of them in each rounding mode. */
#include "tests/check.h"
#include "tests/kernels/harness/device.h"
#include "tests/kernels/harness/numbers.h"

#include <math.h>

enum { HALF_COUNT = 1 << 16, SIGN = 0x8000, INFINITE = 0x7c00 };

static uint16_t halves[HALF_COUNT];
static double reals[HALF_COUNT];

/* Infinity comes out as 65536, the next step after the largest finite half. */
static double size_of(unsigned half) {
    int exponent = (int)(half >> 10 & 31), fraction = (int)(half & 1023);
    return exponent ? ldexp(1024 + fraction, exponent - 25) : ldexp(fraction, -24);
}

static double value_of(unsigned half) {
    unsigned magnitude = half & ~(unsigned)SIGN;
    double size = magnitude > INFINITE ? NAN : magnitude == INFINITE ? INFINITY : size_of(half);
    return half & SIGN ? -size : size;
}

static void run(cl_kernel kernel) {
    struct host_array arrays[] = {{halves, sizeof halves}, {reals, sizeof reals}};
    device_run(kernel, HALF_COUNT / 4, arrays, COUNT_OF(arrays));
}

static void test_loads(void) {
    for (unsigned i = 0; i < HALF_COUNT; i++)
        halves[i] = (uint16_t)i;
    run(device_compile(
        "kernel void k(global half *h, global double4 *r) {\n"
        "    int i = get_global_id(0);\n"
        "    r[i] = convert_double4((float4)(vload_half(4 * i, h),\n"
        "        vload_half2(2 * i, h + 1).x, vloada_half3(i, h).z, vload_half4(i, h).w));\n"
        "}\n"));
    for (unsigned i = 0; i < HALF_COUNT; i++)
        CHECK(number_error(&number_types[DOUBLE], reals[i], value_of(i)) == 0);
}

/* Whether a value `part` of the way from this half to the next larger one goes to that. */
static bool rounds_away(const char *mode, unsigned half, double part) {
    if (part == 0 || strcmp(mode, "_rtz") == 0)
        return false;
    if (strcmp(mode, "_rtp") == 0 || strcmp(mode, "_rtn") == 0)
        return (strcmp(mode, "_rtn") == 0) == ((half & SIGN) != 0);
    return part > 0.5 || (part == 0.5 && half % 2 == 1);
}

static void test_stores(const char *type, const char *mode, double part) {
    for (unsigned i = 0; i < HALF_COUNT; i++) {
        double step = isfinite(value_of(i)) ? size_of(i + 1) - size_of(i) : 0;
        reals[i] = value_of(i) + copysign(part * step, value_of(i));
        halves[i] = 1;
    }
    run(device_compile(
        "kernel void k(global half *h, global double4 *r) {\n"
        "    vstore_half4%s(convert_%s4(r[get_global_id(0)]), get_global_id(0), h);\n"
        "}\n",
        mode, type));
    for (unsigned i = 0; i < HALF_COUNT; i++) {
        if (isnan(reals[i]))
            CHECK(isnan(value_of(halves[i])));
        else
            CHECK_EQUAL(halves[i], i + (isfinite(reals[i]) && rounds_away(mode, i, part)));
    }
}

static void test_far_out_of_range(void) {
    static const uint16_t expected[] = {0x7c00, 0xfc00, 0,      0x8000, 0x7bff, 0xfbff, 0, 0x8000,
                                        0x7c00, 0xfbff, 0x0001, 0x8000, 0x7bff, 0xfc00, 0, 0x8001};
    memcpy(reals, (double[]){1e300, -1e6, 1e-300, -1e-20}, 4 * sizeof(double));
    run(device_compile("kernel void k(global half *h, global double4 *r) {\n"
                       "    if (get_global_id(0) > 0) return;\n"
                       "    vstorea_half4(*r, 0, h); vstorea_half4_rtz(*r, 1, h);\n"
                       "    vstorea_half4_rtp(*r, 2, h); vstorea_half4_rtn(*r, 3, h);\n"
                       "}\n"));
    for (size_t i = 0; i < COUNT_OF(expected); i++)
        CHECK_EQUAL(halves[i], expected[i]);
}

int main(void) {
    static const char *const modes[] = {"", "_rte", "_rtz", "_rtp", "_rtn"};
    static const double parts[] = {0, 0x1p-12, 0.5, 0.75};
    test_loads();
    for (size_t i = 0; i < COUNT_OF(modes); i++) {
        for (size_t j = 0; j < COUNT_OF(parts); j++)
            test_stores("float", modes[i], parts[j]);
        /* Rounding to float first would turn this into a tie. */
        test_stores("double", modes[i], 0.5 + 0x1p-30);
    }
    test_far_out_of_range();
    return 0;
}
