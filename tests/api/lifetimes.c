/* Arguments that are released before the launch, and objects with very many maps or callbacks. */
#include "tests/support/fixture.h"

/* At this size, time that grows with the square passes the test's limit many times over. */
enum { MANY = 400000, REUSES = 32 };

static cl_mem make_image(cl_context context) {
    cl_image_format format = {CL_RGBA, CL_SIGNED_INT32};
    cl_mem image = clCreateImage2D(context, CL_MEM_COPY_HOST_PTR, &format, 1, 1, 0,
                                   (cl_int[]){5, 6, 7, 8}, NULL);
    CHECK(image);
    return image;
}

static void released_arguments(const struct fixture *cl) {
    cl_kernel kernel = build_kernel(
        cl->context,
        "kernel void k(global int *out, read_only image2d_t image, sampler_t sampler) {\n"
        "    *out = read_imagei(image, sampler, (int2)(9, 9)).y;\n"
        "}",
        "");
    cl_int out = 0;
    cl_mem objects[] = {make_buffer(cl->context, sizeof out, &out), make_image(cl->context)};
    cl_sampler sampler =
        clCreateSampler(cl->context, CL_FALSE, CL_ADDRESS_CLAMP_TO_EDGE, CL_FILTER_NEAREST, NULL);
    set_buffer(kernel, 0, objects[0]);
    set_buffer(kernel, 1, objects[1]);
    SUCCEEDS(clSetKernelArg(kernel, 2, sizeof sampler, &sampler));

    /* A sampler is copied, so a later one at the same address changes nothing. */
    SUCCEEDS(clReleaseSampler(sampler));
    sampler = clCreateSampler(cl->context, CL_FALSE, CL_ADDRESS_CLAMP, CL_FILTER_NEAREST, NULL);
    complete(launch_groups(cl->queue, kernel, 1));
    CHECK_EQUAL(out, 6);
    SUCCEEDS(clReleaseSampler(sampler));

    for (cl_uint i = 0; i < COUNT_OF(objects); i++) {
        SUCCEEDS(clFinish(cl->queue));
        SUCCEEDS(clReleaseMemObject(objects[i]));
        cl_mem later[REUSES];
        for (size_t j = 0; j < REUSES; j++)
            later[j] = i ? make_image(cl->context) : make_buffer(cl->context, sizeof out, NULL);
        REFUSES(CL_INVALID_KERNEL_ARGS, clEnqueueTask(cl->queue, kernel, 0, NULL, NULL));
        objects[i] = later[0];
        set_buffer(kernel, i, objects[i]);
        complete(launch_groups(cl->queue, kernel, 1));
        for (size_t j = 1; j < REUSES; j++)
            SUCCEEDS(clReleaseMemObject(later[j]));
    }
    SUCCEEDS(clReleaseMemObject(objects[0]));
    SUCCEEDS(clReleaseMemObject(objects[1]));
    SUCCEEDS(clReleaseKernel(kernel));
}

static void many_maps(const struct fixture *cl) {
    static char bytes[MANY / 2];
    cl_mem buffer = make_buffer(cl->context, sizeof bytes, bytes);
    for (size_t i = 0; i < MANY; i++)
        CHECK(clEnqueueMapBuffer(cl->queue, buffer, CL_FALSE, CL_MAP_READ, i / 2, 1, 0, NULL, NULL,
                                 NULL) == bytes + i / 2);
    CHECK_EQUAL(QUERY(cl_uint, clGetMemObjectInfo, buffer, CL_MEM_MAP_COUNT), MANY);
    for (size_t i = 0; i < MANY - 1; i++)
        SUCCEEDS(clEnqueueUnmapMemObject(cl->queue, buffer, bytes + i / 2, 0, NULL, NULL));
    REFUSES(CL_INVALID_VALUE, clEnqueueUnmapMemObject(cl->queue, buffer, bytes, 0, NULL, NULL));
    CHECK_EQUAL(QUERY(cl_uint, clGetMemObjectInfo, buffer, CL_MEM_MAP_COUNT), 1);
    SUCCEEDS(clReleaseMemObject(buffer));
}

static void CL_CALLBACK count_call(cl_event event, cl_int status, void *count) {
    (void)event, (void)status;
    ++*(atomic_int *)count;
}

static void many_callbacks(const struct fixture *cl) {
    atomic_int count = 0;
    cl_event event = make_user_event(cl->context);
    for (size_t i = 0; i < MANY; i++)
        SUCCEEDS(clSetEventCallback(event, CL_COMPLETE, count_call, &count));
    CHECK_EQUAL(count, 0);
    SUCCEEDS(clSetUserEventStatus(event, CL_COMPLETE));
    await_count(&count, MANY);
    SUCCEEDS(clReleaseEvent(event));
}

int main(void) {
    struct fixture cl = open_fixture(0);
    released_arguments(&cl);
    many_maps(&cl);
    many_callbacks(&cl);
    close_fixture(&cl);
    return 0;
}
