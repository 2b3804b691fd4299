/* The types and helpers that the expressions in forms.def use.
 * This file is also pasted into code for the system compiler, so it includes nothing. */
#ifndef MANYCL_COMPILER_IR_SCALAR_H
#define MANYCL_COMPILER_IR_SCALAR_H

typedef int i32;
typedef unsigned u32;
typedef long long i64;
typedef unsigned long long u64;
typedef float f32;
typedef double f64;
typedef unsigned flag; /* 0 or 1 */

#define SCALAR_FUNCTION static inline __attribute__((always_inline, unused))

#define SCALAR_REINTERPRET(name, to, from)                                                         \
    SCALAR_FUNCTION to name(from a) {                                                              \
        to result;                                                                                 \
        __builtin_memcpy(&result, &a, sizeof result);                                              \
        return result;                                                                             \
    }
SCALAR_REINTERPRET(f32_from_bits, f32, u32)
SCALAR_REINTERPRET(f64_from_bits, f64, u64)
SCALAR_REINTERPRET(f32_to_bits, u32, f32)
SCALAR_REINTERPRET(f64_to_bits, u64, f64)

/* `limit` is the first value too large for the integer type. */
#define SCALAR_SATURATE(to, from, lowest, highest, limit)                                          \
    SCALAR_FUNCTION to to##_from_##from(from a) {                                                  \
        if (a > (from)(lowest))                                                                    \
            return a < (from)(limit) ? (to)a : (highest);                                          \
        return __builtin_isnan(a) ? 0 : (lowest);                                                  \
    }
#define SCALAR_SATURATE_FROM(from)                                                                 \
    SCALAR_SATURATE(i32, from, -0x7fffffff - 1, 0x7fffffff, 0x1p31)                                \
    SCALAR_SATURATE(u32, from, 0U, ~0U, 0x1p32)                                                    \
    SCALAR_SATURATE(i64, from, -0x7fffffffffffffffLL - 1, 0x7fffffffffffffffLL, 0x1p63)            \
    SCALAR_SATURATE(u64, from, 0ULL, ~0ULL, 0x1p64)
SCALAR_SATURATE_FROM(f32)
SCALAR_SATURATE_FROM(f64)

#ifdef __SIZEOF_INT128__
SCALAR_FUNCTION u64 high_product_unsigned(u64 a, u64 b) {
    return (u64)(__extension__(unsigned __int128) a * b >> 64);
}
#else
SCALAR_FUNCTION u64 high_product_unsigned(u64 a, u64 b) {
    u64 middle = (a >> 32) * (u32)b + ((u64)(u32)a * (u32)b >> 32);
    return (a >> 32) * (b >> 32) + (middle >> 32) + (((b >> 32) * (u32)a + (u32)middle) >> 32);
}
#endif

SCALAR_FUNCTION u64 high_product_signed(u64 a, u64 b) {
    return high_product_unsigned(a, b) - ((i64)a < 0 ? b : 0) - ((i64)b < 0 ? a : 0);
}

#endif
