/* What can be said of a kernel without running it: which arguments it reads and writes and what its
 * addresses depend on, and, for a given launch, about how much work it is and how it goes through
 * each buffer. compiler/analyse.h is the way to both. */
#ifndef MANYCL_COMPILER_ANALYSIS_ANALYSIS_H
#define MANYCL_COMPILER_ANALYSIS_ANALYSIS_H

#include "abi/counts.h"
#include "abi/kernel.h"
#include "compiler/ir/signature.h"

/* Facts: these hold for every launch. Where the analysis cannot tell, it says "may". */

/* A bit for each argument. Those from the 64th on share the last bit. */
typedef uint64_t argument_set;

static inline argument_set argument_bit(size_t index) {
    return UINT64_C(1) << smaller_of(index, 63);
}

/* What a value may be computed from. */
struct inputs {
    argument_set arguments; /* the values of these, or the contents of these buffers */
    bool memory;            /* something that was loaded */
    bool ids;               /* the work-item's place in the range */
};

/* Of a buffer or image argument; zero for the others. */
struct argument_facts {
    bool is_read, is_written;
    bool is_shared;         /* by atomics or volatile accesses, so others may be watching it */
    struct inputs position; /* of the elements that are accessed */
};

struct kernel_analysis {
    const struct kernel_signature *signature;
    const struct argument_facts *arguments; /* for each parameter */
    struct inputs control;                  /* of all branches and loop exits */

    /* The estimator's own. */
    const struct ir_kernel *kernel;
    const struct dependences *dependences;
};

/* Estimates: these are for one launch, and come from following a few of its work-items through the
 * kernel with their real ids and the real values of the arguments. Buffers are never read. */

/* How the addresses of neighbours in dimension 0 relate. */
enum access_pattern {
    PATTERN_UNIFORM,    /* they are the same */
    PATTERN_CONTIGUOUS, /* they are one element apart */
    PATTERN_STRIDED,    /* they are some other fixed distance apart */
    PATTERN_IRREGULAR,  /* no rule is known, as when an index is loaded */
    PATTERN_COUNT
};

struct argument_estimate {
    /* For the mean work-item, in the units of struct memory_traffic. */
    double reads, writes, bytes_read, bytes_written;
    double accesses[PATTERN_COUNT]; /* the reads and writes again, by pattern */

    /* For all the work-items together. */
    uint64_t first_byte, end_byte; /* the stretch that they touch: all of it, if that is unknown */
    double reuse;                  /* how often they read, or else write, each of those bytes */
    bool is_repeated;              /* as opposed to touched once */
    /* Whether slices of the range across this dimension have their elements interleaved. */
    bool interleaves[3];
};

struct work_estimate {
    double operations[OPERATION_KIND_COUNT]; /* of the mean work-item: times their trip counts */
    bool is_guess;                           /* the contents of memory decide when a loop ends */
    /* Cutting the range across this dimension keeps most of each part's memory contiguous. */
    unsigned cut_dimension;
    struct argument_estimate arguments[]; /* for each parameter */
};

/* Some of a launch's work-groups, by their ids. */
struct group_box {
    uint64_t first[3], count[3];
};

/* The work behind estimate_work, which shelters it. */
struct work_estimate *estimate_from_trials(const struct kernel_analysis *analysis,
                                           const struct kernel_launch *launch,
                                           const uint64_t *memory_sizes,
                                           const struct group_box *box);

#endif
