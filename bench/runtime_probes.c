/* The probes of a platform's own costs. Most use a kernel that counts its launches, so that each
 * can check its result without a peer. */
#include "bench/counter.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>

enum {
    FEW_ITEMS = 64,
    COPY_SIZE = 128 << 20,
    BASE_STATEMENTS = 300,
    BASE_ITEMS = 1 << 20,
    STATEMENTS_PER_ITEM = 30,
    BASE_COMMANDS = 10000,
};

void probe_latency(struct probe *probe) {
    double start = seconds_now();
    struct counter counter = open_counter(probe, FEW_ITEMS);
    enqueue_count(&counter, NULL);
    check_counts(&counter);
    report_figure(probe, "first result", "ms", (seconds_now() - start) * 1e3);
    report_peak_memory(probe);
    report_figure(probe, "round trip", "us", time_action(probe, round_trip, &counter) * 1e6);
    report_figure(probe, "chained launch", "us",
                  time_action(probe, chain, &counter) * 1e6 / CHAIN_LENGTH);
    check_counts(&counter);
}

static void rebuild(void *counter) {
    use_source(counter, counting_source);
}

static void rebuild_and_run(void *counter) {
    rebuild(counter);
    round_trip(counter);
}

void probe_rebuild(struct probe *probe) {
    struct counter counter = open_counter(probe, FEW_ITEMS);
    report_figure(probe, "build", "us", time_action(probe, rebuild, &counter) * 1e6);
    report_figure(probe, "build and run", "us",
                  time_action(probe, rebuild_and_run, &counter) * 1e6);
    check_counts(&counter);
}

static double cpu_seconds_while_asleep(double seconds) {
    struct timespec pause = {(time_t)seconds, (long)(seconds * 1e9) % 1000000000};
    clock_t before = clock();
    while (nanosleep(&pause, &pause) != 0)
        continue;
    return (double)(clock() - before) / CLOCKS_PER_SEC;
}

/* Workers may spin for a while before they sleep, so the start is shown apart. */
void probe_idle(struct probe *probe) {
    struct counter counter = open_counter(probe, FEW_ITEMS << 10);
    round_trip(&counter);
    report_aside(probe, "CPU in the first 100 ms", "ms", cpu_seconds_while_asleep(0.1) * 1e3);
    report_aside(probe, "CPU after that", "ms/s",
                 cpu_seconds_while_asleep(probe->seconds) / probe->seconds * 1e3);
    check_counts(&counter);
}

/* Copies */

struct copier {
    const struct probe *probe;
    unsigned char *original, *result;
    cl_mem first, second;
};

static void copy_in(void *state) {
    const struct copier *copier = state;
    write_buffer(copier->probe, copier->first, COPY_SIZE, copier->original);
}

static void copy_across(void *state) {
    const struct copier *copier = state;
    MUST(clEnqueueCopyBuffer(copier->probe->queue, copier->first, copier->second, 0, 0, COPY_SIZE,
                             0, NULL, NULL));
    MUST(clFinish(copier->probe->queue));
}

static void copy_out(void *state) {
    const struct copier *copier = state;
    read_buffer(copier->probe, copier->second, COPY_SIZE, copier->result);
}

static void copy_on_host(void *state) {
    const struct copier *copier = state;
    memcpy(copier->result, copier->original, COPY_SIZE);
}

void probe_copies(struct probe *probe) {
    open_device(probe);
    struct copier copier = {probe, allocate(COPY_SIZE), allocate(COPY_SIZE),
                            make_buffer(probe, COPY_SIZE), make_buffer(probe, COPY_SIZE)};
    for (size_t i = 0; i < COPY_SIZE; i++)
        copier.original[i] = (unsigned char)(i % 251);
    report_figure(probe, "write", "ms", time_action(probe, copy_in, &copier) * 1e3);
    report_figure(probe, "copy", "ms", time_action(probe, copy_across, &copier) * 1e3);
    report_figure(probe, "read", "ms", time_action(probe, copy_out, &copier) * 1e3);
    if (memcmp(copier.result, copier.original, COPY_SIZE) != 0)
        fail("the copies changed the data");
    report_aside(probe, "memcpy", "ms", time_action(probe, copy_on_host, &copier) * 1e3);
    free(copier.original);
    free(copier.result);
}

/* Scaling. Each of these returns the seconds that the part which grows took. */

/* A kernel that counts only if a long computation gives what it gives on the host. */
static char *make_long_source(size_t statements) {
    char *source = NULL;
    size_t size;
    FILE *text = open_memstream(&source, &size);
    if (!text)
        fail("out of memory");
    fputs("kernel void run(global uint *counts) {\nuint x = counts[get_global_id(0)] >> 31;\n",
          text);
    cl_uint x = 0;
    for (cl_uint i = 0; i < statements; i++) {
        fprintf(text, "x = (x ^ x >> %u) * %uu + 7;\n", i % 13 + 3, 2 * i + 3);
        x = (x ^ x >> (i % 13 + 3)) * (2 * i + 3) + 7;
    }
    fprintf(text, "counts[get_global_id(0)] += x == %uu;\n}\n", x);
    if (fclose(text) != 0)
        fail("out of memory");
    return source;
}

static double time_source(struct counter *counter, size_t factor) {
    char *source = make_long_source(BASE_STATEMENTS * factor);
    double start = seconds_now();
    use_source(counter, source);
    round_trip(counter);
    free(source);
    return seconds_now() - start;
}

/* With arithmetic to do, the time depends little on whether the buffer still fits in cache. */
static double time_items(struct counter *counter) {
    char *source = make_long_source(STATEMENTS_PER_ITEM);
    use_source(counter, source);
    free(source);
    return time_action(counter->probe, round_trip, counter);
}

/* The commands wait behind an event, so that all of them are in the queue at once. */
static double time_commands(struct counter *counter, size_t factor) {
    cl_int status;
    cl_event gate = clCreateUserEvent(counter->probe->context, &status);
    require_success(status, "clCreateUserEvent");
    double start = seconds_now();
    for (size_t i = 0; i < BASE_COMMANDS * factor; i++)
        enqueue_count(counter, i == 0 ? gate : NULL);
    MUST(clSetUserEventStatus(gate, CL_COMPLETE));
    MUST(clFinish(counter->probe->queue));
    return seconds_now() - start;
}

/* The job is what grows and by how much, as in "source x10". */
void probe_scaling(struct probe *probe) {
    size_t factor = strtoul(strrchr(probe->job, 'x') + 1, NULL, 10);
    bool grows_items = strstr(probe->job, "work-items") != NULL;
    struct counter counter = open_counter(probe, grows_items ? BASE_ITEMS * factor : FEW_ITEMS);
    round_trip(&counter);
    double seconds = grows_items                    ? time_items(&counter)
                     : strstr(probe->job, "source") ? time_source(&counter, factor)
                                                    : time_commands(&counter, factor);
    report_figure(probe, "time", "ms", seconds * 1e3);
    report_peak_memory(probe);
    check_counts(&counter);
}
