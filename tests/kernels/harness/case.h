/* A kernel case: OpenCL C that opens with a comment saying how to launch it and what it gives.
 *
 * The format is that of piglit's program tests, with a few additions. The comment's delimiters
 * carry an exclamation mark. It has a [config] section with defaults, then a [test] section for
 * each launch. A backslash continues a line, and # starts a remark.
 *
 *     name, kernel_name, build_options, clc_version_min
 *     dimensions: 2
 *     global_size: 8 4 0          also local_size (none lets the platform choose), global_offset
 *     arg_in: 0 int2 3 4
 *     arg_in: 1 buffer int[4] 1 2 3 4       or: repeat 1 2, random SEED, NULL
 *     arg_in: 2 local float[64]
 *     arg_out: 1 buffer int[4] 2 4 6 8      or: repeat 1 2, any; then perhaps: tolerance 2 ulp
 *     expect_report: store, contiguous      text that `manycl build --report` must print
 *     expect_ir: 2 times = multiply         likewise for `--emit ir`; exactly so often, perhaps 0
 *
 * An output of `any` has no expected values, but must still be the same in every configuration.
 * Expectations may be repeated, and " ... " in one stands for any text, over any number of lines.
 * They are about the test's kernel and local size, on the portable instruction set. */
#ifndef MANYCL_TESTS_KERNELS_HARNESS_CASE_H
#define MANYCL_TESTS_KERNELS_HARNESS_CASE_H

#include "tests/kernels/harness/numbers.h"

enum { CASE_MAX_ARGUMENTS = 32, CASE_MAX_LAUNCHES = 32, CASE_MAX_EXPECTATIONS = 8 };

enum argument_kind {
    ARGUMENT_NONE,
    ARGUMENT_VALUE,
    ARGUMENT_BUFFER,
    ARGUMENT_LOCAL,
    ARGUMENT_NULL
};

struct case_argument {
    enum argument_kind kind;
    const struct number_type *type;
    unsigned width;
    size_t count, size; /* scalars, with the padding of vectors of three, and bytes */
    void *initial, *expected;
    bool is_output;
    size_t result_offset; /* of an output, among the case's results */
    long double tolerance;
};

enum { CASE_AT_LEAST_ONCE = -1 };

struct case_expectation {
    bool is_ir;
    long count;
    const char *pattern;
};

struct case_launch {
    const char *name, *kernel_name;
    unsigned dimensions;
    size_t global_size[3], local_size[3], global_offset[3];
    struct case_argument arguments[CASE_MAX_ARGUMENTS];
    struct case_expectation expectations[CASE_MAX_EXPECTATIONS];
    size_t expectation_count;
};

struct kernel_case {
    const char *source, *build_options;
    char *header; /* holds the names */
    struct case_launch launches[CASE_MAX_LAUNCHES];
    size_t launch_count;
    size_t results_size; /* bytes in all the outputs of all the launches */
    bool must_fail;      /* every launch's event is to end with an error */
};

/* For the caller to free. */
char *case_read_source(const char *path);

/* The case refers to `source`. A malformed one ends the test. */
struct kernel_case *case_parse(const char *source);
void case_destroy(struct kernel_case *kernel_case);

/* Runs every launch on the default device. */
void case_execute(const struct kernel_case *kernel_case, unsigned char *results);

/* Environment variables under which a case runs. */
struct configuration {
    const char *settings; /* NAME=value, separated by spaces */
    bool is_reference;    /* those that follow must give the same bits as this one */
};

/* Width 1 and other widths, both tiers, the native and portable instruction sets, code that can
 * be stopped, and checked mode, which must find no fault. */
enum { STANDARD_CONFIGURATION_COUNT = 9 };
extern const struct configuration standard_configurations[STANDARD_CONFIGURATION_COUNT];

/* Runs the case in a child process for each configuration, since settings are read only once. The
 * caller must not have used OpenCL. Returns whether all was well, and prints what was not. */
bool case_check(const struct kernel_case *kernel_case, const struct configuration *configurations,
                size_t count);

/* Likewise for expect_report and expect_ir. It uses OpenCL in this process, so it comes last. */
bool case_meets_expectations(const struct kernel_case *kernel_case);

#endif
