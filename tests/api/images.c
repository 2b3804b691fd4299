/* The host's side of images and samplers. */
#include "tests/support/fixture.h"

enum { WIDTH = 5, PIXEL_COUNT = WIDTH * 4 * 3 };

static struct fixture cl;
static const cl_image_format format = {CL_R, CL_UNSIGNED_INT32};
static const size_t zeros[3] = {0}, ones[3] = {1, 1, 1};

static cl_image_desc describe(cl_mem_object_type type) {
    return (cl_image_desc){type, WIDTH, 4, 3, .image_array_size = 3};
}

static cl_mem create(cl_mem_flags flags, cl_image_desc description, void *memory) {
    return clCreateImage(cl.context, flags, &format, &description, memory, &last_status);
}

/* Writes all of the image, fills its last pixel, copies that over its first, and reads it back. */
static void pixels_go_where_they_should(cl_mem_object_type type, size_t rows, size_t slices) {
    size_t region[3] = {WIDTH, rows, slices}, last[3] = {WIDTH - 1, rows - 1, slices - 1};
    size_t count = WIDTH * rows * slices;
    cl_uint pixels[PIXEL_COUNT], back[PIXEL_COUNT];
    for (cl_uint i = 0; i < PIXEL_COUNT; i++)
        pixels[i] = i;
    cl_mem buffer = make_buffer(cl.context, sizeof back, back);
    cl_mem backing = make_buffer(cl.context, sizeof pixels, NULL);
    cl_image_desc description = describe(type);
    description.buffer = type == CL_MEM_OBJECT_IMAGE1D_BUFFER ? backing : NULL;
    description.image_row_pitch = description.buffer ? sizeof pixels : 0;
    cl_mem image = create(0, description, NULL);

    SUCCEEDS(
        clEnqueueWriteImage(cl.queue, image, CL_FALSE, zeros, region, 0, 0, pixels, 0, NULL, NULL));
    SUCCEEDS(clEnqueueFillImage(cl.queue, image, (cl_uint[4]){777}, last, ones, 0, NULL, NULL));
    SUCCEEDS(clEnqueueCopyImage(cl.queue, image, image, last, zeros, ones, 0, NULL, NULL));
    SUCCEEDS(clEnqueueCopyImageToBuffer(cl.queue, image, buffer, zeros, region, 0, 0, NULL, NULL));
    SUCCEEDS(clFinish(cl.queue));
    for (size_t i = 0; i < count; i++)
        CHECK_EQUAL(back[i], i == 0 || i == count - 1 ? 777 : i);

    REFUSES(CL_MEM_COPY_OVERLAP,
            clEnqueueCopyImage(cl.queue, image, image, last, last, ones, 0, NULL, NULL));
    for (unsigned dimension = 0; dimension < 3; dimension++) {
        region[dimension]++;
        REFUSES(CL_INVALID_VALUE, clEnqueueReadImage(cl.queue, image, CL_TRUE, zeros, region, 0, 0,
                                                     back, 0, NULL, NULL));
        region[dimension]--;
    }
    SUCCEEDS(clReleaseMemObject(image));
    SUCCEEDS(clReleaseMemObject(backing));
    SUCCEEDS(clReleaseMemObject(buffer));
}

static void host_pitches_are_kept(void) {
    cl_uint pixels[3][6][8];
    cl_image_desc description = describe(CL_MEM_OBJECT_IMAGE3D);
    description.image_row_pitch = sizeof pixels[0][0];
    description.image_slice_pitch = sizeof pixels[0];
    cl_mem image = create(CL_MEM_USE_HOST_PTR, description, pixels);
    size_t row_pitch, slice_pitch;
    CHECK(clEnqueueMapImage(cl.queue, image, CL_TRUE, CL_MAP_READ, (size_t[]){3, 2, 1}, ones,
                            &row_pitch, &slice_pitch, 0, NULL, NULL, NULL) == &pixels[1][2][3]);
    CHECK(row_pitch == sizeof pixels[0][0] && slice_pitch == sizeof pixels[0]);
    CHECK_EQUAL(QUERY(size_t, clGetImageInfo, image, CL_IMAGE_DEPTH), 3);
    CHECK_EQUAL(QUERY(size_t, clGetImageInfo, image, CL_IMAGE_ARRAY_SIZE), 0);
    SUCCEEDS(clReleaseMemObject(image));
}

static void bad_images_are_refused(void) {
    cl_uint pixels[PIXEL_COUNT];
    cl_image_desc description = describe(CL_MEM_OBJECT_IMAGE2D);
    REFUSES_TO_CREATE(CL_INVALID_IMAGE_FORMAT_DESCRIPTOR,
                      clCreateImage(cl.context, 0, &(cl_image_format){CL_RGB, CL_FLOAT},
                                    &description, NULL, &last_status));
    REFUSES_TO_CREATE(CL_INVALID_IMAGE_DESCRIPTOR, create(0, describe(CL_MEM_OBJECT_BUFFER), NULL));
    REFUSES_TO_CREATE(CL_INVALID_IMAGE_DESCRIPTOR,
                      create(0, describe(CL_MEM_OBJECT_IMAGE1D_BUFFER), NULL));
    REFUSES_TO_CREATE(CL_INVALID_HOST_PTR, create(0, description, pixels));
    description.image_row_pitch = 16;
    REFUSES_TO_CREATE(CL_INVALID_IMAGE_DESCRIPTOR,
                      create(CL_MEM_COPY_HOST_PTR, description, pixels));
    description.image_height = (size_t)1 << 32;
    REFUSES_TO_CREATE(CL_INVALID_IMAGE_SIZE, create(0, description, NULL));
    REFUSES_TO_CREATE(CL_INVALID_IMAGE_SIZE,
                      clCreateImage3D(cl.context, 0, &format, 2, 2, 1, 0, 0, NULL, &last_status));
    REFUSES_TO_CREATE(CL_INVALID_VALUE,
                      clCreateSampler(cl.context, CL_FALSE, 0, CL_FILTER_LINEAR, &last_status));
}

static void kernels_get_images_and_samplers(void) {
    cl_kernel kernel = build_kernel(
        cl.context,
        "kernel void pick(read_only image2d_t image, sampler_t sampler, global uint *out) {\n"
        "    *out = read_imageui(image, sampler, (int2)(99, 1)).x;\n"
        "}",
        "");
    cl_uint pixels[4][WIDTH] = {[1][WIDTH - 1] = 42}, out = 0;
    cl_image_desc description = describe(CL_MEM_OBJECT_IMAGE2D);
    cl_mem image = create(CL_MEM_COPY_HOST_PTR, description, pixels);
    cl_mem unreadable = create(CL_MEM_WRITE_ONLY, description, NULL);
    cl_mem buffer = make_buffer(cl.context, sizeof out, &out);
    cl_sampler sampler =
        clCreateSampler(cl.context, CL_FALSE, CL_ADDRESS_CLAMP_TO_EDGE, CL_FILTER_NEAREST, NULL);
    REFUSES(CL_INVALID_ARG_VALUE, clSetKernelArg(kernel, 0, sizeof(cl_mem), &unreadable));
    REFUSES(CL_INVALID_MEM_OBJECT, clSetKernelArg(kernel, 0, sizeof(cl_mem), &buffer));
    REFUSES(CL_INVALID_SAMPLER, clSetKernelArg(kernel, 1, sizeof(cl_mem), &image));
    set_buffer(kernel, 0, image);
    SUCCEEDS(clSetKernelArg(kernel, 1, sizeof sampler, &sampler));
    set_buffer(kernel, 2, buffer);
    complete(launch_groups(cl.queue, kernel, 1));
    CHECK_EQUAL(out, 42);
    SUCCEEDS(clReleaseSampler(sampler));
    SUCCEEDS(clReleaseMemObject(buffer));
    SUCCEEDS(clReleaseMemObject(unreadable));
    SUCCEEDS(clReleaseMemObject(image));
    SUCCEEDS(clReleaseKernel(kernel));
}

int main(void) {
    cl = open_fixture(0);
    pixels_go_where_they_should(CL_MEM_OBJECT_IMAGE1D, 1, 1);
    pixels_go_where_they_should(CL_MEM_OBJECT_IMAGE1D_BUFFER, 1, 1);
    pixels_go_where_they_should(CL_MEM_OBJECT_IMAGE1D_ARRAY, 3, 1);
    pixels_go_where_they_should(CL_MEM_OBJECT_IMAGE2D, 4, 1);
    pixels_go_where_they_should(CL_MEM_OBJECT_IMAGE2D_ARRAY, 4, 3);
    pixels_go_where_they_should(CL_MEM_OBJECT_IMAGE3D, 4, 3);
    host_pitches_are_kept();
    bad_images_are_refused();
    kernels_get_images_and_samplers();
    close_fixture(&cl);
    return 0;
}
