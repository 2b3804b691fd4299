/* The build cache: it gives the same program again, but never a stale one. */
#include "tests/frontend/support.h"

#include <pthread.h>
#include <sys/stat.h>

static int32_t value_of(const char *source, const char *options) {
    return take_first_constant(take_program(try_build(source, options)));
}

static bool gives_same_program(const char *source, void (*between)(void)) {
    struct program *first = take_program(try_build(source, NULL));
    if (between)
        between();
    struct program *second = take_program(try_build(source, NULL));
    bool is_same = first == second;
    program_release(first);
    program_release(second);
    return is_same;
}

static void build_many(void) {
    for (int i = 0; i < 300; i++) {
        char options[32];
        snprintf(options, sizeof options, "-DN=%d", i % 100);
        CHECK_EQUAL(value_of("constant int value = N;", options), i % 100);
    }
}

static void test_reuse(void) {
    CHECK(gives_same_program("kernel void k(void) {}", NULL));
    CHECK(!gives_same_program("kernel void k(void) {}", build_many));
    CHECK(!gives_same_program("kernel void k(void) {}", program_forget_builds));
    CHECK(!gives_same_program("constant char built[] = __TIME__;", NULL));
    for (int i = 0; i < 2; i++) {
        struct build_result result = try_build("#warning again", NULL);
        CHECK_CONTAINS(result.log, "again");
        free(result.log);
        program_release(result.program);
    }
}

static void test_files(void) {
    const char *source = "#include \"n.h\"\nconstant int value = N;";
    const char *options = "-I early -I late";
    CHECK(mkdir("early", 0700) == 0 && mkdir("late", 0700) == 0);
    write_file("late/n.h", "#define N 1");
    CHECK_EQUAL(value_of(source, options), 1);
    write_file("late/n.h", "#define N 2");
    CHECK_EQUAL(value_of(source, options), 2);
    write_file("early/n.h", "#define N 3");
    CHECK_EQUAL(value_of(source, options), 3);
    CHECK(remove("early/n.h") == 0 && remove("late/n.h") == 0);
    check_refused(try_build(source, options), BUILD_FAILED, "cannot find");
}

static void test_headers(void) {
    char text[] = "constant int value = 0;";
    struct build_header header = {"h", text, strlen(text)};
    struct build_request request = request_for("#include <h>", NULL);
    request.headers = &header;
    request.header_count = 1;
    CHECK_EQUAL(take_first_constant(take_program(program_build(&request))), 0);
    text[sizeof text - 3] = '7';
    CHECK_EQUAL(take_first_constant(take_program(program_build(&request))), 7);
}

static void *build_in_thread(void *unused) {
    build_many();
    return unused;
}

static void test_threads(void) {
    pthread_t threads[4];
    for (size_t i = 0; i < COUNT_OF(threads); i++)
        CHECK_EQUAL(pthread_create(&threads[i], NULL, build_in_thread, NULL), 0);
    for (size_t i = 0; i < COUNT_OF(threads); i++)
        pthread_join(threads[i], NULL);
}

int main(void) {
    enter_scratch_folder();
    test_reuse();
    test_files();
    test_headers();
    test_threads();
    return 0;
}
