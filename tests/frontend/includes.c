/* Where #include looks. */
#include "tests/frontend/support.h"

#include <sys/stat.h>

static void test_folders(void) {
    CHECK(mkdir("with space", 0700) == 0 && mkdir("with space/inner", 0700) == 0);
    write_file("with space/inner/outer.h", "#pragma once\n#include \"beside.h\"\n");
    write_file("with space/inner/beside.h", "constant int value = 1;");
    write_file("with space/beside.h", "#error the includer's own folder comes first");
    write_file("here.h", "#define HERE\n");
    const char *source = "#include <inner/outer.h>\n"
                         "#define NAME <inner/../inner/outer.h>\n"
                         "#include NAME\n"
                         "#include \"here.h\"\n"
                         "HERE";
    CHECK_EQUAL(take_first_constant(take_program(try_build(source, "-I \"with space\""))), 1);
    check_refused(try_build("#include \"with space\"", NULL), BUILD_FAILED, "cannot find");
}

static void test_macros_that_ask_about_files(void) {
    const char *source = "#if __has_include(\"maybe.h\") && __has_include(<maybe.h>)\n"
                         "#include \"./maybe.h\"\n"
                         "#else\n"
                         "constant int value = __INCLUDE_LEVEL__;\n"
                         "#endif";
    CHECK_EQUAL(take_first_constant(take_program(try_build(source, NULL))), 0);
    write_file("maybe.h", "constant int value = 10000 * __INCLUDE_LEVEL__ +"
                          "100 * sizeof __FILE_NAME__ + sizeof __BASE_FILE__;");
    CHECK_EQUAL(take_first_constant(take_program(try_build(source, NULL))),
                10000 + 100 * sizeof "maybe.h" + sizeof "<source>");
}

static void test_next_header_of_a_name(void) {
    CHECK(mkdir("first", 0700) == 0 && mkdir("second", 0700) == 0);
    write_file("first/same.h", "#if __has_include_next(<same.h>)\n#include_next <same.h>\n#endif");
    write_file("second/same.h", "#if !__has_include_next(<same.h>)\nconstant int v = 2;\n#endif");
    CHECK_EQUAL(
        take_first_constant(take_program(try_build("#include <same.h>", "-Ifirst -Isecond"))), 2);
}

static void test_errors_name_their_file(void) {
    write_file("wrong.h", "\nint f(void) { return x; }\n");
    check_refused(try_build("#include \"wrong.h\"", NULL), BUILD_FAILED,
                  "wrong.h:2:22: error: 'x' is not declared\n"
                  "int f(void) { return x; }\n"
                  "                     ^\n");
    write_file("open.h", "#if 1\n");
    check_refused(try_build("#include \"open.h\"\n#endif", NULL), BUILD_FAILED,
                  "open.h:1:2: error");
    write_file("itself.h", "#include \"itself.h\"\n");
    check_refused(try_build("#include \"itself.h\"", NULL), BUILD_FAILED, "nested includes");
}

static void test_embedded_headers_come_first(void) {
    static const char first[] = "#include \"b.h\"", second[] = "constant int value = 2;";
    write_file("b.h", "#error on disk");
    struct build_header headers[] = {{"lib/a.h", first, sizeof first - 1},
                                     {"lib/b.h", second, sizeof second - 1}};
    struct build_request request = request_for("#include \"lib/a.h\"", "-I.");
    request.headers = headers;
    request.header_count = COUNT_OF(headers);
    CHECK_EQUAL(take_first_constant(take_program(program_build(&request))), 2);
}

int main(void) {
    enter_scratch_folder();
    test_folders();
    test_macros_that_ask_about_files();
    test_next_header_of_a_name();
    test_errors_name_their_file();
    test_embedded_headers_come_first();
    return 0;
}
