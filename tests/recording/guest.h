/* What the recorded program and the tests that read its recordings agree on. */
#ifndef MANYCL_TESTS_RECORDING_GUEST_H
#define MANYCL_TESTS_RECORDING_GUEST_H

#include <stddef.h>

enum { MILLION = 1 << 20, MANY_LAUNCHES = 10000, IMAGE_WIDTH = 8 };

static inline int trips_of(size_t item) {
    return (int)(item * 7 % 13);
}

/* The launches of the case "counts", before that of the kernel `pixels`. */
static const struct shape {
    const char *kernel;
    size_t global_size[2], local_size[2];
} shapes[] = {
    {"ramp", {3000, 1}, {1, 1}},   {"ramp", {3000, 1}, {100, 1}},   {"ramp", {96, 12}, {4, 3}},
    {"ramp", {4, 64}, {2, 8}},     {"ramp", {2048, 1}, {1024, 1}},  {"ramp", {1001, 1}, {64, 1}},
    {"ramp", {21, 10}, {8, 4}},    {"rounds", {1300, 1}, {100, 1}}, {"rounds", {130, 1}, {100, 1}},
    {"choice", {512, 1}, {32, 1}}, {"kinds", {64, 1}, {16, 1}},     {"nested", {96, 1}, {8, 1}},
    {"turns", {64, 1}, {8, 1}},
};

/* The case "sources" launches each of these once, then `strided` with each stride, and then
 * `gather` with indices that have each stride, and GATHERS times more. */
static const char *const source_kernels[] = {
    "taps_2",      "taps_16", "taps_30", "built_ins", "short_branch", "waits_at_once",
    "waits_later", "skewed",  "compact", "passes",    "either_space", "nests"};
static const int strides[] = {1, 16, 2, 1};
enum { SOURCE_ITEMS = 2048, SOURCE_GROUP = 64, GATHERS = 200 };

/* The fills of the case "ordering", by their sizes in bytes. */
enum fill {
    FILL_FIRST = 1,
    FILL_IN_ORDER,
    FILL_UNORDERED,
    FILL_BESIDE,
    FILL_AFTER_BARRIER,
    FILL_AFTER_EVENT,
    FILL_GATED,
    FILL_AFTER_FINISH,
    FILL_POLLED,
    FILL_AFTER_POLL,
    FILL_IN_THREAD,
    FILL_IN_CALLBACK,
    FILL_AFTER_CALLBACK,
    FILL_END,
};

#define AWKWARD_NAME "</title><script>alert('&')</script>"

#endif
