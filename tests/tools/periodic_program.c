/* For recording: empty kernels, whose work-items stand for time. One queue has `control` ten times,
 * and another has `first` and then `second`, twice. */
#include "tests/support/fixture.h"

static void launch(cl_command_queue queue, cl_kernel kernel, size_t groups, size_t items) {
    SUCCEEDS(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, (size_t[]){groups * items}, &items, 0,
                                    NULL, NULL));
}

int main(void) {
    struct fixture cl = open_fixture(0);
    cl_command_queue frames = make_queue(cl.context, cl.device, 0);
    cl_kernel kernels[] = {build_kernel(cl.context, "kernel void control(void) {}", ""),
                           build_kernel(cl.context, "kernel void first(void) {}", ""),
                           build_kernel(cl.context, "kernel void second(void) {}", "")};
    for (int tick = 0; tick < 10; tick++) {
        launch(cl.queue, kernels[0], 1, 10);
        if (tick % 5 == 0) {
            launch(frames, kernels[1], 1, 20);
            launch(frames, kernels[2], 6, 200);
        }
    }
    SUCCEEDS(clFinish(cl.queue));
    SUCCEEDS(clFinish(frames));
    for (size_t i = 0; i < COUNT_OF(kernels); i++)
        SUCCEEDS(clReleaseKernel(kernels[i]));
    SUCCEEDS(clReleaseCommandQueue(frames));
    close_fixture(&cl);
    return 0;
}
