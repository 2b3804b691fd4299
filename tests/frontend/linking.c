/* Separate compilation, libraries and the errors of linking. */
#include "tests/frontend/support.h"

static struct program *compile(const char *source) {
    struct build_request request = request_for(source, NULL);
    return take_program(program_compile(&request));
}

/* Links two programs, and releases them. */
static struct build_result link_pair(struct program *first, struct program *second,
                                     const char *options) {
    struct build_result result = program_link((struct program *[]){first, second}, 2, options);
    program_release(first);
    program_release(second);
    return result;
}

static struct build_result link_sources(const char *first, const char *second,
                                        const char *options) {
    return link_pair(compile(first), compile(second), options);
}

static void test_each_name_finds_its_own_definition(void) {
    struct program *library = take_program(
        link_sources("static int own(void) { return 111; } int first(void) { return own(); }",
                     "static int own(void) { return 222; } int second(void) { return own(); }",
                     "-create-library -enable-link-options"));
    CHECK_EQUAL(program_kind(library), PROGRAM_LIBRARY);
    struct program *user =
        compile("int first(void), second(void);"
                "kernel void k(global int *p) { *p = first() * 1000 + second(); }");
    CHECK_EQUAL(program_kind(user), PROGRAM_OBJECT);
    CHECK_EQUAL(program_kernel_count(user), 0);
    struct program *program = take_program(link_pair(user, library, "-cl-fast-relaxed-math"));
    char *ir = print_kernel(program, 0);
    CHECK_CONTAINS(ir, "111222");
    free(ir);
    program_release(program);
}

static void test_weak_definitions_give_way(void) {
    struct program *program = take_program(
        link_sources("__attribute__((weak)) int first(void) { return 333; }"
                     "__attribute__((weak)) int second(void) { return 222; }"
                     "__attribute__((internal_linkage)) int own(void) { return 1; }"
                     "kernel void k(global int *p) { *p = first() * 1000 + second(); }",
                     "int first(void) { return 111; } int own(void) { return 2; }", NULL));
    char *ir = print_kernel(program, 0);
    CHECK_CONTAINS(ir, "111222");
    free(ir);
    program_release(program);
}

static void test_addresses_reach_across_units(void) {
    struct program *program = take_program(
        link_sources("extern constant int table[]; constant int *constant p = table + 1;",
                     "constant int table[] = {5, 6};", NULL));
    const int32_t *const *pointer = program_constant_data(program, NULL);
    CHECK_EQUAL(**pointer, 6);
    program_release(program);
}

static void test_shared_declarations(void) {
    const char *header = "inline int f(void) { return 1; }";
    program_release(take_program(link_sources(header, header, NULL)));
    program_release(take_program(link_sources(
        "struct s { int a, b; }; struct s make(void) { return (struct s){1, 2}; }",
        "struct s { int a, b; } make(void); kernel void k(global int *p) { *p = make().b; }",
        NULL)));
}

static void test_refusals(void) {
    static const char *const refusals[][3] = {
        {"void f(void) {}", "void f(void) {}", "'f' is defined in more than one program"},
        {"constant int c = 1;", "constant int c = 1;", "'c' is defined in more than one"},
        {"static void f(void) {}", "void f(void); kernel void k(void) { f(); }", "never defined"},
        {"void f(float x) {}", "void f(int); kernel void k(void) { f(1); }", "another type"},
        {"constant char c = 1;", "extern constant long c;", "another type"},
        {"void g(void); void f(void) { g(); }", "void f(void); void g(void) { f(); }", "recursive"},
    };
    for (size_t i = 0; i < COUNT_OF(refusals); i++)
        check_refused(link_sources(refusals[i][0], refusals[i][1], NULL), BUILD_FAILED,
                      refusals[i][2]);
    check_refused(link_sources("", "", "-DX"), BUILD_BAD_OPTIONS, "not a linker option");
    check_refused(link_sources("", "", "-enable-link-options"), BUILD_BAD_OPTIONS,
                  "needs -create-library");
}

int main(void) {
    test_each_name_finds_its_own_definition();
    test_weak_definitions_give_way();
    test_addresses_reach_across_units();
    test_shared_declarations();
    test_refusals();
    return 0;
}
