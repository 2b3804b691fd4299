/* cl_manycl_pe_reservation on the live device. */
#include "tests/support/pe_probe.h"

static void pe_counts_change_only_while_unused(void) {
    cl_device_id device = first_device();
    CHECK_EQUAL(QUERY(cl_uint, clGetDeviceInfo, device, CL_DEVICE_MAX_COMPUTE_UNITS), 64);
    REFUSES(CL_INVALID_VALUE, clSetDevicePECountMANYCL(device, 0));
    REFUSES(CL_INVALID_VALUE, clSetDevicePECountMANYCL(device, 4097));
    for (cl_uint count = 4096; count > 0; count /= 2) {
        struct fixture cl = open_fixture(count);
        CHECK_EQUAL(QUERY(cl_uint, clGetDeviceInfo, device, CL_DEVICE_MAX_COMPUTE_UNITS), count);
        REFUSES(CL_INVALID_OPERATION, clSetDevicePECountMANYCL(device, 2));
        cl_kernel kernel = build_kernel(cl.context, "kernel void nothing() {}", "");
        SUCCEEDS(clReleaseEvent(launch_groups(cl.queue, kernel, 100)));
        SUCCEEDS(clReleaseKernel(kernel));
        close_fixture(&cl);
    }
}

static void three_reservations_meet_on_disjoint_pes(void) {
    struct fixture cl = open_fixture(23);
    cl_kernel kernel = build_kernel(cl.context,
                                    "kernel void meet(volatile global int *arrivals) {\n"
                                    "    atomic_inc(arrivals);\n"
                                    "    while (atomic_add(arrivals, 0) < 23) {}\n"
                                    "}",
                                    "");
    cl_int arrivals = 0;
    cl_mem buffer = make_buffer(cl.context, sizeof arrivals, &arrivals);
    set_buffer(kernel, 0, buffer);
    const cl_uint counts[] = {13, 7, 3};
    cl_event events[3];
    for (int i = 0; i < 3; i++) {
        SUCCEEDS(clSetKernelPEReservationMANYCL(kernel, counts[i]));
        events[i] = launch_groups(cl.unordered, kernel, counts[i]);
        if (i == 0)
            REFUSES(CL_INVALID_OPERATION, clGetEventPEsMANYCL(events[0], 0, NULL, &(cl_uint){0}));
    }
    uint64_t all = 0;
    for (int i = 0; i < 3; i++) {
        uint64_t pes = take_event_pes(events[i]);
        CHECK_EQUAL(__builtin_popcountll(pes), counts[i]);
        all |= pes;
    }
    CHECK_EQUAL(all, (1 << 23) - 1);
    SUCCEEDS(clReleaseMemObject(buffer));
    SUCCEEDS(clReleaseKernel(kernel));
    close_fixture(&cl);
}

/* Until a second kernel raises the flag, this would take hours. */
static void a_kernel_starts_during_a_long_one(cl_uint pe_count, cl_uint reserved) {
    struct fixture cl = open_fixture(pe_count);
    cl_kernel slow = build_kernel(cl.context,
                                  "kernel void slow(volatile global int *flags) {\n"
                                  "    atomic_xchg(&flags[0], 1);\n"
                                  "    for (int i = 0; i < 2000000 && !atomic_or(&flags[1], 0);)\n"
                                  "        i++;\n"
                                  "}",
                                  "");
    cl_kernel quick = build_kernel(
        cl.context, "kernel void raise(global int *flags) { atomic_xchg(&flags[1], 1); }", "");
    atomic_int flags[2] = {0};
    cl_mem buffer = make_buffer(cl.context, sizeof flags, flags);
    set_buffer(slow, 0, buffer);
    set_buffer(quick, 0, buffer);
    cl_event long_run = launch_groups(cl.queue, slow, 1 << 19);
    await_count(&flags[0], 1);
    SUCCEEDS(clSetKernelPEReservationMANYCL(quick, reserved));
    complete(launch_groups(cl.unordered, quick, 8));
    complete(long_run);
    SUCCEEDS(clReleaseMemObject(buffer));
    SUCCEEDS(clReleaseKernel(quick));
    SUCCEEDS(clReleaseKernel(slow));
    close_fixture(&cl);
}

static void kernels_can_be_pinned(void) {
    struct fixture cl = open_fixture(16);
    cl_kernel probe = build_probe(cl.context);
    REFUSES(CL_INVALID_VALUE, clSetKernelPEReservationMANYCL(probe, 17));
    REFUSES(CL_INVALID_VALUE, clSetKernelPESetMANYCL(probe, 1, NULL));
    REFUSES(CL_INVALID_VALUE, clSetKernelPESetMANYCL(probe, 2, (cl_uint[]){3, 3}));
    REFUSES(CL_INVALID_VALUE, clSetKernelPESetMANYCL(probe, 2, (cl_uint[]){3, 16}));
    SUCCEEDS(clSetKernelPESetMANYCL(probe, 3, (cl_uint[]){15, 2, 8}));
    CHECK_EQUAL(run_probe(&cl, probe), 0x8104);
    SUCCEEDS(clSetKernelPEReservationMANYCL(probe, 5));
    CHECK_EQUAL(run_probe(&cl, probe), 0x1f);
    SUCCEEDS(clSetKernelPESetMANYCL(probe, 1, (cl_uint[]){15}));
    SUCCEEDS(clSetKernelPEReservationMANYCL(probe, 0));
    CHECK(run_probe(&cl, probe) & 1);

    cl_event marker;
    SUCCEEDS(clEnqueueMarker(cl.queue, &marker));
    CHECK_EQUAL(take_event_pes(marker), 0);
    SUCCEEDS(clReleaseKernel(probe));
    close_fixture(&cl);
}

int main(void) {
    pe_counts_change_only_while_unused();
    three_reservations_meet_on_disjoint_pes();
    a_kernel_starts_during_a_long_one(64, 8);
    a_kernel_starts_during_a_long_one(4, 4);
    a_kernel_starts_during_a_long_one(1, 1);
    a_kernel_starts_during_a_long_one(2, 0);
    a_kernel_starts_during_a_long_one(64, 0);
    kernels_can_be_pinned();
    return 0;
}
