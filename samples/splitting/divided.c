#include "samples/splitting/divided.h"

#include "samples/support/modelled.h"

#include <CL/cl_ext.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum way { FIRST_ALONE, SECOND_ALONE, BY_PE_COUNT, BY_WEIGHT, BY_COST, WRONG_CUT, WAY_COUNT };

static const struct {
    const char *name;
    cl_spread_properties_manycl properties[3];
} ways[WAY_COUNT] = {
    [FIRST_ALONE] = {"plain, first device", {0}},
    [SECOND_ALONE] = {"plain, second device", {0}},
    [BY_PE_COUNT] = {"split by PE count", {CL_SPLIT_RULE_MANYCL, CL_SPLIT_BY_PE_COUNT_MANYCL}},
    [BY_WEIGHT] = {"split by weight", {CL_SPLIT_RULE_MANYCL, CL_SPLIT_BY_WEIGHT_MANYCL}},
    [BY_COST] = {"split by cost (default)", {0}},
    [WRONG_CUT] = {"by cost, cut through rows", {CL_SPLIT_DIMENSION_MANYCL, 0}},
};

/* On the first, the two devices are the big PEs and the little ones. */
static const char *const profiles[] = {"mixed", "uniform,accelerator"};
enum { PROFILE_COUNT = sizeof profiles / sizeof *profiles };

size_t divided_rounds = 30, divided_only;

static cl_device_id devices[2];

/* The devices */

static void divide_device(const struct sample *sample) {
    if (sample->pe_count < 2) {
        fprintf(stderr, "this sample needs two devices, or two PEs\n");
        exit(EXIT_FAILURE);
    }
    cl_uint quarter = (sample->pe_count + 3) / 4;
    const cl_device_partition_property_ext counts[] = {
        CL_DEVICE_PARTITION_BY_COUNTS_EXT, quarter, sample->pe_count - quarter,
        CL_PARTITION_BY_COUNTS_LIST_END_EXT, CL_PROPERTIES_LIST_END_EXT};
    MUST(EXTENSION_CALL(clCreateSubDevicesEXT)(sample->device, counts, 2, devices, NULL));
}

static cl_uint pe_count_of(cl_device_id device) {
    cl_uint count;
    MUST(clGetDeviceInfo(device, CL_DEVICE_MAX_COMPUTE_UNITS, sizeof count, &count, NULL));
    return count;
}

struct sample divided_open(int argc, char **argv, const char *purpose,
                           const struct sample_option *options, const char *source) {
    struct sample sample = sample_open(argc, argv, purpose, options, NULL);
    cl_platform_id platform;
    cl_uint count;
    MUST(clGetDeviceInfo(sample.device, CL_DEVICE_PLATFORM, sizeof platform, &platform, NULL));
    MUST(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 2, devices, &count));
    if (count < 2)
        divide_device(&sample);
    printf("Splitting over %s of %u and %u PEs\n", count < 2 ? "sub-devices" : "devices",
           pe_count_of(devices[0]), pe_count_of(devices[1]));

    cl_int status;
    MUST(clReleaseContext(sample.context));
    sample.context = clCreateContext(NULL, 2, devices, NULL, NULL, &status);
    must_succeed(status, "clCreateContext");
    for (unsigned i = 0; i < 2 && count < 2; i++)
        MUST(EXTENSION_CALL(clReleaseDeviceEXT)(devices[i])); /* the context holds them */
    sample.device = devices[0];
    sample_build(&sample, source);
    return sample;
}

/* Running */

struct outcome {
    double milliseconds;
    double first_share; /* of the range */
};

static struct outcome run(cl_command_queue queues[2], const struct divided_job *job, enum way way) {
    cl_command_queue queue = queues[way == SECOND_ALONE];
    double start = milliseconds_now(), first_share = way == FIRST_ALONE;
    if (way <= SECOND_ALONE) {
        MUST(clEnqueueNDRangeKernel(queue, job->kernel, job->dimensions, NULL, job->global_size,
                                    job->local_size, 0, NULL, NULL));
    } else {
        cl_event event;
        cl_split_part_manycl first;
        MUST(EXTENSION_CALL(clEnqueueSplitKernelMANYCL)(
            queue, job->kernel, job->dimensions, NULL, job->global_size, job->local_size, 2,
            devices, ways[way].properties, 0, NULL, &event));
        MUST(EXTENSION_CALL(clGetEventSplitMANYCL)(event, 1, &first, NULL));
        MUST(clReleaseEvent(event));
        first_share = (double)first.size / (double)job->global_size[first.dimension];
    }
    MUST(clFinish(queue));
    return (struct outcome){milliseconds_now() - start, first_share};
}

static unsigned way_count_for(const struct divided_job *job) {
    return job->dimensions > 1 ? WAY_COUNT : WRONG_CUT;
}

/* The ways alternate, so that each meets the same conditions. Each is timed as a program that
 * repeats its launch would find it, with the division remembered from a first run. */
static size_t measure(cl_command_queue queues[2], const struct divided_job *job, void *results,
                      struct outcome best[WAY_COUNT]) {
    size_t size = buffer_size(job->results), differing = 0;
    void *latest = allocate(size, 1);
    for (size_t round = 0; round < divided_rounds; round++) {
        for (enum way way = FIRST_ALONE; way < way_count_for(job); way++) {
            run(queues, job, way);
            struct outcome outcome = run(queues, job, way);
            if (round == 0 || outcome.milliseconds < best[way].milliseconds)
                best[way] = outcome;
            bool is_first = round == 0 && way == FIRST_ALONE;
            take_results(queues[0], job->results, is_first ? results : latest);
            differing += !is_first && memcmp(latest, results, size) != 0;
        }
    }
    free(latest);
    return differing;
}

static void print_table(const struct outcome best[WAY_COUNT], unsigned way_count, char **argv) {
    double cycles[PROFILE_COUNT][WAY_COUNT] = {0};
    unsigned known = 0;
    while (known < PROFILE_COUNT &&
           modelled_variants(profiles[known], argv, way_count, cycles[known]))
        known++;
    printf("Time, and gain over the faster device alone\n%-26s%9s%19s", "", "first's",
           "measured here");
    for (unsigned i = 0; i < known; i++)
        printf("%22s", "modelled cycles");
    printf("\n%-26s%9s%19s", "", "share", "ms");
    for (unsigned i = 0; i < known; i++)
        printf("%22s", profiles[i]);
    for (enum way way = FIRST_ALONE; way < way_count; way++) {
        double time = best[way].milliseconds;
        printf("\n%-26s%8.0f%%%12.2f (%.2f)", ways[way].name, 100 * best[way].first_share, time,
               fmin(best[FIRST_ALONE].milliseconds, best[SECOND_ALONE].milliseconds) / time);
        for (unsigned i = 0; i < known; i++)
            printf("%15.0f (%.2f)", cycles[i][way],
                   fmin(cycles[i][FIRST_ALONE], cycles[i][SECOND_ALONE]) / cycles[i][way]);
    }
    printf("\n");
}

size_t compare_splits(const struct sample *sample, const struct divided_job *job, char **argv,
                      void *results) {
    cl_command_queue queues[2];
    for (unsigned i = 0; i < 2; i++)
        queues[i] =
            sample_queue(&(struct sample){.device = devices[i], .context = sample->context}, 0);
    size_t differing = 0;
    if (divided_only) {
        run(queues, job, (enum way)(divided_only - 1));
        take_results(queues[0], job->results, results);
    } else {
        struct outcome best[WAY_COUNT] = {0};
        differing = measure(queues, job, results, best);
        print_table(best, way_count_for(job), argv);
    }
    return differing;
}
