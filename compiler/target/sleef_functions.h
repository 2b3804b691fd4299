/* For each row of math.def: register_<opcode>_<type> on one register, and pack_<opcode>_<type>.
 *
 * These are SLEEF's deterministic variants, where a lane's result does not depend on its
 * neighbours: "finz" on instruction sets with FMA, and "cinz" without. */
#ifndef MANYCL_COMPILER_TARGET_SLEEF_FUNCTIONS_H
#define MANYCL_COMPILER_TARGET_SLEEF_FUNCTIONS_H

#include <sleef.h>

#if defined(PACK_AVX512)
#define HAS_FUSED_MULTIPLY_ADD true
#define SLEEF_f32(function, accuracy) Sleef_finz_##function##f16_##accuracy##avx512f
#define SLEEF_f64(function, accuracy) Sleef_finz_##function##d8_##accuracy##avx512f
#elif defined(PACK_AVX2)
#define HAS_FUSED_MULTIPLY_ADD true
#define SLEEF_f32(function, accuracy) Sleef_finz_##function##f8_##accuracy##avx2
#define SLEEF_f64(function, accuracy) Sleef_finz_##function##d4_##accuracy##avx2
#elif defined(PACK_NEON)
#define HAS_FUSED_MULTIPLY_ADD true
#define SLEEF_f32(function, accuracy) Sleef_finz_##function##f4_##accuracy##advsimd
#define SLEEF_f64(function, accuracy) Sleef_finz_##function##d2_##accuracy##advsimd
#elif defined(__SSE2__)
#define HAS_FUSED_MULTIPLY_ADD false
#define SLEEF_f32(function, accuracy) Sleef_cinz_##function##f4_##accuracy##sse2
#define SLEEF_f64(function, accuracy) Sleef_cinz_##function##d2_##accuracy##sse2
#else
#define HAS_FUSED_MULTIPLY_ADD false
#define SLEEF_IS_SCALAR
#define SLEEF_f32(function, accuracy) Sleef_cinz_##function##f1_##accuracy##purec
#define SLEEF_f64(function, accuracy) Sleef_cinz_##function##d1_##accuracy##purec
#endif

#define OPERANDS_OF_TYPE_1(type) (type a)
#define OPERANDS_OF_TYPE_2(type) (type a, type b)
#define OPERANDS_1(part) (a part)
#define OPERANDS_2(part) (a part, b part)

#ifdef SLEEF_IS_SCALAR
#define ON_REGISTER(name, count, type, function)                                                   \
    static type register_##name OPERANDS_OF_TYPE_##count(type) {                                   \
        for (size_t i = 0; i < sizeof a / sizeof a[0]; i++)                                        \
            a[i] = function OPERANDS_##count([i]);                                                 \
        return a;                                                                                  \
    }
#else
#define ON_REGISTER(name, count, type, function)                                                   \
    static type register_##name OPERANDS_OF_TYPE_##count(type) {                                   \
        return function OPERANDS_##count();                                                        \
    }
#endif

#define MATH(opcode, function, count, accuracy)                                                    \
    ON_REGISTER(opcode##_f32, count, pack_f32, SLEEF_f32(function, accuracy))                      \
    ON_REGISTER(opcode##_f64, count, half_f64, SLEEF_f64(function, accuracy))                      \
    PACK_FUNCTION pack_f32 pack_##opcode##_f32 OPERANDS_OF_TYPE_##count(pack_f32) {                \
        return register_##opcode##_f32 OPERANDS_##count();                                         \
    }                                                                                              \
    PACK_FUNCTION pack_f64 pack_##opcode##_f64 OPERANDS_OF_TYPE_##count(pack_f64) {                \
        return (pack_f64){register_##opcode##_f64 OPERANDS_##count(.low),                          \
                          register_##opcode##_f64 OPERANDS_##count(.high)};                        \
    }
#include "compiler/ir/math.def"
#undef MATH

#endif
