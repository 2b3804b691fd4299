/* Uses the manycl command as a person would, so that a sample needs only the public API. */
#include "samples/support/modelled.h"

#include "samples/support/sample.h"

#include <fcntl.h>
#include <limits.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MOST_WORDS = 64 };

/* The command is beside the samples in a build tree, and in its own folder once installed. */
static void find_command(const char *program, char command[PATH_MAX]) {
    static const char *const ways[] = {".", INSTALLED_WAY_TO_COMMAND};
    int folder_length = (int)(strrchr(program, '/') - program);
    for (size_t i = 0; i < sizeof ways / sizeof *ways; i++) {
        snprintf(command, PATH_MAX, "%.*s/%s/manycl", folder_length, program, ways[i]);
        if (access(command, X_OK) == 0)
            return;
    }
    snprintf(command, PATH_MAX, "manycl");
}

/* This process's environment, except that only `setting` shapes the devices. */
static char **environment_with(char *setting) {
    size_t count = 0, kept = 0;
    while (environ[count])
        count++;
    char **environment = allocate(count + 2, sizeof *environment);
    environment[kept++] = setting;
    for (size_t i = 0; i < count; i++)
        if (strstr(environ[i], "MANYCL_PES=") != environ[i] &&
            strstr(environ[i], "MANYCL_PROFILE=") != environ[i])
            environment[kept++] = environ[i];
    return environment;
}

static bool run_command(const char *const *words, char **environment, FILE *output) {
    posix_spawn_file_actions_t actions;
    if (posix_spawn_file_actions_init(&actions) != 0)
        return false;
    pid_t child;
    int status = 1;
    if (posix_spawn_file_actions_adddup2(&actions, fileno(output), STDOUT_FILENO) == 0 &&
        posix_spawnp(&child, words[0], &actions, NULL, (char *const *)words, environment) == 0)
        waitpid(child, &status, 0);
    posix_spawn_file_actions_destroy(&actions);
    return status == 0;
}

static double read_makespan(FILE *output) {
    static const char key[] = "  \"makespan_cycles\": ";
    double cycles = -1;
    rewind(output);
    for (char line[256]; fgets(line, sizeof line, output);)
        if (strncmp(line, key, strlen(key)) == 0)
            cycles = strtod(line + strlen(key), NULL);
    return cycles;
}

static double record_and_report(const char *profiles, const char *const *arguments,
                                const char *recording, FILE *output) {
    char program[PATH_MAX] = "", command[PATH_MAX], setting[PATH_MAX];
    if (readlink("/proc/self/exe", program, sizeof program - 1) <= 0)
        return -1;
    find_command(program, command);
    const char *record[MOST_WORDS] = {command, "record", "-o", recording, "--", program};
    const char *report[] = {command, "report", recording, "--json", NULL};
    for (size_t i = 0; i + 1 < MOST_WORDS && *arguments; i++)
        if (!record[i])
            record[i] = *arguments++;
    snprintf(setting, sizeof setting, "MANYCL_PROFILE=%s", profiles);
    char **environment = environment_with(setting);
    bool has_run =
        run_command(record, environment, output) && run_command(report, environment, output);
    free(environment);
    return has_run ? read_makespan(output) : -1;
}

double modelled_cycles(const char *profiles, const char *const *arguments) {
    const char *folder = getenv("TMPDIR");
    char recording[PATH_MAX];
    snprintf(recording, sizeof recording, "%s/manycl-sample-XXXXXX",
             folder && *folder ? folder : "/tmp");
    int descriptor = mkostemp(recording, O_CLOEXEC);
    FILE *output = tmpfile();
    double cycles =
        descriptor >= 0 && output ? record_and_report(profiles, arguments, recording, output) : -1;
    if (descriptor >= 0) {
        close(descriptor);
        unlink(recording);
    }
    if (output)
        fclose(output);
    if (cycles < 0)
        fprintf(stderr, "no modelled time: manycl record or manycl report did not succeed\n");
    return cycles;
}

bool modelled_variants(const char *profiles, char **argv, unsigned count, double *cycles) {
    size_t length = 0;
    while (argv[length + 1])
        length++;
    const char **arguments = allocate(length + 3, sizeof *arguments);
    char number[16];
    memcpy(arguments, argv + 1, length * sizeof *arguments);
    arguments[length] = "--only";
    arguments[length + 1] = number;
    bool is_known = true;
    for (unsigned i = 0; is_known && i < count; i++) {
        snprintf(number, sizeof number, "%u", i + 1);
        cycles[i] = modelled_cycles(profiles, arguments);
        is_known = cycles[i] > 0;
    }
    free(arguments);
    return is_known;
}
