/* `test_failures_spreading SCENARIO [STRIDE]`: the calls that enqueue many commands as one. */
#include "tests/failures/in_turn.h"

enum { ITEM_COUNT = 64, SET_COUNT = 8, DEVICE_COUNT = 2 };

static const char source[] = "kernel void scale(global const int *in, global int *out, int by) {\n"
                             "    out[get_global_id(0)] = by * in[get_global_id(0)];\n"
                             "}\n";

static const size_t item_count = ITEM_COUNT, group_size = 8;
static cl_int in[ITEM_COUNT], out[SET_COUNT][ITEM_COUNT];
static cl_device_id devices[DEVICE_COUNT];
static cl_context context;
static cl_command_queue queue;
static cl_kernel kernel;
static cl_mem buffers[2];
static cl_event event;

/* The queue's device has memory of its own. */
static void begin(bool is_in_place) {
    setenv("MANYCL_PROFILE", "accelerator,mixed", true);
    SUCCEEDS(clGetDeviceIDs(first_platform(), CL_DEVICE_TYPE_ALL, DEVICE_COUNT, devices, NULL));
    context = make_context(DEVICE_COUNT, devices);
    queue = make_queue(context, devices[0], 0);
    kernel = build_kernel(context, source, "");
    for (int i = 0; i < ITEM_COUNT; i++)
        in[i] = i;
    buffers[0] = make_buffer(context, sizeof in, is_in_place ? in : NULL);
    buffers[1] = is_in_place ? make_buffer(context, sizeof out, out)
                             : make_buffer(context, sizeof out[0], NULL);
    for (cl_uint i = 0; i < COUNT_OF(buffers); i++)
        set_buffer(kernel, i, buffers[i]);
    set_int(kernel, 2, 1);
    begin_failing();
}

/* Set number n has the factor n + 1. */
static void end(int set_count) {
    for (int set = 0; set < set_count; set++)
        for (int i = 0; i < ITEM_COUNT; i++)
            CHECK_EQUAL(out[set][i], (set + 1) * i);
    for (cl_uint i = 0; i < COUNT_OF(buffers); i++)
        SUCCEEDS(clReleaseMemObject(buffers[i]));
    SUCCEEDS(clReleaseKernel(kernel));
    SUCCEEDS(clReleaseCommandQueue(queue));
    SUCCEEDS(clReleaseContext(context));
}

static void split(void) {
    begin(true);
    PERSIST(outcome_of(clEnqueueSplitKernelMANYCL(queue, kernel, 1, NULL, &item_count, &group_size,
                                                  DEVICE_COUNT, devices, NULL, 0, NULL, &event),
                       &event));
    end(1);
}

static void placed(void) {
    const cl_spread_properties_manycl copies[] = {CL_PLACE_ALL_MANYCL, CL_PLACEMENT_COPIED_MANYCL,
                                                  0};
    begin(true);
    PERSIST(outcome_of(clEnqueuePlacedKernelMANYCL(queue, kernel, 1, NULL, &item_count, &group_size,
                                                   copies, 0, NULL, &event),
                       &event));
    end(1);
}

static void pipelined(void) {
    begin(false);
    const cl_pipeline_transfer_manycl transfers[] = {
        {CL_PIPELINE_UPLOAD_MANYCL, buffers[0], in, sizeof(cl_int), 0},
        {CL_PIPELINE_DOWNLOAD_MANYCL, buffers[1], out, sizeof(cl_int), 0}};
    PERSIST(outcome_of(clEnqueuePipelinedKernelMANYCL(
                           queue, kernel, 1, NULL, &item_count, &group_size, 4,
                           CL_PIPELINE_DEPTH_FIRST_MANYCL, 2, transfers, 0, NULL, &event),
                       &event));
    end(1);
}

static void sweep(cl_uint mode) {
    static const cl_int factors[SET_COUNT] = {1, 2, 3, 4, 5, 6, 7, 8};
    begin(true);
    const cl_sweep_arg_manycl swept[] = {{1, sizeof out[0], NULL, buffers[1]},
                                         {2, sizeof factors[0], factors, NULL}};
    PERSIST(outcome_of(clEnqueueSweepKernelMANYCL(queue, kernel, 1, NULL, &item_count, &group_size,
                                                  SET_COUNT, 2, swept, mode, NULL, 0, NULL, &event),
                       &event));
    end(SET_COUNT);
}

static void automatic_sweep(void) {
    sweep(CL_SWEEP_AUTO_MANYCL);
}

static void task_sweep(void) {
    sweep(CL_SWEEP_TASK_PARALLEL_MANYCL);
}

int main(int argc, char **argv) {
    static const struct named_case scenarios[] = {{"split", split},
                                                  {"placed", placed},
                                                  {"pipelined", pipelined},
                                                  {"automatic_sweep", automatic_sweep},
                                                  {"task_sweep", task_sweep}};
    return fail_named_scenario(argc, argv, scenarios, COUNT_OF(scenarios));
}
