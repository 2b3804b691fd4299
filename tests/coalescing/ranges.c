/* The local size that the platform chooses, and launches whose indices need more than 31 bits. */
#include "tests/support/fixture.h"

#include <sys/mman.h>

enum { SKIPPED = 77, PES = 64, ITEMS = 100 };

/* Runs the kernel on `memory`, which is its first argument. */
static void run_on(const struct fixture *cl, cl_kernel kernel, void *memory, size_t size,
                   cl_uint dimensions, const size_t *offset, const size_t *global_size) {
    cl_mem buffer = make_buffer(cl->context, size, memory);
    set_buffer(kernel, 0, buffer);
    SUCCEEDS(clEnqueueNDRangeKernel(cl->queue, kernel, dimensions, offset, global_size, NULL, 0,
                                    NULL, NULL));
    SUCCEEDS(clFinish(cl->queue));
    SUCCEEDS(clReleaseMemObject(buffer));
}

static void local_size(void) {
    static const char source[] = "kernel void k(global uint *facts) {\n"
                                 "    if (atomic_inc(&facts[3]) == 0)\n"
                                 "        for (int d = 0; d < 3; d++)\n"
                                 "            facts[d] = get_local_size(d);\n"
                                 "}\n";
    static const struct {
        size_t global_size[3], least_group_size;
    } ranges[] = {
        {{1, 1, 1}, 1},        {{63, 1, 1}, 1},     {{65537, 1, 1}, 1}, {{1000, 1, 1}, 4},
        {{1 << 16, 1, 1}, 64}, {{257, 256, 1}, 64}, {{3, 4096, 1}, 32}, {{7, 11, 13}, 7},
    };
    struct fixture cl = open_fixture(PES);
    cl_kernel kernel = build_kernel(cl.context, source, "");
    for (size_t i = 0; i < COUNT_OF(ranges); i++) {
        const size_t *global = ranges[i].global_size;
        cl_uint facts[4] = {0};
        run_on(&cl, kernel, facts, sizeof facts, 3, NULL, global);
        size_t items = global[0] * global[1] * global[2], group = facts[0] * facts[1] * facts[2];
        CHECK_EQUAL(facts[3], items);
        for (size_t d = 0; d < 3; d++)
            CHECK(facts[d] > 0 && global[d] % facts[d] == 0);
        CHECK(group >= ranges[i].least_group_size);
        CHECK(items >= group * smaller_of(items, PES));
    }
    SUCCEEDS(clReleaseKernel(kernel));
    close_fixture(&cl);
}

/* Small offsets come before and after, as one kernel has code for both kinds of launch. */
static void far_offset(void) {
    static const char source[] = "kernel void k(global ulong4 *out) {\n"
                                 "    size_t id = get_global_id(0);\n"
                                 "    out[id - get_global_offset(0)] = (ulong4)(id, (int)id, "
                                 "(uint)id, id / 3 + (id > 1L << 32));\n"
                                 "}\n";
    static const size_t offsets[] = {5, (1UL << 31) - 50, (1UL << 32) - 50, (5UL << 32) + 3, 7};
    struct fixture cl = open_fixture(0);
    cl_kernel kernel = build_kernel(cl.context, source, "");
    for (size_t i = 0; i < COUNT_OF(offsets); i++) {
        cl_ulong4 out[ITEMS] = {0};
        run_on(&cl, kernel, out, sizeof out, 1, &offsets[i], &(size_t){ITEMS});
        for (size_t item = 0, id = offsets[i]; item < ITEMS; item++, id++) {
            CHECK_EQUAL(out[item].s[0], id);
            CHECK_EQUAL(out[item].s[1], (cl_int)id);
            CHECK_EQUAL(out[item].s[2], (cl_uint)id);
            CHECK_EQUAL(out[item].s[3], id / 3 + (id > 1UL << 32));
        }
    }
    SUCCEEDS(clReleaseKernel(kernel));
    close_fixture(&cl);
}

/* Only the pages at its ends are touched. Neighbouring lanes go to opposite ends. */
static void huge_buffer(void) {
    static const char source[] =
        "kernel void k(global uint *words, int count) {\n"
        "    int id = get_global_id(0), size = get_global_size(0);\n"
        "    int far = count - size + id;\n"
        "    words[far] = words[id] + 1000;\n"
        "    words[id & 1 ? far - size : id + size] = words[id & 1 ? id : far];\n"
        "}\n";
    const size_t size = (size_t)2560 << 20, count = size / sizeof(cl_uint);
    if (QUERY(cl_ulong, clGetDeviceInfo, first_device(), CL_DEVICE_MAX_MEM_ALLOC_SIZE) < size)
        exit(SKIPPED);
    cl_uint *words = mmap(NULL, size, PROT_READ | PROT_WRITE,
                          MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (words == MAP_FAILED)
        exit(SKIPPED);
    for (cl_uint id = 0; id < ITEMS; id++)
        words[id] = id;
    struct fixture cl = open_fixture(0);
    cl_kernel kernel = build_kernel(cl.context, source, "");
    set_int(kernel, 1, (cl_int)count);
    run_on(&cl, kernel, words, size, 1, NULL, &(size_t){ITEMS});
    for (cl_uint id = 0; id < ITEMS; id++) {
        CHECK_EQUAL(words[count - ITEMS + id], id + 1000);
        CHECK_EQUAL(words[count - 2 * ITEMS + id], id & 1 ? id : 0);
        CHECK_EQUAL(words[ITEMS + id], id & 1 ? 0 : id + 1000);
    }
    SUCCEEDS(clReleaseKernel(kernel));
    close_fixture(&cl);
    munmap(words, size);
}

int main(int argc, char **argv) {
    static const struct named_case cases[] = {
        {"local_size", local_size}, {"far_offset", far_offset}, {"huge_buffer", huge_buffer}};
    return run_named_case(argc, argv, cases, COUNT_OF(cases));
}
