/* The program that the tests record. Its argument names what it does. */
#include "tests/recording/guest.h"
#include "tests/support/fixture.h"

#include <pthread.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

extern const char guest_source[];

static struct fixture cl;
static cl_program program;
static cl_mem buffers[3];

static void open_guest(size_t item_count) {
    cl = open_fixture(0);
    program = make_program(cl.context, guest_source);
    SUCCEEDS(clBuildProgram(program, 0, NULL, "-cl-std=CL3.0", NULL, NULL));
    cl_int *trips = calloc(item_count + 1, sizeof *trips);
    CHECK(trips);
    for (size_t i = 0; i < item_count; i++)
        trips[i] = trips_of(i);
    for (size_t i = 0; i < COUNT_OF(buffers); i++) {
        buffers[i] = clCreateBuffer(cl.context, CL_MEM_COPY_HOST_PTR,
                                    (item_count + 1) * sizeof *trips, trips, &last_status);
        SUCCEEDS(last_status);
    }
    free(trips);
}

static void close_guest(void) {
    SUCCEEDS(clFinish(cl.queue));
    SUCCEEDS(clFinish(cl.unordered));
    for (size_t i = 0; i < COUNT_OF(buffers); i++)
        SUCCEEDS(clReleaseMemObject(buffers[i]));
    SUCCEEDS(clReleaseProgram(program));
    close_fixture(&cl);
}

static cl_kernel open_kernel(const char *name, const cl_mem *arguments, cl_uint count) {
    cl_kernel kernel = clCreateKernel(program, name, &last_status);
    SUCCEEDS(last_status);
    for (cl_uint i = 0; i < count; i++)
        set_buffer(kernel, i, arguments[i]);
    return kernel;
}

static void launch_kernel(cl_kernel kernel, const struct shape *shape) {
    SUCCEEDS(clEnqueueNDRangeKernel(cl.queue, kernel, shape->global_size[1] > 1 ? 2 : 1, NULL,
                                    shape->global_size, shape->local_size, 0, NULL, NULL));
}

static void launch(const struct shape *shape) {
    cl_kernel kernel = open_kernel(shape->kernel, buffers, COUNT_OF(buffers));
    launch_kernel(kernel, shape);
    SUCCEEDS(clReleaseKernel(kernel));
}

static void launch_pixels(void) {
    const cl_image_format formats[] = {{CL_RGBA, CL_FLOAT}, {CL_RGBA, CL_UNORM_INT8}};
    cl_mem images[2];
    for (size_t i = 0; i < 2; i++) {
        images[i] =
            clCreateImage2D(cl.context, 0, &formats[i], IMAGE_WIDTH, 1, 0, NULL, &last_status);
        SUCCEEDS(last_status);
    }
    cl_kernel kernel = open_kernel("pixels", images, 2);
    complete(launch_groups(cl.queue, kernel, IMAGE_WIDTH));
    SUCCEEDS(clReleaseKernel(kernel));
    for (size_t i = 0; i < 2; i++)
        SUCCEEDS(clReleaseMemObject(images[i]));
}

static void sources(void) {
    open_guest(16 * SOURCE_ITEMS);
    struct shape shape = {"", {SOURCE_ITEMS, 1}, {SOURCE_GROUP, 1}};
    for (size_t i = 0; i < COUNT_OF(source_kernels); i++) {
        shape.kernel = source_kernels[i];
        launch(&shape);
    }
    for (size_t i = 0; i < COUNT_OF(strides); i++) {
        cl_kernel kernel = open_kernel("strided", buffers, COUNT_OF(buffers));
        SUCCEEDS(clSetKernelArg(kernel, COUNT_OF(buffers), sizeof strides[i], &strides[i]));
        launch_kernel(kernel, &shape);
        SUCCEEDS(clReleaseKernel(kernel));
    }
    shape.kernel = "gather";
    for (size_t i = 0; i < COUNT_OF(strides) + GATHERS; i++) {
        static cl_int indices[SOURCE_ITEMS];
        for (int item = 0; i < COUNT_OF(strides) && item < SOURCE_ITEMS; item++)
            indices[item] = item * strides[i];
        SUCCEEDS(clEnqueueWriteBuffer(cl.queue, buffers[0], CL_TRUE, 0, sizeof indices, indices, 0,
                                      NULL, NULL));
        launch(&shape);
    }
    close_guest();
}

static void counts(void) {
    open_guest(3000);
    /* One object serves several shapes, whose counters may differ. */
    cl_kernel ramp = open_kernel("ramp", buffers, COUNT_OF(buffers));
    for (size_t i = 0; i < COUNT_OF(shapes); i++)
        if (strcmp(shapes[i].kernel, "ramp") == 0)
            launch_kernel(ramp, &shapes[i]);
        else
            launch(&shapes[i]);
    SUCCEEDS(clReleaseKernel(ramp));
    launch_pixels();
    close_guest();
}

/* Ordering */

static cl_event fills[FILL_END];

static void fill(cl_command_queue queue, enum fill size, cl_event after) {
    SUCCEEDS(clEnqueueFillBuffer(queue, buffers[1], "", 1, size * FILL_END, size, after != NULL,
                                 after ? &after : NULL, &fills[size]));
}

static void *fill_in_thread(void *unused) {
    fill(cl.unordered, FILL_IN_THREAD, NULL);
    return unused;
}

static void CL_CALLBACK fill_in_callback(cl_event event, cl_int status, void *calls) {
    (void)event, (void)status;
    fill(cl.unordered, FILL_IN_CALLBACK, NULL);
    ++*(atomic_int *)calls;
}

static void ordering(void) {
    open_guest(FILL_END * FILL_END);
    cl_command_queue other = make_queue(cl.context, cl.device, 0);
    cl_event gate = make_user_event(cl.context);
    fill(cl.queue, FILL_FIRST, NULL);
    fill(cl.queue, FILL_IN_ORDER, NULL);
    fill(cl.unordered, FILL_UNORDERED, NULL);
    fill(cl.unordered, FILL_BESIDE, NULL);
    SUCCEEDS(clEnqueueBarrier(cl.unordered));
    fill(cl.unordered, FILL_AFTER_BARRIER, NULL);
    fill(cl.unordered, FILL_AFTER_EVENT, fills[FILL_FIRST]);
    fill(other, FILL_GATED, gate);
    SUCCEEDS(clFinish(cl.queue));
    SUCCEEDS(clSetUserEventStatus(gate, CL_COMPLETE));
    fill(cl.unordered, FILL_AFTER_FINISH, NULL);

    fill(other, FILL_POLLED, NULL);
    while (status_of(fills[FILL_POLLED]) != CL_COMPLETE)
        sched_yield();
    fill(cl.queue, FILL_AFTER_POLL, NULL);
    pthread_t thread;
    CHECK(pthread_create(&thread, NULL, fill_in_thread, NULL) == 0);
    CHECK(pthread_join(thread, NULL) == 0);
    static atomic_int calls;
    SUCCEEDS(clSetEventCallback(fills[FILL_AFTER_POLL], CL_COMPLETE, fill_in_callback, &calls));
    await_count(&calls, 1);
    fill(other, FILL_AFTER_CALLBACK, NULL);

    for (size_t i = FILL_FIRST; i < FILL_END; i++)
        complete(fills[i]);
    SUCCEEDS(clReleaseEvent(gate));
    SUCCEEDS(clReleaseCommandQueue(other));
    close_guest();
}

/* Needs two devices, of which the second has 12 PEs. */
static void devices(void) {
    cl_device_id roots[2], parts[3];
    SUCCEEDS(clGetDeviceIDs(first_platform(), CL_DEVICE_TYPE_ALL, 2, roots, NULL));
    const cl_device_partition_property thirds[] = {CL_DEVICE_PARTITION_EQUALLY, 4, 0};
    SUCCEEDS(clCreateSubDevices(roots[1], thirds, 3, parts, NULL));
    static cl_int shared[16];
    const cl_device_id used[] = {parts[1], roots[0]};
    for (size_t i = 0; i < COUNT_OF(used); i++) {
        cl = open_fixture_on(used[i]);
        cl_kernel kernel = build_kernel(
            cl.context,
            "kernel void copy(global int *to, int n, global int *from) { *to = *from; }", "");
        cl_mem to = make_buffer(cl.context, 64, shared), from = make_buffer(cl.context, 32, NULL);
        set_buffer(kernel, 0, to);
        set_int(kernel, 1, 0);
        set_buffer(kernel, 2, from);
        SUCCEEDS(clEnqueueCopyBuffer(cl.queue, to, from, 0, 0, 24, 0, NULL, NULL));
        if (i == 0)
            SUCCEEDS(clSetKernelPESetMANYCL(kernel, 2, (const cl_uint[]){7, 5}));
        complete(launch_groups(cl.queue, kernel, 1));
        SUCCEEDS(clEnqueuePlacedKernelMANYCL(
            cl.queue, kernel, 1, NULL, &(size_t){1}, NULL,
            (const cl_spread_properties_manycl[]){CL_PLACE_ARG_COPIED_MANYCL, 0, 0}, 0, NULL,
            NULL));
        SUCCEEDS(clFinish(cl.queue));
        SUCCEEDS(clReleaseMemObject(to));
        SUCCEEDS(clReleaseMemObject(from));
        SUCCEEDS(clReleaseKernel(kernel));
        close_fixture(&cl);
    }
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        SUCCEEDS(clReleaseDevice(parts[i]));
}

/* Endings. Each runs one launch to its end first. */

static const struct shape small = {"ramp", {64, 1}, {16, 1}};

static void run_one(void) {
    open_guest(small.global_size[0]);
    launch(&small);
    SUCCEEDS(clFinish(cl.queue));
}

static void one(void) {
    run_one();
    close_guest();
}

static void leave(void) {
    run_one();
    _exit(3);
}

static void die(void) {
    run_one();
    cl_event never = make_user_event(cl.context);
    SUCCEEDS(clEnqueueWaitForEvents(cl.queue, 1, &never));
    launch(&small);
    raise(SIGKILL);
}

static void stop_parent(void) {
    run_one();
    CHECK(kill(getppid(), SIGTERM) == 0);
    for (;;)
        pause();
}

static void fork_child(void) {
    run_one();
    pid_t child = fork();
    launch(&small);
    close_guest();
    if (child == 0)
        _exit(0);
    int status;
    CHECK(waitpid(child, &status, 0) == child && status == 0);
}

/* Says when it is ready, and then stays until its input ends. */
static void linger(void) {
    run_one();
    CHECK(puts("ready") >= 0 && fflush(stdout) == 0);
    CHECK(getchar() == EOF);
    close_guest();
}

/* Sizes */

static void million_groups(void) {
    open_guest(MILLION);
    launch(&(struct shape){"ramp", {MILLION, 1}, {1, 1}});
    close_guest();
}

static void many_launches(void) {
    open_guest(small.global_size[0]);
    for (size_t i = 0; i < MANY_LAUNCHES; i++)
        launch(i % 3 ? &small : &(struct shape){"choice", {64, 1}, {4, 1}});
    close_guest();
}

/* Neighbouring work-groups take different times. */
static void uneven_launches(void) {
    open_guest(64);
    for (size_t i = 0; i < 2000; i++)
        launch(&(struct shape){"ramp", {64, 1}, {1, 1}});
    close_guest();
}

static void CL_CALLBACK do_nothing(const cl_work_group_manycl *group, void *const *arguments) {
    (void)group, (void)arguments;
}

static void names(void) {
    run_one();
    const char *names[] = {AWKWARD_NAME, "\x1b[2J\xff"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        cl_kernel kernel = clCreateKernelFromFunctionMANYCL(cl.context, NULL, names[i], do_nothing,
                                                            0, NULL, &last_status);
        complete(launch_groups(cl.queue, kernel, 5));
        SUCCEEDS(clReleaseKernel(kernel));
    }
    close_guest();
}

int main(int argc, char **argv) {
    static const struct named_case cases[] = {
        {"counts", counts},
        {"sources", sources},
        {"ordering", ordering},
        {"devices", devices},
        {"one", one},
        {"leave", leave},
        {"die", die},
        {"stop_parent", stop_parent},
        {"fork", fork_child},
        {"linger", linger},
        {"million_groups", million_groups},
        {"many_launches", many_launches},
        {"uneven_launches", uneven_launches},
        {"names", names},
    };
    return run_named_case(argc, argv, cases, COUNT_OF(cases));
}
