/* From the front end's IR to IR that a back end only has to print. */
#ifndef MANYCL_COMPILER_PASSES_PASS_LIST_H
#define MANYCL_COMPILER_PASSES_PASS_LIST_H

#include "compiler/ir/builder.h"
#include "compiler/passes/instrumentation.h"
#include "compiler/target/target.h"

/* A launch is compact if its buffers and ids all stay below this. Its ids then fit in an int, and
 * its offsets can be computed in 32 bits, with room for those of inactive lanes. */
#define COMPACT_LIMIT ((UINT64_C(1) << 31) - (UINT64_C(1) << 26))

/* The launches that one piece of code serves, and how their work-items map to lanes. */
struct geometry {
    uint32_t dimensions;
    uint32_t local_size[3]; /* zeros if the code reads it at run time, which needs merges_groups */
    uint32_t width;         /* work-items in a chunk, which run as one */
    uint32_t lanes;         /* the width, rounded up to what the back end can do */
    bool is_compact;
    bool merges_groups; /* chunks run along whole rows, across neighbouring work-groups */
    bool has_tail;      /* under merges_groups: a row's last chunk may be partly empty */
    bool spans_rows;    /* otherwise: a chunk may hold several rows of its work-group */
};

/* The start of the PE's scratch holds counters, group variables and private objects. Back ends put
 * their own data after them. */
struct scratch_layout {
    uint64_t common_size, private_size; /* the first two together; the third, for each chunk */
    uint32_t chunk_count; /* chunks that are under way at once: those of a group with barriers */
};

/* What decides whether a pass runs. These add to enum instrumentation. */
enum pass_condition {
    IF_OPTIMISED = INSTRUMENTATION_COMBINATIONS,
    IF_COMPACT = IF_OPTIMISED << 1,
    IF_SWEPT = IF_OPTIMISED << 2,
    IF_CANCELLABLE = IF_OPTIMISED << 3,  /* even within a work-group */
    IF_CHANGED = IF_OPTIMISED << 4,      /* a pass of this stage has asked for more work */
    IF_IMAGES = IF_OPTIMISED << 5,       /* it has some, and their formats are known */
    IF_TRANSPOSABLE = IF_OPTIMISED << 6, /* the launch lets dimensions 0 and 1 change places */
    IF_TRANSPOSED = IF_OPTIMISED << 7,   /* and they have */
    IF_NON_UNIFORM = IF_OPTIMISED << 8,  /* times non_uniform_dimensions, so it takes three bits */
    IF_UNCOUNTED = IF_OPTIMISED << 11,   /* counters are yet to come, so keep to the source */
    IF_IN_WINDOW = IF_OPTIMISED << 12,   /* the host runs it for a device with 32-bit pointers */
};

static inline unsigned transposed(unsigned dimension) {
    return dimension < 2 ? 1 - dimension : dimension;
}

enum unrolling { UNROLL_NOTHING, UNROLL_INNERMOST, UNROLL_ANY };

/* All that the passes know besides the kernel. */
struct pass_context {
    const struct target *target;
    unsigned conditions;
    argument_set distinct_buffers;   /* those that overlap no other argument */
    const struct set_plan *set_plan; /* under IF_SWEPT */
    const uint32_t *image_keys;      /* under IF_IMAGES, by parameter */
    uint64_t window;                 /* its address, under IF_IN_WINDOW */
    bool dumps, validates;           /* after each pass */

    /* Results of preparing, which are allocated in `lasting`. */
    struct arena *lasting;
    struct counter_plan *counters;
    struct check_map *check_map;
    uint8_t *interleaving; /* see simd/sets.h */

    /* For specialising. */
    const struct geometry *geometry;
    bool is_for_generator; /* which takes all but the loop over groups, and elements of 3 bytes */
    size_t copy_budget;    /* nodes to spend on paths without masks */
    struct scratch_layout layout;

    enum unrolling unrolling;
};

/* What code is specialised on: an image's format, a sampler's value, and 0 for other arguments. */
uint32_t image_key(const struct kernel_parameter *parameter, const char *arguments);

/* Inlined, folded and rid of dead code. Under IF_UNCOUNTED it keeps the source's loops, branches
 * and built-ins, and is what counters measure. */
void settle_source(struct ir_kernel *kernel, struct pass_context *context);

/* That, and what any compiler would do for any machine. Estimates measure its result. */
void tidy_kernel(struct ir_kernel *kernel, struct pass_context *context);

/* That, and the other passes that hold for any geometry. */
void prepare_kernel(struct ir_kernel *kernel, struct pass_context *context);

/* The rest. */
void specialise_kernel(struct ir_kernel *kernel, struct pass_context *context);

#endif
