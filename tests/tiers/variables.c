/* A host for gdb to run with variables.gdb. Its kernel is built with -g. */
#include "tests/support/fixture.h"

int main(void) {
    struct fixture cl = open_fixture(1);
    struct {
        cl_char tag;
        cl_float2 at;
        cl_int counts[2];
    } origin = {'a', {{0.5F, 1.5F}}, {7, 8}};
    cl_int sums[8];
    cl_mem buffer = make_buffer(cl.context, sizeof sums, sums);
    cl_kernel kernel = build_kernel(cl.context, "#include \"variables.cl\"", "-g -I .");
    set_buffer(kernel, 0, buffer);
    SUCCEEDS(clSetKernelArg(kernel, 1, sizeof origin, &origin));
    SUCCEEDS(clSetKernelArg(kernel, 2, sizeof(cl_float[4]), NULL));
    SUCCEEDS(clSetKernelArg(kernel, 3, sizeof(cl_float), &(cl_float){2}));
    SUCCEEDS(clEnqueueNDRangeKernel(cl.queue, kernel, 1, NULL, &(size_t){8}, &(size_t){4}, 0, NULL,
                                    NULL));
    SUCCEEDS(clFinish(cl.queue));
    for (size_t i = 0; i < COUNT_OF(sums); i++)
        CHECK_EQUAL(sums[i], i < 4 ? 63 : 223);
    SUCCEEDS(clReleaseKernel(kernel));
    SUCCEEDS(clReleaseMemObject(buffer));
    close_fixture(&cl);
    puts("the results are right");
    return 0;
}
