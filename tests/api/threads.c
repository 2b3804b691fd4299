/* Several host threads build random graphs of commands on shared queues, with random reservations.
 * Each thread's commands form a chain, and each checks that it runs in its turn. */
#include "common/hash.h"
#include "tests/support/fixture.h"

#include <pthread.h>

enum { THREAD_COUNT = 6, STEP_COUNT = 300, MOST_GROUPS = 40 };

static const char source[] = "kernel void step(volatile global int *count, int before) {\n"
                             "    if (atomic_inc(count) < before)\n"
                             "        atomic_add(count, 1 << 24);\n"
                             "}";

static struct fixture cl;
static cl_uint pe_count;
static atomic_int callbacks_run, callbacks_set;

struct chain {
    uint64_t random;
    cl_kernel kernel;
    cl_mem count, spare;
    cl_int total;
    cl_event last;
};

static unsigned random_below(struct chain *chain, unsigned limit) {
    chain->random = hash_word(chain->random, 1);
    return (unsigned)(chain->random >> 32) % limit;
}

static void CL_CALLBACK count_callback(cl_event event, cl_int status, void *unused) {
    (void)event, (void)unused;
    CHECK_EQUAL(status, CL_COMPLETE);
    callbacks_run++;
}

static cl_event enqueue_kernel(struct chain *chain, cl_command_queue queue, cl_uint wait_count) {
    size_t groups = 1 + random_below(chain, MOST_GROUPS);
    cl_uint reservation = random_below(chain, 3) ? 0 : 1 + random_below(chain, pe_count);
    SUCCEEDS(clSetKernelPEReservationMANYCL(chain->kernel, reservation));
    set_int(chain->kernel, 1, chain->total);
    chain->total += (cl_int)groups;
    cl_event event;
    SUCCEEDS(clEnqueueNDRangeKernel(queue, chain->kernel, 1, NULL, &groups, &(size_t){1},
                                    wait_count, wait_count ? &chain->last : NULL, &event));
    return event;
}

static void extend(struct chain *chain, cl_command_queue queue, cl_uint wait_count) {
    const cl_event *wait_list = wait_count ? &chain->last : NULL;
    cl_event next;
    switch (random_below(chain, 8)) {
    case 0: SUCCEEDS(clEnqueueBarrierWithWaitList(queue, wait_count, wait_list, &next)); break;
    case 1:
        SUCCEEDS(clEnqueueFillBuffer(queue, chain->spare, "x", 1, 0, 1 << random_below(chain, 19),
                                     wait_count, wait_list, &next));
        break;
    default: next = enqueue_kernel(chain, queue, wait_count);
    }
    SUCCEEDS(clReleaseEvent(chain->last));
    chain->last = next;
    switch (random_below(chain, 24)) {
    case 0: SUCCEEDS(clFinish(queue)); break;
    case 1: SUCCEEDS(clWaitForEvents(1, &next)); break;
    case 2:
        callbacks_set++;
        SUCCEEDS(clSetEventCallback(next, CL_COMPLETE, count_callback, NULL));
        break;
    default: break;
    }
}

static void *run_chain(void *seed) {
    cl_int count = 0;
    struct chain chain = {.random = (uintptr_t)seed,
                          .kernel = build_kernel(cl.context, source, ""),
                          .count = make_buffer(cl.context, sizeof count, &count),
                          .spare = make_buffer(cl.context, 1 << 18, NULL)};
    set_buffer(chain.kernel, 0, chain.count);
    cl_command_queue own = make_queue(cl.context, cl.device, 0), previous = own;
    const cl_command_queue queues[] = {cl.queue, cl.unordered, cl.unordered, own, own, own};
    SUCCEEDS(clEnqueueMarker(own, &chain.last));
    for (int step = 0; step < STEP_COUNT; step++) {
        cl_command_queue queue = queues[random_below(&chain, COUNT_OF(queues))];
        extend(&chain, queue, queue != previous || queue == cl.unordered);
        previous = queue;
    }
    complete(chain.last);
    CHECK_EQUAL(count, chain.total);
    SUCCEEDS(clReleaseCommandQueue(own));
    SUCCEEDS(clReleaseMemObject(chain.spare));
    SUCCEEDS(clReleaseMemObject(chain.count));
    SUCCEEDS(clReleaseKernel(chain.kernel));
    return NULL;
}

static void run_chains(cl_device_id device) {
    cl = open_fixture_on(device);
    pe_count = QUERY(cl_uint, clGetDeviceInfo, device, CL_DEVICE_MAX_COMPUTE_UNITS);
    pthread_t threads[THREAD_COUNT];
    for (uintptr_t i = 0; i < THREAD_COUNT; i++)
        CHECK_EQUAL(pthread_create(&threads[i], NULL, run_chain, (void *)(pe_count * 100 + i)), 0);
    for (int i = 0; i < THREAD_COUNT; i++)
        pthread_join(threads[i], NULL);
    await_count(&callbacks_run, callbacks_set);
    close_fixture(&cl);
}

int main(void) {
    setenv("MANYCL_PES", "1,2,7,200", 1);
    cl_device_id devices[4];
    SUCCEEDS(clGetDeviceIDs(first_platform(), CL_DEVICE_TYPE_ALL, 4, devices, NULL));
    for (int i = 0; i < 4; i++)
        run_chains(devices[i]);
    return 0;
}
