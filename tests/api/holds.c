/* Held PEs on the live device. */
#include "tests/support/pe_probe.h"

#include <sys/wait.h>
#include <unistd.h>

/* Every work-group arrives, and then waits until `count` have. */
#define MEETING(name)                                                                              \
    "kernel void " name "(volatile global int *arrivals, int count) {\n"                           \
    "    atomic_inc(arrivals);\n"                                                                  \
    "    while (atomic_add(arrivals, 0) < count) {}\n"                                             \
    "}"

static uint64_t probe_pes(const struct fixture *cl, cl_uint reserved) {
    cl_kernel probe = build_probe(cl->context);
    if (reserved)
        SUCCEEDS(clSetKernelPEReservationMANYCL(probe, reserved));
    uint64_t pes = run_probe(cl, probe);
    SUCCEEDS(clReleaseKernel(probe));
    return pes;
}

static cl_kernel meeting_kernel(const struct fixture *cl, const char *source, cl_mem arrivals,
                                cl_int count) {
    cl_kernel kernel = build_kernel(cl->context, source, "");
    set_buffer(kernel, 0, arrivals);
    set_int(kernel, 1, count);
    return kernel;
}

/* Two launches of `hog` want every PE, and do not end before three of `control` have run. Without
 * the hold, the second would take the PEs that those need. */
static void meet_beside_a_hog(const struct fixture *cl) {
    atomic_int arrivals = 0;
    cl_mem buffer = make_buffer(cl->context, sizeof arrivals, &arrivals);
    cl_kernel hog = meeting_kernel(cl, MEETING("hog"), buffer, 4 + 3 * 2);
    cl_kernel control = meeting_kernel(cl, MEETING("control"), buffer, 0);
    cl_event first = launch_groups(cl->unordered, hog, 4);
    await_count(&arrivals, 4);
    cl_event second = launch_groups(cl->unordered, hog, 4);
    for (cl_int round = 1; round <= 3; round++) {
        set_int(control, 1, 4 + round * 2);
        CHECK_EQUAL(take_event_pes(launch_groups(cl->queue, control, 2)), 0x30);
    }
    CHECK_EQUAL(take_event_pes(first), 0x0f);
    CHECK_EQUAL(take_event_pes(second), 0x0f);
    SUCCEEDS(clReleaseKernel(control));
    SUCCEEDS(clReleaseKernel(hog));
    SUCCEEDS(clReleaseMemObject(buffer));
}

static void meeting(void) {
    struct fixture cl = open_fixture(6);
    SUCCEEDS(clSetDevicePEHoldMANYCL(cl.device, "control", 2));
    meet_beside_a_hog(&cl);
    SUCCEEDS(clSetDevicePEHoldMANYCL(cl.device, "probe", 1));
    CHECK_EQUAL(probe_pes(&cl, 0), 0x08);
    CHECK_EQUAL(probe_pes(&cl, 2), 0x09);
    SUCCEEDS(clSetDevicePEHoldMANYCL(cl.device, "control", 0));
    SUCCEEDS(clSetDevicePEHoldMANYCL(cl.device, "probe", 0));
    CHECK_EQUAL(probe_pes(&cl, 6), 0x3f);
    SUCCEEDS(clSetDevicePEHoldMANYCL(cl.device, "control", 5));
    close_fixture(&cl);

    cl = open_fixture(0);
    CHECK_EQUAL(probe_pes(&cl, 0), 0x01);
    close_fixture(&cl);
    cl = open_fixture(4);
    CHECK_EQUAL(probe_pes(&cl, 4), 0x0f);
    close_fixture(&cl);
}

static cl_int enqueue(cl_command_queue queue, cl_kernel kernel, size_t groups) {
    return clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &groups, &(size_t){1}, 0, NULL, NULL);
}

static void refusals(void) {
    struct fixture cl = open_fixture(6);
    REFUSES(CL_INVALID_DEVICE, clSetDevicePEHoldMANYCL(NULL, "a", 1));
    REFUSES(CL_INVALID_VALUE, clSetDevicePEHoldMANYCL(cl.device, NULL, 1));
    REFUSES(CL_INVALID_VALUE, clSetDevicePEHoldMANYCL(cl.device, "", 1));
    REFUSES(CL_INVALID_VALUE, clSetDevicePEHoldMANYCL(cl.device, "a", 6));
    atomic_int arrivals = 0;
    cl_mem buffer = make_buffer(cl.context, sizeof arrivals, &arrivals);
    cl_kernel hog = meeting_kernel(&cl, MEETING("hog"), buffer, 6);
    cl_event gate = make_user_event(cl.context);
    SUCCEEDS(clEnqueueBarrierWithWaitList(cl.queue, 1, &gate, NULL));
    cl_event earlier = launch_groups(cl.queue, hog, 6);

    SUCCEEDS(clSetDevicePEHoldMANYCL(cl.device, "a", 2));
    REFUSES(CL_INVALID_VALUE, clSetDevicePEHoldMANYCL(cl.device, "b", 4));
    REFUSES(CL_OUT_OF_RESOURCES, enqueue(cl.queue, hog, 5));
    SUCCEEDS(clSetKernelPEReservationMANYCL(hog, 5));
    REFUSES(CL_OUT_OF_RESOURCES, enqueue(cl.queue, hog, 1));
    SUCCEEDS(clSetKernelPESetMANYCL(hog, 2, (cl_uint[]){0, 4}));
    REFUSES(CL_OUT_OF_RESOURCES, enqueue(cl.queue, hog, 1));

    SUCCEEDS(clSetUserEventStatus(gate, CL_COMPLETE));
    CHECK_EQUAL(take_event_pes(earlier), 0x3f);
    SUCCEEDS(clReleaseEvent(gate));
    SUCCEEDS(clReleaseKernel(hog));
    SUCCEEDS(clReleaseMemObject(buffer));
    close_fixture(&cl);
}

static void CL_CALLBACK do_nothing(void *arguments) {
    (void)arguments;
}

static void sub_devices(void) {
    SUCCEEDS(clSetDevicePECountMANYCL(first_device(), 4));
    cl_device_id halves[2];
    const cl_device_partition_property equally[] = {CL_DEVICE_PARTITION_EQUALLY, 2, 0};
    SUCCEEDS(clCreateSubDevices(first_device(), equally, 2, halves, NULL));
    REFUSES(CL_INVALID_VALUE, clSetDevicePEHoldMANYCL(halves[0], "probe", 3));
    SUCCEEDS(clSetDevicePEHoldMANYCL(halves[0], "probe", 2));
    struct fixture low = open_fixture_on(halves[0]), high = open_fixture_on(halves[1]);
    CHECK_EQUAL(probe_pes(&low, 0), 0x3);
    CHECK_EQUAL(probe_pes(&high, 2), 0xc);
    REFUSES(CL_OUT_OF_RESOURCES,
            clEnqueueNativeKernel(low.queue, do_nothing, NULL, 0, 0, NULL, NULL, 0, NULL, NULL));
    close_fixture(&low);
    close_fixture(&high);
    SUCCEEDS(clReleaseDevice(halves[0]));
    SUCCEEDS(clReleaseDevice(halves[1]));
}

static void forked(void) {
    struct fixture cl = open_fixture(6);
    SUCCEEDS(clSetDevicePEHoldMANYCL(cl.device, "probe", 2));
    pid_t child = fork();
    CHECK_EQUAL(probe_pes(&cl, 0), 0x30);
    if (child == 0)
        _exit(0);
    int status;
    CHECK(waitpid(child, &status, 0) == child && status == 0);
    close_fixture(&cl);
}

static void setting(void) {
    setenv("MANYCL_HOLD", "control = 2", 1);
    setenv("MANYCL_RESERVE", "probe=6", 1);
    struct fixture cl = open_fixture(6);
    meet_beside_a_hog(&cl);
    begin_capture();
    uint64_t pes = probe_pes(&cl, 0);
    CHECK_CONTAINS(end_capture(), "gets the 4 that the device has beside its holds");
    CHECK_EQUAL(pes, 0x0f);
    close_fixture(&cl);
}

static void too_many(void) {
    setenv("MANYCL_HOLD", "probe=2,control=2", 1);
    begin_capture();
    struct fixture cl = open_fixture(4);
    CHECK_CONTAINS(
        end_capture(),
        "ignoring MANYCL_HOLD on a device of 4 PEs: it would leave none for other kernels");
    CHECK_EQUAL(probe_pes(&cl, 4), 0x0f);
    close_fixture(&cl);
    cl = open_fixture(5);
    CHECK_EQUAL(probe_pes(&cl, 0), 0x18);
    close_fixture(&cl);
}

static void exclusive(void) {
    setenv("MANYCL_POLICY", "exclusive", 1);
    struct fixture cl = open_fixture(6);
    SUCCEEDS(clSetDevicePEHoldMANYCL(cl.device, "control", 2));
    CHECK_EQUAL(probe_pes(&cl, 0), 0x3f);
    close_fixture(&cl);
}

int main(int argc, char **argv) {
    static const struct named_case cases[] = {
        {"meeting", meeting},     {"refusals", refusals}, {"sub_devices", sub_devices},
        {"fork", forked},         {"setting", setting},   {"too_many", too_many},
        {"exclusive", exclusive},
    };
    return run_named_case(argc, argv, cases, COUNT_OF(cases));
}
