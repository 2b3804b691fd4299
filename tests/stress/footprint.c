#include "tests/stress/footprint.h"

#include "common/basics.h"
#include "tests/check.h"

#include <glob.h>
#include <malloc.h>
#include <unistd.h>

/* The end is the least of several looks, since a background thread may be busy during one. */
enum { WARM_UP_ROUNDS = 3, LAST_LOOKS = 3 };

/* NULL unless a sanitizer has taken over the heap. */
size_t __sanitizer_get_current_allocated_bytes(void) __attribute__((weak, visibility("default")));

static size_t heap_size(void) {
    if (__sanitizer_get_current_allocated_bytes)
        return __sanitizer_get_current_allocated_bytes();
    struct mallinfo2 heap = mallinfo2();
    return heap.uordblks + heap.hblkhd;
}

/* Sanitizers keep freed memory resident on purpose. */
static size_t resident_size(void) {
    char line[128], *after_total;
    FILE *file = fopen("/proc/self/statm", "r");
    CHECK(file && fgets(line, sizeof line, file) && fclose(file) == 0);
    CHECK(strtoull(line, &after_total, 10) > 0);
    size_t size = strtoull(after_total, NULL, 10) * (size_t)sysconf(_SC_PAGESIZE);
    return __sanitizer_get_current_allocated_bytes ? 0 : size;
}

static size_t code_size(void) {
    FILE *file = fopen("/proc/self/maps", "r");
    CHECK(file);
    size_t size = 0;
    char *line = NULL, *rest;
    for (size_t capacity = 0; getline(&line, &capacity, file) > 0;) {
        size_t start = strtoull(line, &rest, 16), end = strtoull(rest + 1, &rest, 16);
        size += rest[3] == 'x' ? end - start : 0;
    }
    free(line);
    fclose(file);
    return size;
}

static size_t count_files(const char *pattern) {
    glob_t files;
    CHECK(glob(pattern, GLOB_NOSORT, NULL, &files) == 0);
    size_t count = files.gl_pathc;
    globfree(&files);
    return count;
}

static size_t descriptor_count(void) {
    return count_files("/proc/self/fd/*");
}

static size_t thread_count(void) {
    return count_files("/proc/self/task/*");
}

static const struct gauge {
    const char *name;
    size_t (*read)(void);
    size_t allowed_growth;
} gauges[] = {
    {"bytes of heap", heap_size, 512 << 10}, {"resident bytes", resident_size, 32 << 20},
    {"bytes of code", code_size, 256 << 10}, {"descriptors", descriptor_count, 8},
    {"threads", thread_count, 12},
};

void check_flat(void (*do_round)(void *state), void *state, unsigned round_count) {
    size_t before[COUNT_OF(gauges)] = {0}, after[COUNT_OF(gauges)];
    memset(after, 0xff, sizeof after);
    CHECK(round_count > WARM_UP_ROUNDS + LAST_LOOKS);
    for (unsigned round = 1; round <= round_count; round++) {
        do_round(state);
        for (size_t i = 0; i < COUNT_OF(gauges); i++) {
            if (round <= WARM_UP_ROUNDS)
                before[i] = larger_of(before[i], gauges[i].read());
            else if (round + LAST_LOOKS > round_count)
                after[i] = smaller_of(after[i], gauges[i].read());
        }
    }
    for (size_t i = 0; i < COUNT_OF(gauges); i++) {
        fprintf(stderr, "%s: from %zu to %zu\n", gauges[i].name, before[i], after[i]);
        CHECK(after[i] <= before[i] + gauges[i].allowed_growth);
    }
}
