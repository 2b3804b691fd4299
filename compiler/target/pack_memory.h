/* Loads and stores of a pack, for elements of 8, 16, 32 and 64 bits. A lane whose mask is off never
 * touches memory, and loads zero. Where lanes store to one address, the highest wins. */
#ifndef MANYCL_COMPILER_TARGET_PACK_MEMORY_H
#define MANYCL_COMPILER_TARGET_PACK_MEMORY_H

/* Runs `statement` with `i` set to each lane whose bit is in `active`. */
#define FOR_EACH_ACTIVE(active, statement)                                                         \
    if ((active) == PACK_ALL_BITS) {                                                               \
        _Pragma("GCC unroll 16") for (int i = 0; i < PACK_LANES; i++) {                            \
            statement;                                                                             \
        }                                                                                          \
    } else {                                                                                       \
        for (u32 left = (active); left; left &= left - 1) {                                        \
            int i = __builtin_ctz(left);                                                           \
            statement;                                                                             \
        }                                                                                          \
    }

/* One lane at a time, from a base and offsets or from a pointer each. */
#define PACK_LANE_ACCESSES(bits, type)                                                             \
    typedef u##bits u##bits##_in_memory __attribute__((aligned(1), may_alias));                    \
    PACK_BULKY_FUNCTION pack_##type collect_##bits(char *base, pack_u32 offsets, u32 active) {     \
        lanes_of_u32 at = {offsets};                                                               \
        lanes_of_##type out = {pack_splat_##type(0)};                                              \
        FOR_EACH_ACTIVE(active, out.lane[i] = *(u##bits##_in_memory *)(base + (i32)at.lane[i]))    \
        return out.pack;                                                                           \
    }                                                                                              \
    PACK_BULKY_FUNCTION void spread_##bits(char *base, pack_u32 offsets, pack_##type a,            \
                                           u32 active) {                                           \
        lanes_of_u32 at = {offsets};                                                               \
        lanes_of_##type in = {a};                                                                  \
        FOR_EACH_ACTIVE(active,                                                                    \
                        *(u##bits##_in_memory *)(base + (i32)at.lane[i]) = (u##bits)in.lane[i])    \
    }                                                                                              \
    PACK_BULKY_FUNCTION pack_##type pack_load_each_##bits(pack_u64 pointers, pack_flag mask) {     \
        lanes_of_u64 at = {pointers};                                                              \
        lanes_of_##type out = {pack_splat_##type(0)};                                              \
        FOR_EACH_ACTIVE(pack_bits(mask), out.lane[i] = *(u##bits##_in_memory *)at.lane[i])         \
        return out.pack;                                                                           \
    }                                                                                              \
    PACK_BULKY_FUNCTION void pack_store_each_##bits(pack_##type a, pack_u64 pointers,              \
                                                    pack_flag mask) {                              \
        lanes_of_u64 at = {pointers};                                                              \
        lanes_of_##type in = {a};                                                                  \
        FOR_EACH_ACTIVE(pack_bits(mask), *(u##bits##_in_memory *)at.lane[i] = (u##bits)in.lane[i]) \
    }

/* Lane i is at address + i * stride. */
#define PACK_LINEAR_ACCESSES(bits, type)                                                           \
    PACK_FUNCTION pack_##type pack_load_##bits(char *address, i32 stride, pack_flag mask) {        \
        if (stride != (bits) / 8)                                                                  \
            return pack_collect(bits, address, pack_numbers * (u32)stride, mask);                  \
        if (pack_bits(mask) == PACK_ALL_BITS)                                                      \
            return pack_fetch_##bits(address);                                                     \
        return pack_fetch_some(bits, address, mask);                                               \
    }                                                                                              \
    PACK_FUNCTION void pack_store_##bits(pack_##type a, char *address, i32 stride,                 \
                                         pack_flag mask) {                                         \
        if (stride != (bits) / 8)                                                                  \
            spread_##bits(address, pack_numbers *(u32)stride, a, pack_bits(mask));                 \
        else if (pack_bits(mask) == PACK_ALL_BITS)                                                 \
            pack_put_##bits(address, a);                                                           \
        else if (pack_bits(mask))                                                                  \
            pack_put_some(bits, address, a, mask);                                                 \
    }

/* Whether the indices go up by `step` from lane to lane. */
PACK_FUNCTION flag has_step(pack_u32 indices, u32 step) {
    return pack_bits(indices == indices[0] + pack_numbers * step) == PACK_ALL_BITS;
}

/* Lane i is at base + (offset + indices[i] * stride). Indices that the compiler could not follow
 * are still often consecutive or all the same, which is far cheaper to test for than a gather. */
#define PACK_INDEXED_ACCESSES(bits, type)                                                          \
    PACK_BULKY_FUNCTION pack_##type pack_gather_##bits(char *base, u32 offset, i32 stride,         \
                                                       pack_u32 indices, pack_flag mask) {         \
        if (!pack_bits(mask))                                                                      \
            return pack_splat_##type(0);                                                           \
        char *first = base + (i32)(offset + indices[0] * (u32)stride);                             \
        if (stride == (bits) / 8 && has_step(indices, 1))                                          \
            return pack_load_##bits(first, stride, mask);                                          \
        if (has_step(indices, 0))                                                                  \
            return pack_splat_##type(*(u##bits##_in_memory *)first);                               \
        return pack_collect(bits, base, offset + indices * (u32)stride, mask);                     \
    }                                                                                              \
    PACK_BULKY_FUNCTION void pack_scatter_##bits(pack_##type a, char *base, u32 offset,            \
                                                 i32 stride, pack_u32 indices, pack_flag mask) {   \
        if (!pack_bits(mask))                                                                      \
            return;                                                                                \
        if (stride == (bits) / 8 && has_step(indices, 1))                                          \
            pack_store_##bits(a, base + (i32)(offset + indices[0] * (u32)stride), stride, mask);   \
        else                                                                                       \
            spread_##bits(base, offset + indices * (u32)stride, a, pack_bits(mask));               \
    }

#define FOR_EACH_ELEMENT_SIZE(apply) apply(8, u32) apply(16, u32) apply(32, u32) apply(64, u64)

FOR_EACH_ELEMENT_SIZE(PACK_LANE_ACCESSES)
FOR_EACH_ELEMENT_SIZE(PACK_LINEAR_ACCESSES)
FOR_EACH_ELEMENT_SIZE(PACK_INDEXED_ACCESSES)

typedef void host_function(void *launch, void *request);

PACK_FUNCTION void pack_call(host_function *function, void *launch, pack_u64 requests,
                             pack_flag mask) {
    lanes_of_u64 at = {requests};
    for (u32 left = pack_bits(mask); left; left &= left - 1)
        function(launch, (void *)at.lane[__builtin_ctz(left)]);
}

#endif
