/* What can be said of a kernel without running it: which arguments it reads and writes and what its
 * addresses depend on, and, for a given launch, about how much work it is and how it goes through
 * each buffer. Any thread may call. */
#ifndef MANYCL_COMPILER_ESTIMATE_ANALYSIS_H
#define MANYCL_COMPILER_ESTIMATE_ANALYSIS_H

#include "abi/kernel.h"
#include "compiler/analysis/cost.h"
#include "compiler/program/program.h"

/* Facts: these hold for every launch. Where the analysis cannot tell, it says "may". */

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
    bool writes_without_root; /* through a global pointer that may be into no argument */

    /* The estimator's own. */
    const struct ir_kernel *kernel;
    const struct dependences *dependences;
};

/* It is made at the first call and lives as long as the program. NULL if memory runs out. */
const struct kernel_analysis *analyse_kernel(const struct program *executable, size_t kernel_index);

/* Estimates: these are for one launch, and come from following a few of its work-items through the
 * kernel with their real ids and the real values of the arguments. Buffers are never read. */

struct argument_estimate {
    /* For the mean work-item, in the units of struct memory_traffic. */
    double reads, writes, bytes_read, bytes_written;
    double accesses[PATTERN_COUNT]; /* the reads and writes again, by their pattern along dimension
                                       0 */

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

/* `launch` needs its arguments and all its sizes. `memory_sizes` has the bytes of each buffer or
 * image argument, by parameter. A null `box` stands for the whole launch.
 * The caller frees the result, which is NULL if memory runs out. */
struct work_estimate *estimate_work(const struct kernel_analysis *analysis,
                                    const struct kernel_launch *launch,
                                    const uint64_t *memory_sizes, const struct group_box *box);

#endif
