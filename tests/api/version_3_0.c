/* What OpenCL 3.0 adds to the API, apart from SVM and non-uniform work-groups. */
#include "tests/support/fixture.h"

static struct fixture cl;

#define SIZE_OF_ANSWER(function, ...)                                                              \
    (SUCCEEDS(function(__VA_ARGS__, QUERY_CAPACITY, query_answer, &answer_size)), answer_size)
static size_t answer_size;

static cl_command_queue queue_with(const cl_queue_properties *properties) {
    return clCreateCommandQueueWithProperties(cl.context, cl.device, properties, &last_status);
}

static void queues_take_lists(void) {
    const cl_queue_properties name = CL_QUEUE_PROPERTIES;
    const cl_queue_properties list[] = {name, CL_QUEUE_PROFILING_ENABLE, 0};
    cl_command_queue plain = queue_with(NULL), profiled = queue_with(list);
    CHECK_EQUAL(SIZE_OF_ANSWER(clGetCommandQueueInfo, plain, CL_QUEUE_PROPERTIES_ARRAY), 0);
    CHECK_EQUAL(SIZE_OF_ANSWER(clGetCommandQueueInfo, profiled, CL_QUEUE_PROPERTIES_ARRAY),
                sizeof list);
    CHECK(memcmp(query_answer, list, sizeof list) == 0);
    cl_event marker;
    SUCCEEDS(clEnqueueMarker(profiled, &marker));
    SUCCEEDS(clFinish(profiled));
    cl_ulong end = QUERY(cl_ulong, clGetEventProfilingInfo, marker, CL_PROFILING_COMMAND_END);
    CHECK_EQUAL(QUERY(cl_ulong, clGetEventProfilingInfo, marker, CL_PROFILING_COMMAND_COMPLETE),
                end);
    complete(marker);
    REFUSES(CL_INVALID_COMMAND_QUEUE, clGetCommandQueueInfo(plain, CL_QUEUE_SIZE, 0, NULL, NULL));
    REFUSES_TO_CREATE(CL_INVALID_VALUE, queue_with((cl_queue_properties[]){1, 1, 0}));
    REFUSES_TO_CREATE(CL_INVALID_VALUE, queue_with((cl_queue_properties[]){name, 0, name, 0, 0}));
    REFUSES_TO_CREATE(CL_INVALID_VALUE, queue_with((cl_queue_properties[]){CL_QUEUE_SIZE, 64, 0}));
    REFUSES_TO_CREATE(CL_INVALID_QUEUE_PROPERTIES,
                      queue_with((cl_queue_properties[]){
                          name, CL_QUEUE_ON_DEVICE | CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, 0}));
    SUCCEEDS(clReleaseCommandQueue(plain));
    SUCCEEDS(clReleaseCommandQueue(profiled));
}

static void samplers_take_lists(void) {
    cl_sampler_properties list[] = {CL_SAMPLER_FILTER_MODE, CL_FILTER_LINEAR, 0};
    cl_sampler sampler = clCreateSamplerWithProperties(cl.context, list, NULL);
    CHECK_EQUAL(QUERY(cl_uint, clGetSamplerInfo, sampler, CL_SAMPLER_FILTER_MODE),
                CL_FILTER_LINEAR);
    CHECK_EQUAL(QUERY(cl_uint, clGetSamplerInfo, sampler, CL_SAMPLER_ADDRESSING_MODE),
                CL_ADDRESS_CLAMP);
    CHECK_EQUAL(QUERY(cl_bool, clGetSamplerInfo, sampler, CL_SAMPLER_NORMALIZED_COORDS), CL_TRUE);
    CHECK_EQUAL(SIZE_OF_ANSWER(clGetSamplerInfo, sampler, CL_SAMPLER_PROPERTIES), sizeof list);
    SUCCEEDS(clReleaseSampler(sampler));
    list[1] += UINT64_C(1) << 32;
    REFUSES_TO_CREATE(CL_INVALID_VALUE,
                      clCreateSamplerWithProperties(cl.context, list, &last_status));
}

static void memory_objects_take_empty_lists(void) {
    const cl_mem_properties list[] = {1, 1, 0}, *empty = list + 2;
    const cl_image_format format = {CL_RGBA, CL_FLOAT};
    cl_image_desc shape = {
        .image_type = CL_MEM_OBJECT_IMAGE2D, .image_width = 2, .image_height = 2};
    cl_mem buffer = clCreateBufferWithProperties(cl.context, NULL, 0, 64, NULL, NULL);
    cl_mem image = clCreateImageWithProperties(cl.context, empty, CL_MEM_KERNEL_READ_AND_WRITE,
                                               &format, &shape, NULL, NULL);
    CHECK_EQUAL(SIZE_OF_ANSWER(clGetMemObjectInfo, buffer, CL_MEM_PROPERTIES), 0);
    CHECK_EQUAL(SIZE_OF_ANSWER(clGetMemObjectInfo, image, CL_MEM_PROPERTIES), sizeof *empty);
    REFUSES_TO_CREATE(CL_INVALID_PROPERTY,
                      clCreateBufferWithProperties(cl.context, list, 0, 4, NULL, &last_status));
    shape.buffer = buffer;
    REFUSES_TO_CREATE(CL_INVALID_OPERATION,
                      clCreateImage(cl.context, 0, &format, &shape, NULL, &last_status));
    SUCCEEDS(clReleaseMemObject(image));
    SUCCEEDS(clReleaseMemObject(buffer));
}

static void versioned_lists_match_the_strings(void) {
    char joined[QUERY_CAPACITY] = "", *end = joined;
    size_t size = SIZE_OF_ANSWER(clGetDeviceInfo, cl.device, CL_DEVICE_EXTENSIONS_WITH_VERSION);
    for (size_t i = 0; i < size / sizeof(cl_name_version); i++)
        end = stpcpy(stpcpy(end, i ? " " : ""), ((cl_name_version *)query_answer)[i].name);
    CHECK(strcmp(QUERY_TEXT(clGetDeviceInfo, cl.device, CL_DEVICE_EXTENSIONS), joined) == 0);
    CHECK_EQUAL(QUERY(cl_version, clGetDeviceInfo, cl.device, CL_DEVICE_NUMERIC_VERSION),
                CL_MAKE_VERSION(3, 0, 0));

    char source[QUERY_CAPACITY] = "kernel void sum() { (void)(0";
    end = source + strlen(source);
    size = SIZE_OF_ANSWER(clGetDeviceInfo, cl.device, CL_DEVICE_OPENCL_C_FEATURES);
    CHECK(size > 0);
    for (size_t i = 0; i < size / sizeof(cl_name_version); i++)
        end = stpcpy(stpcpy(end, " + "), ((cl_name_version *)query_answer)[i].name);
    stpcpy(end, "); }");
    SUCCEEDS(clReleaseKernel(build_kernel(cl.context, source, "-cl-std=CL3.0")));
}

static cl_int launch(cl_kernel kernel, const size_t *global_size) {
    return clEnqueueNDRangeKernel(cl.queue, kernel, 1, NULL, global_size, NULL, 0, NULL, NULL);
}

static void empty_commands_keep_their_place(cl_kernel kernel, cl_mem buffer) {
    cl_event gate = make_user_event(cl.context), event;
    SUCCEEDS(launch(kernel, NULL));
    SUCCEEDS(clEnqueueNDRangeKernel(cl.queue, kernel, 2, NULL, (size_t[]){8, 0}, NULL, 1, &gate,
                                    &event));
    CHECK(status_of(event) > CL_RUNNING);
    CHECK_EQUAL(QUERY(cl_uint, clGetEventInfo, event, CL_EVENT_COMMAND_TYPE),
                CL_COMMAND_NDRANGE_KERNEL);
    SUCCEEDS(clSetUserEventStatus(gate, CL_COMPLETE));
    complete(event);
    complete(gate);
    char untouched = 'x';
    SUCCEEDS(clEnqueueReadBuffer(cl.queue, buffer, CL_TRUE, 32, 0, &untouched, 0, NULL, NULL));
    SUCCEEDS(clEnqueueCopyBuffer(cl.queue, buffer, buffer, 0, 0, 0, 0, NULL, NULL));
    CHECK_EQUAL(untouched, 'x');
    REFUSES(CL_INVALID_VALUE,
            clEnqueueWriteBuffer(cl.queue, buffer, CL_TRUE, 33, 0, "", 0, NULL, NULL));
    REFUSES_TO_CREATE(CL_INVALID_VALUE, clEnqueueMapBuffer(cl.queue, buffer, CL_TRUE, CL_MAP_READ,
                                                           0, 0, 0, NULL, NULL, &last_status));
}

static void launches_and_clones(void) {
    cl_int sums[8] = {0};
    cl_mem buffer = make_buffer(cl.context, sizeof sums, sums);
    cl_kernel kernel = build_kernel(
        cl.context,
        "kernel __attribute__((reqd_work_group_size(4, 1, 1)))\n"
        "void add(global int *sums, int n) { sums[get_global_id(0)] += n + get_group_id(0); }",
        "");
    CHECK_CONTAINS(QUERY_TEXT(clGetKernelArgInfo, kernel, 0, CL_KERNEL_ARG_NAME), "sums");
    set_buffer(kernel, 0, buffer);
    REFUSES(CL_INVALID_KERNEL_ARGS, launch(kernel, &(size_t){0}));
    set_int(kernel, 1, 10);
    empty_commands_keep_their_place(kernel, buffer);
    REFUSES(CL_INVALID_WORK_GROUP_SIZE, launch(kernel, &(size_t){6}));

    cl_kernel clone = clCloneKernel(kernel, NULL);
    set_int(kernel, 1, 100);
    SUCCEEDS(launch(kernel, &(size_t){4}));
    SUCCEEDS(clReleaseKernel(kernel));
    SUCCEEDS(launch(clone, &(size_t){8}));
    SUCCEEDS(clFinish(cl.queue));
    CHECK(sums[3] == 110 && sums[4] == 11);
    SUCCEEDS(clReleaseKernel(clone));
    SUCCEEDS(clReleaseMemObject(buffer));
}

static atomic_int destructor_count;

static void CL_CALLBACK count_destructor(cl_context context, void *place) {
    (void)context;
    CHECK_EQUAL(destructor_count++ % 2, *(int *)place);
}

static cl_context watched_context(void) {
    static int places[] = {0, 1};
    cl_context context = make_context(1, &cl.device);
    SUCCEEDS(clSetContextDestructorCallback(context, count_destructor, &places[1]));
    SUCCEEDS(clSetContextDestructorCallback(context, count_destructor, &places[0]));
    return context;
}

static void contexts_announce_their_end(void) {
    SUCCEEDS(clReleaseContext(watched_context()));
    CHECK_EQUAL(destructor_count, 2);

    cl_context context = watched_context();
    cl_command_queue queue = make_queue(context, cl.device, 0);
    cl_kernel kernel = build_kernel(
        context, "kernel void wait(volatile global int *go) { while (!atomic_or(go, 0)) {} }", "");
    static atomic_int go;
    cl_mem buffer = make_buffer(context, sizeof go, &go);
    set_buffer(kernel, 0, buffer);
    SUCCEEDS(clEnqueueTask(queue, kernel, 0, NULL, NULL));
    SUCCEEDS(clReleaseMemObject(buffer));
    SUCCEEDS(clReleaseKernel(kernel));
    SUCCEEDS(clReleaseCommandQueue(queue));
    SUCCEEDS(clReleaseContext(context));
    CHECK_EQUAL(destructor_count, 2);
    go = 1;
    await_count(&destructor_count, 4);
}

static void equal_parts_are_smaller_than_the_device(void) {
    cl_device_partition_property parts[] = {CL_DEVICE_PARTITION_EQUALLY, 64, 0};
    REFUSES(CL_DEVICE_PARTITION_FAILED, clCreateSubDevices(cl.device, parts, 0, NULL, NULL));
    parts[1]++;
    REFUSES(CL_INVALID_DEVICE_PARTITION_COUNT, clCreateSubDevices(cl.device, parts, 0, NULL, NULL));
}

int main(void) {
    cl = open_fixture(0);
    queues_take_lists();
    samplers_take_lists();
    memory_objects_take_empty_lists();
    versioned_lists_match_the_strings();
    launches_and_clones();
    contexts_announce_their_end();
    equal_parts_are_smaller_than_the_device();
    close_fixture(&cl);
    return 0;
}
