/* A probe takes one measurement on one platform, in a process of its own. It prints each figure as
 * a line of its `figures` file. Any OpenCL error or wrong result ends the process. */
#ifndef MANYCL_BENCH_PROBE_H
#define MANYCL_BENCH_PROBE_H

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#include "bench/support.h"

#include <stdio.h>

#define MUST(call) require_success(call, #call)

struct probe {
    const char *job; /* a workload's path, or one of the measure's own jobs */
    unsigned platform_index;
    double seconds; /* to warm up; timing takes a quarter of that */
    FILE *figures;
    const char *outputs_path; /* where a workload's buffers go */
    cl_device_id device;
    cl_context context;
    cl_command_queue queue;
};

void require_success(cl_int status, const char *call);

/* Makes the process's first OpenCL calls. */
void open_device(struct probe *probe);

/* The rest of the line after a heading, for the caller to free. It is empty if there is none. */
char *find_field(const char *source, const char *heading);

/* The source's kernel named `run`, built with what follows its `// options:`. */
cl_kernel build_kernel(const struct probe *probe, const char *source);
cl_mem make_buffer(const struct probe *probe, size_t size);
void write_buffer(const struct probe *probe, cl_mem buffer, size_t size, const void *contents);
void read_buffer(const struct probe *probe, cl_mem buffer, size_t size, void *contents);

double seconds_now(void);

/* Repeats an action to warm up and then to time it. Returns the median, in seconds. */
double time_action(const struct probe *probe, void (*action)(void *), void *state);

/* Less is better in every figure. `name` may be empty if the job has only one. */
void report_figure(const struct probe *probe, const char *name, const char *unit, double value);

/* A figure that is shown without a ratio between platforms. */
void report_aside(const struct probe *probe, const char *name, const char *unit, double value);
void report_peak_memory(const struct probe *probe);

/* Prints the name of each platform in place of figures. */
void list_platforms(struct probe *probe);

/* kernel_probes.c */
void probe_steady(struct probe *probe);
void probe_effort(struct probe *probe);
void probe_cold(struct probe *probe);

/* runtime_probes.c */
void probe_latency(struct probe *probe);
void probe_rebuild(struct probe *probe);
void probe_idle(struct probe *probe);
void probe_copies(struct probe *probe);
void probe_scaling(struct probe *probe);

/* transfer_probes.c */
void probe_transfers(struct probe *probe);

/* launch_probes.c */
void probe_launches(struct probe *probe);
void probe_printf(struct probe *probe);
void probe_extensions(struct probe *probe);

#endif
