/* What the subcommands of `manycl` share: their table's rows, and reading the command line. */
#ifndef MANYCL_TOOLS_COMMAND_H
#define MANYCL_TOOLS_COMMAND_H

#include "common/must_have.h"

enum { EXIT_USAGE = 2 };

struct command_line {
    const struct subcommand *subcommand; /* NULL until one is chosen */
    char **next;                         /* the words that are left, up to a null pointer */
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

/* These take the next word only if it is the one named. */
bool take_flag(struct command_line *line, const char *name);
bool take_help(struct command_line *line);

/* The value in "--name VALUE", "--name=VALUE", "-n VALUE" or "-nVALUE", or else NULL. */
const char *take_value(struct command_line *line, const char *name);

/* For a word that the subcommand has no use for. Answers --help, or else is a usage error. */
_Noreturn void stop_at_next_word(struct command_line *line);

/* Whether a word is meant as an option. A lone "-" is not. */
bool is_option(const char *word);

/* Returns `status`, or a failure if stdout could not be written. */
int finish_output(int status);

#endif
