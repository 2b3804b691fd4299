/* The MANYCL_ settings that the runtime acts on. They are read once, so each case is a process. */
#include "tests/support/pe_probe.h"

#include <sched.h>
#include <unistd.h>

static uint64_t probe_new_kernel(cl_uint pe_count, cl_uint reservation) {
    struct fixture cl = open_fixture(pe_count);
    cl_kernel probe = build_probe(cl.context);
    if (reservation)
        SUCCEEDS(clSetKernelPEReservationMANYCL(probe, reservation));
    uint64_t pes = run_probe(&cl, probe);
    SUCCEEDS(clReleaseKernel(probe));
    close_fixture(&cl);
    return pes;
}

static void reserve(void) {
    setenv("MANYCL_RESERVE", "pro=3, probe = 12,probes=5", 1);
    CHECK_EQUAL(probe_new_kernel(16, 0), 0xfff);
    CHECK_EQUAL(probe_new_kernel(16, 7), 0x7f);
    begin_capture();
    uint64_t pes = probe_new_kernel(8, 0);
    CHECK_CONTAINS(end_capture(), "manycl: MANYCL_RESERVE asks for 12 PEs for probe");
    CHECK_EQUAL(pes, 0xff);
}

static void exclusive(void) {
    setenv("MANYCL_POLICY", "exclusive", 1);
    setenv("MANYCL_PES", "20", 1);
    CHECK_EQUAL(probe_new_kernel(0, 3), 0xfffff);
}

static void check_device_type(const char *name, cl_device_type type) {
    setenv("MANYCL_DEVICE_TYPE", name, 1);
    cl_device_id device;
    SUCCEEDS(clGetDeviceIDs(first_platform(), type, 1, &device, NULL));
    CHECK(device == first_device());
    CHECK_EQUAL(QUERY(cl_device_type, clGetDeviceInfo, device, CL_DEVICE_TYPE), type);
    cl_device_type others =
        (CL_DEVICE_TYPE_CPU | CL_DEVICE_TYPE_GPU | CL_DEVICE_TYPE_ACCELERATOR) & ~type;
    CHECK_EQUAL(clGetDeviceIDs(first_platform(), others, 1, &device, NULL), CL_DEVICE_NOT_FOUND);
    SUCCEEDS(clReleaseContext(clCreateContextFromType(NULL, type, NULL, NULL, NULL)));
}

static void cpu(void) {
    check_device_type("cpu", CL_DEVICE_TYPE_CPU);
}

static void gpu(void) {
    check_device_type("gpu", CL_DEVICE_TYPE_GPU);
}

static void accelerator(void) {
    check_device_type("accelerator", CL_DEVICE_TYPE_ACCELERATOR);
}

static cl_int find_devices(cl_device_type type) {
    return clGetDeviceIDs(first_platform(), type, 0, NULL, &(cl_uint){0});
}

static void unset_type(void) {
    SUCCEEDS(find_devices(CL_DEVICE_TYPE_CPU));
    SUCCEEDS(find_devices(CL_DEVICE_TYPE_ACCELERATOR));
    CHECK_EQUAL(find_devices(CL_DEVICE_TYPE_GPU), CL_DEVICE_NOT_FOUND);
    CHECK_EQUAL(QUERY(cl_device_type, clGetDeviceInfo, first_device(), CL_DEVICE_TYPE),
                CL_DEVICE_TYPE_ACCELERATOR);
    cl_device_id device;
    SUCCEEDS(clGetDeviceIDs(first_platform(), CL_DEVICE_TYPE_CPU, 1, &device, NULL));
    CHECK_EQUAL(QUERY(cl_device_type, clGetDeviceInfo, device, CL_DEVICE_TYPE), CL_DEVICE_TYPE_CPU);
    SUCCEEDS(clGetDeviceIDs(first_platform(), CL_DEVICE_TYPE_ACCELERATOR, 1, &device, NULL));
    CHECK_EQUAL(QUERY(cl_device_type, clGetDeviceInfo, device, CL_DEVICE_TYPE),
                CL_DEVICE_TYPE_ACCELERATOR);
}

static void any_type(void) {
    setenv("MANYCL_DEVICE_TYPE", "any", 1);
    for (cl_device_type type = CL_DEVICE_TYPE_CPU; type < CL_DEVICE_TYPE_CUSTOM; type *= 2)
        SUCCEEDS(find_devices(type));
    CHECK_EQUAL(QUERY(cl_device_type, clGetDeviceInfo, first_device(), CL_DEVICE_TYPE),
                CL_DEVICE_TYPE_ACCELERATOR | CL_DEVICE_TYPE_GPU);
    CHECK_EQUAL(find_devices(CL_DEVICE_TYPE_CUSTOM), CL_DEVICE_NOT_FOUND);
}

static void host_pes(void) {
    cpu_set_t one;
    CPU_ZERO(&one);
    CPU_SET(sched_getcpu(), &one);
    CHECK_EQUAL(sched_setaffinity(getpid(), sizeof one, &one), 0);
    setenv("MANYCL_PES", "host", 1);
    CHECK_EQUAL(QUERY(cl_uint, clGetDeviceInfo, first_device(), CL_DEVICE_MAX_COMPUTE_UNITS), 1);
}

static void mistakes(void) {
    static const char *const bad[][3] = {
        {"MANYCL_PES", "16,4097", "1 to 4096"},
        {"MANYCL_RESERVE", "probe=3,other", "multiply=48"},
        {"MANYCL_COALESCE", "-4", "auto, off or a width"},
        {"MANYCL_POLICY", "fair", "reserve, exclusive"},
        {"MANYCL_DEVICE_TYPE", "fpga", "accelerator, cpu, gpu"},
        {"MANYCL_TIER", "gcc\nclang", "auto, tcc, cc"},
        {"MANYCL_ISA", "sse", "portable"},
        {"MANYCL_CL_VERSION", "2.0", "1.1, 1.2"},
        {"MANYCL_LOG", "yes", "0, 1"},
    };
    for (size_t i = 0; i < COUNT_OF(bad); i++)
        setenv(bad[i][0], bad[i][1], 1);
    begin_capture();
    cl_uint pe_count = QUERY(cl_uint, clGetDeviceInfo, first_device(), CL_DEVICE_MAX_COMPUTE_UNITS);
    cl_int status = clFinish(NULL);
    probe_new_kernel(0, 0);
    char *rest = (char *)end_capture();
    CHECK(pe_count == 64 && status == CL_INVALID_COMMAND_QUEUE);
    for (size_t i = 0; i < COUNT_OF(bad); i++) {
        const char *line = strsep(&rest, "\n");
        CHECK_CONTAINS(line, bad[i][0]);
        CHECK_CONTAINS(line, bad[i][2]);
    }
    CHECK(rest && !*rest);
}

int main(int argc, char **argv) {
    static const struct named_case cases[] = {
        {"reserve", reserve},
        {"exclusive", exclusive},
        {"cpu", cpu},
        {"gpu", gpu},
        {"mistakes", mistakes},
        {"accelerator", accelerator},
        {"unset_type", unset_type},
        {"any_type", any_type},
        {"host_pes", host_pes},
    };
    return run_named_case(argc, argv, cases, COUNT_OF(cases));
}
