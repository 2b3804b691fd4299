/* Launches make do with the threads that there are, or a call says that they cannot. */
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

/* A reservation takes the only thread from a launch that is far from done. */
static void stranded(void) {
    enum { GROUP_COUNT = 500 };
    struct fixture cl = open_fixture(4);
    cl_kernel slow = make_kernel(cl.context, dawdle), holder = make_kernel(cl.context, hold);
    cl_event first = launch_groups(cl.queue, slow, 1);
    cl_uint pe;
    SUCCEEDS(clWaitForEvents(1, &first));
    SUCCEEDS(clGetEventPEsMANYCL(first, 1, &pe, NULL));
    SUCCEEDS(clReleaseEvent(first));

    inject_thread_shortage();
    cl_event elastic = launch_groups(cl.unordered, slow, GROUP_COUNT);
    await_count(&started_count, 2);
    SUCCEEDS(clSetKernelPESetMANYCL(holder, 1, &pe));
    cl_event pinned = launch_groups(cl.unordered, holder, 1);
    may_end = true;
    complete(pinned);
    complete(elastic);
    inject_stop();
    CHECK_EQUAL(started_count, 1 + GROUP_COUNT);
    SUCCEEDS(clReleaseKernel(slow));
    SUCCEEDS(clReleaseKernel(holder));
    close_fixture(&cl);
}

static void one_thread_serves_all(void) {
    enum { LAUNCH_COUNT = 300 };
    struct fixture cl = open_fixture(64);
    cl_kernel kernel = make_kernel(cl.context, dawdle);
    size_t one = 1, three = 3;
    inject_thread_shortage();
    CHECK_EQUAL(clEnqueueTask(cl.queue, kernel, 0, NULL, NULL), CL_OUT_OF_RESOURCES);
    inject_stop();
    complete(launch_groups(cl.queue, kernel, 1));

    inject_thread_shortage();
    cl_event gate = make_user_event(cl.context);
    for (unsigned i = 0; i < LAUNCH_COUNT; i++) {
        SUCCEEDS(clSetKernelPEReservationMANYCL(kernel, i % 3 == 0));
        SUCCEEDS(
            clEnqueueNDRangeKernel(cl.unordered, kernel, 1, NULL, &three, &one, 1, &gate, NULL));
    }
    SUCCEEDS(clSetKernelPEReservationMANYCL(kernel, 2));
    CHECK_EQUAL(clEnqueueNDRangeKernel(cl.queue, kernel, 1, NULL, &three, &one, 0, NULL, NULL),
                CL_OUT_OF_RESOURCES);
    SUCCEEDS(clSetUserEventStatus(gate, CL_COMPLETE));
    SUCCEEDS(clFinish(cl.unordered));
    inject_stop();
    CHECK_EQUAL(started_count, 1 + 3 * LAUNCH_COUNT);
    SUCCEEDS(clReleaseEvent(gate));
    SUCCEEDS(clReleaseKernel(kernel));
    close_fixture(&cl);
}

/* The private array needs more memory than a PE starts with. */
static void loss_is_reported(void) {
    struct fixture cl = open_fixture(1);
    cl_kernel kernel = build_kernel(cl.context,
                                    "kernel void k(global int *a) {\n"
                                    "    int big[100000];\n"
                                    "    big[a[0]] = 7;\n"
                                    "    a[2] = big[a[1]];\n"
                                    "}",
                                    "");
    cl_int values[3] = {0}, result;
    cl_mem buffer = make_buffer(cl.context, sizeof values, values);
    set_buffer(kernel, 0, buffer);
    for (int reads = 0; reads < 2; reads++) {
        cl_event gate = make_user_event(cl.context), launch;
        SUCCEEDS(clEnqueueTask(cl.queue, kernel, 1, &gate, &launch));
        inject_start(0, true);
        SUCCEEDS(clSetUserEventStatus(gate, CL_COMPLETE));
        CHECK_EQUAL(outcome_of(CL_SUCCESS, &launch), CL_OUT_OF_RESOURCES);
        inject_stop();
        CHECK_EQUAL(reads ? clEnqueueReadBuffer(cl.queue, buffer, CL_TRUE, 0, sizeof result,
                                                &result, 0, NULL, NULL)
                          : clFinish(cl.queue),
                    CL_OUT_OF_RESOURCES);
        SUCCEEDS(clFinish(cl.queue));
        SUCCEEDS(clReleaseEvent(gate));
    }
    complete(launch_groups(cl.queue, kernel, 1));
    CHECK_EQUAL(values[2], 7);
    SUCCEEDS(clReleaseMemObject(buffer));
    SUCCEEDS(clReleaseKernel(kernel));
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
    CHECK_EQUAL(clEnqueueNDRangeKernel(cl.queue, kernel, 1, NULL, &(size_t){PE_COUNT}, &(size_t){1},
                                       0, NULL, NULL),
                CL_OUT_OF_RESOURCES);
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
    static const struct named_case cases[] = {
        {"stranded", stranded},
        {"one_thread_serves_all", one_thread_serves_all},
        {"loss_is_reported", loss_is_reported},
        {"given_back", given_back},
    };
    return run_named_case(argc, argv, cases, COUNT_OF(cases));
}
