/* `test_failures SCENARIO [STRIDE]`: when memory or threads run out, a call returns an error, and
 * the platform goes on to give right results. */
#include "coreemu/host/topology.h"
#include "tests/failures/in_turn.h"
#include "tests/failures/injection.h"

enum { PE_COUNT = 4, GROUP_SIZE = 8, ITEM_COUNT = PE_COUNT * GROUP_SIZE, LARGE_SIZE = 3 << 20 };

static const char source[] = "#define TWICE(x) (2 * (x))\n"
                             "kernel void mirror(global int *out) {\n"
                             "    local int ids[8];\n"
                             "    int own = get_global_id(0), at = get_local_id(0);\n"
                             "    ids[at] = own;\n"
                             "    barrier(CLK_LOCAL_MEM_FENCE);\n"
                             "    out[own] = TWICE(ids[7 - at]) + abs(-own);\n"
                             "}\n";

static struct fixture cl;
static cl_event event;

/* Objects and transfers */

static atomic_int notice_count;

static void CL_CALLBACK notice_event(cl_event noticed, cl_int status, void *unused) {
    (void)noticed, (void)status, (void)unused;
    notice_count++;
}

static void CL_CALLBACK notice_memory(cl_mem memory, void *unused) {
    (void)memory, (void)unused;
    notice_count++;
}

static void open_on_sub_device(void) {
    const cl_device_partition_property halves[] = {CL_DEVICE_PARTITION_EQUALLY, PE_COUNT / 2, 0};
    cl_device_id parts[2];
    PERSIST(clSetDevicePECountMANYCL(first_device(), PE_COUNT));
    PERSIST(clCreateSubDevices(first_device(), halves, 2, parts, NULL));
    const cl_context_properties properties[] = {CL_CONTEXT_PLATFORM,
                                                (cl_context_properties)first_platform(), 0};
    PERSIST_TO_CREATE(cl.context, clCreateContext(properties, 2, parts, NULL, NULL, &last_status));
    PERSIST_TO_CREATE(cl.queue, clCreateCommandQueue(cl.context, parts[0], 0, &last_status));
    PERSIST_TO_CREATE(cl.unordered, clCreateCommandQueue(cl.context, parts[1], 0, &last_status));
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        SUCCEEDS(clReleaseDevice(parts[i]));
}

static void use_image(cl_mem sevens) {
    const cl_image_format format = {CL_R, CL_UNSIGNED_INT8};
    const size_t origin[3] = {0}, region[3] = {2, 2, 1};
    cl_mem image;
    cl_sampler sampler;
    PERSIST_TO_CREATE(image, clCreateImage2D(cl.context, 0, &format, 2, 2, 0, NULL, &last_status));
    PERSIST_TO_CREATE(sampler, clCreateSampler(cl.context, CL_FALSE, CL_ADDRESS_CLAMP,
                                               CL_FILTER_NEAREST, &last_status));
    PERSIST(clEnqueueCopyBufferToImage(cl.queue, sevens, image, 0, origin, region, 0, NULL, NULL));
    char pixels[4] = "";
    PERSIST(
        clEnqueueReadImage(cl.queue, image, CL_TRUE, origin, region, 0, 0, pixels, 0, NULL, NULL));
    CHECK(memcmp(pixels, "7777", sizeof pixels) == 0);
    SUCCEEDS(clReleaseSampler(sampler));
    SUCCEEDS(clReleaseMemObject(image));
}

static void objects(void) {
    begin_failing();
    open_on_sub_device();
    cl_mem large, part;
    cl_event gate;
    PERSIST_TO_CREATE(large, clCreateBuffer(cl.context, 0, LARGE_SIZE, NULL, &last_status));
    PERSIST_TO_CREATE(part, make_sub_buffer(large, 0, 4096, 64));
    PERSIST(clSetMemObjectDestructorCallback(large, notice_memory, NULL));
    PERSIST_TO_CREATE(gate, clCreateUserEvent(cl.context, &last_status));
    PERSIST(clEnqueueFillBuffer(cl.queue, large, "7", 1, 0, LARGE_SIZE / 8, 1, &gate, &event));
    PERSIST(clSetEventCallback(event, CL_COMPLETE, notice_event, NULL));
    SUCCEEDS(clSetUserEventStatus(gate, CL_COMPLETE));
    complete(event);
    char *mapped;
    PERSIST_TO_CREATE(mapped, clEnqueueMapBuffer(cl.queue, part, CL_TRUE, CL_MAP_READ, 0, 64, 0,
                                                 NULL, NULL, &last_status));
    CHECK_EQUAL(mapped[63], '7');
    PERSIST(clEnqueueUnmapMemObject(cl.queue, part, mapped, 0, NULL, NULL));
    CHECK_EQUAL(QUERY(cl_uint, clGetMemObjectInfo, part, CL_MEM_MAP_COUNT), 0);
    use_image(part);
    SUCCEEDS(clReleaseEvent(gate));
    SUCCEEDS(clReleaseMemObject(part));
    SUCCEEDS(clReleaseMemObject(large));
    close_fixture(&cl);
    await_count(&notice_count, 2);
}

/* Programs */

static cl_program create_program(const char *text) {
    cl_program program;
    PERSIST_TO_CREATE(program, clCreateProgramWithSource(cl.context, 1, &text, NULL, &last_status));
    return program;
}

static cl_program compile_and_link(void) {
    cl_program header = create_program(source), linked;
    cl_program object = create_program("#include \"mirror.h\"\n#warning \"for the log\"\n");
    PERSIST(clCompileProgram(object, 0, NULL, "-DUNUSED", 1, &header, &(const char *){"mirror.h"},
                             NULL, NULL));
    CHECK_CONTAINS(QUERY_TEXT(clGetProgramBuildInfo, object, cl.device, CL_PROGRAM_BUILD_LOG),
                   "for the log");
    CHECK_CONTAINS(QUERY_TEXT(clGetProgramBuildInfo, object, cl.device, CL_PROGRAM_BUILD_OPTIONS),
                   "-DUNUSED");
    PERSIST_TO_CREATE(linked,
                      clLinkProgram(cl.context, 0, NULL, "", 1, &object, NULL, NULL, &last_status));
    SUCCEEDS(clReleaseProgram(header));
    SUCCEEDS(clReleaseProgram(object));
    return linked;
}

static cl_program reload(cl_program program) {
    static unsigned char binary[1 << 16];
    unsigned char *start = binary;
    size_t size;
    PERSIST(clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL));
    CHECK(size > 0 && size <= sizeof binary);
    PERSIST(clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof start, &start, NULL));
    SUCCEEDS(clReleaseProgram(program));
    PERSIST_TO_CREATE(program, clCreateProgramWithBinary(cl.context, 1, &cl.device, &size,
                                                         (const unsigned char **)&start, NULL,
                                                         &last_status));
    PERSIST(clBuildProgram(program, 0, NULL, "", NULL, NULL));
    return program;
}

static void run_mirror(cl_kernel kernel, cl_uint reservation) {
    cl_int out[ITEM_COUNT] = {0};
    cl_mem buffer;
    PERSIST_TO_CREATE(
        buffer, clCreateBuffer(cl.context, CL_MEM_USE_HOST_PTR, sizeof out, out, &last_status));
    PERSIST(clSetKernelArg(kernel, 0, sizeof buffer, &buffer));
    PERSIST(clSetKernelPEReservationMANYCL(kernel, reservation));
    PERSIST(outcome_of(clEnqueueNDRangeKernel(cl.queue, kernel, 1, NULL, &(size_t){ITEM_COUNT},
                                              &(size_t){GROUP_SIZE}, 0, NULL, &event),
                       &event));
    for (int i = 0; i < ITEM_COUNT; i++)
        CHECK_EQUAL(out[i], 2 * (i ^ (GROUP_SIZE - 1)) + i);
    SUCCEEDS(clReleaseMemObject(buffer));
}

static void run_and_release(cl_program program) {
    cl_kernel kernel;
    PERSIST(clCreateKernelsInProgram(program, 1, &kernel, NULL));
    inject_stop();
    run_mirror(kernel, 0);
    SUCCEEDS(clReleaseKernel(kernel));
    SUCCEEDS(clReleaseProgram(program));
    close_fixture(&cl);
}

/* The second build is found among the earlier ones. */
static void building(void) {
    cl = open_fixture(PE_COUNT);
    begin_failing();
    cl_program program = create_program(source);
    for (int i = 0; i < 2; i++)
        PERSIST(clBuildProgram(program, 0, NULL, "-cl-kernel-arg-info", NULL, NULL));
    run_and_release(program);
}

static void linking(void) {
    cl = open_fixture(PE_COUNT);
    begin_failing();
    run_and_release(reload(compile_and_link()));
}

/* Launches */

static void launching(void) {
    cl = open_fixture(PE_COUNT);
    cl_kernel kernel = build_kernel(cl.context, source, "");
    begin_failing();
    run_mirror(kernel, PE_COUNT);
    run_mirror(kernel, 0);
    SUCCEEDS(clReleaseKernel(kernel));
    close_fixture(&cl);
}

static void CL_CALLBACK notice_context(cl_context context, void *unused) {
    (void)context, (void)unused;
    notice_count++;
}

static void svm(void) {
    cl = open_fixture(PE_COUNT);
    cl_kernel original = build_kernel(
                  cl.context, "kernel void k(global ulong *p) { *(global ulong *)*p = 7; }", ""),
              clone;
    begin_failing();
    PERSIST(clSetContextDestructorCallback(cl.context, notice_context, NULL));
    PERSIST_TO_CREATE(clone, clCloneKernel(original, &last_status));
    uintptr_t *word;
    last_status = CL_OUT_OF_HOST_MEMORY; /* clSVMAlloc gives no code */
    PERSIST_TO_CREATE(word, clSVMAlloc(cl.context, CL_MEM_SVM_FINE_GRAIN_BUFFER, sizeof *word, 0));
    CHECK(word);
    SUCCEEDS(clSetKernelArgSVMPointer(clone, 0, word));
    PERSIST((*word = (uintptr_t)word,
             outcome_of(clEnqueueTask(cl.queue, clone, 0, NULL, &event), &event)));
    CHECK_EQUAL(*word, 7);
    PERSIST(clEnqueueSVMFree(cl.queue, 1, (void *[]){word}, NULL, NULL, 0, NULL, NULL));
    SUCCEEDS(clReleaseKernel(clone));
    SUCCEEDS(clReleaseKernel(original));
    close_fixture(&cl);
    await_count(&notice_count, 1);
}

static void CL_CALLBACK mirror_in_c(const cl_work_group_manycl *group, void *const *arguments) {
    for (int i = 0, first = (int)group->first_global_id[0]; i < GROUP_SIZE; i++)
        ((cl_int *)arguments[0])[first + i] = 2 * (first + GROUP_SIZE - 1 - i) + first + i;
}

static void CL_CALLBACK notice_call(void *unused) {
    (void)unused;
    notice_count++;
}

static void functions(void) {
    const cl_kernel_arg_desc_manycl argument = {CL_KERNEL_ARG_BUFFER_MANYCL, 0};
    cl = open_fixture(PE_COUNT);
    begin_failing();
    PERSIST(outcome_of(
        clEnqueueNativeKernel(cl.queue, notice_call, NULL, 0, 0, NULL, NULL, 0, NULL, &event),
        &event));
    CHECK_EQUAL(notice_count, 1);
    cl_kernel kernel;
    PERSIST_TO_CREATE(kernel,
                      clCreateKernelFromFunctionMANYCL(cl.context, NULL, "mirror", mirror_in_c, 1,
                                                       &argument, &last_status));
    PERSIST(clSetKernelPESetMANYCL(kernel, 2, (cl_uint[]){1, 3}));
    run_mirror(kernel, 0);
    run_mirror(kernel, PE_COUNT);
    SUCCEEDS(clReleaseKernel(kernel));
    close_fixture(&cl);
}

/* Settings are read at the first call. One that cannot be is ignored, with a warning. */
static void profiles(void) {
    setenv("MANYCL_PROFILE", "mixed," PROFILE_FILE, true);
    setenv("MANYCL_RESERVE", "mirror=2", true);
    begin_failing();
    cl_uint count;
    PERSIST(clGetDeviceIDs(first_platform(), CL_DEVICE_TYPE_ALL, 0, NULL, &count));
    CHECK(count == 2 || (count == 1 && inject_has_struck()));
    inject_stop();
    cl = open_fixture(PE_COUNT);
    cl_kernel kernel = build_kernel(cl.context, source, "");
    run_mirror(kernel, 0);
    SUCCEEDS(clReleaseKernel(kernel));
    close_fixture(&cl);
}

static void topology(void) {
    static int order[CPU_SETSIZE];
    cpu_set_t cpus;
    CHECK(sched_getaffinity(0, sizeof cpus, &cpus) == 0);
    begin_failing();
    unsigned count = topology_order_cpus(&cpus, order);
    CHECK(count == (unsigned)CPU_COUNT(&cpus) || inject_has_struck());
    for (unsigned i = 0; i < count; i++)
        CHECK(CPU_ISSET(order[i], &cpus));
}

int main(int argc, char **argv) {
    static const struct named_case scenarios[] = {
        {"objects", objects},     {"building", building},
        {"linking", linking},     {"launching", launching},
        {"functions", functions}, {"profiles", profiles},
        {"topology", topology},   {"svm", svm},
    };
    return fail_named_scenario(argc, argv, scenarios, COUNT_OF(scenarios));
}
