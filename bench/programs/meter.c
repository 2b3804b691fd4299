/* Adds up each kernel's time. At exit it appends to the file METER_OUT a line for each: its name,
 * its seconds and its failed launches. */
#include "bench/programs/meter.h"

#include <pthread.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_KERNELS = 1024, LONGEST_NAME = 96, RING_SIZE = 1 << 18, COLLECT_EVERY = 64 };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct sum {
    char name[LONGEST_NAME];
    double seconds;
    long failures;
} sums[MOST_KERNELS];
static size_t sum_count;

/* Launches that are not yet counted. */
static struct launch {
    cl_event event;
    struct sum *sum;
} ring[RING_SIZE];
static size_t head, tail;

static bool read_time(cl_event event, cl_profiling_info which, cl_ulong *time) {
    return clGetEventProfilingInfo(event, which, sizeof *time, time, NULL) == CL_SUCCESS;
}

static void collect(bool waits) {
    for (; head < tail; head++) {
        const struct launch *launch = &ring[head % RING_SIZE];
        if (waits)
            clWaitForEvents(1, &launch->event);
        cl_int status = -1;
        clGetEventInfo(launch->event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status,
                       NULL);
        if (status > CL_COMPLETE)
            break;
        cl_ulong start, end;
        if (status == CL_COMPLETE && read_time(launch->event, CL_PROFILING_COMMAND_START, &start) &&
            read_time(launch->event, CL_PROFILING_COMMAND_END, &end))
            launch->sum->seconds += (double)(end - start) * 1e-9;
        else
            launch->sum->failures++;
        clReleaseEvent(launch->event);
    }
}

static void report(void) {
    pthread_mutex_lock(&lock);
    collect(true);
    const char *path = getenv("METER_OUT");
    FILE *file = fopen(path ? path : "/dev/stderr", "a");
    for (size_t i = 0; file && i < sum_count; i++)
        fprintf(file, "%s %.6f %ld\n", sums[i].name, sums[i].seconds, sums[i].failures);
    if (file)
        fclose(file);
    pthread_mutex_unlock(&lock);
}

/* The last sum also takes the kernels for which there is no room. */
static struct sum *find_sum(const char *name) {
    for (size_t i = 0; i < sum_count; i++)
        if (strcmp(sums[i].name, name) == 0 || i == MOST_KERNELS - 1)
            return &sums[i];
    /* Not sooner, so that it runs before the platform's own exit handlers. */
    if (sum_count == 0)
        atexit(report);
    snprintf(sums[sum_count].name, LONGEST_NAME, "%s", name);
    return &sums[sum_count++];
}

cl_int clEnqueueNDRangeKernel(cl_command_queue command_queue, cl_kernel kernel, cl_uint work_dim,
                              const size_t *global_work_offset, const size_t *global_work_size,
                              const size_t *local_work_size, cl_uint num_events_in_wait_list,
                              const cl_event *event_wait_list, cl_event *event) {
    char name[LONGEST_NAME] = "?";
    clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, sizeof name, name, NULL);
    cl_event own;
    cl_int error = REAL(clEnqueueNDRangeKernel)(command_queue, kernel, work_dim, global_work_offset,
                                                global_work_size, local_work_size,
                                                num_events_in_wait_list, event_wait_list, &own);
    pthread_mutex_lock(&lock);
    struct sum *sum = find_sum(name);
    if (error) {
        sum->failures++;
    } else {
        if (event)
            clRetainEvent(*event = own);
        if (tail % COLLECT_EVERY == 0)
            collect(tail - head > RING_SIZE - 2 * COLLECT_EVERY);
        ring[tail++ % RING_SIZE] = (struct launch){own, sum};
    }
    pthread_mutex_unlock(&lock);
    return error;
}

cl_command_queue clCreateCommandQueue(cl_context context, cl_device_id device,
                                      cl_command_queue_properties properties, cl_int *errcode_ret) {
    return REAL(clCreateCommandQueue)(context, device, properties | CL_QUEUE_PROFILING_ENABLE,
                                      errcode_ret);
}

cl_command_queue clCreateCommandQueueWithProperties(cl_context context, cl_device_id device,
                                                    const cl_queue_properties *properties,
                                                    cl_int *errcode_ret) {
    cl_command_queue_properties bits = 0;
    for (; properties && properties[0]; properties += 2)
        if (properties[0] == CL_QUEUE_PROPERTIES)
            bits = properties[1];
    return clCreateCommandQueue(context, device, bits, errcode_ret);
}

cl_int clReleaseCommandQueue(cl_command_queue command_queue) {
    pthread_mutex_lock(&lock);
    collect(false);
    pthread_mutex_unlock(&lock);
    return REAL(clReleaseCommandQueue)(command_queue);
}
