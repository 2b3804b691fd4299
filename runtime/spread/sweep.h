/* What the files behind clEnqueueSweepKernelMANYCL share. Functions that fail refuse the call. */
#ifndef MANYCL_RUNTIME_SPREAD_SWEEP_H
#define MANYCL_RUNTIME_SPREAD_SWEEP_H

#include "compiler/jit/sweep.h"
#include "runtime/commands/ndrange.h"
#include "runtime/objects/kernel.h"
#include "runtime/objects/memory.h"
#include "runtime/spread/composite.h"
#include "runtime/spread/estimate.h"

enum { BATCHES_UNDER_WAY = 2 };

struct sweep {
    struct composite composite;
    cl_kernel kernel; /* a copy of the application's, whose arguments the sweep may change */
    struct range range;
    cl_uint set_count;
    const cl_sweep_arg_manycl **swept; /* by parameter; NULL for a shared argument */

    /* Only if task-parallel is considered. */
    struct settled_launch one_set;
    const struct sweep_kernel *tasks;
    cl_uint batch_size;         /* the sets that run as one launch */
    uint64_t local_memory_size; /* that each of them uses */
};

/* sweep.c: a buffer that is `count` sets of `buffer` from `first` on, or NULL. */
cl_mem view_sets(cl_mem buffer, size_t set_size, size_t first, size_t count);

/* sweep_tasks.c */

/* Fills in the second group of fields, unless it gives a reason why the sets cannot run together.
 * The kernel's arguments are those of the first set. */
bool plan_task_parallel(struct sweep *sweep, const struct request *request, const char **obstacle);
void add_task_parallel(struct sweep *sweep);

/* Whether a swept argument is copied into another order, and so perhaps back. */
static inline bool needs_interleaving(const struct sweep *sweep, size_t parameter) {
    size_t element_size = sweep->tasks->interleaving[parameter];
    return element_size > 0 && sweep->swept[parameter]->size != element_size;
}

/* sweep_costs.c: for a sweep that is planned, and has no obstacle. */
bool pick_faster_mode(const struct sweep *sweep, cl_device_id device, cl_uint *mode);

#endif
