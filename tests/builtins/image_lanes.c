/* Code that is specialised on formats and samplers gives the bits of the image functions in C,
 * which a kernel built with -g calls. Each program serves many formats and samplers in turn. */
#include "tests/check.h"
#include "tests/kernels/harness/case.h"
#include "tests/kernels/harness/device.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* The rows of work-items stick out of the image on every side. */
enum { WIDTH = 300, HEIGHT = 3, DEPTH = 2, COLUMNS = 320, ROWS = 5, READS = 6 };
enum { IMAGE_BYTES = WIDTH * HEIGHT * DEPTH * 16, RESULT_WORDS = COLUMNS * ROWS * READS * 4 };

static const char source[] =
    "#pragma OPENCL EXTENSION cl_khr_3d_image_writes : enable\n"
    "#define PLACE int x = get_global_id(0), y = get_global_id(1), i = y * 320 + x;"
    "              int4 at = {x - 3, y - 1, y - 2, 0};\n"
    "__attribute__((noinline)) float4 read_apart(read_only IMAGE image, sampler_t s, float4 at) {\n"
    "    const sampler_t fixed = CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST;\n"
    "    return at.w < 0 ? read_imagef(image, s, at.AXES) : read_imagef(image, fixed, at.AXES);\n"
    "}\n"
    "kernel void read(global float4 *r, read_only IMAGE image, sampler_t s) {\n"
    "    PLACE\n"
    "    float4 anywhere = r[6 * i];\n"
    "    r[6 * i] = read_imagef(image, s, at.AXES);\n"
    "    r[6 * i + 1] = read_imagef(image, s, (convert_float4(at) + 0.5f).AXES);\n"
    "    r[6 * i + 2] = read_imagef(image, s, anywhere.AXES);\n"
    "    r[6 * i + 3] = read_imagef(image, s, clamp(at * (int4)(-1, 1, 1, 1) + 290, 2, "
    "280).AXES);\n"
    "    r[6 * i + 4] = read_imagef(image, s, ((float4)(x, y, y, 0) + 0.5f - 2).AXES);\n"
    "    r[6 * i + 5] = read_apart(image, s, anywhere);\n"
    "}\n"
    "kernel void write(global float4 *r, write_only IMAGE image) {\n"
    "    PLACE\n"
    "    if (y == 1 || y == 3) write_imagef(image, at.AXES, r[i]);\n"
    "}\n";

static const struct shape {
    cl_mem_object_type type;
    const char *options;
    size_t region[3];
} shapes[] = {
    {CL_MEM_OBJECT_IMAGE2D, "-DIMAGE=image2d_t -DAXES=xy", {WIDTH, HEIGHT, 1}},
    {CL_MEM_OBJECT_IMAGE3D,
     "-DIMAGE=image3d_t -DAXES=xyzw -cl-denorms-are-zero",
     {WIDTH, HEIGHT, DEPTH}},
    {CL_MEM_OBJECT_IMAGE1D_ARRAY, "-DIMAGE=image1d_array_t -DAXES=xz", {WIDTH, DEPTH, 1}},
};

static uint32_t pixels[IMAGE_BYTES / 4];
static float inputs[RESULT_WORDS];

static void make_inputs(void) {
    static const float special[] = {NAN,     INFINITY, -INFINITY, 1e30F, -0.0F,
                                    -1e-40F, 1,        65520,     3e-6F};
    uint32_t state = 1;
    for (size_t i = 0; i < RESULT_WORDS; i++) {
        state = state * 1664525 + 1013904223;
        uint32_t bits = state ^ state >> 15;
        pixels[i % COUNT_OF(pixels)] = bits;
        inputs[i] = (float)(bits >> 8) * 0x1p-22F - 2;
        if (bits % 8 == 0)
            inputs[i] = special[bits / 8 % COUNT_OF(special)];
        else if (bits % 8 == 1)
            memcpy(&inputs[i], &state, sizeof state);
        else if (bits % 8 == 2)
            inputs[i] *= WIDTH;
    }
}

/* Reads if there is a sampler, and otherwise writes. */
static void run(cl_program program, const struct shape *shape, cl_image_format format,
                cl_sampler sampler, float results[RESULT_WORDS]) {
    const struct device *device = device_get();
    cl_image_desc description = {shape->type, WIDTH, HEIGHT, DEPTH, .image_array_size = DEPTH};
    cl_mem image =
        clCreateImage(device->context, CL_MEM_COPY_HOST_PTR, &format, &description, pixels, NULL);
    cl_mem buffer = device_buffer(inputs, sizeof inputs);
    cl_kernel kernel = device_kernel(program, sampler ? "read" : "write");
    CHECK(!clSetKernelArg(kernel, 0, sizeof(cl_mem), &buffer));
    CHECK(!clSetKernelArg(kernel, 1, sizeof(cl_mem), &image));
    CHECK(!sampler || !clSetKernelArg(kernel, 2, sizeof(cl_sampler), &sampler));
    CHECK(!clEnqueueNDRangeKernel(device->queue, kernel, 2, NULL, (size_t[]){COLUMNS, ROWS}, NULL,
                                  0, NULL, NULL));
    device_read_and_release(buffer, results, sizeof inputs);
    CHECK(sampler || !clEnqueueReadImage(device->queue, image, CL_TRUE, (size_t[3]){0},
                                         shape->region, 0, 0, results, 0, NULL, NULL));
    clReleaseKernel(kernel);
    clReleaseMemObject(image);
}

/* Filtering may give any NaN. */
static void compare(const cl_program programs[2], const struct shape *shape, cl_image_format format,
                    cl_sampler sampler, bool filters) {
    static union {
        float real[RESULT_WORDS];
        uint32_t bits[RESULT_WORDS];
    } got, expected;
    run(programs[0], shape, format, sampler, got.real);
    run(programs[1], shape, format, sampler, expected.real);
    for (size_t i = 0; i < RESULT_WORDS; i++) {
        if (got.bits[i] == expected.bits[i] ||
            (filters && isnan(got.real[i]) && isnan(expected.real[i])))
            continue;
        fprintf(stderr, "%s, format (0x%x, 0x%x), word %zu\n", shape->options,
                format.image_channel_order, format.image_channel_data_type, i);
        CHECK_EQUAL(got.bits[i], expected.bits[i]);
    }
}

static void test_samplers(const cl_program programs[2], const struct shape *shape) {
    static const cl_image_format formats[] = {
        {CL_RGBA, CL_UNORM_INT8}, {CL_R, CL_FLOAT}, {CL_RGBA, CL_FLOAT}};
    for (unsigned i = 0; i < 20; i++) {
        bool filters = i / 5 % 2;
        cl_sampler sampler = clCreateSampler(device_get()->context, i / 10, CL_ADDRESS_NONE + i % 5,
                                             filters ? CL_FILTER_LINEAR : CL_FILTER_NEAREST, NULL);
        CHECK(sampler);
        compare(programs, shape, formats[i % COUNT_OF(formats)], sampler, filters);
        clReleaseSampler(sampler);
    }
    compare(programs, shape, formats[0], NULL, false);
}

/* The functions for floats and for integers differ only in their types, so one serves for all. */
static void test_formats(const cl_program programs[2], const struct shape *shape) {
    cl_context context = device_get()->context;
    cl_image_format formats[128];
    cl_uint count = 0;
    CHECK(!clGetSupportedImageFormats(context, CL_MEM_READ_WRITE, shape->type, COUNT_OF(formats),
                                      formats, &count));
    CHECK(count > 0 && count <= COUNT_OF(formats));
    cl_sampler sampler = clCreateSampler(context, false, CL_ADDRESS_CLAMP, CL_FILTER_NEAREST, NULL);
    for (cl_uint i = 0; i < count; i++) {
        compare(programs, shape, formats[i], sampler, false);
        compare(programs, shape, formats[i], NULL, false);
    }
    clReleaseSampler(sampler);
}

/* Equal bits do not show that the calls were replaced. */
static void test_neighbours_are_contiguous(void) {
    struct kernel_case *shift =
        case_parse("/*!\n[test]\nkernel_name: k\nglobal_size: 256\narg_out: 0 buffer int[1] any\n"
                   "expect_ir: 0 times host_call\n"
                   "expect_report: 0 times private\n"
                   "expect_report: global load, contiguous ... global store, contiguous\n!*/\n"
                   "kernel void k(global int *r, read_only image2d_t in, sampler_t s,\n"
                   "              write_only image2d_t out) {\n"
                   "    int x = get_global_id(0), y = get_global_id(1);\n"
                   "    float4 color = read_imagef(in, s, (float2)(x, y) + 0.5f - 1);\n"
                   "    write_imagef(out, (int2)(x, y), color);\n"
                   "}\n");
    CHECK(case_meets_expectations(shift));
    case_destroy(shift);
}

/* Each work-item reads back what it has written, and then what its neighbour has. */
static void test_reading_and_writing(const char *options) {
    static const char text[] =
        "kernel void k(read_write image2d_t image) {\n"
        "    int2 at = (int2)(get_global_id(0), get_global_id(1));\n"
        "    for (int i = 0; i < 3; i++) {\n"
        "        write_imageui(image, at, read_imageui(image, at) + 1);\n"
        "        atomic_work_item_fence(CLK_IMAGE_MEM_FENCE, memory_order_acq_rel,\n"
        "                               memory_scope_work_item);\n"
        "    }\n"
        "    work_group_barrier(CLK_IMAGE_MEM_FENCE);\n"
        "    uint4 neighbour = read_imageui(image, at ^ (int2)(1, 0));\n"
        "    work_group_barrier(CLK_IMAGE_MEM_FENCE);\n"
        "    write_imageui(image, at, neighbour);\n"
        "}\n";
    static uint32_t results[WIDTH * HEIGHT];
    const struct device *device = device_get();
    cl_image_desc description = {CL_MEM_OBJECT_IMAGE2D, WIDTH, .image_height = HEIGHT};
    cl_mem image =
        clCreateImage(device->context, CL_MEM_COPY_HOST_PTR,
                      &(cl_image_format){CL_R, CL_UNSIGNED_INT32}, &description, pixels, NULL);
    cl_program program = device_build(text, options);
    cl_kernel kernel = device_kernel(program, "k");
    CHECK(!clSetKernelArg(kernel, 0, sizeof(cl_mem), &image));
    CHECK(!clEnqueueNDRangeKernel(device->queue, kernel, 2, NULL, shapes->region, (size_t[]){60, 1},
                                  0, NULL, NULL));
    CHECK(!clEnqueueReadImage(device->queue, image, CL_TRUE, (size_t[3]){0}, shapes->region, 0, 0,
                              results, 0, NULL, NULL));
    for (size_t i = 0; i < COUNT_OF(results); i++)
        CHECK_EQUAL(results[i], (uint32_t)(pixels[i ^ 1] + 3));
    clReleaseKernel(kernel);
    clReleaseProgram(program);
    clReleaseMemObject(image);
}

int main(void) {
    make_inputs();
    for (const struct shape *shape = shapes; shape < shapes + COUNT_OF(shapes); shape++) {
        char debugged[64];
        snprintf(debugged, sizeof debugged, "%s -g", shape->options);
        cl_program programs[] = {device_build(source, shape->options),
                                 device_build(source, debugged)};
        test_samplers(programs, shape);
        if (shape == shapes)
            test_formats(programs, shape);
        clReleaseProgram(programs[0]);
        clReleaseProgram(programs[1]);
    }
    test_neighbours_are_contiguous();
    test_reading_and_writing("-cl-std=CL3.0");
    test_reading_and_writing("-cl-std=CL3.0 -g");
    return 0;
}
