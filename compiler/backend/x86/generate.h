/* A machine-code generator for x86-64 with AVX2, which keeps lanes in registers where libtcc could
 * only call a routine for each operation. It takes every function but the entry. libtcc compiles
 * that, and links the result. */
#ifndef MANYCL_COMPILER_BACKEND_X86_GENERATE_H
#define MANYCL_COMPILER_BACKEND_X86_GENERATE_H

#include "compiler/backend/storage.h"
#include "compiler/target/target.h"

struct generation {
    const struct ir_kernel *kernel; /* without its entry */
    const struct target *target;
    unsigned lanes;
    const struct storage *storage; /* which places the static variables */
    uint64_t shared, frames;       /* where those and the chunks' frames start in the scratch */
};

/* The bytes start with the first function, and may be put at any multiple of 32.
 * They are in the kernel's arena. */
struct text generate_x86(const struct generation *generation, uint64_t *frame_size);

#endif
