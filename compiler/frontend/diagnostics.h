/* The build log: errors and warnings, each with its place, its source line and a caret. */
#ifndef MANYCL_COMPILER_FRONTEND_DIAGNOSTICS_H
#define MANYCL_COMPILER_FRONTEND_DIAGNOSTICS_H

#include "compiler/ir/limits.h"

/* A file, or the part of one that follows a #line. */
struct source {
    const char *name;
    const char *text; /* NULL for a program loaded from a binary */
    size_t length;
    uint32_t line_shift; /* what #line adds, with wrapping, to the true line number */
};

struct location {
    const struct source *source;
    uint32_t line, column;
};

/* What setjmp returns after an error. */
enum { DIAGNOSED_ERROR = ARENA_EXHAUSTED + 1 };

struct diagnostics {
    struct text log;
    jmp_buf *escape;   /* ends the build */
    jmp_buf *recovery; /* where the parser can go on after an error, or NULL */
    bool hides_warnings, warnings_are_errors;
    unsigned error_count, warning_count;
};

void warn(struct diagnostics *diagnostics, struct location at, const char *format, ...)
    PRINTF_LIKE(3, 4);

/* Logs an error and returns, unless there have been too many. */
void report(struct diagnostics *diagnostics, struct location at, const char *format, ...)
    PRINTF_LIKE(3, 4);

/* Logs an error and unwinds. */
_Noreturn void fail(struct diagnostics *diagnostics, struct location at, const char *format, ...)
    PRINTF_LIKE(3, 4);

/* Jumps to the recovery point if there is one, and otherwise ends the build. */
_Noreturn void unwind(struct diagnostics *diagnostics);

/* Ends the build if an error has been logged. */
void stop_if_failed(struct diagnostics *diagnostics);

/* Ends the build with an error if `amount` is over the limit. */
void check_limit(struct diagnostics *diagnostics, struct location at, enum limit limit,
                 uint64_t amount);

#endif
