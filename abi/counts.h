/* What a piece of work amounts to, whatever machine runs it: operations by kind, and traffic in
 * global memory. Compiled-in counters measure it, the compiler estimates it, the model prices it.
 */
#ifndef MANYCL_ABI_COUNTS_H
#define MANYCL_ABI_COUNTS_H

#include <stdint.h>

enum operation_kind {
#define OPERATION(identifier, name, meaning) OPERATION_##identifier,
#include "abi/operation_kinds.def"
#undef OPERATION
    OPERATION_KIND_COUNT
};

static inline const char *operation_kind_name(enum operation_kind kind) {
    static const char *const names[] = {
#define OPERATION(identifier, name, meaning) name,
#include "abi/operation_kinds.def"
#undef OPERATION
    };
    return names[kind];
}

struct operation_counts {
    uint64_t of[OPERATION_KIND_COUNT];
};

/* Accesses to one buffer or image in global memory. They are not among the operations. Each scalar
 * or pixel is one read or write, and atomics and asynchronous copies are neither. */
struct memory_traffic {
    uint64_t reads, writes;
    uint64_t bytes_read, bytes_written;
    uint64_t atomics;
    uint64_t copies, bytes_copied_in, bytes_copied_out; /* to and from local memory */
};

#endif
