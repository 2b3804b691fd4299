/* A pack is as many lanes as one register holds at 32 bits. A pack of 64-bit lanes takes two
 * registers. A flag lane is all ones or all zeros.
 *
 * The pack_*.h files are pasted into code for the system compiler, after scalar.h. So they include
 * nothing, and use vector extensions rather than intrinsics, whose headers are slow to parse. */
#ifndef MANYCL_COMPILER_TARGET_PACK_TYPES_H
#define MANYCL_COMPILER_TARGET_PACK_TYPES_H

#if defined(PACK_AVX512)
#define PACK_LANES 16
#define PACK_NUMBERS 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
#define PACK_REPEAT(a) a, a, a, a, a, a, a, a
#elif defined(PACK_AVX2)
#define PACK_LANES 8
#define PACK_NUMBERS 0, 1, 2, 3, 4, 5, 6, 7
#define PACK_REPEAT(a) a, a, a, a
#else
#define PACK_LANES 4
#define PACK_NUMBERS 0, 1, 2, 3
#define PACK_REPEAT(a) a, a
#endif

#define PACK_FUNCTION SCALAR_FUNCTION
/* For what expands to many instructions. Inlined hundreds of times, it takes minutes to compile. */
#ifdef PACK_SHARE_BULKY_CODE
#define PACK_BULKY_FUNCTION static __attribute__((noinline, unused))
#else
#define PACK_BULKY_FUNCTION PACK_FUNCTION
#endif
#define PACK_ALL_BITS ((1U << PACK_LANES) - 1)
#define PACK_VECTOR(name, element, count)                                                          \
    typedef element name __attribute__((vector_size((count) * sizeof(element))));                  \
    typedef name name##_in_memory __attribute__((aligned(1), may_alias));

typedef unsigned char u8;
typedef unsigned short u16;

PACK_VECTOR(pack_u8, u8, PACK_LANES)
PACK_VECTOR(pack_u16, u16, PACK_LANES)
PACK_VECTOR(pack_u32, u32, PACK_LANES)
PACK_VECTOR(pack_i32, i32, PACK_LANES)
PACK_VECTOR(pack_f32, f32, PACK_LANES)
PACK_VECTOR(pack_flag, u32, PACK_LANES)
PACK_VECTOR(half_u32, u32, PACK_LANES / 2)
PACK_VECTOR(half_i32, i32, PACK_LANES / 2)
PACK_VECTOR(half_f32, f32, PACK_LANES / 2)
PACK_VECTOR(half_u64, u64, PACK_LANES / 2)
PACK_VECTOR(half_i64, i64, PACK_LANES / 2)
PACK_VECTOR(half_f64, f64, PACK_LANES / 2)

typedef struct {
    half_u64 low, high;
} pack_u64;

typedef struct {
    half_f64 low, high;
} pack_f64;

/* What every pack type has: a view of its lanes, a splat, and access to lanes in memory. */
#define PACK_LANE_VIEW(type)                                                                       \
    typedef union {                                                                                \
        pack_##type pack;                                                                          \
        type lane[PACK_LANES];                                                                     \
    } lanes_of_##type;

#define PACK_BASICS_32(type, as_lane)                                                              \
    PACK_LANE_VIEW(type)                                                                           \
    PACK_FUNCTION pack_##type pack_splat_##type(type a) {                                          \
        return (pack_##type){PACK_REPEAT(as_lane), PACK_REPEAT(as_lane)};                          \
    }                                                                                              \
    PACK_FUNCTION pack_##type pack_read_##type(const void *address) {                              \
        return *(const pack_##type##_in_memory *)address;                                          \
    }                                                                                              \
    PACK_FUNCTION void pack_write_##type(void *address, pack_##type a) {                           \
        *(pack_##type##_in_memory *)address = a;                                                   \
    }

#define PACK_BASICS_64(type)                                                                       \
    PACK_LANE_VIEW(type)                                                                           \
    PACK_FUNCTION pack_##type pack_splat_##type(type a) {                                          \
        return (pack_##type){{PACK_REPEAT(a)}, {PACK_REPEAT(a)}};                                  \
    }                                                                                              \
    PACK_FUNCTION pack_##type pack_read_##type(const void *address) {                              \
        const half_##type##_in_memory *halves = address;                                           \
        return (pack_##type){halves[0], halves[1]};                                                \
    }                                                                                              \
    PACK_FUNCTION void pack_write_##type(void *address, pack_##type a) {                           \
        half_##type##_in_memory *halves = address;                                                 \
        halves[0] = a.low;                                                                         \
        halves[1] = a.high;                                                                        \
    }

PACK_BASICS_32(flag, 0 - a)
PACK_BASICS_32(u32, a)
PACK_BASICS_32(f32, a)
PACK_BASICS_64(u64)
PACK_BASICS_64(f64)

#define pack_numbers ((pack_u32){PACK_NUMBERS})
#define pack_everyone pack_splat_flag(1)

/* The operation for any form that the other files leave out: its scalar expression, lane by lane.
 * They cover all forms on flags, whose lanes differ from their scalars. */
#define PACK_BY_LANE(name, count, result, first, rest, expression)                                 \
    PACK_FUNCTION pack_##result pack_##name PACK_PARAMETERS_##count(first, rest) {                 \
        lanes_of_##result out;                                                                     \
        for (int i = 0; i < PACK_LANES; i++) {                                                     \
            PACK_TAKE_LANES_##count(first, rest);                                                  \
            out.lane[i] = (result)(expression);                                                    \
        }                                                                                          \
        return out.pack;                                                                           \
    }
#define PACK_PARAMETERS_1(first, rest) (pack_##first x)
#define PACK_PARAMETERS_2(first, rest) (pack_##first x, pack_##rest y)
#define PACK_PARAMETERS_3(first, rest) (pack_##first x, pack_##rest y, pack_##rest z)
#define PACK_TAKE_LANES_1(first, rest) first a = (lanes_of_##first){x}.lane[i]
#define PACK_TAKE_LANES_2(first, rest)                                                             \
    PACK_TAKE_LANES_1(first, rest);                                                                \
    rest b = (lanes_of_##rest){y}.lane[i]
#define PACK_TAKE_LANES_3(first, rest)                                                             \
    PACK_TAKE_LANES_2(first, rest);                                                                \
    rest c = (lanes_of_##rest){z}.lane[i]

#endif
