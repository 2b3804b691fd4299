/* One run of the code generator on one kernel: lower, passes, emit. Any thread may call. */
#ifndef MANYCL_COMPILER_GENERATION_H
#define MANYCL_COMPILER_GENERATION_H

#include "compiler/backend/machine_code.h"
#include "compiler/launch.h"

struct generation {
    const struct program *program;
    size_t kernel_index;
    bool is_compact;
    unsigned instrumentation;
    enum dialect dialect;
    /* Sees the summary, and gives the geometry to specialise on. It may change the dialect. */
    const struct geometry *(*plan)(struct generation *generation);
    /* Takes what it needs from the results, which are freed afterwards. Returns false if it fails,
     * with the problem set. It may allocate in the kernel's arena. */
    bool (*finish)(struct generation *generation, const struct ir_kernel *kernel,
                   const struct generated_code *generated);
    void *state;

    struct kernel_summary summary;
    char problem[PROBLEM_SIZE];
};

enum launch_status generation_run(struct generation *generation);

/* The lane library of this process. */
const struct lane_library *chosen_lane_library(void);

#endif
