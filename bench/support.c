/* Failure, allocation, files and medians. */
#include "bench/support.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

void fail(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fputs("manycl-bench: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    exit(EXIT_TROUBLE);
}

void *must_have(void *memory) {
    if (!memory)
        fail("out of memory");
    return memory;
}

void *allocate(size_t size) {
    return must_have(calloc(larger_of(size, 1), 1));
}

char *read_file(const char *path, size_t *size) {
    struct stat status;
    FILE *file = fopen(path, "rb");
    if (!file || fstat(fileno(file), &status) != 0)
        fail("cannot read %s: %s", path, strerror(errno));
    char *data = allocate((size_t)status.st_size + 1);
    size_t length = fread(data, 1, (size_t)status.st_size, file);
    fclose(file);
    if (size)
        *size = length;
    return data;
}

static int compare_values(const void *a, const void *b) {
    double x = *(const double *)a, y = *(const double *)b;
    return (x > y) - (x < y);
}

double median(double *values, size_t count) {
    qsort(values, count, sizeof *values, compare_values);
    return (values[(count - 1) / 2] + values[count / 2]) / 2;
}
