/* A kernel's compiled code, shared by launch.c, which makes it, and tiering.c, which improves it.
 */
#ifndef MANYCL_COMPILER_JIT_VARIANT_H
#define MANYCL_COMPILER_JIT_VARIANT_H

#include "compiler/backend/machine_code.h"
#include "compiler/jit/geometry.h"

struct kernel_variant {
    struct kernel_variant *next;
    const struct prepared_kernel *prepared; /* which owns it */
    struct lane_mapping mapping;
    struct machine_code machine_code[2]; /* by dialect */
    _Atomic(const struct kernel_code *) best;

    atomic_uint_fast64_t spent; /* nanoseconds that PEs have run it */
    atomic_bool is_settled;     /* there is no more optimising to ask for */
    struct kernel_variant *next_queued;
};

/* Gives a new variant optimised code if the disk cache has it, and otherwise the tier's first. */
enum job_status compile_first_code(struct kernel_variant *variant, char problem[PROBLEM_SIZE]);

/* Has the system compiler make its best code, or logs why not. One thread at a time. */
void optimise_variant(struct kernel_variant *variant);

#endif
