/* The strict device of MANYCL_CL_VERSION=1.1. */
#include "tests/support/pe_probe.h"

static struct fixture cl;

static void everything_reports_1_1(void) {
    CHECK_CONTAINS(QUERY_TEXT(clGetPlatformInfo, NULL, CL_PLATFORM_VERSION), "OpenCL 1.1 ");
    CHECK_CONTAINS(QUERY_TEXT(clGetDeviceInfo, cl.device, CL_DEVICE_VERSION), "OpenCL 1.1 ");
    CHECK_CONTAINS(QUERY_TEXT(clGetDeviceInfo, cl.device, CL_DEVICE_OPENCL_C_VERSION),
                   "OpenCL C 1.1 ");
    const char *source = "#if __OPENCL_VERSION__ == 110\nkernel void old() {}\n#endif\n";
    SUCCEEDS(clReleaseKernel(build_kernel(cl.context, source, "")));
    SUCCEEDS(clRetainDevice(cl.device));
    SUCCEEDS(clReleaseDevice(cl.device));
}

static void the_calls_of_1_2_are_refused(cl_kernel kernel) {
    const cl_int code = CL_INVALID_OPERATION;
    cl_mem buffer = make_buffer(cl.context, 4, NULL);
    cl_program program = make_program(cl.context, "");
    REFUSES(code, clCreateSubDevices(cl.device, NULL, 0, NULL, NULL));
    REFUSES(code, clUnloadPlatformCompiler(first_platform()));
    REFUSES(code, clCompileProgram(program, 0, NULL, "", 0, NULL, NULL, NULL, NULL));
    REFUSES(code, clGetKernelArgInfo(kernel, 0, CL_KERNEL_ARG_NAME, 0, NULL, NULL));
    REFUSES(code, clEnqueueFillBuffer(cl.queue, buffer, "x", 1, 0, 4, 0, NULL, NULL));
    REFUSES(code, clEnqueueFillImage(cl.queue, buffer, NULL, NULL, NULL, 0, NULL, NULL));
    REFUSES(code, clEnqueueMigrateMemObjects(cl.queue, 1, &buffer, 0, 0, NULL, NULL));
    REFUSES(code, clEnqueueMarkerWithWaitList(cl.queue, 0, NULL, NULL));
    REFUSES(code, clEnqueueBarrierWithWaitList(cl.queue, 0, NULL, NULL));
    REFUSES_TO_CREATE(code, clCreateImage(cl.context, 0, NULL, NULL, NULL, &last_status));
    REFUSES_TO_CREATE(
        code, clLinkProgram(cl.context, 0, NULL, "", 1, &program, NULL, NULL, &last_status));
    REFUSES_TO_CREATE(
        code, clCreateProgramWithBuiltInKernels(cl.context, 1, &cl.device, "", &last_status));
    SUCCEEDS(clReleaseProgram(program));
    SUCCEEDS(clReleaseMemObject(buffer));
}

static void so_are_its_queries_and_flags(cl_kernel kernel) {
    const cl_int code = CL_INVALID_VALUE;
    REFUSES(code, clGetDeviceInfo(cl.device, CL_DEVICE_PARENT_DEVICE, 0, NULL, NULL));
    REFUSES(code, clGetKernelInfo(kernel, CL_KERNEL_ATTRIBUTES, 0, NULL, NULL));
    REFUSES(code, clGetSupportedImageFormats(cl.context, 0, CL_MEM_OBJECT_IMAGE1D, 0, NULL, NULL));
    REFUSES_TO_CREATE(code,
                      clCreateBuffer(cl.context, CL_MEM_HOST_NO_ACCESS, 1, NULL, &last_status));
}

static void a_copied_host_pointer_is_reported(void) {
    static char bytes[256];
    cl_mem buffer = clCreateBuffer(cl.context, CL_MEM_COPY_HOST_PTR, sizeof bytes, bytes, NULL);
    cl_mem part = make_sub_buffer(buffer, 0, 128, 64);
    CHECK(QUERY(char *, clGetMemObjectInfo, buffer, CL_MEM_HOST_PTR) == bytes);
    CHECK(QUERY(char *, clGetMemObjectInfo, part, CL_MEM_HOST_PTR) == bytes + 128);
    SUCCEEDS(clReleaseMemObject(part));
    SUCCEEDS(clReleaseMemObject(buffer));
}

int main(void) {
    cl = open_fixture(0);
    everything_reports_1_1();
    a_copied_host_pointer_is_reported();
    cl_kernel probe = build_probe(cl.context);
    CHECK(run_probe(&cl, probe));
    the_calls_of_1_2_are_refused(probe);
    so_are_its_queries_and_flags(probe);
    SUCCEEDS(clReleaseKernel(probe));
    close_fixture(&cl);
    return 0;
}
