/* Long programs build, and absurd ones are refused with the limit's name. */
#include "compiler/program/job.h"
#include "tests/frontend/support.h"
#include "tests/limits/support.h"

static const struct {
    struct pattern pattern;
    const char *refusal; /* NULL if it must build */
} cases[] = {
#define LADDER                                                                                     \
    "if (x); else if (x); else if (x); else if (x); else if (x); else if (x); else if (x); else "
#define IN_KERNEL "kernel void k(global int *p, int x) {"
    {{IN_KERNEL, "p[#] += x;", "", "", "}", 20000}, NULL},
    {{IN_KERNEL "*p = ", "x + ", "x", "", ";}", 20000}, NULL},
    {{IN_KERNEL "*p = ", "p[#] && ", "x", "", ";}", 20000}, NULL},
    {{IN_KERNEL "float f = x; *p = ", "f * f - ", "f", "", ";}", 20000}, NULL},
    {{IN_KERNEL, "x++, ", "x", "", ";}", 20000}, NULL},
    {{IN_KERNEL, "if (x == #) *p = @; else ", ";", "", "}", 20000}, NULL},
    {{IN_KERNEL "switch (x) {", "case #: *p = @; break;", "", "", "}}", 20000}, NULL},
    {{IN_KERNEL "switch (x) {", "case #:", "*p = 1;", "", "}}", 20000}, NULL},
    {{IN_KERNEL, "l#: if (p[#]) goto l#;", "", "", "}", 20000}, NULL},
    {{IN_KERNEL, "l@: if (p[#]) goto l#;", "l0:;", "", "}", 20000}, NULL},
    {{"constant int table[] = {", "-#,", "", "", "};", 20000}, NULL},
    {{"", "\n#define M# M@\n", "constant int M0 = 1;", "", "", 20000}, NULL},
    {{IN_KERNEL "*p = ", "(x + ", "x", ")", ";}", 250}, NULL},
    {{IN_KERNEL, "for (;;)", "*p = 1;", "", "}", 250}, NULL},
    {{IN_KERNEL "*p = ", "abs(", "x", ")", ";}", 250}, NULL},
    {{"void f0(int x) {}", "void f@(int x) { f#(x); }", IN_KERNEL "f200(x); }", "", "", 200}, NULL},

    {{IN_KERNEL "*p = ", "(", "x", ")", ";}", 20000}, "levels of nesting"},
    {{IN_KERNEL "*p = ", "- ", "x", "", ";}", 20000}, "levels of nesting"},
    {{IN_KERNEL "*p = ", "x ? x : ", "x", "", ";}", 20000}, "levels of nesting"},
    {{IN_KERNEL, "x = ", "x", "", ";}", 20000}, "levels of nesting"},
    {{IN_KERNEL, "{", "", "}", "}", 20000}, "levels of nesting"},
    {{IN_KERNEL "int2 v; v", ".xy", "", "", ";}", 20000}, "levels in an expression"},
    {{"constant int x = ", "{", "1", "}", ";", 20000}, "levels of nesting"},
    {{"typedef int ", "*", "t", "", ";", 20000}, "levels of nesting"},
    {{"typedef int t", "[1]", "", "", ";", 20000}, "levels of nesting"},
    {{"typedef int ", "(", "t", ")", ";", 2000}, "levels of nesting"},
    {{"", "struct {", "int x;", "} x;", "", 20000}, "levels of nesting"},
    {{"typedef int t0;", "typedef struct { t# x; } t@;", "", "", "", 2000}, "levels of nesting"},
    {{"#if ", "(", "1", ")", "\n#endif", 20000}, "levels of nesting"},
    {{"#define F(x) x\n", "F(", "1", ")", "", 2000}, "levels of nesting"},
    {{"#define M0\n", "\n#define M@ M# M#\n", "M40", "", "", 40}, "macro expansion"},
    {{"void f0(void) {}", "void f@(void) { f#(); }", IN_KERNEL "f999(); }", "", "", 999}, "calls"},
    {{"void f0(void) {}", "void f@(void) { f#(); f#(); }", IN_KERNEL "f99(); }", "", "", 99}, NULL},
    {{"void f0(void) { barrier(0); }", "void f@(void) { f#(); f#(); }", IN_KERNEL "f99(); }", "",
      "", 99},
     "operations once calls are inlined"},
    {{IN_KERNEL, "int a#[1 << 20];", "", "", "}", 5}, "private memory"},
    {{"typedef int t", "[1 << 30]", "", "", ";", 3}, "bytes in a type"},
    {{"constant char c", "[1 << 15]", "= {0}", "", ";", 2}, "constant data"},
    {{"", "constant char c#[100 << 20] = {0};", "", "", "", 3}, "constant data"},
    {{"constant char c[1][64 << 20] = {", "[0] = {0},", "", "", "};", 20},
     "initialisers that overlap"},
    {{IN_KERNEL, "char a#[2] __attribute__((aligned(65536)));", "", "", "}", 300},
     "private memory"},
    {{IN_KERNEL, "local int a#[100 << 20];", "", "", "}", 3}, "local memory"},
    {{"#line 1 \"", "long", "", "", "\"", 2000}, "bytes in a file name"},
    {{"", "struct s#; __attribute__((overloadable)) void f(struct s# *);", "", "", "", 2000},
     "overloads"},
    {{"void f(", "int a#,", "int a", "", ");", 2000}, "parameters"},
    {{"struct s {", "int m#;", "", "", "};", 9000}, "members"},
    {{"constant int x __attribute__((aligned(1 << 17))) = 1;", "", "", "", "", 0}, "alignment"},
    {{"kernel ", "__attribute__((vec_type_hint(int)))", "", "", "void k() {}", 999}, "attributes"},
    {{"#define S \"", "long", "\"\n", "S ", "", 4000}, "macro expansion"},
    {{"#define M0 ;\n", "\n#define M@ M# M# M# M# M# M# M# M#\n", "M8", "", "", 8},
     "limit of 4194304 tokens"},
    /* Ladders and runs of labels are flat in the source, but not once they are lowered. */
    {{"void f0(int x) {}", "void f@(int x) {" LADDER LADDER LADDER "f#(x); }",
      IN_KERNEL "f200(x); }", "", "", 200},
     "nesting once calls are inlined"},
};

/* This lowers each kernel, which the product does only in a job. */
static void check_built(struct arena *arena, void *result) {
    (void)arena;
    program_release(take_program(*(struct build_result *)result));
}

static void check_patterns(void) {
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        fprintf(stderr, "repeating %s\n", cases[i].pattern.opener);
        char *source = expand_pattern(&cases[i].pattern);
        struct build_result result = try_build(source, NULL);
        if (cases[i].refusal)
            check_refused(result, BUILD_FAILED, cases[i].refusal);
        else
            CHECK_EQUAL(run_job(check_built, &result, NULL, NULL), JOB_DONE);
        free(source);
    }
}

/* The source includes "header" `count` times. */
static void check_header_refused(const char *text, size_t length, unsigned count,
                                 const char *refusal) {
    char *source =
        expand_pattern(&(struct pattern){"", "\n#include \"header\"", "", "", "", count});
    struct build_request request = request_for(source, NULL);
    request.headers = &(struct build_header){"header", text, length};
    request.header_count = 1;
    check_refused(program_build(&request), BUILD_FAILED, refusal);
    free(source);
}

static void check_includes(void) {
    static const char itself[] = "#include \"header\"\n";
    static char comment[1 << 20] = "//";
    memset(comment + 2, 'c', sizeof comment - 2);
    check_header_refused(itself, sizeof itself - 1, 1, "nested includes");
    check_header_refused("", 0, 70000, "65536 includes");
    check_header_refused(comment, sizeof comment, 65, "bytes of source");
}

/* Each level of the call keeps a copy of its argument, which no other limit counts. */
static void check_working_memory(void) {
    char *source = expand_pattern(
        &(struct pattern){"#define F(x) x\n#define A(x) x x x x x x x x\n#define B(x) ", "F(", "x",
                          ")", "\nB(A(A(A(A(A(A(1)))))))", 100});
    check_refused(try_build(source, NULL), BUILD_FAILED, "working memory");
    free(source);
}

static void check_all(void) {
    check_patterns();
    check_includes();
    check_working_memory();
}

int main(void) {
    run_in_tight_host(check_all);
    return 0;
}
