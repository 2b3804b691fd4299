/* Launching OpenCL C kernels: checking the range, taking the arguments, and getting the code. */
#include "runtime/commands/ndrange.h"

#include "common/log.h"
#include "common/settings.h"
#include "compiler/jit/launch.h"
#include "runtime/commands/reservation.h"
#include "runtime/graph/graph.h"
#include "runtime/objects/c_kernel.h"
#include "runtime/objects/memory.h"
#include "runtime/target.h"

#include <stdio.h>
#include <string.h>

struct ndrange {
    struct pe_command command;
    cl_kernel kernel;
    struct kernel_variant *variant; /* NULL for a C function */
    uint64_t item_count;
    bool prints, seemed_brief;
};

/* While it runs */

static struct ndrange *ndrange_of(struct array_launch *launch) {
    return CONTAINER_OF(launch, struct ndrange, command.launch);
}

static int print_to_stdout(void *print_state, const char *text, size_t length) {
    (void)print_state;
    return fwrite(text, 1, length, stdout) == length ? 0 : -1;
}

static const struct kernel_code *current_code(struct array_launch *launch) {
    return variant_code(ndrange_of(launch)->variant);
}

static bool account(struct array_launch *launch, const struct kernel_code *code, uint64_t groups,
                    uint64_t nanoseconds) {
    const uint64_t *size = launch->kernel.local_size;
    return variant_account(ndrange_of(launch)->variant, code, groups * size[0] * size[1] * size[2],
                           nanoseconds);
}

static void report_timeout(struct ndrange *ndrange) {
    const char *name = ndrange->kernel->signature->name;
    cl_event command = &ndrange->command.event;
    log_fault("kernel %s: stopped, as it has run for longer than MANYCL_TIMEOUT allows", name);
    context_report(command->context, CL_OUT_OF_RESOURCES, "kernel %s timed out", name);
    command->outcome = CL_OUT_OF_RESOURCES;
}

static void report_fault(const struct ndrange *ndrange) {
    const struct array_fault *fault = &ndrange->command.launch.fault;
    const char *name = ndrange->kernel->signature->name;
    char trap[64] = "";
    if (fault->is_trap) {
        snprintf(trap, sizeof trap, " at address 0x%08x, on PE %u", fault->address, fault->pe);
        log_fault("kernel %s: %s%s", name, fault->cause, trap);
    }
    context_report(ndrange->command.event.context, CL_OUT_OF_RESOURCES, "kernel %s failed: %s%s",
                   name, fault->cause, trap);
}

static void finished(struct array_launch *launch) {
    struct ndrange *ndrange = ndrange_of(launch);
    if (ndrange->prints)
        fflush(stdout);
    NOTIFY(has_run, &ndrange->command);
    if (launch->timed_out)
        report_timeout(ndrange);
    if (launch->fault.cause)
        report_fault(ndrange);
    if (launch->instruction_count)
        log_explain("kernel %s took %llu instructions", ndrange->kernel->signature->name,
                    (unsigned long long)launch->instruction_count);
    bool was_brief = launch->busy_time < ARRAY_BRIEF_TIME;
    if (was_brief != ndrange->seemed_brief)
        atomic_store_explicit(&ndrange->kernel->brief_item_count, ndrange->item_count - !was_brief,
                              memory_order_relaxed);
    if (was_brief)
        graph_let_host_lead(&ndrange->command.event);
    pe_command_finished(launch);
}

static const struct kernel_code *function_code(struct array_launch *launch) {
    return c_kernel_code(ndrange_of(launch)->kernel->c_kernel);
}

static const struct array_launch_calls compiled_calls = {current_code, account, pe_command_yielded,
                                                         finished};
static const struct array_launch_calls function_calls = {function_code, NULL, pe_command_yielded,
                                                         finished};

/* Checking */

/* The kernel as it is for the queue's device, or NULL and a refusal. */
static const struct kernel_binding *find_binding(const struct request *request, cl_kernel kernel) {
    if (!check_kernel(kernel) ||
        !REQUIRE(kernel->program->context == request->queue->context, CL_INVALID_CONTEXT,
                 "kernel and command_queue are from different contexts"))
        return NULL;
    const struct kernel_binding *binding = kernel_binding_for(kernel, request->queue->device);
    if (!binding)
        refuse(CL_INVALID_PROGRAM_EXECUTABLE, "kernel was not built for the queue's device");
    return binding;
}

static bool check_is_set(cl_kernel kernel, const struct kernel_signature *signature, size_t index) {
    return REQUIRE(kernel->arguments[index].is_set, CL_INVALID_KERNEL_ARGS,
                   "argument %zu (%s) of %s is not set", index, signature->parameters[index].name,
                   signature->name);
}

static bool read_global_range(struct range range, const struct device_target *target,
                              struct kernel_launch *launch, uint64_t *item_count) {
    if (!REQUIRE(range.dimensions >= 1 && range.dimensions <= 3, CL_INVALID_WORK_DIMENSION,
                 "work_dim is %u", range.dimensions) ||
        !REQUIRE(range.global_size, CL_INVALID_GLOBAL_WORK_SIZE, "global_work_size is null"))
        return false;
    launch->dimensions = range.dimensions;
    *item_count = 1;
    size_t largest = target->pointer_size == 4 ? UINT32_MAX : SIZE_MAX;
    for (unsigned i = 0; i < 3; i++) {
        size_t size = i < range.dimensions ? range.global_size[i] : 1;
        size_t offset = i < range.dimensions && range.offset ? range.offset[i] : 0;
        if (!REQUIRE(size > 0 && size <= largest, CL_INVALID_GLOBAL_WORK_SIZE,
                     "global_work_size[%u] is %zu, not from 1 to %zu", i, size, largest) ||
            !REQUIRE(offset <= largest - size, CL_INVALID_GLOBAL_OFFSET,
                     "global_work_offset[%u] takes the range beyond size_t", i) ||
            !REQUIRE(!__builtin_mul_overflow(*item_count, size, item_count),
                     CL_INVALID_GLOBAL_WORK_SIZE, "global_work_size has over 2^64 work-items"))
            return false;
        launch->global_size[i] = size;
        launch->global_offset[i] = offset;
    }
    return true;
}

static bool read_local_size(struct range range, const struct kernel_signature *signature,
                            unsigned largest_group, struct kernel_launch *launch) {
    const size_t *required = signature->required_group_size;
    if (!range.local_size && !required[0])
        return true;
    if (!REQUIRE(range.local_size || has_version_3_0(), CL_INVALID_WORK_GROUP_SIZE,
                 "local_work_size is null, but %s has reqd_work_group_size", signature->name))
        return false;
    const size_t *given = range.local_size ? range.local_size : required;
    bool may_be_non_uniform = signature->allows_non_uniform_groups && has_version_3_0();
    uint64_t group_size = 1;
    for (unsigned i = 0; i < 3; i++) {
        size_t size = i < range.dimensions ? given[i] : 1;
        if (!REQUIRE(size > 0, CL_INVALID_WORK_GROUP_SIZE, "local_work_size[%u] is 0", i) ||
            !REQUIRE(
                may_be_non_uniform || launch->global_size[i] % size == 0,
                CL_INVALID_WORK_GROUP_SIZE,
                "local_work_size[%u] is %zu, which does not divide global_work_size%s", i, size,
                has_version_3_0()
                    ? "; that needs -cl-std=CL2.0 or CL3.0, without -cl-uniform-work-group-size"
                    : "") ||
            !REQUIRE(size <= largest_group, CL_INVALID_WORK_ITEM_SIZE,
                     "local_work_size[%u] is %zu, more than %u", i, size, largest_group) ||
            !REQUIRE(!required[0] || size == required[i], CL_INVALID_WORK_GROUP_SIZE,
                     "local_work_size[%u] is %zu, but %s requires %zu", i, size, signature->name,
                     required[i]))
            return false;
        launch->local_size[i] = size;
        group_size *= size;
    }
    return REQUIRE(group_size <= largest_group, CL_INVALID_WORK_GROUP_SIZE,
                   "local_work_size has %zu work-items, more than %u", (size_t)group_size,
                   largest_group);
}

/* Preparing */

static bool take_arguments(struct ndrange *ndrange, const struct kernel_signature *signature,
                           char *block, struct launch_request *request) {
    cl_kernel kernel = ndrange->kernel;
    for (size_t i = 0; i < signature->parameter_count; i++) {
        const struct argument *argument = &kernel->arguments[i];
        if (!check_is_set(kernel, signature, i))
            return false;
        if (!argument->memory)
            continue;
        if (!REQUIRE(object_has_type(argument->memory, &memory_type), CL_INVALID_KERNEL_ARGS,
                     "argument %zu of %s has been released", i, signature->name))
            return false;
        command_hold(&ndrange->command.event, argument->memory);
        request->largest_buffer = larger_of(request->largest_buffer, argument->memory->size);
        for (size_t j = 0; j < i; j++)
            if (kernel->arguments[j].memory &&
                memory_overlaps(argument->memory, kernel->arguments[j].memory))
                request->distinct_buffers &= ~(argument_bit(i) | argument_bit(j));
    }
    memcpy(block, kernel->argument_block, signature->argument_block_size);
    ndrange->command.launch.kernel.arguments = request->arguments = block;
    ndrange->command.launch.kernel.local_memory_size =
        device_profile(ndrange->command.event.queue->device)->local_memory_size;
    ndrange->command.launch.argument_size = signature->argument_block_size;
    return true;
}

/* With no local size, this also keeps the compiler's choice to one that fits. */
static bool check_fit(const struct ndrange *ndrange, const struct kernel_signature *signature,
                      char *block, struct launch_request *request) {
    const struct device_target *target = device_target(ndrange->command.event.queue->device);
    const uint64_t *local = ndrange->command.launch.kernel.local_size;
    struct launch_size size = {larger_of(local[0] * local[1] * local[2], 1),
                               kernel_lay_out_local_memory(ndrange->kernel, signature, block), 0};
    for (size_t i = 0; i < signature->parameter_count; i++)
        if (signature->parameters[i].space == SPACE_CONSTANT &&
            ndrange->kernel->arguments[i].memory)
            size.constant_size += ndrange->kernel->arguments[i].memory->size;
    request->largest_group = largest_fitting_group(target, signature, size.local_size);
    for (enum room_kind kind = 0; kind < ROOM_KIND_COUNT; kind++) {
        struct memory_need need = find_memory_need(target, signature, size, kind);
        if (!REQUIRE(need.size <= need.room, CL_OUT_OF_RESOURCES, MEMORY_NEED_FORMAT,
                     signature->name, (size_t)need.size, need.memory, need.holder,
                     (size_t)need.room))
            return false;
    }
    return true;
}

static bool take_function(struct ndrange *ndrange, const struct launch_request *request) {
    struct array_launch *launch = &ndrange->command.launch;
    c_kernel_prepare(ndrange->kernel->c_kernel, request, &launch->kernel);
    launch->calls = &function_calls;
    launch->group_granule = 1;
    ndrange->command.may_wait = true;
    return true;
}

static bool take_code(struct ndrange *ndrange, const struct launch_request *request) {
    struct array_launch *launch = &ndrange->command.launch;
    struct launch_plan plan;
    plan.problem[0] = '\0';
    enum job_status status = launch_prepare(request, &launch->kernel, &plan);
    if (!REQUIRE(status == JOB_DONE,
                 status == JOB_REFUSED ? CL_OUT_OF_RESOURCES : CL_OUT_OF_HOST_MEMORY,
                 "cannot make code for %s: %s", ndrange->kernel->signature->name, plan.problem))
        return false;
    ndrange->variant = plan.variant;
    ndrange->command.counters = variant_counters(plan.variant, &launch->kernel);
    launch->calls = &compiled_calls;
    launch->group_granule = plan.group_granule;
    ndrange->command.may_wait = plan.may_wait;
    return true;
}

static void select_groups(struct ndrange *ndrange, const struct range_part *part) {
    struct array_launch *launch = &ndrange->command.launch;
    const uint64_t *groups = launch->kernel.group_count;
    launch->group_count = groups[0] * groups[1] * groups[2];
    if (!part)
        return;
    uint64_t slices = groups[part->dimension], row = 1;
    for (unsigned d = 0; d < part->dimension; d++)
        row *= groups[d];
    launch->runs = (struct group_runs){part->first * row, part->count * row, slices * row};
    launch->group_count = launch->group_count / slices * part->count;
    ndrange->item_count = ndrange->item_count / slices * part->count;
}

cl_event ndrange_create(const struct request *request, cl_kernel kernel, struct range range,
                        const struct range_part *part) {
    const struct kernel_binding *binding = find_binding(request, kernel);
    cl_device_id device = request->queue->device;
    struct pe_demand demand;
    if (!binding || !find_pe_demand(kernel, device, &demand))
        return NULL;

    const struct kernel_signature *signature = binding->signature;
    struct command_size size = {sizeof(struct ndrange), signature->parameter_count + 2,
                                larger_of(signature->argument_block_size, 1)};
    void *block;
    struct ndrange *ndrange = pe_command_create(request, size, &block, &demand);
    if (!ndrange)
        return NULL;
    struct array_launch *launch = &ndrange->command.launch;
    launch->kernel.print = print_to_stdout;
    launch->time_limit = settings_get()->time_limit;
    ndrange->prints = signature->prints;
    ndrange->kernel = kernel;
    command_hold(&ndrange->command.event, kernel);

    const struct device_target *target = device_target(device);
    unsigned pe_count = demanded_pe_count(&demand, device);
    struct launch_request wanted = {
        .program = binding->code,
        .kernel_index = binding->index,
        .options = jit_options(target),
        .distinct_buffers = UINT64_MAX,
        /* A pointer in memory may lead to any SVM allocation. */
        .largest_buffer = request->queue->context->largest_svm_size,
        .pe_count = range.pe_count ? range.pe_count : pe_count,
        .largest_group = target->largest_group,
        .separate_groups = is_exact(&demand),
        .is_partial = part != NULL,
        .instrumentation = observers.instrumentation,
    };
    if (!read_global_range(range, target, &launch->kernel, &ndrange->item_count) ||
        !read_local_size(range, signature, wanted.largest_group, &launch->kernel) ||
        !take_arguments(ndrange, signature, block, &wanted) ||
        !check_fit(ndrange, signature, block, &wanted) ||
        !(kernel->c_kernel ? take_function : take_code)(ndrange, &wanted)) {
        command_discard(&ndrange->command.event);
        return NULL;
    }
    select_groups(ndrange, part);
    struct launch_origin origin = {kernel, binding, ndrange->variant, range.placements};
    if (!pe_command_provide(&ndrange->command) || !notify_launch_made(&ndrange->command, origin)) {
        command_discard(&ndrange->command.event);
        return NULL;
    }
    ndrange->seemed_brief = ndrange->item_count <=
                            atomic_load_explicit(&kernel->brief_item_count, memory_order_relaxed);
    atomic_init(&launch->brief, ndrange->seemed_brief);
    return &ndrange->command.event;
}

bool ndrange_settle(const struct request *request, cl_kernel kernel, struct range range,
                    struct kernel_launch *whole, bool *needs_gang) {
    cl_event trial = ndrange_create(request, kernel, range, &(struct range_part){.count = 1});
    if (!trial)
        return false;
    *whole = ((struct pe_command *)trial)->launch.kernel;
    whole->arguments = kernel->argument_block;
    uint64_t groups = whole->group_count[0] * whole->group_count[1] * whole->group_count[2];
    if (needs_gang)
        *needs_gang = ((struct pe_command *)trial)->may_wait && !kernel->c_kernel && groups > 1 &&
                      groups <= request->queue->device->pe_count;
    command_discard(trial);
    return true;
}

static bool is_empty(struct range range) {
    if (range.dimensions < 1 || range.dimensions > 3)
        return false;
    bool has_items = range.global_size != NULL;
    for (unsigned i = 0; has_items && i < range.dimensions; i++)
        has_items = range.global_size[i] > 0;
    return !has_items;
}

static cl_int enqueue_empty_launch(const struct request *request, cl_kernel kernel) {
    const struct kernel_binding *binding = find_binding(request, kernel);
    bool valid = binding != NULL;
    for (size_t i = 0; valid && i < binding->signature->parameter_count; i++)
        valid = check_is_set(kernel, binding->signature, i);
    return valid ? command_enqueue_empty(request) : call_status();
}

static cl_int enqueue_ndrange(const char *call, const struct request *request, cl_kernel kernel,
                              struct range range) {
    if (!begin_request(call, request))
        return call_status();
    if (is_empty(range) && has_version_3_0())
        return enqueue_empty_launch(request, kernel);
    cl_event command = ndrange_create(request, kernel, range, NULL);
    return command ? command_enqueue(request, command) : call_status();
}

cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint work_dim,
                              const size_t *global_work_offset, const size_t *global_work_size,
                              const size_t *local_work_size, cl_uint num_events,
                              const cl_event *wait_list, cl_event *event) {
    struct request request = {
        CL_COMMAND_NDRANGE_KERNEL, queue, num_events, wait_list, event, false};
    struct range range = {.dimensions = work_dim,
                          .offset = global_work_offset,
                          .global_size = global_work_size,
                          .local_size = local_work_size};
    return enqueue_ndrange(__func__, &request, kernel, range);
}

cl_int clEnqueueTask(cl_command_queue queue, cl_kernel kernel, cl_uint num_events,
                     const cl_event *wait_list, cl_event *event) {
    static const size_t one = 1;
    struct request request = {CL_COMMAND_TASK, queue, num_events, wait_list, event, false};
    return enqueue_ndrange(
        __func__, &request, kernel,
        (struct range){.dimensions = 1, .global_size = &one, .local_size = &one});
}
