/* Writes the build log, and unwinds after errors. */
#include "compiler/frontend/diagnostics.h"

enum { MAX_ERRORS = 20, MAX_WARNINGS = 100, EXCERPT_REACH = 120 };

static bool is_line_end(char c) {
    return c == '\n' || c == '\r';
}

static const char *find_line(const struct source *source, uint32_t line) {
    const char *next = source->text, *end = next + source->length;
    for (; line > 1 && next < end; next++)
        line -= *next == '\n' || (*next == '\r' && next[1] != '\n');
    return next;
}

/* Bytes outside printable ASCII are replaced, as clients decode the log as UTF-8. */
static void add_printable(struct text *log, const char *start, size_t length) {
    size_t first = log->length;
    text_append(log, start, length);
    for (char *c = log->data + first; c < log->data + log->length; c++) {
        if (*c == '\t')
            *c = ' ';
        else if (*c < ' ' || *c > '~')
            *c = '?';
    }
}

static void add_excerpt(struct text *log, struct location at) {
    const char *line = find_line(at.source, at.line - at.source->line_shift);
    size_t rest = (size_t)(at.source->text + at.source->length - line), length = 0;
    while (length < rest && !is_line_end(line[length]))
        length++;
    size_t caret = smaller_of(at.column - 1, length);
    size_t first = caret - smaller_of(caret, EXCERPT_REACH);
    add_printable(log, line + first, smaller_of(length, caret + EXCERPT_REACH) - first);
    text_format(log, "\n%*s^\n", (int)(caret - first), "");
}

static PRINTF_LIKE(4, 0) void add_entry(struct text *log, struct location at, const char *severity,
                                        const char *format, va_list arguments) {
    struct text entry = {.arena = log->arena};
    if (at.source)
        text_format(&entry, "%s:%" PRIu32 ":%" PRIu32 ": ", at.source->name, at.line, at.column);
    text_format(&entry, "%s: ", severity);
    text_format_list(&entry, format, arguments);
    add_printable(log, entry.data, entry.length);
    text_add(log, "\n");
    if (at.source && at.source->text)
        add_excerpt(log, at);
}

static void count_error(struct diagnostics *diagnostics) {
    if (++diagnostics->error_count < MAX_ERRORS)
        return;
    text_add(&diagnostics->log, "error: too many errors; stopping\n");
    stop_if_failed(diagnostics);
}

void warn(struct diagnostics *diagnostics, struct location at, const char *format, ...) {
    if (diagnostics->hides_warnings || diagnostics->warning_count++ >= MAX_WARNINGS)
        return;
    const char *severity = diagnostics->warnings_are_errors ? "error" : "warning";
    va_list arguments;
    va_start(arguments, format);
    add_entry(&diagnostics->log, at, severity, format, arguments);
    va_end(arguments);
    if (diagnostics->warnings_are_errors)
        count_error(diagnostics);
}

void report(struct diagnostics *diagnostics, struct location at, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    add_entry(&diagnostics->log, at, "error", format, arguments);
    va_end(arguments);
    count_error(diagnostics);
}

void fail(struct diagnostics *diagnostics, struct location at, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    add_entry(&diagnostics->log, at, "error", format, arguments);
    va_end(arguments);
    count_error(diagnostics);
    unwind(diagnostics);
}

void unwind(struct diagnostics *diagnostics) {
    longjmp(diagnostics->recovery ? *diagnostics->recovery : *diagnostics->escape, DIAGNOSED_ERROR);
}

void stop_if_failed(struct diagnostics *diagnostics) {
    if (diagnostics->error_count)
        longjmp(*diagnostics->escape, DIAGNOSED_ERROR);
}

void check_limit(struct diagnostics *diagnostics, struct location at, enum limit limit,
                 uint64_t amount) {
    if (amount <= limits[limit].value)
        return;
    diagnostics->recovery = NULL;
    fail(diagnostics, at, OVER_LIMIT_FORMAT, limits[limit].value, limits[limit].what);
}
