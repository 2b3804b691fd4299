/* Heavy use of the platform. `test_stress CASE` is a short run, and `test_stress CASE full` the
 * whole size. A hang runs into the test's timeout. */
#include "tests/stress/footprint.h"
#include "tests/stress/storm.h"

#include <CL/cl_icd.h>
#include <dlfcn.h>
#include <pthread.h>
#include <sys/wait.h>
#include <unistd.h>

enum { FEW_PES = 4, COMMANDS_IN_ROUND = 1000, BUILDS_IN_ROUND = 25, CHILD_SECONDS = 30 };

static bool is_full;

static unsigned size_of_run(unsigned brief, unsigned full) {
    return is_full ? full : brief;
}

static void graphs(void) {
    static const cl_uint pe_counts[] = {1, 2, 7, 64, 1000, 4096};
    for (uint64_t seed = 0; seed < size_of_run(1, 2) * COUNT_OF(pe_counts); seed++)
        storm_finish(storm_start((struct storm_plan){seed, pe_counts[seed % COUNT_OF(pe_counts)],
                                                     size_of_run(100, 1000), is_full}));
}

/* Commands and builds without end */

struct tally {
    struct fixture cl;
    cl_kernel kernel;
    cl_mem buffer;
    cl_int count, expected;
    atomic_int callback_count;
};

static void open_tally(struct tally *tally, cl_uint pe_count) {
    *tally = (struct tally){.cl = open_fixture(pe_count)};
    tally->buffer = make_buffer(tally->cl.context, sizeof tally->count, &tally->count);
}

static void close_tally(struct tally *tally) {
    SUCCEEDS(clReleaseMemObject(tally->buffer));
    close_fixture(&tally->cl);
}

static cl_kernel build_adder(const struct tally *tally, int addend) {
    char source[100];
    snprintf(source, sizeof source, "kernel void add(global int *n) { atomic_add(n, %d); }",
             addend);
    cl_kernel kernel = build_kernel(tally->cl.context, source, "");
    set_buffer(kernel, 0, tally->buffer);
    return kernel;
}

static void add_with_new_kernel(struct tally *tally, int addend) {
    cl_kernel kernel = build_adder(tally, addend);
    tally->count = 0;
    complete(launch_groups(tally->cl.queue, kernel, 3));
    CHECK_EQUAL(tally->count, 3 * addend);
    SUCCEEDS(clReleaseKernel(kernel));
}

static void CL_CALLBACK count_callback(cl_event event, cl_int status, void *count) {
    (void)event;
    CHECK_EQUAL(status, CL_COMPLETE);
    ++*(atomic_int *)count;
}

static void enqueue_round(void *state) {
    enum { COMMANDS_IN_TURN = 4, TURNS = COMMANDS_IN_ROUND / COMMANDS_IN_TURN };
    struct tally *tally = state;
    cl_int read = 0;
    tally->callback_count = 0;
    for (int turn = 0; turn < TURNS; turn++) {
        SUCCEEDS(clSetKernelPEReservationMANYCL(tally->kernel, turn % 16 ? 0 : 2));
        SUCCEEDS(clEnqueueTask(tally->cl.queue, tally->kernel, 0, NULL, NULL));
        cl_event launch = launch_groups(tally->cl.queue, tally->kernel, 2), marker;
        SUCCEEDS(clEnqueueReadBuffer(tally->cl.queue, tally->buffer, CL_FALSE, 0, sizeof read,
                                     &read, 0, NULL, NULL));
        SUCCEEDS(clEnqueueMarkerWithWaitList(tally->cl.unordered, 1, &launch, &marker));
        SUCCEEDS(clSetEventCallback(marker, CL_COMPLETE, count_callback, &tally->callback_count));
        SUCCEEDS(clReleaseEvent(launch));
        SUCCEEDS(clReleaseEvent(marker));
    }
    SUCCEEDS(clFinish(tally->cl.queue));
    await_count(&tally->callback_count, TURNS);
    tally->expected += 3 * TURNS;
    CHECK_EQUAL(read, tally->expected);
}

static void commands(void) {
    struct tally tally;
    open_tally(&tally, FEW_PES);
    tally.kernel = build_adder(&tally, 1);
    check_flat(enqueue_round, &tally, size_of_run(100000, 1000000) / COMMANDS_IN_ROUND);
    SUCCEEDS(clReleaseKernel(tally.kernel));
    close_tally(&tally);
}

/* No two sources are alike, and one in each round is wrong. */
static void build_round(void *state) {
    struct tally *tally = state;
    for (int i = 0; i < BUILDS_IN_ROUND; i++)
        add_with_new_kernel(tally, ++tally->expected);
    cl_program program = make_program(tally->cl.context, "kernel void wrong() { unknown(); }");
    CHECK_EQUAL(clBuildProgram(program, 0, NULL, "", NULL, NULL), CL_BUILD_PROGRAM_FAILURE);
    SUCCEEDS(clReleaseProgram(program));
}

static void builds(void) {
    struct tally tally;
    open_tally(&tally, FEW_PES);
    check_flat(build_round, &tally, size_of_run(300, 10000) / BUILDS_IN_ROUND);
    close_tally(&tally);
}

/* The process ends, forks, or unloads the library */

/* True in the child. The parent waits for it to exit with `expected_code`. */
static bool fork_and_wait(int expected_code) {
    pid_t child = fork();
    if (child == 0) {
        alarm(CHILD_SECONDS);
        return true;
    }
    int status;
    CHECK(child > 0 && waitpid(child, &status, 0) == child);
    CHECK_EQUAL(WIFSIGNALED(status) ? WTERMSIG(status) : 0, 0);
    CHECK_EQUAL(WEXITSTATUS(status), expected_code);
    return false;
}

/* This process forks only while it has one thread. */
static void exits(void) {
    enum { CHOSEN_CODE = 42 };
    for (cl_uint seed = 0; seed < size_of_run(8, 300); seed++) {
        if (!fork_and_wait(CHOSEN_CODE))
            continue;
        struct storm *storm = storm_start((struct storm_plan){seed, 16, 10000, true});
        while (storm_progress(storm) < seed * 37 % 500)
            usleep(100);
        exit(CHOSEN_CODE);
    }
}

static atomic_bool stops_churning;

/* Compiles or loads code, and unloads it, over and over. */
static void *churn(void *unused) {
    struct tally tally;
    open_tally(&tally, 0);
    while (!stops_churning) {
        add_with_new_kernel(&tally, 1);
        SUCCEEDS(clUnloadCompiler());
    }
    close_tally(&tally);
    return unused;
}

static void work_in_child(struct storm *storm) {
    storm_visit(storm);
    struct tally tally;
    open_tally(&tally, 0);
    add_with_new_kernel(&tally, 1);
    cl_event marker;
    SUCCEEDS(clEnqueueMarker(tally.cl.queue, &marker));
    SUCCEEDS(clSetEventCallback(marker, CL_COMPLETE, count_callback, &tally.callback_count));
    await_count(&tally.callback_count, 1);
    exit(EXIT_SUCCESS);
}

static void forks(void) {
    enum { STEP_COUNT = 200 };
    for (unsigned fork_count = 0; fork_count < size_of_run(30, 3000);) {
        struct storm *storm = storm_start((struct storm_plan){fork_count, 7, STEP_COUNT, true});
        pthread_t churner;
        stops_churning = false;
        CHECK_EQUAL(pthread_create(&churner, NULL, churn, NULL), 0);
        do {
            if (fork_and_wait(EXIT_SUCCESS))
                work_in_child(storm);
        } while (++fork_count % 10 || storm_progress(storm) == 0);
        stops_churning = true;
        CHECK_EQUAL(pthread_join(churner, NULL), 0);
        storm_finish(storm);
    }
}

static void CL_CALLBACK await_flag(void *arguments) {
    await_count(*(atomic_int **)arguments, 1);
}

/* Opens the driver as a loader does, and closes it while a kernel runs and a callback waits. */
static void unload_round(void *unused) {
    (void)unused;
    void *library = dlopen(DRIVER, RTLD_NOW);
    CHECK(library);
    __typeof__(clGetExtensionFunctionAddress) *look_up =
        dlsym(library, "clGetExtensionFunctionAddress");
    cl_platform_id platform;
    SUCCEEDS(((clIcdGetPlatformIDsKHR_fn)look_up("clIcdGetPlatformIDsKHR"))(1, &platform, NULL));
    const cl_icd_dispatch *calls = *(const cl_icd_dispatch **)platform;
    cl_device_id device;
    SUCCEEDS(calls->clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL));
    cl_context context = calls->clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    cl_command_queue queue = calls->clCreateCommandQueue(context, device, 0, NULL);
    atomic_int is_closed = false, callback_count = 0, *flag = &is_closed;
    cl_event event;
    SUCCEEDS(calls->clEnqueueNativeKernel(queue, await_flag, &flag, sizeof flag, 0, NULL, NULL, 0,
                                          NULL, &event));
    SUCCEEDS(calls->clSetEventCallback(event, CL_COMPLETE, count_callback, &callback_count));
    SUCCEEDS(calls->clReleaseEvent(event));
    SUCCEEDS(calls->clReleaseCommandQueue(queue));
    SUCCEEDS(calls->clReleaseContext(context));
    CHECK_EQUAL(dlclose(library), 0);
    is_closed = true;
    await_count(&callback_count, 1);
}

static void unloads(void) {
    check_flat(unload_round, NULL, size_of_run(50, 10000));
}

int main(int argc, char **argv) {
    static const struct named_case cases[] = {{"graphs", graphs}, {"commands", commands},
                                              {"builds", builds}, {"exit", exits},
                                              {"fork", forks},    {"dlclose", unloads}};
    is_full = argc == 3 && strcmp(argv[2], "full") == 0;
    return run_named_case(argc - is_full, argv, cases, COUNT_OF(cases));
}
