/* For recording: the 8 work-groups of `meet` wait for each other, and for the 16 of `signal`. */
#include "tests/support/fixture.h"

int main(void) {
    struct fixture cl = open_fixture(0);
    cl_kernel kernels[] = {
        build_kernel(
            cl.context,
            "kernel void meet(global int *n) { atomic_inc(n); while (atomic_add(n, 0) < 24) {} }",
            ""),
        build_kernel(cl.context, "kernel void signal(global int *n) { atomic_inc(n); }", ""),
    };
    cl_int count = 0;
    cl_mem buffer = make_buffer(cl.context, sizeof count, &count);
    for (size_t i = 0; i < COUNT_OF(kernels); i++) {
        set_buffer(kernels[i], 0, buffer);
        SUCCEEDS(clReleaseEvent(launch_groups(cl.unordered, kernels[i], 8 << i)));
        SUCCEEDS(clReleaseKernel(kernels[i]));
    }
    SUCCEEDS(clFinish(cl.unordered));
    CHECK_EQUAL(count, 24);
    SUCCEEDS(clReleaseMemObject(buffer));
    close_fixture(&cl);
    return 0;
}
