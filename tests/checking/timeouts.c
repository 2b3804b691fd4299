/* Kernels that never end are stopped, and leave their PEs free. It needs a short MANYCL_TIMEOUT. */
#include "tests/support/fixture.h"

enum { PE_COUNT = 4, GROUP_SIZE = 64, ITEM_COUNT = 16 * GROUP_SIZE };

/* Each runs for as long as the buffer holds zeros. */
static const struct {
    const char *body;
    cl_uint reserved_count;
} endless[] = {
    {"for (;;) {}", 0},
    {"int x = a[i]; while (x != i % 5 * 2 + 1) x += 2; a[i] = x;", 0},
    {"while (a[i] == 0) barrier(CLK_LOCAL_MEM_FENCE);", 2},
    {"again: if (atomic_add(a, 0) == 0) goto again;", PE_COUNT},
};

static cl_event launch(const struct fixture *fixture, cl_mem buffer, const char *body,
                       cl_uint reserved_count) {
    char source[200];
    snprintf(source, sizeof source, "kernel void k(global int *a) { int i = get_global_id(0); %s }",
             body);
    cl_kernel kernel = build_kernel(fixture->context, source, "");
    set_buffer(kernel, 0, buffer);
    SUCCEEDS(clSetKernelPEReservationMANYCL(kernel, reserved_count));
    cl_event event;
    SUCCEEDS(clEnqueueNDRangeKernel(fixture->unordered, kernel, 1, NULL, &(size_t){ITEM_COUNT},
                                    &(size_t){GROUP_SIZE}, 0, NULL, &event));
    SUCCEEDS(clReleaseKernel(kernel));
    return event;
}

/* All at once, so that some wait for PEs. The last needs every PE, which shows them to be free. */
int main(void) {
    static cl_int zeros[ITEM_COUNT];
    struct fixture fixture = open_fixture(PE_COUNT);
    cl_mem buffer = make_buffer(fixture.context, sizeof zeros, zeros);
    cl_event events[COUNT_OF(endless)];
    begin_capture();
    for (size_t i = 0; i < COUNT_OF(endless); i++)
        events[i] = launch(&fixture, buffer, endless[i].body, endless[i].reserved_count);
    cl_int status = clWaitForEvents(COUNT_OF(events), events);
    CHECK_CONTAINS(end_capture(), "manycl: kernel k: stopped, as it has run for longer than");
    CHECK_EQUAL(status, CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
    for (size_t i = 0; i < COUNT_OF(events); i++) {
        CHECK_EQUAL(status_of(events[i]), CL_OUT_OF_RESOURCES);
        SUCCEEDS(clReleaseEvent(events[i]));
    }
    SUCCEEDS(clReleaseMemObject(buffer));
    close_fixture(&fixture);
    return 0;
}
