/* Atomics, one lane after another. Local memory belongs to one thread, so there they are plain.
 * Lanes that all add to one place in global memory do it as one. */
#ifndef MANYCL_COMPILER_TARGET_PACK_ATOMICS_H
#define MANYCL_COMPILER_TARGET_PACK_ATOMICS_H

/* The values of enum ir_atomic_kind, which code for the system compiler cannot include. */
enum {
    ATOMIC_ADD,
    ATOMIC_EXCHANGE,
    ATOMIC_COMPARE_EXCHANGE,
    ATOMIC_MINIMUM,
    ATOMIC_MAXIMUM,
    ATOMIC_MINIMUM_UNSIGNED,
    ATOMIC_MAXIMUM_UNSIGNED,
    ATOMIC_AND,
    ATOMIC_OR,
    ATOMIC_XOR,
};

#define PACK_ATOMICS(bits)                                                                         \
    PACK_FUNCTION u##bits atomic_result_##bits(u32 kind, u##bits old, u##bits value,               \
                                               u##bits expected) {                                 \
        switch (kind) {                                                                            \
        case ATOMIC_ADD: return old + value;                                                       \
        case ATOMIC_EXCHANGE: return value;                                                        \
        case ATOMIC_COMPARE_EXCHANGE: return old == expected ? value : old;                        \
        case ATOMIC_MINIMUM: return (i##bits)old < (i##bits)value ? old : value;                   \
        case ATOMIC_MAXIMUM: return (i##bits)old > (i##bits)value ? old : value;                   \
        case ATOMIC_MINIMUM_UNSIGNED: return old < value ? old : value;                            \
        case ATOMIC_MAXIMUM_UNSIGNED: return old > value ? old : value;                            \
        case ATOMIC_AND: return old & value;                                                       \
        case ATOMIC_OR: return old | value;                                                        \
        default: return old ^ value;                                                               \
        }                                                                                          \
    }                                                                                              \
    PACK_FUNCTION u##bits atomic_once_##bits(u32 kind, flag is_local, char *address,               \
                                             u##bits value, u##bits expected) {                    \
        u##bits *place = (u##bits *)address;                                                       \
        if (is_local) {                                                                            \
            u##bits old = *place;                                                                  \
            *place = atomic_result_##bits(kind, old, value, expected);                             \
            return old;                                                                            \
        }                                                                                          \
        if (kind == ATOMIC_ADD)                                                                    \
            return __atomic_fetch_add(place, value, __ATOMIC_SEQ_CST);                             \
        u##bits old = __atomic_load_n(place, __ATOMIC_SEQ_CST), result;                            \
        do                                                                                         \
            result = atomic_result_##bits(kind, old, value, expected);                             \
        while (result != old && !__atomic_compare_exchange_n(place, &old, result, 1,               \
                                                             __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST)); \
        return old;                                                                                \
    }                                                                                              \
    PACK_BULKY_FUNCTION pack_u##bits pack_atomic_##bits(u32 kind, flag is_local,                   \
                                                        pack_u64 pointers, pack_u##bits values,    \
                                                        pack_u##bits expected, pack_flag mask) {   \
        lanes_of_u64 at = {pointers};                                                              \
        lanes_of_u##bits in = {values}, wanted = {expected}, out = {pack_splat_u##bits(0)};        \
        if (kind == ATOMIC_ADD && !is_local && pack_bits(mask) &&                                  \
            pack_bits(pack_equal_u64(pointers, pack_splat_u64(at.lane[0]))) == PACK_ALL_BITS) {    \
            u##bits total = 0;                                                                     \
            FOR_EACH_ACTIVE(pack_bits(mask), (out.lane[i] = total, total += in.lane[i]))           \
            total = atomic_once_##bits(kind, 0, (char *)at.lane[0], total, 0);                     \
            return pack_add_u##bits(out.pack, pack_splat_u##bits(total));                          \
        }                                                                                          \
        FOR_EACH_ACTIVE(pack_bits(mask),                                                           \
                        out.lane[i] = atomic_once_##bits(kind, is_local, (char *)at.lane[i],       \
                                                         in.lane[i], wanted.lane[i]))              \
        return out.pack;                                                                           \
    }

PACK_ATOMICS(32)
PACK_ATOMICS(64)

#endif
