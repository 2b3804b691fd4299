/* How generated C reaches PEs that do not have the host's instruction set. Their driver provides
 * it, and the compiler calls it, from any thread. */
#ifndef MANYCL_COMMON_PROCESS_TOOLCHAIN_H
#define MANYCL_COMMON_PROCESS_TOOLCHAIN_H

#include "abi/kernel.h"
#include "common/process/process.h"

/* The functions of this library that code has the host run, in the order of their numbers. */
struct host_calls {
    kernel_host_function *const *functions;
    size_t count;
};

struct toolchain {
    const char *instruction_set;
    const char *flags; /* all else that decides the image, for the disk cache */
    bool has_fma;
    /* C that goes before a kernel's. It gives the functions of math.def under their C names,
     * fence(), call_host(number, request), and flushed() and flushedf() for denormals. */
    const char *support;

    /* Gives an image for the caller to free, or no data. */
    struct bytes (*build)(const char *source, struct receiver receiver, char problem[PROBLEM_SIZE]);
    /* Puts an image where PEs can run it, and gives kernel_code.loaded, or NULL. */
    void *(*load)(struct bytes image, struct host_calls calls, char problem[PROBLEM_SIZE]);
    void (*unload)(void *loaded);
};

#endif
