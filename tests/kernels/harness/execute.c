/* Launching a case's kernels through the OpenCL API. */
#include "tests/check.h"
#include "tests/kernels/harness/case.h"
#include "tests/kernels/harness/device.h"

/* Returns the buffer that it made, if any. */
static cl_mem set_argument(cl_kernel kernel, cl_uint index, const struct case_argument *argument) {
    if (argument->kind != ARGUMENT_BUFFER) {
        size_t size = argument->kind == ARGUMENT_NULL ? sizeof(cl_mem) : argument->size;
        CHECK_EQUAL(clSetKernelArg(kernel, index, size, argument->initial), CL_SUCCESS);
        return NULL;
    }
    /* An output with no initial values starts as a pattern that a missing store leaves showing. */
    void *pattern = memset(allocate(argument->size), 0x5a, argument->size);
    cl_mem buffer = device_buffer(argument->initial ? argument->initial : pattern, argument->size);
    free(pattern);
    CHECK_EQUAL(clSetKernelArg(kernel, index, sizeof(cl_mem), &buffer), CL_SUCCESS);
    return buffer;
}

static void execute_launch(cl_program program, const struct case_launch *launch, bool must_fail,
                           unsigned char *results) {
    cl_kernel kernel = device_kernel(program, launch->kernel_name);
    cl_mem buffers[CASE_MAX_ARGUMENTS] = {0};
    for (cl_uint i = 0; i < CASE_MAX_ARGUMENTS; i++)
        if (launch->arguments[i].kind != ARGUMENT_NONE)
            buffers[i] = set_argument(kernel, i, &launch->arguments[i]);
    const size_t *local_size = launch->local_size[0] ? launch->local_size : NULL;
    cl_event done;
    CHECK_EQUAL(clEnqueueNDRangeKernel(device_get()->queue, kernel, launch->dimensions,
                                       launch->global_offset, launch->global_size, local_size, 0,
                                       NULL, &done),
                CL_SUCCESS);
    CHECK_EQUAL(clWaitForEvents(1, &done),
                must_fail ? CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST : CL_SUCCESS);
    clReleaseEvent(done);
    for (size_t i = 0; i < CASE_MAX_ARGUMENTS; i++) {
        const struct case_argument *argument = &launch->arguments[i];
        if (argument->is_output)
            device_read_and_release(buffers[i], results + argument->result_offset, argument->size);
        else if (buffers[i])
            clReleaseMemObject(buffers[i]);
    }
    clReleaseKernel(kernel);
}

void case_execute(const struct kernel_case *kernel_case, unsigned char *results) {
    cl_program program = device_build(kernel_case->source, kernel_case->build_options);
    for (size_t i = 0; i < kernel_case->launch_count; i++)
        execute_launch(program, &kernel_case->launches[i], kernel_case->must_fail, results);
    clReleaseProgram(program);
}
