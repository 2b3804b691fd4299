/* Very long, very deep and very large kernels build and give the right values, from a host thread
 * with a tiny stack. Those that cannot be launched are refused with the limit's name. */
#include "tests/limits/support.h"
#include "tests/support/fixture.h"

enum { GROUP_SIZE = 512, ITEM_COUNT = 2 * GROUP_SIZE, STATEMENTS = 20000 };

/* Each work-item takes `s` from its element, which holds its number, and puts it back. */
#define BEGIN "kernel void k(global uint *p) { uint i = get_global_id(0), s = p[i];"
#define END "p[i] = s; }"
#define BARRIER "barrier(CLK_LOCAL_MEM_FENCE);"

static struct fixture cl;
static cl_uint values[ITEM_COUNT];

static cl_int launch(const struct pattern *pattern) {
    for (cl_uint i = 0; i < ITEM_COUNT; i++)
        values[i] = i;
    char *source = expand_pattern(pattern);
    cl_kernel kernel = build_kernel(cl.context, source, NULL);
    cl_mem buffer = make_buffer(cl.context, sizeof values, values);
    set_buffer(kernel, 0, buffer);
    size_t count = ITEM_COUNT, group = GROUP_SIZE;
    cl_int status =
        clEnqueueNDRangeKernel(cl.queue, kernel, 1, NULL, &count, &group, 0, NULL, NULL);
    SUCCEEDS(clFinish(cl.queue));
    SUCCEEDS(clReleaseMemObject(buffer));
    SUCCEEDS(clReleaseKernel(kernel));
    free(source);
    return status;
}

/* `step` does on the host what the opener numbered `n` does. */
static void check_runs(struct pattern pattern, cl_uint (*step)(cl_uint s, cl_uint i, cl_uint n)) {
    SUCCEEDS(launch(&pattern));
    for (cl_uint i = 0; i < ITEM_COUNT; i += 37) {
        cl_uint s = i;
        for (cl_uint n = 0; n < pattern.count; n++)
            s = step(s, i, n);
        CHECK_EQUAL(values[i], s);
    }
}

static void check_refused(struct pattern pattern, const char *limit) {
    begin_capture();
    cl_int status = launch(&pattern);
    CHECK_CONTAINS(end_capture(), limit);
    CHECK_EQUAL(status, CL_OUT_OF_RESOURCES);
}

static cl_uint scramble(cl_uint s, cl_uint i, cl_uint n) {
    return (s ^ n) + i;
}

static cl_uint add_bits(cl_uint s, cl_uint i, cl_uint n) {
    return s + (i & n);
}

static cl_uint add_if_odd(cl_uint s, cl_uint i, cl_uint n) {
    return (i ^ n) & 1 ? s + n : s;
}

static cl_uint pick(cl_uint s, cl_uint i, cl_uint n) {
    return i * 19 == n ? n + 1 : s;
}

static cl_uint add_number(cl_uint s, cl_uint i, cl_uint n) {
    (void)i;
    return s + n;
}

static void straight(void) {
    check_runs((struct pattern){BEGIN, "s = (s ^ #) + i;", "", "", END, STATEMENTS}, scramble);
    check_runs((struct pattern){BEGIN "s = s", " + (i & #)", ";", "", END, STATEMENTS}, add_bits);
}

static void branching(void) {
    check_runs((struct pattern){BEGIN, "if ((i ^ #) & 1) p[i] += #;", "", "", "}", STATEMENTS / 2},
               add_if_odd);
}

static void ladder(void) {
    check_runs((struct pattern){BEGIN "i *= 19;", "if (i == #) s = @; else ", "; i /= 19;", "", END,
                                STATEMENTS},
               pick);
}

static void barriers(void) {
    check_runs((struct pattern){BEGIN "local uint l[512]; uint j = get_local_id(0);",
                                "l[j ^ 511] = (s ^ #) + i;" BARRIER "s = l[j ^ 511];" BARRIER, "",
                                "", END, STATEMENTS / 4},
               scramble);
}

/* Each of these once made a pass take time or memory by the square of the length. */
static void tangles(void) {
    check_runs((struct pattern){BEGIN "global uint *q = p; uint z = s >> 20;",
                                "q += z; s = (s ^ #) + q[i];", "", "", END, STATEMENTS / 2},
               scramble);
    enum { DELAY = STATEMENTS / 2 };
    char *variables =
        expand_pattern(&(struct pattern){BEGIN "uint v0 = 0", ", v@ = 0", "", "",
                                         "; for (uint n = 0; n < 2 + (s >> 20); n++) {", DELAY});
    begin_capture();
    cl_int status = launch(&(struct pattern){variables, "v# = v@;",
                                             "v10000 = s + 7; } s = v0 + v9999;", "", END, DELAY});
    CHECK_CONTAINS(end_capture(), "too many variables to follow");
    CHECK(status == CL_SUCCESS && values[0] == 7 && values[ITEM_COUNT - 1] == ITEM_COUNT + 6);
    free(variables);
}

/* Close to the limit on nesting once calls are inlined. */
static void deep(void) {
#define TEN(text) text text text text text text text text text text
    check_runs((struct pattern){"uint f0(uint s) { return s; }",
                                "uint f@(uint s) {" TEN(
                                    TEN("while (s < 5000) ")) "return f#(s) + #; return 0; }",
                                BEGIN "s = f38(s);", "", END, 38},
               add_number);
}

/* Twice a PE's stack, and an array that is kept for each work-item across a barrier. */
static void private_arrays(void) {
    check_runs((struct pattern){BEGIN "uint a[4 << 20];", "a[# * 40000 + i] = #;",
                                "for (uint n = 0; n < 100; n++) s += a[n * 40000 + i];", "", END,
                                100},
               add_number);
    check_runs((struct pattern){BEGIN "uint a[1 << 14];", "a[# * 100 + i] = #;",
                                BARRIER "for (uint n = 0; n < 100; n++) s += a[n * 100 + i];", "",
                                END, 100},
               add_number);
    check_refused((struct pattern){BEGIN "uint a[4 << 20]; a[s] = 1;" BARRIER "s = a[i + 1];", "",
                                   "", "", END, 0},
                  "bytes of private memory for a work-group");
}

/* Values that are the same for all work-items are scalars, and libtcc gives each its own place. */
static void stack(void) {
    check_refused((struct pattern){BEGIN "double16 v = vload16(0, (global double *)p);", "v *= v;",
                                   "vstore16(v, 0, (global double *)p);", "", END, 33000},
                  "bytes of scalar values on a PE's stack");
}

static void (*chosen)(void);

static void run_chosen(void) {
    cl = open_fixture(2);
    chosen();
    close_fixture(&cl);
}

int main(int count, char **arguments) {
    static const struct named_case cases[] = {
        {"straight", straight}, {"branching", branching},
        {"ladder", ladder},     {"barriers", barriers},
        {"tangles", tangles},   {"deep", deep},
        {"stack", stack},       {"private_arrays", private_arrays}};
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        if (count == 2 && strcmp(arguments[1], cases[i].name) == 0)
            chosen = cases[i].run;
    CHECK(chosen != NULL);
    if (chosen == stack)
        setenv("MANYCL_ISA", "portable", 1);
    run_in_tight_host(run_chosen);
    return 0;
}
