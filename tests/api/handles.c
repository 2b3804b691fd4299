/* Null handles, handles of the wrong type, the calls that the platform does not have, and how
 * errors are explained. */
#include "tests/support/fixture.h"

#include <CL/cl_gl.h>

static struct fixture cl;
static char bytes[64];
static const size_t zeros[3] = {0}, ones[3] = {1, 1, 1};
static const cl_image_format format = {CL_RGBA, CL_UNORM_INT8};

static void refuse_as_platform_or_device(void *bad) {
    cl_device_id device;
    if (bad) {
        REFUSES(CL_INVALID_PLATFORM, clGetPlatformInfo(bad, CL_PLATFORM_NAME, 0, NULL, NULL));
        REFUSES(CL_INVALID_PLATFORM, clGetDeviceIDs(bad, CL_DEVICE_TYPE_ALL, 1, &device, NULL));
    }
    REFUSES(CL_INVALID_PLATFORM, clUnloadPlatformCompiler(bad));
    REFUSES(CL_INVALID_DEVICE, clGetDeviceInfo(bad, CL_DEVICE_NAME, 0, NULL, NULL));
    REFUSES(CL_INVALID_DEVICE, clRetainDevice(bad));
    REFUSES(CL_INVALID_DEVICE, clReleaseDevice(bad));
    REFUSES(CL_INVALID_DEVICE, clCreateSubDevices(bad, NULL, 0, NULL, NULL));
    REFUSES(CL_INVALID_DEVICE, clSetDevicePECountMANYCL(bad, 1));
    device = bad;
    REFUSES_TO_CREATE(CL_INVALID_DEVICE,
                      clCreateContext(NULL, 1, &device, NULL, NULL, &last_status));
    REFUSES_TO_CREATE(CL_INVALID_DEVICE, clCreateCommandQueue(cl.context, bad, 0, &last_status));
}

static void refuse_as_context(void *bad) {
    const cl_int code = CL_INVALID_CONTEXT;
    cl_int *status = &last_status;
    REFUSES(code, clRetainContext(bad));
    REFUSES(code, clReleaseContext(bad));
    REFUSES(code, clGetContextInfo(bad, CL_CONTEXT_DEVICES, 0, NULL, NULL));
    REFUSES(code, clGetSupportedImageFormats(bad, 0, CL_MEM_OBJECT_IMAGE2D, 0, NULL, NULL));
    REFUSES_TO_CREATE(code, clCreateCommandQueue(bad, cl.device, 0, status));
    REFUSES_TO_CREATE(code, clCreateBuffer(bad, 0, 1, NULL, status));
    REFUSES_TO_CREATE(code, clCreateImage(bad, 0, &format, NULL, NULL, status));
    REFUSES_TO_CREATE(code, clCreateImage2D(bad, 0, &format, 1, 1, 0, NULL, status));
    REFUSES_TO_CREATE(code, clCreateImage3D(bad, 0, &format, 2, 2, 2, 0, 0, NULL, status));
    REFUSES_TO_CREATE(code, clCreateSampler(bad, 0, CL_ADDRESS_NONE, CL_FILTER_LINEAR, status));
    REFUSES_TO_CREATE(code, clCreateUserEvent(bad, status));
    REFUSES_TO_CREATE(code, clCreateProgramWithSource(bad, 0, NULL, NULL, status));
    REFUSES_TO_CREATE(code, clCreateProgramWithBinary(bad, 0, NULL, NULL, NULL, NULL, status));
    REFUSES_TO_CREATE(code, clCreateProgramWithBuiltInKernels(bad, 0, NULL, "", status));
    REFUSES_TO_CREATE(code, clLinkProgram(bad, 0, NULL, "", 0, NULL, NULL, NULL, status));
}

/* Either the queue or the memory object is bad. */
static void refuse_transfers(cl_int code, cl_command_queue queue, cl_mem memory) {
    size_t pitch;
    REFUSES(code, clEnqueueReadBuffer(queue, memory, 1, 0, 1, bytes, 0, NULL, NULL));
    REFUSES(code, clEnqueueWriteBuffer(queue, memory, 1, 0, 1, bytes, 0, NULL, NULL));
    REFUSES(code, clEnqueueCopyBuffer(queue, memory, memory, 0, 1, 1, 0, NULL, NULL));
    REFUSES(code, clEnqueueFillBuffer(queue, memory, bytes, 1, 0, 1, 0, NULL, NULL));
    REFUSES(code, clEnqueueReadBufferRect(queue, memory, 1, zeros, zeros, ones, 0, 0, 0, 0, bytes,
                                          0, NULL, NULL));
    REFUSES(code, clEnqueueWriteBufferRect(queue, memory, 1, zeros, zeros, ones, 0, 0, 0, 0, bytes,
                                           0, NULL, NULL));
    REFUSES(code, clEnqueueCopyBufferRect(queue, memory, memory, zeros, zeros, ones, 0, 0, 0, 0, 0,
                                          NULL, NULL));
    REFUSES(code, clEnqueueReadImage(queue, memory, 1, zeros, ones, 0, 0, bytes, 0, NULL, NULL));
    REFUSES(code, clEnqueueWriteImage(queue, memory, 1, zeros, ones, 0, 0, bytes, 0, NULL, NULL));
    REFUSES(code, clEnqueueCopyImage(queue, memory, memory, zeros, zeros, ones, 0, NULL, NULL));
    REFUSES(code, clEnqueueFillImage(queue, memory, bytes, zeros, ones, 0, NULL, NULL));
    REFUSES(code, clEnqueueCopyImageToBuffer(queue, memory, memory, zeros, ones, 0, 0, NULL, NULL));
    REFUSES(code, clEnqueueCopyBufferToImage(queue, memory, memory, 0, zeros, ones, 0, NULL, NULL));
    REFUSES(code, clEnqueueUnmapMemObject(queue, memory, bytes, 0, NULL, NULL));
    REFUSES(code, clEnqueueMigrateMemObjects(queue, 1, &memory, 0, 0, NULL, NULL));
    REFUSES_TO_CREATE(code,
                      clEnqueueMapBuffer(queue, memory, 1, 0, 0, 1, 0, NULL, NULL, &last_status));
    REFUSES_TO_CREATE(code, clEnqueueMapImage(queue, memory, 1, 0, zeros, ones, &pitch, &pitch, 0,
                                              NULL, NULL, &last_status));
}

static void refuse_as_queue(void *bad) {
    const cl_int code = CL_INVALID_COMMAND_QUEUE;
    REFUSES(code, clRetainCommandQueue(bad));
    REFUSES(code, clReleaseCommandQueue(bad));
    REFUSES(code, clGetCommandQueueInfo(bad, CL_QUEUE_DEVICE, 0, NULL, NULL));
    REFUSES(code, clSetCommandQueueProperty(bad, 0, CL_TRUE, NULL));
    REFUSES(code, clFlush(bad));
    REFUSES(code, clFinish(bad));
    REFUSES(code, clEnqueueMarker(bad, NULL));
    REFUSES(code, clEnqueueBarrier(bad));
    REFUSES(code, clEnqueueWaitForEvents(bad, 0, NULL));
    REFUSES(code, clEnqueueMarkerWithWaitList(bad, 0, NULL, NULL));
    REFUSES(code, clEnqueueBarrierWithWaitList(bad, 0, NULL, NULL));
    REFUSES(code, clEnqueueTask(bad, NULL, 0, NULL, NULL));
    REFUSES(code, clEnqueueNativeKernel(bad, NULL, NULL, 0, 0, NULL, NULL, 0, NULL, NULL));
    refuse_transfers(code, bad, NULL);
}

static void refuse_as_memory_or_sampler(void *bad) {
    const cl_int code = CL_INVALID_MEM_OBJECT;
    REFUSES(code, clRetainMemObject(bad));
    REFUSES(code, clReleaseMemObject(bad));
    REFUSES(code, clGetMemObjectInfo(bad, CL_MEM_SIZE, 0, NULL, NULL));
    REFUSES(code, clGetImageInfo(bad, CL_IMAGE_WIDTH, 0, NULL, NULL));
    REFUSES(code, clSetMemObjectDestructorCallback(bad, NULL, NULL));
    REFUSES_TO_CREATE(code, make_sub_buffer(bad, 0, 0, 1));
    refuse_transfers(code, cl.queue, bad);
    REFUSES(CL_INVALID_SAMPLER, clRetainSampler(bad));
    REFUSES(CL_INVALID_SAMPLER, clReleaseSampler(bad));
    REFUSES(CL_INVALID_SAMPLER, clGetSamplerInfo(bad, CL_SAMPLER_CONTEXT, 0, NULL, NULL));
}

static void refuse_as_program(void *bad) {
    const cl_int code = CL_INVALID_PROGRAM;
    cl_program program = bad;
    REFUSES(code, clRetainProgram(bad));
    REFUSES(code, clReleaseProgram(bad));
    REFUSES(code, clBuildProgram(bad, 0, NULL, "", NULL, NULL));
    REFUSES(code, clCompileProgram(bad, 0, NULL, "", 0, NULL, NULL, NULL, NULL));
    REFUSES(code, clGetProgramInfo(bad, CL_PROGRAM_SOURCE, 0, NULL, NULL));
    REFUSES(code, clGetProgramBuildInfo(bad, cl.device, CL_PROGRAM_BUILD_LOG, 0, NULL, NULL));
    REFUSES(code, clCreateKernelsInProgram(bad, 0, NULL, NULL));
    REFUSES_TO_CREATE(code, clCreateKernel(bad, "name", &last_status));
    REFUSES_TO_CREATE(
        code, clLinkProgram(cl.context, 0, NULL, "", 1, &program, NULL, NULL, &last_status));
}

static void refuse_as_kernel(void *bad) {
    const cl_int code = CL_INVALID_KERNEL;
    REFUSES(code, clRetainKernel(bad));
    REFUSES(code, clReleaseKernel(bad));
    REFUSES(code, clSetKernelArg(bad, 0, 1, bytes));
    REFUSES(code, clGetKernelInfo(bad, CL_KERNEL_NUM_ARGS, 0, NULL, NULL));
    REFUSES(code, clGetKernelArgInfo(bad, 0, CL_KERNEL_ARG_NAME, 0, NULL, NULL));
    REFUSES(code, clGetKernelWorkGroupInfo(bad, NULL, CL_KERNEL_WORK_GROUP_SIZE, 0, NULL, NULL));
    REFUSES(code, clEnqueueNDRangeKernel(cl.queue, bad, 1, NULL, ones, NULL, 0, NULL, NULL));
    REFUSES(code, clSetKernelPEReservationMANYCL(bad, 1));
    REFUSES(code, clSetKernelPESetMANYCL(bad, 0, NULL));
}

static void refuse_as_event(void *bad) {
    const cl_int code = CL_INVALID_EVENT;
    cl_event event = bad;
    REFUSES(code, clRetainEvent(bad));
    REFUSES(code, clReleaseEvent(bad));
    REFUSES(code, clWaitForEvents(1, &event));
    REFUSES(code, clSetUserEventStatus(bad, CL_COMPLETE));
    REFUSES(code, clSetEventCallback(bad, CL_COMPLETE, NULL, NULL));
    REFUSES(code, clGetEventInfo(bad, CL_EVENT_CONTEXT, 0, NULL, NULL));
    REFUSES(code, clGetEventProfilingInfo(bad, CL_PROFILING_COMMAND_END, 0, NULL, NULL));
    REFUSES(code, clGetEventPEsMANYCL(bad, 0, NULL, &(cl_uint){0}));
    REFUSES(code, clEnqueueWaitForEvents(cl.queue, 1, &event));
    REFUSES(CL_INVALID_EVENT_WAIT_LIST, clEnqueueMarkerWithWaitList(cl.queue, 1, &event, NULL));
}

static void absent_calls_return_errors(cl_mem buffer) {
    const cl_int code = CL_INVALID_OPERATION;
    REFUSES(code, clEnqueueAcquireGLObjects(cl.queue, 0, NULL, 0, NULL, NULL));
    REFUSES(code, clGetHostTimer(cl.device, &(cl_ulong){0}));
    REFUSES(CL_INVALID_DEVICE, clGetHostTimer((cl_device_id)cl.queue, &(cl_ulong){0}));
    REFUSES(CL_INVALID_MEM_OBJECT, clGetPipeInfo(buffer, CL_PIPE_PACKET_SIZE, 0, NULL, NULL));
    last_status = CL_SUCCESS;
    REFUSES_TO_CREATE(code, clCreatePipe(cl.context, 0, 4, 4, NULL, &last_status));
    last_status = CL_SUCCESS;
    REFUSES_TO_CREATE(code, clCreateProgramWithIL(cl.context, "x", 1, &last_status));
}

static void the_log_names_call_code_and_argument(void) {
    begin_capture();
    clCreateBuffer(cl.context, 0, 0, NULL, NULL);
    CHECK_CONTAINS(end_capture(), "manycl: clCreateBuffer: CL_INVALID_BUFFER_SIZE: size is 0");
}

struct notices {
    cl_program program; /* that the callback asks about */
    char latest[512];
    atomic_int count;
};

static void CL_CALLBACK take_notice(const char *message, const void *private_info, size_t size,
                                    void *user_data) {
    struct notices *notices = user_data;
    CHECK(!private_info && size == 0);
    /* This would hang under the runtime's locks, and recurse if its own mistake were reported. */
    if (notices->program) {
        CHECK_EQUAL(clGetProgramInfo(notices->program, 0, 0, NULL, NULL), CL_INVALID_VALUE);
        CHECK(QUERY(cl_uint, clGetContextInfo, cl.context, CL_CONTEXT_REFERENCE_COUNT) > 0);
    }
    snprintf(notices->latest, sizeof notices->latest, "%s", message);
    notices->count++;
}

static void check_notice(struct notices *notices, const char *expected) {
    CHECK_EQUAL(atomic_exchange(&notices->count, 0), 1);
    CHECK_CONTAINS(notices->latest, expected);
}

/* A refusal is heard before the call returns, whichever of the context's objects it was given. */
static void refuse_in_context(cl_context context, cl_command_queue queue, struct notices *notices) {
    REFUSES_TO_CREATE(CL_INVALID_BUFFER_SIZE, clCreateBuffer(context, 0, 0, NULL, &last_status));
    check_notice(notices, "clCreateBuffer: CL_INVALID_BUFFER_SIZE: size is 0");
    REFUSES(CL_INVALID_VALUE, clGetProgramInfo(notices->program, 0, 0, NULL, NULL));
    check_notice(notices, "clGetProgramInfo: CL_INVALID_VALUE: param_name 0x0");
    REFUSES(CL_BUILD_PROGRAM_FAILURE, clBuildProgram(notices->program, 0, NULL, "", NULL, NULL));
    check_notice(notices, "error: #error on purpose");

    cl_kernel kernel = build_kernel(context, "kernel void k() {}", "");
    REFUSES(CL_INVALID_ARG_INDEX, clSetKernelArg(kernel, 3, 0, NULL));
    check_notice(notices, "clSetKernelArg: CL_INVALID_ARG_INDEX");
    cl_event event = launch_groups(queue, kernel, 1);
    REFUSES(CL_INVALID_VALUE, clGetEventInfo(event, CL_EVENT_CONTEXT, 1, bytes, NULL));
    check_notice(notices, "param_value_size is 1");
    complete(event);
    SUCCEEDS(clReleaseKernel(kernel));
}

static void a_context_hears_of_its_errors(void) {
    static struct notices notices;
    REFUSES_TO_CREATE(CL_INVALID_VALUE,
                      clCreateContext(NULL, 0, NULL, take_notice, &notices, &last_status));
    check_notice(&notices, "clCreateContext: CL_INVALID_VALUE: devices is null");

    cl_context context = clCreateContext(NULL, 1, &cl.device, take_notice, &notices, NULL);
    cl_command_queue queue = make_queue(context, cl.device, 0);
    notices.program = make_program(context, "#error on purpose");
    refuse_in_context(context, queue, &notices);
    SUCCEEDS(clReleaseProgram(notices.program));
    notices.program = NULL;

    /* Neither another context's error nor a shared device's is its business. */
    REFUSES_TO_CREATE(CL_INVALID_BUFFER_SIZE, clCreateBuffer(cl.context, 0, 0, NULL, &last_status));
    REFUSES(CL_INVALID_VALUE, clGetDeviceInfo(cl.device, 0, 0, NULL, NULL));
    CHECK_EQUAL(notices.count, 0);

    cl_event gate = make_user_event(context);
    SUCCEEDS(clEnqueueMarkerWithWaitList(queue, 1, &gate, NULL));
    SUCCEEDS(clReleaseEvent(gate));
    await_count(&notices.count, 1);
    check_notice(&notices, "CL_INVALID_EVENT: a user event was released unset");
    SUCCEEDS(clReleaseCommandQueue(queue));
    SUCCEEDS(clReleaseContext(context));
}

int main(void) {
    cl = open_fixture(0);
    cl_mem buffer = make_buffer(cl.context, sizeof bytes, NULL);
    for (int is_null = 0; is_null < 2; is_null++) {
        void *bad = is_null ? NULL : buffer;
        refuse_as_platform_or_device(bad);
        refuse_as_context(bad);
        refuse_as_queue(bad);
        refuse_as_program(bad);
        refuse_as_kernel(bad);
        refuse_as_event(bad);
        refuse_as_memory_or_sampler(is_null ? NULL : cl.queue);
    }
    absent_calls_return_errors(buffer);
    the_log_names_call_code_and_argument();
    a_context_hears_of_its_errors();
    SUCCEEDS(clReleaseMemObject(buffer));
    close_fixture(&cl);
    return 0;
}
