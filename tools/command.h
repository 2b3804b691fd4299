/* What the subcommands of `manycl` share: their table's rows, and reading the command line. */
#ifndef MANYCL_TOOLS_COMMAND_H
#define MANYCL_TOOLS_COMMAND_H

#include "common/must_have.h"

#include <getopt.h>

enum { EXIT_USAGE = 2 };

/* A subcommand's name and the words after it, as getopt_long takes them. */
struct command_line {
    const struct subcommand *subcommand; /* NULL until one is chosen */
    int count;
    char **words;
    int long_index; /* the place of the latest long option in its table */
    bool is_past_options;
};

struct subcommand {
    const char *name, *summary;
    const char *synopsis, *details;        /* for its --help */
    int (*run)(struct command_line *line); /* returns the exit status */
};

extern const struct subcommand info_subcommand, run_subcommand, build_subcommand, report_subcommand,
    plan_subcommand, record_subcommand;

/* One line on stderr, after "manycl: ". */
void complain(const char *format, ...) PRINTF_LIKE(1, 2);

/* Complains, points to --help and ends the program with EXIT_USAGE. */
_Noreturn void usage_error(const struct command_line *line, const char *format, ...)
    PRINTF_LIKE(2, 3);

enum { OPERAND = 1, END_OF_OPTIONS = -1 };

/* The last rows of every table of long options. */
/* clang-format off */
#define HELP_AND_END {"help", no_argument, NULL, 'h'}, {0}
/* clang-format on */

/* getopt_long, which also answers --help and makes any mistake a usage error. `letters` starts with
 * "+:h" to stop at the first operand, or with "-:h" to get each as OPERAND. */
int next_option(struct command_line *line, const char *letters, const struct option *options);

/* Stores the operand that next_option has found. A second one is a usage error. */
void take_operand(const struct command_line *line, const char **operand);

/* Returns `status`, or a failure if stdout could not be written. */
int finish_output(int status);

#endif
