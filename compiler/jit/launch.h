/* From a kernel and the shape of a launch to machine code. Any thread may call these. */
#ifndef MANYCL_COMPILER_JIT_LAUNCH_H
#define MANYCL_COMPILER_JIT_LAUNCH_H

#include "abi/kernel.h"
#include "compiler/jit/options.h"
#include "compiler/passes/instrumentation.h"
#include "compiler/program/job.h"
#include "compiler/program/program.h"

/* One kernel compiled for one family of launches. It lives as long as its program. */
struct kernel_variant;

struct launch_request {
    struct program *program;
    size_t kernel_index;
    const struct jit_options *options;
    argument_set distinct_buffers; /* those that are known to overlap no other argument */
    uint64_t largest_buffer;       /* bytes in the largest buffer among the arguments */
    unsigned pe_count;             /* the PEs that the launch may use */
    unsigned largest_group;        /* the most work-items that the device allows in a work-group */
    bool separate_groups;          /* never merge work-groups, as a reservation demands */
    bool is_partial;               /* only some work-groups will run, so a range may end anywhere */
    unsigned instrumentation;      /* bits of enum instrumentation */
    const char *arguments; /* the block, or NULL for code that serves any images and samplers */
};

struct launch_plan {
    struct kernel_variant *variant;
    /* Ranges of work-groups must start at a multiple of this, and end at one or at the last
     * group. It is 1 under `separate_groups`, and only advice under `is_partial`. */
    uint64_t group_granule;
    bool may_wait;              /* a work-group may wait for another through global memory */
    char problem[PROBLEM_SIZE]; /* why planning failed */
};

/* Takes `launch` with its dimensions, global offset and global size set, and a local size that is
 * either valid or all zeros. Chooses the local size if need be, sets the group counts and the
 * constant data, and compiles the kernel unless an earlier launch's code serves. */
enum job_status launch_prepare(const struct launch_request *request, struct kernel_launch *launch,
                               struct launch_plan *plan);

/* The best code so far. Ask again for each range of work-groups: a faster one may have come. */
const struct kernel_code *variant_code(const struct kernel_variant *variant);

/* How a launch's code reports its counts. */
struct counter_layout {
    const struct counter_plan *plan; /* NULL unless it was made with INSTRUMENT_COUNTS */
    unsigned group_places;           /* that each work-group has in a column */
};

struct counter_layout variant_counters(const struct kernel_variant *variant,
                                       const struct kernel_launch *launch);

/* NULL unless the variant was made with INSTRUMENT_CHECKS. */
struct check_map *variant_check_map(const struct kernel_variant *variant);

/* Reports a PE's work, which decides what to compile and to run. Returns whether that took time of
 * its own, which must not count as the next work's. */
bool variant_account(struct kernel_variant *variant, const struct kernel_code *code, uint64_t items,
                     uint64_t nanoseconds);

/* For choosing a local size: a multiple of `step` up to `limit`, or 0 if none divides `value`. */
static inline uint64_t largest_divisor(uint64_t value, uint64_t limit, uint64_t step) {
    for (uint64_t divisor = smaller_of(value, limit) / step * step; divisor > 0; divisor -= step)
        if (value % divisor == 0)
            return divisor;
    return 0;
}

/* For CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE. */
enum { LAUNCH_PREFERRED_GROUP_MULTIPLE = 32 };

#endif
