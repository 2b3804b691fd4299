/* Shows what the compiler makes of a kernel, without running it. Any thread may call. */
#ifndef MANYCL_COMPILER_DESCRIBE_H
#define MANYCL_COMPILER_DESCRIBE_H

#include "compiler/program.h"

enum description {
    DESCRIBE_IR,     /* after all the passes */
    DESCRIBE_C,      /* as libtcc gets it */
    DESCRIBE_REPORT, /* the width on each tier, and how each access is made and why, by line */
};

/* Code depends on the launch, so this assumes a large one in as many dimensions as the kernel asks
 * about. `local_size` is three valid sizes, or NULL for the kernel's required size or a usual one.
 * Returns text for the caller to free, or NULL if the compiler ran out of memory. */
char *describe_kernel(struct program *executable, size_t kernel_index, const size_t *local_size,
                      enum description what);

/* For `manycl info`. */
const char *describe_instruction_set(void);
/* Whether one tier can compile and load the first kernel, with no cache. If not, stores why. */
bool describe_tier(struct program *executable, bool optimises, char *problem, size_t size);
/* Each stores a path, or returns false if there is none. */
bool describe_system_compiler(char *path, size_t size);
bool describe_cache_folder(char *path, size_t size);

#endif
