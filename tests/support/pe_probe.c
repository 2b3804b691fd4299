#include "tests/support/pe_probe.h"

enum { GROUP_COUNT = 200, MOST_PES = 64 };

cl_kernel build_probe(cl_context context) {
    return build_kernel(
        context, "kernel void probe(global uint *pes) { pes[get_group_id(0)] = get_pe_id(); }", "");
}

uint64_t take_event_pes(cl_event event) {
    cl_uint pes[MOST_PES], count;
    SUCCEEDS(clWaitForEvents(1, &event));
    SUCCEEDS(clGetEventPEsMANYCL(event, MOST_PES, pes, &count));
    CHECK(count <= MOST_PES);
    uint64_t bits = 0;
    for (cl_uint i = 0; i < count; i++) {
        CHECK(pes[i] < MOST_PES && (i == 0 || pes[i] > pes[i - 1]));
        bits |= UINT64_C(1) << pes[i];
    }
    SUCCEEDS(clReleaseEvent(event));
    return bits;
}

uint64_t run_probe(const struct fixture *cl, cl_kernel probe) {
    cl_uint seen[GROUP_COUNT];
    memset(seen, 0xff, sizeof seen);
    cl_mem buffer = make_buffer(cl->context, sizeof seen, seen);
    set_buffer(probe, 0, buffer);
    uint64_t bits = take_event_pes(launch_groups(cl->queue, probe, GROUP_COUNT));
    for (size_t group = 0; group < GROUP_COUNT; group++)
        CHECK(seen[group] < MOST_PES && (bits >> seen[group] & 1));
    SUCCEEDS(clReleaseMemObject(buffer));
    return bits;
}
