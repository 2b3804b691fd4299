/* manycl run: sets up the environment so that OpenCL means ManyCL, and becomes the program. */
#include "tools/command.h"
#include "tools/library.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* As env and the shells have them. */
enum { EXIT_OWN_FAILURE = 125, EXIT_CANNOT_RUN = 126, EXIT_NOT_FOUND = 127 };

static const struct {
    const char *option, *setting;
} options[] = {
    {"--pes", "MANYCL_PES"},
    {"--reserve", "MANYCL_RESERVE"},
    {"--policy", "MANYCL_POLICY"},
    {"--device-type", "MANYCL_DEVICE_TYPE"},
};

static void set_variable(const char *name, const char *value) {
    if (setenv(name, value, true) == 0)
        return;
    complain("cannot set %s: %s", name, strerror(errno));
    exit(EXIT_OWN_FAILURE);
}

static void take_option(struct command_line *line) {
    for (size_t i = 0; i < COUNT_OF(options); i++) {
        const char *value = take_value(line, options[i].option);
        if (!value)
            continue;
        const char *accepted = settings_check(options[i].setting, value);
        if (accepted)
            usage_error(line, "%s is '%s', but accepts %s", options[i].option, value, accepted);
        set_variable(options[i].setting, value);
        return;
    }
    stop_at_next_word(line);
}

static void select_platform(const struct library *library) {
    /* Our libOpenCL.so.1 comes before the system's, so no loader need be installed. */
    const char *earlier = getenv("LD_LIBRARY_PATH");
    char *search_path = earlier && *earlier
                            ? format_text("%s:%s", library->stand_in_folder, earlier)
                            : format_text("%s", library->stand_in_folder);
    set_variable("LD_LIBRARY_PATH", search_path);
    free(search_path);
    /* For a program that brings a loader of its own: ocl-icd reads one, and Khronos's the other. */
    set_variable("OCL_ICD_VENDORS", library->driver_path);
    set_variable("OCL_ICD_FILENAMES", library->driver_path);
}

static int run_program(struct command_line *line) {
    while (*line->next && is_option(*line->next) && !take_flag(line, "--"))
        take_option(line);
    const char *program = *line->next;
    if (!program)
        usage_error(line, "a program is needed");
    struct library library;
    if (!library_find(&library))
        return EXIT_OWN_FAILURE;
    select_platform(&library);
    execvp(program, line->next);
    int error = errno;
    complain("cannot run %s: %s", program, strerror(error));
    return error == ENOENT ? EXIT_NOT_FOUND : EXIT_CANNOT_RUN;
}

const struct subcommand run_subcommand = {
    "run",
    "Runs an OpenCL program with ManyCL as its only platform",
    "manycl run [OPTION]... [--] PROGRAM [ARGUMENT]...",
    "  --pes N[,N...]           PEs, from 1 to 4096; a list makes a device for each\n"
    "  --reserve KERNEL=N,...   PEs to reserve for kernels of these names\n"
    "  --policy POLICY          reserve (the default) or exclusive\n"
    "  --device-type TYPE       accelerator (the default), cpu or gpu\n\n"
    "The exit status is the program's, or 127 if it was not found, 126 if it could\n"
    "not be run, and 125 if ManyCL's library is missing.\n",
    run_program,
};
