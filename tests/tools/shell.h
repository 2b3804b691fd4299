/* Running the manycl command as a user would. $BUILD is the build tree. */
#ifndef MANYCL_TESTS_TOOLS_SHELL_H
#define MANYCL_TESTS_TOOLS_SHELL_H

#include "tests/support/fixture.h"

/* The shell command must end with `status`. Returns its stdout and stderr, until the next call. */
const char *shell(int status, const char *command);

void write_file(const char *path, const char *text);

/* Loads a binary whose only kernel takes an int pointer, runs it, and returns what it stores. */
cl_int run_binary(const char *path);

#endif
