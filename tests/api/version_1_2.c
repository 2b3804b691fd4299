/* The strict device of MANYCL_CL_VERSION=1.2. */
#include "tests/support/fixture.h"

static struct fixture cl;

static void later_calls_are_refused(cl_kernel kernel) {
    const cl_int code = CL_INVALID_OPERATION;
    REFUSES_TO_CREATE(
        code, clCreateCommandQueueWithProperties(cl.context, cl.device, NULL, &last_status));
    REFUSES_TO_CREATE(code,
                      clCreateBufferWithProperties(cl.context, NULL, 0, 4, NULL, &last_status));
    REFUSES_TO_CREATE(
        code, clCreateImageWithProperties(cl.context, NULL, 0, NULL, NULL, NULL, &last_status));
    REFUSES_TO_CREATE(code, clCreateSamplerWithProperties(cl.context, NULL, &last_status));
    REFUSES_TO_CREATE(code, clCloneKernel(kernel, &last_status));
    REFUSES(code, clSetContextDestructorCallback(cl.context, NULL, NULL));
    REFUSES(code, clSetKernelArgSVMPointer(kernel, 0, NULL));
    REFUSES(code, clEnqueueSVMFree(cl.queue, 0, NULL, NULL, NULL, 0, NULL, NULL));
    CHECK(!clSVMAlloc(cl.context, 0, 64, 0));
}

static void so_are_their_queries(cl_mem buffer) {
    const cl_int code = CL_INVALID_VALUE;
    REFUSES(code, clGetPlatformInfo(first_platform(), CL_PLATFORM_NUMERIC_VERSION, 0, NULL, NULL));
    REFUSES(code, clGetDeviceInfo(cl.device, CL_DEVICE_SVM_CAPABILITIES, 0, NULL, NULL));
    REFUSES(code, clGetCommandQueueInfo(cl.queue, CL_QUEUE_PROPERTIES_ARRAY, 0, NULL, NULL));
    REFUSES(code, clGetMemObjectInfo(buffer, CL_MEM_PROPERTIES, 0, NULL, NULL));
    REFUSES(code, clGetSupportedImageFormats(cl.context, CL_MEM_KERNEL_READ_AND_WRITE,
                                             CL_MEM_OBJECT_IMAGE2D, 0, NULL, NULL));
}

static cl_int launch(cl_kernel kernel, const size_t *global_size) {
    return clEnqueueNDRangeKernel(cl.queue, kernel, 1, NULL, global_size, NULL, 0, NULL, NULL);
}

static void the_old_rules_hold(cl_kernel kernel, cl_mem buffer) {
    REFUSES(CL_INVALID_GLOBAL_WORK_SIZE, launch(kernel, NULL));
    REFUSES(CL_INVALID_GLOBAL_WORK_SIZE, launch(kernel, &(size_t){0}));
    REFUSES(CL_INVALID_WORK_GROUP_SIZE, launch(kernel, &(size_t){8}));
    REFUSES(CL_INVALID_VALUE,
            clEnqueueReadBuffer(cl.queue, buffer, CL_TRUE, 0, 0, &(char){0}, 0, NULL, NULL));
    SUCCEEDS(clEnqueueFillBuffer(cl.queue, buffer, "x", 1, 4, 0, 0, NULL, NULL));
    const cl_device_partition_property whole[] = {CL_DEVICE_PARTITION_EQUALLY, 64, 0};
    SUCCEEDS(clCreateSubDevices(cl.device, whole, 0, NULL, &(cl_uint){0}));
}

int main(void) {
    cl = open_fixture(0);
    CHECK_CONTAINS(QUERY_TEXT(clGetDeviceInfo, cl.device, CL_DEVICE_VERSION), "OpenCL 1.2 ");
    cl_kernel kernel = build_kernel(
        cl.context, "kernel __attribute__((reqd_work_group_size(4, 1, 1))) void fixed() {}", "");
    cl_mem buffer = make_buffer(cl.context, 4, NULL);
    later_calls_are_refused(kernel);
    so_are_their_queries(buffer);
    the_old_rules_hold(kernel, buffer);
    SUCCEEDS(clReleaseMemObject(buffer));
    SUCCEEDS(clReleaseKernel(kernel));
    close_fixture(&cl);
    return 0;
}
