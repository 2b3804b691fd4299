/* Images in kernels: addressing, filtering, layers, writes and queries. */
#include "tests/check.h"
#include "tests/kernels/harness/device.h"

/* Every image is 4 by 3 by 2 where it has those dimensions, and a pixel holds 100z + 10y + x + 1.
 */
enum { WIDTH = 4, HEIGHT = 3, DEPTH = 2, PIXELS = WIDTH * HEIGHT * DEPTH };

static const struct shape {
    const char *name;
    cl_mem_object_type type;
    unsigned height, depth;
} line = {"image1d_t", CL_MEM_OBJECT_IMAGE1D, 1, 1},
  lines = {"image1d_array_t", CL_MEM_OBJECT_IMAGE1D_ARRAY, 1, DEPTH},
  plane = {"image2d_t", CL_MEM_OBJECT_IMAGE2D, HEIGHT, 1},
  planes = {"image2d_array_t", CL_MEM_OBJECT_IMAGE2D_ARRAY, HEIGHT, DEPTH},
  volume = {"image3d_t", CL_MEM_OBJECT_IMAGE3D, HEIGHT, DEPTH};

#define NEAREST(mode) "CLK_FILTER_NEAREST | CLK_ADDRESS_" mode
#define LINEAR(mode) "CLK_FILTER_LINEAR | CLK_ADDRESS_" mode
#define NORMALIZED " | CLK_NORMALIZED_COORDS_TRUE"

static const struct read {
    const struct shape *shape;
    const char *sampler, *expression;
    float expected;
} reads[] = {
    {&plane, NEAREST("NONE"), "read_imagef(image, s, (int2)(3, 2)).x", 24},
    {&plane, NEAREST("NONE"), "read_imagef(image, (int2)(1, 1)).x", 12},
    {&plane, NEAREST("NONE"), "read_imagef(image, s, (float2)(1.9f, 0.1f)).x", 2},
    {&plane, NEAREST("CLAMP_TO_EDGE"), "read_imagef(image, s, (int2)(-5, 9)).x", 21},
    {&plane, NEAREST("CLAMP_TO_EDGE"), "read_imagef(image, s, (float2)(1e30f, -1e30f)).x", 4},
    {&plane, NEAREST("CLAMP"), "read_imagef(image, s, (float2)(-0.1f, 1)).x", 0},
    {&plane, NEAREST("CLAMP"), "read_imagef(image, s, (int2)(4, 0)).w", 1},
    {&line, NEAREST("REPEAT") NORMALIZED, "read_imagef(image, s, -0.2f).x", 4},
    {&line, NEAREST("MIRRORED_REPEAT") NORMALIZED, "read_imagef(image, s, 1.3f).x", 3},
    {&line, LINEAR("CLAMP_TO_EDGE"), "read_imagef(image, s, 1.75f).x", 2.25F},
    {&line, LINEAR("CLAMP"), "read_imagef(image, s, 4.0f).x", 2},
    {&line, LINEAR("REPEAT") NORMALIZED, "read_imagef(image, s, 0.0f).x", 2.5F},
    {&line, LINEAR("MIRRORED_REPEAT") NORMALIZED, "read_imagef(image, s, 1.0f).x", 4},
    {&volume, LINEAR("CLAMP"), "read_imagef(image, s, (float4)(1, 2, 0.75f, 0)).x", 41.5F},
    {&planes, LINEAR("CLAMP"), "read_imagef(image, s, (float4)(1, 2, 0.75f, 0)).x", 116.5F},
    {&lines, NEAREST("CLAMP"), "read_imagef(image, s, (int2)(2, 7)).x", 103},
    {&lines, NEAREST("CLAMP") NORMALIZED, "read_imagef(image, s, (float2)(0.5f, 0.5f)).x", 3},
    {&volume, "0", "dot(convert_float4(get_image_dim(image)), (float4)(1, 10, 100, 1000))", 234},
    {&planes, "0", "get_image_array_size(image) * 10 + get_image_dim(image).y", 23},
    {&line, "0", "get_image_channel_order(image) == CLK_R", 1},
    {&line, "0", "get_image_channel_data_type(image) == CLK_FLOAT", 1},
};

static cl_mem create_image(const struct shape *shape, cl_image_format format, void *pixels) {
    cl_image_desc description = {.image_type = shape->type,
                                 .image_width = WIDTH,
                                 .image_height = HEIGHT,
                                 .image_depth = DEPTH,
                                 .image_array_size = DEPTH};
    cl_int status;
    cl_mem image = clCreateImage(device_get()->context, CL_MEM_COPY_HOST_PTR, &format, &description,
                                 pixels, &status);
    CHECK_EQUAL(status, CL_SUCCESS);
    return image;
}

/* The image is the kernel's second argument. */
static void run(cl_kernel kernel, cl_mem image, size_t work_items, void *results, size_t size) {
    CHECK_EQUAL(clSetKernelArg(kernel, 1, sizeof(cl_mem), &image), CL_SUCCESS);
    device_run(kernel, work_items, &(struct host_array){results, size}, 1);
}

static bool check_read(const struct read *read) {
    float pixels[PIXELS], results[40] = {0}, *next = pixels;
    for (unsigned z = 0; z < read->shape->depth; z++)
        for (unsigned y = 0; y < read->shape->height; y++)
            for (unsigned x = 0; x < WIDTH; x++)
                *next++ = (float)(100 * z + 10 * y + x + 1);
    cl_mem image = create_image(read->shape, (cl_image_format){CL_R, CL_FLOAT}, pixels);
    run(device_compile("constant sampler_t s = %s;\n"
                       "kernel void k(global float *r, read_only %s image) {\n"
                       "    r[get_global_id(0)] = %s;\n"
                       "}\n",
                       read->sampler, read->shape->name, read->expression),
        image, COUNT_OF(results), results, sizeof results);
    clReleaseMemObject(image);
    for (size_t i = 0; i < COUNT_OF(results); i++) {
        if (results[i] != read->expected) {
            fprintf(stderr, "%s with %s is %g, not %g\n", read->expression, read->sampler,
                    results[i], read->expected);
            return false;
        }
    }
    return true;
}

/* Only odd work-items write, and those beyond the last pixel must change nothing. */
static void test_write_then_read(const struct shape *shape) {
    static const char place[] =
        "int i = get_global_id(0); int4 at = {i % 4, i / 4 % 3, i / 12, 0};";
    signed char pixels[PIXELS][4] = {0};
    cl_int results[PIXELS][4] = {0};
    cl_mem image = create_image(shape, (cl_image_format){CL_BGRA, CL_SIGNED_INT8}, pixels);
    run(device_compile("#pragma OPENCL EXTENSION cl_khr_3d_image_writes : enable\n"
                       "kernel void k(global int4 *r, write_only %s image) {\n"
                       "    %s\n"
                       "    if (i >= 24) at.x += 4;\n"
                       "    if (i & 1) write_imagei(image, at, (int4)(i, -i, 1000, -1000));\n"
                       "}\n",
                       shape->name, place),
        image, (size_t)2 * PIXELS, results, sizeof results);
    run(device_compile("kernel void k(global int4 *r, read_only %s image) {\n"
                       "    %s r[i] = read_imagei(image, at);\n"
                       "}\n",
                       shape->name, place),
        image, PIXELS, results, sizeof results);
    clReleaseMemObject(image);
    for (int i = 0; i < PIXELS; i++) {
        const cl_int written[] = {i, -i, 127, -128};
        for (size_t j = 0; j < 4; j++)
            CHECK_EQUAL(results[i][j], i % 2 ? written[j] : 0);
    }
}

int main(void) {
    bool passed = true;
    for (size_t i = 0; i < COUNT_OF(reads); i++)
        passed &= check_read(&reads[i]);
    test_write_then_read(&volume);
    test_write_then_read(&planes);
    return !passed;
}
