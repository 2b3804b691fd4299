/* Nothing that a kernel's author writes can name a host symbol or put text into the generated C. */
#include "compiler/ir/source_view.h"
#include "compiler/jit/prepared.h"
#include "tests/frontend/support.h"

/* The same kernel with any names, for its function, variables, type, member, label and file. */
static const char source[] =
    "#line 1 FILE\n"
    "typedef struct { int C; } D;\n"
    "constant char E[64] = TEXT;\n"
    "int B(D F) { return sin((float)F.C); }\n"
    "kernel __attribute__((vec_type_hint(int), G(TEXT))) void A(global int *H) {\n"
    "    local int I[4]; D J[9]; int K = get_global_id(0);\n"
    "L:  J[K].C = I[K] = atomic_inc(H) + E[K]; barrier(CLK_LOCAL_MEM_FENCE);\n"
    "    if (printf(E, B(J[I[1]]))) goto L;\n"
    "}\n";

static const char plain[] = "-w -DFILE=\\\"plain\\\" -DTEXT=\\\"plain\\\"";

/* Symbols of the host and of the generated code, and a string that tries to end itself. */
#define BREAKOUT "\\\"\\\\\\\";}\\\\nint\\ escaped(){/*\\\\\\\\\\\""
static const char hostile[] =
    "-w -DA=manycl_entry -DB=system -DC=errno -DD=u32 -DE=environ -DF=launch -DG=annotate "
    "-DH=scratch "
    "-DI=manycl_imports -DJ=frame -DK=v1 -DL=stopped -DFILE=" BREAKOUT " -DTEXT=" BREAKOUT;

struct generation {
    struct prepared_kernel *prepared;
    enum dialect dialect;
    char *text;
};

static void keep_text(struct arena *arena, void *state) {
    static const struct geometry alone = {1, {32, 1, 1}, 1, 1, .is_compact = true};
    static const struct geometry in_lanes = {1, {32, 1, 1}, 16, 16, .is_compact = true};
    struct generation *generation = state;
    const struct geometry *geometry =
        generation->prepared->ir->signature->is_debugged ? &alone : &in_lanes;
    generation->text =
        strdup(generate_code(arena, generation->prepared, geometry, generation->dialect).text);
}

/* Goes by way of a binary, which holds the names too. */
static char *generate(const char *names, const char *options, enum dialect dialect,
                      unsigned instrumentation) {
    char joined[1024];
    snprintf(joined, sizeof joined, "%s %s", names, options);
    struct program *built = take_program(try_build(source, joined));
    size_t size = program_binary_size(built);
    unsigned char *binary = malloc(size);
    CHECK(binary != NULL);
    program_save(built, binary);
    struct program *loaded = take_program(program_load(binary, size, sizeof(void *), 0));
    struct jit_options jit = {.target = target_find(ISA_AUTO)};
    struct launch_request request = {loaded, .options = &jit, .instrumentation = instrumentation};
    struct generation generation = {.dialect = dialect};
    CHECK_EQUAL(prepare(&request, IF_COMPACT, false, &generation.prepared, NULL), JOB_DONE);
    CHECK_EQUAL(run_job(keep_text, &generation, NULL, NULL), JOB_DONE);
    destroy_derived(&generation.prepared->derived);
    program_release(loaded);
    program_release(built);
    free(binary);
    return generation.text;
}

/* Checks that each file name has only harmless characters, and cuts it out. */
static size_t cut_file_names(char *text) {
    size_t count = 0;
    for (char *line = strstr(text, "\n#line "); line; line = strstr(line + 1, "\n#line ")) {
        char *start = line + 1 + strcspn(line + 1, "\"\n"), *end = start + 1;
        if (*start != '"')
            continue;
        for (; *end != '"'; end++) {
            CHECK((unsigned char)*end >= ' ' && *end != '?');
            if (*end == '\\')
                CHECK(*++end == '?');
        }
        CHECK(strncmp(end, "\"\n", 2) == 0);
        memmove(start, end + 1, strlen(end + 1) + 1);
        count++;
    }
    return count;
}

/* Cuts out the digits that stand for names. */
static size_t cut_shown_names(char *text) {
    size_t count = 0;
    for (char *name = text; (name = strstr(name, SHOWN_NAME_PREFIX)); count++) {
        name += strlen(SHOWN_NAME_PREFIX);
        const char *end = name + strspn(name, "0123456789abcdef");
        memmove(name, end, strlen(end) + 1);
    }
    return count;
}

static void check_same_code(const char *options, enum dialect dialect, unsigned instrumentation) {
    char *first = generate(plain, options, dialect, instrumentation);
    char *second = generate(hostile, options, dialect, instrumentation);
    bool names_files = *options && dialect == DIALECT_CC;
    CHECK_EQUAL(cut_file_names(first) > 0, names_files);
    CHECK_EQUAL(cut_file_names(second) > 0, names_files);
    CHECK_EQUAL(cut_shown_names(first) > 0, names_files);
    CHECK_EQUAL(cut_shown_names(second) > 0, names_files);
    CHECK(strcmp(first, second) == 0);
    free(first);
    free(second);
}

static void test_names_leave_no_trace(void) {
    for (unsigned instrumentation = 0; instrumentation < INSTRUMENTATION_COMBINATIONS;
         instrumentation++) {
        check_same_code("", DIALECT_TCC, instrumentation);
        check_same_code("", DIALECT_CC, instrumentation);
        check_same_code("-g", DIALECT_TCC, instrumentation);
        check_same_code("-g", DIALECT_CC, instrumentation);
    }
}

static void test_ways_out_are_refused(void) {
#define KERNEL(body) " kernel void k(global int *p) { " body " }"
    static const struct {
        const char *source, *message;
    } attempts[] = {
        {KERNEL("*p = getpid();"), "getpid"},
        {"int getpid(void);" KERNEL("*p = getpid();"), "never defined"},
        {"extern constant int opterr;" KERNEL("*p = opterr;"), "never defined"},
        {"int f(void) __attribute__((alias(\"getpid\")));" KERNEL("*p = f();"), "not supported"},
        {"int f(void) __attribute__((weakref(\"getpid\")));" KERNEL("*p = f();"), "not supported"},
        {"int f(void) __asm__(\"getpid\");" KERNEL("*p = f();"), "error"},
        {"__asm__(\"nop\");" KERNEL(""), "error"},
        {KERNEL("__asm__ volatile(\"nop\");"), "error"},
        {KERNEL("asm(\"nop\");"), "asm"},
        {KERNEL("*p = (long)__builtin_return_address(0);"), "__builtin_return_address"},
        {KERNEL("((void (*)(void))(long)*p)();"), "error"},
        {KERNEL("a: goto *&&a;"), "error"},
        {KERNEL("host_printf(p, p);"), "host_printf"},
    };
    for (size_t i = 0; i < COUNT_OF(attempts); i++)
        check_refused(try_build(attempts[i].source, NULL), BUILD_FAILED, attempts[i].message);
}

static void test_options_stay_ours(void) {
    static const char *const options[] = {"-fplugin=x.so", "-Wl,-e,x",     "-lc", "-B.",
                                          "@file",         "-include x.h", "-o x"};
    for (size_t i = 0; i < COUNT_OF(options); i++)
        check_refused(try_build("", options[i]), BUILD_BAD_OPTIONS, "is not a compiler option");
    check_builds("constant int x = X;", "-D \"X=1\n#error a definition ends with its line\"");
}

int main(void) {
    test_names_leave_no_trace();
    test_ways_out_are_refused();
    test_options_stay_ours();
    return 0;
}
