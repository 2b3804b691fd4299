/* The target for one instruction set: each pack operation in a loop over lanes in memory.
 * The result may be the same memory as an operand of the same element size. */
#include "compiler/target/target.h"

#include "compiler/ir/scalar.h"

#include "compiler/target/pack_types.h"

/* First every form lane by lane. The macros that follow hide those that can be done better. */
#define FORM(name, opcode, style, count, result, first, rest, expression)                          \
    PACK_BY_LANE(name, count, result, first, rest, expression)
#include "compiler/ir/forms.def"
#undef FORM

#include "compiler/target/pack_generic.h"

#include "compiler/target/pack_x86.h"

#include "compiler/target/pack_avx2.h"
#include "compiler/target/pack_avx512.h"
#include "compiler/target/pack_neon.h"

#include "compiler/target/pack_memory.h"

#include "compiler/target/pack_atomics.h"
#include "compiler/target/pack_records.h"

#include "compiler/target/sleef_functions.h"

_Static_assert((int)ATOMIC_XOR == (int)IR_ATOMIC_XOR, "the kinds of atomics must match");

#ifdef PACK_AVX2
enum { HAS_GENERATOR = true, STEP = PACK_LANES };
#else
enum { HAS_GENERATOR = false, STEP = LANE_STEP };
#endif

/* Runs `statement` with `i` set to the first lane of each pack. */
#define FOR_EACH_PACK(statement)                                                                   \
    for (size_t step = 0; step < lanes; step += STEP) {                                            \
        _Pragma("GCC unroll 4") for (size_t part = 0; part < STEP; part += PACK_LANES) {           \
            size_t i = step + part;                                                                \
            statement;                                                                             \
        }                                                                                          \
    }
#define READ(type, address) pack_read_##type((const type *)(address) + i)
#define WRITE(type, address, value) pack_write_##type((type *)(address) + i, value)

/* Arithmetic. An operand is `v`, lanes in memory, or `s`, one scalar for all of them. */
#define PARAMETER_v(type, name) const void *name
#define PARAMETER_s(type, name) type name
#define OPERAND_v(type, name) READ(type, name)
#define OPERAND_s(type, name) pack_splat_##type(name)

#define ROUTINE_1(name, result, first, rest, x)                                                    \
    static void name##_##x(void *out, PARAMETER_##x(first, a), u32 lanes) {                        \
        FOR_EACH_PACK(pack_##first p = OPERAND_##x(first, a); WRITE(result, out, pack_##name(p)))  \
    }
#define ROUTINE_2(name, result, first, rest, x, y)                                                 \
    static void name##_##x##y(void *out, PARAMETER_##x(first, a), PARAMETER_##y(rest, b),          \
                              u32 lanes) {                                                         \
        FOR_EACH_PACK(pack_##first p = OPERAND_##x(first, a);                                      \
                      pack_##rest q = OPERAND_##y(rest, b); WRITE(result, out, pack_##name(p, q))) \
    }
#define ROUTINE_3(name, result, first, rest, x, y, z)                                              \
    static void name##_##x##y##z(void *out, PARAMETER_##x(first, a), PARAMETER_##y(rest, b),       \
                                 PARAMETER_##z(rest, c), u32 lanes) {                              \
        FOR_EACH_PACK(pack_##first p = OPERAND_##x(first, a);                                      \
                      pack_##rest q = OPERAND_##y(rest, b); pack_##rest r = OPERAND_##z(rest, c);  \
                      WRITE(result, out, pack_##name(p, q, r)))                                    \
    }

/* Every mixture with some lanes, in the order of form_routines.wide. */
#define MIXTURES_1(apply, ...) apply(__VA_ARGS__, v)
#define MIXTURES_2(apply, ...)                                                                     \
    apply(__VA_ARGS__, v, v) apply(__VA_ARGS__, s, v) apply(__VA_ARGS__, v, s)
#define MIXTURES_3(apply, ...)                                                                     \
    apply(__VA_ARGS__, v, v, v) apply(__VA_ARGS__, s, v, v) apply(__VA_ARGS__, v, s, v)            \
        apply(__VA_ARGS__, s, s, v) apply(__VA_ARGS__, v, v, s) apply(__VA_ARGS__, s, v, s)        \
            apply(__VA_ARGS__, v, s, s)

#define SCALAR_PARAMETERS_1(first, rest) (first a)
#define SCALAR_PARAMETERS_2(first, rest) (first a, rest b)
#define SCALAR_PARAMETERS_3(first, rest) (first a, rest b, rest c)
#define SCALAR_PLAIN(...)
#define SCALAR_CALLED(name, count, result, first, rest, expression)                                \
    static result name##_s_only SCALAR_PARAMETERS_##count(first, rest) {                           \
        return (result)(expression);                                                               \
    }

#define FORM(name, opcode, style, count, result, first, rest, expression)                          \
    MIXTURES_##count(ROUTINE_##count, name, result, first, rest)                                   \
        SCALAR_##style(name, count, result, first, rest, expression)
#include "compiler/ir/forms.def"
#undef FORM

/* A scalar goes through the vector function too, so that it cannot get other bits. */
#define SPLATS_1(type) (pack_splat_##type(a))
#define SPLATS_2(type) (pack_splat_##type(a), pack_splat_##type(b))
#define LIBRARY_ROUTINES(name, count, type)                                                        \
    MIXTURES_##count(ROUTINE_##count, name, type, type, type)                                      \
        SCALAR_CALLED(name, count, type, type, type,                                               \
                      (lanes_of_##type){pack_##name SPLATS_##count(type)}.lane[0])
#define MATH(opcode, function, count, accuracy)                                                    \
    LIBRARY_ROUTINES(opcode##_f32, count, f32) LIBRARY_ROUTINES(opcode##_f64, count, f64)
#include "compiler/ir/math.def"
#undef MATH

/* Memory. Each loop exists with and without a mask, and once more for contiguous elements. */
#define FOR_EACH_MASKED(statement)                                                                 \
    if (masks) {                                                                                   \
        FOR_EACH_PACK(pack_flag mask = READ(flag, masks); statement)                               \
    } else {                                                                                       \
        FOR_EACH_PACK(pack_flag mask = pack_everyone; statement)                                   \
    }
#define FOR_EACH_STRIDED(bits, statement)                                                          \
    if (any_stride == (bits) / 8) {                                                                \
        const i32 stride = (bits) / 8;                                                             \
        FOR_EACH_MASKED(statement)                                                                 \
    } else {                                                                                       \
        const i32 stride = any_stride;                                                             \
        FOR_EACH_MASKED(statement)                                                                 \
    }

#define ROW_START (base + (i32)(offset + ((const u32 *)indices)[i] * (u32)scale))

#define MEMORY_ROUTINES(bits, type)                                                                \
    static void lanes_load_##bits(void *out, char *start, i32 any_stride, void *masks,             \
                                  u32 lanes) {                                                     \
        FOR_EACH_STRIDED(                                                                          \
            bits, WRITE(type, out, pack_load_##bits(start + (i64)i * stride, stride, mask)))       \
    }                                                                                              \
    static void lanes_store_##bits(void *in, char *start, i32 any_stride, void *masks,             \
                                   u32 lanes) {                                                    \
        FOR_EACH_STRIDED(bits,                                                                     \
                         pack_store_##bits(READ(type, in), start + (i64)i * stride, stride, mask)) \
    }                                                                                              \
    static void lanes_gather_##bits(void *out, char *base, u32 offset, i32 any_stride,             \
                                    void *indices, void *masks, u32 lanes) {                       \
        FOR_EACH_STRIDED(                                                                          \
            bits,                                                                                  \
            WRITE(type, out, pack_gather_##bits(base, offset, stride, READ(u32, indices), mask)))  \
    }                                                                                              \
    static void lanes_scatter_##bits(void *in, char *base, u32 offset, i32 any_stride,             \
                                     void *indices, void *masks, u32 lanes) {                      \
        FOR_EACH_STRIDED(bits, pack_scatter_##bits(READ(type, in), base, offset, stride,           \
                                                   READ(u32, indices), mask))                      \
    }                                                                                              \
    static void lanes_load_rows_##bits(void *out, char *base, u32 offset, i32 scale,               \
                                       void *indices, i32 any_stride, void *masks, u32 lanes) {    \
        if (any_stride == 0 && !masks) {                                                           \
            FOR_EACH_PACK(WRITE(type, out, pack_splat_##type(*(u##bits##_in_memory *)ROW_START)))  \
            return;                                                                                \
        }                                                                                          \
        FOR_EACH_STRIDED(bits, WRITE(type, out, pack_load_##bits(ROW_START, stride, mask)))        \
    }                                                                                              \
    static void lanes_store_rows_##bits(void *in, char *base, u32 offset, i32 scale,               \
                                        void *indices, i32 any_stride, void *masks, u32 lanes) {   \
        FOR_EACH_STRIDED(bits, pack_store_##bits(READ(type, in), ROW_START, stride, mask))         \
    }                                                                                              \
    static void lanes_load_each_##bits(void *out, void *pointers, void *masks, u32 lanes) {        \
        FOR_EACH_MASKED(WRITE(type, out, pack_load_each_##bits(READ(u64, pointers), mask)))        \
    }                                                                                              \
    static void lanes_store_each_##bits(void *in, void *pointers, void *masks, u32 lanes) {        \
        FOR_EACH_MASKED(pack_store_each_##bits(READ(type, in), READ(u64, pointers), mask))         \
    }
FOR_EACH_ELEMENT_SIZE(MEMORY_ROUTINES)

/* A record routine's arguments. */
struct records {
    void *fields[4];
    char *base;
    u32 offset;
    i32 stride;
    void *indices;
};

#define RECORD_MOVES(bits)                                                                         \
    PACK_FUNCTION void load_records_##bits(const struct records *at, u32 count, size_t i,          \
                                           pack_flag mask) {                                       \
        pack_record_##bits record =                                                                \
            at->indices ? pack_gather_record_##bits(at->base, RECORD_OFFSETS, count, mask)         \
                        : pack_load_record_##bits(RECORD_ADDRESS, at->stride, count, mask);        \
        _Pragma("GCC unroll 4") for (u32 f = 0; f < count; f++)                                    \
            WRITE(u##bits, at->fields[f], record.field[f]);                                        \
    }                                                                                              \
    PACK_FUNCTION void store_records_##bits(const struct records *at, u32 count, size_t i,         \
                                            pack_flag mask) {                                      \
        pack_record_##bits record = {{pack_splat_u##bits(0)}};                                     \
        _Pragma("GCC unroll 4") for (u32 f = 0; f < count; f++) record.field[f] =                  \
            READ(u##bits, at->fields[f]);                                                          \
        if (at->indices)                                                                           \
            pack_scatter_record_##bits(record, at->base, RECORD_OFFSETS, count, mask);             \
        else                                                                                       \
            pack_store_record_##bits(record, RECORD_ADDRESS, at->stride, count, mask);             \
    }
#define RECORD_OFFSETS (at->offset + READ(u32, at->indices) * (u32)at->stride)
#define RECORD_ADDRESS (at->base + (i64)i * at->stride)
RECORD_MOVES(32)
RECORD_MOVES(64)

#define RECORD_LOOP(move, count)                                                                   \
    for (size_t i = 0; i < lanes; i += PACK_LANES)                                                 \
        move(&at, count, i, masks ? READ(flag, masks) : pack_everyone);
#define RECORD_ROUTINE(verb, bits)                                                                 \
    static void lanes_##verb##_record_##bits(void *a, void *b, void *c, void *d, char *base,       \
                                             u32 offset, i32 stride, void *indices, void *masks,   \
                                             u32 lanes) {                                          \
        struct records at = {{a, b, c, d}, base, offset, stride, indices};                         \
        if ((bits) == 64 || !c) {                                                                  \
            RECORD_LOOP(verb##_records_##bits, 2)                                                  \
        } else if (!d) {                                                                           \
            RECORD_LOOP(verb##_records_##bits, 96 / (bits))                                        \
        } else {                                                                                   \
            RECORD_LOOP(verb##_records_##bits, 128 / (bits))                                       \
        }                                                                                          \
    }
RECORD_ROUTINE(load, 32)
RECORD_ROUTINE(load, 64)
RECORD_ROUTINE(store, 32)
RECORD_ROUTINE(store, 64)

/* Whether all the lanes are sure to be readable, given that the active ones are, and that there is
 * one: they lie within one page, or between two that are active. */
static bool is_readable(const char *address, size_t size, const flag *masks, u32 lanes) {
    enum { SMALLEST_PAGE = 4096 };
    return (uintptr_t)address % SMALLEST_PAGE + size <= SMALLEST_PAGE ||
           (masks[0] && masks[lanes - 1]);
}

#define ATOMIC_LOOP(bits, kind, is_local)                                                          \
    for (size_t i = 0; i < lanes; i += PACK_LANES)                                                 \
        WRITE(u##bits, out,                                                                        \
              pack_atomic_##bits(kind, is_local, READ(u64, pointers), READ(u##bits, values),       \
                                 READ(u##bits, expected),                                          \
                                 masks ? READ(flag, masks) : pack_everyone));
#define PLAIN_ADD_LOOP(bits)                                                                       \
    for (u32 i = 0; i < lanes; i++) {                                                              \
        if (!masks || ((const flag *)masks)[i])                                                    \
            ((u##bits *)out)[i] = atomic_once_##bits(ATOMIC_ADD, 1, ((char **)pointers)[i],        \
                                                     ((u##bits *)values)[i], 0);                   \
    }
#define SIZED_ROUTINES(bits)                                                                       \
    static void lanes_atomic_##bits(void *out, u32 kind, flag is_local, void *pointers,            \
                                    void *values, void *expected, void *masks, u32 lanes) {        \
        if (kind == ATOMIC_ADD && is_local) {                                                      \
            PLAIN_ADD_LOOP(bits)                                                                   \
        } else {                                                                                   \
            ATOMIC_LOOP(bits, kind, is_local)                                                      \
        }                                                                                          \
    }                                                                                              \
    static u##bits lanes_atomic_once_##bits(u32 kind, flag is_local, char *address, u##bits value, \
                                            u##bits expected) {                                    \
        return atomic_once_##bits(kind, is_local, address, value, expected);                       \
    }                                                                                              \
    static char *lanes_view_##bits(void *out, char *address, void *masks, u32 lanes) {             \
        if (is_readable(address, lanes * sizeof(u##bits), masks, lanes))                           \
            return address;                                                                        \
        lanes_load_##bits(out, address, sizeof(u##bits), masks, lanes);                            \
        return out;                                                                                \
    }                                                                                              \
    static void lanes_copy_##bits(void *out, void *in, u32 lanes) {                                \
        FOR_EACH_PACK(WRITE(u##bits, out, READ(u##bits, in)))                                      \
    }
SIZED_ROUTINES(32)
SIZED_ROUTINES(64)

#define SPLAT_ROUTINE(type)                                                                        \
    static void lanes_splat_##type(void *out, type a, u32 lanes) {                                 \
        FOR_EACH_PACK(WRITE(type, out, pack_splat_##type(a)))                                      \
    }
SPLAT_ROUTINE(flag)
SPLAT_ROUTINE(u32)
SPLAT_ROUTINE(u64)
SPLAT_ROUTINE(f32)
SPLAT_ROUTINE(f64)

static void lanes_fence(void) {
    __atomic_thread_fence(__ATOMIC_SEQ_CST);
}

/* Where there is no such mode, denormals are kept, as the specification allows. */
static void lanes_flush_denormals(flag is_on) {
#if defined(__SSE2__)
    enum { FLUSH_RESULTS_AND_OPERANDS = 0x8040 };
    u32 others = __builtin_ia32_stmxcsr() & ~(u32)FLUSH_RESULTS_AND_OPERANDS;
    __builtin_ia32_ldmxcsr(others | is_on * FLUSH_RESULTS_AND_OPERANDS);
#elif defined(__aarch64__)
    enum { FLUSH = 1 << 24 };
    u64 control;
    __asm__ volatile("mrs %0, fpcr" : "=r"(control));
    __asm__ volatile("msr fpcr, %0" : : "r"((control & ~(u64)FLUSH) | is_on * FLUSH));
#else
    (void)is_on;
#endif
}

static void lanes_call(void *function, void *launch, void *requests, void *masks, u32 lanes) {
    FOR_EACH_MASKED(pack_call(function, launch, READ(u64, requests), mask))
}

static void lanes_number(void *out, u32 lanes) {
    FOR_EACH_PACK(WRITE(u32, out, pack_numbers + (u32)i))
}

static u32 lanes_reach(void *masks, u32 lanes) {
    for (; lanes > 0; lanes -= LANE_STEP) {
        pack_flag some = pack_splat_flag(0);
        for (size_t part = 0; part < LANE_STEP; part += PACK_LANES)
            some |= pack_read_flag((const flag *)masks + (lanes - LANE_STEP) + part);
        if (pack_bits(some))
            break;
    }
    return lanes;
}

static flag lanes_all(void *masks, u32 lanes) {
    pack_flag every = pack_everyone;
    FOR_EACH_PACK(every &= READ(flag, masks))
    return pack_bits(every) == PACK_ALL_BITS;
}

/* Generated code declares the helpers as helpers.def does, so a mismatch must not compile. */
#define HELPER(name, result, parameters) static result lanes_##name parameters;
#include "compiler/target/helpers.def"
#undef HELPER

#define ENTRY(function) (lane_function *)(function),
#define ENTRY_1(name, x) ENTRY(name##_##x)
#define ENTRY_2(name, x, y) ENTRY(name##_##x##y)
#define ENTRY_3(name, x, y, z) ENTRY(name##_##x##y##z)
#define SCALAR_ENTRY_PLAIN(name) NULL,
#define SCALAR_ENTRY_CALLED(name) ENTRY(name##_s_only)
#define LIBRARY_ENTRY(name, count)                                                                 \
    {ENTRY(name##_s_only) ENTRY(register_##name){MIXTURES_##count(ENTRY_##count, name)}},

const struct target TARGET = {
    .name = TARGET_NAME,
    .compiler_flags = TARGET_FLAGS,
    .pack_lanes = PACK_LANES,
    .has_generator = HAS_GENERATOR,
    .has_fma = HAS_FUSED_MULTIPLY_ADD,
    .forms =
        {
#define FORM(name, opcode, style, count, ...)                                                      \
    {SCALAR_ENTRY_##style(name) NULL, {MIXTURES_##count(ENTRY_##count, name)}},
#include "compiler/ir/forms.def"
#define MATH(opcode, function, count, accuracy)                                                    \
    LIBRARY_ENTRY(opcode##_f32, count) LIBRARY_ENTRY(opcode##_f64, count)
#include "compiler/ir/math.def"
        },
    .helpers =
        {
#define HELPER(name, result, parameters) ENTRY(lanes_##name)
#include "compiler/target/helpers.def"
        },
};
