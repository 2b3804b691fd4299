/* Every explicit conversion, in every rounding mode, against the host's own rounding. */
#include "tests/builtins/operands.h"
#include "tests/check.h"

#include <fenv.h>

static const struct mode {
    const char *suffix;
    int to_integer, to_real;
} modes[] = {
    {"", FE_TOWARDZERO, FE_TONEAREST},      {"_rte", FE_TONEAREST, FE_TONEAREST},
    {"_rtz", FE_TOWARDZERO, FE_TOWARDZERO}, {"_rtp", FE_UPWARD, FE_UPWARD},
    {"_rtn", FE_DOWNWARD, FE_DOWNWARD},
};

struct conversion {
    const struct number_type *from, *to;
    const struct mode *mode;
    bool saturates;
};

static uint64_t inputs[OPERAND_COUNT], results[OPERAND_COUNT], expected[OPERAND_COUNT];

/* Returns false if the result is undefined. */
static bool convert(const struct conversion *conversion, size_t index) {
    const struct number_type *to = conversion->to;
    long double value = number_load(conversion->from, inputs, index);
    if (!to->is_real) {
        long double limit = ldexpl(1, (int)(8 * to->size) - to->is_signed);
        long double whole = nearbyintl(value), lowest = to->is_signed ? -limit : 0;
        long double clamped = isnan(whole) ? 0 : fminl(fmaxl(whole, lowest), limit - 1);
        if (conversion->from->is_real && !conversion->saturates && clamped != whole)
            return false;
        value = conversion->saturates ? clamped : whole;
    }
    number_store(to, expected, index, value);
    return true;
}

static bool check(const struct conversion *conversion, unsigned width) {
    const struct number_type *from = conversion->from, *to = conversion->to;
    char name[32];
    snprintf(name, sizeof name, "convert_%s%.0u%s%s", to->name, width > 1 ? width : 0,
             conversion->saturates ? "_sat" : "", conversion->mode->suffix);
    cl_kernel kernel =
        device_compile("kernel void k(global %1$s%3$.0u *r, global %2$s%3$.0u *x) {\n"
                       "    r[get_global_id(0)] = %4$s(x[get_global_id(0)]);\n"
                       "}\n",
                       to->name, from->name, width > 1 ? width : 0, name);
    struct host_array arrays[] = {{results, sizeof results}, {inputs, sizeof inputs}};
    device_run(kernel, OPERAND_COUNT / width, arrays, COUNT_OF(arrays));

    /* The awkward values repeat, so only their first round is compared. */
    enum { AWKWARD = 70, RANDOM = 2000 };
    fesetround(to->is_real ? conversion->mode->to_real : conversion->mode->to_integer);
    size_t i = 0;
    while (i < OPERAND_COUNT &&
           (!convert(conversion, i) || numbers_are_identical(to, results, expected, i)))
        i = i == AWKWARD ? OPERAND_COUNT - RANDOM : i + 1;
    fesetround(FE_TONEAREST);
    if (i < OPERAND_COUNT)
        fprintf(stderr, "%s((%s)%La) is %La, not %La\n", name, from->name,
                number_load(from, inputs, i), number_load(to, results, i),
                number_load(to, expected, i));
    return i == OPERAND_COUNT;
}

int main(void) {
    bool passed = true;
    unsigned count = 0;
    for (unsigned from = 0; from < NUMBER_TYPE_COUNT; from++) {
        fill_operand(&number_types[from], inputs, 0);
        for (unsigned to = 0; to < NUMBER_TYPE_COUNT; to++) {
            struct conversion conversion = {&number_types[from], &number_types[to], modes, false};
            /* Between integers the rounding mode does nothing, so one of them will do. */
            size_t mode_count =
                conversion.from->is_real || conversion.to->is_real ? COUNT_OF(modes) : 1;
            for (size_t i = 0; i < mode_count * (conversion.to->is_real ? 1 : 2); i++) {
                conversion.mode = &modes[(i + to) % COUNT_OF(modes)];
                conversion.saturates = i >= mode_count;
                passed &= check(&conversion, 1U << count++ % 3);
            }
        }
    }
    return !passed;
}
