/* Options become settings in the environment, which the program and its children inherit. */
#include "tools/guest.h"

#include "model/profile.h"
#include "tools/library.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static const struct {
    const char *option, *setting;
} options[] = {
    {"--pes", "MANYCL_PES"},
    {"--profile", "MANYCL_PROFILE"},
    {"--reserve", "MANYCL_RESERVE"},
    {"--policy", "MANYCL_POLICY"},
    {"--device-type", "MANYCL_DEVICE_TYPE"},
    {"--timeout", "MANYCL_TIMEOUT"},
};

void set_variable(const char *name, const char *value) {
    if (setenv(name, value, true) == 0)
        return;
    complain("cannot set %s: %s", name, strerror(errno));
    exit(EXIT_OWN_FAILURE);
}

bool has_more_options(struct command_line *line) {
    return *line->next && is_option(*line->next) && !take_flag(line, "--");
}

/* The library would find a mistake only once the program is running. */
static void check_profiles(const struct command_line *line, const char *list) {
    struct profile profiles[MAX_DEVICES];
    struct profile_error error;
    if (profile_load_list(list, profiles, &error) == 0)
        usage_error(line, "%s", error.message);
}

void take_guest_option(struct command_line *line) {
    for (size_t i = 0; i < COUNT_OF(options); i++) {
        const char *value = take_value(line, options[i].option);
        if (!value)
            continue;
        const char *accepted = settings_check(options[i].setting, value);
        if (accepted)
            usage_error(line, "%s is '%s', but accepts %s", options[i].option, value, accepted);
        if (strcmp(options[i].option, "--profile") == 0)
            check_profiles(line, value);
        set_variable(options[i].setting, value);
        return;
    }
    stop_at_next_word(line);
}

void select_platform(const struct command_line *line) {
    if (!*line->next)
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
