/* Task parallelism: an array is cut into as many ranges as there are tasks, and each task searches
 * its range on a PE of its own. */
#include "samples/support/sample.h"

#include <stdio.h>
#include <stdlib.h>

extern const char linearsearch_source[];

static size_t size = 1 << 22, task_count, key = 4242;

static const struct sample_option options[] = {
    {"--size", "values in the array, each below a quarter of this", &size, 1, 1 << 30},
    {"--tasks", "ranges to search at once (default one for each PE)", &task_count, 1, 1 << 20},
    {"--key", "the value to look for", &key, 0, CL_INT_MAX},
    {0},
};

static const cl_uint not_found = CL_UINT_MAX;

static cl_uint search_in_c(const cl_int *values) {
    for (size_t i = 0; i < size; i++)
        if (values[i] == (cl_int)key)
            return (cl_uint)i;
    return not_found;
}

/* Tasks in an out-of-order queue run side by side. Not every platform has such queues. */
static cl_command_queue open_queue(const struct sample *sample) {
    cl_command_queue_properties supported;
    MUST(clGetDeviceInfo(sample->device, CL_DEVICE_QUEUE_PROPERTIES, sizeof supported, &supported,
                         NULL));
    return sample_queue(sample, supported & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
}

static cl_uint search_on_device(const struct sample *sample, cl_int *values) {
    cl_uint match = not_found;
    cl_int wanted = (cl_int)key;
    cl_mem value_buffer = sample_buffer(sample, size * sizeof *values, values);
    cl_mem match_buffer = sample_buffer(sample, sizeof match, &match);
    cl_command_queue queue = open_queue(sample);
    cl_kernel kernel = sample_kernel(sample, "search");
    if (sample->reserve_pes)
        MUST(sample->reserve_pes(kernel, 1));

    SET_ARGUMENT(kernel, 0, value_buffer);
    SET_ARGUMENT(kernel, 1, wanted);
    SET_ARGUMENT(kernel, 4, match_buffer);
    for (size_t task = 0; task < task_count; task++) {
        cl_uint begin = (cl_uint)(size * task / task_count);
        cl_uint end = (cl_uint)(size * (task + 1) / task_count);
        SET_ARGUMENT(kernel, 2, begin);
        SET_ARGUMENT(kernel, 3, end);
        MUST(clEnqueueTask(queue, kernel, 0, NULL, NULL));
    }
    MUST(clEnqueueBarrier(queue));
    MUST(clEnqueueReadBuffer(queue, match_buffer, CL_TRUE, 0, sizeof match, &match, 0, NULL, NULL));

    return match;
}

int main(int argc, char **argv) {
    struct sample sample =
        sample_open(argc, argv, "Finds the first match in an array, with concurrent tasks.",
                    options, linearsearch_source);
    if (!task_count)
        task_count = sample.pe_count;
    cl_int *values = sample_array(size, sizeof *values);
    for (size_t i = 0; i < size; i++)
        values[i] = (cl_int)(random_fraction() * (double)size / 4);

    cl_uint match = search_on_device(&sample, values);
    printf("Searched %zu values for %zu in %zu task%s: ", size, key, task_count,
           task_count == 1 ? "" : "s");
    if (match == not_found)
        printf("no match\n");
    else
        printf("the first match is at index %u\n", match);

    bool differs = match != search_in_c(values);
    sample_close(&sample);
    return report_mismatches(differs);
}
