/* The scalar types of OpenCL C as test data: reading, writing, measuring and making them up. */
#ifndef MANYCL_TESTS_KERNELS_HARNESS_NUMBERS_H
#define MANYCL_TESTS_KERNELS_HARNESS_NUMBERS_H

#include "common/basics.h"

struct number_type {
    const char *name;
    unsigned size;
    bool is_signed, is_real;
};

enum { CHAR, UCHAR, SHORT, USHORT, INT, UINT, LONG, ULONG, FLOAT, DOUBLE, NUMBER_TYPE_COUNT };
enum { INTEGER_TYPE_COUNT = FLOAT };

extern const struct number_type number_types[NUMBER_TYPE_COUNT];

/* A long double holds every value of every type. Storing an integer wraps it. */
long double number_load(const struct number_type *type, const void *array, size_t index);
void number_store(const struct number_type *type, void *array, size_t index, long double value);
void number_store_bits(const struct number_type *type, void *array, size_t index, uint64_t bits);

/* Equal bits, or both NaN. */
bool numbers_are_identical(const struct number_type *type, const void *a, const void *b,
                           size_t index);

/* How far `actual` is from `exact`, in units of the type's last place there. It is infinite if
 * just one is a NaN, or if they are zeros of different signs. */
long double number_error(const struct number_type *type, long double actual, long double exact);

/* A seeded generator (SplitMix64), the same on every machine. */
struct random {
    uint64_t state;
};

uint64_t random_bits(struct random *random);
unsigned random_below(struct random *random, unsigned limit);

/* Fills an array with values of moderate size, and now and then an extreme one. */
void random_fill(struct random *random, const struct number_type *type, void *array, size_t count);

#endif
