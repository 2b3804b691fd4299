/* Starting a user's program on ManyCL, for the subcommands that do. */
#ifndef MANYCL_TOOLS_GUEST_H
#define MANYCL_TOOLS_GUEST_H

#include "tools/command.h"

/* As env and the shells have them. */
enum { EXIT_OWN_FAILURE = 125, EXIT_CANNOT_RUN = 126, EXIT_NOT_FOUND = 127, EXIT_BY_SIGNAL = 128 };

#define GUEST_OPTIONS_HELP                                                                         \
    "  --pes N[,N...]           PEs, from 1 to 4096 or host; a list makes several devices\n"       \
    "  --profile PROFILE,...    the array profile that shapes each device\n"                       \
    "  --driver DRIVER          threads (the default), or riscv for harts under QEMU\n"            \
    "  --reserve KERNEL=N,...   PEs to reserve for kernels of these names\n"                       \
    "  --hold KERNEL=N,...      PEs to keep for those kernels between their launches\n"            \
    "  --policy POLICY          reserve (the default) or exclusive\n"                              \
    "  --device-type TYPE       any (the default), accelerator, cpu or gpu\n"                      \
    "  --timeout SECONDS        stop any kernel that runs for longer\n"

/* Takes the options above into the environment. Returns the value of the subcommand's `own` option:
 * "" if it has none, or NULL if it was not given. `letters` is for next_option. */
const char *read_guest_options(struct command_line *line, const char *letters, struct option own);

/* The option --device-type stands for the setting MANYCL_DEVICE_TYPE, and so on. */
void take_setting(const struct command_line *line, const char *option, const char *value);

/* These three end the command if they fail. */

void set_variable(const char *name, const char *value);

/* An empty file or folder, by an absolute path, as the program may change its folder. */
char *make_temporary(bool is_folder);

/* Sets up the environment so that OpenCL means ManyCL, and returns the program's words. */
char **select_platform(const struct command_line *line);

/* Returns only if that fails, with the exit status. */
int become_guest(char **words);

/* Runs the program to its end, and returns its exit status as a shell would give it. Signals that
 * ask to stop go to the program, and leave this command alive. */
int run_guest(char **words);

#endif
