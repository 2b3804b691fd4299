/* Kernel arguments, ranges and queries. */
#include "tests/support/fixture.h"

#include <unistd.h>

static struct fixture cl;
static cl_int values[64];
static cl_mem buffer;

static cl_int enqueue(cl_kernel kernel, cl_uint dimensions, const size_t *offset,
                      const size_t *global, const size_t *local) {
    return clEnqueueNDRangeKernel(cl.queue, kernel, dimensions, offset, global, local, 0, NULL,
                                  NULL);
}

static const char mixed_source[] =
    "kernel void mixed(global int *out, int value, local int *first, local long16 *second) {\n"
    "    local int own[3];\n"
    "    own[2] = 100, first[0] = value, second[0] = 20;\n"
    "    barrier(CLK_LOCAL_MEM_FENCE);\n"
    "    out[get_global_id(0)] = own[2] + first[0] + second[0].sf + (size_t)second % 128;\n"
    "}";

static void bad_arguments_are_refused(cl_kernel kernel) {
    cl_long wide = 3;
    REFUSES(CL_INVALID_ARG_INDEX, clSetKernelArg(kernel, 4, sizeof wide, &wide));
    REFUSES(CL_INVALID_ARG_SIZE, clSetKernelArg(kernel, 0, 4, &buffer));
    REFUSES(CL_INVALID_MEM_OBJECT, clSetKernelArg(kernel, 0, sizeof wide, &wide));
    REFUSES(CL_INVALID_MEM_OBJECT, clSetKernelArg(kernel, 0, sizeof(cl_mem), &cl.queue));
    REFUSES(CL_INVALID_ARG_SIZE, clSetKernelArg(kernel, 1, sizeof wide, &wide));
    REFUSES(CL_INVALID_ARG_VALUE, clSetKernelArg(kernel, 1, 4, NULL));
    REFUSES(CL_INVALID_ARG_VALUE, clSetKernelArg(kernel, 2, sizeof wide, &wide));
    REFUSES(CL_INVALID_ARG_SIZE, clSetKernelArg(kernel, 2, 0, NULL));
    REFUSES(CL_INVALID_KERNEL_ARGS, clEnqueueTask(cl.queue, kernel, 0, NULL, NULL));
    SUCCEEDS(clSetKernelArg(kernel, 0, sizeof(cl_mem), NULL));
}

static void arguments_are_captured_at_enqueue(cl_kernel kernel) {
    set_buffer(kernel, 0, buffer);
    SUCCEEDS(clSetKernelArg(kernel, 2, sizeof(cl_int), NULL));
    SUCCEEDS(clSetKernelArg(kernel, 3, sizeof(cl_long16), NULL));
    cl_event gate = make_user_event(cl.context);
    SUCCEEDS(clEnqueueWaitForEvents(cl.queue, 1, &gate));
    for (size_t i = 0; i < 3; i++) {
        set_int(kernel, 1, (cl_int)i);
        SUCCEEDS(enqueue(kernel, 1, &i, &(size_t){1}, NULL));
    }
    SUCCEEDS(clSetUserEventStatus(gate, CL_COMPLETE));
    SUCCEEDS(clFinish(cl.queue));
    CHECK(values[0] == 120 && values[1] == 121 && values[2] == 122);
    complete(gate);
}

static void bad_ranges_are_refused(cl_kernel kernel) {
    const size_t square[] = {64, 64}, huge[] = {SIZE_MAX, SIZE_MAX};
    REFUSES(CL_INVALID_WORK_DIMENSION, enqueue(kernel, 0, NULL, square, NULL));
    REFUSES(CL_INVALID_WORK_DIMENSION, enqueue(kernel, 4, NULL, square, NULL));
    REFUSES(CL_INVALID_GLOBAL_WORK_SIZE, enqueue(kernel, 2, NULL, huge, NULL));
    REFUSES(CL_INVALID_GLOBAL_OFFSET, enqueue(kernel, 1, huge, square, NULL));
    REFUSES(CL_INVALID_WORK_GROUP_SIZE, enqueue(kernel, 1, NULL, square, &(size_t){0}));
    REFUSES(CL_INVALID_WORK_GROUP_SIZE, enqueue(kernel, 1, NULL, square, &(size_t){7}));
    REFUSES(CL_INVALID_WORK_GROUP_SIZE, enqueue(kernel, 2, NULL, square, square));
    REFUSES(CL_INVALID_WORK_ITEM_SIZE, enqueue(kernel, 1, NULL, huge, huge));
    SUCCEEDS(clSetKernelArg(kernel, 2, SIZE_MAX, NULL));
    REFUSES(CL_OUT_OF_RESOURCES, enqueue(kernel, 1, NULL, square, NULL));
}

static void kernels_describe_themselves(void) {
    cl_kernel kernel = build_kernel(cl.context,
                                    "kernel __attribute__((reqd_work_group_size(4, 1, 1)))\n"
                                    "void fixed(global const int *restrict in) {}",
                                    "-cl-kernel-arg-info");
    CHECK_CONTAINS(QUERY_TEXT(clGetKernelInfo, kernel, CL_KERNEL_FUNCTION_NAME), "fixed");
    CHECK_CONTAINS(QUERY_TEXT(clGetKernelArgInfo, kernel, 0, CL_KERNEL_ARG_TYPE_NAME), "int*");
    CHECK_EQUAL(QUERY(cl_bitfield, clGetKernelArgInfo, kernel, 0, CL_KERNEL_ARG_TYPE_QUALIFIER),
                CL_KERNEL_ARG_TYPE_CONST | CL_KERNEL_ARG_TYPE_RESTRICT);
    REFUSES(CL_INVALID_VALUE, clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, 5, values, NULL));
    REFUSES(CL_INVALID_VALUE, clGetKernelInfo(kernel, CL_DEVICE_NAME, 0, NULL, NULL));
    set_buffer(kernel, 0, buffer);
    REFUSES(CL_INVALID_WORK_GROUP_SIZE, enqueue(kernel, 1, NULL, &(size_t){8}, &(size_t){8}));
    SUCCEEDS(enqueue(kernel, 1, NULL, &(size_t){8}, &(size_t){4}));
    SUCCEEDS(clReleaseKernel(kernel));
}

struct native_arguments {
    cl_int value;
    cl_int *target;
};

static void CL_CALLBACK store_natively(void *block) {
    const struct native_arguments *arguments = block;
    arguments->target[9] = arguments->value;
}

static void native_kernels_get_addresses(void) {
    struct native_arguments arguments = {99, NULL};
    const void *place = &arguments.target;
    SUCCEEDS(clEnqueueNativeKernel(cl.queue, store_natively, &arguments, sizeof arguments, 1,
                                   &buffer, &place, 0, NULL, NULL));
    arguments.value = 0;
    SUCCEEDS(clFinish(cl.queue));
    CHECK_EQUAL(values[9], 99);
    REFUSES(CL_INVALID_VALUE, clEnqueueNativeKernel(cl.queue, store_natively, &arguments, 9, 1,
                                                    &buffer, &place, 0, NULL, NULL));
}

static void printf_is_flushed_on_completion(void) {
    cl_kernel kernel = build_kernel(cl.context, "kernel void say() { printf(\"%d!\", 42); }", "");
    int real_stdout = dup(STDOUT_FILENO);
    begin_capture();
    dup2(STDERR_FILENO, STDOUT_FILENO);
    complete(launch_groups(cl.queue, kernel, 2));
    dup2(real_stdout, STDOUT_FILENO);
    CHECK_CONTAINS(end_capture(), "42!42!");
    close(real_stdout);
    SUCCEEDS(clReleaseKernel(kernel));
}

int main(void) {
    cl = open_fixture(0);
    buffer = make_buffer(cl.context, sizeof values, values);
    cl_kernel kernel = build_kernel(cl.context, mixed_source, "");
    bad_arguments_are_refused(kernel);
    arguments_are_captured_at_enqueue(kernel);
    bad_ranges_are_refused(kernel);
    SUCCEEDS(clReleaseKernel(kernel));
    kernels_describe_themselves();
    native_kernels_get_addresses();
    printf_is_flushed_on_completion();
    SUCCEEDS(clReleaseMemObject(buffer));
    close_fixture(&cl);
    return 0;
}
