/* Records of two to four 32-bit fields or two 64-bit ones, one for each lane, at base + offsets. */
#ifndef MANYCL_COMPILER_TARGET_PACK_RECORDS_H
#define MANYCL_COMPILER_TARGET_PACK_RECORDS_H

typedef struct {
    pack_u32 field[4];
} pack_record_32;

typedef struct {
    pack_u64 field[2];
} pack_record_64;

#ifdef PACK_AVX2
/* Its own inverse: four registers of two records each, to four of one field each. */
PACK_FUNCTION pack_record_32 transpose(pack_record_32 in) {
    pack_u32 a = ASM_2(pack_u32, "vunpcklps", in.field[0], in.field[1]);
    pack_u32 b = ASM_2(pack_u32, "vunpckhps", in.field[0], in.field[1]);
    pack_u32 c = ASM_2(pack_u32, "vunpcklps", in.field[2], in.field[3]);
    pack_u32 d = ASM_2(pack_u32, "vunpckhps", in.field[2], in.field[3]);
    return (pack_record_32){{ASM_2(pack_u32, "vunpcklpd", a, c), ASM_2(pack_u32, "vunpckhpd", a, c),
                             ASM_2(pack_u32, "vunpcklpd", b, d),
                             ASM_2(pack_u32, "vunpckhpd", b, d)}};
}

PACK_VECTOR(two_u64, u64, 2)

PACK_FUNCTION half_u32 read_record(const char *address, u32 count) {
    if (count == 4)
        return *(const half_u32_in_memory *)address;
    half_u32 record = (half_u32)(two_u64){*(const u64_in_memory *)address, 0};
    if (count == 3)
        record[2] = *(const u32_in_memory *)(address + 8);
    return record;
}

PACK_FUNCTION void write_record(char *address, u32 count, half_u32 record) {
    if (count == 4)
        *(half_u32_in_memory *)address = record;
    else
        *(u64_in_memory *)address = ((two_u64)record)[0];
    if (count == 3)
        *(u32_in_memory *)(address + 8) = record[2];
}

PACK_FUNCTION pack_record_32 load_all_records(char *base, pack_u32 offsets, u32 count) {
    lanes_of_u32 at = {offsets};
    pack_record_32 rows;
    _Pragma("GCC unroll 4") for (int i = 0; i < 4; i++) rows.field[i] = JOIN(
        read_record(base + (i32)at.lane[i], count), read_record(base + (i32)at.lane[i + 4], count));
    return transpose(rows);
}

PACK_FUNCTION void store_all_records(pack_record_32 record, char *base, pack_u32 offsets,
                                     u32 count) {
    lanes_of_u32 at = {offsets};
    pack_record_32 rows = transpose(record);
    _Pragma("GCC unroll 4") for (int i = 0; i < 4; i++)
        write_record(base + (i32)at.lane[i], count, LOW(u32, rows.field[i]));
    _Pragma("GCC unroll 4") for (int i = 0; i < 4; i++)
        write_record(base + (i32)at.lane[i + 4], count, HIGH(u32, rows.field[i]));
}

/* Four records of two 64-bit fields: the first fields come in `low` and the second in `high`. */
PACK_FUNCTION pack_u64 load_four_pairs(char *base, const u32 *offsets) {
    pack_u32 even =
        JOIN(read_record(base + (i32)offsets[0], 4), read_record(base + (i32)offsets[2], 4));
    pack_u32 odd =
        JOIN(read_record(base + (i32)offsets[1], 4), read_record(base + (i32)offsets[3], 4));
    return (pack_u64){ASM_2(half_u64, "vunpcklpd", even, odd),
                      ASM_2(half_u64, "vunpckhpd", even, odd)};
}

PACK_FUNCTION void store_four_pairs(half_u64 first, half_u64 second, char *base,
                                    const u32 *offsets) {
    pack_u32 even = ASM_2(pack_u32, "vunpcklpd", first, second),
             odd = ASM_2(pack_u32, "vunpckhpd", first, second);
    write_record(base + (i32)offsets[0], 4, LOW(u32, even));
    write_record(base + (i32)offsets[1], 4, LOW(u32, odd));
    write_record(base + (i32)offsets[2], 4, HIGH(u32, even));
    write_record(base + (i32)offsets[3], 4, HIGH(u32, odd));
}

/* Pairs that follow each other fill two registers. */
PACK_FUNCTION pack_record_32 load_all_pairs(char *address) {
    pack_u64 pairs = pack_read_u64(address);
    pack_u32 second =
        ASM_1(pack_u32, "vpermq $0xd8,", ASM_2(pack_u32, "vshufps $0xdd,", pairs.low, pairs.high));
    return (pack_record_32){{LOW_WORDS(pairs.low, pairs.high), second}};
}

PACK_FUNCTION void store_all_pairs(pack_record_32 record, char *address) {
    pack_u32 first = ASM_1(pack_u32, "vpermq $0xd8,", record.field[0]);
    pack_u32 second = ASM_1(pack_u32, "vpermq $0xd8,", record.field[1]);
    pack_write_u64(address, (pack_u64){ASM_2(half_u64, "vunpcklps", first, second),
                                       ASM_2(half_u64, "vunpckhps", first, second)});
}
#endif

PACK_BULKY_FUNCTION pack_record_32 pack_gather_record_32(char *base, pack_u32 offsets, u32 count,
                                                         pack_flag mask) {
#ifdef PACK_AVX2
    if (pack_bits(mask) == PACK_ALL_BITS)
        return load_all_records(base, offsets, count);
#endif
    pack_record_32 record = {{{0}}};
    _Pragma("GCC unroll 4") for (u32 i = 0; i < count; i++) record.field[i] =
        pack_collect(32, base + 4 * i, offsets, mask);
    return record;
}

PACK_BULKY_FUNCTION void pack_scatter_record_32(pack_record_32 record, char *base, pack_u32 offsets,
                                                u32 count, pack_flag mask) {
#ifdef PACK_AVX2
    if (pack_bits(mask) == PACK_ALL_BITS) {
        store_all_records(record, base, offsets, count);
        return;
    }
#endif
    lanes_of_u32 at = {offsets};
    lanes_of_u32 fields[4] = {
        {record.field[0]}, {record.field[1]}, {record.field[2]}, {record.field[3]}};
    for (u32 left = pack_bits(mask); left; left &= left - 1) {
        int lane = __builtin_ctz(left);
        for (u32 i = 0; i < count; i++)
            ((u32_in_memory *)(base + (i32)at.lane[lane]))[i] = fields[i].lane[lane];
    }
}

/* Lane i's record is at address + i * stride. */
PACK_FUNCTION pack_record_32 pack_load_record_32(char *address, i32 stride, u32 count,
                                                 pack_flag mask) {
#ifdef PACK_AVX2
    if (count == 2 && stride == 8 && pack_bits(mask) == PACK_ALL_BITS)
        return load_all_pairs(address);
#endif
    return pack_gather_record_32(address, pack_numbers * (u32)stride, count, mask);
}

PACK_FUNCTION void pack_store_record_32(pack_record_32 record, char *address, i32 stride, u32 count,
                                        pack_flag mask) {
#ifdef PACK_AVX2
    if (count == 2 && stride == 8 && pack_bits(mask) == PACK_ALL_BITS) {
        store_all_pairs(record, address);
        return;
    }
#endif
    pack_scatter_record_32(record, address, pack_numbers * (u32)stride, count, mask);
}

PACK_BULKY_FUNCTION pack_record_64 pack_gather_record_64(char *base, pack_u32 offsets, u32 count,
                                                         pack_flag mask) {
    (void)count;
#ifdef PACK_AVX2
    if (pack_bits(mask) == PACK_ALL_BITS) {
        lanes_of_u32 at = {offsets};
        pack_u64 low = load_four_pairs(base, at.lane), high = load_four_pairs(base, at.lane + 4);
        return (pack_record_64){{{low.low, high.low}, {low.high, high.high}}};
    }
#endif
    return (pack_record_64){
        {pack_collect(64, base, offsets, mask), pack_collect(64, base + 8, offsets, mask)}};
}

PACK_BULKY_FUNCTION void pack_scatter_record_64(pack_record_64 record, char *base, pack_u32 offsets,
                                                u32 count, pack_flag mask) {
    (void)count;
#ifdef PACK_AVX2
    if (pack_bits(mask) == PACK_ALL_BITS) {
        lanes_of_u32 at = {offsets};
        store_four_pairs(record.field[0].low, record.field[1].low, base, at.lane);
        store_four_pairs(record.field[0].high, record.field[1].high, base, at.lane + 4);
        return;
    }
#endif
    spread_64(base, offsets, record.field[0], pack_bits(mask));
    spread_64(base + 8, offsets, record.field[1], pack_bits(mask));
}

#define pack_load_record_64(address, stride, count, mask)                                          \
    pack_gather_record_64(address, pack_numbers *(u32)(stride), count, mask)
#define pack_store_record_64(record, address, stride, count, mask)                                 \
    pack_scatter_record_64(record, address, pack_numbers *(u32)(stride), count, mask)

#endif
