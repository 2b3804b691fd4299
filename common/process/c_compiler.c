#include "common/process/c_compiler.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static void explain_failure(int messages, const char *compiler, char problem[PROBLEM_SIZE]) {
    struct bytes text = read_whole_file(messages);
    const char *error = text.data ? strcasestr(text.data, "error") : NULL;
    error = error ? error : "no error message";
    snprintf(problem, PROBLEM_SIZE, "%.60s failed: %.*s", compiler,
             (int)smaller_of(strcspn(error, "\n"), 120), error);
    free(text.data);
}

struct bytes run_c_compiler(struct compiler_run run, char problem[PROBLEM_SIZE]) {
    struct bytes object = {0};
    int source = memfd_create("manycl-source", MFD_CLOEXEC);
    int messages = memfd_create("manycl-messages", MFD_CLOEXEC);
    int result = memfd_create("manycl-object", MFD_CLOEXEC);
    struct program_run program = {run.path,
                                  run.flags,
                                  {source, messages, messages, result},
                                  .seconds = run.seconds,
                                  run.receiver};
    snprintf(problem, PROBLEM_SIZE, "%.60s could not be started", run.path);
    if (source >= 0 && messages >= 0 && result >= 0 &&
        write_all(source, run.source, strlen(run.source)) && lseek(source, 0, SEEK_SET) == 0) {
        if (run_program(&program))
            object = read_whole_file(result);
        else
            explain_failure(messages, run.path, problem);
    }
    close(source);
    close(messages);
    close(result);
    return object;
}
