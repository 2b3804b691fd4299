/* Placed launches on the live devices: one with 16 KB on the array, and one with no such memory. */
#include "tests/support/fixture.h"

enum { ONCE, TABLE, SUMS, OUT, TURNS, BUFFER_COUNT = TURNS };
enum { ITEMS = 256, LENGTH = 8192 };

typedef cl_spread_properties_manycl property;

static const char source[] = "kernel void k(global int *once, global int *table, global int *sums, "
                             "global int *out, int turns) {\n"
                             "    int i = get_global_id(0);\n"
                             "    for (int k = 0; k < turns; k++)\n"
                             "        sums[i] += table[k];\n"
                             "    out[i] = once[i] + sums[i];\n"
                             "}";

static struct fixture cl;
static cl_kernel kernel;
static cl_int values[BUFFER_COUNT][LENGTH];
static cl_mem buffers[BUFFER_COUNT];

static void open_on(cl_uint device) {
    cl_device_id devices[2];
    SUCCEEDS(clGetDeviceIDs(first_platform(), CL_DEVICE_TYPE_ALL, 2, devices, NULL));
    cl = open_fixture_on(devices[device]);
    kernel = build_kernel(cl.context, source, "");
    for (cl_uint i = 0; i < BUFFER_COUNT; i++)
        set_buffer(kernel, i, buffers[i] = make_buffer(cl.context, sizeof values[i], values[i]));
}

static void close_all(void) {
    for (cl_uint i = 0; i < BUFFER_COUNT; i++)
        SUCCEEDS(clReleaseMemObject(buffers[i]));
    SUCCEEDS(clReleaseKernel(kernel));
    close_fixture(&cl);
}

static cl_int enqueue(cl_int turns, const property *properties, cl_event *event) {
    for (cl_int i = 0; i < LENGTH; i++) {
        values[ONCE][i] = i;
        values[TABLE][i] = 2;
        values[SUMS][i] = values[OUT][i] = 0;
    }
    set_int(kernel, TURNS, turns);
    return clEnqueuePlacedKernelMANYCL(cl.queue, kernel, 1, NULL, &(size_t){ITEMS}, NULL,
                                       properties, 0, NULL, event);
}

/* Checks the results. The text has each buffer's bytes that are copied in and that come back. */
static const char *run(cl_int turns, const property *properties) {
    static char text[128];
    cl_event event;
    SUCCEEDS(enqueue(turns, properties, &event));
    size_t length = 0, size;
    for (cl_uint i = 0, placement; i < BUFFER_COUNT; i++) {
        SUCCEEDS(clGetEventPlacementMANYCL(event, i, &placement, &size));
        CHECK_EQUAL(size == 0, placement == CL_PLACEMENT_IN_PLACE_MANYCL);
        length += (size_t)snprintf(text + length, sizeof text - length, "[%zu %zu]", size,
                                   placement == CL_PLACEMENT_COPIED_AND_BACK_MANYCL ? size : 0);
    }
    CHECK_EQUAL(QUERY(cl_command_type, clGetEventInfo, event, CL_EVENT_COMMAND_TYPE),
                CL_COMMAND_PLACED_KERNEL_MANYCL);
    complete(event);
    for (cl_int i = 0; i < LENGTH; i++)
        CHECK_EQUAL(values[OUT][i], i < ITEMS ? i + 2 * turns : 0);
    return text;
}

static void choices(void) {
    const property always[] = {CL_PLACE_ALL_MANYCL, CL_PLACEMENT_COPIED_MANYCL, 0};
    const property never[] = {CL_PLACE_ALL_MANYCL, CL_PLACEMENT_IN_PLACE_MANYCL, 0};
    const property swapped[] = {CL_PLACE_ARG_COPIED_MANYCL, ONCE, CL_PLACE_ARG_IN_PLACE_MANYCL,
                                TABLE, 0};
    const property only_out[] = {CL_PLACE_ARG_COPIED_MANYCL, OUT, never[0], never[1], 0};
    open_on(0);
    CHECK_CONTAINS(run(100, NULL), "[0 0][400 0][1024 1024][0 0]");
    CHECK_CONTAINS(run(0, NULL), "[0 0][0 0][0 0][0 0]");
    CHECK_CONTAINS(run(100, always), "[1024 0][400 0][1024 1024][1024 1024]");
    CHECK_CONTAINS(run(100, never), "[0 0][0 0][0 0][0 0]");
    CHECK_CONTAINS(run(100, swapped), "[1024 0][0 0][1024 1024][0 0]");
    CHECK_CONTAINS(run(100, only_out), "[0 0][0 0][0 0][1024 1024]");
    /* What finds no room stays in place, and the programmer's choice takes its room first. */
    CHECK_CONTAINS(run(LENGTH, NULL), "[0 0][0 0][1024 1024][0 0]");
    CHECK_CONTAINS(run(3900, (property[]){CL_PLACE_ARG_COPIED_MANYCL, OUT, 0}),
                   "[0 0][0 0][1024 1024][1024 1024]");
    close_all();

    open_on(1);
    CHECK_CONTAINS(run(100, NULL), "[0 0][0 0][0 0][0 0]");
    CHECK_CONTAINS(run(LENGTH, always), "[0 0][0 0][0 0][0 0]");
    close_all();
}

static cl_uint placement_of(cl_event event, cl_uint index) {
    cl_uint placement;
    SUCCEEDS(clGetEventPlacementMANYCL(event, index, &placement, NULL));
    return placement;
}

static void images(void) {
    open_on(0);
    cl_kernel blur =
        build_kernel(cl.context,
                     "kernel void blur(read_only image2d_t once, read_only image2d_t often, "
                     "write_only image2d_t out) {\n"
                     "    const sampler_t edge = CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;\n"
                     "    int2 at = (int2)(get_global_id(0), get_global_id(1));\n"
                     "    float4 sum = read_imagef(once, edge, at);\n"
                     "    for (int i = -1; i <= 1; i++)\n"
                     "        sum += read_imagef(often, edge, at + i);\n"
                     "    write_imagef(out, at, sum);\n"
                     "}",
                     "");
    cl_mem pictures[3];
    for (cl_uint i = 0; i < COUNT_OF(pictures); i++) {
        pictures[i] =
            clCreateImage2D(cl.context, CL_MEM_USE_HOST_PTR,
                            &(cl_image_format){CL_RGBA, CL_UNORM_INT8}, 16, 16, 0, values[i], NULL);
        set_buffer(blur, i, pictures[i]);
    }
    cl_event event;
    SUCCEEDS(clEnqueuePlacedKernelMANYCL(cl.queue, blur, 2, NULL, (size_t[]){16, 16}, NULL, NULL, 0,
                                         NULL, &event));
    CHECK_EQUAL(placement_of(event, 0), CL_PLACEMENT_IN_PLACE_MANYCL);
    CHECK_EQUAL(placement_of(event, 1), CL_PLACEMENT_COPIED_MANYCL);
    CHECK_EQUAL(placement_of(event, 2), CL_PLACEMENT_IN_PLACE_MANYCL);
    complete(event);
    for (cl_uint i = 0; i < COUNT_OF(pictures); i++)
        SUCCEEDS(clReleaseMemObject(pictures[i]));
    SUCCEEDS(clReleaseKernel(blur));
    close_all();
}

#define REFUSES_PROPERTIES(code, ...)                                                              \
    REFUSES(code, enqueue(LENGTH, (property[]){__VA_ARGS__, 0}, &event))

static void refusals(void) {
    open_on(0);
    run(1, NULL); /* compiles the kernel, which the log would tell of */
    cl_event event = NULL;
    REFUSES_PROPERTIES(CL_INVALID_PROPERTY, CL_SPLIT_RULE_MANYCL, CL_SPLIT_BY_COST_MANYCL);
    REFUSES_PROPERTIES(CL_INVALID_PROPERTY, CL_PLACE_ARG_COPIED_MANYCL, OUT,
                       CL_PLACE_ARG_IN_PLACE_MANYCL, OUT);
    REFUSES_PROPERTIES(CL_INVALID_ARG_INDEX, CL_PLACE_ARG_COPIED_MANYCL, TURNS);
    REFUSES_PROPERTIES(CL_INVALID_ARG_INDEX, CL_PLACE_ARG_COPIED_MANYCL, TURNS + 1);
    REFUSES_PROPERTIES(CL_INVALID_ARG_INDEX, CL_PLACE_ARG_IN_PLACE_MANYCL, -1);
    REFUSES_PROPERTIES(CL_INVALID_VALUE, CL_PLACE_ALL_MANYCL, CL_PLACEMENT_COPIED_AND_BACK_MANYCL);
    REFUSES_PROPERTIES(CL_MEM_OBJECT_ALLOCATION_FAILURE, CL_PLACE_ARG_COPIED_MANYCL, TABLE);
    REFUSES(CL_INVALID_KERNEL, clEnqueuePlacedKernelMANYCL(cl.queue, NULL, 1, NULL, &(size_t){1},
                                                           NULL, NULL, 0, NULL, &event));
    SUCCEEDS(clFinish(cl.queue));
    CHECK(!event && values[OUT][0] == 0);

    cl_uint placement;
    SUCCEEDS(enqueue(1, NULL, &event));
    REFUSES(CL_INVALID_ARG_INDEX, clGetEventPlacementMANYCL(event, TURNS, &placement, NULL));
    REFUSES(CL_INVALID_ARG_INDEX, clGetEventPlacementMANYCL(event, TURNS + 1, &placement, NULL));
    REFUSES(CL_INVALID_VALUE, clGetEventPlacementMANYCL(event, OUT, NULL, NULL));
    complete(event);
    event = launch_groups(cl.queue, kernel, 1);
    REFUSES(CL_INVALID_EVENT, clGetEventPlacementMANYCL(event, OUT, &placement, NULL));
    complete(event);
    close_all();
}

int main(int argc, char **argv) {
    static const struct named_case cases[] = {
        {"choices", choices}, {"images", images}, {"refusals", refusals}};
    return run_named_case(argc, argv, cases, COUNT_OF(cases));
}
