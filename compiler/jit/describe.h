/* Shows what the compiler makes of a kernel, without running it. Any thread may call. */
#ifndef MANYCL_COMPILER_JIT_DESCRIBE_H
#define MANYCL_COMPILER_JIT_DESCRIBE_H

#include "compiler/jit/options.h"
#include "compiler/program/program.h"

enum description {
    DESCRIBE_IR,     /* after all the passes */
    DESCRIBE_C,      /* as libtcc gets it */
    DESCRIBE_REPORT, /* the width on each tier, and how each access is made and why, by line */
    /* These compile and load it without the cache, and give no text unless that fails. */
    DESCRIBE_TCC_FAILURE,
    DESCRIBE_CC_FAILURE,
};

/* Code depends on the launch, so this assumes a large one in as many dimensions as the kernel asks
 * about, with buffers that do not overlap. `local_size` is three valid sizes, or NULL for the
 * kernel's required size or a usual one.
 * Returns text for the caller to free, or NULL if the compiler ran out of memory. */
char *describe_kernel(struct program *executable, size_t kernel_index,
                      const struct jit_options *options, const size_t *local_size,
                      enum description what);

#endif
