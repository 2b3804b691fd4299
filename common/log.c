#include "common/log.h"

#include "common/settings.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { LONGEST_LINE = 1024 };

/* One write for each line keeps the lines of different threads apart. */
PRINTF_LIKE(1, 0) static void print_line(const char *format, va_list arguments) {
    char line[LONGEST_LINE] = "manycl: ";
    size_t length = strlen(line);
    vsnprintf(line + length, sizeof line - length, format, arguments);
    length = strlen(line);
    line[length] = '\n';
    fwrite(line, 1, length + 1, stderr);
}

void log_explain(const char *format, ...) {
    if (!settings_get()->log)
        return;
    va_list arguments;
    va_start(arguments, format);
    print_line(format, arguments);
    va_end(arguments);
}

void log_warn(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    print_line(format, arguments);
    va_end(arguments);
}
