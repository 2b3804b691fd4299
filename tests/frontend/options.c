/* Build options: what each does, and which are refused. */
#include "tests/frontend/support.h"

static int32_t value_with(const char *expression, const char *options) {
    char source[256];
    snprintf(source, sizeof source, "constant int value = %s;", expression);
    return take_first_constant(take_program(try_build(source, options)));
}

static void test_definitions(void) {
    CHECK_EQUAL(value_with("A + B + C", "-DA -D B=20\t-DC=300 "), 321);
    CHECK_EQUAL(value_with("SUM", "-D \"SUM=1 + 2\""), 3);
    CHECK_EQUAL(value_with("X 0", "-DF(a,b)=a+b+ -D X=F(1,2)F(3,4)"), 10);
    CHECK_EQUAL(value_with("sizeof TEXT", "-DTEXT=\\\"a\\ b\\\""), 4);
    CHECK_EQUAL(value_with("EMPTY 5", "-DEMPTY="), 5);
    CHECK_EQUAL(value_with("A", "-DA=1 -UA -DA=2"), 2);
}

static void test_language(void) {
    CHECK_EQUAL(value_with("__OPENCL_C_VERSION__", NULL), 120);
    CHECK_EQUAL(value_with("__OPENCL_C_VERSION__ + __OPENCL_VERSION__", "-cl-std=CL1.1"), 230);
    CHECK_EQUAL(value_with("sizeof 1.0", "-cl-single-precision-constant"), 4);
    CHECK_EQUAL(value_with("__FAST_RELAXED_MATH__", "-cl-fast-relaxed-math"), 1);
    CHECK_EQUAL(value_with("1", "-cl-opt-disable -cl-mad-enable -cl-no-signed-zeros -g "
                                "-cl-denorms-are-zero -cl-unsafe-math-optimizations "
                                "-cl-finite-math-only -cl-strict-aliasing "
                                "-cl-fp32-correctly-rounded-divide-sqrt"),
                1);
}

static void test_strict_device(void) {
    struct build_request request = request_for("#if __OPENCL_C_VERSION__ < CL_VERSION_1_2\n"
                                               "constant int v = __OPENCL_C_VERSION__;\n"
                                               "#endif",
                                               NULL);
    request.device_version = 110;
    CHECK_EQUAL(take_first_constant(take_program(program_build(&request))), 110);
    request.options = "-cl-std=CL1.2";
    check_refused(program_build(&request), BUILD_FAILED, "only OpenCL C 1.1");
}

static struct build_result build_for_3_0(const char *source, const char *options) {
    struct build_request request = request_for(source, options);
    request.device_version = 300;
    return program_build(&request);
}

static void test_later_versions(void) {
    static const struct {
        const char *options;
        int versions; /* the device's plus the language's, and 1 if features have macros */
        bool allows_non_uniform_groups;
    } cases[] = {
        {NULL, 420, false},
        {"-cl-uniform-work-group-size -cl-no-subgroup-ifp", 420, false},
        {"-cl-std=CL2.0", 501, true},
        {"-cl-std=cl3.0", 601, true},
        {"-cl-uniform-work-group-size -cl-std=CL3.0", 601, false},
    };
    static const char source[] =
        "#if defined __opencl_c_fp64 && !defined __opencl_c_pipes\n#define F 1\n"
        "#else\n#define F 0\n#endif\n"
        "constant int v = __OPENCL_VERSION__ + __OPENCL_C_VERSION__ + F; kernel void k(int a) {}";
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct program *program = take_program(build_for_3_0(source, cases[i].options));
        const struct kernel_signature *kernel = program_kernel(program, 0);
        CHECK(kernel->has_argument_info);
        CHECK_EQUAL(kernel->allows_non_uniform_groups, cases[i].allows_non_uniform_groups);
        CHECK_EQUAL(take_first_constant(program), cases[i].versions);
    }
    check_refused(build_for_3_0("", "-cl-std=CLC++2021"), BUILD_BAD_OPTIONS, "no C++ for OpenCL");
    check_refused(try_build("", "-cl-uniform-work-group-size"), BUILD_BAD_OPTIONS,
                  "not a compiler");
}

static void test_refusals(void) {
    static const char *const refusals[][2] = {
        {"-D", "-D needs a value"},           {"-w -I", "-I needs a value"},
        {"-D=1", "the name of a macro"},      {"-D1x", "the name of a macro"},
        {"-I \"open", "never closed"},        {"-cl-std=CL2.0", "not a compiler option"},
        {"-cl-mad", "not a compiler option"}, {"-create-library", "not a compiler option"},
        {"-", "not a compiler option"},
    };
    for (size_t i = 0; i < COUNT_OF(refusals); i++)
        check_refused(try_build("", refusals[i][0]), BUILD_BAD_OPTIONS, refusals[i][1]);
}

int main(void) {
    test_definitions();
    test_language();
    test_strict_device();
    test_later_versions();
    test_refusals();
    return 0;
}
