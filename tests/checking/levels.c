/* Under MANYCL_CHECK=all=warn,alignment=off,unwritten=error. */
#include "tests/support/fixture.h"

static struct fixture cl;

/* Runs `body` on 8 ints, of which the first is 1. Returns the reports. */
static const char *run(const char *body, cl_mem_flags flags, cl_int status,
                       const cl_int *expected) {
    char source[400];
    snprintf(source, sizeof source, "kernel void k(global int *a) { %s }", body);
    cl_int values[8] = {1};
    cl_mem buffer =
        clCreateBuffer(cl.context, flags | CL_MEM_COPY_HOST_PTR, sizeof values, values, NULL);
    cl_kernel kernel = build_kernel(cl.context, source, "");
    set_buffer(kernel, 0, buffer);
    begin_capture();
    cl_event done = launch_groups(cl.queue, kernel, 1);
    clWaitForEvents(1, &done);
    const char *reports = end_capture();
    CHECK_EQUAL(status_of(done), status);
    SUCCEEDS(
        clEnqueueReadBuffer(cl.queue, buffer, CL_TRUE, 0, sizeof values, values, 0, NULL, NULL));
    for (size_t i = 0; expected && i < COUNT_OF(values); i++)
        CHECK_EQUAL(values[i], expected[i]);
    SUCCEEDS(clReleaseEvent(done));
    SUCCEEDS(clReleaseKernel(kernel));
    SUCCEEDS(clReleaseMemObject(buffer));
    return reports;
}

static void tolerated_accesses_are_made(void) {
    CHECK_CONTAINS(run("a[1] = 5;", CL_MEM_READ_ONLY, CL_COMPLETE, (cl_int[8]){1, 5}),
                   "manycl: warning: <source>:1: kernel k: write to a read-only buffer");
    CHECK(!*run("*(global int2 *)(a + 1) = (int2)(6, 7);", 0, CL_COMPLETE, (cl_int[8]){1, 6, 7}));
    CHECK(!*run("local int t[2]; t[0] = 0x100; t[1] = 0; int p[2] = {t[0], t[1]};"
                "a[1] = *(int *)((char *)p + a[0]); a[2] = *(local int *)((local char *)t + a[0]);",
                0, CL_COMPLETE, (cl_int[8]){1, 1, 1}));
}

static void accesses_out_of_bounds_never_are(void) {
    CHECK_CONTAINS(run("vstore2((int2)9, 0, a + 7);", 0, CL_COMPLETE, (cl_int[8]){1}), "[bounds]");
    CHECK_CONTAINS(run("for (int i = 8; a[i] != 2;) i++;", 0, CL_OUT_OF_RESOURCES, NULL),
                   "manycl: kernel k: stopped");
}

static void other_kinds_still_fail(void) {
    const char *reports =
        run("local int t[2]; a[8] = 0; a[1] = t[1];", 0, CL_OUT_OF_RESOURCES, NULL);
    CHECK_CONTAINS(reports, "manycl: warning: <source>:1: kernel k: out-of-bounds");
    CHECK_CONTAINS(reports, "manycl: <source>:1: kernel k: unwritten");
}

static void a_race_with_a_transfer_fails_neither(void) {
    cl_mem buffer = clCreateBuffer(cl.context, 0, sizeof(cl_int), NULL, NULL);
    cl_kernel kernel = build_kernel(cl.context, "kernel void k(global int *a) { *a = 1; }", "");
    set_buffer(kernel, 0, buffer);
    begin_capture();
    cl_event events[2] = {launch_groups(cl.unordered, kernel, 1)};
    SUCCEEDS(clEnqueueWriteBuffer(cl.unordered, buffer, CL_FALSE, 0, sizeof(cl_int), "abc", 0, NULL,
                                  &events[1]));
    cl_int status = clWaitForEvents(2, events);
    CHECK_CONTAINS(end_capture(), "concurrent transfer [race]");
    SUCCEEDS(status);
    for (size_t i = 0; i < COUNT_OF(events); i++)
        SUCCEEDS(clReleaseEvent(events[i]));
    SUCCEEDS(clReleaseKernel(kernel));
    SUCCEEDS(clReleaseMemObject(buffer));
}

int main(void) {
    cl = open_fixture(2);
    tolerated_accesses_are_made();
    accesses_out_of_bounds_never_are();
    other_kinds_still_fail();
    a_race_with_a_transfer_fails_neither();
    close_fixture(&cl);
    return 0;
}
