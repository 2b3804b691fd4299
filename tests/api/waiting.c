/* Work-groups and launches that wait for each other. A failure is a hang. */
#include "tests/support/fixture.h"

enum { PE_COUNT = 12 };

#define IS_FIRST "get_local_id(0) + get_local_id(1) == 0"

/* Each waits until `goal` work-groups have arrived. */
static const char *const meetings[] = {
    "kernel void k(global int *n, int goal) {\n"
    "    if (" IS_FIRST ") { atomic_inc(n); while (atomic_add(n, 0) < goal) {} }\n"
    "    barrier(CLK_GLOBAL_MEM_FENCE);\n"
    "}",
    "kernel void k(volatile global int *n, int goal) {\n"
    "    if (" IS_FIRST ") { atomic_inc(n); while (*n < goal) {} }\n"
    "}",
    "kernel void k(global int *n, int goal) {\n"
    "    local int seen;\n"
    "    if (" IS_FIRST ") atomic_inc(n);\n"
    "    for (bool done = false; !done; barrier(CLK_LOCAL_MEM_FENCE)) {\n"
    "        if (" IS_FIRST ") seen = atomic_or(n, 0);\n"
    "        barrier(CLK_LOCAL_MEM_FENCE);\n"
    "        done = seen >= goal;\n"
    "    }\n"
    "}",
};

struct shape {
    size_t groups[2], local[2];
};

static cl_mem enqueue_meeting(const struct fixture *cl, cl_kernel kernel, struct shape shape,
                              cl_int goal) {
    cl_mem count =
        clCreateBuffer(cl->context, CL_MEM_COPY_HOST_PTR, sizeof(cl_int), &(cl_int){0}, NULL);
    set_buffer(kernel, 0, count);
    set_int(kernel, 1, goal);
    size_t global[] = {shape.groups[0] * shape.local[0], shape.groups[1] * shape.local[1]};
    SUCCEEDS(
        clEnqueueNDRangeKernel(cl->unordered, kernel, 2, NULL, global, shape.local, 0, NULL, NULL));
    return count;
}

static void check_count(const struct fixture *cl, cl_mem count, cl_int expected) {
    cl_int value;
    SUCCEEDS(clFinish(cl->unordered));
    SUCCEEDS(
        clEnqueueReadBuffer(cl->queue, count, CL_TRUE, 0, sizeof value, &value, 0, NULL, NULL));
    CHECK_EQUAL(value, expected);
    SUCCEEDS(clReleaseMemObject(count));
}

static void groups_meet_without_a_reservation(void) {
    const struct shape shapes[] = {
        {{PE_COUNT, 1}, {32, 1}}, {{PE_COUNT - 1, 1}, {1, 1}}, {{3, 2}, {4, 4}}};
    struct fixture cl = open_fixture(PE_COUNT);
    for (size_t i = 0; i < COUNT_OF(meetings); i++) {
        cl_kernel kernel = build_kernel(cl.context, meetings[i], "");
        for (const struct shape *shape = shapes; shape < shapes + COUNT_OF(shapes); shape++) {
            cl_int groups = (cl_int)(shape->groups[0] * shape->groups[1]);
            for (int brief = 0; brief < 5; brief++)
                check_count(&cl, enqueue_meeting(&cl, kernel, *shape, 0), groups);
            /* Two at once must not share the PEs so that neither has enough. */
            cl_mem first = enqueue_meeting(&cl, kernel, *shape, groups);
            check_count(&cl, enqueue_meeting(&cl, kernel, *shape, groups), groups);
            check_count(&cl, first, groups);
        }
        SUCCEEDS(clReleaseKernel(kernel));
    }
    close_fixture(&cl);
}

static void groups_meet_in_a_pipelined_launch(void) {
    struct fixture cl = open_fixture(PE_COUNT);
    cl_kernel kernel = build_kernel(cl.context, meetings[0], "");
    cl_int zero = 0;
    cl_mem count = make_buffer(cl.context, sizeof zero, NULL);
    set_buffer(kernel, 0, count);
    set_int(kernel, 1, PE_COUNT);
    cl_pipeline_transfer_manycl upload = {CL_PIPELINE_UPLOAD_MANYCL, count, &zero, 0, 0};
    SUCCEEDS(clEnqueuePipelinedKernelMANYCL(cl.unordered, kernel, 1, NULL, &(size_t){PE_COUNT},
                                            &(size_t){1}, 4, CL_PIPELINE_DEPTH_FIRST_MANYCL, 1,
                                            &upload, 0, NULL, NULL));
    check_count(&cl, count, PE_COUNT);
    SUCCEEDS(clReleaseKernel(kernel));
    close_fixture(&cl);
}

static void a_sweep_keeps_the_groups_of_a_set_together(void) {
    enum { SET_COUNT = 16 };
    struct fixture cl = open_fixture(PE_COUNT);
    cl_kernel kernel = build_kernel(cl.context, meetings[0], "");
    cl_int counts[SET_COUNT] = {0};
    cl_sweep_arg_manycl swept = {0, sizeof *counts,
                                 .buffer = make_buffer(cl.context, sizeof counts, counts)};
    set_int(kernel, 1, PE_COUNT);
    REFUSES(CL_INVALID_OPERATION,
            clEnqueueSweepKernelMANYCL(cl.queue, kernel, 1, NULL, &(size_t){PE_COUNT}, &(size_t){1},
                                       SET_COUNT, 1, &swept, CL_SWEEP_TASK_PARALLEL_MANYCL, NULL, 0,
                                       NULL, NULL));
    SUCCEEDS(clEnqueueSweepKernelMANYCL(cl.unordered, kernel, 1, NULL, &(size_t){PE_COUNT},
                                        &(size_t){1}, SET_COUNT, 1, &swept, CL_SWEEP_AUTO_MANYCL,
                                        NULL, 0, NULL, NULL));
    check_count(&cl, swept.buffer, PE_COUNT);
    CHECK_EQUAL(counts[SET_COUNT - 1], PE_COUNT);
    SUCCEEDS(clReleaseKernel(kernel));
    close_fixture(&cl);
}

static void CL_CALLBACK await_flag(const cl_work_group_manycl *group, void *const *arguments) {
    (void)group;
    await_count(*(atomic_int *const *)arguments[0], 1);
}

static void groups_meet_on_a_sub_device_beside_a_long_kernel(void) {
    const cl_device_partition_property halves[] = {CL_DEVICE_PARTITION_EQUALLY, PE_COUNT / 2, 0};
    cl_device_id parts[2];
    SUCCEEDS(clCreateSubDevices(first_device(), halves, 2, parts, NULL));
    struct fixture cl = open_fixture_on(parts[1]);
    atomic_int may_end = 0, *flag = &may_end;
    cl_kernel_arg_desc_manycl argument = {CL_KERNEL_ARG_VALUE_MANYCL, sizeof flag};
    cl_kernel slow =
        clCreateKernelFromFunctionMANYCL(cl.context, NULL, "slow", await_flag, 1, &argument, NULL);
    SUCCEEDS(clSetKernelArg(slow, 0, sizeof flag, &flag));
    cl_command_queue other = make_queue(cl.context, parts[1], 0);
    cl_event long_launch = launch_groups(other, slow, 1);

    cl_kernel kernel = build_kernel(cl.context, meetings[0], "");
    cl_int groups = PE_COUNT / 2 - 1;
    check_count(&cl, enqueue_meeting(&cl, kernel, (struct shape){{groups, 1}, {8, 1}}, groups),
                groups);
    /* This one lacks a PE until the long kernel ends. */
    groups++;
    cl_mem count = enqueue_meeting(&cl, kernel, (struct shape){{groups, 1}, {8, 1}}, groups);
    may_end = 1;
    complete(long_launch);
    check_count(&cl, count, groups);
    SUCCEEDS(clReleaseKernel(kernel));
    SUCCEEDS(clReleaseKernel(slow));
    SUCCEEDS(clReleaseCommandQueue(other));
    close_fixture(&cl);
    SUCCEEDS(clReleaseDevice(parts[0]));
    SUCCEEDS(clReleaseDevice(parts[1]));
}

static void producers_pass_reservations_that_wait_for_their_consumer(unsigned large_count) {
    enum { PRODUCER_COUNT = 100 };
    const struct shape one = {{1, 1}, {1, 1}};
    struct fixture cl = open_fixture(PE_COUNT);
    cl_kernel kernel = build_kernel(cl.context, meetings[0], "");
    cl_kernel large = build_kernel(cl.context, "kernel void nothing() {}", "");
    SUCCEEDS(clSetKernelPEReservationMANYCL(kernel, 2));
    SUCCEEDS(clSetKernelPEReservationMANYCL(large, PE_COUNT));
    cl_mem count = enqueue_meeting(&cl, kernel, one, 1 + PRODUCER_COUNT);
    for (unsigned i = 0; i < large_count; i++)
        SUCCEEDS(clEnqueueTask(cl.unordered, large, 0, NULL, NULL));
    set_int(kernel, 1, 0);
    for (unsigned i = 0; i < PRODUCER_COUNT; i++)
        complete(launch_groups(cl.queue, kernel, 1));
    check_count(&cl, count, 1 + PRODUCER_COUNT);
    SUCCEEDS(clReleaseKernel(kernel));
    SUCCEEDS(clReleaseKernel(large));
    close_fixture(&cl);
}

int main(void) {
    groups_meet_without_a_reservation();
    groups_meet_in_a_pipelined_launch();
    a_sweep_keeps_the_groups_of_a_set_together();
    groups_meet_on_a_sub_device_beside_a_long_kernel();
    producers_pass_reservations_that_wait_for_their_consumer(1);
    producers_pass_reservations_that_wait_for_their_consumer(50);
    return 0;
}
