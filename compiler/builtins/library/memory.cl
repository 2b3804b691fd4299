/* Loads, stores, shuffles and copies. Only checked mode asks alignment of an access, and an access
 * to a vector of three touches only three components. */

gentype vload(size_t offset, const space sgentype *p) {
    typedef gentype unaligned __attribute__((aligned(sizeof(sgentype))));
    return *(const space unaligned *)(p + offset * WIDTH);
}

void vstore(gentype data, size_t offset, space sgentype *p) {
    typedef gentype unaligned __attribute__((aligned(sizeof(sgentype))));
    *(space unaligned *)(p + offset * WIDTH) = data;
}

gentype vload_half(size_t offset, const space half *p) {
    typedef ushortn unaligned __attribute__((aligned(2)));
    return __from_half(*(const space unaligned *)((const space ushort *)p + offset * WIDTH));
}

gentype vloada_half(size_t offset, const space half *p) {
    return __from_half(((const space ushortn *)p)[offset]);
}

void vstore_half(gentype data, size_t offset, space half *p) {
    typedef ushortn unaligned __attribute__((aligned(2)));
    *(space unaligned *)((space ushort *)p + offset * WIDTH) = __to_half_rounding(data);
}

void vstorea_half(gentype data, size_t offset, space half *p) {
    ((space ushortn *)p)[offset] = __to_half_rounding(data);
}

float __from_half(ushort bits) {
    int magnitude = bits & 0x7fff;
    int rebias = magnitude < 0x7c00 ? (127 - 15) << 23 : (255 - 31) << 23;
    int normal = (magnitude << 13) + rebias, subnormal = as_int(magnitude * 0x1p-24f);
    return as_float((magnitude < 0x400 ? subnormal : normal) | (uint)(bits & 0x8000) << 16);
}

/* Scales x so that a half's last place is the units, and rounds there. A carry out of the
 * significand steps the exponent, up to infinity if the mode rounds away from zero on this side. */
ushort __to_half(gentype x) {
    int sign = as_igentype(x) < 0 ? 0x8000 : 0;
    int exponent = clamp(__exponent_field(x) - EXPONENT_BIAS, -14, 15);
    gentype scaled =
        clamp(x * __power_of_two_gentype(10 - exponent), (gentype)-2048, (gentype)2048);
    int magnitude = ((exponent + 14) << 10) + (int)abs(convert_int_rounding(scaled));
    int highest = 0x7bff + (sign ? -convert_int_rounding(-0.75f) : convert_int_rounding(0.75f));
    int special = x != x ? 0x7e00 : 0x7c00;
    return sign | (fabs(x) < INFINITY ? min(magnitude, highest) : special);
}

/* A tree of selections, one level for each bit of an index. Constant indices fold it away. */
gentype shuffle(sourcetype x, ugentype mask) {
#if SOURCE_WIDTH == 2
    return select((gentype)x.lo, (gentype)x.hi, mask << (BITS - 1));
#else
    return shuffle2(x.lo, x.hi, mask);
#endif
}

gentype shuffle2(sourcetype x, sourcetype y, ugentype mask) {
    int bit = 31 - clz(SOURCE_WIDTH);
    return select(shuffle(x, mask), shuffle(y, mask), mask << (BITS - 1 - bit));
}

uint __place_in_group(void) {
    return (get_local_id(2) * get_local_size(1) + get_local_id(1)) * get_local_size(0) +
           get_local_id(0);
}

uint __group_size(void) {
    return get_local_size(0) * get_local_size(1) * get_local_size(2);
}

/* Each work-item copies its share at once, which coalesces into contiguous accesses. The copy is
 * done only when all have got this far, so waiting is a barrier. Until then a kernel may neither
 * read the target nor change the source. One side is local memory, so the count fits a uint. */
event_t async_work_group_strided_copy(space gentype *target, const otherspace gentype *source,
                                      size_t count, size_t stride, event_t event) {
    space paddedtype *to = (space paddedtype *)target;
    const otherspace paddedtype *from = (const otherspace paddedtype *)source;
    event_t started = __start_copy(target, source, count, stride, event);
    for (uint first = 0; first < (uint)count; first += __group_size()) {
        uint i = first + __place_in_group();
        if (i < (uint)count)
            to[IS_LOCAL ? i : i * stride] = from[IS_LOCAL ? i * stride : i];
    }
    __end_copy();
    return started;
}

event_t async_work_group_copy(space gentype *target, const otherspace gentype *source, size_t count,
                              event_t event) {
    return async_work_group_strided_copy(target, source, count, 1, event);
}

void wait_group_events(int count, const event_t *events) {
    __wait(count, events);
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
}
