/* All that the compiler is told of its surroundings. It reads no setting by itself. */
#ifndef MANYCL_COMPILER_JIT_OPTIONS_H
#define MANYCL_COMPILER_JIT_OPTIONS_H

#include "common/window.h"
#include "compiler/target/target.h"

/* They must outlive the programs that are launched with them, and are compared by address. */
struct jit_options {
    const struct target *target;
    enum tier_setting tier;
    unsigned width;      /* of a chunk; 0 leaves it to the compiler */
    bool is_cancellable; /* even within a work-group */
    bool validates, dumps_ir, dumps_c;
    const char *cache_folder, *search_path; /* either may be NULL; the second finds a C compiler */
    struct window_heap *device_memory;      /* NULL unless the device has 32-bit pointers */
};

#endif
