/* Split launches on the live devices: "mixed", "accelerator" and "uniform", in that order. */
#include "tests/support/fixture.h"

#include <unistd.h>

enum { MIXED, ACCELERATOR, UNIFORM, ROOT_COUNT };
enum { MOST_PARTS = 3, MOST_ITEMS = 4096, ANSWERS = 24 };

typedef cl_spread_properties_manycl property;

struct range {
    cl_uint dimensions;
    size_t offset[3], global_size[3], local_size[3]; /* a local size of 0 is left open */
};

static cl_device_id roots[ROOT_COUNT];
static cl_device_id pieces[MOST_PARTS]; /* of "mixed": its 16 big PEs, then 8 and 40 little ones */
static cl_context context;              /* "uniform" is not in it */
static cl_command_queue queue;
static cl_uint values[MOST_ITEMS * ANSWERS];
static cl_mem buffer;

/* For the cases' own kernels, whose first argument is `values`. */
static cl_kernel kernel;

static void use_kernel(cl_kernel next) {
    if (kernel)
        SUCCEEDS(clReleaseKernel(kernel));
    kernel = next;
    set_buffer(kernel, 0, buffer);
}

static void use_source(const char *source) {
    use_kernel(build_kernel(context, source, ""));
}

static cl_int enqueue(const struct range *range, cl_uint device_count, const cl_device_id *devices,
                      const property *properties, cl_event *event) {
    return clEnqueueSplitKernelMANYCL(queue, kernel, range->dimensions, range->offset,
                                      range->global_size,
                                      range->local_size[0] ? range->local_size : NULL, device_count,
                                      devices, properties, 0, NULL, event);
}

/* Runs it on zeroed values, checks that the parts tile the range, and returns them. */
static const cl_split_part_manycl *run(const struct range *range, cl_uint device_count,
                                       const cl_device_id *devices, const property *properties) {
    static cl_split_part_manycl parts[MOST_PARTS];
    memset(values, 0, sizeof values);
    cl_event event;
    cl_uint count;
    SUCCEEDS(enqueue(range, device_count, devices, properties, &event));
    SUCCEEDS(clGetEventSplitMANYCL(event, MOST_PARTS, parts, &count));
    complete(event);
    CHECK_EQUAL(count, device_count);
    size_t d = parts[0].dimension, next = range->offset[d];
    for (cl_uint i = 0; i < count; next += parts[i++].size)
        CHECK(parts[i].dimension == d && parts[i].first == next);
    CHECK_EQUAL(next, range->offset[d] + range->global_size[d]);
    return parts;
}

/* Each work-item adds to its answers, so one that runs twice shows. */
static const char answering_source[] =
    "kernel void answer(global uint *out) {\n"
    "    size_t item = 0;\n"
    "    for (int d = 2; d >= 0; d--)\n"
    "        item = item * get_global_size(d) + get_global_id(d) - get_global_offset(d);\n"
    "    out += item * 24;\n"
    "    for (int d = 0; d < 3; d++) {\n"
    "        *out++ += get_global_id(d), *out++ += get_global_size(d);\n"
    "        *out++ += get_global_offset(d), *out++ += get_group_id(d);\n"
    "        *out++ += get_num_groups(d), *out++ += get_local_size(d);\n"
    "        *out++ += get_local_id(d);\n"
    "    }\n"
    "    *out += get_work_dim();\n"
    "}";

/* Its lanes run across work-groups, and so up to the very end of a part. */
static const char counting_source[] =
    "kernel void count(global uint *out) {\n"
    "    out[(get_global_id(2) * 16 + get_global_id(1)) * 1024 + get_global_id(0)] += 1;\n"
    "}";

static const char reversing_source[] =
    "kernel void reverse(global uint *out) {\n"
    "    local uint ids[256];\n"
    "    ids[get_local_id(0)] = get_global_id(0) + get_group_id(0);\n"
    "    barrier(CLK_LOCAL_MEM_FENCE);\n"
    "    atomic_add(out + get_global_id(0), ids[get_local_size(0) - 1 - get_local_id(0)]);\n"
    "}";

static void check_like_plain(const struct range *range) {
    static cl_uint expected[COUNT_OF(values)];
    memset(values, 0, sizeof values);
    SUCCEEDS(clEnqueueNDRangeKernel(queue, kernel, range->dimensions, range->offset,
                                    range->global_size, range->local_size, 0, NULL, NULL));
    SUCCEEDS(clFinish(queue));
    memcpy(expected, values, sizeof values);
    static const size_t shares[][MOST_PARTS] = {{1, 1, 1}, {1, 0, 6}, {0, 5, 0}};
    const cl_device_id devices[] = {pieces[2], roots[ACCELERATOR], pieces[0]};
    for (cl_uint d = 0; d < range->dimensions; d++) {
        for (size_t i = 0; i < COUNT_OF(shares); i++) {
            const property properties[] = {CL_SPLIT_DIMENSION_MANYCL, d, CL_SPLIT_SHARES_MANYCL,
                                           (property)shares[i], 0};
            CHECK_EQUAL(run(range, MOST_PARTS, devices, properties)->dimension, d);
            CHECK(memcmp(values, expected, sizeof values) == 0);
        }
    }
    run(range, MOST_PARTS, devices, (property[]){CL_PLACE_ALL_MANYCL, CL_PLACEMENT_AUTO_MANYCL, 0});
    CHECK(memcmp(values, expected, sizeof values) == 0);
}

static void whole_range(void) {
    static const struct range ranges[] = {
        {1, {0}, {1}, {1}},
        {1, {7}, {1001}, {7}},
        {2, {0, 3}, {512, 6}, {4, 2}},
        {3, {5, 1, 2}, {80, 10, 3}, {16, 2, 1}},
    };
    const char *const sources[] = {answering_source, counting_source, reversing_source};
    for (size_t source = 0; source < COUNT_OF(sources); source++) {
        use_source(sources[source]);
        for (size_t i = 0; i < COUNT_OF(ranges); i++)
            check_like_plain(&ranges[i]);
    }
    SUCCEEDS(clSetKernelPEReservationMANYCL(kernel, 5));
    check_like_plain(&ranges[1]);

    /* An open local size is the same in all parts, and within the limit of "mixed". */
    use_source("kernel void size(global uint *out) { out[get_global_id(0)] = get_local_size(0); }");
    run(&(struct range){1, .global_size = {COUNT_OF(values)}}, 2,
        (cl_device_id[]){roots[ACCELERATOR], pieces[0]}, NULL);
    for (size_t i = 0; i < COUNT_OF(values); i++)
        CHECK(values[i] == values[0] && values[i] > 0 && values[i] <= 256);
}

static void CL_CALLBACK describe_group(const cl_work_group_manycl *group, void *const *args) {
    size_t number = group->group_id[1] * group->num_groups[0] + group->group_id[0];
    cl_uint *out = (cl_uint *)args[0] + number * ANSWERS;
    for (unsigned d = 0; d < 2; d++) {
        *out++ += (cl_uint)group->first_global_id[d];
        *out++ += (cl_uint)group->global_size[d];
        *out++ += (cl_uint)group->global_offset[d];
    }
}

static void functions(void) {
    const cl_kernel_arg_desc_manycl argument = {CL_KERNEL_ARG_BUFFER_MANYCL, 0};
    use_kernel(clCreateKernelFromFunctionMANYCL(context, NULL, "describe", describe_group, 1,
                                                &argument, NULL));
    check_like_plain(&(struct range){2, {3, 9}, {20, 21}, {4, 3}});

    use_source("kernel void say(global uint *out) {\n"
               "    printf(\"%d of %d\\n\", (int)get_global_id(0), (int)get_num_groups(0));\n"
               "}");
    begin_capture();
    int output = dup(STDOUT_FILENO);
    CHECK(output >= 0 && dup2(STDERR_FILENO, STDOUT_FILENO) >= 0);
    run(&(struct range){1, {10}, {3}, {1}}, MOST_PARTS, pieces,
        (property[]){CL_SPLIT_SHARES_MANYCL, (property)(size_t[]){1, 1, 1}, 0});
    CHECK(dup2(output, STDOUT_FILENO) >= 0 && close(output) == 0);
    const char *printed = end_capture();
    CHECK(strstr(printed, "10 of 3\n") && strstr(printed, "11 of 3\n") &&
          strstr(printed, "12 of 3\n"));
}

/* Also that each part really runs on its own device. */
static void check_rule(property rule, cl_int turns, size_t big, size_t few, size_t many) {
    set_int(kernel, 1, turns);
    const cl_split_part_manycl *parts = run(&(struct range){1, {0}, {2560}, {10}}, MOST_PARTS,
                                            pieces, (property[]){CL_SPLIT_RULE_MANYCL, rule, 0});
    CHECK_EQUAL(parts[0].size, big);
    CHECK_EQUAL(parts[1].size, few);
    CHECK_EQUAL(parts[2].size, many);
    for (size_t i = 0; i < 2560; i++)
        CHECK_EQUAL((values[i] >= 16) + (values[i] >= 24), (i >= big) + (i >= big + few));
}

static void rules(void) {
    use_source("kernel void work(global uint *out, int turns) {\n"
               "    float sum = 0;\n"
               "    for (int i = 0; i < turns; i++) sum += sin(sum + i);\n"
               "    out[get_global_id(0)] = get_pe_id() + isnan(sum);\n"
               "}");
    check_rule(CL_SPLIT_BY_PE_COUNT_MANYCL, 1000, 640, 320, 1600);
    check_rule(CL_SPLIT_BY_WEIGHT_MANYCL, 1, 800, 400, 1360);
    check_rule(CL_SPLIT_BY_WEIGHT_MANYCL, 50, 480, 240, 1840);
    check_rule(CL_SPLIT_BY_WEIGHT_MANYCL, 1000, 160, 80, 2320);
    /* A little PE would take longer over one work-group than the big ones do over all. */
    check_rule(CL_SPLIT_BY_COST_MANYCL, 1000, 2560, 0, 0);
    check_rule(CL_SPLIT_BY_COST_MANYCL, 1000, 2560, 0, 0); /* as it is remembered */

    struct range square = {2, {0}, {64, 64}, {8, 8}};
    use_source(
        "kernel void k(global uint *a) { a[get_global_id(1) * 64 + get_global_id(0)] = 1; }");
    CHECK_EQUAL(run(&square, 2, roots, NULL)->dimension, 1);
    use_source(
        "kernel void k(global uint *a) { a[get_global_id(0) * 64 + get_global_id(1)] = 1; }");
    CHECK_EQUAL(run(&square, 2, roots, NULL)->dimension, 0);
}

static const struct range line = {1, {0}, {1024}, {8}};
static const property by_pe_count[] = {CL_SPLIT_RULE_MANYCL, CL_SPLIT_BY_PE_COUNT_MANYCL, 0};

static cl_event enqueue_after(cl_event earlier) {
    cl_event event;
    SUCCEEDS(clEnqueueSplitKernelMANYCL(queue, kernel, 1, NULL, line.global_size, line.local_size,
                                        2, roots, by_pe_count, 1, &earlier, &event));
    return event;
}

static void events(void) {
    use_source("kernel void step(global uint *a, int digit) {\n"
               "    a[get_global_id(0)] = a[get_global_id(0)] * 10 + digit;\n"
               "}");
    cl_event gate = make_user_event(context);
    set_int(kernel, 1, 1);
    cl_event first = enqueue_after(gate);
    set_int(kernel, 1, 2);
    SUCCEEDS(enqueue(&line, MOST_PARTS, pieces, by_pe_count, NULL));
    set_int(kernel, 1, 3);
    cl_event last = launch_groups(queue, kernel, 1024);
    CHECK_EQUAL(status_of(first), CL_QUEUED);
    CHECK_EQUAL(QUERY(cl_command_type, clGetEventInfo, first, CL_EVENT_COMMAND_TYPE),
                CL_COMMAND_SPLIT_KERNEL_MANYCL);
    CHECK(QUERY(cl_command_queue, clGetEventInfo, first, CL_EVENT_COMMAND_QUEUE) == queue);
    SUCCEEDS(clSetUserEventStatus(gate, CL_COMPLETE));
    complete(last);
    for (size_t i = 0; i < 1024; i++)
        CHECK_EQUAL(values[i], 123);
    cl_ulong start = QUERY(cl_ulong, clGetEventProfilingInfo, first, CL_PROFILING_COMMAND_START);
    CHECK(start > 0 &&
          start < QUERY(cl_ulong, clGetEventProfilingInfo, first, CL_PROFILING_COMMAND_END));
    complete(first);
    complete(gate);

    gate = make_user_event(context);
    cl_event doomed = enqueue_after(gate);
    SUCCEEDS(clSetUserEventStatus(gate, -1));
    SUCCEEDS(clFinish(queue));
    CHECK(status_of(doomed) < 0 && values[0] == 123 && values[1023] == 123);
    SUCCEEDS(clReleaseEvent(doomed));
    SUCCEEDS(clReleaseEvent(gate));
}

#define REFUSES_PROPERTIES(code, ...)                                                              \
    REFUSES(code, enqueue(&line, 2, roots, (property[]){__VA_ARGS__, 0}, &event))

static void refusals(void) {
    use_source(counting_source);
    cl_event event = NULL;
    REFUSES(CL_INVALID_VALUE, enqueue(&line, 0, roots, NULL, &event));
    REFUSES(CL_INVALID_VALUE, enqueue(&line, 2, NULL, NULL, &event));
    REFUSES(CL_INVALID_DEVICE, enqueue(&line, ROOT_COUNT, roots, NULL, &event));
    REFUSES(CL_INVALID_DEVICE, enqueue(&line, 2, (cl_device_id[]){roots[0], NULL}, NULL, &event));
    REFUSES(CL_INVALID_VALUE,
            enqueue(&line, 2, (cl_device_id[]){roots[0], roots[0]}, NULL, &event));
    REFUSES(CL_INVALID_VALUE,
            enqueue(&line, 2, (cl_device_id[]){roots[0], pieces[1]}, NULL, &event));
    REFUSES(CL_INVALID_WORK_DIMENSION,
            enqueue(&(struct range){.dimensions = 4}, 2, roots, NULL, &event));
    REFUSES(CL_INVALID_WORK_GROUP_SIZE,
            enqueue(&(struct range){1, {0}, {100}, {8}}, 2, roots, NULL, &event));
    /* Too large for "mixed" alone, which is to get nothing. */
    const property only_second[] = {CL_SPLIT_SHARES_MANYCL, (property)(size_t[]){0, 1}, 0};
    REFUSES(CL_INVALID_WORK_ITEM_SIZE,
            enqueue(&(struct range){1, {0}, {1024}, {512}}, 2, roots, only_second, &event));
    REFUSES_PROPERTIES(CL_INVALID_PROPERTY, CL_CONTEXT_PLATFORM, 1);
    REFUSES_PROPERTIES(CL_INVALID_PROPERTY, CL_SPLIT_RULE_MANYCL, 1, CL_SPLIT_RULE_MANYCL, 1);
    REFUSES_PROPERTIES(CL_INVALID_PROPERTY, CL_SPLIT_RULE_MANYCL, 1, only_second[0],
                       only_second[1]);
    REFUSES_PROPERTIES(CL_INVALID_VALUE, CL_SPLIT_RULE_MANYCL, 3);
    REFUSES_PROPERTIES(CL_INVALID_VALUE, CL_SPLIT_DIMENSION_MANYCL, 1);
    REFUSES_PROPERTIES(CL_INVALID_VALUE, CL_SPLIT_DIMENSION_MANYCL, -1);
    REFUSES_PROPERTIES(CL_INVALID_VALUE, CL_SPLIT_SHARES_MANYCL, 0);
    REFUSES_PROPERTIES(CL_INVALID_VALUE, CL_SPLIT_SHARES_MANYCL, (property)(size_t[]){0, 0});
    SUCCEEDS(clSetKernelPEReservationMANYCL(kernel, 9));
    REFUSES(CL_OUT_OF_RESOURCES, enqueue(&line, MOST_PARTS, pieces, NULL, &event));
    use_source("kernel void unset(global uint *a, int n) { a[0] = 1; }");
    REFUSES(CL_INVALID_KERNEL_ARGS, enqueue(&line, 2, roots, NULL, &event));
    SUCCEEDS(clFinish(queue));
    CHECK(!event);
    for (size_t i = 0; i < COUNT_OF(values); i++)
        CHECK_EQUAL(values[i], 0);

    set_int(kernel, 1, 0);
    cl_uint count;
    event = launch_groups(queue, kernel, 1);
    REFUSES(CL_INVALID_EVENT, clGetEventSplitMANYCL(event, 0, NULL, &count));
    complete(event);
    SUCCEEDS(enqueue(&(struct range){1, {0}, {1}, {1}}, 2, roots, NULL, &event));
    REFUSES(CL_INVALID_VALUE, clGetEventSplitMANYCL(event, 2, NULL, NULL));
    cl_split_part_manycl parts[2] = {[1].size = 77};
    SUCCEEDS(clGetEventSplitMANYCL(event, 1, parts, &count));
    CHECK(count == 2 && parts[1].size == 77);
    complete(event);
}

int main(int argc, char **argv) {
    static const struct named_case cases[] = {{"whole_range", whole_range},
                                              {"functions", functions},
                                              {"rules", rules},
                                              {"events", events},
                                              {"refusals", refusals}};
    SUCCEEDS(clGetDeviceIDs(first_platform(), CL_DEVICE_TYPE_ALL, ROOT_COUNT, roots, NULL));
    CHECK_CONTAINS(QUERY_TEXT(clGetDeviceInfo, roots[0], CL_DEVICE_EXTENSIONS), "cl_manycl_spread");
    const cl_device_partition_property counts[] = {CL_DEVICE_PARTITION_BY_COUNTS, 16, 8, 40, 0, 0};
    SUCCEEDS(clCreateSubDevices(roots[MIXED], counts, MOST_PARTS, pieces, NULL));
    context = make_context(2, roots);
    queue = make_queue(context, roots[MIXED], CL_QUEUE_PROFILING_ENABLE);
    buffer = make_buffer(context, sizeof values, values);

    int status = run_named_case(argc, argv, cases, COUNT_OF(cases));
    if (kernel)
        SUCCEEDS(clReleaseKernel(kernel));
    SUCCEEDS(clReleaseMemObject(buffer));
    SUCCEEDS(clReleaseCommandQueue(queue));
    SUCCEEDS(clReleaseContext(context));
    for (size_t i = 0; i < MOST_PARTS; i++)
        SUCCEEDS(clReleaseDevice(pieces[i]));
    return status;
}
