/* AVX-512 F, DQ, BW and VL: what pack_x86.h leaves. Flags stay whole lanes, as elsewhere, and
 * become mask registers only for memory. */
#if defined(PACK_AVX512) && !defined(MANYCL_COMPILER_LANES_PACK_AVX512_H)
#define MANYCL_COMPILER_LANES_PACK_AVX512_H

#undef pack_bits
#define pack_bits(mask) ((u32)__builtin_ia32_cvtd2mask512((pack_i32)(mask)))

enum { CURRENT_ROUNDING = 4 };
#define FMA_HALF(a, b, c) __builtin_ia32_vfmaddpd512_mask(a, b, c, 0xff, CURRENT_ROUNDING)
#define pack_fma_f32(a, b, c) __builtin_ia32_vfmaddps512_mask(a, b, c, 0xffff, CURRENT_ROUNDING)
#define pack_fma_f64(a, b, c)                                                                      \
    ((pack_f64){FMA_HALF((a).low, (b).low, (c).low), FMA_HALF((a).high, (b).high, (c).high)})

#define HIGH_PRODUCT(text, a, b)                                                                   \
    ((pack_u32)(ASM_2(half_u64, text, a, b) >> 32 |                                                \
                ASM_2(half_u64, text, (half_u64)(a) >> 32, (half_u64)(b) >> 32) >> 32 << 32))

/* Other sizes keep the lane-by-lane versions. */
#undef FETCH_SOME_32
#undef PUT_SOME_32
#undef COLLECT_32
#define FETCH_SOME_32(address, mask)                                                               \
    ((pack_u32)__builtin_ia32_loaddqusi512_mask((const i32 *)(address), (pack_i32){0},             \
                                                (u16)pack_bits(mask)))
#define PUT_SOME_32(address, a, mask)                                                              \
    __builtin_ia32_storedqusi512_mask((i32 *)(address), (pack_i32)(a), (u16)pack_bits(mask))
#define COLLECT_32(base, offsets, mask)                                                            \
    ((pack_u32)__builtin_ia32_gathersiv16si((pack_i32){0}, base, (pack_i32)(offsets),              \
                                            (u16)pack_bits(mask), 1))

#endif
