/* AArch64 Advanced SIMD: the operations that vector extensions lack. */
#if defined(PACK_NEON) && !defined(MANYCL_COMPILER_LANES_PACK_NEON_H)
#define MANYCL_COMPILER_LANES_PACK_NEON_H

#define INSTRUCTION(type, text, ...)                                                               \
    __extension__({                                                                                \
        type result_;                                                                              \
        __asm__(text : "=w"(result_) : __VA_ARGS__);                                               \
        result_;                                                                                   \
    })
#define ASM_1(type, text, a) INSTRUCTION(type, text " %0.4s, %1.4s", "w"(a))
#define ASM_2(type, text, a, b) INSTRUCTION(type, text " %0.4s, %1.4s, %2.4s", "w"(a), "w"(b))
#define ASM_1_64(type, text, a)                                                                    \
    ((pack_##type){INSTRUCTION(half_##type, text " %0.2d, %1.2d", "w"((a).low)),                   \
                   INSTRUCTION(half_##type, text " %0.2d, %1.2d", "w"((a).high))})

#define pack_square_root_f32(a) ASM_1(pack_f32, "fsqrt", a)
#define pack_nearest_f32(a) ASM_1(pack_f32, "frintn", a)
#define pack_floor_f32(a) ASM_1(pack_f32, "frintm", a)
#define pack_ceiling_f32(a) ASM_1(pack_f32, "frintp", a)
#define pack_truncate_f32(a) ASM_1(pack_f32, "frintz", a)
#define pack_square_root_f64(a) ASM_1_64(f64, "fsqrt", a)
#define pack_nearest_f64(a) ASM_1_64(f64, "frintn", a)
#define pack_floor_f64(a) ASM_1_64(f64, "frintm", a)
#define pack_ceiling_f64(a) ASM_1_64(f64, "frintp", a)
#define pack_truncate_f64(a) ASM_1_64(f64, "frintz", a)
#define pack_leading_zeros_u32(a) ASM_1(pack_u32, "clz", a)

/* These saturate and turn NaN into 0, just as the IR asks. */
#define pack_signed_f32_to_u32(a) ASM_1(pack_u32, "fcvtzs", a)
#define pack_unsigned_f32_to_u32(a) ASM_1(pack_u32, "fcvtzu", a)
#define pack_signed_f64_to_u64(a) ASM_1_64(u64, "fcvtzs", a)
#define pack_unsigned_f64_to_u64(a) ASM_1_64(u64, "fcvtzu", a)

#define FUSED(type, text, a, b, c) INSTRUCTION(type, text, "w"(a), "w"(b), "0"(c))
#define FUSED_F32(text, a, b, c) FUSED(pack_f32, text " %0.4s, %1.4s, %2.4s", a, b, c)
#define FUSED_F64(text, a, b, c)                                                                   \
    ((pack_f64){FUSED(half_f64, text " %0.2d, %1.2d, %2.2d", (a).low, (b).low, (c).low),           \
                FUSED(half_f64, text " %0.2d, %1.2d, %2.2d", (a).high, (b).high, (c).high)})
#define pack_fma_f32(a, b, c) FUSED_F32("fmla", a, b, c)
#define pack_fma_f64(a, b, c) FUSED_F64("fmla", a, b, c)
#define pack_fma_less_product_f32(a, b, c) FUSED_F32("fmls", a, b, c)
#define pack_fma_less_product_f64(a, b, c) FUSED_F64("fmls", a, b, c)
#define pack_fma_less_addend_f32(a, b, c) pack_fma_f32(a, b, -(c))
#define pack_fma_less_addend_f64(a, b, c) pack_fma_f64(a, b, pack_negate_f64(c))

#endif
