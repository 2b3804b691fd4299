/* What the tests of the front end share. Each function ends the test if it cannot do its job. */
#ifndef MANYCL_TESTS_FRONTEND_SUPPORT_H
#define MANYCL_TESTS_FRONTEND_SUPPORT_H

#include "compiler/program/program.h"
#include "tests/check.h"

struct build_request request_for(const char *source, const char *options);
struct build_result try_build(const char *source, const char *options);

/* Checks that there is no log, and that every kernel lowers to valid IR. */
struct program *take_program(struct build_result result);
void check_builds(const char *source, const char *options);
void check_kernels_lower(const struct program *program);

/* Checks the status, and that the log says `message`. */
void check_refused(struct build_result result, enum build_status status, const char *message);

/* The first 32 bits of the constant data. It releases the program. */
int32_t take_first_constant(struct program *program);

/* Both are for the caller to free. The contents have a NUL after them. */
char *print_kernel(const struct program *program, size_t index);
char *contents_of(const char *path, size_t *size);

void write_file(const char *path, const char *text);

/* Makes an empty folder the current one, until the test ends. */
void enter_scratch_folder(void);

#endif
