/* For ManyCL's own programs, which end when memory runs out. The library never does. */
#ifndef MANYCL_COMMON_MUST_HAVE_H
#define MANYCL_COMMON_MUST_HAVE_H

#include "common/basics.h"

#include <stdarg.h>
#include <stdio.h>

/* Returns `memory`, or ends the program if that is NULL. Each program defines it. */
void *must_have(void *memory);

/* A new string, for the caller to free. */
PRINTF_LIKE(1, 2) static inline char *format_text(const char *format, ...) {
    char *text;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    return must_have(length < 0 ? NULL : text);
}

#endif
