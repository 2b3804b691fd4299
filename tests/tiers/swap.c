/* Optimised code takes over when it can be had, and nothing is lost when it cannot. */
#include "tests/tiers/mixer.h"

#include <sys/stat.h>
#include <unistd.h>

static void same_bits(void) {
    run_host("auto", mix_until_optimised);
    CHECK(log_has("compiled by libtcc"));
    CHECK_EQUAL(compiler_calls(), 1);
}

/* Work-groups dawdle until told to hurry, so the launch lasts for as long as compiling does. */
static void launch_once_and_long(void) {
    enum { GROUPS = 1 << 20, OLD_MARK = 0x1234567, NEW_MARK = 0x7654321 };
    static const char source[] = "kernel void k(global uint *marks, global volatile int *hurry) {\n"
                                 "    for (int i = 0; i < 200000 && !*hurry; i++) {}\n"
                                 "    marks[get_global_id(0)] = 0x1234567;\n"
                                 "}\n";
    static cl_uint marks[GROUPS];
    static atomic_int hurry;
    struct fixture cl = open_fixture(2);
    cl_kernel kernel = build_kernel(cl.context, source, "");
    cl_mem buffers[] = {make_buffer(cl.context, sizeof marks, marks),
                        make_buffer(cl.context, sizeof hurry, &hurry)};
    for (cl_uint i = 0; i < COUNT_OF(buffers); i++)
        set_buffer(kernel, i, buffers[i]);
    cl_event launch = launch_groups(cl.queue, kernel, GROUPS);
    SUCCEEDS(clFlush(cl.queue));
    await_log(OPTIMISED);
    hurry = true;
    complete(launch);
    size_t before = 0, after = 0;
    for (size_t i = 0; i < GROUPS; i++) {
        before += marks[i] == OLD_MARK;
        after += marks[i] == NEW_MARK;
    }
    CHECK(before > 0 && after > 0);
    CHECK_EQUAL(before + after, GROUPS);
    for (size_t i = 0; i < COUNT_OF(buffers); i++)
        SUCCEEDS(clReleaseMemObject(buffers[i]));
    SUCCEEDS(clReleaseKernel(kernel));
    close_fixture(&cl);
}

/* This compiler changes a constant, which shows whose code ran each work-group. */
static void within_a_launch(void) {
    install_compiler("sed 's/0x1234567/0x7654321/; s/19088743/124076833/' | \"$real\" \"$@\"");
    run_host("auto", launch_once_and_long);
}

static void mix_until_given_up(void) {
    struct mixer *mixer = open_mixer();
    run_until_log(mixer, NOT_OPTIMISED);
    close_mixer(mixer);
}

static void bad_compilers(void) {
    static const struct {
        const char *commands, *explanation;
    } compilers[] = {
        {NULL, "there is no cc"},
        {"echo 'error: out of ink' >&2; exit 1", "failed: error: out of ink"},
        {"kill -KILL $$", "failed: no error message"},
        {"echo \"error: $(ulimit -t) seconds\" >&2; exit 1", "failed: error: 30 seconds"},
        {"exit 0", "could not be loaded"},
        {"echo garbage >&3", "could not be loaded"},
        {"echo 'int other;' | \"$real\" \"$@\"", "could not be loaded"},
        {"(cat; echo 'void absent(void); void f(void) { absent(); }') | \"$real\" \"$@\"",
         "it needs 'absent'"},
    };
    for (size_t i = 0; i < COUNT_OF(compilers); i++) {
        install_compiler(compilers[i].commands);
        run_host("auto", mix_until_given_up);
        CHECK(log_has(compilers[i].explanation) && !log_has(OPTIMISED));
        run_host("cc", mix_once);
        CHECK(log_has(compilers[i].explanation) && log_has("compiled by libtcc"));
    }
}

/* Linkers differ in where they can write, and some systems have none. */
static void no_linker(void) {
    write_file("ld", "#!/bin/sh\nexit 1\n");
    CHECK(chmod("ld", S_IRWXU) == 0);
    install_compiler(COMPILE " -B.");
    run_host("auto", mix_until_optimised);
}

static cl_uint launches_to_match;

static void mix_for_long(void) {
    struct mixer *mixer = open_mixer();
    for (cl_uint i = 0; i < launches_to_match; i++)
        run_mixer(mixer);
    close_mixer(mixer);
}

/* Counts the launches after which the default setting has called the compiler. */
static void count_launches(void) {
    struct mixer *mixer = open_mixer();
    FILE *tally = fopen("tally", "w");
    CHECK(tally);
    for (; compiler_calls() == 0; fputc('|', tally))
        run_mixer(mixer);
    fclose(tally);
    run_until_log(mixer, NOT_OPTIMISED);
    close_mixer(mixer);
}

static void tcc_alone(void) {
    install_compiler("exit 1");
    run_host("auto", count_launches);
    struct stat tally;
    CHECK(stat("tally", &tally) == 0);
    launches_to_match = 4 * (cl_uint)tally.st_size;
    run_host("tcc", mix_for_long);
    CHECK_EQUAL(compiler_calls(), 1);
    CHECK(!log_has(NOT_OPTIMISED));
}

static void release_while_compiling(void) {
    struct mixer *mixer = open_mixer();
    run_until_compiling(mixer);
    close_mixer(mixer);
    CHECK(remove("hold") == 0);
    await_log(OPTIMISED);
    mix_once();
}

static void release(void) {
    write_file("hold", "");
    install_compiler(HOLD_THEN_COMPILE);
    run_host("auto", release_while_compiling);
}

static void overtake_held_compile(void) {
    struct mixer *slow = open_mixer(), *quick = open_mixer_with("-DADDEND=2", 2);
    while (access("held", F_OK) != 0)
        run_mixer(slow);
    run_until_log(quick, OPTIMISED);
    write_file("log", "");
    CHECK(remove("hold") == 0);
    run_until_log(slow, OPTIMISED);
    close_mixer(slow);
    close_mixer(quick);
}

/* The first compile lasts until another kernel has been optimised. */
static void overtaking(void) {
    write_file("hold", "");
    install_compiler("[ -e held ] && " COMPILE "; : >held; " HOLD_THEN_COMPILE);
    run_host("auto", overtake_held_compile);
}

int main(int argc, char **argv) {
    static const struct named_case cases[] = {
        {"same_bits", same_bits},
        {"within_a_launch", within_a_launch},
        {"bad_compilers", bad_compilers},
        {"no_linker", no_linker},
        {"tcc_alone", tcc_alone},
        {"overtaking", overtaking},
        {"release", release},
    };
    open_workshop();
    return run_named_case(argc, argv, cases, COUNT_OF(cases));
}
