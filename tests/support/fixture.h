/* OpenCL set-up for tests. Anything that fails ends the test. */
#ifndef MANYCL_TESTS_SUPPORT_FIXTURE_H
#define MANYCL_TESTS_SUPPORT_FIXTURE_H

#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_0_APIS
#define CL_USE_DEPRECATED_OPENCL_1_1_APIS
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl_ext.h>
#include <CL/cl_ext_manycl.h>

#include "common/basics.h"
#include "tests/check.h"

#include <stdatomic.h>

#define SUCCEEDS(call) CHECK_EQUAL(call, CL_SUCCESS)

/* The call must return `code`, and say why in one line. It needs MANYCL_LOG=1. */
#define REFUSES(code, call)                                                                        \
    (begin_capture(), check_refusal((call), (code), #call, __FILE__, __LINE__))

/* The same for a call that returns a pointer and is given `&last_status`. */
#define REFUSES_TO_CREATE(code, call) REFUSES(code, (call) ? CL_SUCCESS : last_status)
extern cl_int last_status;

/* The answer to a clGet...Info call, whose arguments up to the name follow the type. */
#define QUERY(type, function, ...)                                                                 \
    (SUCCEEDS(function(__VA_ARGS__, sizeof(type), query_answer, NULL)), *(type *)query_answer)
#define QUERY_TEXT(function, ...)                                                                  \
    (SUCCEEDS(function(__VA_ARGS__, QUERY_CAPACITY, query_answer, NULL)), (char *)query_answer)
enum { QUERY_CAPACITY = 4096 };
extern void *const query_answer;

struct fixture {
    cl_device_id device;
    cl_context context;
    cl_command_queue queue;     /* in order, with profiling */
    cl_command_queue unordered; /* out of order */
};

cl_platform_id first_platform(void);
cl_device_id first_device(void);
cl_context make_context(cl_uint device_count, const cl_device_id *devices);
cl_command_queue make_queue(cl_context context, cl_device_id device,
                            cl_command_queue_properties properties);

struct fixture open_fixture_on(cl_device_id device);

/* On the first device, after giving it `pe_count` PEs unless that is 0. */
struct fixture open_fixture(cl_uint pe_count);
void close_fixture(struct fixture *fixture);

/* Uses `memory` in place unless that is NULL. */
cl_mem make_buffer(cl_context context, size_t size, void *memory);
cl_mem make_sub_buffer(cl_mem buffer, cl_mem_flags flags, size_t origin, size_t size);
cl_event make_user_event(cl_context context);
cl_program make_program(cl_context context, const char *source);

/* The program's only kernel. */
cl_kernel only_kernel(cl_program program);
cl_kernel build_kernel(cl_context context, const char *source, const char *options);

void set_buffer(cl_kernel kernel, cl_uint index, cl_mem buffer);
void set_int(cl_kernel kernel, cl_uint index, cl_int value);

/* Enqueues work-groups of one work-item each. */
cl_event launch_groups(cl_command_queue queue, cl_kernel kernel, size_t count);

cl_int status_of(cl_event event);

/* Waits for the event to complete, and releases it. */
void complete(cl_event event);

/* Waits until another thread has raised the counter this far. The test's timeout ends it. */
void await_count(atomic_int *counter, int count);

/* Collects what is written to stderr. The text is valid until the next capture. */
void begin_capture(void);
const char *end_capture(void);

/* For tests that need a process each: runs the case that the program's argument names. */
struct named_case {
    const char *name;
    void (*run)(void);
};
int run_named_case(int argc, char **argv, const struct named_case *cases, size_t count);

void check_refusal(cl_int actual, cl_int expected, const char *call, const char *file, int line);

#endif
