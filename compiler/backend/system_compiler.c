/* Builds an object file with the system's C compiler. Source, messages and object
 * are all files in memory, so nothing is left behind however the host ends. */
#include "compiler/backend/machine_code.h"
#include "compiler/ir/limits.h"

#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { MOST_ARGUMENTS = 48, FLAGS_SIZE = 512 };

/* The source comes on standard input, and the object goes to PROCESS_RESULT. */
static const char common_flags[] =
    "-w -pipe -std=gnu11 -ffp-contract=off -fno-strict-aliasing -fno-math-errno "
    "-fno-stack-protector -fno-common -fno-lto -fPIE -fvisibility=hidden "
#ifdef __aarch64__
    "-mno-outline-atomics " /* which are in libgcc */
#endif
    "-c -x c - -o /proc/self/fd/3";

static const char optimising_flags[] = "-O2 -fno-asynchronous-unwind-tables";
static const char debugging_flags[] = "-O0 -g";

bool find_system_compiler(const char *search_path, char *path, size_t size) {
    static const char *const names[] = {"cc", "gcc", "clang"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (find_program(search_path, names[i], path, size))
            return true;
    return false;
}

static void explain_failure(int messages, const char *compiler, char problem[PROBLEM_SIZE]) {
    struct bytes text = read_whole_file(messages);
    const char *error = text.data ? strstr(text.data, "error") : NULL;
    error = error ? error : "no error message";
    snprintf(problem, PROBLEM_SIZE, "%.60s failed: %.*s", compiler,
             (int)smaller_of(strcspn(error, "\n"), 120), error);
    free(text.data);
}

/* `flags` is cut into words in place. */
static struct bytes run_compiler(char *flags, const struct generated_code *generated,
                                 const char *search_path, struct receiver receiver,
                                 char problem[PROBLEM_SIZE]) {
    struct bytes object = {0};
    char compiler[PATH_MAX], *arguments[MOST_ARGUMENTS] = {compiler}, *rest = NULL;
    if (!find_system_compiler(search_path, compiler, sizeof compiler)) {
        snprintf(problem, PROBLEM_SIZE, "there is no cc, gcc or clang on the PATH");
        return object;
    }
    for (size_t i = 1; i < MOST_ARGUMENTS - 1; i++)
        arguments[i] = strtok_r(i == 1 ? flags : NULL, " ", &rest);
    int source = memfd_create("manycl-source", MFD_CLOEXEC);
    int messages = memfd_create("manycl-messages", MFD_CLOEXEC);
    int result = memfd_create("manycl-object", MFD_CLOEXEC);
    const int descriptors[PROCESS_DESCRIPTORS] = {source, messages, messages, result};
    if (source >= 0 && messages >= 0 && result >= 0 &&
        write_all(source, generated->text, generated->length) && lseek(source, 0, SEEK_SET) == 0) {
        if (run_program(arguments, descriptors, limits[LIMIT_OPTIMISER_TIME].value, receiver))
            object = read_whole_file(result);
        else
            explain_failure(messages, compiler, problem);
    }
    close(source);
    close(messages);
    close(result);
    return object;
}

static void choose_flags(const struct generated_code *generated, const struct target *target,
                         char flags[FLAGS_SIZE]) {
    snprintf(flags, FLAGS_SIZE, "%s %s %s", target->compiler_flags,
             generated->is_debugged ? debugging_flags : optimising_flags, common_flags);
}

struct bytes describe_compilation(struct arena *arena, const struct generated_code *generated,
                                  const struct target *target) {
    char flags[FLAGS_SIZE];
    choose_flags(generated, target, flags);
    char *text = arena_format(arena, "ManyCL %s\n%s\n%s", MANYCL_VERSION, flags, generated->text);
    return (struct bytes){text, strlen(text)};
}

static bool is_within(enum limit limit, uint64_t amount, char problem[PROBLEM_SIZE]) {
    snprintf(problem, PROBLEM_SIZE, OVER_LIMIT_FORMAT, limits[limit].value, limits[limit].what);
    return amount <= limits[limit].value;
}

struct bytes compile_with_system(const struct generated_code *generated,
                                 const struct target *target, const char *search_path,
                                 struct receiver receiver, char problem[PROBLEM_SIZE]) {
    if (!generated->is_debugged &&
        !(is_within(LIMIT_OPTIMISED_LINES, generated->line_count, problem) &&
          is_within(LIMIT_OPTIMISED_BRANCHES, generated->branch_count, problem)))
        return (struct bytes){0};
    char flags[FLAGS_SIZE];
    choose_flags(generated, target, flags);
    snprintf(problem, PROBLEM_SIZE, "the system compiler could not be started");
    return run_compiler(flags, generated, search_path, receiver, problem);
}
