/* The faults that take more than one launch on plain buffers: memory flags, sub-buffers, images,
 * and races between commands. */
#include "tests/support/fixture.h"

#include <fnmatch.h>
#include <sys/mman.h>
#include <unistd.h>

static struct fixture fixture;
static cl_command_queue second_queue;
static int log_file;

static const char writer_source[] = "kernel void writer(global int *out, int at) {\n"
                                    "    out[at] = 1;\n"
                                    "}";
static const char reader_source[] =
    "kernel void reader(global int *in, int at, global int *out) {\n"
    "    *out = in[at];\n"
    "}";

/* Repeats are folded for as long as a program lives, and an equal source may give the same one. */
static cl_kernel fresh_kernel(const char *source, cl_mem first) {
    static unsigned count;
    char options[32];
    snprintf(options, sizeof options, "-DFRESH=%u", count++);
    cl_kernel kernel = build_kernel(fixture.context, source, options);
    set_buffer(kernel, 0, first);
    return kernel;
}

static cl_mem new_buffer(cl_mem_flags flags) {
    static const cl_int zeros[64];
    cl_mem buffer = clCreateBuffer(fixture.context, flags | CL_MEM_COPY_HOST_PTR, sizeof zeros,
                                   (void *)zeros, NULL);
    CHECK(buffer != NULL);
    return buffer;
}

static cl_event launch_once(cl_command_queue queue, cl_kernel kernel, cl_event after) {
    cl_event done;
    SUCCEEDS(clEnqueueTask(queue, kernel, after != NULL, after ? &after : NULL, &done));
    SUCCEEDS(clReleaseKernel(kernel));
    return done;
}

static cl_event write_at(cl_command_queue queue, cl_mem buffer, cl_int at, cl_event after) {
    cl_kernel kernel = fresh_kernel(writer_source, buffer);
    set_int(kernel, 1, at);
    return launch_once(queue, kernel, after);
}

static cl_event read_at(cl_command_queue queue, cl_mem buffer, cl_int at, cl_event after) {
    cl_kernel kernel = fresh_kernel(reader_source, buffer);
    cl_mem out = new_buffer(CL_MEM_WRITE_ONLY);
    set_int(kernel, 1, at);
    set_buffer(kernel, 2, out);
    cl_event done = launch_once(queue, kernel, after);
    SUCCEEDS(clReleaseMemObject(out));
    return done;
}

static cl_int value_at(cl_mem buffer, size_t at) {
    cl_int value;
    SUCCEEDS(clEnqueueReadBuffer(fixture.queue, buffer, CL_TRUE, at * sizeof value, sizeof value,
                                 &value, 0, NULL, NULL));
    return value;
}

/* Waits for one or two events. With a pattern, the new reports must fit it and one event fail. */
static void expect(const char *pattern, cl_event first, cl_event second) {
    cl_event events[] = {first, second};
    unsigned failure_count = 0;
    for (size_t i = 0; i < COUNT_OF(events) && events[i]; i++) {
        clWaitForEvents(1, &events[i]);
        failure_count += status_of(events[i]) == CL_OUT_OF_RESOURCES;
        SUCCEEDS(clReleaseEvent(events[i]));
    }
    char reports[2000] = "";
    CHECK(pread(log_file, reports, sizeof reports - 1, 0) >= 0 && ftruncate(log_file, 0) == 0);
    if (fnmatch(pattern ? pattern : "", reports, 0) != 0)
        CHECK_CONTAINS(reports, pattern ? pattern : "no report");
    CHECK_EQUAL(failure_count, pattern != NULL);
}

static void test_flags(void) {
    cl_mem read_only = new_buffer(CL_MEM_READ_ONLY), write_only = new_buffer(CL_MEM_WRITE_ONLY);
    expect("manycl: *:2: kernel writer: write to a read-only buffer: write of 4 bytes at offset 12 "
           "of global argument 'out' (256 bytes) by work-item 0 in work-group 0 on PE *",
           write_at(fixture.queue, read_only, 3, NULL), NULL);
    CHECK_EQUAL(value_at(read_only, 3), 0);
    expect("*read of a write-only buffer*", read_at(fixture.queue, write_only, 0, NULL), NULL);
    SUCCEEDS(clReleaseMemObject(read_only));
    SUCCEEDS(clReleaseMemObject(write_only));
}

static void test_folding(cl_mem buffer) {
    cl_kernel kernel = fresh_kernel(writer_source, buffer);
    set_int(kernel, 1, 64);
    expect("*out-of-bounds*", launch_groups(fixture.queue, kernel, 1), NULL);
    cl_event again = launch_once(fixture.queue, kernel, NULL);
    expect("", again, NULL);
}

static void test_sub_buffers(cl_mem buffer) {
    cl_mem low = make_sub_buffer(buffer, 0, 0, 128), high = make_sub_buffer(buffer, 0, 128, 128);
    expect("*out-of-bounds access: write of 4 bytes at offset 128 * (128 bytes)*",
           write_at(fixture.queue, low, 32, NULL), NULL);
    CHECK_EQUAL(value_at(buffer, 32), 0);
    cl_event first = write_at(fixture.queue, low, 0, NULL);
    expect(NULL, first, write_at(second_queue, high, 0, NULL));
    first = write_at(fixture.queue, high, 1, NULL);
    expect("*data race*concurrent kernel*", first, read_at(second_queue, buffer, 33, NULL));

    /* One launch that has the same bytes under two names. */
    cl_kernel kernel = fresh_kernel("kernel void k(global int *whole, global int *high) {\n"
                                    "    if (get_global_id(0) == 0) whole[34] = 1;\n"
                                    "    else high[2] = 2;\n"
                                    "}",
                                    buffer);
    set_buffer(kernel, 1, high);
    SUCCEEDS(clEnqueueNDRangeKernel(fixture.queue, kernel, 1, NULL, &(size_t){2}, &(size_t){2}, 0,
                                    NULL, &first));
    expect("*:3: kernel k: data race: write of 4 bytes at offset 8 of global argument 'high'*",
           first, NULL);
    SUCCEEDS(clReleaseKernel(kernel));
    SUCCEEDS(clReleaseMemObject(low));
    SUCCEEDS(clReleaseMemObject(high));
}

static void CL_CALLBACK count_call(cl_event event, cl_int status, void *count) {
    (void)event, (void)status;
    ++*(atomic_int *)count;
}

/* Which command runs first is forced here, in a way that gives them no order in the graph. */
static void test_unordered(cl_mem buffer) {
    cl_event gate = make_user_event(fixture.context);
    cl_event read = read_at(second_queue, buffer, 5, gate);
    cl_event write = write_at(fixture.queue, buffer, 5, NULL);
    cl_uint pe_count;
    while (clGetEventPEsMANYCL(write, 0, NULL, &pe_count) != CL_SUCCESS)
        continue;
    SUCCEEDS(clSetUserEventStatus(gate, CL_COMPLETE));
    expect("manycl: *:2: kernel reader: data race: read of 4 bytes at offset 20 of global argument "
           "'in' (256 bytes) by work-item 0 *; it races with the write at *:2 of concurrent kernel "
           "writer by work-item 0 in work-group 0 on PE *",
           write, read);
    SUCCEEDS(clReleaseEvent(gate));

    write = write_at(fixture.unordered, buffer, 5, NULL);
    expect("*data race*", write, write_at(fixture.unordered, buffer, 5, NULL));
    write = write_at(fixture.unordered, buffer, 5, NULL);
    expect(NULL, write, write_at(fixture.unordered, buffer, 6, NULL));
    read = read_at(fixture.unordered, buffer, 5, NULL);
    expect(NULL, read, read_at(fixture.unordered, buffer, 5, NULL));
}

static void test_ordered_by_graph(cl_mem buffer) {
    cl_event write = write_at(fixture.queue, buffer, 0, NULL), marker;
    expect(NULL, write, read_at(fixture.queue, buffer, 0, NULL));
    write = write_at(fixture.queue, buffer, 0, NULL);
    expect(NULL, write, read_at(second_queue, buffer, 0, write));

    write = write_at(fixture.unordered, buffer, 0, NULL);
    SUCCEEDS(clEnqueueBarrierWithWaitList(fixture.unordered, 0, NULL, NULL));
    expect(NULL, write, read_at(fixture.unordered, buffer, 0, NULL));

    write = write_at(fixture.unordered, buffer, 0, NULL);
    SUCCEEDS(clEnqueueMarkerWithWaitList(fixture.unordered, 0, NULL, &marker));
    expect(NULL, write, read_at(second_queue, buffer, 0, marker));
    SUCCEEDS(clReleaseEvent(marker));
}

/* An unfinished command keeps the checker from forgetting, so that only the order can excuse. */
static void test_ordered_by_host(cl_mem buffer) {
    cl_event gate = make_user_event(fixture.context);
    cl_event gated = read_at(fixture.unordered, buffer, 0, gate);
    cl_event write = write_at(fixture.queue, buffer, 1, NULL);
    SUCCEEDS(clFinish(fixture.queue));
    expect(NULL, write, read_at(second_queue, buffer, 1, NULL));

    write = write_at(fixture.queue, buffer, 1, NULL);
    while (status_of(write) > CL_COMPLETE)
        continue;
    expect(NULL, write, read_at(second_queue, buffer, 1, NULL));

    static atomic_int call_count;
    write = write_at(fixture.queue, buffer, 1, NULL);
    SUCCEEDS(clSetEventCallback(write, CL_COMPLETE, count_call, &call_count));
    await_count(&call_count, 1);
    expect(NULL, write, read_at(second_queue, buffer, 1, NULL));

    write = write_at(fixture.queue, buffer, 0, NULL);
    SUCCEEDS(clWaitForEvents(1, &write));
    SUCCEEDS(clSetUserEventStatus(gate, CL_COMPLETE));
    expect(NULL, write, gated);
    SUCCEEDS(clReleaseEvent(gate));
}

/* More commands than the checker tells apart lie between the two. */
static void test_long_chain(cl_mem buffer) {
    cl_event write = write_at(second_queue, buffer, 0, NULL);
    SUCCEEDS(clEnqueueBarrierWithWaitList(fixture.queue, 1, &write, NULL));
    cl_kernel kernel = fresh_kernel(writer_source, buffer);
    set_int(kernel, 1, 0);
    for (unsigned i = 0; i < 600; i++)
        SUCCEEDS(clEnqueueTask(fixture.queue, kernel, 0, NULL, NULL));
    expect(NULL, launch_once(fixture.queue, kernel, NULL), write);
}

static void test_transfers(cl_mem buffer) {
    static cl_int values[4];
    cl_event copy;
    SUCCEEDS(clEnqueueWriteBuffer(second_queue, buffer, CL_FALSE, 16, sizeof values, values, 0,
                                  NULL, &copy));
    expect("*kernel reader: data race: read of 4 bytes at offset 28 *; it races with the write of "
           "a concurrent transfer [[]race]\n",
           copy, read_at(fixture.queue, buffer, 7, NULL));
    cl_event write = write_at(fixture.queue, buffer, 8, NULL);
    SUCCEEDS(clEnqueueReadBuffer(second_queue, buffer, CL_FALSE, 16, sizeof values, values, 0, NULL,
                                 &copy));
    expect(NULL, write, copy);
}

static cl_event run_on_image(cl_command_queue queue, cl_mem image, const char *access,
                             const char *statement, size_t item_count) {
    char source[400];
    snprintf(source, sizeof source,
             "constant sampler_t clamp = CLK_ADDRESS_CLAMP | CLK_FILTER_LINEAR;\n"
             "kernel void k(%s image2d_t image) { int i = get_global_id(0); %s; }",
             access, statement);
    cl_kernel kernel = fresh_kernel(source, image);
    cl_event done = launch_groups(queue, kernel, item_count);
    SUCCEEDS(clReleaseKernel(kernel));
    return done;
}

static void test_images(void) {
    static const struct {
        const char *access, *statement, *pattern;
    } cases[] = {
        {"write_only", "write_imagef(image, (int2)(i, 1), (float4)0)", NULL},
        {"write_only", "write_imagef(image, (int2)(0, 0), (float4)1)", NULL},
        {"read_only", "read_imagef(image, clamp, (float2)(i + 2, -1))", NULL},
        {"write_only", "write_imagef(image, (int2)(i + 1, 1), (float4)0)",
         "manycl: *:2: kernel k: out-of-bounds access: write of pixel (4,1,0) of image 'image' "
         "(4 x 2 x 1 pixels) by work-item 3 *"},
        {"read_only", "read_imagef(image, (int2)(0, i - 1))",
         "*out-of-bounds access: read of pixel*"},
        {"write_only", "write_imagef(image, (int2)(1, 0), (float4)(i == 0))",
         "*data race: write of 4 bytes at offset 4 of image 'image'*"},
    };
    cl_image_desc shape = {CL_MEM_OBJECT_IMAGE2D, .image_width = 4, .image_height = 2};
    cl_mem image = clCreateImage(fixture.context, CL_MEM_READ_WRITE,
                                 &(cl_image_format){CL_RGBA, CL_UNORM_INT8}, &shape, NULL, NULL);
    CHECK(image != NULL);
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        expect(cases[i].pattern,
               run_on_image(fixture.queue, image, cases[i].access, cases[i].statement, 4), NULL);

    /* The filter takes in the pixel below as well. */
    cl_event write = run_on_image(fixture.queue, image, "write_only",
                                  "write_imagef(image, (int2)(1, 1), (float4)0)", 1);
    expect(
        "*data race*concurrent kernel*", write,
        run_on_image(second_queue, image, "read_only", "read_imagef(image, clamp, (float2)1)", 1));
    SUCCEEDS(clReleaseMemObject(image));
}

static cl_event write_through(cl_command_queue queue, cl_mem pointer, cl_int at) {
    cl_kernel kernel = fresh_kernel("kernel void follow(global ulong *pointer, int at) {\n"
                                    "    ((global int *)*pointer)[at] = 1;\n"
                                    "}",
                                    pointer);
    set_int(kernel, 1, at);
    return launch_once(queue, kernel, NULL);
}

static void test_stored_pointers(void) {
    cl_int *target = clSVMAlloc(fixture.context, 0, sizeof(cl_int[4]), 0);
    cl_mem pointer = make_buffer(fixture.context, sizeof target, &target);
    expect(NULL, write_through(fixture.queue, pointer, 3), NULL);
    expect("*out-of-bounds access: write of 4 bytes at address*",
           write_through(fixture.queue, pointer, 4), NULL);
    cl_event first = write_through(fixture.queue, pointer, 1);
    expect("*data race: write of 4 bytes at offset 4 of the SVM allocation at * (16 bytes)*", first,
           write_through(second_queue, pointer, 1));
    cl_mem view = make_buffer(fixture.context, sizeof(cl_int), target + 2);
    first = write_through(fixture.queue, pointer, 2);
    expect("*data race*", first, read_at(second_queue, view, 0, NULL));
    SUCCEEDS(clReleaseMemObject(view));
    clSVMFree(fixture.context, target);
    expect("*out-of-bounds access*", write_through(fixture.queue, pointer, 0), NULL);
    SUCCEEDS(clReleaseMemObject(pointer));
}

int main(void) {
    char path[32];
    log_file = memfd_create("reports", 0);
    snprintf(path, sizeof path, "/proc/self/fd/%d", log_file);
    setenv("MANYCL_CHECK", "1", true);
    setenv("MANYCL_CHECK_LOG", path, true);
    /* On one PE, commands that race are never at the same bytes at once. */
    fixture = open_fixture(1);
    second_queue = make_queue(fixture.context, fixture.device, 0);
    cl_mem buffer = new_buffer(CL_MEM_READ_WRITE);
    test_flags();
    test_folding(buffer);
    test_sub_buffers(buffer);
    test_unordered(buffer);
    test_ordered_by_graph(buffer);
    test_ordered_by_host(buffer);
    test_long_chain(buffer);
    test_transfers(buffer);
    test_images();
    test_stored_pointers();
    SUCCEEDS(clReleaseMemObject(buffer));
    SUCCEEDS(clReleaseCommandQueue(second_queue));
    close_fixture(&fixture);
    return 0;
}
