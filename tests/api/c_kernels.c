/* cl_manycl_c_kernel. MANYCL_DUMP=c is set, so that making any code shows on stderr. */
#include "tests/support/pe_probe.h"

#include <fenv.h>

#define BUFFER                                                                                     \
    { CL_KERNEL_ARG_BUFFER_MANYCL, 0 }
#define LOCAL                                                                                      \
    { CL_KERNEL_ARG_LOCAL_MANYCL, 0 }
#define VALUE(size)                                                                                \
    { CL_KERNEL_ARG_VALUE_MANYCL, size }

enum { PE_COUNT = 12 };

static struct fixture cl;
static const cl_kernel_arg_desc_manycl one_buffer[] = {BUFFER};

static cl_kernel try_create(cl_kernel_function_manycl function, cl_uint count,
                            const cl_kernel_arg_desc_manycl *arguments) {
    return clCreateKernelFromFunctionMANYCL(cl.context, NULL, "in_c", function, count, arguments,
                                            &last_status);
}

static cl_kernel create(cl_kernel_function_manycl function, cl_uint count,
                        const cl_kernel_arg_desc_manycl *arguments) {
    cl_kernel kernel = try_create(function, count, arguments);
    SUCCEEDS(last_status);
    return kernel;
}

static void CL_CALLBACK do_nothing(const cl_work_group_manycl *group, void *const *args) {
    (void)group, (void)args;
}

static const size_t offset[] = {100, 20, 3}, global_size[] = {48, 6, 4};
static atomic_int visits[4][6][48];

static void CL_CALLBACK visit(const cl_work_group_manycl *group, void *const *args) {
    (void)args;
    CHECK(group->struct_size == sizeof *group && group->work_dim == 3 && group->pe_id < PE_COUNT);
    size_t first[3];
    for (unsigned d = 0; d < 3; d++) {
        CHECK(group->global_offset[d] == offset[d] && group->global_size[d] == global_size[d]);
        CHECK_EQUAL(group->num_groups[d] * group->local_size[d], global_size[d]);
        first[d] = group->first_global_id[d] - offset[d];
        CHECK_EQUAL(group->group_id[d] * group->local_size[d], first[d]);
    }
    for (size_t z = 0; z < group->local_size[2]; z++)
        for (size_t y = 0; y < group->local_size[1]; y++)
            for (size_t x = 0; x < group->local_size[0]; x++)
                visits[first[2] + z][first[1] + y][first[0] + x]++;
}

static void every_work_item_is_visited_once(void) {
    cl_kernel kernel = create(visit, 0, NULL);
    const size_t *local_sizes[] = {(const size_t[]){8, 3, 1}, NULL};
    for (size_t i = 0; i < COUNT_OF(local_sizes); i++)
        SUCCEEDS(clEnqueueNDRangeKernel(cl.queue, kernel, 3, offset, global_size, local_sizes[i], 0,
                                        NULL, NULL));
    SUCCEEDS(clReleaseKernel(kernel));
    SUCCEEDS(clFinish(cl.queue));
    for (size_t i = 0; i < sizeof visits / sizeof ***visits; i++)
        CHECK_EQUAL(visits[i / 48 / 6][i / 48 % 6][i % 48], COUNT_OF(local_sizes));
}

static void CL_CALLBACK combine(const cl_work_group_manycl *group, void *const *args) {
    const cl_long16 *vector = args[1];
    volatile cl_char *narrow = args[2];
    volatile cl_long *wide = args[3];
    CHECK((uintptr_t)vector % sizeof *vector == 0 && (uintptr_t)wide % sizeof *wide == 0);
    CHECK(!args[4]);
    size_t id = group->group_id[0];
    narrow[2] = *(const cl_char *)args[0];
    wide[0] = vector->s[id];
    ((cl_long *)args[5])[id] = narrow[2] * wide[0];
}

static void arguments_are_taken_at_enqueue(void) {
    const cl_kernel_arg_desc_manycl arguments[] = {
        VALUE(1), VALUE(sizeof(cl_long16)), LOCAL, LOCAL, BUFFER, BUFFER};
    cl_kernel kernel = create(combine, COUNT_OF(arguments), arguments);
    cl_long16 vector, results = {0};
    for (int i = 0; i < 16; i++)
        vector.s[i] = 1000 + i;
    cl_mem buffer = make_buffer(cl.context, sizeof results, &results);
    SUCCEEDS(clSetKernelArg(kernel, 0, 1, &(cl_char){-3}));
    SUCCEEDS(clSetKernelArg(kernel, 1, sizeof vector, &vector));
    SUCCEEDS(clSetKernelArg(kernel, 2, 3, NULL));
    SUCCEEDS(clSetKernelArg(kernel, 3, sizeof(cl_long), NULL));
    set_buffer(kernel, 4, NULL);
    REFUSES(CL_INVALID_KERNEL_ARGS, clEnqueueTask(cl.queue, kernel, 0, NULL, NULL));
    REFUSES(CL_INVALID_ARG_SIZE, clSetKernelArg(kernel, 0, sizeof vector, &vector));
    REFUSES(CL_INVALID_ARG_INDEX, clSetKernelArg(kernel, 6, sizeof buffer, &buffer));
    set_buffer(kernel, 5, buffer);

    cl_event gate = make_user_event(cl.context);
    SUCCEEDS(clEnqueueBarrierWithWaitList(cl.queue, 1, &gate, NULL));
    cl_event launch = launch_groups(cl.queue, kernel, 16);
    SUCCEEDS(clSetKernelArg(kernel, 0, 1, &(cl_char){0}));
    SUCCEEDS(clSetUserEventStatus(gate, CL_COMPLETE));
    complete(gate);
    complete(launch);
    for (int i = 0; i < 16; i++)
        CHECK_EQUAL(results.s[i], -3 * (1000 + i));

    SUCCEEDS(clSetKernelArg(kernel, 3, 1 << 20, NULL));
    REFUSES(CL_OUT_OF_RESOURCES, clEnqueueTask(cl.queue, kernel, 0, NULL, NULL));
    SUCCEEDS(clReleaseMemObject(buffer));
    SUCCEEDS(clReleaseKernel(kernel));
}

static void CL_CALLBACK note_pe(const cl_work_group_manycl *group, void *const *args) {
    ((cl_uint *)args[0])[group->group_id[0]] = group->pe_id;
}

static void CL_CALLBACK meet(const cl_work_group_manycl *group, void *const *args) {
    static atomic_int arrivals;
    (void)group, (void)args;
    arrivals++;
    await_count(&arrivals, PE_COUNT);
}

static void pes_can_be_reserved(void) {
    cl_kernel probe = create(note_pe, 1, one_buffer);
    SUCCEEDS(clSetKernelPESetMANYCL(probe, 2, (const cl_uint[]){3, 9}));
    CHECK_EQUAL(run_probe(&cl, probe), 1 << 3 | 1 << 9);
    SUCCEEDS(clReleaseKernel(probe));

    cl_kernel kernel = create(meet, 0, NULL);
    SUCCEEDS(clSetKernelPEReservationMANYCL(kernel, PE_COUNT));
    CHECK_EQUAL(take_event_pes(launch_groups(cl.queue, kernel, PE_COUNT)), (1 << PE_COUNT) - 1);
    SUCCEEDS(clReleaseKernel(kernel));
}

static void CL_CALLBACK spoil_rounding(const cl_work_group_manycl *group, void *const *args) {
    (void)group, (void)args;
    CHECK_EQUAL(fegetround(), FE_TONEAREST);
    fesetround(FE_UPWARD);
}

static void the_rounding_mode_does_not_outlast_a_launch(void) {
    cl_kernel kernel = create(spoil_rounding, 0, NULL);
    SUCCEEDS(clSetKernelPESetMANYCL(kernel, 1, &(cl_uint){5}));
    complete(launch_groups(cl.queue, kernel, 1));
    complete(launch_groups(cl.queue, kernel, 1));
    SUCCEEDS(clReleaseKernel(kernel));
}

/* Runs and releases the kernel. */
static bool launch_makes_code(cl_kernel kernel) {
    begin_capture();
    run_probe(&cl, kernel);
    bool printed = *end_capture() != '\0';
    SUCCEEDS(clReleaseKernel(kernel));
    return printed;
}

static void nothing_is_compiled(void) {
    CHECK(!launch_makes_code(create(note_pe, 1, one_buffer)));
    CHECK(launch_makes_code(build_probe(cl.context)));
}

static void queries_are_answered(void) {
    CHECK_CONTAINS(QUERY_TEXT(clGetDeviceInfo, cl.device, CL_DEVICE_EXTENSIONS),
                   "cl_manycl_c_kernel");
    cl_kernel kernel = create(do_nothing, 1, one_buffer);
    CHECK(!strcmp(QUERY_TEXT(clGetKernelInfo, kernel, CL_KERNEL_FUNCTION_NAME), "in_c"));
    CHECK_EQUAL(QUERY(cl_uint, clGetKernelInfo, kernel, CL_KERNEL_NUM_ARGS), 1);
    CHECK(QUERY(cl_context, clGetKernelInfo, kernel, CL_KERNEL_CONTEXT) == cl.context);
    CHECK_EQUAL(
        QUERY(size_t, clGetKernelWorkGroupInfo, kernel, cl.device, CL_KERNEL_WORK_GROUP_SIZE),
        1024);
    REFUSES(CL_KERNEL_ARG_INFO_NOT_AVAILABLE,
            clGetKernelArgInfo(kernel, 0, CL_KERNEL_ARG_NAME, 0, NULL, NULL));

    cl_program program = QUERY(cl_program, clGetKernelInfo, kernel, CL_KERNEL_PROGRAM);
    SUCCEEDS(clRetainProgram(program));
    SUCCEEDS(clReleaseKernel(kernel));
    CHECK(!*QUERY_TEXT(clGetProgramInfo, program, CL_PROGRAM_SOURCE));
    REFUSES(CL_INVALID_OPERATION, clBuildProgram(program, 0, NULL, "", NULL, NULL));
    REFUSES_TO_CREATE(CL_INVALID_PROGRAM_EXECUTABLE, clCreateKernel(program, "in_c", &last_status));
    SUCCEEDS(clReleaseProgram(program));
}

static void mistakes_are_refused(void) {
    const cl_kernel_arg_desc_manycl bad[] = {
        {0, 0}, {4, 0}, {CL_KERNEL_ARG_BUFFER_MANYCL, 8}, VALUE(0), VALUE(4097), VALUE(SIZE_MAX)};
    for (size_t i = 0; i < COUNT_OF(bad); i++)
        REFUSES_TO_CREATE(CL_INVALID_VALUE, try_create(do_nothing, 1, &bad[i]));
    const cl_kernel_arg_desc_manycl large[] = {VALUE(4096), BUFFER};
    SUCCEEDS(clReleaseKernel(create(do_nothing, 1, large)));
    REFUSES_TO_CREATE(CL_INVALID_VALUE, try_create(do_nothing, 2, large));
    REFUSES_TO_CREATE(CL_INVALID_VALUE, try_create(do_nothing, 1, NULL));
    REFUSES_TO_CREATE(CL_INVALID_VALUE, try_create(NULL, 0, NULL));

    clCreateKernelFromFunctionMANYCL_fn call = clCreateKernelFromFunctionMANYCL;
    const cl_ulong properties[] = {1, 1, 0};
    REFUSES_TO_CREATE(CL_INVALID_CONTEXT, call(NULL, NULL, "k", do_nothing, 0, NULL, &last_status));
    REFUSES_TO_CREATE(CL_INVALID_VALUE,
                      call(cl.context, NULL, NULL, do_nothing, 0, NULL, &last_status));
    REFUSES_TO_CREATE(CL_INVALID_PROPERTY,
                      call(cl.context, properties, "k", do_nothing, 0, NULL, &last_status));
    SUCCEEDS(clReleaseKernel(call(cl.context, properties + 2, "k", do_nothing, 0, NULL, NULL)));
}

int main(void) {
    cl = open_fixture(PE_COUNT);
    every_work_item_is_visited_once();
    arguments_are_taken_at_enqueue();
    pes_can_be_reserved();
    the_rounding_mode_does_not_outlast_a_launch();
    nothing_is_compiled();
    queries_are_answered();
    mistakes_are_refused();
    close_fixture(&cl);
    return 0;
}
