#include "tests/kernels/harness/numbers.h"

#include <float.h>
#include <math.h>
#include <string.h>

_Static_assert(LDBL_MANT_DIG >= 64, "references are computed in long double");

const struct number_type number_types[NUMBER_TYPE_COUNT] = {
    {"char", 1, true, false},    {"uchar", 1, false, false}, {"short", 2, true, false},
    {"ushort", 2, false, false}, {"int", 4, true, false},    {"uint", 4, false, false},
    {"long", 8, true, false},    {"ulong", 8, false, false}, {"float", 4, true, true},
    {"double", 8, true, true},
};

/* The device is little-endian, so every member starts at the same byte. */
union number {
    uint64_t bits;
    float single;
    double real;
};

static union number load(const struct number_type *type, const void *array, size_t index) {
    union number number = {0};
    memcpy(&number, (const char *)array + index * type->size, type->size);
    return number;
}

long double number_load(const struct number_type *type, const void *array, size_t index) {
    union number number = load(type, array, index);
    unsigned unused = 64 - 8 * type->size;
    if (type->is_real)
        return type->size == sizeof(float) ? number.single : number.real;
    if (type->is_signed)
        return (long double)((int64_t)(number.bits << unused) >> unused);
    return (long double)number.bits;
}

void number_store_bits(const struct number_type *type, void *array, size_t index, uint64_t bits) {
    memcpy((char *)array + index * type->size, &bits, type->size);
}

void number_store(const struct number_type *type, void *array, size_t index, long double value) {
    union number number = {0};
    if (!type->is_real)
        number.bits = value < 0 ? 0 - (uint64_t)-value : (uint64_t)value;
    else if (type->size == sizeof(float))
        number.single = (float)value;
    else
        number.real = (double)value;
    number_store_bits(type, array, index, number.bits);
}

bool numbers_are_identical(const struct number_type *type, const void *a, const void *b,
                           size_t index) {
    return load(type, a, index).bits == load(type, b, index).bits ||
           (isnan(number_load(type, a, index)) && isnan(number_load(type, b, index)));
}

long double number_error(const struct number_type *type, long double actual, long double exact) {
    if (!type->is_real)
        return fabsl(actual - exact);
    if (isnan(actual) || isnan(exact))
        return isnan(actual) && isnan(exact) ? 0 : INFINITY;
    if (actual == exact)
        return !signbit(actual) == !signbit(exact) ? 0 : INFINITY;
    bool is_float = type->size == sizeof(float);
    /* Infinity counts as the power of two just beyond the largest finite value. */
    long double limit = ldexpl(1, is_float ? FLT_MAX_EXP : DBL_MAX_EXP);
    if (isinf(exact))
        return INFINITY;
    actual = fminl(fmaxl(actual, -limit), limit);
    exact = fminl(fmaxl(exact, -limit), limit);
    int exponent = ilogbl(fmaxl(fabsl(exact), is_float ? FLT_MIN : DBL_MIN));
    return ldexpl(fabsl(actual - exact), (is_float ? FLT_MANT_DIG : DBL_MANT_DIG) - 1 - exponent);
}

uint64_t random_bits(struct random *random) {
    uint64_t bits = random->state += 0x9e3779b97f4a7c15U;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111ebU;
    return bits ^ bits >> 31;
}

unsigned random_below(struct random *random, unsigned limit) {
    return (unsigned)(random_bits(random) % limit);
}

void random_fill(struct random *random, const struct number_type *type, void *array, size_t count) {
    for (size_t i = 0; i < count; i++) {
        unsigned kind = random_below(random, 16);
        uint64_t bits = random_bits(random), top_bit = (uint64_t)1 << (8 * type->size - 1);
        if (kind == 0)
            number_store_bits(type, array, i, (bits & 1 ? top_bit : 0) - (bits >> 1 & 1));
        else if (kind < (type->is_real ? 2 : 8))
            number_store_bits(type, array, i, bits);
        else if (type->is_real)
            number_store(type, array, i, (long double)(int16_t)bits / (kind % 2 ? 256 : 3000));
        else
            number_store(type, array, i, (long double)(bits % 41) - 10);
    }
}
