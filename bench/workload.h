/* A workload is a file with a kernel named `run`, whose launch is described in comments:
 *
 *     // global: 512 512
 *     // local: 16 16           without this line, the platform chooses
 *     // options: -cl-std=CL3.0
 *     // outliers: 0.01         the share of a buffer that may differ, where rounding picks a
 * branch
 *     // args: f32[1024] i32[64]<100 u8[64]=0 local[256] i32:7 f32:0.5
 *
 * Buffers hold the same pseudo-random values in every run: reals from 0.1 to 1.1, and integers of
 * any value or below the bound after `<`. `=0` clears one. The size of `local` is in bytes. */
#ifndef MANYCL_BENCH_WORKLOAD_H
#define MANYCL_BENCH_WORKLOAD_H

#include "bench/support.h"

enum { MOST_ARGUMENTS = 32 };

struct element_type {
    const char *name;
    size_t size;
    double tolerance; /* relative; 0 for integers */
};

struct argument {
    enum { ARGUMENT_SCALAR, ARGUMENT_BUFFER, ARGUMENT_LOCAL } kind;
    const struct element_type *type;
    size_t size;    /* in bytes */
    uint64_t bound; /* 0 if there is none */
    bool is_cleared;
    unsigned char scalar[8];
};

struct workload {
    char *source; /* the caller frees it */
    unsigned dimensions;
    size_t global_size[3], local_size[3];
    double outliers;
    struct argument arguments[MOST_ARGUMENTS];
    unsigned argument_count;
};

struct workload read_workload(const char *path);

/* The first contents of a buffer argument, for the caller to free. */
void *initial_contents(const struct workload *workload, unsigned index);

/* Compares two files that each hold all the buffers of the workload at `path`, in order. */
bool outputs_agree(const char *path, const char *actual_path, const char *expected_path);

#endif
