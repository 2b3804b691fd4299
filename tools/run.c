/* manycl run: sets up the environment so that OpenCL means ManyCL, and becomes the program. */
#include "tools/guest.h"

static int run_program(struct command_line *line) {
    while (has_more_options(line))
        take_guest_option(line);
    select_platform(line);
    return become_guest(line->next);
}

const struct subcommand run_subcommand = {
    "run",
    "Runs an OpenCL program with ManyCL as its only platform",
    "manycl run [OPTION]... [--] PROGRAM [ARGUMENT]...",
    GUEST_OPTIONS_HELP
    "\nThe exit status is the program's, or 127 if it was not found, 126 if it could\n"
    "not be run, and 125 if ManyCL's library is missing.\n",
    run_program,
};
