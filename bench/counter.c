#include "bench/counter.h"

#include <stdlib.h>

const char counting_source[] =
    "kernel void run(global uint *counts) { counts[get_global_id(0)] += 1; }";

void use_source(struct counter *counter, const char *source) {
    if (counter->kernel)
        MUST(clReleaseKernel(counter->kernel));
    counter->kernel = build_kernel(counter->probe, source);
    MUST(clSetKernelArg(counter->kernel, 0, sizeof(cl_mem), &counter->buffer));
}

struct counter open_counter(struct probe *probe, size_t items) {
    open_device(probe);
    size_t size = items * sizeof(cl_uint);
    struct counter counter = {.probe = probe, .items = items, .buffer = make_buffer(probe, size)};
    void *zeros = allocate(size);
    write_buffer(probe, counter.buffer, size, zeros);
    free(zeros);
    use_source(&counter, counting_source);
    return counter;
}

void enqueue_count(struct counter *counter, cl_event after) {
    MUST(clEnqueueNDRangeKernel(counter->probe->queue, counter->kernel, 1, NULL, &counter->items,
                                NULL, after != NULL, after ? &after : NULL, NULL));
    counter->launches++;
}

void round_trip(void *state) {
    struct counter *counter = state;
    enqueue_count(counter, NULL);
    MUST(clFinish(counter->probe->queue));
}

void chain(void *counter) {
    for (unsigned i = 1; i < CHAIN_LENGTH; i++)
        enqueue_count(counter, NULL);
    round_trip(counter);
}

void check_counts(const struct counter *counter) {
    cl_uint *counts = allocate(counter->items * sizeof *counts);
    read_buffer(counter->probe, counter->buffer, counter->items * sizeof *counts, counts);
    for (size_t i = 0; i < counter->items; i++)
        if (counts[i] != counter->launches)
            fail("work-item %zu counted %u of %u launches", i, counts[i], counter->launches);
    free(counts);
}
