/* The probes that run a workload. */
#include "bench/probe.h"
#include "bench/workload.h"

#include <stdlib.h>
#include <time.h>

struct run {
    const struct probe *probe;
    struct workload workload;
    cl_mem buffers[MOST_ARGUMENTS]; /* NULL for other arguments */
    cl_kernel kernel;
};

static void fill_buffers(const struct run *run) {
    for (unsigned i = 0; i < run->workload.argument_count; i++) {
        if (!run->buffers[i])
            continue;
        void *contents = initial_contents(&run->workload, i);
        write_buffer(run->probe, run->buffers[i], run->workload.arguments[i].size, contents);
        free(contents);
    }
}

static struct run prepare(struct probe *probe) {
    struct run run = {.probe = probe, .workload = read_workload(probe->job)};
    open_device(probe);
    for (unsigned i = 0; i < run.workload.argument_count; i++)
        if (run.workload.arguments[i].kind == ARGUMENT_BUFFER)
            run.buffers[i] = make_buffer(probe, run.workload.arguments[i].size);
    fill_buffers(&run);
    return run;
}

static void build(struct run *run) {
    run->kernel = build_kernel(run->probe, run->workload.source);
    for (unsigned i = 0; i < run->workload.argument_count; i++) {
        const struct argument *argument = &run->workload.arguments[i];
        if (run->buffers[i])
            MUST(clSetKernelArg(run->kernel, i, sizeof(cl_mem), &run->buffers[i]));
        else
            MUST(clSetKernelArg(run->kernel, i, argument->size,
                                argument->kind == ARGUMENT_SCALAR ? argument->scalar : NULL));
    }
}

static void launch(void *state) {
    const struct run *run = state;
    const struct workload *workload = &run->workload;
    MUST(clEnqueueNDRangeKernel(
        run->probe->queue, run->kernel, workload->dimensions, NULL, workload->global_size,
        workload->local_size[0] ? workload->local_size : NULL, 0, NULL, NULL));
    MUST(clFinish(run->probe->queue));
}

static void save_outputs(const struct run *run) {
    FILE *file = fopen(run->probe->outputs_path, "wb");
    bool is_saved = file != NULL;
    for (unsigned i = 0; is_saved && i < run->workload.argument_count; i++) {
        if (!run->buffers[i])
            continue;
        size_t size = run->workload.arguments[i].size;
        void *contents = allocate(size);
        read_buffer(run->probe, run->buffers[i], size, contents);
        is_saved = fwrite(contents, 1, size, file) == size;
        free(contents);
    }
    if (!file || fclose(file) != 0 || !is_saved)
        fail("cannot write %s", run->probe->outputs_path);
}

static void time_warm_launch(struct probe *probe,
                             double (*timer)(const struct probe *, void (*)(void *), void *)) {
    struct run run = prepare(probe);
    build(&run);
    report_figure(probe, "", "ms", timer(probe, launch, &run) * 1e3);
    /* The code that was timed is the code to check, and it may not be the code that ran first. */
    fill_buffers(&run);
    launch(&run);
    save_outputs(&run);
}

void probe_steady(struct probe *probe) {
    time_warm_launch(probe, time_action);
}

/* Repeats the action until the process has used that much CPU time, and returns the mean. */
static double spend(double seconds, void (*action)(void *), void *state) {
    clock_t start = clock();
    for (unsigned count = 1;; count++) {
        action(state);
        double spent = (double)(clock() - start) / CLOCKS_PER_SEC;
        if (spent >= seconds)
            return spent / count;
    }
}

/* Other work on the machine disturbs this far less than it does the time on the wall. */
static double cpu_time_of_action(const struct probe *probe, void (*action)(void *), void *state) {
    spend(probe->seconds, action, state);
    return spend(probe->seconds / 4, action, state);
}

void probe_effort(struct probe *probe) {
    time_warm_launch(probe, cpu_time_of_action);
}

void probe_cold(struct probe *probe) {
    struct run run = prepare(probe);
    double start = seconds_now();
    build(&run);
    launch(&run);
    report_figure(probe, "", "ms", (seconds_now() - start) * 1e3);
    save_outputs(&run);
}
