/* The driver as an ICD loader sees it: found by name, every slot filled, and safe to unload. */
#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_1_APIS
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl_icd.h>

#include "tests/check.h"

#include <dlfcn.h>

static void CL_CALLBACK do_nothing(void *arguments) {
    (void)arguments;
}

int main(int argc, char **argv) {
    CHECK_EQUAL(argc, 2);
    void *library = dlopen(argv[1], RTLD_NOW);
    CHECK(library);
    __typeof__(clGetExtensionFunctionAddress) *look_up =
        dlsym(library, "clGetExtensionFunctionAddress");
    CHECK(look_up && look_up("clGetPlatformInfo") && look_up("clSetKernelPESetMANYCL"));
    CHECK(!look_up("clNothing") && !look_up(NULL));
    clIcdGetPlatformIDsKHR_fn get_platforms = look_up("clIcdGetPlatformIDsKHR");
    cl_platform_id platform;
    CHECK_EQUAL(get_platforms(1, &platform, NULL), CL_SUCCESS);

    const cl_icd_dispatch *calls = *(const cl_icd_dispatch **)platform;
    /* A loader may know more calls than these headers do. */
    enum { SLOTS_IN_3_0 = 149, SLOTS_TO_TRY = 256 };
    cl_int (*const *slots)(void) = (const void *)calls;
    for (size_t slot = 0; slot < SLOTS_TO_TRY; slot++) {
        CHECK(slots[slot]);
        if (slot >= SLOTS_IN_3_0)
            CHECK_EQUAL(slots[slot](), CL_INVALID_OPERATION);
    }

    cl_device_id device;
    CHECK_EQUAL(calls->clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL), CL_SUCCESS);
    cl_context context = calls->clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    cl_command_queue queue = calls->clCreateCommandQueue(context, device, 0, NULL);
    for (int i = 0; i < 1000; i++)
        CHECK_EQUAL(
            calls->clEnqueueNativeKernel(queue, do_nothing, NULL, 0, 0, NULL, NULL, 0, NULL, NULL),
            CL_SUCCESS);
    CHECK_EQUAL(dlclose(library), 0);
    CHECK_EQUAL(calls->clFinish(queue), CL_SUCCESS);
    calls->clReleaseCommandQueue(queue);
    calls->clReleaseContext(context);
    return 0;
}
