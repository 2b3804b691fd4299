/* Small helpers that every folder uses. */
#ifndef MANYCL_COMMON_BASICS_H
#define MANYCL_COMMON_BASICS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define PRINTF_LIKE(format_index, first_argument)                                                  \
    __attribute__((format(printf, format_index, first_argument)))

enum { PROBLEM_SIZE = 200 }; /* of a message that says why something failed */

static inline uint64_t smaller_of(uint64_t a, uint64_t b) {
    return a < b ? a : b;
}

static inline uint64_t larger_of(uint64_t a, uint64_t b) {
    return a > b ? a : b;
}

static inline uint64_t divide_rounding_up(uint64_t value, uint64_t divisor) {
    return value / divisor + (value % divisor != 0);
}

static inline uint64_t round_up(uint64_t value, uint64_t multiple) {
    return divide_rounding_up(value, multiple) * multiple;
}

static inline bool is_power_of_two(uint64_t value) {
    return value != 0 && (value & (value - 1)) == 0;
}

/* Moves `*text` past the prefix, if it starts with it. */
static inline bool skip_prefix(const char **text, const char *prefix) {
    bool matches = !strncmp(*text, prefix, strlen(prefix));
    *text += matches ? strlen(prefix) : 0;
    return matches;
}

#endif
