/* The memory of a device with 32-bit pointers, on whichever driver the environment names. */
#include "tests/support/fixture.h"

enum { ITEMS = 64 };

static void run_items(const struct fixture *cl, cl_kernel kernel) {
    size_t size = ITEMS;
    SUCCEEDS(clEnqueueNDRangeKernel(cl->queue, kernel, 1, NULL, &size, &size, 0, NULL, NULL));
}

static void read_items(const struct fixture *cl, cl_mem buffer, cl_int values[ITEMS]) {
    SUCCEEDS(clEnqueueReadBuffer(cl->queue, buffer, CL_TRUE, 0, ITEMS * sizeof *values, values, 0,
                                 NULL, NULL));
}

/* They go through memory and through integers, so nothing can tell where they point. */
static void pointers_of_every_space_survive_32_bits(const struct fixture *cl) {
    cl_kernel kernel = build_kernel(
        cl->context,
        "constant int odd[2] = {100, 300}, even[2] = {200, 400};"
        "constant int *constant tables[2] = {odd + 1, even};"
        "struct links { global int *g; local int *l; constant int *c; int *p; size_t n; };"
        "kernel void k(global int *out, global volatile uint *words, global int *none) {"
        "    int i = get_local_id(0), own[2] = {1000 * i, 5};"
        "    local int shared[64];"
        "    local struct links all[64];"
        "    shared[i] = i;"
        "    all[i] = (struct links){out + i + 1, &shared[63 - i], tables[i & 1], own, -1};"
        "    words[i] = (size_t)all[i].g;"
        "    barrier(CLK_LOCAL_MEM_FENCE);"
        "    struct links links = all[i];"
        "    global int *g = (global int *)words[i];"
        "    g[links.n] = *links.l + *links.c + *links.p + sizeof links + (g - out - i) + !none;"
        "}",
        "");
    cl_mem out = make_buffer(cl->context, 4 * ITEMS, NULL);
    cl_mem words = make_buffer(cl->context, 4 * ITEMS, NULL);
    set_buffer(kernel, 0, out);
    set_buffer(kernel, 1, words);
    set_buffer(kernel, 2, NULL);
    run_items(cl, kernel);
    cl_int values[ITEMS];
    read_items(cl, out, values);
    for (int i = 0; i < ITEMS; i++)
        CHECK_EQUAL(values[i], 63 - i + (i & 1 ? 200 : 300) + 1000 * i + 20 + 1 + 1);
    size_t too_many = (size_t)1 << 32;
    REFUSES(CL_INVALID_GLOBAL_WORK_SIZE,
            clEnqueueNDRangeKernel(cl->queue, kernel, 1, NULL, &too_many, NULL, 0, NULL, NULL));
    SUCCEEDS(clReleaseMemObject(out));
    SUCCEEDS(clReleaseMemObject(words));
    SUCCEEDS(clReleaseKernel(kernel));
}

static cl_int *map_items(const struct fixture *cl, cl_mem buffer, cl_map_flags flags, size_t first,
                         size_t count) {
    cl_int *items = clEnqueueMapBuffer(cl->queue, buffer, CL_TRUE, flags, 4 * first, 4 * count, 0,
                                       NULL, NULL, &last_status);
    SUCCEEDS(last_status);
    return items;
}

static void the_applications_memory_follows_maps(const struct fixture *cl) {
    cl_kernel kernel =
        build_kernel(cl->context, "kernel void k(global int *p) { p[get_global_id(0)] += 2; }", "");
    cl_int own[ITEMS] = {10, [32] = 20, 30}, values[ITEMS];
    cl_mem buffer = make_buffer(cl->context, sizeof own, own);
    cl_mem half = make_sub_buffer(buffer, 0, 128, 128);
    CHECK(QUERY(void *, clGetMemObjectInfo, half, CL_MEM_HOST_PTR) == own + 32);
    set_buffer(kernel, 0, buffer);
    run_items(cl, kernel);

    cl_int *read = map_items(cl, buffer, CL_MAP_READ, 0, 1);
    cl_int *written = map_items(cl, half, CL_MAP_WRITE, 1, 2);
    CHECK(read == own && written == own + 33);
    CHECK(own[0] == 12 && own[33] == 32 && own[34] == 2);
    own[34] = 40;
    SUCCEEDS(clEnqueueUnmapMemObject(cl->queue, half, written, 0, NULL, NULL));
    run_items(cl, kernel);
    SUCCEEDS(clEnqueueUnmapMemObject(cl->queue, buffer, read, 0, NULL, NULL));
    read_items(cl, buffer, values);
    CHECK(values[0] == 14 && values[32] == 24 && values[33] == 34 && values[34] == 42);
    SUCCEEDS(clReleaseMemObject(half));
    SUCCEEDS(clReleaseMemObject(buffer));
    SUCCEEDS(clReleaseKernel(kernel));
}

/* Far more in all than the window holds. */
static void memory_is_used_again(const struct fixture *cl) {
    for (int round = 0; round < 24; round++) {
        cl_mem buffers[3];
        for (int i = 0; i < 3; i++)
            buffers[i] = make_buffer(cl->context, (size_t)(100 + round + i) << 20, NULL);
        for (int i = 0; i < 3; i++)
            SUCCEEDS(clReleaseMemObject(buffers[(i + round) % 3]));
    }
}

int main(void) {
    struct fixture cl = open_fixture(3);
    pointers_of_every_space_survive_32_bits(&cl);
    the_applications_memory_follows_maps(&cl);
    memory_is_used_again(&cl);
    close_fixture(&cl);
    return 0;
}
