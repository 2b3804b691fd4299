/* Long programs build, and absurd ones are refused, on a thread with a small stack. */
#include "tests/frontend/support.h"

#include <pthread.h>

/* Sanitizers make frames several times larger. */
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
enum { STACK_SIZE = 4 << 20 };
#else
enum { STACK_SIZE = 512 << 10 };
#endif

/* The source is head, `count` openers, middle, `count` closers and tail. In an opener, # stands for
 * its number and @ for the next. */
static const struct pattern {
    const char *head, *opener, *middle, *closer, *tail;
    unsigned count;
    const char *refusal; /* NULL if it must build */
} patterns[] = {
#define IN_KERNEL "kernel void k(global int *p, int x) {"
    {IN_KERNEL, "p[#] += x;", "", "", "}", 20000, NULL},
    {IN_KERNEL "*p = ", "x + ", "x", "", ";}", 20000, NULL},
    {IN_KERNEL "*p = ", "p[#] && ", "x", "", ";}", 20000, NULL},
    {IN_KERNEL "float f = x; *p = ", "f * f - ", "f", "", ";}", 20000, NULL},
    {IN_KERNEL, "x++, ", "x", "", ";}", 20000, NULL},
    {IN_KERNEL, "if (x == #) *p = @; else ", ";", "", "}", 20000, NULL},
    {IN_KERNEL "switch (x) {", "case #: *p = @; break;", "", "", "}}", 20000, NULL},
    {IN_KERNEL "switch (x) {", "case #:", "*p = 1;", "", "}}", 20000, NULL},
    {IN_KERNEL, "l#: if (p[#]) goto l#;", "", "", "}", 20000, NULL},
    {IN_KERNEL, "l@: if (p[#]) goto l#;", "l0:;", "", "}", 20000, NULL},
    {"constant int table[] = {", "-#,", "", "", "};", 20000, NULL},
    {"", "\n#define M# M@\n", "constant int M0 = 1;", "", "", 20000, NULL},
    {IN_KERNEL "*p = ", "(x + ", "x", ")", ";}", 250, NULL},
    {IN_KERNEL, "for (;;)", "*p = 1;", "", "}", 250, NULL},
    {IN_KERNEL "*p = ", "abs(", "x", ")", ";}", 250, NULL},
    {"void f0(int x) {}", "void f@(int x) { f#(x); }", IN_KERNEL "f200(x); }", "", "", 200, NULL},

    {IN_KERNEL "*p = ", "(", "x", ")", ";}", 20000, "levels of nesting"},
    {IN_KERNEL "*p = ", "- ", "x", "", ";}", 20000, "levels of nesting"},
    {IN_KERNEL "*p = ", "x ? x : ", "x", "", ";}", 20000, "levels of nesting"},
    {IN_KERNEL, "x = ", "x", "", ";}", 20000, "levels of nesting"},
    {IN_KERNEL, "{", "", "}", "}", 20000, "levels of nesting"},
    {IN_KERNEL "int2 v; v", ".xy", "", "", ";}", 20000, "levels in an expression"},
    {"constant int x = ", "{", "1", "}", ";", 20000, "levels of nesting"},
    {"typedef int ", "*", "t", "", ";", 20000, "levels of nesting"},
    {"typedef int t", "[1]", "", "", ";", 20000, "levels of nesting"},
    {"typedef int ", "(", "t", ")", ";", 2000, "levels of nesting"},
    {"", "struct {", "int x;", "} x;", "", 20000, "levels of nesting"},
    {"typedef int t0;", "typedef struct { t# x; } t@;", "", "", "", 2000, "levels of nesting"},
    {"#if ", "(", "1", ")", "\n#endif", 20000, "levels of nesting"},
    {"#define F(x) x\n", "F(", "1", ")", "", 2000, "levels of nesting"},
    {"#define M0\n", "\n#define M@ M# M#\n", "M40", "", "", 40, "macro expansion"},
    {"void f0(void) {}", "void f@(void) { f#(); }", IN_KERNEL "f999(); }", "", "", 999, "calls"},
    {"void f0(void) {}", "void f@(void) { f#(); f#(); }", IN_KERNEL "f99(); }", "", "", 99,
     "operations once calls are inlined"},
    {IN_KERNEL, "int a#[1 << 20];", "", "", "}", 5, "private memory"},
    {"typedef int t", "[1 << 30]", "", "", ";", 3, "bytes in a type"},
    {"constant char c", "[1 << 15]", "= {0}", "", ";", 2, "constant data"},
};

static void write_numbered(FILE *stream, const char *text, unsigned number) {
    for (const char *c = text; *c; c++) {
        bool starts_directive = c > text && c[-1] == '\n';
        if ((*c == '#' && !starts_directive) || *c == '@')
            fprintf(stream, "%u", number + (*c == '@'));
        else
            fputc(*c, stream);
    }
}

static char *generate(const struct pattern *pattern) {
    char *source;
    size_t size;
    FILE *stream = open_memstream(&source, &size);
    CHECK(stream != NULL);
    fputs(pattern->head, stream);
    for (unsigned i = 0; i < pattern->count; i++)
        write_numbered(stream, pattern->opener, i);
    fputs(pattern->middle, stream);
    for (unsigned i = 0; i < pattern->count; i++)
        fputs(pattern->closer, stream);
    fputs(pattern->tail, stream);
    CHECK_EQUAL(fclose(stream), 0);
    return source;
}

static void *check_patterns(void *unused) {
    for (size_t i = 0; i < COUNT_OF(patterns); i++) {
        fprintf(stderr, "repeating %s\n", patterns[i].opener);
        char *source = generate(&patterns[i]);
        if (patterns[i].refusal)
            check_refused(try_build(source, NULL), BUILD_FAILED, patterns[i].refusal);
        else
            check_builds(source, NULL);
        free(source);
    }
    return unused;
}

int main(void) {
    pthread_attr_t attributes;
    pthread_t thread;
    CHECK(!pthread_attr_init(&attributes) && !pthread_attr_setstacksize(&attributes, STACK_SIZE));
    CHECK(!pthread_create(&thread, &attributes, check_patterns, NULL));
    CHECK(!pthread_join(thread, NULL));
    pthread_attr_destroy(&attributes);
    return 0;
}
