/* A build depends neither on how the host saved the file nor on the state of the host's thread. */
#include "tests/frontend/support.h"

#include <fenv.h>

static void test_saved_forms(void) {
    static const char *const sources[] = {
        "\xef\xbb\xbf#define N 3\nconstant int value = N;",
        "#define N 1 + \\\r\n 2\r\nconstant int value = N;\r\n",
        "#define N 3\rconstant int value = N; // no final newline",
        "con\\\nstant int value = /* \x95\x5c \xff */ 3; // \xe2\x9c\x93\n",
        "?\?=define N(a) a?\?(0?\?)\nconstant int value<::> = <%3%>;",
        "#if 0\nit's not C\n#endif\nconstant int value = 3;",
    };
    for (size_t i = 0; i < COUNT_OF(sources); i++)
        CHECK_EQUAL(take_first_constant(take_program(try_build(sources[i], NULL))), 3);

    struct build_request request = request_for("constant int value = 3;", NULL);
    request.length++;
    CHECK_EQUAL(take_first_constant(take_program(program_build(&request))), 3);
}

static void test_lines_are_counted_as_saved(void) {
    check_refused(try_build("#define A \\\r\n\t1\r\n/*\r\n*/ int \\\r\n\tx; // \xff", NULL),
                  BUILD_FAILED,
                  "<source>:5:2: error: a variable at program scope must be in the "
                  "constant address space\n x; // ?\n ^\n");
}

static void test_rounding_mode(void) {
    CHECK_EQUAL(fesetround(FE_DOWNWARD), 0);
    feclearexcept(FE_ALL_EXCEPT);
    struct build_result literal = try_build("constant float value = 0.1f;", NULL);
    struct build_result folded = try_build("constant float value = 1.0f / 3;", NULL);
    CHECK_EQUAL(fegetround(), FE_DOWNWARD);
    CHECK_EQUAL(fetestexcept(FE_ALL_EXCEPT), 0);
    CHECK_EQUAL(take_first_constant(take_program(literal)), 0x3dcccccd);
    CHECK_EQUAL(take_first_constant(take_program(folded)), 0x3eaaaaab);
}

int main(void) {
    test_saved_forms();
    test_lines_are_counted_as_saved();
    test_rounding_mode();
    return 0;
}
