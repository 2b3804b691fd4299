/* clEnqueuePipelinedKernelMANYCL: its results, its event, the overlap itself, and its refusals. */
#include "tests/support/fixture.h"

#include <sched.h>

#define UPLOAD CL_PIPELINE_UPLOAD_MANYCL
#define DOWNLOAD CL_PIPELINE_DOWNLOAD_MANYCL
#define DEPTH_FIRST CL_PIPELINE_DEPTH_FIRST_MANYCL
#define BREADTH_FIRST CL_PIPELINE_BREADTH_FIRST_MANYCL

static struct fixture cl;

struct range {
    cl_uint dimensions;
    size_t offset[3], global_size[3], local_size[3]; /* a local size of 0 is left to the platform */
};

struct call {
    cl_command_queue queue;
    cl_kernel kernel;
    struct range range;
    cl_uint chunk_count, order, transfer_count;
    cl_pipeline_transfer_manycl transfers[4];
    cl_event after, event;
};

static const size_t *local_size_of(const struct range *range) {
    return range->local_size[0] ? range->local_size : NULL;
}

static cl_int enqueue(struct call *call) {
    const struct range *range = &call->range;
    return clEnqueuePipelinedKernelMANYCL(
        call->queue, call->kernel, range->dimensions, range->offset, range->global_size,
        local_size_of(range), call->chunk_count, call->order, call->transfer_count,
        call->transfer_count ? call->transfers : NULL, call->after != NULL,
        call->after ? &call->after : NULL, &call->event);
}

static void release_call(const struct call *call) {
    for (cl_uint i = 0; i < call->transfer_count; i++)
        SUCCEEDS(clReleaseMemObject(call->transfers[i].buffer));
    SUCCEEDS(clReleaseKernel(call->kernel));
}

/* Results */

enum { SLICES = 64, SLICE = 96, LENGTH = SLICES * SLICE, HALO = 2 };

/* Reads two slices either way, and writes one ahead. The ids and sizes go into the result. */
static const char stencil[] =
    "kernel void k(global const uint *in, global const uint *table, global uint *out,\n"
    "              global uint *total) {\n"
    "    uint last = get_work_dim() - 1, slice = get_global_id(last), place = 0, mix = 0;\n"
    "    for (uint d = 0; d < last; d++)\n"
    "        place = place * get_global_size(d) + get_global_id(d) - get_global_offset(d);\n"
    "    for (uint d = 0; d < 3; d++)\n"
    "        mix = mix * 31 + get_group_id(d) * 7 + get_local_id(d) + get_num_groups(d) * 101 +\n"
    "              get_global_size(d) * 13 + get_global_offset(d) * 1009 + get_local_size(d);\n"
    "    uint at = slice * 96 + place;\n"
    "    out[at + 96] = in[at - 192] * 3 + in[at + 192] * 5 + table[6143 - at] + mix;\n"
    "    atomic_add(total, in[at]);\n"
    "}";

struct results {
    cl_uint out[LENGTH], total[LENGTH];
};

static cl_uint input[LENGTH], table[LENGTH];

static struct call stencil_call(cl_kernel kernel, struct range range, struct results *results) {
    static cl_uint zeros[LENGTH];
    struct call call = {cl.queue, kernel, range, 4, DEPTH_FIRST, .transfer_count = 4};
    void *hosts[] = {input, table, results->out, results->total};
    for (cl_uint i = 0; i < 4; i++) {
        cl_mem buffer =
            clCreateBuffer(cl.context, CL_MEM_COPY_HOST_PTR, sizeof zeros, zeros, &last_status);
        call.transfers[i] = (cl_pipeline_transfer_manycl){i < 2 ? UPLOAD : DOWNLOAD, buffer,
                                                          hosts[i], 0, i == 0 ? HALO : 1};
        call.transfers[i].slice_size = i % 2 ? 0 : SLICE * sizeof(cl_uint);
        set_buffer(kernel, i, buffer);
    }
    SUCCEEDS(clRetainKernel(kernel));
    return call;
}

static void run_plain(const struct call *call) {
    const struct range *range = &call->range;
    for (cl_uint i = 0; i < 2; i++)
        SUCCEEDS(clEnqueueWriteBuffer(cl.queue, call->transfers[i].buffer, CL_FALSE, 0,
                                      sizeof input, call->transfers[i].host_ptr, 0, NULL, NULL));
    SUCCEEDS(clEnqueueNDRangeKernel(cl.queue, call->kernel, range->dimensions, range->offset,
                                    range->global_size, local_size_of(range), 0, NULL, NULL));
    for (cl_uint i = 2; i < 4; i++)
        SUCCEEDS(clEnqueueReadBuffer(cl.queue, call->transfers[i].buffer, CL_TRUE, 0, sizeof input,
                                     call->transfers[i].host_ptr, 0, NULL, NULL));
}

static void check_range(cl_kernel kernel, struct range range) {
    static struct results expected, actual;
    static const cl_uint chunk_counts[] = {1, 2, 4, 7, 1000};
    struct call call = stencil_call(kernel, range, &expected);
    run_plain(&call);
    release_call(&call);
    CHECK(expected.total[0] != 0);
    for (size_t i = 0; i < 2 * COUNT_OF(chunk_counts); i++) {
        memset(&actual, 0xFF, sizeof actual);
        call = stencil_call(kernel, range, &actual);
        call.chunk_count = chunk_counts[i / 2];
        call.order = i % 2 ? BREADTH_FIRST : DEPTH_FIRST;
        call.queue = i % 3 ? cl.queue : cl.unordered;
        SUCCEEDS(enqueue(&call));
        release_call(&call);
        complete(call.event);
        CHECK(memcmp(&actual, &expected, sizeof actual) == 0);
    }
}

static void results_are_the_plain_ones(void) {
    static const struct range ranges[] = {
        {1, {2}, {60}, {0}},
        {1, {3}, {57}, {3}},
        {2, {0, 2}, {96, 60}, {0}},
        {2, {5, 4}, {48, 55}, {16, 5}},
        {3, {1, 2, 3}, {12, 8, 58}, {4, 2, 2}},
    };
    for (cl_uint i = 0; i < LENGTH; i++) {
        input[i] = i * 2654435761U;
        table[i] = i * i;
    }
    cl_kernel kernel = build_kernel(cl.context, stencil, "");
    for (size_t i = 0; i < COUNT_OF(ranges); i++)
        check_range(kernel, ranges[i]);
    SUCCEEDS(clSetKernelPEReservationMANYCL(kernel, 3));
    check_range(kernel, ranges[3]);
    SUCCEEDS(clReleaseKernel(kernel));
}

/* One buffer goes up and comes back to where it was, and the range is larger than it. */
static struct call doubling_call(cl_int values[100]) {
    cl_kernel kernel = build_kernel(cl.context,
                                    "kernel void k(global int *a) {"
                                    "    if (get_global_id(0) < 100) a[get_global_id(0)] *= 2; }",
                                    "");
    cl_mem buffer = make_buffer(cl.context, 100 * sizeof *values, NULL);
    SUCCEEDS(clRetainMemObject(buffer));
    set_buffer(kernel, 0, buffer);
    for (int i = 0; i < 100; i++)
        values[i] = i;
    return (struct call){
        cl.queue,
        kernel,
        {1, {0}, {256}, {16}},
        5,
        DEPTH_FIRST,
        2,
        .transfers = {{UPLOAD, buffer, values, 4, 0}, {DOWNLOAD, buffer, values, 4, 0}}};
}

static void check_multiples(const cl_int values[100], int factor) {
    for (int i = 0; i < 100; i++)
        CHECK_EQUAL(values[i], i * factor);
}

static void queues_stay_in_order(void) {
    cl_int values[100], copy[100];
    struct call call = doubling_call(values);
    cl_event hold = call.after = make_user_event(cl.context);
    for (int i = 0; i < 10; i++, call.after = NULL) {
        call.order = i % 2 ? BREADTH_FIRST : DEPTH_FIRST;
        SUCCEEDS(enqueue(&call));
        CHECK_EQUAL(status_of(call.event), CL_QUEUED);
        SUCCEEDS(clReleaseEvent(call.event));
    }
    SUCCEEDS(clEnqueueReadBuffer(cl.queue, call.transfers[0].buffer, CL_FALSE, 0, sizeof copy, copy,
                                 0, NULL, NULL));
    SUCCEEDS(clSetUserEventStatus(hold, CL_COMPLETE));
    SUCCEEDS(clFinish(cl.queue));
    check_multiples(values, 1024);
    check_multiples(copy, 1024);
    complete(hold);
    release_call(&call);
}

/* The event */

static atomic_int arrivals, may_leave, callback_count;
static cl_int statuses[3];

static void CL_CALLBACK wait_for_leave(const cl_work_group_manycl *group, void *const *args) {
    (void)group, (void)args;
    arrivals++;
    await_count(&may_leave, 1);
}

static void CL_CALLBACK note_status(cl_event event, cl_int status, void *unused) {
    (void)event, (void)unused;
    statuses[callback_count] = status;
    callback_count++;
}

static cl_ulong time_of(cl_event event, cl_profiling_info which) {
    return QUERY(cl_ulong, clGetEventProfilingInfo, event, which);
}

static void check_times(cl_event before, cl_event event, cl_event after) {
    for (cl_uint which = CL_PROFILING_COMMAND_QUEUED; which < CL_PROFILING_COMMAND_END; which++)
        CHECK(time_of(event, which) <= time_of(event, which + 1));
    CHECK(time_of(event, CL_PROFILING_COMMAND_QUEUED) > 0);
    CHECK(time_of(event, CL_PROFILING_COMMAND_START) < time_of(event, CL_PROFILING_COMMAND_END));
    CHECK(time_of(before, CL_PROFILING_COMMAND_END) <= time_of(event, CL_PROFILING_COMMAND_SUBMIT));
    CHECK(time_of(event, CL_PROFILING_COMMAND_END) <= time_of(after, CL_PROFILING_COMMAND_START));
}

static void the_event_is_ordinary(void) {
    cl_kernel kernel = clCreateKernelFromFunctionMANYCL(cl.context, NULL, "waiting", wait_for_leave,
                                                        0, NULL, NULL);
    cl_event hold = make_user_event(cl.context), before, after;
    struct call call = {cl.queue, kernel, {1, {0}, {4}, {1}}, 4, .order = DEPTH_FIRST};
    SUCCEEDS(clEnqueueMarkerWithWaitList(cl.queue, 1, &hold, &before));
    SUCCEEDS(enqueue(&call));
    SUCCEEDS(clEnqueueMarkerWithWaitList(cl.queue, 0, NULL, &after));
    for (cl_int status = CL_COMPLETE; status <= CL_SUBMITTED; status++)
        SUCCEEDS(clSetEventCallback(call.event, status, note_status, NULL));
    CHECK_EQUAL(status_of(call.event), CL_QUEUED);
    CHECK_EQUAL(QUERY(cl_command_type, clGetEventInfo, call.event, CL_EVENT_COMMAND_TYPE),
                CL_COMMAND_PIPELINED_KERNEL_MANYCL);
    CHECK(QUERY(cl_command_queue, clGetEventInfo, call.event, CL_EVENT_COMMAND_QUEUE) == cl.queue);

    SUCCEEDS(clSetUserEventStatus(hold, CL_COMPLETE));
    await_count(&arrivals, 1);
    await_count(&callback_count, 2);
    CHECK_EQUAL(status_of(call.event), CL_RUNNING);
    CHECK_EQUAL(status_of(after), CL_QUEUED);
    may_leave = 1;
    SUCCEEDS(clFinish(cl.queue));
    await_count(&callback_count, 3);
    CHECK(statuses[0] == CL_SUBMITTED && statuses[1] == CL_RUNNING && statuses[2] == CL_COMPLETE);
    CHECK_EQUAL(arrivals, 4);
    check_times(before, call.event, after);

    cl_uint pe_count = 0;
    SUCCEEDS(clGetEventPEsMANYCL(call.event, 0, NULL, &pe_count));
    CHECK(pe_count >= 1 && pe_count <= 4);
    const cl_event events[] = {hold, before, call.event, after};
    for (size_t i = 0; i < COUNT_OF(events); i++)
        complete(events[i]);
    release_call(&call);
}

static void failure_passes_through(void) {
    cl_int values[100];
    struct call call = doubling_call(values);
    call.after = make_user_event(cl.context);
    cl_event follower;
    SUCCEEDS(enqueue(&call));
    SUCCEEDS(clEnqueueMarkerWithWaitList(cl.unordered, 1, &call.event, &follower));
    SUCCEEDS(clSetUserEventStatus(call.after, -1));
    SUCCEEDS(clFinish(cl.queue));
    SUCCEEDS(clFinish(cl.unordered));
    CHECK_EQUAL(status_of(call.event), CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
    CHECK_EQUAL(status_of(follower), CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
    check_multiples(values, 1);
    CHECK_EQUAL(QUERY(cl_uint, clGetKernelInfo, call.kernel, CL_KERNEL_REFERENCE_COUNT), 1);
    const cl_event events[] = {call.after, call.event, follower};
    for (size_t i = 0; i < COUNT_OF(events); i++)
        SUCCEEDS(clReleaseEvent(events[i]));
    release_call(&call);
}

/* Under MANYCL_TIMEOUT, which stops the last chunk. The event has that kernel's own error. */
static void a_failed_chunk_fails_the_event(void) {
    cl_int values[100];
    struct call call = doubling_call(values);
    SUCCEEDS(clReleaseKernel(call.kernel));
    call.kernel = build_kernel(
        cl.context, "kernel void k(global volatile int *a) { while (a[get_global_id(0)] == 99); }",
        "");
    set_buffer(call.kernel, 0, call.transfers[0].buffer);
    call.range = (struct range){1, {0}, {100}, {1}};
    SUCCEEDS(enqueue(&call));
    SUCCEEDS(clFinish(cl.queue));
    CHECK_EQUAL(status_of(call.event), CL_OUT_OF_RESOURCES);
    SUCCEEDS(clReleaseEvent(call.event));
    release_call(&call);
}

/* Overlap. Each chunk's kernel stays until its neighbours' bytes have moved, so the test ends only
 * if they move while it runs. */

enum { CHUNKS = 4, MOST_CHUNK_SIZE = 256 << 10 };

static char sent[CHUNKS * MOST_CHUNK_SIZE], received[CHUNKS * MOST_CHUNK_SIZE];
static size_t chunk_size;
static cl_uint overlap_order;

/* The race with the transfer is the point. */
__attribute__((no_sanitize("thread"), noinline)) static bool has_arrived(const volatile char *bytes,
                                                                         size_t chunk) {
    return bytes[chunk * chunk_size] != 0;
}

static void CL_CALLBACK watch_neighbours(const cl_work_group_manycl *group, void *const *args) {
    size_t chunk = group->group_id[0];
    bool is_depth_first = overlap_order == DEPTH_FIRST;
    size_t last_upload = is_depth_first ? smaller_of(chunk + 1, CHUNKS - 1) : CHUNKS - 1;
    while (!has_arrived(args[0], last_upload) || (chunk > 0 && !has_arrived(received, chunk - 1)))
        sched_yield();
    CHECK(last_upload + 1 == CHUNKS || !has_arrived(args[0], last_upload + 1));
    CHECK(!has_arrived(received, chunk));
    memset((char *)args[1] + chunk * chunk_size, 2, chunk_size);
}

static void check_overlap(void) {
    static const cl_kernel_arg_desc_manycl buffers[] = {{CL_KERNEL_ARG_BUFFER_MANYCL, 0},
                                                        {CL_KERNEL_ARG_BUFFER_MANYCL, 0}};
    cl_kernel kernel = clCreateKernelFromFunctionMANYCL(cl.context, NULL, "watching",
                                                        watch_neighbours, 2, buffers, NULL);
    struct call call = {cl.queue, kernel,        {1, {0}, {CHUNKS}, {1}},
                        CHUNKS,   overlap_order, .transfer_count = 2};
    memset(sent, 1, sizeof sent);
    memset(received, 0, sizeof received);
    for (cl_uint i = 0; i < 2; i++) {
        cl_mem buffer =
            clCreateBuffer(cl.context, CL_MEM_COPY_HOST_PTR, CHUNKS * chunk_size, received, NULL);
        call.transfers[i] = (cl_pipeline_transfer_manycl){i ? DOWNLOAD : UPLOAD, buffer,
                                                          i ? received : sent, chunk_size, 0};
        set_buffer(kernel, i, buffer);
    }
    SUCCEEDS(enqueue(&call));
    complete(call.event);
    CHECK_EQUAL(received[CHUNKS * chunk_size - 1], 2);
    release_call(&call);
}

/* Small transfers are done in passing, and large ones by threads of their own. */
static void transfers_run_beside_kernels(void) {
    for (unsigned i = 0; i < 4; i++) {
        chunk_size = i / 2 ? MOST_CHUNK_SIZE : 64;
        overlap_order = i % 2 ? BREADTH_FIRST : DEPTH_FIRST;
        check_overlap();
    }
}

/* Refusals */

/* With one thing changed, the good call is refused and gives no event. */
#define REFUSES_WITH(code, change)                                                                 \
    (call = good, (change), REFUSES(code, enqueue(&call)), CHECK(!call.event))

static void bad_transfers_are_refused(struct call good, cl_int *values) {
    struct call call;
    cl_context other = make_context(1, &cl.device);
    cl_mem foreign = make_buffer(other, 400, NULL);
    cl_mem hidden = clCreateBuffer(cl.context, CL_MEM_HOST_NO_ACCESS, 400, NULL, NULL);
    cl_mem inside = make_sub_buffer(good.transfers[0].buffer, 0, 128, 128);
    REFUSES_WITH(CL_INVALID_VALUE, call.transfers[1].direction = 0);
    REFUSES_WITH(CL_INVALID_VALUE, call.transfers[1].host_ptr = NULL);
    REFUSES_WITH(CL_INVALID_MEM_OBJECT, call.transfers[1].buffer = NULL);
    REFUSES_WITH(CL_INVALID_CONTEXT, call.transfers[1].buffer = foreign);
    REFUSES_WITH(CL_INVALID_OPERATION, call.transfers[1].buffer = hidden);
    REFUSES_WITH(CL_MEM_COPY_OVERLAP, call.transfers[1].direction = UPLOAD);
    REFUSES_WITH(CL_MEM_COPY_OVERLAP, call.transfers[0].direction = DOWNLOAD);
    REFUSES_WITH(CL_MEM_COPY_OVERLAP, call.transfers[1].host_ptr = values + 1);
    REFUSES_WITH(CL_MEM_COPY_OVERLAP, call.transfers[1].buffer = inside);
    REFUSES_WITH(CL_MEM_COPY_OVERLAP, call.transfers[1].slice_size = 8);
    REFUSES_WITH(CL_MEM_COPY_OVERLAP, call.transfers[1].slice_size = 0);
    REFUSES_WITH(CL_MEM_COPY_OVERLAP, call.transfers[1].halo = 1);
    const cl_mem buffers[] = {foreign, hidden, inside};
    for (size_t i = 0; i < COUNT_OF(buffers); i++)
        SUCCEEDS(clReleaseMemObject(buffers[i]));
    SUCCEEDS(clReleaseContext(other));
}

static void bad_arguments_are_refused(void) {
    cl_int values[100];
    struct call good = doubling_call(values), call;
    REFUSES_WITH(CL_INVALID_COMMAND_QUEUE, call.queue = NULL);
    REFUSES_WITH(CL_INVALID_KERNEL, call.kernel = NULL);
    REFUSES_WITH(CL_INVALID_WORK_DIMENSION, call.range.dimensions = 0);
    REFUSES_WITH(CL_INVALID_WORK_GROUP_SIZE, call.range.local_size[0] = 7);
    REFUSES_WITH(CL_INVALID_VALUE, call.chunk_count = 0);
    REFUSES_WITH(CL_INVALID_VALUE, call.order = 0);
    REFUSES_WITH(CL_INVALID_EVENT_WAIT_LIST, call.after = (cl_event)cl.queue);
    bad_transfers_are_refused(good, values);
    SUCCEEDS(clFinish(cl.queue));
    check_multiples(values, 1);

    /* Sizes beyond the buffer are cut down to it. */
    good.transfers[0].halo = good.transfers[1].halo = SIZE_MAX;
    good.transfers[0].slice_size = good.transfers[1].slice_size = SIZE_MAX;
    SUCCEEDS(enqueue(&good));
    complete(good.event);
    check_multiples(values, 2);
    release_call(&good);
}

int main(int argc, char **argv) {
    static const struct named_case cases[] = {
        {"results", results_are_the_plain_ones},   {"order", queues_stay_in_order},
        {"event", the_event_is_ordinary},          {"failure", failure_passes_through},
        {"overlap", transfers_run_beside_kernels}, {"stopped", a_failed_chunk_fails_the_event},
        {"refusals", bad_arguments_are_refused},
    };
    cl = open_fixture(8);
    int status = run_named_case(argc, argv, cases, COUNT_OF(cases));
    close_fixture(&cl);
    return status;
}
