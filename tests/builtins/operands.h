/* Operands for the tests that compare a kernel with a reference: every pair of some awkward
 * values, and then random ones. */
#ifndef MANYCL_TESTS_BUILTINS_OPERANDS_H
#define MANYCL_TESTS_BUILTINS_OPERANDS_H

#include "tests/kernels/harness/device.h"
#include "tests/kernels/harness/numbers.h"

#include <float.h>
#include <math.h>

enum { OPERAND_COUNT = 16384, OPERAND_BYTES = OPERAND_COUNT * 8 };

/* `position` says which operand of the function this is. */
static inline void fill_operand(const struct number_type *type, void *array, unsigned position) {
    static const long double reals[] = {0,
                                        0.25,
                                        0.5,
                                        0.5 - 0x1p-25,
                                        0.5 - 0x1p-54,
                                        1,
                                        1 - 0x1p-24,
                                        1 + 0x1p-23,
                                        1.5,
                                        2,
                                        2.5,
                                        3,
                                        34.5,
                                        89,
                                        127.5,
                                        255.5,
                                        709.782712,
                                        710,
                                        65504,
                                        65520,
                                        0x1p23 + 1,
                                        0x1p31,
                                        0x1p32,
                                        0x1p52 + 1,
                                        0x1p63,
                                        0x1p64,
                                        0x1p-149,
                                        FLT_MIN,
                                        FLT_MAX,
                                        0x1p-1074,
                                        DBL_MIN,
                                        DBL_MAX,
                                        INFINITY,
                                        0x1p-25,
                                        NAN};
    static const long double integers[] = {
        0,       1,         2,          3,          7,          8,           9,           15,
        16,      127,       128,        255,        256,        0x7fff,      0x8000,      0xffff,
        0x10000, 0x1000001, 0x7fffffff, 0x80000000, 0xffffffff, 0x1p53L + 1, 0x1p63L - 1, 0x1p63L};
    const long double *awkward = type->is_real ? reals : integers;
    size_t count = 2 * (type->is_real ? COUNT_OF(reals) : COUNT_OF(integers));
    size_t pairs = (size_t)2 * COUNT_OF(reals) * 2 * COUNT_OF(reals);
    struct random random = {position};
    random_fill(&random, type, array, OPERAND_COUNT);
    for (size_t i = 0; i < pairs && position < 2; i++) {
        size_t index = (position == 0 ? i : i / (2 * COUNT_OF(reals))) % count;
        number_store(type, array, i, index % 2 ? -awkward[index / 2] : awkward[index / 2]);
    }
    /* Random bits reach every exponent, and the fractions exercise every bit near 1. */
    for (size_t i = pairs; i + 1 < OPERAND_COUNT && type->is_real; i += 3) {
        number_store_bits(type, array, i, random_bits(&random));
        number_store(type, array, i + 1, ldexpl((int64_t)random_bits(&random), (int)(i % 8) - 64));
    }
}

#endif
