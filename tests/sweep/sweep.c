/* clEnqueueSweepKernelMANYCL: both modes beside a loop of plain launches, the pick, and refusals.
 */
#include "tests/support/fixture.h"

#define AUTO CL_SWEEP_AUTO_MANYCL
#define DATA_PARALLEL CL_SWEEP_DATA_PARALLEL_MANYCL
#define TASK_PARALLEL CL_SWEEP_TASK_PARALLEL_MANYCL

/* A set's size is no multiple of a sub-buffer's alignment, nor of a tile of the interleaving. */
enum { MOST_SETS = 150, ITEMS = 480, SET_LENGTH = 4 * ITEMS + 2, SET_SIZE = 4 * SET_LENGTH };

struct record {
    cl_char small;
    cl_int list[3];
    cl_long large;
};

/* Every kernel starts so, and all its arguments but the last two are swept. */
static const char prelude[] =
    "typedef struct { char small; int list[3]; long large; } record;\n"
    "typedef struct __attribute__((packed)) { char tag; uint word; } packed;\n"
    "kernel void k(global uint *out, global const uint *in, uint value, record r,\n"
    "              global uint *shared, local uint *scratch) {\n"
    "    uint i = 0, l = 0, group_size = 1;\n"
    "    for (int d = 2; d >= 0; d--) {\n"
    "        i = i * get_global_size(d) + get_global_id(d) - get_global_offset(d);\n"
    "        l = l * get_local_size(d) + get_local_id(d);\n"
    "        group_size *= get_local_size(d);\n"
    "    }\n";

struct range {
    cl_uint dimensions;
    size_t offset[3], global_size[3], local_size[3]; /* a local size of 0 is left to the platform */
};

static const struct range line = {1, {0}, {ITEMS}, {0}};

struct call {
    cl_kernel kernel;
    struct range range;
    cl_uint set_count, swept_count, mode, mode_used;
    cl_sweep_arg_manycl swept[4];
    cl_event after, event;
};

static struct fixture cl;

static struct memory {
    cl_uint out[MOST_SETS][SET_LENGTH], shared[SET_LENGTH];
} first, expected, actual;

static cl_uint inputs[MOST_SETS][SET_LENGTH], values[MOST_SETS];
static struct record records[MOST_SETS];

static cl_uint random_word(void) {
    static uint64_t state = 1;
    state = state * 6364136223846793005U + 1442695040888963407U;
    return (cl_uint)(state >> 32);
}

static void fill_inputs(void) {
    for (size_t set = 0; set < MOST_SETS; set++) {
        values[set] = random_word() % 1000;
        records[set] = (struct record){(cl_char)-set, {1, (cl_int)set, -3}, (cl_long)set << 40};
        for (size_t i = 0; i < SET_LENGTH; i++) {
            first.out[set][i] = random_word();
            inputs[set][i] = random_word();
            first.shared[i] = random_word();
        }
    }
}

static const size_t *local_size_of(const struct range *range) {
    return range->local_size[0] ? range->local_size : NULL;
}

static cl_kernel build_with(const char *body, const char *options) {
    char source[4096];
    snprintf(source, sizeof source, "%s%s}", prelude, body);
    cl_kernel kernel = build_kernel(cl.context, source, options);
    SUCCEEDS(clSetKernelArg(kernel, 5, ITEMS * sizeof(cl_uint), NULL));
    return kernel;
}

static cl_kernel build(const char *body) {
    return build_with(body, "");
}

static void run_plain(cl_kernel kernel, struct range range, cl_uint set_count) {
    expected = first;
    cl_mem shared = make_buffer(cl.context, SET_SIZE, expected.shared);
    set_buffer(kernel, 4, shared);
    for (cl_uint set = 0; set < set_count; set++) {
        cl_mem out = make_buffer(cl.context, SET_SIZE, expected.out[set]);
        cl_mem in = make_buffer(cl.context, SET_SIZE, inputs[set]);
        set_buffer(kernel, 0, out);
        set_buffer(kernel, 1, in);
        set_int(kernel, 2, (cl_int)values[set]);
        SUCCEEDS(clSetKernelArg(kernel, 3, sizeof records[set], &records[set]));
        SUCCEEDS(clEnqueueNDRangeKernel(cl.queue, kernel, range.dimensions, range.offset,
                                        range.global_size, local_size_of(&range), 0, NULL, NULL));
        SUCCEEDS(clReleaseMemObject(out));
        SUCCEEDS(clReleaseMemObject(in));
    }
    SUCCEEDS(clReleaseMemObject(shared));
    SUCCEEDS(clFinish(cl.queue));
    CHECK(memcmp(&expected, &first, sizeof first) != 0);
}

static cl_mem all_out, all_in, all_shared;

static struct call call_for(cl_kernel kernel, struct range range, cl_uint set_count, cl_uint mode) {
    actual = first;
    set_buffer(kernel, 4, all_shared);
    return (struct call){kernel,
                         range,
                         set_count,
                         4,
                         mode,
                         .swept = {{0, SET_SIZE, NULL, all_out},
                                   {3, sizeof *records, records, NULL},
                                   {1, SET_SIZE, NULL, all_in},
                                   {2, sizeof *values, values, NULL}}};
}

static cl_int enqueue(struct call *call) {
    const struct range *range = &call->range;
    return clEnqueueSweepKernelMANYCL(
        cl.unordered, call->kernel, range->dimensions, range->offset, range->global_size,
        local_size_of(range), call->set_count, call->swept_count, call->swept, call->mode,
        &call->mode_used, call->after != NULL, call->after ? &call->after : NULL, &call->event);
}

/* Returns the mode that was used. */
static cl_uint check_call(struct call call) {
    SUCCEEDS(enqueue(&call));
    complete(call.event);
    CHECK(memcmp(&actual, &expected, sizeof actual) == 0);
    CHECK(call.mode == AUTO || call.mode_used == call.mode);
    return call.mode_used;
}

/* Results */

static void check_both_modes(const char *body, struct range range, cl_uint set_count) {
    printf("%u sets of: %s\n", set_count, body);
    cl_kernel kernel = build(body);
    run_plain(kernel, range, set_count);
    check_call(call_for(kernel, range, set_count, DATA_PARALLEL));
    check_call(call_for(kernel, range, set_count, TASK_PARALLEL));
    SUCCEEDS(clReleaseKernel(kernel));
}

static const char gathering[] = "uint sum = value;"
                                "for (uint j = 0; j < 40; j++)"
                                "    sum = min(sum + 1, in[shared[j * 40 + i % 40] % 1900]);"
                                "out[i] += sum;";

static const char reduction[] =
    "local uint tally; if (l == 0) tally = value; scratch[l] = in[i];"
    "barrier(CLK_LOCAL_MEM_FENCE); atomic_add(&tally, l);"
    "for (uint step = 1; step < group_size; step *= 2) {"
    "    barrier(CLK_LOCAL_MEM_FENCE);"
    "    if (l % (2 * step) == 0 && l + step < group_size && scratch[l + step] > scratch[l])"
    "        scratch[l] = scratch[l + step]; }"
    "barrier(CLK_LOCAL_MEM_FENCE); out[i] = scratch[0] + tally;";

static void any_number_of_sets_works(void) {
    static const cl_uint counts[] = {1, 3, 16, 37, MOST_SETS};
    for (size_t i = 0; i < COUNT_OF(counts); i++)
        check_both_modes(gathering, line, counts[i]);
}

static void any_range_works(void) {
    static const struct range ranges[] = {
        {1, {7}, {ITEMS}, {24}},
        {2, {0, 3}, {40, 12}, {0}},
        {2, {2, 0}, {40, 12}, {8, 3}},
        {3, {1, 2, 3}, {10, 6, 8}, {5, 3, 2}},
    };
    static const char ids[] =
        "uint mix = get_work_dim();"
        "for (uint d = 0; d < 4; d++)"
        "    mix = mix * 31 + get_global_id(d) + get_group_id(d) * 7 + get_local_id(d) * 57 +"
        "          get_num_groups(d) * 101 + get_global_offset(d) * 1009 + get_local_size(d) * 13;"
        "out[i] = mix + value;";
    for (size_t i = 0; i < COUNT_OF(ranges); i++) {
        check_both_modes(ids, ranges[i], 21);
        check_both_modes(reduction, ranges[i], 21);
    }
}

static void any_access_works(void) {
    static const char *const bodies[] = {
        /* Interleaved, with each size of element. */
        "((global uchar *)out)[i * 3] = ((global const ushort *)in)[i + 1] + r.small;",
        "((global ushort *)out)[i] = ((global const long *)in)[i] + r.large >> 35;",
        "((global long *)out)[i] *= ((global const char *)in)[i];",
        "vstore4(as_uint4(sin(convert_float4(vload4(i, in)))), i, out);",
        "global const uint *p = in + value; while (p < in + 1900 && *p % 8) p++; out[i] = *p;",
        "global const uint *p = in; for (uint n = value % 9; n--; p += 5) out[i] ^= *p;",
        "atomic_add(out + in[i] % 8, value); atomic_max(out + 9, in[i]);",
        "uint a[8]; for (int j = 0; j < 8; j++) a[j] = in[j]; out[i] = a[shared[i] % 8];",
        "if (value % 3 == 0) return; if (i % 2) out[i] = r.list[value % 3];",
        /* Left whole: two sizes, a place that is not aligned, and pointers that get away. */
        "out[i] = in[i]; ((global uchar *)(out + 480))[i] = value;",
        "((global packed *)out)[i].word = ((global const packed *)in)[i].word;",
        "out[i] = (value % 2 ? in : shared)[i];",
        "global uint *rows[2] = {out, out + 480}; rows[value % 2][i] = in[i];",
    };
    for (size_t i = 0; i < COUNT_OF(bodies); i++)
        check_both_modes(bodies[i], line, 37);
}

static void one_kernel_works(void) {
    check_both_modes(gathering, line, 128);
}

static void arguments_are_taken_at_the_call(void) {
    cl_kernel kernel = build("out[i] = in[i] + value + shared[i];");
    run_plain(kernel, line, 20);
    for (cl_uint mode = DATA_PARALLEL; mode <= TASK_PARALLEL; mode++) {
        struct call call = call_for(kernel, line, 20, mode);
        call.after = make_user_event(cl.context);
        SUCCEEDS(enqueue(&call));
        CHECK_EQUAL(status_of(call.event), CL_QUEUED);
        CHECK_EQUAL(QUERY(cl_command_type, clGetEventInfo, call.event, CL_EVENT_COMMAND_TYPE),
                    CL_COMMAND_SWEEP_KERNEL_MANYCL);
        values[3] ^= 1;
        set_buffer(kernel, 4, all_in);
        SUCCEEDS(clSetUserEventStatus(call.after, CL_COMPLETE));
        complete(call.after);
        complete(call.event);
        values[3] ^= 1;
        CHECK(memcmp(&actual, &expected, sizeof actual) == 0);
        CHECK_EQUAL(QUERY(cl_uint, clGetKernelInfo, kernel, CL_KERNEL_REFERENCE_COUNT), 1);
    }
    SUCCEEDS(clReleaseKernel(kernel));
}

/* The pick */

static cl_uint pick_for(const char *body, cl_uint set_count) {
    cl_kernel kernel = build(body);
    run_plain(kernel, line, set_count);
    struct call call = call_for(kernel, line, set_count, AUTO);
    begin_capture();
    cl_int status = enqueue(&call);
    const char *log = end_capture();
    SUCCEEDS(status);
    complete(call.event);
    CHECK(memcmp(&actual, &expected, sizeof actual) == 0);
    if (call.mode_used == TASK_PARALLEL)
        CHECK_CONTAINS(log, "is coalesced: 64 work-items run as one");
    /* The second time, the pick is remembered. */
    cl_uint mode = check_call(call_for(kernel, line, set_count, AUTO));
    CHECK_EQUAL(mode, call.mode_used);
    SUCCEEDS(clReleaseKernel(kernel));
    return mode;
}

static void the_pick_follows_the_accesses(void) {
    static const char loop[] = "uint sum = 0; for (uint j = 0; j < %d; j++) sum += in[%s];"
                               "out[i] = sum;";
    static const struct {
        const char *index;
        int turns;
        cl_uint set_count, mode;
    } cases[] = {
        {"shared[i + j] & 1023", 200, 128, TASK_PARALLEL},
        {"i + j", 200, 128, DATA_PARALLEL},                        /* regular */
        {"shared[i + j] + value & 1023", 200, 128, DATA_PARALLEL}, /* does not repeat */
        {"shared[i + j] & 1023", 1, 128, DATA_PARALLEL},           /* does not repay interleaving */
        {"shared[i + j] & 1023", 200, 1, DATA_PARALLEL},           /* fills no lanes */
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char body[256];
        snprintf(body, sizeof body, loop, cases[i].turns, cases[i].index);
        puts(body);
        CHECK_EQUAL(pick_for(body, cases[i].set_count), cases[i].mode);
    }
}

/* Sets that cannot run together */

static void check_obstacle(struct call call, const char *reason) {
    call.mode = TASK_PARALLEL;
    begin_capture();
    cl_int status = enqueue(&call);
    CHECK_CONTAINS(end_capture(), reason);
    CHECK_EQUAL(status, CL_INVALID_OPERATION);
    call.mode = AUTO;
    CHECK_EQUAL(check_call(call), DATA_PARALLEL);
    SUCCEEDS(clReleaseKernel(call.kernel));
}

static struct call prepared(cl_kernel kernel) {
    static const struct range groups = {1, {0}, {ITEMS}, {16}};
    run_plain(kernel, groups, 16);
    return call_for(kernel, groups, 16, AUTO);
}

static void CL_CALLBACK add_value(const cl_work_group_manycl *group, void *const *args) {
    ((cl_uint *)args[0])[group->group_id[0]] += *(const cl_uint *)args[2];
}

static cl_kernel create_c_kernel(void) {
    static const cl_kernel_arg_desc_manycl arguments[] = {
        {CL_KERNEL_ARG_BUFFER_MANYCL, 0},
        {CL_KERNEL_ARG_BUFFER_MANYCL, 0},
        {CL_KERNEL_ARG_VALUE_MANYCL, 4},
        {CL_KERNEL_ARG_VALUE_MANYCL, sizeof(struct record)},
        {CL_KERNEL_ARG_BUFFER_MANYCL, 0}};
    return clCreateKernelFromFunctionMANYCL(cl.context, NULL, "add", add_value, 5, arguments, NULL);
}

static void obstacles_keep_sets_apart(void) {
    check_obstacle(prepared(build("out[i] = shared[i] = shared[i] * 3 + value;")), "sets share");
    check_obstacle(prepared(build("out[i] = 1; if (value > 1000) printf(\"!\");")), "prints");
    check_obstacle(prepared(build("scratch[l] = in[i];"
                                  "for (uint n = value % 4; n--;) barrier(CLK_LOCAL_MEM_FENCE);"
                                  "out[i] = scratch[l];")),
                   "barrier");
    check_obstacle(prepared(build_with("out[i] = work_group_reduce_add(value);", "-cl-std=CL2.0")),
                   "collective");
    check_obstacle(prepared(create_c_kernel()), "C function");

    cl_kernel kernel = build("out[i] = value + (get_pe_id() == 5);");
    SUCCEEDS(clSetKernelPESetMANYCL(kernel, 1, &(cl_uint){5}));
    check_obstacle(prepared(kernel), "reservation");

    struct call call = prepared(build("out[i] = value;"));
    call.swept[2].buffer = all_out;
    check_obstacle(call, "overlaps");
}

/* Under MANYCL_CHECK=1. */
static void checked_mode_sees_each_set(void) {
    cl_kernel kernel = build("out[i] = in[i] + value;");
    run_plain(kernel, line, 16);
    struct call call = call_for(kernel, line, 16, TASK_PARALLEL);
    SUCCEEDS(enqueue(&call));
    complete(call.event);
    CHECK_EQUAL(call.mode_used, DATA_PARALLEL);
    CHECK(memcmp(&actual, &expected, sizeof actual) == 0);

    /* The last work-item now reads into the next set. */
    call.swept[2].size = (ITEMS - 1) * sizeof(cl_uint);
    begin_capture();
    SUCCEEDS(enqueue(&call));
    SUCCEEDS(clFinish(cl.unordered));
    CHECK_CONTAINS(end_capture(), "out-of-bounds");
    SUCCEEDS(clReleaseEvent(call.event));
    SUCCEEDS(clReleaseKernel(kernel));
}

/* Refusals */

/* With one thing changed, the good call is refused and gives neither an event nor a mode. */
#define REFUSES_WITH(code, change)                                                                 \
    (call = good, (change), REFUSES(code, enqueue(&call)), CHECK(!call.event && !call.mode_used))

static void check_refusals(struct call good, cl_mem foreign) {
    struct call call;
    REFUSES_WITH(CL_INVALID_KERNEL, call.kernel = NULL);
    REFUSES_WITH(CL_INVALID_VALUE, call.set_count = 0);
    REFUSES_WITH(CL_INVALID_VALUE, call.swept_count = 0);
    REFUSES_WITH(CL_INVALID_VALUE, call.mode = 3);
    REFUSES_WITH(CL_INVALID_VALUE, call.swept[2].arg_index = 0);
    REFUSES_WITH(CL_INVALID_KERNEL_ARGS, call.swept_count = 3);
    REFUSES_WITH(CL_INVALID_WORK_GROUP_SIZE, call.range.local_size[0] = 7);
    REFUSES_WITH(CL_INVALID_ARG_INDEX, call.swept[0].arg_index = 6);
    REFUSES_WITH(CL_INVALID_ARG_VALUE, call.swept[0].arg_index = 5);
    REFUSES_WITH(CL_INVALID_ARG_VALUE, call.swept[0].values = values);
    REFUSES_WITH(CL_INVALID_ARG_VALUE, call.swept[3].values = NULL);
    REFUSES_WITH(CL_INVALID_ARG_SIZE, call.swept[3].size = 8);
    REFUSES_WITH(CL_INVALID_ARG_SIZE, call.swept[0].size = 0);
    REFUSES_WITH(CL_INVALID_ARG_SIZE, call.swept[0].size = SIZE_MAX / 2 + 1);
    REFUSES_WITH(CL_INVALID_ARG_SIZE, call.set_count = MOST_SETS + 1);
    REFUSES_WITH(CL_INVALID_MEM_OBJECT, call.swept[0].buffer = NULL);
    REFUSES_WITH(CL_INVALID_CONTEXT, call.swept[0].buffer = foreign);
}

static void bad_arguments_are_refused(void) {
    cl_kernel kernel = build("out[i] = value;");
    cl_context other = make_context(1, &cl.device);
    cl_mem foreign = make_buffer(other, sizeof inputs, NULL);
    for (cl_uint mode = AUTO; mode <= TASK_PARALLEL; mode++) {
        check_refusals(call_for(kernel, line, 8, mode), foreign);
        SUCCEEDS(clFinish(cl.unordered));
        CHECK(memcmp(&actual, &first, sizeof actual) == 0);
    }
    CHECK_EQUAL(QUERY(cl_uint, clGetMemObjectInfo, all_out, CL_MEM_REFERENCE_COUNT), 1);
    SUCCEEDS(clReleaseMemObject(foreign));
    SUCCEEDS(clReleaseContext(other));
    SUCCEEDS(clReleaseKernel(kernel));
}

int main(int argc, char **argv) {
    static const struct named_case cases[] = {
        {"counts", any_number_of_sets_works},
        {"ranges", any_range_works},
        {"accesses", any_access_works},
        {"one_kernel", one_kernel_works},
        {"capture", arguments_are_taken_at_the_call},
        {"pick", the_pick_follows_the_accesses},
        {"obstacles", obstacles_keep_sets_apart},
        {"checked", checked_mode_sees_each_set},
        {"refusals", bad_arguments_are_refused},
    };
    fill_inputs();
    cl = open_fixture(8);
    all_out = make_buffer(cl.context, sizeof actual.out, actual.out);
    all_in = make_buffer(cl.context, sizeof inputs, inputs);
    all_shared = make_buffer(cl.context, SET_SIZE, actual.shared);
    int status = run_named_case(argc, argv, cases, COUNT_OF(cases));
    SUCCEEDS(clReleaseMemObject(all_out));
    SUCCEEDS(clReleaseMemObject(all_in));
    SUCCEEDS(clReleaseMemObject(all_shared));
    close_fixture(&cl);
    return status;
}
