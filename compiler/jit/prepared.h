/* A kernel is lowered and prepared once. Each geometry and tier then specialises a copy. */
#ifndef MANYCL_COMPILER_JIT_PREPARED_H
#define MANYCL_COMPILER_JIT_PREPARED_H

#include "compiler/analysis/summary.h"
#include "compiler/backend/emit.h"
#include "compiler/jit/launch.h"
#include "compiler/program/parts.h"

/* Only its list of variants changes once it is made. */
struct prepared_kernel {
    struct derived derived;
    struct program *program;
    size_t kernel_index;
    const struct jit_options *options;
    struct pass_context context; /* as preparing left it */
    const struct ir_kernel *ir;
    struct kernel_summary summary;
    uint64_t name; /* for the disk cache: known before any code is, so that a miss is cheap */
    _Atomic(struct kernel_variant *) variants;
};

/* Whether it can serve the launch. `shape` is from shape_conditions. */
bool prepared_serves(const struct prepared_kernel *prepared, const struct launch_request *request,
                     unsigned shape);

/* A plain kernel goes through only the passes that it cannot do without, at width 1. The caller
 * keeps or destroys the result, which is NULL unless the job is done. */
enum job_status prepare(const struct launch_request *request, unsigned shape, bool is_plain,
                        struct prepared_kernel **result, char problem[PROBLEM_SIZE]);

/* These two are called within a job. */
struct ir_kernel *specialise(struct arena *arena, const struct prepared_kernel *prepared,
                             const struct geometry *geometry, enum dialect dialect,
                             struct scratch_layout *layout);
struct generated_code generate_code(struct arena *arena, const struct prepared_kernel *prepared,
                                    const struct geometry *geometry, enum dialect dialect);

#endif
