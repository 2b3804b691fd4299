/* Kernels whose memory runs along dimension 1 have their lanes laid that way, and see no change. */
#include "tests/support/fixture.h"

enum { FACTS = 7 * 3 + 2, MOST_ITEMS = 4000 };

static const char source[] =
    "#define AT(d) (get_global_id(d) - get_global_offset(d))\n"
    "#define PUT(value) *out = value, out += items\n"
    "#define PUT_ALL(d) PUT(get_global_id(d)), PUT(get_local_id(d)), PUT(get_group_id(d)), \\\n"
    "    PUT(get_global_size(d)), PUT(get_local_size(d)), PUT(get_num_groups(d)), \\\n"
    "    PUT(get_global_offset(d))\n"
    "kernel void k(global int *out, int items, int dimension) {\n"
    "    out += (AT(2) * get_global_size(0) + AT(0)) * get_global_size(1) + AT(1);\n"
    "    int mirrored = get_local_size(0) - 1 - get_local_id(0);\n"
    "#ifdef SHARES\n"
    "    local int tile[1024];\n"
    "#define TILE(x) tile[(get_local_id(2) * get_local_size(0) + x) * get_local_size(1) + \\\n"
    "    get_local_id(1)]\n"
    "    TILE(mirrored) = get_local_id(0);\n"
    "    barrier(CLK_LOCAL_MEM_FENCE);\n"
    "    mirrored = TILE(get_local_id(0));\n"
    "#endif\n"
    "    PUT_ALL(0), PUT_ALL(1), PUT_ALL(2), PUT(mirrored);\n"
    "    PUT(get_global_id(dimension) + 1000 * get_work_dim());\n"
    "}\n";

static const struct range {
    cl_uint dimensions;
    size_t global_size[3], local_size[3], offset[3];
} ranges[] = {
    {2, {60, 64, 1}, {0}, {0}},
    {2, {37, 101, 1}, {0}, {5, 9}},
    {2, {1, 999, 1}, {0}, {3, 0}},
    {3, {9, 35, 7}, {0}, {1, 2, 3}},
    {2, {48, 32, 1}, {16, 16, 1}, {0}},
    {2, {21, 55, 1}, {3, 11, 1}, {7, 100}},
    {2, {13, 9, 1}, {1, 1, 1}, {0, 1}},
    {2, {4, 210, 1}, {2, 70, 1}, {0}},
    {3, {10, 27, 6}, {5, 9, 2}, {4, 5, 6}},
    {3, {6, 15, 5}, {2, 3, 5}, {0}},
    {2, {64, 7, 1}, {32, 1, 1}, {2, 1}}, /* too short to transpose */
};

static cl_int out[FACTS * MOST_ITEMS];

static void check_item(const struct range *range, const size_t local[3], size_t item,
                       size_t dimension) {
    const size_t *size = range->global_size, items = size[0] * size[1] * size[2];
    const size_t at[] = {item / size[1] % size[0], item % size[1], item / size[1] / size[0]};
    const cl_int *fact = &out[item];
    for (size_t d = 0; d < 3; d++) {
        size_t facts[] = {
            range->offset[d] + at[d], at[d] % local[d], at[d] / local[d], size[d], local[d],
            size[d] / local[d],       range->offset[d]};
        for (size_t i = 0; i < COUNT_OF(facts); i++, fact += items)
            CHECK_EQUAL(*fact, facts[i]);
    }
    CHECK_EQUAL(fact[0], local[0] - 1 - at[0] % local[0]);
    CHECK_EQUAL(fact[items], range->offset[dimension] + at[dimension] + 1000 * range->dimensions);
}

static void test_range(const struct fixture *cl, cl_kernel kernel, const struct range *range,
                       size_t dimension) {
    const size_t *size = range->global_size, items = size[0] * size[1] * size[2];
    memset(out, -1, sizeof out);
    cl_mem buffer = make_buffer(cl->context, sizeof out, out);
    set_buffer(kernel, 0, buffer);
    set_int(kernel, 1, (cl_int)items);
    set_int(kernel, 2, (cl_int)dimension);
    bool is_given = range->local_size[0] != 0;
    SUCCEEDS(clEnqueueNDRangeKernel(cl->queue, kernel, range->dimensions, range->offset, size,
                                    is_given ? range->local_size : NULL, 0, NULL, NULL));
    SUCCEEDS(clFinish(cl->queue));
    SUCCEEDS(clReleaseMemObject(buffer));
    size_t local[3];
    for (size_t d = 0; d < 3; d++) {
        local[d] = is_given ? range->local_size[d] : (size_t)out[(7 * d + 4) * items];
        CHECK(local[d] > 0 && size[d] % local[d] == 0);
    }
    /* The platform makes work-groups long where lanes run, which shows that they were turned. */
    CHECK(is_given || local[1] > local[0]);
    for (size_t item = 0; item < items; item++)
        check_item(range, local, item, dimension);
    CHECK_EQUAL(out[FACTS * items], -1);
}

static void test_ranges(const char *options) {
    struct fixture cl = open_fixture(3);
    cl_kernel kernel = build_kernel(cl.context, source, options);
    for (size_t i = 0; i < COUNT_OF(ranges); i++)
        test_range(&cl, kernel, &ranges[i], i % 3);
    SUCCEEDS(clReleaseKernel(kernel));
    close_fixture(&cl);
}

static void transposed(void) {
    test_ranges("");
}

static void transposed_groups(void) {
    test_ranges("-D SHARES");
}

int main(int argc, char **argv) {
    static const struct named_case cases[] = {{"transposed", transposed},
                                              {"transposed_groups", transposed_groups}};
    return run_named_case(argc, argv, cases, COUNT_OF(cases));
}
