#include "samples/support/sample.h"

#include <assert.h>
#include <errno.h>
#include <getopt.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { EXIT_USAGE = 2, MOST_PLATFORMS = 16, MOST_OPTIONS = 16 };

void must_succeed(cl_int status, const char *what) {
    if (status == CL_SUCCESS)
        return;
    fprintf(stderr, "%s failed with error %d (MANYCL_LOG=1 says why)\n", what, status);
    exit(EXIT_FAILURE);
}

void *allocate(size_t count, size_t size) {
    void *memory = calloc(count, size);
    if (!memory) {
        fprintf(stderr, "out of memory\n");
        exit(EXIT_FAILURE);
    }
    return memory;
}

double random_fraction(void) {
    static uint64_t state = 1;
    state = state * 6364136223846793005U + 1442695040888963407U;
    return (double)(state >> 11) * 0x1p-53;
}

int report_mismatches(size_t count) {
    if (count == 0)
        printf("PASSED: the results match the C reference\n");
    else
        printf("FAILED: %zu results differ from the C reference\n", count);
    return count == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}

/* Options */

static void print_help(const char *program, const char *purpose,
                       const struct sample_option *options) {
    printf("Usage: %s [OPTION]...\n%s\n\n", program, purpose);
    for (const struct sample_option *option = options; option->name; option++) {
        printf("  %s N%*s%s", option->name, 16 - (int)strlen(option->name), "", option->help);
        if (*option->value)
            printf(" (default %zu)", *option->value);
        printf("\n");
    }
}

static void read_value(const struct sample_option *option, const char *text) {
    char *end = NULL;
    errno = 0;
    unsigned long long value = *text >= '0' && *text <= '9' ? strtoull(text, &end, 10) : 0;
    if (!end || *end || errno || value < option->smallest || value > option->largest) {
        fprintf(stderr, "%s takes a number from %zu to %zu\n", option->name, option->smallest,
                option->largest);
        exit(EXIT_USAGE);
    }
    *option->value = value;
}

/* Returns the value of --pes, or 0. */
static size_t read_options(int argc, char **argv, const char *purpose,
                           const struct sample_option *options) {
    size_t pe_count = 0;
    struct sample_option all[MOST_OPTIONS] = {
        {"--pes", "PEs in the array (default MANYCL_PES, or 64)", &pe_count, 1, 4096}};
    struct option names[MOST_OPTIONS + 1] = {{"help", no_argument, NULL, 'h'}};
    int count = 0;
    for (; all[count].name; count++) {
        assert(count + 1 < MOST_OPTIONS);
        names[count + 1] =
            (struct option){all[count].name + strlen("--"), required_argument, NULL, count};
        all[count + 1] = options[count];
    }
    int found;
    while ((found = getopt_long(argc, argv, "+h", names, NULL)) >= 0 && found < count &&
           all[found].value)
        read_value(&all[found], optarg);
    if (found == 'h') {
        print_help(argv[0], purpose, all);
        exit(EXIT_SUCCESS);
    }
    if (found == '?' || optind < argc) {
        fprintf(stderr, "%s takes only the options that --help lists\n", argv[0]);
        exit(EXIT_USAGE);
    }
    return pe_count;
}

/* The device */

static bool has_reservations(cl_device_id device) {
    size_t size;
    MUST(clGetDeviceInfo(device, CL_DEVICE_EXTENSIONS, 0, NULL, &size));
    char *extensions = allocate(size, 1);
    MUST(clGetDeviceInfo(device, CL_DEVICE_EXTENSIONS, size, extensions, NULL));
    bool found = strstr(extensions, "cl_manycl_pe_reservation") != NULL;
    free(extensions);
    return found;
}

static cl_device_id choose_device(void) {
    cl_platform_id platforms[MOST_PLATFORMS];
    cl_uint count = 0;
    cl_device_id chosen = NULL, device;
    if (clGetPlatformIDs(MOST_PLATFORMS, platforms, &count) != CL_SUCCESS)
        count = 0;
    for (cl_uint i = 0; i < count && i < MOST_PLATFORMS; i++)
        if (clGetDeviceIDs(platforms[i], CL_DEVICE_TYPE_ALL, 1, &device, NULL) == CL_SUCCESS &&
            (!chosen || has_reservations(device)))
            chosen = device;
    if (!chosen) {
        fprintf(stderr, "no OpenCL device; to use ManyCL, start this with `manycl run`\n");
        exit(EXIT_FAILURE);
    }
    return chosen;
}

static void use_extension(struct sample *sample, size_t pe_count) {
    clSetDevicePECountMANYCL_fn set_pe_count =
        (clSetDevicePECountMANYCL_fn)clGetExtensionFunctionAddress("clSetDevicePECountMANYCL");
    sample->reserve_pes = (clSetKernelPEReservationMANYCL_fn)clGetExtensionFunctionAddress(
        "clSetKernelPEReservationMANYCL");
    sample->get_event_pes =
        (clGetEventPEsMANYCL_fn)clGetExtensionFunctionAddress("clGetEventPEsMANYCL");
    if (pe_count)
        MUST(set_pe_count(sample->device, (cl_uint)pe_count));
}

void sample_build(struct sample *sample, const char *source) {
    cl_int status;
    sample->program = clCreateProgramWithSource(sample->context, 1, &source, NULL, &status);
    must_succeed(status, "clCreateProgramWithSource");
    status = clBuildProgram(sample->program, 0, NULL, "", NULL, NULL);
    static char log[1 << 16];
    if (status != CL_SUCCESS &&
        clGetProgramBuildInfo(sample->program, sample->device, CL_PROGRAM_BUILD_LOG, sizeof log,
                              log, NULL) == CL_SUCCESS)
        fputs(log, stderr);
    must_succeed(status, "clBuildProgram");
}

struct sample sample_open(int argc, char **argv, const char *purpose,
                          const struct sample_option *options, const char *source) {
    size_t pe_count = read_options(argc, argv, purpose, options);
    struct sample sample = {.device = choose_device()};
    if (has_reservations(sample.device))
        use_extension(&sample, pe_count);
    else if (pe_count)
        printf("This platform is not ManyCL, so --pes has no effect.\n");

    char name[1024];
    MUST(clGetDeviceInfo(sample.device, CL_DEVICE_NAME, sizeof name, name, NULL));
    MUST(clGetDeviceInfo(sample.device, CL_DEVICE_MAX_COMPUTE_UNITS, sizeof sample.pe_count,
                         &sample.pe_count, NULL));
    printf("Device: %s, %u PE%s\n", name, sample.pe_count, sample.pe_count == 1 ? "" : "s");

    cl_int status;
    sample.context = clCreateContext(NULL, 1, &sample.device, NULL, NULL, &status);
    must_succeed(status, "clCreateContext");
    if (source)
        sample_build(&sample, source);
    return sample;
}

/* What sample_close is to release, latest first. */
static struct resource {
    enum resource_kind { ARRAY, BUFFER, KERNEL, QUEUE } kind;
    void *handle;
    struct resource *next;
} * resources;

static void *keep(enum resource_kind kind, void *handle) {
    struct resource *resource = allocate(1, sizeof *resource);
    *resource = (struct resource){kind, handle, resources};
    resources = resource;
    return handle;
}

void *sample_array(size_t count, size_t size) {
    return keep(ARRAY, allocate(count, size));
}

void sample_close(struct sample *sample) {
    for (struct resource *next; resources; resources = next) {
        switch (resources->kind) {
        case ARRAY: free(resources->handle); break;
        case BUFFER: MUST(clReleaseMemObject(resources->handle)); break;
        case KERNEL: MUST(clReleaseKernel(resources->handle)); break;
        case QUEUE: MUST(clReleaseCommandQueue(resources->handle)); break;
        }
        next = resources->next;
        free(resources);
    }
    if (sample->program)
        MUST(clReleaseProgram(sample->program));
    MUST(clReleaseContext(sample->context));
}

cl_command_queue sample_queue(const struct sample *sample, cl_command_queue_properties properties) {
    cl_int status;
    cl_command_queue queue =
        clCreateCommandQueue(sample->context, sample->device, properties, &status);
    must_succeed(status, "clCreateCommandQueue");
    return keep(QUEUE, queue);
}

cl_kernel sample_kernel(const struct sample *sample, const char *name) {
    cl_int status;
    cl_kernel kernel = clCreateKernel(sample->program, name, &status);
    must_succeed(status, "clCreateKernel");
    return keep(KERNEL, kernel);
}

void *find_extension_call(const char *name) {
    void *call = clGetExtensionFunctionAddress(name);
    if (!call) {
        fprintf(stderr, "this sample needs ManyCL's %s; start it with `manycl run`\n", name);
        exit(EXIT_FAILURE);
    }
    return call;
}

cl_mem sample_buffer(const struct sample *sample, size_t size, void *contents) {
    cl_int status;
    cl_mem_flags flags = CL_MEM_READ_WRITE | (contents ? CL_MEM_COPY_HOST_PTR : 0);
    cl_mem buffer = clCreateBuffer(sample->context, flags, size, contents, &status);
    must_succeed(status, "clCreateBuffer");
    return keep(BUFFER, buffer);
}

size_t buffer_size(cl_mem buffer) {
    size_t size;
    MUST(clGetMemObjectInfo(buffer, CL_MEM_SIZE, sizeof size, &size, NULL));
    return size;
}

void take_results(cl_command_queue queue, cl_mem buffer, void *results) {
    size_t size = buffer_size(buffer);
    cl_int status;
    void *mapped = clEnqueueMapBuffer(queue, buffer, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0, size,
                                      0, NULL, NULL, &status);
    must_succeed(status, "clEnqueueMapBuffer");
    memcpy(results, mapped, size);
    memset(mapped, 0xFF, size);
    MUST(clEnqueueUnmapMemObject(queue, buffer, mapped, 0, NULL, NULL));
    MUST(clFinish(queue));
}

double milliseconds_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

double event_time(cl_event event, cl_profiling_info which) {
    cl_ulong nanoseconds;
    MUST(clGetEventProfilingInfo(event, which, sizeof nanoseconds, &nanoseconds, NULL));
    return (double)nanoseconds / 1e6;
}
