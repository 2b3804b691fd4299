/* Launches that can get no thread fail, rather than wait or take the process's last threads. */
#include "tests/failures/in_turn.h"
#include "tests/failures/injection.h"

#include <glob.h>
#include <unistd.h>

static atomic_int started_count, may_end;

static void CL_CALLBACK dawdle(const cl_work_group_manycl *group, void *const *arguments) {
    (void)group, (void)arguments;
    started_count++;
    usleep(100);
}

static void CL_CALLBACK hold(const cl_work_group_manycl *group, void *const *arguments) {
    (void)group, (void)arguments;
    await_count(&may_end, 1);
}

static cl_kernel make_kernel(cl_context context, cl_kernel_function_manycl function) {
    cl_kernel kernel =
        clCreateKernelFromFunctionMANYCL(context, NULL, "kernel", function, 0, NULL, NULL);
    CHECK(kernel);
    return kernel;
}

/* A reservation takes the only PE that has a thread from a launch that is far from done. */
static void stranded(void) {
    struct fixture cl = open_fixture(4);
    cl_kernel endless = make_kernel(cl.context, dawdle), holder = make_kernel(cl.context, hold);
    cl_event first = launch_groups(cl.queue, endless, 1);
    cl_uint pe;
    SUCCEEDS(clWaitForEvents(1, &first));
    SUCCEEDS(clGetEventPEsMANYCL(first, 1, &pe, NULL));
    SUCCEEDS(clReleaseEvent(first));

    inject_thread_shortage();
    cl_event elastic = launch_groups(cl.unordered, endless, 1 << 30);
    await_count(&started_count, 2);
    SUCCEEDS(clSetKernelPESetMANYCL(holder, 1, &pe));
    cl_event pinned = launch_groups(cl.unordered, holder, 1);
    CHECK_EQUAL(outcome_of(CL_SUCCESS, &elastic), CL_OUT_OF_RESOURCES);
    inject_stop();

    complete(launch_groups(cl.queue, endless, 8));
    may_end = true;
    complete(pinned);
    SUCCEEDS(clReleaseKernel(endless));
    SUCCEEDS(clReleaseKernel(holder));
    close_fixture(&cl);
}

static size_t count_threads(void) {
    glob_t tasks;
    CHECK(glob("/proc/self/task/*", GLOB_NOSORT, NULL, &tasks) == 0);
    size_t count = tasks.gl_pathc;
    globfree(&tasks);
    return count;
}

static void given_back(void) {
    enum { PE_COUNT = 64, SPARED_REQUESTS = 50, OTHER_THREADS = 4 };
    struct fixture cl = open_fixture(PE_COUNT);
    cl_kernel kernel = make_kernel(cl.context, dawdle);
    SUCCEEDS(clSetKernelPEReservationMANYCL(kernel, PE_COUNT));
    size_t before = count_threads();
    inject_start(SPARED_REQUESTS, true);
    cl_event launch = launch_groups(cl.queue, kernel, PE_COUNT);
    CHECK_EQUAL(outcome_of(CL_SUCCESS, &launch), CL_OUT_OF_RESOURCES);
    inject_stop();
    /* The system lists a thread for a moment after its end. */
    while (count_threads() > before + OTHER_THREADS)
        usleep(100);
    CHECK_EQUAL(started_count, 0);
    complete(launch_groups(cl.queue, kernel, PE_COUNT));
    CHECK_EQUAL(started_count, PE_COUNT);
    SUCCEEDS(clReleaseKernel(kernel));
    close_fixture(&cl);
}

int main(int argc, char **argv) {
    static const struct named_case cases[] = {{"stranded", stranded}, {"given_back", given_back}};
    return run_named_case(argc, argv, cases, COUNT_OF(cases));
}
