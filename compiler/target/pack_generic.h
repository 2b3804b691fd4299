/* The operations that vector extensions express well on any instruction set. They are macros so
 * that unused ones cost nothing to compile. An instruction set's own file may redefine them. */
#ifndef MANYCL_COMPILER_TARGET_PACK_GENERIC_H
#define MANYCL_COMPILER_TARGET_PACK_GENERIC_H

/* Between a pack of 32-bit lanes and the two halves of a pack of 64-bit ones. */
typedef union {
    pack_u32 whole;
    half_u32 halves[2];
} pack_halves;

#define LOW(type, a) ((half_##type)(pack_halves){(pack_u32)(a)}.halves[0])
#define HIGH(type, a) ((half_##type)(pack_halves){(pack_u32)(a)}.halves[1])
#define JOIN(low, high) ((pack_halves){.halves = {(half_u32)(low), (half_u32)(high)}}.whole)
#define CONVERT_LANES(to, from, a) __builtin_convertvector((from)(a), to)
#define CONVERT_HALF(to, from, a) CONVERT_LANES(half_##to, half_##from, a)
#define WIDEN(type, to, from, a)                                                                   \
    ((pack_##type){(half_##type)CONVERT_HALF(to, from, LOW(from, a)),                              \
                   (half_##type)CONVERT_HALF(to, from, HIGH(from, a))})
#define NARROW(to, from, low, high) JOIN(CONVERT_HALF(to, from, low), CONVERT_HALF(to, from, high))
#define LOW_WORDS(low, high) NARROW(u32, u64, low, high)

/* `operation` on the registers of a pack, as lanes of `as`. */
#define INFIX_32(as, a, operation, b) ((pack_##as)(a)operation(pack_##as)(b))
#define INFIX_HALF(as, a, operation, b) ((half_##as)(a)operation(half_##as)(b))
#define INFIX_64(type, as, a, operation, b)                                                        \
    ((pack_##type){(half_##type)INFIX_HALF(as, (a).low, operation, (b).low),                       \
                   (half_##type)INFIX_HALF(as, (a).high, operation, (b).high)})
#define COMPARE_32(as, a, operation, b) ((pack_flag)INFIX_32(as, a, operation, b))
#define COMPARE_64(as, a, operation, b)                                                            \
    LOW_WORDS(INFIX_HALF(as, (a).low, operation, (b).low),                                         \
              INFIX_HALF(as, (a).high, operation, (b).high))
#define CAST_64(type, a)                                                                           \
    __extension__({                                                                                \
        __auto_type source_ = (a);                                                                 \
        (pack_##type){(half_##type)source_.low, (half_##type)source_.high};                        \
    })
#define ON_HALVES_1(function, a) ((pack_f64){function((a).low), function((a).high)})
#define ON_HALVES_2(function, a, b)                                                                \
    ((pack_f64){function((a).low, (b).low), function((a).high, (b).high)})

/* Flags, and bits. */
#define pack_and_flag(a, b) ((a) & (b))
#define pack_or_flag(a, b) ((a) | (b))
#define pack_xor_flag(a, b) ((a) ^ (b))
#define pack_and_not_flag(a, b) ((a) & ~(b))
#define pack_not_flag(a) (~(a))
#define pack_and_u32(a, b) ((a) & (b))
#define pack_or_u32(a, b) ((a) | (b))
#define pack_xor_u32(a, b) ((a) ^ (b))
#define pack_and_not_u32(a, b) ((a) & ~(b))
#define pack_not_u32(a) (~(a))
#define pack_and_u64(a, b) INFIX_64(u64, u64, a, &, b)
#define pack_or_u64(a, b) INFIX_64(u64, u64, a, |, b)
#define pack_xor_u64(a, b) INFIX_64(u64, u64, a, ^, b)
#define pack_and_not_u64(a, b) INFIX_64(u64, u64, a, &~, b)
#define pack_not_u64(a) pack_xor_u64(a, pack_splat_u64(~0ULL))

#define pack_select_u32(a, b, c) (((a) & (b)) | (~(a) & (c)))
#define pack_select_flag(a, b, c) pack_select_u32(a, b, c)
#define pack_select_f32(a, b, c) ((pack_f32)pack_select_u32(a, (pack_u32)(b), (pack_u32)(c)))
#define pack_select_u64(a, b, c) SELECT_64(pack_signed_u32_to_u64(a), b, c)
#define pack_select_f64(a, b, c)                                                                   \
    pack_reinterpret_u64_to_f64(pack_select_u64(a, CAST_64(u64, b), CAST_64(u64, c)))
#define SELECT_64(wide_mask, b, c) select_by_wide_mask(wide_mask, b, c)

PACK_FUNCTION pack_u64 select_by_wide_mask(pack_u64 mask, pack_u64 b, pack_u64 c) {
    return (pack_u64){(mask.low & b.low) | (~mask.low & c.low),
                      (mask.high & b.high) | (~mask.high & c.high)};
}

/* Arithmetic. */
#define pack_add_u32(a, b) ((a) + (b))
#define pack_subtract_u32(a, b) ((a) - (b))
#define pack_multiply_u32(a, b) ((a) * (b))
#define pack_add_f32(a, b) ((a) + (b))
#define pack_subtract_f32(a, b) ((a) - (b))
#define pack_multiply_f32(a, b) ((a) * (b))
#define pack_divide_f32(a, b) ((a) / (b))
#define pack_add_u64(a, b) INFIX_64(u64, u64, a, +, b)
#define pack_subtract_u64(a, b) INFIX_64(u64, u64, a, -, b)
#define pack_multiply_u64(a, b) INFIX_64(u64, u64, a, *, b)
#define pack_add_f64(a, b) INFIX_64(f64, f64, a, +, b)
#define pack_subtract_f64(a, b) INFIX_64(f64, f64, a, -, b)
#define pack_multiply_f64(a, b) INFIX_64(f64, f64, a, *, b)
#define pack_divide_f64(a, b) INFIX_64(f64, f64, a, /, b)
#define pack_negate_u32(a) (0 - (a))
#define pack_negate_f32(a) (-(a))
#define pack_negate_u64(a) pack_subtract_u64(pack_splat_u64(0), a)
#define pack_negate_f64(a) ((pack_f64){-(a).low, -(a).high})
#define pack_absolute_u32(a) pack_maximum_u32(a, 0 - (a))
#define pack_absolute_f32(a) ((pack_f32)((pack_u32)(a)&0x7fffffff))
#define pack_absolute_u64(a) pack_maximum_u64(a, pack_negate_u64(a))
#define pack_absolute_f64(a) INFIX_64(f64, u64, a, &~, pack_splat_u64(1ULL << 63))

/* Comparisons. */
#define pack_equal_u32(a, b) COMPARE_32(i32, a, ==, b)
#define pack_not_equal_u32(a, b) COMPARE_32(i32, a, !=, b)
#define pack_less_u32(a, b) COMPARE_32(i32, a, <, b)
#define pack_less_equal_u32(a, b) COMPARE_32(i32, a, <=, b)
#define pack_less_unsigned_u32(a, b) COMPARE_32(u32, a, <, b)
#define pack_less_equal_unsigned_u32(a, b) COMPARE_32(u32, a, <=, b)
#define pack_equal_f32(a, b) COMPARE_32(f32, a, ==, b)
#define pack_not_equal_f32(a, b) COMPARE_32(f32, a, !=, b)
#define pack_less_f32(a, b) COMPARE_32(f32, a, <, b)
#define pack_less_equal_f32(a, b) COMPARE_32(f32, a, <=, b)
#define pack_equal_u64(a, b) COMPARE_64(i64, a, ==, b)
#define pack_not_equal_u64(a, b) COMPARE_64(i64, a, !=, b)
#define pack_less_u64(a, b) COMPARE_64(i64, a, <, b)
#define pack_less_equal_u64(a, b) COMPARE_64(i64, a, <=, b)
#define pack_less_unsigned_u64(a, b) COMPARE_64(u64, a, <, b)
#define pack_less_equal_unsigned_u64(a, b) COMPARE_64(u64, a, <=, b)
#define pack_equal_f64(a, b) COMPARE_64(f64, a, ==, b)
#define pack_not_equal_f64(a, b) COMPARE_64(f64, a, !=, b)
#define pack_less_f64(a, b) COMPARE_64(f64, a, <, b)
#define pack_less_equal_f64(a, b) COMPARE_64(f64, a, <=, b)

#define CHOOSE_32(type, as, a, operation, b)                                                       \
    pack_select_##type(COMPARE_32(as, a, operation, b), a, b)
#define CHOOSE_64(type, as, a, operation, b)                                                       \
    CAST_64(type, SELECT_64(INFIX_64(u64, as, a, operation, b), CAST_64(u64, a), CAST_64(u64, b)))
#define pack_minimum_u32(a, b) CHOOSE_32(u32, i32, a, <, b)
#define pack_maximum_u32(a, b) CHOOSE_32(u32, i32, a, >, b)
#define pack_minimum_unsigned_u32(a, b) CHOOSE_32(u32, u32, a, <, b)
#define pack_maximum_unsigned_u32(a, b) CHOOSE_32(u32, u32, a, >, b)
#define pack_minimum_f32(a, b) CHOOSE_32(f32, f32, a, <, b)
#define pack_maximum_f32(a, b) CHOOSE_32(f32, f32, a, >, b)
#define pack_minimum_u64(a, b) CHOOSE_64(u64, i64, a, <, b)
#define pack_maximum_u64(a, b) CHOOSE_64(u64, i64, a, >, b)
#define pack_minimum_unsigned_u64(a, b) CHOOSE_64(u64, u64, a, <, b)
#define pack_maximum_unsigned_u64(a, b) CHOOSE_64(u64, u64, a, >, b)
#define pack_minimum_f64(a, b) CHOOSE_64(f64, f64, a, <, b)
#define pack_maximum_f64(a, b) CHOOSE_64(f64, f64, a, >, b)

/* Shifts. */
#define SHIFT_64(as, a, operation, b)                                                              \
    INFIX_64(u64, as, a, operation, pack_and_u64(b, pack_splat_u64(63)))
#define pack_shift_left_u32(a, b) ((a) << ((b)&31))
#define pack_shift_right_u32(a, b) ((pack_u32)INFIX_32(i32, a, >>, (b)&31))
#define pack_shift_right_unsigned_u32(a, b) ((a) >> ((b)&31))
#define pack_rotate_left_u32(a, b) ((a) << ((b)&31) | (a) >> ((0 - (b)) & 31))
#define pack_shift_left_u64(a, b) SHIFT_64(u64, a, <<, b)
#define pack_shift_right_u64(a, b) SHIFT_64(i64, a, >>, b)
#define pack_shift_right_unsigned_u64(a, b) SHIFT_64(u64, a, >>, b)
#define pack_rotate_left_u64(a, b)                                                                 \
    pack_or_u64(SHIFT_64(u64, a, <<, b), SHIFT_64(u64, a, >>, pack_negate_u64(b)))
#define pack_sign_extend_8_u32(a) ((pack_u32)((pack_i32)((a) << 24) >> 24))
#define pack_sign_extend_16_u32(a) ((pack_u32)((pack_i32)((a) << 16) >> 16))

/* Conversions. */
#define pack_reinterpret_u32_to_f32(a) ((pack_f32)(a))
#define pack_reinterpret_f32_to_u32(a) ((pack_u32)(a))
#define pack_reinterpret_u64_to_f64(a) CAST_64(f64, a)
#define pack_reinterpret_f64_to_u64(a) CAST_64(u64, a)
#define pack_signed_u32_to_u64(a) WIDEN(u64, i64, i32, a)
#define pack_unsigned_u32_to_u64(a) WIDEN(u64, u64, u32, a)
#define pack_signed_u64_to_u32(a) LOW_WORDS((a).low, (a).high)
#define pack_signed_u32_to_f32(a) CONVERT_LANES(pack_f32, pack_i32, a)
#define pack_unsigned_u32_to_f32(a) CONVERT_LANES(pack_f32, pack_u32, a)
#define pack_signed_u32_to_f64(a) WIDEN(f64, f64, i32, a)
#define pack_signed_f32_to_f64(a) WIDEN(f64, f64, f32, a)
#define pack_signed_f64_to_f32(a) ((pack_f32)NARROW(f32, f64, (a).low, (a).high))
#define pack_count_ones_u32(a) count_ones_by_halving(a)

PACK_FUNCTION pack_u32 count_ones_by_halving(pack_u32 a) {
    a -= a >> 1 & 0x55555555;
    a = (a & 0x33333333) + (a >> 2 & 0x33333333);
    return ((a + (a >> 4)) & 0x0f0f0f0f) * 0x01010101 >> 24;
}

/* From the exponent of the lowest bit that is set. */
#define pack_trailing_zeros_u32(a)                                                                 \
    pack_minimum_unsigned_u32(lowest_exponent(a) - 127, pack_splat_u32(32))

PACK_FUNCTION pack_u32 lowest_exponent(pack_u32 a) {
    return (pack_u32)pack_signed_u32_to_f32(a & (0 - a)) << 1 >> 24;
}

/* One bit for each lane. */
#define pack_bits(mask) bits_by_lane(mask)

PACK_FUNCTION u32 bits_by_lane(pack_flag mask) {
    pack_u32 weighted = mask & pack_splat_u32(1) << pack_numbers;
    u32 bits = 0;
    for (int i = 0; i < PACK_LANES; i++)
        bits |= weighted[i];
    return bits;
}

/* Contiguous lanes of each size in memory. */
#define pack_fetch_8(address)                                                                      \
    CONVERT_LANES(pack_u32, pack_u8, *(const pack_u8_in_memory *)(address))
#define pack_fetch_16(address)                                                                     \
    CONVERT_LANES(pack_u32, pack_u16, *(const pack_u16_in_memory *)(address))
#define pack_fetch_32(address) pack_read_u32(address)
#define pack_fetch_64(address) pack_read_u64(address)
#define pack_put_8(address, a)                                                                     \
    (*(pack_u8_in_memory *)(address) = CONVERT_LANES(pack_u8, pack_u32, a))
#define pack_put_16(address, a)                                                                    \
    (*(pack_u16_in_memory *)(address) = CONVERT_LANES(pack_u16, pack_u32, a))
#define pack_put_32(address, a) pack_write_u32(address, a)
#define pack_put_64(address, a) pack_write_u64(address, a)

/* The same for only some lanes, and lanes at any offsets: by default one lane at a time, with the
 * functions of pack_memory.h. Not every instruction set has masked moves for every size. */
#define pack_fetch_some(bits, address, mask) FETCH_SOME_##bits(address, mask)
#define pack_put_some(bits, address, a, mask) PUT_SOME_##bits(address, a, mask)
#define pack_collect(bits, base, offsets, mask) COLLECT_##bits(base, offsets, mask)
#define FETCH_SOME_8(address, mask) COLLECT_8(address, pack_numbers, mask)
#define PUT_SOME_8(address, a, mask) spread_8(address, pack_numbers, a, pack_bits(mask))
#define COLLECT_8(base, offsets, mask) collect_8(base, offsets, pack_bits(mask))
#define FETCH_SOME_16(address, mask) COLLECT_16(address, pack_numbers * 2, mask)
#define PUT_SOME_16(address, a, mask) spread_16(address, pack_numbers * 2, a, pack_bits(mask))
#define COLLECT_16(base, offsets, mask) collect_16(base, offsets, pack_bits(mask))
#define FETCH_SOME_32(address, mask) COLLECT_32(address, pack_numbers * 4, mask)
#define PUT_SOME_32(address, a, mask) spread_32(address, pack_numbers * 4, a, pack_bits(mask))
#define COLLECT_32(base, offsets, mask) collect_32(base, offsets, pack_bits(mask))
#define FETCH_SOME_64(address, mask) COLLECT_64(address, pack_numbers * 8, mask)
#define PUT_SOME_64(address, a, mask) spread_64(address, pack_numbers * 8, a, pack_bits(mask))
#define COLLECT_64(base, offsets, mask) collect_64(base, offsets, pack_bits(mask))

#endif
