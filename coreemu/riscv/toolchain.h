/* Code for the harts: compiled by GCC for bare metal, and loaded into their RAM. */
#ifndef MANYCL_COREEMU_RISCV_TOOLCHAIN_H
#define MANYCL_COREEMU_RISCV_TOOLCHAIN_H

#include "common/process/toolchain.h"

/* What kernel_code.loaded points to. */
struct loaded_code {
    char *start;
    size_t size;
    uint32_t entry;
    uint64_t fetched_by; /* the number of the last array that was told of it; the driver's */
    size_t function_count;
    kernel_host_function *functions[];
};

extern const struct toolchain riscv_toolchain;

/* Looks on the PATH. False, with the Debian package that has it in `problem`, if it is missing. */
bool find_tool(const char *name, const char *package, char *path, size_t size,
               char problem[PROBLEM_SIZE]);

/* Puts the firmware at the start of RAM, unless it is there. Calls must not overlap. */
bool load_firmware(char problem[PROBLEM_SIZE]);

#endif
