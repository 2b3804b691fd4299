/* The default split and the default placement against all others, in the timing model. They come
 * from the compiler's estimate, but are judged on what a recording says that work-groups really
 * did. The devices are "mixed", "accelerator" and "uniform". */
#include "common/settings.h"
#include "model/replay.h"
#include "tests/tools/shell.h"
#include "tools/recording/reader.h"

enum { MIXED, ACCELERATOR, UNIFORM, ROOT_COUNT, MOST_PARTS = 3, MOST_BUFFERS = 3 };

/* The ways to divide among three devices grow with the square of this. */
enum { MOST_SLICES_FOR_THREE = 64 };

/* Buffers come first among the arguments, then any local memory, and last one int. */
static const struct workload {
    const char *source; /* or the name of a sample's file */
    size_t global_size[2], local_size[2];
    size_t words[MOST_BUFFERS]; /* in each buffer */
    cl_int number;
} workloads[] = {
    {"split_matrix.cl", {128, 128}, {32, 2}, {16384, 16384, 16384}, 128},
    {"split_interpolation.cl", {65536, 1}, {256, 1}, {65536, 65536, 1025}, 1024},
    {"split_integration.cl", {16384, 1}, {64, 1}, {256}, 64},
    {"split_sort.cl", {2048, 1}, {8, 1}, {2048, 2048}, 2048},
    {"nearest_neighbour.cl", {32768, 1}, {128, 1}, {32768, 65536, 64}, 32},
#define KERNEL(name, body)                                                                         \
    "kernel void " #name "(global float *a, global float *b, int n) {"                             \
    "    int i = get_global_id(0);" body "}"
    {KERNEL(copy, "a[i] = b[i];"), {262144, 1}, {256, 1}, {262144, 262144}, 0},
    {KERNEL(rising, "for (int k = 0; k < i; k++) a[i] += k;"), {2048, 1}, {8, 1}, {2048, 2048}, 0},
    {KERNEL(falling, "int s = 0; for (int k = i; k < n; k++) s = s * 3 + k; a[i] = s;"),
     {2048, 1},
     {4, 1},
     {2048, 2048},
     2048},
    {KERNEL(guarded, "if (i < n) for (int k = 0; k < 50; k++) a[i] = exp(b[i] + k);"),
     {4096, 1},
     {16, 1},
     {4096, 4096},
     1500},
    {KERNEL(doubles, "double s = i; for (int k = 0; k < n; k++) s = s / 3 + k; a[i] = s;"),
     {4096, 1},
     {16, 1},
     {4096, 4096},
     30},
    {KERNEL(escape,
            "float x = 0; int k = 0; for (; k < n && x < 2; k++) x = x * x + i * 1e-4f; a[i] = k;"),
     {8192, 1},
     {16, 1},
     {8192, 8192},
     200},
    {KERNEL(few, "for (int k = 0; k < n; k++) a[i] += k;"), {640, 1}, {16, 1}, {640, 640}, 100},
};

/* Some of a root device's PEs. */
struct piece {
    unsigned root, first, count;
};

static const struct piece line_ups[][MOST_PARTS] = {
    {{MIXED, 0, 16}, {MIXED, 16, 48}},   {{MIXED, 16, 48}, {MIXED, 0, 16}},
    {{UNIFORM, 0, 7}, {UNIFORM, 7, 57}}, {{UNIFORM, 0, 64}, {ACCELERATOR, 0, 64}},
    {{MIXED, 0, 64}, {UNIFORM, 0, 20}},  {{ACCELERATOR, 0, 8}, {MIXED, 0, 16}, {UNIFORM, 0, 32}},
};

static cl_device_id roots[ROOT_COUNT];
static cl_context context;
static cl_command_queue queue;
static cl_mem buffers[MOST_BUFFERS];

/* The live device */

static bool is_sample(const struct workload *workload) {
    return !strchr(workload->source, '{');
}

static void release_buffers(void) {
    for (size_t i = 0; i < MOST_BUFFERS && buffers[i]; i++)
        SUCCEEDS(clReleaseMemObject(buffers[i]));
    memset(buffers, 0, sizeof buffers);
}

static cl_kernel prepare(const struct workload *workload) {
    static cl_int zeros[262144];
    char command[128];
    snprintf(command, sizeof command, "cat \"$SAMPLES\"/%.64s", workload->source);
    cl_kernel kernel =
        build_kernel(context, is_sample(workload) ? shell(0, command) : workload->source, "");
    cl_uint last = QUERY(cl_uint, clGetKernelInfo, kernel, CL_KERNEL_NUM_ARGS) - 1;
    release_buffers();
    for (cl_uint i = 0; i < last; i++) {
        size_t size = workload->words[i] * sizeof(cl_int);
        if (size > 0) {
            buffers[i] = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, size, zeros, NULL);
            set_buffer(kernel, i, buffers[i]);
        } else {
            SUCCEEDS(clSetKernelArg(kernel, i, 1024, NULL));
        }
    }
    set_int(kernel, last, workload->number);
    return kernel;
}

static void run_plain(void) {
    for (const struct workload *next = workloads; next < workloads + COUNT_OF(workloads); next++) {
        cl_kernel kernel = prepare(next);
        SUCCEEDS(clEnqueueNDRangeKernel(queue, kernel, 2, NULL, next->global_size, next->local_size,
                                        0, NULL, NULL));
        SUCCEEDS(clReleaseKernel(kernel));
    }
}

/* Each sample's kernel three times, with each value of CL_PLACE_ALL_MANYCL in turn. */
static void run_placed(void) {
    for (const struct workload *next = workloads; is_sample(next); next++) {
        cl_kernel kernel = prepare(next);
        for (cl_int all = CL_PLACEMENT_AUTO_MANYCL; all <= CL_PLACEMENT_COPIED_MANYCL; all++)
            SUCCEEDS(clEnqueuePlacedKernelMANYCL(
                queue, kernel, 2, NULL, next->global_size, next->local_size,
                (cl_spread_properties_manycl[]){CL_PLACE_ALL_MANYCL, all, 0}, 0, NULL, NULL));
        SUCCEEDS(clReleaseKernel(kernel));
    }
}

static cl_device_id make_device(struct piece piece) {
    cl_device_partition_property_ext names[67] = {CL_DEVICE_PARTITION_BY_NAMES_EXT};
    for (unsigned i = 0; i < piece.count; i++)
        names[1 + i] = piece.first + i;
    names[1 + piece.count] = CL_PARTITION_BY_NAMES_LIST_END_EXT;
    cl_device_id device;
    clCreateSubDevicesEXT_fn create = clGetExtensionFunctionAddress("clCreateSubDevicesEXT");
    SUCCEEDS(create(roots[piece.root], names, 1, &device, NULL));
    return device;
}

/* All three buffers are touched repeatedly, but two are written by both parts. */
static void run_placed_parts(void) {
    static const struct workload workload = {
        "kernel void parts(global int *rows, global int *columns, global int *total, int n) {"
        "    int x = get_global_id(0), y = get_global_id(1);"
        "    for (int k = 0; k < n; k++)"
        "        rows[y * 32 + x]++, columns[x * 32 + y]++, atomic_inc(total);"
        "}",
        {32, 32},
        {4, 4},
        {1024, 1024, 1},
        10};
    cl_kernel kernel = prepare(&workload);
    const cl_device_id devices[] = {make_device(line_ups[0][0]), make_device(line_ups[0][1])};
    const cl_spread_properties_manycl properties[] = {
        CL_SPLIT_RULE_MANYCL, CL_SPLIT_BY_PE_COUNT_MANYCL, CL_PLACE_ALL_MANYCL,
        CL_PLACEMENT_AUTO_MANYCL, 0};
    SUCCEEDS(clEnqueueSplitKernelMANYCL(queue, kernel, 2, NULL, workload.global_size,
                                        workload.local_size, 2, devices, properties, 0, NULL,
                                        NULL));
    SUCCEEDS(clReleaseDevice(devices[0]));
    SUCCEEDS(clReleaseDevice(devices[1]));
    SUCCEEDS(clReleaseKernel(kernel));
}

/* What parts copy depends on the cut, so each cut has to be recorded. The default comes first. */
static void run_placed_cuts(void) {
    const struct workload *matrix = workloads;
    cl_kernel kernel = prepare(matrix);
    const cl_device_id devices[] = {make_device((struct piece){ACCELERATOR, 0, 40}),
                                    make_device((struct piece){UNIFORM, 0, 24})};
    size_t shares[2], slice_count = matrix->global_size[1] / matrix->local_size[1];
    cl_spread_properties_manycl properties[] = {CL_PLACE_ALL_MANYCL, CL_PLACEMENT_AUTO_MANYCL, 0,
                                                (cl_spread_properties_manycl)shares, 0};
    for (size_t cut = 0; cut <= slice_count + 1; cut++) {
        SUCCEEDS(clEnqueueSplitKernelMANYCL(queue, kernel, 2, NULL, matrix->global_size,
                                            matrix->local_size, 2, devices, properties, 0, NULL,
                                            NULL));
        SUCCEEDS(clFinish(queue));
        properties[2] = CL_SPLIT_SHARES_MANYCL;
        shares[0] = cut;
        shares[1] = slice_count - cut;
    }
    SUCCEEDS(clReleaseDevice(devices[0]));
    SUCCEEDS(clReleaseDevice(devices[1]));
    SUCCEEDS(clReleaseKernel(kernel));
}

/* Stores the slices of each part, and returns how many work-groups a slice has. */
static size_t split_by_default(const struct workload *workload, cl_kernel kernel,
                               const struct piece *pieces, cl_uint count, size_t *slices) {
    cl_device_id devices[MOST_PARTS];
    for (cl_uint i = 0; i < count; i++)
        devices[i] = make_device(pieces[i]);
    /* Only the decision is wanted, so the launch is made to fail before it runs. */
    cl_event gate = make_user_event(context), event;
    cl_split_part_manycl parts[MOST_PARTS];
    SUCCEEDS(clEnqueueSplitKernelMANYCL(queue, kernel, 2, NULL, workload->global_size,
                                        workload->local_size, count, devices, NULL, 1, &gate,
                                        &event));
    SUCCEEDS(clGetEventSplitMANYCL(event, count, parts, NULL));
    SUCCEEDS(clSetUserEventStatus(gate, -1));
    SUCCEEDS(clReleaseEvent(gate));
    SUCCEEDS(clReleaseEvent(event));
    cl_uint last = workload->global_size[1] > 1;
    for (cl_uint i = 0; i < count; i++) {
        CHECK_EQUAL(parts[i].dimension, last);
        slices[i] = parts[i].size / workload->local_size[last];
        SUCCEEDS(clReleaseDevice(devices[i]));
    }
    return last ? workload->global_size[0] / workload->local_size[0] : 1;
}

/* The model */

struct contest {
    const struct run *recorded;
    const struct run_launch *whole;
    const struct piece *pieces;
    cl_uint part_count;
    size_t slice_size;
};

/* Appends the recorded work-groups from `first` up to `end`, and returns how many stretches. */
static size_t take_groups(const struct run_launch *whole, uint64_t first, uint64_t end,
                          struct run_stretch *stretches) {
    size_t count = 0;
    for (uint64_t i = 0, start = 0; i < whole->stretch_count;
         start += whole->stretches[i++].group_count) {
        uint64_t from = larger_of(start, first),
                 to = smaller_of(start + whole->stretches[i].group_count, end);
        if (from < to) {
            stretches[count] = whole->stretches[i];
            stretches[count++].group_count = to - from;
        }
    }
    return count;
}

static picoseconds makespan_of(const struct contest *contest, const size_t *slices) {
    static struct run_stretch stretches[MOST_PARTS][1024];
    struct run_command commands[MOST_PARTS];
    struct pe_set pes[MOST_PARTS];
    uint64_t first = 0;
    for (cl_uint i = 0; i < contest->part_count; first += slices[i++] * contest->slice_size) {
        struct piece piece = contest->pieces[i];
        pe_set_clear(&pes[i], 64);
        for (unsigned pe = piece.first; pe < piece.first + piece.count; pe++)
            pe_set_add(&pes[i], pe);
        commands[i] =
            (struct run_command){RUN_LAUNCH, "part", piece.root, .launch = *contest->whole};
        commands[i].launch.pes = &pes[i];
        commands[i].launch.stretches = stretches[i];
        commands[i].launch.stretch_count = take_groups(
            contest->whole, first, first + slices[i] * contest->slice_size, stretches[i]);
    }
    struct run run = *contest->recorded;
    run.commands = commands;
    run.command_count = contest->part_count;
    struct replay *replay = replay_create(&run, NULL);
    struct replay_result result;
    CHECK(replay && replay_play(replay, &(struct replay_options){0}, &result) == REPLAY_DONE);
    replay_destroy(replay);
    return result.makespan;
}

/* Over every way to give `left` slices to the parts from `part` on. */
static picoseconds best_makespan(const struct contest *contest, size_t *slices, cl_uint part,
                                 size_t left) {
    if (part + 1 == contest->part_count) {
        slices[part] = left;
        return makespan_of(contest, slices);
    }
    picoseconds best = TIME_NEVER;
    for (slices[part] = 0; slices[part] <= left; slices[part]++)
        best = smaller_of(best, best_makespan(contest, slices, part + 1, left - slices[part]));
    return best;
}

/* Returns the worst ratio of the default to the best. */
static double compete(const struct workload *workload, const struct run *run,
                      const struct run_command *command) {
    cl_kernel kernel = prepare(workload);
    double worst = 0;
    printf("%-12s", command->name);
    for (size_t i = 0; i < COUNT_OF(line_ups); i++) {
        struct contest contest = {run, &command->launch, line_ups[i], line_ups[i][2].count ? 3 : 2,
                                  0};
        size_t slices[MOST_PARTS];
        contest.slice_size =
            split_by_default(workload, kernel, line_ups[i], contest.part_count, slices);
        size_t slice_count = launch_group_count(contest.whole) / contest.slice_size;
        if (contest.part_count > 2 && slice_count > MOST_SLICES_FOR_THREE)
            continue;
        double chosen = (double)makespan_of(&contest, slices);
        double ratio = chosen / (double)best_makespan(&contest, slices, 0, slice_count);
        printf(" %.3f", ratio);
        worst = ratio > worst ? ratio : worst;
    }
    printf("\n");
    SUCCEEDS(clReleaseKernel(kernel));
    return worst;
}

static void near_best(void) {
    shell(0, "manycl record -o search.json -- test_split_modelled run_plain");
    struct recording recording;
    CHECK(recording_read("search.json", &recording));
    static struct profile profiles[MAX_DEVICES];
    static struct run_device devices[ROOT_COUNT];
    CHECK_EQUAL(profile_load_list(getenv("MANYCL_PROFILE"), profiles, &(struct profile_error){0}),
                ROOT_COUNT);
    for (size_t i = 0; i < ROOT_COUNT; i++)
        devices[i].profile = profiles[i];
    struct run *run = &recording.run;
    run->devices = devices;
    run->device_count = ROOT_COUNT;
    size_t count = 0, failures = 0;
    for (size_t i = 0; i < run->command_count; i++)
        if (run->commands[i].kind == RUN_LAUNCH)
            failures += compete(&workloads[count++], run, &run->commands[i]) > 1.05;
    CHECK_EQUAL(count, COUNT_OF(workloads));
    CHECK_EQUAL(failures, 0);
    recording_free(&recording);
}

static void placed_near_best(void) {
    shell(0, "manycl record -o cuts.json -- test_split_modelled run_placed_cuts");
    struct recording recording;
    CHECK(recording_read("cuts.json", &recording));
    struct replay *replay = replay_create(&recording.run, NULL);
    struct replay_result result;
    CHECK(replay && replay_play(replay, &(struct replay_options){0}, &result) == REPLAY_DONE);
    picoseconds start = 0, chosen = 0, best = TIME_NEVER;
    for (size_t i = 0; i < recording.run.command_count; i++) {
        picoseconds end = result.timings[i].end;
        if (recording.run.commands[i].kind != RUN_HOST_WAIT || end == start)
            continue;
        if (start == 0)
            chosen = end;
        else
            best = smaller_of(best, end - start);
        start = end;
    }
    printf("%.3f\n", (double)chosen / (double)best);
    CHECK(best <= chosen && (double)chosen <= 1.05 * (double)best);
    replay_destroy(replay);
    recording_free(&recording);
}

/* It is recorded on a device with no memory of its own, and replayed on one with some. */
static void never_worse(void) {
    shell(0, "manycl record -o placed.json -- test_split_modelled run_placed");
    struct recording recording;
    struct profile accelerator;
    CHECK(recording_read("placed.json", &recording) &&
          profile_load("accelerator", &accelerator, &(struct profile_error){0}));
    struct replay *replay = replay_create(&recording.run, &accelerator);
    struct replay_result result;
    CHECK(replay && replay_play(replay, &(struct replay_options){0}, &result) == REPLAY_DONE);
    size_t count = 0, better_than_both = 0;
    picoseconds times[3] = {0};
    for (size_t i = 0; i < recording.run.command_count; i++) {
        if (recording.run.commands[i].kind != RUN_LAUNCH)
            continue;
        times[count++ % 3] = result.timings[i].end - result.timings[i].ready;
        if (count % 3 != 0)
            continue;
        picoseconds chosen = times[CL_PLACEMENT_AUTO_MANYCL];
        picoseconds never = times[CL_PLACEMENT_IN_PLACE_MANYCL],
                    always = times[CL_PLACEMENT_COPIED_MANYCL];
        printf("%-12s %.3f %.3f\n", recording.run.commands[i].name, (double)never / (double)chosen,
               (double)always / (double)chosen);
        CHECK(chosen <= smaller_of(never, always));
        better_than_both += chosen < smaller_of(never, always);
    }
    CHECK(count == 3 * 5 && better_than_both > 0);
    replay_destroy(replay);
    recording_free(&recording);
}

/* The sample runs on a device with no memory of its own. */
static void reported(void) {
    CHECK_CONTAINS(shell(0, "manycl record -o chosen.json -- nearest_neighbour --size 1024 --only "
                            "4 && manycl report chosen.json --profile accelerator"),
                   "  nearest of find_nearest: in place\n"
                   "  queries of find_nearest: in place\n"
                   "  sites of find_nearest: copied in\n");
    CHECK_CONTAINS(shell(0, "manycl record -o forced.json -- nearest_neighbour --size 1024 --only "
                            "3 && manycl report forced.json --profile accelerator"),
                   "  nearest of find_nearest: copied in and back (overridden)\n"
                   "  queries of find_nearest: copied in (overridden)\n");
    CHECK_CONTAINS(shell(0, "manycl record -o parts.json -- test_split_modelled run_placed_parts "
                            "&& manycl report parts.json --profile accelerator"),
                   "  rows of parts: copied in and back\n"
                   "  columns of parts: in place\n"
                   "  total of parts: in place\n");
}

int main(int argc, char **argv) {
    static const struct named_case cases[] = {{"near_best", near_best},
                                              {"placed_near_best", placed_near_best},
                                              {"never_worse", never_worse},
                                              {"reported", reported},
                                              {"run_plain", run_plain},
                                              {"run_placed", run_placed},
                                              {"run_placed_cuts", run_placed_cuts},
                                              {"run_placed_parts", run_placed_parts}};
    SUCCEEDS(clGetDeviceIDs(first_platform(), CL_DEVICE_TYPE_ALL, ROOT_COUNT, roots, NULL));
    context = make_context(ROOT_COUNT, roots);
    queue = make_queue(context, roots[MIXED], 0);
    int status = run_named_case(argc, argv, cases, COUNT_OF(cases));
    SUCCEEDS(clFinish(queue));
    release_buffers();
    SUCCEEDS(clReleaseCommandQueue(queue));
    SUCCEEDS(clReleaseContext(context));
    return status;
}
