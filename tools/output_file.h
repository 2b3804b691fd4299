/* Writing a file so that a failure leaves the old one as it was. */
#ifndef MANYCL_TOOLS_OUTPUT_FILE_H
#define MANYCL_TOOLS_OUTPUT_FILE_H

#include "tools/command.h"

#include <stdio.h>

/* Returns false, with errno set, if it fails. */
typedef bool output_writer(FILE *file, void *contents);

/* Both complain if they fail. The second only tries, for use before long work. */
bool write_output(const char *path, output_writer *write, void *contents);
bool can_write_output(const char *path);

/* A usage error if `output` is the input file, or one in a list of profiles, which may be NULL. */
void protect_input(const struct command_line *line, const char *input, const char *output);
void protect_profiles(const struct command_line *line, const char *list, const char *output);

#endif
