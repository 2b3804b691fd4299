/* manycl run: sets up the environment so that OpenCL means ManyCL, and becomes the program. Under
 * --check it stays, to learn from a file whether any process that the program started had a report.
 */
#include "common/settings.h"
#include "tools/guest.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { EXIT_FAULTS_FOUND = 123 };

/* Returns whether the log holds more than warnings. It is added to the user's own if there is one.
 */
static bool pass_on_log(const char *path, const char *users_path) {
    static const char warning[] = "manycl: " WARNING_PREFIX;
    FILE *log = fopen(path, "r"), *copy = NULL;
    bool has_lines = false, has_faults = false;
    char *line = NULL;
    for (size_t room = 0; log && getline(&line, &room, log) > 0; has_lines = true) {
        has_faults |= strncmp(line, warning, strlen(warning)) != 0;
        if (!has_lines && *users_path)
            copy = fopen(users_path, "a");
        if (copy)
            fputs(line, copy);
    }
    if (has_lines && *users_path && (!copy || fclose(copy) != 0))
        complain("cannot write %s: %s", users_path, strerror(errno));
    free(line);
    if (log)
        fclose(log);
    return has_faults;
}

/* With no levels of its own, the option keeps those of the environment. */
static void turn_checks_on(const struct command_line *line, const char *levels) {
    const char *setting = getenv("MANYCL_CHECK");
    if (!strchr(levels, '=') && *levels)
        usage_error(line, "--check is '%s', but accepts a list such as flags=warn,race=off",
                    levels);
    if (*levels)
        take_setting(line, "check", levels);
    else
        take_setting(line, "check", setting && strchr(setting, '=') ? setting : "1");
}

static int run_checked(char **words) {
    const char *setting = getenv("MANYCL_CHECK_LOG");
    char *users_path = format_text("%s", setting ? setting : ""), *path = make_temporary(false);
    set_variable("MANYCL_CHECK_LOG", path);
    int status = run_guest(words);
    bool has_faults = pass_on_log(path, users_path);
    unlink(path);
    free(path);
    free(users_path);
    if (has_faults)
        complain("checked mode found faults in %s; --check=KIND=warn lets a [KIND] pass", words[0]);
    return status == 0 && has_faults ? EXIT_FAULTS_FOUND : status;
}

static int run_program(struct command_line *line) {
    const char *checks =
        read_guest_options(line, "+:h", (struct option){"check", optional_argument, NULL, 'c'});
    if (checks)
        turn_checks_on(line, checks);
    char **words = select_platform(line);
    return checks ? run_checked(words) : become_guest(words);
}

const struct subcommand run_subcommand = {
    "run",
    "Runs an OpenCL program with ManyCL as its only platform",
    "manycl run [OPTION]... [--] PROGRAM [ARGUMENT]...",
    GUEST_OPTIONS_HELP
    "  --check                  report bad accesses, barriers and races in kernels\n"
    "  --check=KIND=LEVEL,...   the same, with some kinds of report at warn or off\n"
    "\nThe exit status is the program's, or 127 if it was not found, 126 if it could\n"
    "not be run, and 125 if ManyCL's library is missing. Under --check, 0 becomes\n"
    "123 if there was a report other than a warning.\n",
    run_program,
};
