#include "tests/support/fixture.h"

#include <stdalign.h>
#include <sys/mman.h>
#include <unistd.h>

cl_int last_status;

static alignas(max_align_t) char answer_space[QUERY_CAPACITY];
void *const query_answer = answer_space;

cl_platform_id first_platform(void) {
    cl_platform_id platform;
    SUCCEEDS(clGetPlatformIDs(1, &platform, NULL));
    return platform;
}

cl_device_id first_device(void) {
    cl_device_id device;
    SUCCEEDS(clGetDeviceIDs(first_platform(), CL_DEVICE_TYPE_DEFAULT, 1, &device, NULL));
    return device;
}

cl_context make_context(cl_uint device_count, const cl_device_id *devices) {
    cl_context context = clCreateContext(NULL, device_count, devices, NULL, NULL, NULL);
    CHECK(context);
    return context;
}

cl_command_queue make_queue(cl_context context, cl_device_id device,
                            cl_command_queue_properties properties) {
    cl_command_queue queue = clCreateCommandQueue(context, device, properties, NULL);
    CHECK(queue);
    return queue;
}

struct fixture open_fixture_on(cl_device_id device) {
    cl_context context = make_context(1, &device);
    return (struct fixture){device, context, make_queue(context, device, CL_QUEUE_PROFILING_ENABLE),
                            make_queue(context, device, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE)};
}

struct fixture open_fixture(cl_uint pe_count) {
    if (pe_count)
        SUCCEEDS(clSetDevicePECountMANYCL(first_device(), pe_count));
    return open_fixture_on(first_device());
}

void close_fixture(struct fixture *fixture) {
    SUCCEEDS(clFinish(fixture->queue));
    SUCCEEDS(clFinish(fixture->unordered));
    SUCCEEDS(clReleaseCommandQueue(fixture->queue));
    SUCCEEDS(clReleaseCommandQueue(fixture->unordered));
    SUCCEEDS(clReleaseContext(fixture->context));
    *fixture = (struct fixture){0};
}

cl_mem make_buffer(cl_context context, size_t size, void *memory) {
    cl_mem buffer = clCreateBuffer(context, memory ? CL_MEM_USE_HOST_PTR : 0, size, memory, NULL);
    CHECK(buffer);
    return buffer;
}

cl_mem make_sub_buffer(cl_mem buffer, cl_mem_flags flags, size_t origin, size_t size) {
    return clCreateSubBuffer(buffer, flags, CL_BUFFER_CREATE_TYPE_REGION,
                             &(cl_buffer_region){origin, size}, &last_status);
}

cl_event make_user_event(cl_context context) {
    cl_event event = clCreateUserEvent(context, NULL);
    CHECK(event);
    return event;
}

cl_program make_program(cl_context context, const char *source) {
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    CHECK(program);
    return program;
}

cl_kernel only_kernel(cl_program program) {
    cl_kernel kernel;
    SUCCEEDS(clCreateKernelsInProgram(program, 1, &kernel, NULL));
    return kernel;
}

cl_kernel build_kernel(cl_context context, const char *source, const char *options) {
    cl_program program = make_program(context, source);
    cl_int status = clBuildProgram(program, 0, NULL, options, NULL, NULL);
    if (status != CL_SUCCESS) {
        cl_device_id device;
        SUCCEEDS(clGetContextInfo(context, CL_CONTEXT_DEVICES, QUERY_CAPACITY, query_answer, NULL));
        memcpy(&device, query_answer, sizeof device);
        fputs(QUERY_TEXT(clGetProgramBuildInfo, program, device, CL_PROGRAM_BUILD_LOG), stderr);
    }
    SUCCEEDS(status);
    cl_kernel kernel = only_kernel(program);
    SUCCEEDS(clReleaseProgram(program));
    return kernel;
}

void set_buffer(cl_kernel kernel, cl_uint index, cl_mem buffer) {
    SUCCEEDS(clSetKernelArg(kernel, index, sizeof buffer, &buffer));
}

void set_int(cl_kernel kernel, cl_uint index, cl_int value) {
    SUCCEEDS(clSetKernelArg(kernel, index, sizeof value, &value));
}

cl_event launch_groups(cl_command_queue queue, cl_kernel kernel, size_t count) {
    cl_event event;
    SUCCEEDS(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &count, &(size_t){1}, 0, NULL, &event));
    return event;
}

cl_int status_of(cl_event event) {
    cl_int status;
    SUCCEEDS(
        clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL));
    return status;
}

void complete(cl_event event) {
    SUCCEEDS(clWaitForEvents(1, &event));
    SUCCEEDS(clReleaseEvent(event));
}

void await_count(atomic_int *counter, int count) {
    while (atomic_load(counter) < count)
        usleep(200);
}

static int real_stderr, capture_file;

void begin_capture(void) {
    real_stderr = dup(STDERR_FILENO);
    capture_file = memfd_create("stderr", 0);
    CHECK(real_stderr >= 0 && capture_file >= 0);
    dup2(capture_file, STDERR_FILENO);
}

const char *end_capture(void) {
    static char text[8192];
    dup2(real_stderr, STDERR_FILENO);
    ssize_t length = pread(capture_file, text, sizeof text - 1, 0);
    close(real_stderr);
    close(capture_file);
    CHECK(length >= 0);
    text[length] = '\0';
    return text;
}

int run_named_case(int argc, char **argv, const struct named_case *cases, size_t count) {
    for (size_t i = 0; argc == 2 && i < count; i++) {
        if (strcmp(argv[1], cases[i].name) == 0) {
            cases[i].run();
            return EXIT_SUCCESS;
        }
    }
    fprintf(stderr, "usage: %s CASE\n", argv[0]);
    return EXIT_FAILURE;
}

void check_refusal(cl_int actual, cl_int expected, const char *call, const char *file, int line) {
    const char *log = end_capture();
    check_equal(actual, expected, call, file, line);
    check_contains(log, "manycl: cl", file, line);
    check_contains(log, ": CL_", file, line);
}
