/* What the samples share: options, opening a device, and building a kernel.
 * They use OpenCL 1.1 only. Anything that fails prints why and ends the program. */
#ifndef MANYCL_SAMPLES_SUPPORT_SAMPLE_H
#define MANYCL_SAMPLES_SUPPORT_SAMPLE_H

#define CL_TARGET_OPENCL_VERSION 110
#include <CL/cl_ext_manycl.h>

#include <stdbool.h>

/* "--name N" on the command line. A list of them ends with a null name. */
struct sample_option {
    const char *name, *help;
    size_t *value; /* holds the default, where 0 means that `help` describes it */
    size_t smallest, largest;
};

struct sample {
    cl_device_id device;
    cl_context context;
    cl_program program;
    cl_uint pe_count;
    /* Both are NULL on platforms without cl_manycl_pe_reservation. */
    clSetKernelPEReservationMANYCL_fn reserve_pes;
    clGetEventPEsMANYCL_fn get_event_pes;
};

/* Reads the options, with --pes and --help, opens ManyCL or else the first platform that has a
 * device, and builds the source unless that is NULL. */
struct sample sample_open(int argc, char **argv, const char *purpose,
                          const struct sample_option *options, const char *source);

/* Also releases every queue, kernel, buffer and array that a sample_ function has made. */
void sample_close(struct sample *sample);

/* For all the devices of its context. */
void sample_build(struct sample *sample, const char *source);

cl_command_queue sample_queue(const struct sample *sample, cl_command_queue_properties properties);
cl_kernel sample_kernel(const struct sample *sample, const char *name);

/* One of ManyCL's extension calls, without which the sample cannot go on. */
#define EXTENSION_CALL(name) ((name##_fn)find_extension_call(#name))
void *find_extension_call(const char *name);

/* `contents` may be NULL. */
cl_mem sample_buffer(const struct sample *sample, size_t size, void *contents);
size_t buffer_size(cl_mem buffer);

/* Copies a buffer to `results` and then spoils it, so that a later run cannot pass with the same.
 */
void take_results(cl_command_queue queue, cl_mem buffer, void *results);

/* When the command started or ended, in milliseconds. */
double event_time(cl_event event, cl_profiling_info which);

/* By the host's clock, from some moment in the past. */
double milliseconds_now(void);

/* Both give zeros. The second is for the caller to free. */
void *sample_array(size_t count, size_t size);
void *allocate(size_t count, size_t size);

/* From 0 up to 1, and the same on every run. */
double random_fraction(void);

/* Prints the verdict, and returns the exit status. */
int report_mismatches(size_t count);

#define MUST(call) must_succeed((call), #call)
void must_succeed(cl_int status, const char *what);

#define SET_ARGUMENT(kernel, index, variable)                                                      \
    MUST(clSetKernelArg(kernel, index, sizeof(variable), &(variable)))

#endif
