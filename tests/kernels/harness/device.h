/* The default OpenCL device, opened on first use. Any error ends the test. */
#ifndef MANYCL_TESTS_KERNELS_HARNESS_DEVICE_H
#define MANYCL_TESTS_KERNELS_HARNESS_DEVICE_H

#include "common/basics.h"

#include <CL/cl.h>

struct device {
    cl_device_id id;
    cl_context context;
    cl_command_queue queue;
};

const struct device *device_get(void);

/* Zeroed memory for the caller to free. */
void *allocate(size_t size) __attribute__((returns_nonnull));

/* Prints the log if the build fails. `options` may be NULL. */
cl_program device_build(const char *source, const char *options);
cl_kernel device_kernel(cl_program program, const char *name);

/* Builds the formatted source and returns its kernel named "k". */
cl_kernel device_compile(const char *format, ...) PRINTF_LIKE(1, 2);

cl_mem device_buffer(const void *bytes, size_t size);
void device_read_and_release(cl_mem buffer, void *bytes, size_t size);

struct host_array {
    void *bytes;
    size_t size;
};

/* Runs a kernel in one dimension and releases it. Its first arguments are buffers that start as
 * copies of `arrays` and are copied back. */
void device_run(cl_kernel kernel, size_t work_items, const struct host_array *arrays, size_t count);

#endif
