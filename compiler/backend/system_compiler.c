/* Builds an object file with the system's C compiler, or an image with a target's toolchain. */
#include "common/process/c_compiler.h"
#include "compiler/backend/machine_code.h"
#include "compiler/backend/object_file.h"
#include "compiler/ir/limits.h"

#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { FLAGS_SIZE = 512 };

static const char common_flags[] = "-c -fPIE -fvisibility=hidden "
#ifdef __aarch64__
                                   "-mno-outline-atomics " /* which are in libgcc */
#endif
    C_COMPILER_FLAGS;

static const char optimising_flags[] = "-O2 -fno-asynchronous-unwind-tables";
static const char debugging_flags[] = "-O0 -g -gz=none"; /* debugger.c edits the strings */

bool find_system_compiler(const char *search_path, char *path, size_t size) {
    static const char *const names[] = {"cc", "gcc", "clang"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (find_program(search_path, names[i], path, size))
            return true;
    return false;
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
    if (target->toolchain)
        return target->toolchain->build(generated->text, receiver, problem);
    if (!generated->is_debugged &&
        !(is_within(LIMIT_OPTIMISED_LINES, generated->line_count, problem) &&
          is_within(LIMIT_OPTIMISED_BRANCHES, generated->branch_count, problem)))
        return (struct bytes){0};
    char compiler[PATH_MAX], flags[FLAGS_SIZE];
    if (!find_system_compiler(search_path, compiler, sizeof compiler)) {
        snprintf(problem, PROBLEM_SIZE, "there is no cc, gcc or clang on the PATH");
        return (struct bytes){0};
    }
    choose_flags(generated, target, flags);
    return run_c_compiler((struct compiler_run){compiler, flags, generated->text,
                                                limits[LIMIT_OPTIMISER_TIME].value, receiver},
                          problem);
}

static void unload(struct machine_code *code) {
    ((const struct toolchain *)code->owner)->unload(code->code.loaded);
}

bool load_compiled(struct bytes object, const struct generated_code *generated,
                   const struct target *target, struct machine_code *result,
                   char problem[PROBLEM_SIZE]) {
    if (!object.data || !target->toolchain)
        return object.data && load_object_file(object, generated, result, problem);
    kernel_host_function **functions = calloc(generated->import_count + 1, sizeof *functions);
    for (size_t i = 0; functions && i < generated->import_count; i++)
        functions[i] = (kernel_host_function *)generated->imports[i].address;
    struct host_calls calls = {functions, generated->import_count};
    void *loaded = functions ? target->toolchain->load(object, calls, problem) : NULL;
    free(functions);
    *result = (struct machine_code){{NULL, generated->scratch_size, loaded},
                                    loaded ? unload : NULL,
                                    .owner = (void *)target->toolchain};
    return loaded != NULL;
}
