#include "common/log.h"

#include "common/settings.h"

#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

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

void log_fault(const char *format, ...) {
    char line[LONGEST_LINE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    log_warn("%s", line);
    const char *path = settings_get()->check_log;
    int file = path ? open(path, O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0666) : -1;
    if (path && (file < 0 || dprintf(file, "manycl: %s\n", line) < 0))
        log_warn("cannot add that to %s, which MANYCL_CHECK_LOG names", path);
    if (file >= 0)
        close(file);
}
