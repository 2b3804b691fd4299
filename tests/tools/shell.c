#include "tests/tools/shell.h"

#include <sys/wait.h>

enum { CAPACITY = 1 << 20 };

const char *shell(int status, const char *command) {
    static char script[4096], output[CAPACITY];
    snprintf(script, sizeof script, "PATH=\"$BUILD/bin:$PATH\"; exec 2>&1; %s", command);
    FILE *pipe = popen(script, "r");
    CHECK(pipe);
    output[fread(output, 1, sizeof output - 1, pipe)] = '\0';
    int outcome = pclose(pipe);
    bool is_expected = WIFEXITED(outcome) && WEXITSTATUS(outcome) == status;
    if (!is_expected)
        fprintf(stderr, "%s\nended with %d, not %d:\n%s", command, WEXITSTATUS(outcome), status,
                output);
    CHECK(is_expected);
    return output;
}

void write_file(const char *path, const char *text) {
    FILE *file = fopen(path, "wb");
    CHECK(file && fputs(text, file) >= 0 && fclose(file) == 0);
}

static cl_program load_binary(const struct fixture *cl, const char *path) {
    static unsigned char bytes[CAPACITY];
    FILE *file = fopen(path, "rb");
    CHECK(file);
    const unsigned char *binary = bytes;
    size_t size = fread(bytes, 1, sizeof bytes, file);
    CHECK(fclose(file) == 0 && remove(path) == 0);
    cl_program program =
        clCreateProgramWithBinary(cl->context, 1, &cl->device, &size, &binary, NULL, NULL);
    SUCCEEDS(clBuildProgram(program, 0, NULL, "", NULL, NULL));
    return program;
}

cl_int run_binary(const char *path) {
    struct fixture cl = open_fixture(0);
    cl_program program = load_binary(&cl, path);
    cl_kernel kernel = only_kernel(program);
    cl_int result = 0;
    cl_mem buffer = make_buffer(cl.context, sizeof result, &result);
    set_buffer(kernel, 0, buffer);
    complete(launch_groups(cl.queue, kernel, 1));
    SUCCEEDS(clReleaseMemObject(buffer));
    SUCCEEDS(clReleaseKernel(kernel));
    SUCCEEDS(clReleaseProgram(program));
    close_fixture(&cl);
    return result;
}
