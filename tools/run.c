/* manycl run: sets up the environment so that OpenCL means ManyCL, and becomes the program. Under
 * --check it stays, to learn from a file whether any process that the program started had a report.
 */
#include "tools/guest.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { EXIT_FAULTS_FOUND = 123 };

/* Returns whether the log holds anything, which is added to the user's own if there is one. */
static bool pass_on_log(const char *path, const char *users_path) {
    FILE *log = fopen(path, "r");
    int first = log ? getc(log) : EOF;
    FILE *copy = first != EOF && *users_path ? fopen(users_path, "a") : NULL;
    for (int c = first; copy && c != EOF; c = getc(log))
        putc(c, copy);
    if (first != EOF && *users_path && (!copy || fclose(copy) != 0))
        complain("cannot write %s: %s", users_path, strerror(errno));
    if (log)
        fclose(log);
    return first != EOF;
}

static int run_checked(char **words) {
    const char *setting = getenv("MANYCL_CHECK_LOG");
    char *users_path = format_text("%s", setting ? setting : ""), *path = make_temporary(false);
    set_variable("MANYCL_CHECK", "1");
    set_variable("MANYCL_CHECK_LOG", path);
    int status = run_guest(words);
    bool has_faults = pass_on_log(path, users_path);
    unlink(path);
    free(path);
    free(users_path);
    if (has_faults)
        complain("checked mode found faults in %s", words[0]);
    return status == 0 && has_faults ? EXIT_FAULTS_FOUND : status;
}

static int run_program(struct command_line *line) {
    bool checks = read_guest_options(line, "+:h", (struct option){"check", no_argument, NULL, 'c'});
    char **words = select_platform(line);
    return checks ? run_checked(words) : become_guest(words);
}

const struct subcommand run_subcommand = {
    "run",
    "Runs an OpenCL program with ManyCL as its only platform",
    "manycl run [OPTION]... [--] PROGRAM [ARGUMENT]...",
    GUEST_OPTIONS_HELP
    "  --check                  report bad accesses, barriers and races in kernels\n"
    "\nThe exit status is the program's, or 127 if it was not found, 126 if it could\n"
    "not be run, and 125 if ManyCL's library is missing. Under --check, 0 becomes\n"
    "123 if there was a report.\n",
    run_program,
};
