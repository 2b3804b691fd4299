/* The three ways into the compiler: source, options and binaries. Whatever builds must then pass
 * through the code generator with valid IR after each pass, and give C that libtcc takes. */
#include "common/hash.h"
#include "compiler/backend/machine_code.h"
#include "compiler/estimate/analysis.h"
#include "compiler/jit/geometry.h"
#include "compiler/jit/sweep.h"
#include "tests/frontend/support.h"
#include "tests/fuzz/target.h"

enum { MOST_KERNELS = 3 };

/* The input's hash picks among these, so that one input always does the same. */
static const struct kernel_launch launches[] = {
    {.dimensions = 1, .global_size = {4096, 1, 1}},
    {.dimensions = 1, .global_size = {146, 1, 1}, .local_size = {73, 1, 1}},
    {.dimensions = 1, .global_size = {2048, 1, 1}, .local_size = {1024, 1, 1}},
    {.dimensions = 1, .global_size = {3, 1, 1}, .local_size = {1, 1, 1}},
    {.dimensions = 1, .global_size = {256, 1, 1}, .global_offset = {1ULL << 32}},
    {.dimensions = 2, .global_size = {256, 64, 1}, .local_size = {16, 16, 1}},
    {.dimensions = 2, .global_size = {6, 20, 1}, .local_size = {3, 10, 1}},
    {.dimensions = 3, .global_size = {8, 8, 8}, .local_size = {4, 4, 4}},
};

static const struct jit_options *options(void) {
    static struct jit_options fixed;
    fixed = (struct jit_options){target_find(ISA_AUTO), .validates = true};
    return &fixed;
}

struct trial {
    struct prepared_kernel *prepared;
    struct lane_mapping mapping;
    enum dialect dialect;
};

static void compile(struct arena *arena, void *state) {
    const struct trial *trial = state;
    struct generated_code generated = generate_code(
        arena, trial->prepared, &trial->mapping.geometries[trial->dialect], trial->dialect);
    struct machine_code code;
    char problem[PROBLEM_SIZE];
    if (trial->dialect != DIALECT_TCC)
        return;
    if (!compile_with_tcc(&generated, &code, problem))
        arena_refuse(arena, "%s", problem);
    code.release(&code);
}

/* Follows some work-items through the kernel, with arguments that are all one small number. */
static void estimate(struct program *program, size_t index, struct kernel_launch launch,
                     uint64_t choice) {
    const struct kernel_signature *signature = program_kernel(program, index);
    const struct kernel_analysis *analysis = analyse_kernel(program, index);
    if (signature->argument_block_size > LONGEST_INPUT)
        return;
    static _Alignas(KERNEL_MEMORY_ALIGNMENT) uint32_t arguments[LONGEST_INPUT / sizeof(uint32_t)];
    uint64_t *sizes = calloc(signature->parameter_count + 1, sizeof *sizes);
    CHECK(analysis != NULL && sizes != NULL);
    for (size_t i = 0; i < divide_rounding_up(signature->argument_block_size, sizeof *arguments);
         i++)
        arguments[i] = choice % 40;
    for (size_t i = 0; i < signature->parameter_count; i++)
        sizes[i] = 4096;
    launch.arguments = arguments;
    struct work_estimate *work = estimate_work(analysis, &launch, sizes, NULL);
    CHECK(work != NULL);
    free(work);
    free(sizes);
}

/* Returns the launch, with all its sizes. */
static struct kernel_launch generate(struct program *program, size_t index,
                                     struct kernel_launch launch, uint64_t choice) {
    struct launch_request request = {
        program,
        index,
        options(),
        choice >> 20,
        .pe_count = 4,
        .largest_group = KERNEL_MAX_GROUP_SIZE,
        .separate_groups = (choice >> 8) % 8 == 0,
        .instrumentation = (choice >> 12) % 2 ? 0 : (choice >> 13) % INSTRUMENTATION_COMBINATIONS};
    struct trial trial = {.dialect = (choice >> 16) % 3 ? DIALECT_TCC : DIALECT_CC};
    char problem[PROBLEM_SIZE];
    enum job_status status = prepare(&request, shape_conditions(&request, &launch),
                                     (choice >> 18) % 16 == 0, &trial.prepared, problem);
    if (status == JOB_DONE) {
        trial.mapping = choose_mapping(trial.prepared, &request, &launch);
        status = run_job(compile, &trial, NULL, problem);
        destroy_derived(&trial.prepared->derived);
    }
    if (status != JOB_DONE)
        CHECK_CONTAINS(problem, "over the limit");
    return launch;
}

/* Makes the form that runs a batch of parameter sets, with some of the arguments swept. */
static void generate_sweep(struct program *program, size_t index, uint64_t choice) {
    const struct kernel_signature *signature = program_kernel(program, index);
    bool *is_swept = calloc(signature->parameter_count + 1, sizeof *is_swept);
    CHECK(is_swept != NULL);
    for (size_t i = 0; i < signature->parameter_count; i++)
        is_swept[i] = signature->parameters[i].kind <= PARAMETER_BUFFER && choice >> i % 64 & 1;
    const struct sweep_kernel *sweep =
        find_sweep_kernel(program, index, options(), &(struct set_plan){is_swept, 2, 16});
    CHECK(sweep != NULL);
    struct kernel_launch batch = {
        .dimensions = 3, .global_size = {16, 8, 2}, .local_size = {16, 4, 1}};
    if (!sweep->parts_at_barrier)
        generate(sweep->program, 0, batch, 0);
    free(is_swept);
}

static void try_kernel(struct program *program, size_t index, uint64_t choice) {
    struct kernel_launch launch =
        generate(program, index, launches[choice % COUNT_OF(launches)], choice);
    if ((choice >> 24) % 8 == 0)
        estimate(program, index, launch, choice >> 32);
    if ((choice >> 24) % 8 == 1)
        generate_sweep(program, index, choice >> 32);
}

/* A refusal must have a reason. Returns the program, or NULL. */
static struct program *check_result(struct build_result result) {
    CHECK(result.status != BUILD_OUT_OF_MEMORY);
    CHECK(result.status == BUILD_SUCCEEDED ? result.program != NULL : result.log != NULL);
    free(result.log);
    program_forget_builds();
    return result.program;
}

/* It releases the program, which may be NULL. */
static bool generate_kernels(struct program *program, uint64_t choice) {
    size_t count = program ? program_kernel_count(program) : 0;
    for (size_t i = 0; i < count && i < MOST_KERNELS; i++)
        try_kernel(program, (choice + i) % count, hash_word(choice, i));
    program_release(program);
    return program != NULL;
}

static unsigned char *save(const struct program *program, size_t *size) {
    *size = program_binary_size(program);
    unsigned char *binary = malloc(*size);
    CHECK(binary != NULL);
    program_save(program, binary);
    return binary;
}

static void check_reloads(const struct program *program) {
    size_t size;
    unsigned char *binary = save(program, &size);
    struct program *loaded = check_result(program_load(binary, size, sizeof(void *), 0));
    CHECK(loaded != NULL && program_kernel_count(loaded) == program_kernel_count(program));
    program_release(loaded);
    free(binary);
}

static bool run_source(const char *input, size_t size) {
    static const char *const options[] = {"-g",
                                          "-cl-std=CL1.1",
                                          "-cl-std=CL2.0",
                                          "-cl-std=CL3.0",
                                          "-cl-std=CL3.0 -cl-uniform-work-group-size",
                                          "-cl-kernel-arg-info -Werror",
                                          "-cl-denorms-are-zero -cl-single-precision-constant"};
    uint64_t choice = hash_bytes(0, input, size), option = (choice >> 32) % 16;
    static const char text[] = "#pragma once\n#define TWICE(x) x; x\ntypedef int included;";
    struct build_header header = {"header.h", text, sizeof text - 1};
    struct build_request request = {
        input,          size, option < COUNT_OF(options) ? options[option] : NULL, &header, 1, 300,
        sizeof(void *), 0};
    struct program *program = check_result(program_build(&request));
    if (program && (choice >> 40) % 8 == 0)
        check_reloads(program);
    return generate_kernels(program, choice);
}

static seed_taker *kernel_taker;

/* The comment that opens a kernel test holds its launches, which would only soak up mutations. */
static void take_kernel(const char *text, size_t size) {
    const char *end = strncmp(text, "/*!", 3) == 0 ? strstr(text, "*/") : NULL;
    size_t skipped = end ? (size_t)(end + 2 - text) : 0;
    kernel_taker(text + skipped, size - skipped);
}

static void list_kernels(seed_taker *take) {
    kernel_taker = take;
    list_files("tests/kernels/*/*.cl", take_kernel);
    list_files("tests/frontend/diagnostics/*.cl", take_kernel);
    list_files("bench/kernels/*.cl", take_kernel);
}

const struct fuzz_target source_target = {"source", run_source, list_kernels};

static bool run_options(const char *input, size_t size) {
    static const char source[] = "#ifndef N\n#define N(x) x\n#endif\n"
                                 "kernel void k(global float *p) { *p = N(1.0) + *__FILE__; }";
    struct program *object =
        check_result(program_compile(&(struct build_request){.source = source,
                                                             .length = sizeof source - 1,
                                                             .device_version = 120,
                                                             .pointer_size = sizeof(void *)}));
    CHECK(object != NULL);
    uint64_t choice = hash_bytes(0, input, size);
    bool links = generate_kernels(check_result(program_link(&object, 1, input)), choice);
    program_release(object);
    return generate_kernels(check_result(try_build(source, input)), choice) || links;
}

static void list_options(seed_taker *take) {
    static const char *const seeds[] = {
        "-D N(x)=x*2 -DM -U M -D \"S=a b\" -DT=\\\"text\\\"",
        "-I \"my folder\" -Iinclude -w -Werror -cl-std=CL1.1",
        "-g -s path/to\\ kernel.cl -cl-kernel-arg-info -cl-single-precision-constant",
        "-cl-fast-relaxed-math -cl-denorms-are-zero -cl-mad-enable -cl-opt-disable",
        "-create-library -enable-link-options",
    };
    for (size_t i = 0; i < COUNT_OF(seeds); i++)
        take(seeds[i], strlen(seeds[i]));
}

const struct fuzz_target options_target = {"options", run_options, list_options};

/* Places in a binary, as docs/language.md gives them. */
enum { NUMBER_SIZE = 4, UNIT_COUNT_AT = 16, FIRST_SIZE_AT = 28, FIRST_TOKENS_AT = 32 };

static void put_number(unsigned char *at, uint32_t number) {
    for (int i = 0; i < NUMBER_SIZE; i++)
        at[i] = (unsigned char)(number >> 8 * i);
}

static uint32_t crc32_of(const unsigned char *bytes, size_t size) {
    uint32_t sum = UINT32_MAX;
    for (size_t i = 0; i < size; i++) {
        sum ^= bytes[i];
        for (int bit = 0; bit < 8; bit++)
            sum = sum >> 1 ^ (sum & 1) * 0xedb88320;
    }
    return ~sum;
}

/* The input is a binary without its checksum. That, and the size of a lone unit, are made right,
 * as someone who crafts a binary would. */
static bool run_binary(const char *input, size_t size) {
    unsigned char *binary = malloc(size + NUMBER_SIZE);
    CHECK(binary != NULL);
    memcpy(binary, input, size);
    if (size >= FIRST_TOKENS_AT && binary[UNIT_COUNT_AT] == 1)
        put_number(binary + FIRST_SIZE_AT, (uint32_t)(size - FIRST_TOKENS_AT));
    put_number(binary + size, crc32_of(binary, size));
    struct program *loaded =
        check_result(program_load(binary, size + NUMBER_SIZE, sizeof(void *), 0));
    free(binary);
    if (!loaded)
        return false;
    check_reloads(loaded);
    struct program *built = check_result(program_build_loaded(loaded, NULL, 120));
    program_release(loaded);
    return generate_kernels(built, hash_bytes(0, input, size));
}

static seed_taker *binary_taker;

/* It releases the program, which may be NULL. */
static void take_binary_of(struct program *program) {
    if (!program)
        return;
    size_t size;
    unsigned char *binary = save(program, &size);
    binary_taker((const char *)binary, size - NUMBER_SIZE);
    free(binary);
    program_release(program);
}

static void take_executable(const char *source, size_t size) {
    (void)size;
    take_binary_of(check_result(try_build(source, NULL)));
}

static void list_binaries(seed_taker *take) {
    static const char *const units[] = {
        "extern constant int n; int f(int); kernel void k(global int *p) { *p = f(n); }",
        "constant int n = 3; int f(int x) { return x * n; }"};
    binary_taker = take;
    list_files("tests/kernels/language/*.cl", take_executable);
    struct program *objects[COUNT_OF(units)];
    for (size_t i = 0; i < COUNT_OF(units); i++) {
        struct build_request request = request_for(units[i], "-g");
        objects[i] = check_result(program_compile(&request));
    }
    take_binary_of(check_result(program_link(objects, COUNT_OF(objects), "-create-library")));
    for (size_t i = 0; i < COUNT_OF(objects); i++)
        take_binary_of(objects[i]);
}

const struct fuzz_target binary_target = {"binary", run_binary, list_binaries};
