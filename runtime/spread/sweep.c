/* Parameter sweeps: the call, its checks, the choice of mode, and the data-parallel mode, which is
 * one launch after another. */
#include "runtime/spread/sweep.h"

#include "common/log.h"

#include <stdlib.h>
#include <string.h>

/* Checking */

static bool check_swept_values(const cl_sweep_arg_manycl *swept,
                               const struct kernel_parameter *parameter) {
    return REQUIRE(swept->values && !swept->buffer, CL_INVALID_ARG_VALUE,
                   "the sets of %s must be in values, and buffer null", parameter->name) &&
           REQUIRE(swept->size == parameter->size, CL_INVALID_ARG_SIZE,
                   "size is %zu, but %s %s takes %zu", swept->size, parameter->type_name,
                   parameter->name, parameter->size);
}

static bool check_swept_buffer(const struct sweep *sweep, cl_command_queue queue,
                               const cl_sweep_arg_manycl *swept, const char *name) {
    return REQUIRE(!swept->values, CL_INVALID_ARG_VALUE,
                   "the sets of %s must be in buffer, and values null", name) &&
           check_buffer(queue, swept->buffer, name) &&
           REQUIRE(swept->size > 0 && swept->size <= swept->buffer->size / sweep->set_count,
                   CL_INVALID_ARG_SIZE, "the %zu bytes of %s do not hold %u sets of %zu",
                   swept->buffer->size, name, sweep->set_count, swept->size);
}

static bool take_swept_argument(struct sweep *sweep, cl_command_queue queue,
                                const cl_sweep_arg_manycl *swept) {
    const struct kernel_signature *signature = sweep->kernel->signature;
    if (!REQUIRE(swept->arg_index < signature->parameter_count, CL_INVALID_ARG_INDEX,
                 "arg_index is %u, but %s has %zu arguments", swept->arg_index, signature->name,
                 signature->parameter_count))
        return false;
    const struct kernel_parameter *parameter = &signature->parameters[swept->arg_index];
    if (!REQUIRE(!sweep->swept[swept->arg_index], CL_INVALID_VALUE, "swept_args has %s twice",
                 parameter->name))
        return false;
    sweep->swept[swept->arg_index] = swept;
    if (parameter->kind == PARAMETER_VALUE)
        return check_swept_values(swept, parameter);
    return REQUIRE(parameter->kind == PARAMETER_BUFFER, CL_INVALID_ARG_VALUE,
                   "%s is neither a value nor a buffer, so it cannot be swept", parameter->name) &&
           check_swept_buffer(sweep, queue, swept, parameter->name);
}

/* One set's arguments */

cl_mem view_sets(cl_mem buffer, size_t set_size, size_t first, size_t count) {
    return memory_create_view(buffer->parent ? buffer->parent : buffer, CL_MEM_OBJECT_BUFFER,
                              buffer->flags, buffer->offset + first * set_size, count * set_size);
}

/* The kernel then has the only reference to each view, until drop_set. */
static bool take_set(const struct sweep *sweep, size_t set) {
    cl_kernel kernel = sweep->kernel;
    for (size_t i = 0; i < kernel->signature->parameter_count; i++) {
        const cl_sweep_arg_manycl *swept = sweep->swept[i];
        if (swept && swept->values)
            kernel_set_value(kernel, i, (const char *)swept->values + set * swept->size);
        else if (swept)
            kernel_set_buffer(kernel, i, view_sets(swept->buffer, swept->size, set, 1));
    }
    return call_status() == CL_SUCCESS;
}

static void drop_set(const struct sweep *sweep) {
    for (size_t i = 0; i < sweep->kernel->signature->parameter_count; i++)
        if (sweep->swept[i])
            release(sweep->kernel->arguments[i].memory);
}

static void add_data_parallel(struct sweep *sweep) {
    cl_event last = NULL;
    for (size_t set = 0; set < sweep->set_count && (last || set == 0); set++) {
        struct request request =
            composite_request(&sweep->composite, CL_COMMAND_NDRANGE_KERNEL, set > 0, &last);
        cl_event launch = take_set(sweep, set)
                              ? ndrange_create(&request, sweep->kernel, sweep->range, NULL)
                              : NULL;
        drop_set(sweep);
        last = composite_add(&sweep->composite, &request, launch);
    }
}

/* The mode */

static bool pick_mode(struct sweep *sweep, const struct request *request, cl_uint *mode) {
    const char *name = sweep->kernel->signature->name, *obstacle = NULL;
    if (!plan_task_parallel(sweep, request, &obstacle))
        return false;
    if (*mode == CL_SWEEP_TASK_PARALLEL_MANYCL)
        return REQUIRE(!obstacle, CL_INVALID_OPERATION, "%s cannot be swept task-parallel: %s",
                       name, obstacle);
    *mode = CL_SWEEP_DATA_PARALLEL_MANYCL;
    if (obstacle) {
        log_explain("the sweep of %s is data-parallel: %s", name, obstacle);
        return true;
    }
    return pick_faster_mode(sweep, request->queue->device, mode);
}

static bool settle_mode(struct sweep *sweep, const struct request *request, cl_uint *mode) {
    /* Checked mode must report on the kernel as it is written, not as rewritten for sets. */
    if (settings_get()->check)
        *mode = CL_SWEEP_DATA_PARALLEL_MANYCL;
    if (*mode == CL_SWEEP_DATA_PARALLEL_MANYCL)
        return true;
    bool is_settled = take_set(sweep, 0) && pick_mode(sweep, request, mode);
    drop_set(sweep);
    return is_settled;
}

static bool enqueue_sweep(struct sweep *sweep, const struct request *request, cl_uint count,
                          const cl_sweep_arg_manycl *swept_args, cl_uint *mode) {
    for (cl_uint i = 0; i < count; i++)
        if (!take_swept_argument(sweep, request->queue, &swept_args[i]))
            return false;
    if (!settle_mode(sweep, request, mode))
        return false;
    if (composite_begin(&sweep->composite, request))
        (*mode == CL_SWEEP_TASK_PARALLEL_MANYCL ? add_task_parallel : add_data_parallel)(sweep);
    return composite_end(&sweep->composite) == CL_SUCCESS;
}

cl_int clEnqueueSweepKernelMANYCL(cl_command_queue queue, cl_kernel kernel, cl_uint work_dim,
                                  const size_t *global_work_offset, const size_t *global_work_size,
                                  const size_t *local_work_size, cl_uint num_sets,
                                  cl_uint num_swept_args, const cl_sweep_arg_manycl *swept_args,
                                  cl_uint mode, cl_uint *mode_ret, cl_uint num_events,
                                  const cl_event *wait_list, cl_event *event) {
    struct request request = {
        CL_COMMAND_SWEEP_KERNEL_MANYCL, queue, num_events, wait_list, event, false};
    if (!begin_request(__func__, &request) || !check_kernel(kernel) ||
        !REQUIRE(num_sets > 0, CL_INVALID_VALUE, "num_sets is 0") ||
        !REQUIRE(num_swept_args > 0 && swept_args, CL_INVALID_VALUE,
                 "swept_args is null or empty") ||
        !REQUIRE(mode <= CL_SWEEP_TASK_PARALLEL_MANYCL, CL_INVALID_VALUE, "mode is %u", mode))
        return call_status();
    struct sweep sweep = {
        .kernel = kernel_copy(kernel),
        .range = {work_dim, global_work_offset, global_work_size, local_work_size, 0},
        .set_count = num_sets};
    if (sweep.kernel)
        sweep.swept = allocate(kernel->signature->parameter_count, sizeof *sweep.swept);
    if (sweep.swept && enqueue_sweep(&sweep, &request, num_swept_args, swept_args, &mode) &&
        mode_ret)
        *mode_ret = mode;
    free(sweep.swept);
    release(sweep.kernel);
    return call_status();
}
