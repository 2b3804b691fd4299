/* Options become settings in the environment, which the program and its children inherit. */
#include "tools/guest.h"

#include "common/temporary.h"
#include "model/profile.h"
#include "tools/library.h"

#include <ctype.h>
#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

void set_variable(const char *name, const char *value) {
    if (setenv(name, value, true) == 0)
        return;
    complain("cannot set %s: %s", name, strerror(errno));
    exit(EXIT_OWN_FAILURE);
}

/* The library would find a mistake only once the program is running. */
static void check_profiles(const struct command_line *line, const char *list) {
    struct profile profiles[MAX_DEVICES];
    struct profile_error error;
    if (profile_load_list(list, profiles, &error) == 0)
        usage_error(line, "%s", error.message);
}

void take_setting(const struct command_line *line, const char *option, const char *value) {
    char *setting = format_text("MANYCL_%s", option);
    for (char *c = setting; *c; c++)
        *c = (char)(*c == '-' ? '_' : toupper(*c));
    const char *accepted = settings_read(&(struct settings){0}, setting, value);
    if (accepted)
        usage_error(line, "--%s is '%s', but accepts %s", option, value, accepted);
    if (strcmp(option, "profile") == 0)
        check_profiles(line, value);
    set_variable(setting, value);
    free(setting);
}

const char *read_guest_options(struct command_line *line, const char *letters, struct option own) {
    const struct option options[] = {
        {"pes", required_argument, NULL, 's'},
        {"profile", required_argument, NULL, 's'},
        {"driver", required_argument, NULL, 's'},
        {"reserve", required_argument, NULL, 's'},
        {"hold", required_argument, NULL, 's'},
        {"policy", required_argument, NULL, 's'},
        {"device-type", required_argument, NULL, 's'},
        {"timeout", required_argument, NULL, 's'},
        own,
        HELP_AND_END,
    };
    const char *own_value = NULL;
    for (int option; (option = next_option(line, letters, options)) != END_OF_OPTIONS;) {
        const char *value = optarg ? optarg : "";
        if (option == 's')
            take_setting(line, options[line->long_index].name, value);
        else
            own_value = value;
    }
    return own_value;
}

char *make_temporary(bool is_folder) {
    char *parent = realpath(temporary_folder(), NULL);
    char *path = parent ? format_text("%s/manycl-XXXXXX", parent) : NULL;
    int file = path && !is_folder ? mkstemp(path) : -1;
    if (path && is_folder ? !mkdtemp(path) : file < 0 || close(file) != 0) {
        complain("cannot make a %s in %s: %s", is_folder ? "folder" : "file", temporary_folder(),
                 strerror(errno));
        exit(EXIT_OWN_FAILURE);
    }
    free(parent);
    return path;
}

char **select_platform(const struct command_line *line) {
    if (!line->words[optind])
        usage_error(line, "a program is needed");
    struct library library;
    if (!library_find(&library))
        exit(EXIT_OWN_FAILURE);
    /* Our libOpenCL.so.1 comes before the system's, so no loader need be installed. */
    const char *earlier = getenv("LD_LIBRARY_PATH");
    char *search_path = earlier && *earlier ? format_text("%s:%s", library.stand_in_folder, earlier)
                                            : format_text("%s", library.stand_in_folder);
    set_variable("LD_LIBRARY_PATH", search_path);
    free(search_path);
    /* For a program that brings a loader of its own: ocl-icd reads one, and Khronos's the other. */
    set_variable("OCL_ICD_VENDORS", library.driver_path);
    set_variable("OCL_ICD_FILENAMES", library.driver_path);
    /* With no other platform to turn to, the program should find a device whatever it asks for. */
    const char *type = getenv("MANYCL_DEVICE_TYPE");
    if (!type || !*type)
        set_variable("MANYCL_DEVICE_TYPE", "any");
    return line->words + optind;
}

int become_guest(char **words) {
    execvp(words[0], words);
    int error = errno;
    complain("cannot run %s: %s", words[0], strerror(error));
    return error == ENOENT ? EXIT_NOT_FOUND : EXIT_CANNOT_RUN;
}

static int await_guest(pid_t guest, const char *name, const sigset_t *signals) {
    int status = 0;
    while (waitpid(guest, &status, WNOHANG) == 0) {
        siginfo_t sent;
        int number = sigwaitinfo(signals, &sent);
        /* What a terminal sends has reached the program already. */
        if (number > 0 && number != SIGCHLD && sent.si_code != SI_KERNEL)
            kill(guest, number);
    }
    if (!WIFSIGNALED(status))
        return WEXITSTATUS(status);
    complain("%s was ended by a signal: %s", name, strsignal(WTERMSIG(status)));
    return EXIT_BY_SIGNAL + WTERMSIG(status);
}

int run_guest(char **words) {
    static const int awaited[] = {SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM};
    sigset_t signals, earlier;
    sigemptyset(&signals);
    for (size_t i = 0; i < COUNT_OF(awaited); i++)
        sigaddset(&signals, awaited[i]);
    signal(SIGCHLD, SIG_DFL); /* if it is ignored, there is no status to wait for */
    sigprocmask(SIG_BLOCK, &signals, &earlier);
    pid_t guest = fork();
    if (guest == 0) {
        sigprocmask(SIG_SETMASK, &earlier, NULL);
        _exit(become_guest(words));
    }
    if (guest < 0)
        complain("cannot run %s: %s", words[0], strerror(errno));
    int status = guest < 0 ? EXIT_OWN_FAILURE : await_guest(guest, words[0], &signals);
    /* A signal that came as the program ended was meant for it. */
    while (sigtimedwait(&signals, NULL, &(struct timespec){0}) > 0)
        continue;
    sigprocmask(SIG_SETMASK, &earlier, NULL);
    return status;
}
