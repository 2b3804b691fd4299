/* The ways to make a program: from source, by linking, and from a binary. Each is a recipe run by
 * run_build as a job. */
#include "compiler/program/binary.h"
#include "compiler/program/build_cache.h"
#include "compiler/program/job.h"
#include "compiler/program/options.h"
#include "compiler/program/parts.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct build {
    /* What is asked for. Each recipe uses some of these. */
    const struct build_request *request;
    enum program_kind kind;
    struct program *const *inputs;
    size_t input_count;
    const char *options;
    const unsigned char *binary;
    size_t binary_size;
    unsigned pointer_size, lacks;

    void (*recipe)(struct build *build);
    struct arena *scratch;
    struct diagnostics diagnostics;
    enum build_status failure; /* what an error would mean at this point */
    struct compilation compilation;
    struct program *program;
};

static const struct location nowhere;

static struct build_options read_options(struct build *build, const char *text,
                                         enum option_stage stage, unsigned device_version) {
    struct build_options options;
    const char *problem = parse_options(build->scratch, text, stage, device_version, &options);
    if (problem) {
        build->failure = BUILD_BAD_OPTIONS;
        fail(&build->diagnostics, nowhere, "%s", problem);
    }
    if (options.language.version > device_version)
        fail(&build->diagnostics, nowhere, "the device has only OpenCL C 1.%u",
             device_version / 10 % 10);
    build->diagnostics.hides_warnings = options.hides_warnings;
    build->diagnostics.warnings_are_errors = options.warnings_are_errors;
    return options;
}

static void begin_program(struct build *build, enum program_kind kind, size_t unit_count) {
    struct program *program = build->program = calloc(1, sizeof *program);
    if (!program)
        longjmp(*build->scratch->escape, ARENA_EXHAUSTED);
    atomic_init(&program->references, 1);
    program->kind = kind;
    program->arena.escape = build->scratch->escape;
    program->units = arena_array(&program->arena, unit_count, sizeof *program->units);
}

static struct compilation *begin_unit(struct build *build, struct language_options options) {
    struct unit *unit = unit_create(build->scratch->escape, options);
    unit->arena.sponsor = build->scratch;
    build->program->units[build->program->unit_count++] = unit;
    build->compilation = (struct compilation){
        .unit = unit, .scratch = build->scratch, .diagnostics = &build->diagnostics};
    return &build->compilation;
}

static void finish_program(struct build *build) {
    struct program *program = build->program;
    struct linker linker = {&program->arena, build->scratch, &build->diagnostics};
    if (program->kind == PROGRAM_LIBRARY)
        link_library(&linker, program->units, program->unit_count);
    if (program->kind != PROGRAM_EXECUTABLE)
        return;
    program->linkage = link_executable(&linker, program->units, program->unit_count);
    program->records =
        arena_array(&program->arena, program->linkage.kernel_count, sizeof *program->records);
}

static void link_inputs(struct build *build, enum program_kind kind) {
    size_t unit_count = 0;
    for (size_t i = 0; i < build->input_count; i++)
        unit_count += build->inputs[i]->unit_count;
    begin_program(build, kind, unit_count);
    for (size_t i = 0; i < build->input_count; i++) {
        for (size_t j = 0; j < build->inputs[i]->unit_count; j++) {
            unit_retain(build->inputs[i]->units[j]);
            build->program->units[build->program->unit_count++] = build->inputs[i]->units[j];
        }
    }
    finish_program(build);
}

static void make_from_source(struct build *build) {
    const struct build_request *request = build->request;
    struct build_options options =
        read_options(build, request->options, STAGE_COMPILE, request->device_version);
    options.language.pointer_size = request->pointer_size;
    options.language.lacks = request->lacks;
    options.language.single_precision_constants |= (request->lacks & LACKS_DOUBLES) != 0;
    options.preprocessor.headers = request->headers;
    options.preprocessor.header_count = request->header_count;
    begin_program(build, build->kind, 1);
    compile_source(begin_unit(build, options.language), request->source, request->length,
                   &options.preprocessor);
    finish_program(build);
}

static void make_by_linking(struct build *build) {
    /* No linker option changes the code, so those of every version are accepted. */
    bool creates_library = read_options(build, build->options, STAGE_LINK, 300).creates_library;
    link_inputs(build, creates_library ? PROGRAM_LIBRARY : PROGRAM_EXECUTABLE);
}

static void make_from_loaded(struct build *build) {
    struct program *loaded = build->inputs[0];
    read_options(build, build->request->options, STAGE_COMPILE, build->request->device_version);
    if (loaded->kind != PROGRAM_EXECUTABLE) {
        link_inputs(build, PROGRAM_EXECUTABLE);
        return;
    }
    program_retain(loaded);
    build->program = loaded;
}

static void make_from_binary(struct build *build) {
    build->failure = BUILD_BAD_BINARY;
    build->diagnostics.hides_warnings = true;
    struct saved_program saved;
    const char *problem =
        read_binary(build->scratch, build->binary, build->binary_size, build->pointer_size, &saved);
    if (problem)
        fail(&build->diagnostics, nowhere, "%s", problem);
    begin_program(build, saved.kind, saved.unit_count);
    for (size_t i = 0; i < saved.unit_count; i++) {
        saved.units[i].options.lacks = build->lacks;
        compile_saved_tokens(begin_unit(build, saved.units[i].options), saved.units[i].tokens,
                             saved.units[i].size);
    }
    finish_program(build);
}

static void run_recipe(struct arena *arena, void *state) {
    struct build *build = state;
    build->scratch = arena;
    build->diagnostics.escape = arena->escape;
    build->recipe(build);
    const struct compilation *compilation = &build->compilation;
    if (build->recipe == make_from_source && !compilation->reads_clock)
        build_cache_add(build->request, build->program, build->diagnostics.log.data,
                        compilation->probes, compilation->probe_count);
}

static struct build_result run_build(struct build *build, void (*recipe)(struct build *build)) {
    struct arena log_arena = {0};
    struct text *log = &build->diagnostics.log;
    char problem[PROBLEM_SIZE] = "";
    log->arena = &log_arena;
    build->failure = BUILD_FAILED;
    build->recipe = recipe;
    enum job_status status = run_job(run_recipe, build, &log_arena, problem);

    struct build_result result = {.status = status == JOB_DONE ? BUILD_SUCCEEDED : build->failure};
    if (status == JOB_OUT_OF_MEMORY ||
        ((log->length || *problem) && asprintf(&result.log, *problem ? "%serror: %s\n" : "%s%s",
                                               log->length ? log->data : "", problem) < 0))
        result = (struct build_result){.status = BUILD_OUT_OF_MEMORY};
    if (result.status == BUILD_SUCCEEDED)
        result.program = build->program;
    else
        program_release(build->program);
    arena_release(&log_arena);
    return result;
}

static struct build_result build_source(const struct build_request *request,
                                        enum program_kind kind) {
    struct build_result result;
    if (build_cache_find(request, kind, &result))
        return result;
    return run_build(&(struct build){.request = request, .kind = kind}, make_from_source);
}

struct build_result program_build(const struct build_request *request) {
    return build_source(request, PROGRAM_EXECUTABLE);
}

struct build_result program_compile(const struct build_request *request) {
    return build_source(request, PROGRAM_OBJECT);
}

struct build_result program_link(struct program *const *inputs, size_t count, const char *options) {
    return run_build(&(struct build){.inputs = inputs, .input_count = count, .options = options},
                     make_by_linking);
}

struct build_result program_build_loaded(struct program *loaded, const char *options,
                                         unsigned device_version) {
    struct build_request request = {.options = options, .device_version = device_version};
    return run_build(&(struct build){.request = &request, .inputs = &loaded, .input_count = 1},
                     make_from_loaded);
}

struct build_result program_load(const unsigned char *binary, size_t size, unsigned pointer_size,
                                 unsigned lacks) {
    return run_build(
        &(struct build){
            .binary = binary, .binary_size = size, .pointer_size = pointer_size, .lacks = lacks},
        make_from_binary);
}
