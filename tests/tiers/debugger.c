/* A host for gdb to run: its kernel is built with -g. The test asks gdb to stop on line 3. */
#include "tests/support/fixture.h"

static const char source[] = "kernel void k(global int *a) {\n"
                             "    int id = get_global_id(0);\n"
                             "    a[id] = 3 * id;\n"
                             "}\n";

int main(void) {
    struct fixture cl = open_fixture(1);
    cl_int values[4] = {0};
    size_t count = COUNT_OF(values);
    cl_mem buffer = make_buffer(cl.context, sizeof values, values);
    cl_program program = make_program(cl.context, source);
    SUCCEEDS(
        clBuildProgram(program, 0, NULL, "-g -s \"my \\\"kernels\\\"/triple.cl\"", NULL, NULL));
    cl_kernel kernel = clCreateKernel(program, "k", NULL);
    SUCCEEDS(clSetKernelArg(kernel, 0, sizeof buffer, &buffer));
    SUCCEEDS(clEnqueueNDRangeKernel(cl.queue, kernel, 1, NULL, &count, NULL, 0, NULL, NULL));
    SUCCEEDS(clFinish(cl.queue));
    CHECK_EQUAL(values[3], 9);
    SUCCEEDS(clReleaseKernel(kernel));
    SUCCEEDS(clReleaseProgram(program));
    SUCCEEDS(clReleaseMemObject(buffer));
    close_fixture(&cl);
    puts("the results are right");
    return 0;
}
