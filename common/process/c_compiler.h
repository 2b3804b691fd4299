/* Runs a C compiler. Source, messages and result are all files in memory, so nothing is left behind
 * however the host ends. */
#ifndef MANYCL_COMMON_PROCESS_C_COMPILER_H
#define MANYCL_COMMON_PROCESS_C_COMPILER_H

#include "common/process/process.h"

/* The flags that all generated code needs, and that say where the source and the result are. */
#define C_COMPILER_FLAGS                                                                           \
    "-w -pipe -std=gnu11 -ffp-contract=off -fno-strict-aliasing -fno-math-errno "                  \
    "-fno-stack-protector -fno-common -fno-lto -x c - -o /proc/self/fd/3"

struct compiler_run {
    const char *path;
    const char *flags; /* separated by spaces */
    const char *source;
    uint64_t seconds;
    struct receiver receiver;
};

/* Gives the result for the caller to free, or no data and the compiler's first error. */
struct bytes run_c_compiler(struct compiler_run run, char problem[PROBLEM_SIZE]);

#endif
