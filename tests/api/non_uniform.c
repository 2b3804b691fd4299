/* Which launches may have non-uniform work-groups, and how the extensions spread them. */
#include "tests/support/fixture.h"

enum { COUNT = 100, GROUP = 16, SETS = 2 };

static const char source[] = "kernel void size(global int *sizes) {\n"
                             "    sizes[get_global_id(0)] += get_local_size(0);\n"
                             "}";
static const size_t global_size = COUNT, local_size = GROUP;

static struct fixture cl;
static cl_int sizes[SETS * COUNT];
static cl_mem buffer;

static cl_kernel build(const char *options) {
    cl_kernel kernel = build_kernel(cl.context, source, options);
    set_buffer(kernel, 0, buffer);
    return kernel;
}

static void expect_sizes(int set_count) {
    SUCCEEDS(clFinish(cl.queue));
    for (int i = 0; i < SETS * COUNT; i++) {
        int size = i % COUNT < COUNT / GROUP * GROUP ? GROUP : COUNT % GROUP;
        CHECK_EQUAL(sizes[i], i < set_count * COUNT ? size : 0);
        sizes[i] = 0;
    }
}

static cl_int launch(cl_kernel kernel) {
    return clEnqueueNDRangeKernel(cl.queue, kernel, 1, NULL, &global_size, &local_size, 0, NULL,
                                  NULL);
}

static void the_program_must_allow_them(void) {
    static const char *const forbidding[] = {"", "-cl-std=CL3.0 -cl-uniform-work-group-size"};
    for (size_t i = 0; i < COUNT_OF(forbidding); i++) {
        cl_kernel kernel = build(forbidding[i]);
        REFUSES(CL_INVALID_WORK_GROUP_SIZE, launch(kernel));
        SUCCEEDS(clReleaseKernel(kernel));
    }
}

static void they_are_coalesced(cl_kernel kernel) {
    begin_capture();
    cl_int status = launch(kernel);
    CHECK_CONTAINS(end_capture(), "kernel size is coalesced");
    SUCCEEDS(status);
    expect_sizes(1);
}

static void the_last_part_of_a_split_is_short(cl_kernel kernel) {
    const cl_device_partition_property halves[] = {CL_DEVICE_PARTITION_EQUALLY, 32, 0};
    const cl_spread_properties_manycl by_pes[] = {CL_SPLIT_RULE_MANYCL, CL_SPLIT_BY_PE_COUNT_MANYCL,
                                                  0};
    cl_device_id devices[2];
    cl_split_part_manycl parts[2];
    cl_event event;
    SUCCEEDS(clCreateSubDevices(cl.device, halves, 2, devices, NULL));
    SUCCEEDS(clEnqueueSplitKernelMANYCL(cl.queue, kernel, 1, NULL, &global_size, &local_size, 2,
                                        devices, by_pes, 0, NULL, &event));
    SUCCEEDS(clGetEventSplitMANYCL(event, 2, parts, NULL));
    CHECK(parts[0].size > 0 && parts[1].first == parts[0].size &&
          parts[1].size == COUNT - parts[0].size);
    complete(event);
    expect_sizes(1);
    SUCCEEDS(clReleaseDevice(devices[0]));
    SUCCEEDS(clReleaseDevice(devices[1]));
}

static cl_int sweep(cl_kernel kernel, cl_uint mode) {
    cl_sweep_arg_manycl swept = {.size = sizeof(cl_int[COUNT]), .buffer = buffer};
    return clEnqueueSweepKernelMANYCL(cl.queue, kernel, 1, NULL, &global_size, &local_size, SETS, 1,
                                      &swept, mode, NULL, 0, NULL, NULL);
}

int main(void) {
    cl = open_fixture(0);
    buffer = make_buffer(cl.context, sizeof sizes, sizes);
    the_program_must_allow_them();
    cl_kernel kernel = build("-cl-std=CL2.0");
    they_are_coalesced(kernel);
    the_last_part_of_a_split_is_short(kernel);
    SUCCEEDS(clEnqueuePipelinedKernelMANYCL(cl.queue, kernel, 1, NULL, &global_size, &local_size, 3,
                                            CL_PIPELINE_DEPTH_FIRST_MANYCL, 0, NULL, 0, NULL,
                                            NULL));
    expect_sizes(1);
    REFUSES(CL_INVALID_OPERATION, sweep(kernel, CL_SWEEP_TASK_PARALLEL_MANYCL));
    SUCCEEDS(sweep(kernel, CL_SWEEP_AUTO_MANYCL));
    expect_sizes(SETS);
    SUCCEEDS(clReleaseKernel(kernel));
    SUCCEEDS(clReleaseMemObject(buffer));
    close_fixture(&cl);
    return 0;
}
