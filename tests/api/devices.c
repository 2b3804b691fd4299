/* Devices, sub-devices and contexts, with MANYCL_PES=16,48. */
#include "tests/support/pe_probe.h"

static cl_uint pe_count_of(cl_device_id device) {
    return QUERY(cl_uint, clGetDeviceInfo, device, CL_DEVICE_MAX_COMPUTE_UNITS);
}

static void there_is_a_device_for_each_entry(void) {
    cl_platform_id platform = first_platform();
    cl_device_id devices[2];
    cl_uint count;
    CHECK_CONTAINS(QUERY_TEXT(clGetPlatformInfo, platform, CL_PLATFORM_VERSION), "OpenCL 3.0 ");
    CHECK_CONTAINS(QUERY_TEXT(clGetPlatformInfo, platform, CL_PLATFORM_EXTENSIONS), "cl_khr_icd ");
    SUCCEEDS(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ACCELERATOR, 2, devices, &count));
    CHECK(count == 2 && pe_count_of(devices[0]) == 16 && pe_count_of(devices[1]) == 48);
    SUCCEEDS(clGetDeviceIDs(platform, CL_DEVICE_TYPE_DEFAULT, 0, NULL, &count));
    CHECK_EQUAL(count, 1);
    REFUSES(CL_DEVICE_NOT_FOUND, clGetDeviceIDs(platform, CL_DEVICE_TYPE_GPU, 0, NULL, &count));
    REFUSES(CL_INVALID_DEVICE_TYPE, clGetDeviceIDs(platform, 0, 0, NULL, &count));
    REFUSES(CL_INVALID_VALUE, clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 0, devices, NULL));

    cl_context context = make_context(2, (cl_device_id[]){devices[0], devices[0]});
    CHECK_EQUAL(QUERY(cl_uint, clGetContextInfo, context, CL_CONTEXT_NUM_DEVICES), 1);
    REFUSES_TO_CREATE(CL_INVALID_DEVICE,
                      clCreateCommandQueue(context, devices[1], 0, &last_status));
    REFUSES_TO_CREATE(CL_INVALID_VALUE, clCreateCommandQueue(context, devices[0], 4, &last_status));
    SUCCEEDS(clSetDevicePECountMANYCL(devices[1], 5));
    SUCCEEDS(clReleaseContext(context));
}

static cl_context create_with(const cl_context_properties *properties) {
    return clCreateContextFromType(properties, CL_DEVICE_TYPE_ALL, NULL, NULL, &last_status);
}

static void bad_context_properties_are_refused(void) {
    const cl_context_properties name = CL_CONTEXT_PLATFORM;
    const cl_context_properties platform = (cl_context_properties)first_platform();
    REFUSES_TO_CREATE(CL_INVALID_PLATFORM, create_with((cl_context_properties[]){name, 8, 0}));
    REFUSES_TO_CREATE(CL_INVALID_PROPERTY, create_with((cl_context_properties[]){1, 1, 0}));
    REFUSES_TO_CREATE(CL_INVALID_PROPERTY,
                      create_with((cl_context_properties[]){name, platform, name, platform, 0}));
}

/* The PEs that a reservation of the whole device gets. Releases the device. */
static uint64_t take_pes_of(cl_device_id device) {
    struct fixture cl = open_fixture_on(device);
    cl_uint count = pe_count_of(device);
    SUCCEEDS(clReleaseDevice(device));
    cl_kernel probe = build_probe(cl.context);
    uint64_t elastic = run_probe(&cl, probe);
    REFUSES(CL_INVALID_VALUE, clSetKernelPEReservationMANYCL(probe, count + 1));
    SUCCEEDS(clSetKernelPEReservationMANYCL(probe, count));
    uint64_t pes = run_probe(&cl, probe);
    CHECK_EQUAL(elastic & ~pes, 0);
    SUCCEEDS(clReleaseKernel(probe));
    close_fixture(&cl);
    return pes;
}

static void sub_devices_are_subsets_of_the_pes(void) {
    typedef const cl_device_partition_property list[];
    cl_device_id root = first_device(), parts[3], inner[2];
    cl_uint count;
    REFUSES(CL_INVALID_VALUE,
            clCreateSubDevices(root, (list){CL_DEVICE_PARTITION_EQUALLY, 5, 0}, 2, parts, NULL));
    REFUSES(CL_INVALID_VALUE,
            clCreateSubDevices(root, (list){CL_DEVICE_PARTITION_EQUALLY, 0, 0}, 0, NULL, &count));
    REFUSES(CL_INVALID_DEVICE_PARTITION_COUNT,
            clCreateSubDevices(root, (list){CL_DEVICE_PARTITION_BY_COUNTS, 9, 8, 0, 0}, 0, NULL,
                               &count));
    SUCCEEDS(clCreateSubDevices(root, (list){CL_DEVICE_PARTITION_EQUALLY, 5, 0}, 3, parts, &count));
    CHECK_EQUAL(count, 3);
    REFUSES(CL_INVALID_OPERATION, clSetDevicePECountMANYCL(root, 4));
    SUCCEEDS(clCreateSubDevices(parts[1], (list){CL_DEVICE_PARTITION_BY_COUNTS, 1, 3, 0, 0}, 2,
                                inner, NULL));
    CHECK(QUERY(cl_device_id, clGetDeviceInfo, inner[0], CL_DEVICE_PARENT_DEVICE) == parts[1]);
    CHECK_EQUAL(take_pes_of(parts[0]), 0x001f);
    CHECK_EQUAL(take_pes_of(parts[1]), 0x03e0);
    CHECK_EQUAL(take_pes_of(inner[0]), 0x0020);
    CHECK_EQUAL(take_pes_of(inner[1]), 0x01c0);

    const cl_device_partition_property_ext names[] = {CL_DEVICE_PARTITION_BY_NAMES_EXT, 4, 0,
                                                      CL_PARTITION_BY_NAMES_LIST_END_EXT, 0};
    SUCCEEDS(clCreateSubDevicesEXT(parts[2], names, 1, inner, NULL));
    SUCCEEDS(clReleaseDeviceEXT(parts[2]));
    CHECK_EQUAL(take_pes_of(inner[0]), 0x4400);
    SUCCEEDS(clSetDevicePECountMANYCL(root, 4));
}

int main(void) {
    there_is_a_device_for_each_entry();
    bad_context_properties_are_refused();
    sub_devices_are_subsets_of_the_pes();
    return 0;
}
