/* Three independent kernels share the array. One at a time on 64 PEs, their 136, 72 and 72 equal
 * work-groups take 3 + 2 + 2 rounds, as each leaves most PEs idle in its last. Side by side on 32,
 * 16 and 16 PEs, they take 5. */
#include "samples/support/sample.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

extern const char task_mix_source[];

/* PERIOD and the factors are those of the kernels. */
enum { GROUP_SIZE = 64, TASK_COUNT = 3, PERIOD = 251 };

static size_t steps = 10000;

static const struct sample_option options[] = {
    {"--size", "steps that each work-item computes", &steps, 1, 1 << 24},
    {0},
};

struct task {
    const char *name;
    float factor;
    size_t group_count, quarters; /* of the PEs */
    cl_kernel kernel;
    cl_command_queue queue;
    cl_mem results;
};

static size_t pes_of(const struct sample *sample, const struct task *task) {
    size_t count = sample->pe_count * task->quarters / 4;
    return count > 0 ? count : 1;
}

static size_t rounds_of(const struct task *task, size_t pe_count) {
    return (task->group_count + pe_count - 1) / pe_count;
}

static void open_task(const struct sample *sample, struct task *task) {
    cl_int step_count = (cl_int)steps;
    task->kernel = sample_kernel(sample, task->name);
    task->queue = sample_queue(sample, 0);
    task->results = sample_buffer(sample, task->group_count * GROUP_SIZE * sizeof(float), NULL);
    SET_ARGUMENT(task->kernel, 0, task->results);
    SET_ARGUMENT(task->kernel, 1, step_count);
    if (sample->reserve_pes)
        MUST(sample->reserve_pes(task->kernel, (cl_uint)pes_of(sample, task)));
}

static void start_task(const struct task *task) {
    size_t local_size = GROUP_SIZE, global_size = task->group_count * GROUP_SIZE;
    MUST(clEnqueueNDRangeKernel(task->queue, task->kernel, 1, NULL, &global_size, &local_size, 0,
                                NULL, NULL));
    MUST(clFlush(task->queue));
}

static size_t count_mismatches(const struct task *task) {
    float expected[PERIOD];
    for (size_t i = 0; i < PERIOD; i++)
        expected[i] = (float)i;
    for (size_t step = 0; step < steps; step++)
        for (size_t i = 0; i < PERIOD; i++)
            expected[i] = fmaf(expected[i], task->factor, 1);

    size_t count = task->group_count * GROUP_SIZE, mismatches = 0;
    float *results = allocate(count, sizeof *results);
    MUST(clEnqueueReadBuffer(task->queue, task->results, CL_TRUE, 0, count * sizeof *results,
                             results, 0, NULL, NULL));
    for (size_t i = 0; i < count; i++)
        mismatches += results[i] != expected[i % PERIOD];
    free(results);
    return mismatches;
}

static void print_rounds(const struct sample *sample, const struct task *tasks) {
    size_t in_turn = 0, side_by_side = 0, reserved = 0;
    for (const struct task *task = tasks; task < tasks + TASK_COUNT; task++) {
        size_t pe_count = pes_of(sample, task), rounds = rounds_of(task, pe_count);
        printf("%-6s %3zu work-groups on %4zu PEs of its own: %3zu rounds\n", task->name,
               task->group_count, pe_count, rounds);
        in_turn += rounds_of(task, sample->pe_count);
        side_by_side = rounds > side_by_side ? rounds : side_by_side;
        reserved += pe_count;
    }
    if (reserved <= sample->pe_count)
        printf("Rounds on %u PEs, by arithmetic: %zu side by side, %zu one kernel at a time\n",
               sample->pe_count, side_by_side, in_turn);
}

int main(int argc, char **argv) {
    struct sample sample = sample_open(
        argc, argv, "Runs three kernels side by side, on half and two quarters of the PEs.",
        options, task_mix_source);
    struct task tasks[TASK_COUNT] = {
        {.name = "filter", .factor = 0.9999f, .group_count = 136, .quarters = 2},
        {.name = "track", .factor = -0.9998f, .group_count = 72, .quarters = 1},
        {.name = "encode", .factor = 0.9997f, .group_count = 72, .quarters = 1},
    };
    for (size_t i = 0; i < TASK_COUNT; i++)
        open_task(&sample, &tasks[i]);
    for (size_t i = 0; i < TASK_COUNT; i++)
        start_task(&tasks[i]);
    size_t mismatches = 0;
    for (size_t i = 0; i < TASK_COUNT; i++)
        mismatches += count_mismatches(&tasks[i]);
    if (sample.reserve_pes)
        print_rounds(&sample, tasks);
    sample_close(&sample);
    return report_mismatches(mismatches);
}
