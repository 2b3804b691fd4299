/* A kernel's compiled code, shared by launch.c, which makes it, and tiering.c, which improves it.
 */
#ifndef MANYCL_COMPILER_VARIANT_H
#define MANYCL_COMPILER_VARIANT_H

#include "compiler/generation.h"
#include "compiler/geometry.h"

/* How far the optimising tier has got with a variant. */
enum tier_stage { STAGE_NEW, STAGE_PROBING, STAGE_PROBED, STAGE_FINAL };

struct kernel_variant {
    struct kernel_variant *next; /* in its set */
    struct program *program;     /* which owns it */
    size_t kernel_index;
    unsigned instrumentation;
    struct tally_plan *tallies; /* under INSTRUMENT_COUNTS; the same on both tiers */
    struct lane_mapping mapping;
    struct check_map *check_map;         /* NULL unless it is checked */
    struct machine_code machine_code[2]; /* by dialect */
    _Atomic(const struct kernel_code *) best;

    uint64_t compile_estimate;  /* nanoseconds that the system compiler would take */
    atomic_uint_fast64_t spent; /* nanoseconds that PEs have run it */
    _Atomic enum tier_stage stage;
    struct kernel_variant *next_queued;
};

enum compile_effort { COMPILE_WITH_TCC, COMPILE_FROM_CACHE, COMPILE_WITH_SYSTEM };

/* The launch that a new variant is for. */
struct first_launch {
    const struct launch_request *request;
    struct kernel_launch *launch;
    struct kernel_summary summary; /* a result */
};

/* Compiles the variant for one tier and makes that its best code. One thread at a time.
 * Unless `first` is NULL, the variant's mapping is chosen on the way, as by choose_mapping. */
enum launch_status compile_variant(struct kernel_variant *variant, enum compile_effort effort,
                                   struct first_launch *first, char problem[PROBLEM_SIZE]);

#endif
