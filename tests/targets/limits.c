/* What would fail on a profile's target fails on the live device. Each case is a process. */
#include "tests/support/fixture.h"

#include <unistd.h>

#define INFO(type, device, name) QUERY(type, clGetDeviceInfo, device, CL_DEVICE_##name)
#define INFO_TEXT(device, name) QUERY_TEXT(clGetDeviceInfo, device, CL_DEVICE_##name)

/* The devices are a profile with these settings, and then `others`. */
static void find_devices(const char *settings, const char *others, cl_device_id *devices) {
    char path[64], list[128];
    snprintf(path, sizeof path, "%d.profile", (int)getpid());
    snprintf(list, sizeof list, "%s%s", path, others);
    FILE *file = fopen(path, "w");
    CHECK(file && fprintf(file, "version = 1\n%s\n[pe]\ncount = 4\nclock = 1 GHz\n", settings) > 0);
    CHECK(fclose(file) == 0);
    setenv("MANYCL_PROFILE", list, 1);
    SUCCEEDS(clGetDeviceIDs(first_platform(), CL_DEVICE_TYPE_ALL, 4, devices, NULL));
    unlink(path);
}

static struct fixture open_target(const char *settings) {
    cl_device_id devices[4];
    find_devices(settings, "", devices);
    return open_fixture_on(devices[0]);
}

static void queries(void) {
    cl_device_id devices[4];
    find_devices("local_memory = 8 KB", ",epiphany3,uniform", devices);
    cl_device_id small = devices[0], epiphany = devices[1], full = devices[2];
    CHECK_CONTAINS(INFO_TEXT(small, PROFILE), "EMBEDDED_PROFILE");
    CHECK_EQUAL(INFO(cl_uint, small, ADDRESS_BITS), 64);
    CHECK_CONTAINS(INFO_TEXT(full, PROFILE), "FULL_PROFILE");
    CHECK_CONTAINS(INFO_TEXT(full, EXTENSIONS), "cl_khr_fp64");
    CHECK(!strstr(INFO_TEXT(full, EXTENSIONS), "cles_"));
    CHECK(!strstr(QUERY_TEXT(clGetPlatformInfo, first_platform(), CL_PLATFORM_EXTENSIONS), "fp64"));

    CHECK_CONTAINS(INFO_TEXT(epiphany, PROFILE), "EMBEDDED_PROFILE");
    const char *extensions = INFO_TEXT(epiphany, EXTENSIONS);
    CHECK_CONTAINS(extensions, "cles_khr_int64");
    CHECK(!strstr(extensions, "fp64") && !strstr(extensions, "int64_") &&
          !strstr(extensions, "image"));
    CHECK_EQUAL(INFO(cl_uint, epiphany, ADDRESS_BITS), 32);
    CHECK_EQUAL(INFO(cl_ulong, epiphany, GLOBAL_MEM_SIZE), 32 << 20);
    CHECK_EQUAL(INFO(cl_ulong, epiphany, MAX_MEM_ALLOC_SIZE), 16 << 20);
    CHECK_EQUAL(INFO(cl_ulong, epiphany, MAX_CONSTANT_BUFFER_SIZE), 8 << 10);
    CHECK_EQUAL(INFO(cl_device_fp_config, epiphany, DOUBLE_FP_CONFIG), 0);
    CHECK_EQUAL(INFO(cl_uint, epiphany, PREFERRED_VECTOR_WIDTH_DOUBLE), 0);
    CHECK_EQUAL(INFO(cl_bool, epiphany, IMAGE_SUPPORT), CL_FALSE);
    CHECK_EQUAL(INFO(size_t, epiphany, IMAGE2D_MAX_WIDTH), 0);
    CHECK_EQUAL(INFO(cl_device_svm_capabilities, epiphany, SVM_CAPABILITIES), 0);
}

static void check_fails_to_build(cl_context context, const char *source, const char *message) {
    cl_program program = make_program(context, source);
    begin_capture();
    cl_int status = clBuildProgram(program, 0, NULL, NULL, NULL, NULL);
    CHECK_CONTAINS(end_capture(), message);
    CHECK_EQUAL(status, CL_BUILD_PROGRAM_FAILURE);
    SUCCEEDS(clReleaseProgram(program));
}

static void language(void) {
    static const char *const refused[][2] = {
        {"kernel void k(global double *p) {}", "has no doubles"},
        {"kernel void k(global int *p) { *p = convert_double(*p); }", "has no doubles"},
        {"struct s { unsigned long n; };", "has no 64-bit integers"},
        {"kernel void k(global int *p) { *p = *p * 1L; }", "has no 64-bit integers"},
        {"kernel void k(global int *p) { *p = upsample(*p, 1u); }", "has no 64-bit integers"},
        {"kernel void k(read_only image2d_t i) {}", "has no images"},
    };
    struct fixture cl = open_target("address_bits = 32\ndoubles = no\nlongs = no\nimages = no");
    for (size_t i = 0; i < COUNT_OF(refused); i++)
        check_fails_to_build(cl.context, refused[i][0], refused[i][1]);
    cl_kernel kernel = build_kernel(
        cl.context,
        "#if defined cl_khr_fp64 || defined cles_khr_int64 || defined __IMAGE_SUPPORT__ || "
        "    defined __opencl_c_int64 || !defined __EMBEDDED_PROFILE__\n#error\n#endif\n"
        "kernel void k(global int *p) {"
        "    p[0] = sizeof 1.0 + mul_hi(p[1], 4) + (int)tgamma(4.0);"
        "    if (p[1] == 0) printf(\"%f\", 1.0f);"
        "}",
        "-cl-std=CL3.0");
    cl_int values[] = {0, 1 << 30};
    cl_mem buffer = make_buffer(cl.context, sizeof values, values);
    set_buffer(kernel, 0, buffer);
    complete(launch_groups(cl.queue, kernel, 1));
    SUCCEEDS(clEnqueueReadBuffer(cl.queue, buffer, CL_TRUE, 0, 4, values, 0, NULL, NULL));
    CHECK_EQUAL(values[0], 4 + 1 + 6);
    cl_image_format format = {CL_RGBA, CL_FLOAT};
    REFUSES_TO_CREATE(CL_INVALID_OPERATION,
                      clCreateImage2D(cl.context, 0, &format, 4, 4, 0, NULL, &last_status));
    SUCCEEDS(clReleaseMemObject(buffer));
    SUCCEEDS(clReleaseKernel(kernel));
    close_fixture(&cl);
}

static void check_refuses_buffer(cl_context context, size_t size, cl_int code, const char *text) {
    cl_int status;
    begin_capture();
    CHECK(!clCreateBuffer(context, 0, size, NULL, &status));
    CHECK_CONTAINS(end_capture(), text);
    CHECK_EQUAL(status, code);
}

static void buffers(void) {
    struct fixture cl = open_target("global_memory = 3 KB\nlargest_allocation = 2 KB");
    cl_context other = make_context(1, &cl.device);
    check_refuses_buffer(cl.context, 2049, CL_INVALID_BUFFER_SIZE,
                         "2049, not from 1 to CL_DEVICE_MAX_MEM_ALLOC_SIZE, which is 2048");
    cl_mem first = make_buffer(cl.context, 2048, NULL), part = make_sub_buffer(first, 0, 0, 2048);
    cl_mem second = make_buffer(other, 1024, NULL);
    check_refuses_buffer(other, 1, CL_MEM_OBJECT_ALLOCATION_FAILURE,
                         "has 3072 of global memory, and 3072 are in use");
    SUCCEEDS(clReleaseMemObject(first));
    SUCCEEDS(clReleaseMemObject(part));
    SUCCEEDS(clReleaseMemObject(make_buffer(other, 2048, NULL)));
    SUCCEEDS(clReleaseMemObject(second));
    SUCCEEDS(clReleaseContext(other));
    close_fixture(&cl);
}

/* A `group_size` of 0 leaves it to the device. With no `refusal`, the launch must run. */
static void try_launch(const struct fixture *cl, cl_kernel kernel, size_t group_size,
                       size_t local_size, size_t constant_size, const char *refusal) {
    size_t global_size = 960;
    cl_mem table = make_buffer(cl->context, constant_size, NULL);
    SUCCEEDS(clSetKernelArg(kernel, 0, local_size, NULL));
    set_buffer(kernel, 1, table);
    begin_capture();
    cl_int status = clEnqueueNDRangeKernel(cl->queue, kernel, 1, NULL, &global_size,
                                           group_size ? &group_size : NULL, 0, NULL, NULL);
    CHECK_CONTAINS(end_capture(), refusal ? refusal : "");
    CHECK_EQUAL(status, refusal ? CL_OUT_OF_RESOURCES : CL_SUCCESS);
    SUCCEEDS(clFinish(cl->queue));
    SUCCEEDS(clReleaseMemObject(table));
}

static void kernels(void) {
    static const char source[] = "constant int weights[4] = {1, 2, 3, 4};"
                                 "int pick(int i) { int a[25] = {0}; return a[i % 25]; }"
                                 "kernel void k(local int *room, constant int *table) {"
                                 "    int i = get_local_id(0), x = pick(i) + pick(i + 1);"
                                 "    SYNC;"
                                 "    if (i == 0) room[0] = x + weights[i & 3];"
                                 "}";
    struct fixture cl = open_target(
        "local_memory = 4 KB\nprivate_memory = 2000\npe_memory = 5 KB\nconstant_memory = 1 KB");
    cl_kernel alone = build_kernel(cl.context, source, "-DSYNC=");
    cl_kernel together = build_kernel(cl.context, source, "-DSYNC=barrier(CLK_LOCAL_MEM_FENCE)");
    CHECK_EQUAL(QUERY(cl_ulong, clGetKernelWorkGroupInfo, alone, NULL, CL_KERNEL_PRIVATE_MEM_SIZE),
                100);
    try_launch(&cl, alone, 960, 4096, 1008, NULL);
    try_launch(&cl, alone, 960, 4, 1009, "1025 bytes of constant memory, and the device has 1024");
    try_launch(&cl, together, 20, 3120, 4, NULL);
    try_launch(&cl, together, 24, 4, 4, "2400 bytes of private memory, and a PE has 2000");
    try_launch(&cl, together, 20, 3124, 4,
               "5124 bytes of local and private memory, and a PE has 5120");
    try_launch(&cl, together, 0, 4096, 4, NULL);
    CHECK_EQUAL(QUERY(size_t, clGetKernelWorkGroupInfo, together, NULL, CL_KERNEL_WORK_GROUP_SIZE),
                10);
    SUCCEEDS(clReleaseKernel(alone));
    SUCCEEDS(clReleaseKernel(together));
    close_fixture(&cl);
}

/* One program and one buffer serve devices of both pointer sizes. */
static void mixed_context(void) {
    cl_device_id devices[4];
    find_devices("address_bits = 32", ",uniform", devices);
    cl_context context = make_context(2, devices);
    cl_kernel kernel =
        build_kernel(context, "kernel void k(int i, global int *p) { p[i] = sizeof(size_t); }", "");
    cl_int sizes[2];
    cl_mem buffer = make_buffer(context, sizeof sizes, NULL);
    set_buffer(kernel, 1, buffer);
    for (int i = 0; i < 2; i++) {
        cl_command_queue queue = make_queue(context, devices[i], 0);
        set_int(kernel, 0, i);
        complete(launch_groups(queue, kernel, 1));
        SUCCEEDS(
            clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof sizes, sizes, 0, NULL, NULL));
        SUCCEEDS(clReleaseCommandQueue(queue));
    }
    CHECK(sizes[0] == 4 && sizes[1] == 8);
    SUCCEEDS(clReleaseMemObject(buffer));
    SUCCEEDS(clReleaseKernel(kernel));
    SUCCEEDS(clReleaseContext(context));
}

int main(int argc, char **argv) {
    static const struct named_case cases[] = {{"queries", queries},
                                              {"language", language},
                                              {"buffers", buffers},
                                              {"kernels", kernels},
                                              {"mixed_context", mixed_context}};
    return run_named_case(argc, argv, cases, COUNT_OF(cases));
}
