/* What AVX2 and AVX-512 share: operations that vector extensions lack or compile badly. Inline
 * assembly names an instruction in a way that GCC and Clang both accept, with no header. */
#if (defined(PACK_AVX2) || defined(PACK_AVX512)) && !defined(MANYCL_COMPILER_LANES_PACK_X86_H)
#define MANYCL_COMPILER_LANES_PACK_X86_H

#define INSTRUCTION(type, text, ...)                                                               \
    __extension__({                                                                                \
        type result_;                                                                              \
        __asm__(text : "=v"(result_) : __VA_ARGS__);                                               \
        result_;                                                                                   \
    })
#define ASM_1(type, text, a) INSTRUCTION(type, text " %1, %0", "v"(a))
#define ASM_2(type, text, a, b) INSTRUCTION(type, text " %2, %1, %0", "v"(a), "v"(b))
#define ASM_1_F64(text, a)                                                                         \
    ((pack_f64){ASM_1(half_f64, text, (a).low), ASM_1(half_f64, text, (a).high)})
#define ASM_2_F64(text, a, b)                                                                      \
    ((pack_f64){ASM_2(half_f64, text, (a).low, (b).low), ASM_2(half_f64, text, (a).high, (b).high)})

#undef CONVERT_HALF
#define CONVERT_HALF(to, from, a) ASM_1(half_##to, CONVERT_##from##_TO_##to, a)
#define CONVERT_i32_TO_i64 "vpmovsxdq"
#define CONVERT_u32_TO_u64 "vpmovzxdq"
#define CONVERT_i32_TO_f64 "vcvtdq2pd"
#define CONVERT_f32_TO_f64 "vcvtps2pd"
#define CONVERT_f64_TO_f32 "vcvtpd2ps"
#define CONVERT_f64_TO_i32 "vcvttpd2dq"

/* Taking a register apart and putting one together have to be named, or they go through memory. */
#undef LOW
#undef HIGH
#undef JOIN
#ifdef PACK_AVX512
#define LOW(type, a) INSTRUCTION(half_##type, "vmovaps %t1, %0", "v"(a))
#define HIGH(type, a) INSTRUCTION(half_##type, "vextracti64x4 $1, %1, %0", "v"(a))
#define JOIN(low, high) INSTRUCTION(pack_u32, "vinserti64x4 $1, %2, %g1, %0", "v"(low), "v"(high))
#define CONVERT_u64_TO_u32 "vpmovqd"
#else
#define LOW(type, a) ((half_##type)__builtin_ia32_vextractf128_ps256((pack_f32)(a), 0))
#define HIGH(type, a) ((half_##type)__builtin_ia32_vextractf128_ps256((pack_f32)(a), 1))
#define JOIN(low, high) INSTRUCTION(pack_u32, "vinserti128 $1, %2, %t1, %0", "x"(low), "x"(high))
#undef LOW_WORDS
#define LOW_WORDS(low, high)                                                                       \
    ASM_1(pack_u32, "vpermq $0xd8,", ASM_2(pack_u32, "vshufps $0x88,", low, high))
#endif

#undef pack_minimum_u32
#undef pack_maximum_u32
#undef pack_minimum_unsigned_u32
#undef pack_maximum_unsigned_u32
#undef pack_minimum_f32
#undef pack_maximum_f32
#undef pack_minimum_f64
#undef pack_maximum_f64
#define pack_minimum_u32(a, b) ASM_2(pack_u32, "vpminsd", a, b)
#define pack_maximum_u32(a, b) ASM_2(pack_u32, "vpmaxsd", a, b)
#define pack_minimum_unsigned_u32(a, b) ASM_2(pack_u32, "vpminud", a, b)
#define pack_maximum_unsigned_u32(a, b) ASM_2(pack_u32, "vpmaxud", a, b)
#define pack_minimum_f32(a, b) ASM_2(pack_f32, "vminps", a, b)
#define pack_maximum_f32(a, b) ASM_2(pack_f32, "vmaxps", a, b)
#define pack_minimum_f64(a, b) ASM_2_F64("vminpd", a, b)
#define pack_maximum_f64(a, b) ASM_2_F64("vmaxpd", a, b)

#ifdef PACK_AVX512
#define ROUND "vrndscale"
#else
#define ROUND "vround"
#endif
#define pack_square_root_f32(a) ASM_1(pack_f32, "vsqrtps", a)
#define pack_nearest_f32(a) ASM_1(pack_f32, ROUND "ps $8,", a)
#define pack_floor_f32(a) ASM_1(pack_f32, ROUND "ps $9,", a)
#define pack_ceiling_f32(a) ASM_1(pack_f32, ROUND "ps $10,", a)
#define pack_truncate_f32(a) ASM_1(pack_f32, ROUND "ps $11,", a)
#define pack_square_root_f64(a) ASM_1_F64("vsqrtpd", a)
#define pack_nearest_f64(a) ASM_1_F64(ROUND "pd $8,", a)
#define pack_floor_f64(a) ASM_1_F64(ROUND "pd $9,", a)
#define pack_ceiling_f64(a) ASM_1_F64(ROUND "pd $10,", a)
#define pack_truncate_f64(a) ASM_1_F64(ROUND "pd $11,", a)

#define pack_fma_less_addend_f32(a, b, c) pack_fma_f32(a, b, -(c))
#define pack_fma_less_product_f32(a, b, c) pack_fma_f32(-(a), b, c)
#define pack_fma_less_addend_f64(a, b, c) pack_fma_f64(a, b, pack_negate_f64(c))
#define pack_fma_less_product_f64(a, b, c) pack_fma_f64(pack_negate_f64(a), b, c)

#undef pack_fetch_8
#undef pack_fetch_16
#define pack_fetch_8(address)                                                                      \
    INSTRUCTION(pack_u32, "vpmovzxbd %1, %0", "m"(*(const pack_u8_in_memory *)(address)))
#define pack_fetch_16(address)                                                                     \
    INSTRUCTION(pack_u32, "vpmovzxwd %1, %0", "m"(*(const pack_u16_in_memory *)(address)))

#define pack_multiply_high_u32(a, b) HIGH_PRODUCT("vpmuldq", a, b)
#define pack_multiply_high_unsigned_u32(a, b) HIGH_PRODUCT("vpmuludq", a, b)

/* The instruction gives INT_MIN for whatever does not fit. */
#define pack_signed_f32_to_u32(a) truncate_f32(a)
PACK_FUNCTION pack_u32 truncate_f32(pack_f32 a) {
    pack_u32 truncated = ASM_1(pack_u32, "vcvttps2dq", a);
    return (truncated ^ (pack_u32)(a >= 0x1p31F)) & (pack_u32)(a >= -__builtin_inff());
}

#define pack_unsigned_f32_to_u32(a) truncate_f32_unsigned(a)
PACK_FUNCTION pack_u32 truncate_f32_unsigned(pack_f32 a) {
    pack_f32 positive = pack_maximum_f32(a, pack_splat_f32(0));
    pack_u32 small = ASM_1(pack_u32, "vcvttps2dq", positive);
    pack_u32 excess = ASM_1(pack_u32, "vcvttps2dq", positive - 0x1p31F);
    return small | (excess & (pack_u32)((pack_i32)small >> 31)) | (pack_u32)(a >= 0x1p32F);
}

#define pack_signed_f64_to_u32(a) truncate_f64(a)
PACK_FUNCTION pack_u32 truncate_f64(pack_f64 a) {
    pack_f64 limited = pack_minimum_f64(pack_splat_f64(0x7fffffff), a);
    return NARROW(i32, f64, limited.low, limited.high) & pack_less_equal_f64(limited, limited);
}

#define pack_unsigned_u32_to_f64(a) widen_unsigned(a)
PACK_FUNCTION pack_f64 widen_unsigned(pack_u32 a) {
    pack_f64 biased = pack_signed_u32_to_f64(a ^ 0x80000000);
    return pack_add_f64(biased, pack_splat_f64(0x1p31));
}

/* A double holds the quotient of two 32-bit integers closely enough to truncate it exactly. */
#define pack_divide_u32(a, b) divide_signed(a, b)
PACK_FUNCTION pack_u32 divide_signed(pack_u32 a, pack_u32 b) {
    pack_f64 dividend = pack_signed_u32_to_f64(a);
    pack_f64 divisor = pack_signed_u32_to_f64(b - (pack_u32)(b == 0));
    return NARROW(i32, f64, dividend.low / divisor.low, dividend.high / divisor.high);
}

#define pack_divide_unsigned_u32(a, b) divide_unsigned(a, b)
PACK_FUNCTION pack_u32 divide_unsigned(pack_u32 a, pack_u32 b) {
    pack_f64 dividend = widen_unsigned(a), divisor = widen_unsigned(b);
    pack_u32 quotient = NARROW(i32, f64, dividend.low / divisor.low, dividend.high / divisor.high);
    return pack_select_u32((pack_flag)(b < 2), a, quotient);
}

/* From the exponent of a float, once no run of ones is left that could round it up. */
#define pack_leading_zeros_u32(a) leading_zeros(a)
PACK_FUNCTION pack_u32 leading_zeros(pack_u32 a) {
    pack_u32 exponent = (pack_u32)pack_signed_u32_to_f32(a & ~(a >> 8)) >> 23;
    pack_u32 zeros = pack_maximum_u32(158 - exponent, pack_splat_u32(0));
    return pack_minimum_u32(zeros, pack_splat_u32(32));
}

#endif
