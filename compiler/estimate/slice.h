/* The part of a kernel that decides which addresses it touches in its buffers and images: a
 * backward slice (Weiser, 1981) of the IR that counters measure. */
#ifndef MANYCL_COMPILER_ESTIMATE_SLICE_H
#define MANYCL_COMPILER_ESTIMATE_SLICE_H

#include "compiler/program/program.h"

#include <stdatomic.h>

enum { REMEMBERED_SAMPLES = 256 };

struct slice_node {
    bool is_needed; /* its value, or the effect of a store or construct */
    bool is_touch;  /* it may reach a buffer, and is the first part of its vector */
    uint8_t span;   /* of a touch: bytes from its address to the end of the vector's last part */
    uint8_t bytes;  /* of a touch: those of the parts themselves */
    uint8_t operations;
};

struct address_slice {
    const struct kernel_signature *signature;
    const struct ir_kernel *kernel;
    const struct slice_node *nodes;
    struct ir_object *const *roots; /* by node: the image of a call */
    bool reads_buffers;             /* so the same arguments may give other addresses */
    bool has_copies;                /* then it keeps all control, so as to count the operations */

    /* The recorder's. */
    struct sample_history {
        atomic_uint_fast64_t launches, next_sampled, earned, spent, latest;
        atomic_uint_fast64_t known[REMEMBERED_SAMPLES];
    } history;
};

/* It is made at the first call and lives as long as the program. NULL if memory runs out, and for
 * a sweep's kernel, whose buffers are interleaved for the host. */
struct address_slice *slice_kernel(const struct program *executable, size_t kernel_index);

#endif
