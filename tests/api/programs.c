/* Building, binaries and linking, in a context of two devices. */
#include "tests/support/fixture.h"

static cl_device_id devices[2];
static cl_context context;

static const char source[] = "kernel void answer(global int *out) { *out = ANSWER; }";

static cl_int run_on(cl_device_id device, cl_program program) {
    cl_int result = 0;
    cl_kernel kernel = only_kernel(program);
    cl_mem buffer = make_buffer(context, sizeof result, &result);
    cl_command_queue queue = make_queue(context, device, 0);
    set_buffer(kernel, 0, buffer);
    cl_int status = clEnqueueTask(queue, kernel, 0, NULL, NULL);
    SUCCEEDS(clFinish(queue));
    SUCCEEDS(clReleaseCommandQueue(queue));
    SUCCEEDS(clReleaseMemObject(buffer));
    SUCCEEDS(clReleaseKernel(kernel));
    return status == CL_SUCCESS ? result : status;
}

static cl_int build_for(cl_device_id device, cl_program program, const char *options) {
    return clBuildProgram(program, 1, &device, options, NULL, NULL);
}

static const char *log_of(cl_program program) {
    return QUERY_TEXT(clGetProgramBuildInfo, program, devices[0], CL_PROGRAM_BUILD_LOG);
}

static void a_failed_build_has_a_log_and_can_be_repeated(void) {
    cl_program program = make_program(context, source);
    REFUSES_TO_CREATE(CL_INVALID_PROGRAM_EXECUTABLE,
                      clCreateKernel(program, "answer", &last_status));
    REFUSES(CL_INVALID_BUILD_OPTIONS, build_for(devices[0], program, "-D"));
    REFUSES(CL_BUILD_PROGRAM_FAILURE, build_for(devices[0], program, ""));
    CHECK_CONTAINS(log_of(program), ":1:46: error");
    CHECK_EQUAL(
        QUERY(cl_build_status, clGetProgramBuildInfo, program, devices[0], CL_PROGRAM_BUILD_STATUS),
        CL_BUILD_ERROR);
    SUCCEEDS(build_for(devices[0], program, "-DANSWER=1"));
    CHECK_EQUAL(strlen(log_of(program)), 0);
    REFUSES_TO_CREATE(CL_INVALID_KERNEL_NAME, clCreateKernel(program, "question", &last_status));
    cl_kernel kernel = only_kernel(program);
    REFUSES(CL_INVALID_OPERATION, build_for(devices[0], program, "-DANSWER=2"));
    SUCCEEDS(clReleaseKernel(kernel));
    SUCCEEDS(clReleaseProgram(program));
}

static void a_nul_may_only_end_a_string(void) {
    static const char padded[64] = "#define ANSWER 5\n",
                      cut[] = "#define ANSWER 5\n\0#error lost\n";
    cl_program program = clCreateProgramWithSource(context, 2, (const char *[]){padded, source},
                                                   (size_t[]){sizeof padded, sizeof source}, NULL);
    SUCCEEDS(build_for(devices[0], program, ""));
    CHECK_EQUAL(run_on(devices[0], program), 5);
    SUCCEEDS(clReleaseProgram(program));

    program = clCreateProgramWithSource(context, 2, (const char *[]){cut, source},
                                        (size_t[]){sizeof cut, 0}, NULL);
    REFUSES(CL_BUILD_PROGRAM_FAILURE, build_for(devices[0], program, ""));
    CHECK_CONTAINS(log_of(program), "NUL byte at offset 17; save it as UTF-8");
    SUCCEEDS(clReleaseProgram(program));
}

static void each_device_has_its_own_build(void) {
    cl_program program = make_program(context, source);
    SUCCEEDS(build_for(devices[1], program, "-DANSWER=2"));
    REFUSES(CL_INVALID_PROGRAM_EXECUTABLE, run_on(devices[0], program));
    SUCCEEDS(build_for(devices[0], program, "-DANSWER=1"));
    CHECK(run_on(devices[0], program) == 1 && run_on(devices[1], program) == 2);
    SUCCEEDS(build_for(devices[0], program, "-DANSWER=1 -Danswer=other"));
    REFUSES_TO_CREATE(CL_INVALID_KERNEL_DEFINITION, clCreateKernel(program, "other", &last_status));
    SUCCEEDS(clReleaseProgram(program));
}

static void a_build_serves_sub_devices(void) {
    const cl_device_partition_property halves[] = {CL_DEVICE_PARTITION_EQUALLY, 8, 0};
    cl_device_id family[3] = {devices[0]};
    SUCCEEDS(clCreateSubDevices(devices[0], halves, 2, &family[1], NULL));
    cl_context outer = context;
    context = make_context(2, family);
    cl_program program = make_program(context, source);
    SUCCEEDS(build_for(family[0], program, "-DANSWER=3"));
    CHECK_EQUAL(
        QUERY(cl_build_status, clGetProgramBuildInfo, program, family[1], CL_PROGRAM_BUILD_STATUS),
        CL_BUILD_SUCCESS);
    CHECK(run_on(family[1], program) == 3 && run_on(family[2], program) == 3);
    SUCCEEDS(clReleaseProgram(program));
    SUCCEEDS(clReleaseContext(context));
    SUCCEEDS(clReleaseDevice(family[1]));
    SUCCEEDS(clReleaseDevice(family[2]));
    context = outer;
}

static cl_program load(const unsigned char *binary, size_t size) {
    return clCreateProgramWithBinary(context, 1, &devices[1], &size, &binary, NULL, &last_status);
}

static void binaries_move_between_devices_unless_damaged(void) {
    cl_program program = make_program(context, source);
    SUCCEEDS(build_for(devices[0], program, "-DANSWER=7"));
    size_t sizes[2];
    SUCCEEDS(clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof sizes, sizes, NULL));
    CHECK(sizes[0] > 0 && sizes[1] == 0);
    unsigned char *binaries[2] = {malloc(sizes[0]), NULL};
    SUCCEEDS(clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof binaries, binaries, NULL));
    SUCCEEDS(clReleaseProgram(program));

    program = load(binaries[0], sizes[0]);
    SUCCEEDS(build_for(devices[1], program, NULL));
    CHECK_EQUAL(run_on(devices[1], program), 7);
    REFUSES(CL_INVALID_DEVICE, build_for(devices[0], program, NULL));
    SUCCEEDS(clReleaseProgram(program));

    REFUSES_TO_CREATE(CL_INVALID_VALUE, load(binaries[0], 0));
    REFUSES_TO_CREATE(CL_INVALID_BINARY, load(binaries[0], sizes[0] - 1));
    binaries[0][sizes[0] / 2] ^= 1;
    REFUSES_TO_CREATE(CL_INVALID_BINARY, load(binaries[0], sizes[0]));
    free(binaries[0]);
}

static void CL_CALLBACK count_notice(cl_program program, void *count) {
    CHECK(program);
    ++*(int *)count;
}

static cl_program link_programs(const char *options, cl_uint count, const cl_program *inputs) {
    return clLinkProgram(context, 0, NULL, options, count, inputs, NULL, NULL, &last_status);
}

static void objects_and_libraries_link(void) {
    const char *header_name = "half.h";
    int notices = 0;
    cl_program header = make_program(context, "int halve(int);");
    cl_program helper = make_program(context, "int halve(int x) { return x / 2; }");
    cl_program caller =
        make_program(context, "#include \"half.h\"\n"
                              "kernel void answer(global int *out) { *out = halve(84); }");
    REFUSES_TO_CREATE(CL_INVALID_OPERATION, link_programs("", 1, &helper));
    REFUSES(CL_COMPILE_PROGRAM_FAILURE,
            clCompileProgram(caller, 0, NULL, "", 0, NULL, NULL, count_notice, &notices));
    SUCCEEDS(clCompileProgram(caller, 0, NULL, "", 1, &header, &header_name, NULL, NULL));
    SUCCEEDS(clCompileProgram(helper, 0, NULL, "", 0, NULL, NULL, count_notice, &notices));
    CHECK_EQUAL(notices, 2);
    REFUSES_TO_CREATE(CL_INVALID_LINKER_OPTIONS, link_programs("-nonsense", 1, &helper));

    cl_program unresolved = link_programs("", 1, &caller);
    CHECK_EQUAL(last_status, CL_LINK_PROGRAM_FAILURE);
    CHECK_CONTAINS(log_of(unresolved), "halve");
    cl_program library = link_programs("-create-library", 1, &helper);
    cl_program linked = link_programs("", 2, (cl_program[]){caller, library});
    CHECK_EQUAL(run_on(devices[1], linked), 42);
    CHECK_CONTAINS(QUERY_TEXT(clGetProgramInfo, linked, CL_PROGRAM_KERNEL_NAMES), "answer");

    const cl_program all[] = {header, helper, caller, unresolved, library, linked};
    for (size_t i = 0; i < COUNT_OF(all); i++)
        SUCCEEDS(clReleaseProgram(all[i]));
}

int main(void) {
    SUCCEEDS(clGetDeviceIDs(first_platform(), CL_DEVICE_TYPE_ALL, 2, devices, NULL));
    context = make_context(2, devices);
    a_failed_build_has_a_log_and_can_be_repeated();
    a_nul_may_only_end_a_string();
    each_device_has_its_own_build();
    a_build_serves_sub_devices();
    binaries_move_between_devices_unless_damaged();
    objects_and_libraries_link();
    SUCCEEDS(clReleaseContext(context));
    return 0;
}
