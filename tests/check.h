/* Assertions for test programs. A failed check prints its place and ends the test. */
#ifndef MANYCL_TESTS_CHECK_H
#define MANYCL_TESTS_CHECK_H

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CHECK(condition) check_true((condition), #condition, __FILE__, __LINE__)
#define CHECK_EQUAL(actual, expected)                                                              \
    check_equal((long long)(actual), (long long)(expected), #actual, __FILE__, __LINE__)
#define CHECK_CONTAINS(text, part) check_contains((text), (part), __FILE__, __LINE__)

static inline void check_true(bool holds, const char *what, const char *file, int line) {
    if (holds)
        return;
    fprintf(stderr, "%s:%d: failed: %s\n", file, line, what);
    exit(1);
}

static inline void check_equal(long long actual, long long expected, const char *what,
                               const char *file, int line) {
    if (actual == expected)
        return;
    fprintf(stderr, "%s:%d: %s is %lld, expected %lld\n", file, line, what, actual, expected);
    exit(1);
}

static inline void check_contains(const char *text, const char *part, const char *file, int line) {
    if (text && strstr(text, part))
        return;
    fprintf(stderr, "%s:%d: expected \"%s\" in:\n%s\n", file, line, part, text ? text : "(null)");
    exit(1);
}

#endif
