/* Uses the manycl command as a person would, so that a sample needs only the public API. */
#include "samples/support/modelled.h"

#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MOST_WORDS = 64, LEADING_WORDS = 8 };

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

/* Only `profiles` shapes the command's devices. */
static bool run_command(const char *const *words, const char *profiles, FILE *output) {
    pid_t child = fork();
    if (child == 0) {
        if (unsetenv("MANYCL_PES") == 0 && setenv("MANYCL_PROFILE", profiles, true) == 0 &&
            dup2(fileno(output), STDOUT_FILENO) >= 0)
            execvp(words[0], (char *const *)words);
        _exit(EXIT_FAILURE);
    }
    int status;
    return child > 0 && waitpid(child, &status, 0) == child && status == 0;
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

static double record_and_report(const char *profiles, char **argv, unsigned variant,
                                const char *recording, FILE *output) {
    char program[PATH_MAX] = "", command[PATH_MAX], only[16];
    if (readlink("/proc/self/exe", program, sizeof program - 1) <= 0)
        return -1;
    find_command(program, command);
    snprintf(only, sizeof only, "%u", variant);
    const char *record[MOST_WORDS] = {command, "record", "-o",     recording,
                                      "--",    program,  "--only", only};
    const char *report[] = {command, "report", recording, "--json", NULL};
    for (size_t i = LEADING_WORDS; i + 1 < MOST_WORDS && *++argv; i++)
        record[i] = *argv;
    bool has_run = run_command(record, profiles, output) && run_command(report, profiles, output);
    return has_run ? read_makespan(output) : -1;
}

bool modelled_variants(const char *profiles, char **argv, unsigned count, double *cycles) {
    const char *folder = getenv("TMPDIR");
    char recording[PATH_MAX];
    snprintf(recording, sizeof recording, "%s/manycl-sample-XXXXXX",
             folder && *folder ? folder : "/tmp");
    int descriptor = mkostemp(recording, O_CLOEXEC);
    bool is_known = descriptor >= 0;
    for (unsigned i = 0; is_known && i < count; i++) {
        FILE *output = tmpfile();
        cycles[i] = output ? record_and_report(profiles, argv, i + 1, recording, output) : -1;
        is_known = cycles[i] > 0;
        if (output)
            fclose(output);
    }
    if (descriptor >= 0) {
        close(descriptor);
        unlink(recording);
    }
    if (!is_known)
        fprintf(stderr, "no modelled time: manycl record or manycl report did not succeed\n");
    return is_known;
}
