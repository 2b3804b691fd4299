/* Vector and half loads and stores, asynchronous copies and shuffles (sections 6.12.7, 6.12.10
 * and 6.12.12). */
#include "compiler/builtins/table.h"

static struct ir_node *emit_nothing(const struct primitive *call) {
    (void)call;
    return NULL;
}

enum { SIZED = ANY_WIDTH | NAMES_WIDTH, SIZED_AND_ROUNDED = SIZED | NAMES_ROUNDING };

#define COPY(name, ...)                                                                            \
    { name, NUMBERS, ANY_WIDTH, {EVENT, __VA_ARGS__}, SOURCE }

const struct builtin builtin_memory_table[] = {
    {"vload", NUMBERS, VECTORS | NAMES_WIDTH, {GEN, SIZE, SCALARS_IN}, SOURCE},
    {"vstore", NUMBERS, VECTORS | NAMES_WIDTH, {NOTHING, GEN, SIZE, SCALARS_OUT}, SOURCE},
    {"vload_half", ONLY(FLOAT), SIZED, {GEN, SIZE, HALVES_IN}, SOURCE},
    {"vloada_half", ONLY(FLOAT), SIZED, {GEN, SIZE, HALVES_IN}, SOURCE},
    {"vstore_half", REALS, SIZED_AND_ROUNDED, {NOTHING, GEN, SIZE, HALVES_OUT}, SOURCE},
    {"vstorea_half", REALS, SIZED_AND_ROUNDED, {NOTHING, GEN, SIZE, HALVES_OUT}, SOURCE},
    {"__from_half", ONLY(FLOAT), COMPONENTWISE, {GEN, USHORT_N}, SOURCE},
    {"__to_half", REALS, COMPONENTWISE | NAMES_ROUNDING, {USHORT_N, GEN}, SOURCE},

    {"shuffle", NUMBERS, SHUFFLE_WIDTHS, {GEN, GEN_SHUFFLED, GEN_UNSIGNED}, SOURCE},
    {"shuffle2", NUMBERS, SHUFFLE_WIDTHS, {GEN, GEN_SHUFFLED, GEN_SHUFFLED, GEN_UNSIGNED}, SOURCE},

    COPY("async_work_group_copy", LOCAL_OUT, GLOBAL_IN, SIZE, EVENT),
    COPY("async_work_group_copy", GLOBAL_OUT, LOCAL_IN, SIZE, EVENT),
    COPY("async_work_group_strided_copy", LOCAL_OUT, GLOBAL_IN, SIZE, SIZE, EVENT),
    COPY("async_work_group_strided_copy", GLOBAL_OUT, LOCAL_IN, SIZE, SIZE, EVENT),
    {"wait_group_events", NOT_GENERIC, SCALAR, {NOTHING, INT_1, EVENTS}, SOURCE},
    {"prefetch", NUMBERS, ANY_WIDTH, {NOTHING, GLOBAL_IN, SIZE}, EMIT(emit_nothing)},
    {"__place_in_group", NOT_GENERIC, SCALAR, {UINT_1}, SOURCE},
    {"__group_size", NOT_GENERIC, SCALAR, {UINT_1}, SOURCE},
    {0},
};
