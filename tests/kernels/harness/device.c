#include "tests/kernels/harness/device.h"

#include "tests/check.h"

#include <stdarg.h>

enum { MAX_ARRAYS = 8 };

const struct device *device_get(void) {
    static struct device device;
    if (device.queue)
        return &device;
    cl_platform_id platform;
    cl_int status;
    CHECK_EQUAL(clGetPlatformIDs(1, &platform, NULL), CL_SUCCESS);
    CHECK_EQUAL(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device.id, NULL), CL_SUCCESS);
    device.context = clCreateContext(NULL, 1, &device.id, NULL, NULL, &status);
    CHECK_EQUAL(status, CL_SUCCESS);
    device.queue = clCreateCommandQueue(device.context, device.id, 0, &status);
    CHECK_EQUAL(status, CL_SUCCESS);
    return &device;
}

void *allocate(size_t size) {
    void *memory = calloc(1, size ? size : 1);
    if (!memory)
        abort();
    return memory;
}

static void print_build_log(cl_program program) {
    size_t size = 0;
    clGetProgramBuildInfo(program, device_get()->id, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);
    char *log = allocate(size + 1);
    clGetProgramBuildInfo(program, device_get()->id, CL_PROGRAM_BUILD_LOG, size, log, NULL);
    fprintf(stderr, "%s\n", log);
    free(log);
}

cl_program device_build(const char *source, const char *options) {
    cl_int status;
    cl_program program =
        clCreateProgramWithSource(device_get()->context, 1, &source, NULL, &status);
    CHECK_EQUAL(status, CL_SUCCESS);
    cl_int build_status = clBuildProgram(program, 0, NULL, options, NULL, NULL);
    if (build_status != CL_SUCCESS)
        print_build_log(program);
    CHECK_EQUAL(build_status, CL_SUCCESS);
    return program;
}

cl_kernel device_kernel(cl_program program, const char *name) {
    cl_int status;
    cl_kernel kernel = clCreateKernel(program, name, &status);
    CHECK_EQUAL(status, CL_SUCCESS);
    return kernel;
}

cl_kernel device_compile(const char *format, ...) {
    char *source;
    va_list arguments;
    va_start(arguments, format);
    CHECK(vasprintf(&source, format, arguments) >= 0);
    va_end(arguments);
    cl_program program = device_build(source, NULL);
    cl_kernel kernel = device_kernel(program, "k");
    clReleaseProgram(program);
    free(source);
    return kernel;
}

cl_mem device_buffer(const void *bytes, size_t size) {
    cl_int status;
    cl_mem buffer =
        clCreateBuffer(device_get()->context, CL_MEM_COPY_HOST_PTR, size, (void *)bytes, &status);
    CHECK_EQUAL(status, CL_SUCCESS);
    return buffer;
}

void device_read_and_release(cl_mem buffer, void *bytes, size_t size) {
    CHECK_EQUAL(
        clEnqueueReadBuffer(device_get()->queue, buffer, CL_TRUE, 0, size, bytes, 0, NULL, NULL),
        CL_SUCCESS);
    clReleaseMemObject(buffer);
}

void device_run(cl_kernel kernel, size_t work_items, const struct host_array *arrays,
                size_t count) {
    cl_command_queue queue = device_get()->queue;
    cl_mem buffers[MAX_ARRAYS];
    CHECK(count <= MAX_ARRAYS);
    for (cl_uint i = 0; i < count; i++) {
        buffers[i] = device_buffer(arrays[i].bytes, arrays[i].size);
        CHECK_EQUAL(clSetKernelArg(kernel, i, sizeof(cl_mem), &buffers[i]), CL_SUCCESS);
    }
    CHECK_EQUAL(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &work_items, NULL, 0, NULL, NULL),
                CL_SUCCESS);
    CHECK_EQUAL(clFinish(queue), CL_SUCCESS);
    for (size_t i = 0; i < count; i++)
        device_read_and_release(buffers[i], arrays[i].bytes, arrays[i].size);
    clReleaseKernel(kernel);
}
