/* A kernel written in plain C: it counts byte values in local memory, then adds its counts to the
 * whole. Nothing is compiled at run time, and `break count_bytes` in gdb stops inside it. */
#include "samples/support/sample.h"

#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { BINS = 256, GROUP_SIZE = 1024 };

static size_t size = 1 << 22;

static const struct sample_option options[] = {
    {"--size", "bytes to count", &size, 1, 1 << 30},
    {0},
};

static const cl_kernel_arg_desc_manycl count_bytes_arguments[] = {
    {CL_KERNEL_ARG_BUFFER_MANYCL, 0},
    {CL_KERNEL_ARG_VALUE_MANYCL, sizeof size},
    {CL_KERNEL_ARG_LOCAL_MANYCL, 0},
    {CL_KERNEL_ARG_BUFFER_MANYCL, 0},
};

/* One call is one work-group. Where OpenCL C would have a barrier, one loop ends and another
 * begins. */
static void CL_CALLBACK count_bytes(const cl_work_group_manycl *group, void *const *args) {
    const cl_uchar *bytes = args[0];
    size_t byte_count = *(const size_t *)args[1];
    cl_uint *counts = args[2];
    atomic_uint *totals = args[3];

    memset(counts, 0, BINS * sizeof *counts);
    for (size_t local_id = 0; local_id < group->local_size[0]; local_id++) {
        size_t global_id = group->first_global_id[0] + local_id;
        if (global_id < byte_count)
            counts[bytes[global_id]]++;
    }
    for (size_t bin = 0; bin < BINS; bin++)
        atomic_fetch_add(&totals[bin], counts[bin]);
}

static cl_kernel create_kernel(const struct sample *sample) {
    clCreateKernelFromFunctionMANYCL_fn create =
        (clCreateKernelFromFunctionMANYCL_fn)clGetExtensionFunctionAddress(
            "clCreateKernelFromFunctionMANYCL");
    if (!create) {
        fprintf(stderr, "this sample needs cl_manycl_c_kernel; start it with `manycl run`\n");
        exit(EXIT_FAILURE);
    }
    cl_int status;
    cl_kernel kernel = create(sample->context, NULL, "count_bytes", count_bytes, 4,
                              count_bytes_arguments, &status);
    must_succeed(status, "clCreateKernelFromFunctionMANYCL");
    return kernel;
}

static void count_on_device(const struct sample *sample, cl_uchar *bytes, cl_uint totals[BINS]) {
    size_t totals_size = BINS * sizeof *totals;
    cl_kernel kernel = create_kernel(sample);
    cl_mem byte_buffer = sample_buffer(sample, size, bytes);
    cl_mem total_buffer = sample_buffer(sample, totals_size, totals);
    SET_ARGUMENT(kernel, 0, byte_buffer);
    SET_ARGUMENT(kernel, 1, size);
    MUST(clSetKernelArg(kernel, 2, totals_size, NULL));
    SET_ARGUMENT(kernel, 3, total_buffer);
    cl_uint reserved = (sample->pe_count + 1) / 2;
    MUST(sample->reserve_pes(kernel, reserved));

    cl_command_queue queue = sample_queue(sample, 0);
    size_t local_size = GROUP_SIZE, group_count = (size + GROUP_SIZE - 1) / GROUP_SIZE;
    size_t global_size = group_count * GROUP_SIZE;
    MUST(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &global_size, &local_size, 0, NULL, NULL));
    MUST(clEnqueueReadBuffer(queue, total_buffer, CL_TRUE, 0, totals_size, totals, 0, NULL, NULL));
    printf("Counted %zu bytes in %zu work-groups on %u of the PEs\n", size, group_count, reserved);

    MUST(clReleaseKernel(kernel));
}

int main(int argc, char **argv) {
    struct sample sample =
        sample_open(argc, argv, "Counts byte values with a kernel written in C.", options, NULL);
    cl_uchar *bytes = sample_array(size, 1);
    cl_uint expected[BINS] = {0}, totals[BINS] = {0};
    for (size_t i = 0; i < size; i++) {
        bytes[i] = (cl_uchar)(random_fraction() * BINS);
        expected[bytes[i]]++;
    }
    count_on_device(&sample, bytes, totals);

    size_t mismatches = 0;
    for (size_t bin = 0; bin < BINS; bin++)
        mismatches += totals[bin] != expected[bin];
    sample_close(&sample);
    return report_mismatches(mismatches);
}
