/* AVX2 and FMA: what pack_x86.h leaves. */
#if defined(PACK_AVX2) && !defined(MANYCL_COMPILER_LANES_PACK_AVX2_H)
#define MANYCL_COMPILER_LANES_PACK_AVX2_H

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

/* Built-ins here, so that the compiler may fold negations and loads into them. Clang has replaced
 * those of x86 with a general one. */
#ifdef __has_builtin
#if __has_builtin(__builtin_elementwise_fma)
#define pack_fma_f32(a, b, c) __builtin_elementwise_fma(a, b, c)
#define FMA_HALF(a, b, c) __builtin_elementwise_fma(a, b, c)
#endif
#endif
#ifndef FMA_HALF
#define pack_fma_f32(a, b, c) __builtin_ia32_vfmaddps256(a, b, c)
#define FMA_HALF(a, b, c) __builtin_ia32_vfmaddpd256(a, b, c)
#endif
#define pack_fma_f64(a, b, c)                                                                      \
    ((pack_f64){FMA_HALF((a).low, (b).low, (c).low), FMA_HALF((a).high, (b).high, (c).high)})

#define HIGH_PRODUCT(text, a, b)                                                                   \
    ASM_2(pack_u32, "vpblendd $0xaa,", ASM_2(half_u64, text, a, b) >> 32,                          \
          ASM_2(half_u64, text, (half_u64)(a) >> 32, (half_u64)(b) >> 32))

#undef pack_put_8
#define pack_put_8(address, a) put_low_bytes(address, a)

PACK_FUNCTION void put_low_bytes(char *address, pack_u32 a) {
    pack_u32 bytes = ASM_2(pack_u32, "vpshufb", a, pack_splat_u32(0x0c080400));
    half_u32 joined = ASM_2(half_u32, "vpunpckldq", LOW(u32, bytes), HIGH(u32, bytes));
    __builtin_memcpy(address, &joined, PACK_LANES);
}

/* Masked moves and gathers exist for 32 and 64 bits. A lane that is off cannot fault. */
#undef FETCH_SOME_32
#undef FETCH_SOME_64
#undef PUT_SOME_32
#undef PUT_SOME_64
#undef COLLECT_8
#undef COLLECT_32
#undef COLLECT_64
#define FETCH_SOME_32(address, mask)                                                               \
    ((pack_u32)__builtin_ia32_maskloadd256((const pack_i32 *)(address), (pack_i32)(mask)))
#define FETCH_SOME_64(address, mask) fetch_some_64(address, pack_signed_u32_to_u64(mask))
#define PUT_SOME_32(address, a, mask)                                                              \
    __builtin_ia32_maskstored256((pack_i32 *)(address), (pack_i32)(mask), (pack_i32)(a))
#define PUT_SOME_64(address, a, mask) put_some_64(address, a, pack_signed_u32_to_u64(mask))
#define COLLECT_8(base, offsets, mask) gather_8(base, offsets, mask)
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
