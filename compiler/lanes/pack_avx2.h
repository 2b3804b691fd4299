/* AVX2 and FMA: the operations that vector extensions lack or compile badly. Inline assembly names
 * an instruction in a way that GCC and Clang both accept, with no header. */
#if defined(PACK_AVX2) && !defined(MANYCL_COMPILER_LANES_PACK_AVX2_H)
#define MANYCL_COMPILER_LANES_PACK_AVX2_H

#define INSTRUCTION(type, text, ...)                                                               \
    __extension__({                                                                                \
        type result_;                                                                              \
        __asm__(text : "=x"(result_) : __VA_ARGS__);                                               \
        result_;                                                                                   \
    })
#define ASM_1(type, text, a) INSTRUCTION(type, text " %1, %0", "x"(a))
#define ASM_2(type, text, a, b) INSTRUCTION(type, text " %2, %1, %0", "x"(a), "x"(b))
#define ASM_1_F64(text, a)                                                                         \
    ((pack_f64){ASM_1(half_f64, text, (a).low), ASM_1(half_f64, text, (a).high)})
#define ASM_2_F64(text, a, b)                                                                      \
    ((pack_f64){ASM_2(half_f64, text, (a).low, (b).low), ASM_2(half_f64, text, (a).high, (b).high)})

#undef LOW
#undef HIGH
#undef JOIN
#undef LOW_WORDS
#undef CONVERT_HALF
#define LOW(type, a) ((half_##type)__builtin_ia32_vextractf128_ps256((pack_f32)(a), 0))
#define HIGH(type, a) ((half_##type)__builtin_ia32_vextractf128_ps256((pack_f32)(a), 1))
#define JOIN(low, high) INSTRUCTION(pack_u32, "vinserti128 $1, %2, %t1, %0", "x"(low), "x"(high))
#define LOW_WORDS(low, high)                                                                       \
    ASM_1(pack_u32, "vpermq $0xd8,", ASM_2(pack_u32, "vshufps $0x88,", low, high))
#define CONVERT_HALF(to, from, a) ASM_1(half_##to, CONVERT_##from##_TO_##to, a)
#define CONVERT_i32_TO_i64 "vpmovsxdq"
#define CONVERT_u32_TO_u64 "vpmovzxdq"
#define CONVERT_i32_TO_f64 "vcvtdq2pd"
#define CONVERT_f32_TO_f64 "vcvtps2pd"
#define CONVERT_f64_TO_f32 "vcvtpd2ps"
#define CONVERT_f64_TO_i32 "vcvttpd2dq"

#undef pack_bits
#undef pack_select_u32
#undef SELECT_64
#define pack_bits(mask) ((u32)__builtin_ia32_movmskps256((pack_f32)(mask)))
#define BLEND(type, mask, b, c)                                                                    \
    INSTRUCTION(type, "vblendvps %1, %2, %3, %0", "x"(mask), "x"(b), "x"(c))
#define pack_select_u32(a, b, c) BLEND(pack_u32, a, b, c)
#define SELECT_64(wide_mask, b, c) blend_halves(wide_mask, b, c)

PACK_FUNCTION pack_u64 blend_halves(pack_u64 mask, pack_u64 b, pack_u64 c) {
    return (pack_u64){BLEND(half_u64, mask.low, b.low, c.low),
                      BLEND(half_u64, mask.high, b.high, c.high)};
}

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

#define pack_square_root_f32(a) ASM_1(pack_f32, "vsqrtps", a)
#define pack_nearest_f32(a) ASM_1(pack_f32, "vroundps $8,", a)
#define pack_floor_f32(a) ASM_1(pack_f32, "vroundps $9,", a)
#define pack_ceiling_f32(a) ASM_1(pack_f32, "vroundps $10,", a)
#define pack_truncate_f32(a) ASM_1(pack_f32, "vroundps $11,", a)
#define pack_square_root_f64(a) ASM_1_F64("vsqrtpd", a)
#define pack_nearest_f64(a) ASM_1_F64("vroundpd $8,", a)
#define pack_floor_f64(a) ASM_1_F64("vroundpd $9,", a)
#define pack_ceiling_f64(a) ASM_1_F64("vroundpd $10,", a)
#define pack_truncate_f64(a) ASM_1_F64("vroundpd $11,", a)

/* Built-ins here, so that the compiler may fold negations and loads into them. */
#define pack_fma_f32(a, b, c) __builtin_ia32_vfmaddps256(a, b, c)
#define pack_fma_f64(a, b, c)                                                                      \
    ((pack_f64){__builtin_ia32_vfmaddpd256((a).low, (b).low, (c).low),                             \
                __builtin_ia32_vfmaddpd256((a).high, (b).high, (c).high)})

#define pack_fma_less_addend_f32(a, b, c) pack_fma_f32(a, b, -(c))
#define pack_fma_less_product_f32(a, b, c) pack_fma_f32(-(a), b, c)
#define pack_fma_less_addend_f64(a, b, c) pack_fma_f64(a, b, pack_negate_f64(c))
#define pack_fma_less_product_f64(a, b, c) pack_fma_f64(pack_negate_f64(a), b, c)

#define HIGH_PRODUCT(text, a, b)                                                                   \
    ASM_2(pack_u32, "vpblendd $0xaa,", ASM_2(half_u64, text, a, b) >> 32,                          \
          ASM_2(half_u64, text, (half_u64)(a) >> 32, (half_u64)(b) >> 32))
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

#undef pack_fetch_8
#undef pack_fetch_16
#undef pack_put_8
#define pack_fetch_8(address)                                                                      \
    INSTRUCTION(pack_u32, "vpmovzxbd %1, %0", "m"(*(const pack_u8_in_memory *)(address)))
#define pack_fetch_16(address)                                                                     \
    INSTRUCTION(pack_u32, "vpmovzxwd %1, %0", "m"(*(const pack_u16_in_memory *)(address)))
#define pack_put_8(address, a) put_low_bytes(address, a)

PACK_FUNCTION void put_low_bytes(char *address, pack_u32 a) {
    pack_u32 bytes = ASM_2(pack_u32, "vpshufb", a, pack_splat_u32(0x0c080400));
    half_u32 joined = ASM_2(half_u32, "vpunpckldq", LOW(u32, bytes), HIGH(u32, bytes));
    __builtin_memcpy(address, &joined, PACK_LANES);
}

/* Masked moves and gathers exist for 32 and 64 bits. A lane that is off cannot fault. */
#undef pack_fetch_some
#undef pack_put_some
#undef pack_collect
#define pack_fetch_some(bits, address, mask) FETCH_SOME_##bits(address, mask)
#define pack_put_some(bits, address, a, mask) PUT_SOME_##bits(address, a, mask)
#define pack_collect(bits, base, offsets, mask) COLLECT_##bits(base, offsets, mask)

#define FETCH_SOME_8(address, mask) gather_8(address, pack_numbers, mask)
#define FETCH_SOME_16(address, mask) collect_16(address, pack_numbers * 2, pack_bits(mask))
#define FETCH_SOME_32(address, mask)                                                               \
    ((pack_u32)__builtin_ia32_maskloadd256((const pack_i32 *)(address), (pack_i32)(mask)))
#define FETCH_SOME_64(address, mask) fetch_some_64(address, pack_signed_u32_to_u64(mask))
#define PUT_SOME_8(address, a, mask) spread_8(address, pack_numbers, a, pack_bits(mask))
#define PUT_SOME_16(address, a, mask) spread_16(address, pack_numbers * 2, a, pack_bits(mask))
#define PUT_SOME_32(address, a, mask)                                                              \
    __builtin_ia32_maskstored256((pack_i32 *)(address), (pack_i32)(mask), (pack_i32)(a))
#define PUT_SOME_64(address, a, mask) put_some_64(address, a, pack_signed_u32_to_u64(mask))
#define COLLECT_8(base, offsets, mask) gather_8(base, offsets, mask)
#define COLLECT_16(base, offsets, mask) collect_16(base, offsets, pack_bits(mask))
#define COLLECT_32(base, offsets, mask) gather_32(base, offsets, mask)
#define COLLECT_64(base, offsets, mask) gather_64(base, offsets, pack_signed_u32_to_u64(mask))

PACK_FUNCTION pack_u64 fetch_some_64(const char *address, pack_u64 mask) {
    return (pack_u64){(half_u64)FETCH_SOME_32(address, mask.low),
                      (half_u64)FETCH_SOME_32(address + sizeof mask.low, mask.high)};
}

PACK_FUNCTION void put_some_64(char *address, pack_u64 a, pack_u64 mask) {
    PUT_SOME_32(address, a.low, mask.low);
    PUT_SOME_32(address + sizeof mask.low, a.high, mask.high);
}

#ifdef __clang__
#define GATHER_32 __builtin_ia32_gatherd_d256
#define GATHER_64 __builtin_ia32_gatherd_q256
#else
#define GATHER_32 __builtin_ia32_gathersiv8si
#define GATHER_64 __builtin_ia32_gathersiv4di
#endif

PACK_FUNCTION pack_u32 gather_32(const void *base, pack_u32 offsets, pack_flag mask) {
    return (pack_u32)GATHER_32((pack_i32){0}, base, (pack_i32)offsets, (pack_i32)mask, 1);
}

/* The aligned word around a byte is on the same page, so reading it cannot fault. */
PACK_FUNCTION pack_u32 gather_8(const char *base, pack_u32 offsets, pack_flag mask) {
    u32 skew = (u64)base & 3;
    offsets += skew;
    return gather_32(base - skew, offsets & ~3U, mask) >> (offsets << 3 & 31) & 0xff;
}

PACK_FUNCTION pack_u64 gather_64(const void *base, pack_u32 offsets, pack_u64 mask) {
    half_i64 none = {0};
    return (pack_u64){(half_u64)GATHER_64(none, base, LOW(i32, offsets), (half_i64)mask.low, 1),
                      (half_u64)GATHER_64(none, base, HIGH(i32, offsets), (half_i64)mask.high, 1)};
}

#endif
