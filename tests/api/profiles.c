/* MANYCL_PROFILE shapes the live devices. It is read once, so each case is a process. */
#include "tests/support/fixture.h"

#include <unistd.h>

static const char source[] = "kernel void run(global int *sizes, local int *room, int last) {"
                             "    if (get_local_id(0) == 0) room[last] = get_local_size(0);"
                             "    barrier(CLK_LOCAL_MEM_FENCE);"
                             "    if (get_global_id(0) == 0) *sizes = room[last];"
                             "}";

static cl_uint find_devices(cl_device_id devices[4]) {
    cl_uint count;
    SUCCEEDS(clGetDeviceIDs(first_platform(), CL_DEVICE_TYPE_ALL, 4, devices, &count));
    return count;
}

static void check_shape(cl_device_id device, cl_uint pe_count, cl_ulong local_size,
                        size_t group_size) {
    CHECK_EQUAL(QUERY(cl_uint, clGetDeviceInfo, device, CL_DEVICE_MAX_COMPUTE_UNITS), pe_count);
    CHECK_EQUAL(QUERY(cl_ulong, clGetDeviceInfo, device, CL_DEVICE_LOCAL_MEM_SIZE), local_size);
    CHECK_EQUAL(QUERY(size_t, clGetDeviceInfo, device, CL_DEVICE_MAX_WORK_GROUP_SIZE), group_size);
    size_t sizes[3];
    SUCCEEDS(clGetDeviceInfo(device, CL_DEVICE_MAX_WORK_ITEM_SIZES, sizeof sizes, sizes, NULL));
    CHECK(sizes[0] == group_size && sizes[2] == group_size);
}

/* Launches at the device's limits run, and those beyond them are refused. */
static void check_limits(cl_device_id device, size_t local_size, size_t group_size) {
    struct fixture cl = open_fixture_on(device);
    cl_kernel kernel = build_kernel(cl.context, source, "");
    CHECK_EQUAL(QUERY(size_t, clGetKernelWorkGroupInfo, kernel, NULL, CL_KERNEL_WORK_GROUP_SIZE),
                group_size);
    cl_int chosen = 0;
    cl_mem buffer = make_buffer(cl.context, sizeof chosen, &chosen);
    set_buffer(kernel, 0, buffer);
    SUCCEEDS(clSetKernelArg(kernel, 1, local_size, NULL));
    set_int(kernel, 2, (cl_int)(local_size / sizeof(cl_int) - 1));
    size_t global[] = {4096, 2}, wide[] = {2 * group_size, 1}, tall[] = {group_size, 2};
    SUCCEEDS(clEnqueueNDRangeKernel(cl.queue, kernel, 1, NULL, global, tall, 0, NULL, NULL));
    SUCCEEDS(clEnqueueNDRangeKernel(cl.queue, kernel, 1, NULL, global, NULL, 0, NULL, NULL));
    SUCCEEDS(clFinish(cl.queue));
    CHECK(chosen > 0 && (size_t)chosen <= group_size);

    REFUSES(CL_INVALID_WORK_ITEM_SIZE,
            clEnqueueNDRangeKernel(cl.queue, kernel, 2, NULL, global, wide, 0, NULL, NULL));
    REFUSES(CL_INVALID_WORK_GROUP_SIZE,
            clEnqueueNDRangeKernel(cl.queue, kernel, 2, NULL, global, tall, 0, NULL, NULL));
    SUCCEEDS(clSetKernelArg(kernel, 1, local_size + sizeof(cl_int), NULL));
    REFUSES(CL_OUT_OF_RESOURCES,
            clEnqueueNDRangeKernel(cl.queue, kernel, 1, NULL, global, tall, 0, NULL, NULL));
    SUCCEEDS(clReleaseMemObject(buffer));
    SUCCEEDS(clReleaseKernel(kernel));
    close_fixture(&cl);
}

static void save_profile(const char *path, const char *text) {
    FILE *file = fopen(path, "w");
    CHECK(file && fputs(text, file) >= 0 && fclose(file) == 0);
}

static void limits(void) {
    save_profile("roomy.profile", "version = 1\nlocal_memory = 1 MB\nwork_group_size = 16\n"
                                  "[pe]\ncount = 3\nclock = 1 GHz\n");
    setenv("MANYCL_PROFILE", "roomy.profile, mixed", 1);
    cl_device_id devices[4], parts[2];
    CHECK_EQUAL(find_devices(devices), 2);
    unlink("roomy.profile");
    check_shape(devices[0], 3, 1 << 20, 16);
    check_limits(devices[0], 1 << 20, 16);

    SUCCEEDS(clSetDevicePECountMANYCL(devices[1], 8));
    cl_device_partition_property halves[] = {CL_DEVICE_PARTITION_EQUALLY, 4, 0};
    SUCCEEDS(clCreateSubDevices(devices[1], halves, 2, parts, NULL));
    check_shape(parts[1], 4, 32 << 10, 256);
    check_limits(parts[1], 32 << 10, 256);
    SUCCEEDS(clReleaseDevice(parts[0]));
    SUCCEEDS(clReleaseDevice(parts[1]));
}

static void sizes(void) {
    setenv("MANYCL_PROFILE", "accelerator,mixed", 1);
    setenv("MANYCL_PES", "5,6,7", 1);
    cl_device_id devices[4];
    CHECK_EQUAL(find_devices(devices), 3);
    check_shape(devices[0], 5, 64 << 10, 512);
    check_shape(devices[2], 7, 32 << 10, 256);
}

static void mistake(void) {
    save_profile("wrong.profile", "version = 1\n\nlocal_memory = lots\n");
    setenv("MANYCL_PROFILE", "mixed,wrong.profile", 1);
    cl_device_id devices[4];
    begin_capture();
    cl_uint count = find_devices(devices);
    CHECK_CONTAINS(end_capture(), "ignoring MANYCL_PROFILE: wrong.profile: line 3: local_memory");
    unlink("wrong.profile");
    CHECK_EQUAL(count, 1);
    check_shape(devices[0], 64, 64 << 10, 1024);
}

int main(int argc, char **argv) {
    static const struct named_case cases[] = {
        {"limits", limits}, {"sizes", sizes}, {"mistake", mistake}};
    return run_named_case(argc, argv, cases, COUNT_OF(cases));
}
