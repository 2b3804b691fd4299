/* Builds programs for the tests, and looks at the results. */
#include "tests/frontend/support.h"

#include "compiler/frontend/lower/lower.h"
#include "compiler/program/parts.h"

#include <ftw.h>
#include <unistd.h>

struct build_request request_for(const char *source, const char *options) {
    return (struct build_request){.source = source,
                                  .length = strlen(source),
                                  .options = options,
                                  .device_version = 120,
                                  .pointer_size = sizeof(void *)};
}

struct build_result try_build(const char *source, const char *options) {
    struct build_request request = request_for(source, options);
    return program_build(&request);
}

static void check_silent(const char *message) {
    if (message)
        fprintf(stderr, "%s\n", message);
    CHECK(!message);
}

static char *lower_and_print(struct arena *arena, const struct program *program, size_t index) {
    jmp_buf escape;
    arena->escape = &escape;
    if (setjmp(escape))
        check_silent("out of memory");
    struct ir_kernel *kernel = lower_kernel(arena, &program->linkage, index);
    check_silent(ir_validate(kernel));
    struct text text = {.arena = arena};
    ir_print(kernel, &text);
    arena->escape = NULL;
    return strdup(text.data);
}

char *print_kernel(const struct program *program, size_t index) {
    struct arena arena = {0};
    char *text = lower_and_print(&arena, program, index);
    arena_release(&arena);
    CHECK(text != NULL);
    return text;
}

void check_kernels_lower(const struct program *program) {
    for (size_t i = 0; i < program_kernel_count(program); i++)
        free(print_kernel(program, i));
}

struct program *take_program(struct build_result result) {
    check_silent(result.log);
    CHECK_EQUAL(result.status, BUILD_SUCCEEDED);
    check_kernels_lower(result.program);
    return result.program;
}

void check_builds(const char *source, const char *options) {
    program_release(take_program(try_build(source, options)));
}

void check_refused(struct build_result result, enum build_status status, const char *message) {
    CHECK_CONTAINS(result.log, message);
    CHECK_EQUAL(result.status, status);
    CHECK(result.program == NULL);
    free(result.log);
}

int32_t take_first_constant(struct program *program) {
    int32_t value;
    memcpy(&value, program_constant_data(program, NULL), sizeof value);
    program_release(program);
    return value;
}

char *contents_of(const char *path, size_t *size) {
    FILE *file = fopen(path, "rb");
    CHECK(file != NULL && fseek(file, 0, SEEK_END) == 0);
    *size = (size_t)ftell(file);
    rewind(file);
    char *contents = calloc(*size + 1, 1);
    CHECK(contents != NULL && fread(contents, 1, *size, file) == *size);
    fclose(file);
    return contents;
}

void write_file(const char *path, const char *text) {
    FILE *file = fopen(path, "wb");
    CHECK(file != NULL && fputs(text, file) >= 0 && fclose(file) == 0);
}

static char scratch_folder[] = "/tmp/manycl-frontend-XXXXXX";

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place) {
    (void)status, (void)kind, (void)place;
    return remove(path);
}

static void remove_scratch_folder(void) {
    enum { OPEN_FOLDERS = 8 };
    nftw(scratch_folder, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
}

void enter_scratch_folder(void) {
    CHECK(mkdtemp(scratch_folder) != NULL && chdir(scratch_folder) == 0);
    atexit(remove_scratch_folder);
}
