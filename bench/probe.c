/* What all probes share: OpenCL set-up, timing and reporting. */
#include "bench/probe.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { MOST_INSTALLED = 32, FEWEST_SAMPLES = 3, MOST_SAMPLES = 1 << 15 };

void require_success(cl_int status, const char *call) {
    if (status != CL_SUCCESS)
        fail("error %d from %s", status, call);
}

static cl_uint find_platforms(cl_platform_id platforms[MOST_INSTALLED]) {
    cl_uint count = 0;
    if (clGetPlatformIDs(MOST_INSTALLED, platforms, &count) != CL_SUCCESS || count == 0)
        fail("the OpenCL loader finds no platform");
    return (cl_uint)smaller_of(count, MOST_INSTALLED);
}

void list_platforms(struct probe *probe) {
    cl_platform_id platforms[MOST_INSTALLED];
    for (cl_uint i = 0, count = find_platforms(platforms); i < count; i++) {
        char name[256];
        MUST(clGetPlatformInfo(platforms[i], CL_PLATFORM_NAME, sizeof name, name, NULL));
        fprintf(probe->figures, "%s\n", name);
    }
}

void open_device(struct probe *probe) {
    cl_platform_id platforms[MOST_INSTALLED];
    if (probe->platform_index >= find_platforms(platforms))
        fail("there is no platform %u", probe->platform_index);
    MUST(clGetDeviceIDs(platforms[probe->platform_index], CL_DEVICE_TYPE_ALL, 1, &probe->device,
                        NULL));
    cl_int status;
    probe->context = clCreateContext(NULL, 1, &probe->device, NULL, NULL, &status);
    require_success(status, "clCreateContext");
    probe->queue = clCreateCommandQueue(probe->context, probe->device, 0, &status);
    require_success(status, "clCreateCommandQueue");
}

char *find_field(const char *source, const char *heading) {
    const char *line = strstr(source, heading);
    line = line ? line + strlen(heading) : "";
    return format_text("%.*s", (int)strcspn(line, "\r\n"), line);
}

cl_kernel build_kernel(const struct probe *probe, const char *source) {
    cl_int status;
    cl_program program = clCreateProgramWithSource(probe->context, 1, &source, NULL, &status);
    require_success(status, "clCreateProgramWithSource");
    char *options = find_field(source, "// options:");
    status = clBuildProgram(program, 1, &probe->device, options, NULL, NULL);
    free(options);
    if (status != CL_SUCCESS) {
        static char log[1 << 16];
        clGetProgramBuildInfo(program, probe->device, CL_PROGRAM_BUILD_LOG, sizeof log, log, NULL);
        fail("%s does not build:\n%s", probe->job, log);
    }
    cl_kernel kernel = clCreateKernel(program, "run", &status);
    require_success(status, "clCreateKernel");
    MUST(clReleaseProgram(program));
    return kernel;
}

cl_mem make_buffer(const struct probe *probe, size_t size) {
    cl_int status;
    cl_mem buffer = clCreateBuffer(probe->context, CL_MEM_READ_WRITE, size, NULL, &status);
    require_success(status, "clCreateBuffer");
    return buffer;
}

void write_buffer(const struct probe *probe, cl_mem buffer, size_t size, const void *contents) {
    MUST(clEnqueueWriteBuffer(probe->queue, buffer, CL_TRUE, 0, size, contents, 0, NULL, NULL));
}

void read_buffer(const struct probe *probe, cl_mem buffer, size_t size, void *contents) {
    MUST(clEnqueueReadBuffer(probe->queue, buffer, CL_TRUE, 0, size, contents, 0, NULL, NULL));
}

double seconds_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

double time_action(const struct probe *probe, void (*action)(void *), void *state) {
    static double samples[MOST_SAMPLES];
    /* The first time may include compiling, which must not use up the warming. */
    action(state);
    for (double end = seconds_now() + probe->seconds; seconds_now() < end;)
        action(state);
    size_t count = 0;
    double start = seconds_now(), end = start + probe->seconds / 4;
    while (count < FEWEST_SAMPLES || (start < end && count < MOST_SAMPLES)) {
        action(state);
        double now = seconds_now();
        samples[count++] = now - start;
        start = now;
    }
    return median(samples, count);
}

void report_figure(const struct probe *probe, const char *name, const char *unit, double value) {
    fprintf(probe->figures, "%.9g ratio %s %s\n", value, unit, name);
}

void report_aside(const struct probe *probe, const char *name, const char *unit, double value) {
    fprintf(probe->figures, "%.9g aside %s %s\n", value, unit, name);
}

/* getrusage would include the peak from before exec, which is the parent's. */
void report_peak_memory(const struct probe *probe) {
    static const char heading[] = "VmHWM:";
    FILE *status = fopen("/proc/self/status", "r");
    if (!status)
        fail("cannot read /proc/self/status");
    for (char line[256]; fgets(line, sizeof line, status);)
        if (strncmp(line, heading, strlen(heading)) == 0)
            report_figure(probe, "peak memory", "MiB", strtod(line + strlen(heading), NULL) / 1024);
    fclose(status);
}
