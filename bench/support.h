/* Helpers for the whole benchmark program. Any failure ends the process with a message. */
#ifndef MANYCL_BENCH_SUPPORT_H
#define MANYCL_BENCH_SUPPORT_H

#include "common/must_have.h"

enum { EXIT_TROUBLE = 2 };

_Noreturn PRINTF_LIKE(1, 2) void fail(const char *format, ...);

/* These return memory for the caller to free. */
void *allocate(size_t size);                     /* zeroed */
char *read_file(const char *path, size_t *size); /* NUL-terminated; `size` may be NULL */

/* Sorts the values. */
double median(double *values, size_t count);

#endif
