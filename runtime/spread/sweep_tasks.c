/* The task-parallel mode of a sweep. The sets run in batches: each is interleaved, run as one
 * launch of the kernel that compiler/sweep.h makes, and taken apart again. Two batches are under
 * way at a time, so one's bytes move while the other runs, and the extra memory stays small. */
#include "runtime/spread/interleave.h"
#include "runtime/spread/sweep.h"

#include <stdlib.h>
#include <string.h>

enum {
    WIDEST_BATCH = 64,
    /* Large sets go in narrower batches, which stay in the cache, down to a line for each element.
     */
    USUAL_BATCH_BYTES = 2 << 20,
    NARROWEST_BATCH = 16,
};

/* Planning */

/* All sets of a swept argument. NULL for a value. */
static cl_mem memory_of(const struct sweep *sweep, size_t parameter) {
    const cl_sweep_arg_manycl *swept = sweep->swept[parameter];
    return swept ? swept->buffer : sweep->kernel->arguments[parameter].memory;
}

static const char *find_shared_write(const struct sweep *sweep) {
    size_t count = sweep->kernel->signature->parameter_count;
    for (size_t i = 0; i < count; i++) {
        cl_mem written =
            sweep->one_set.analysis->arguments[i].is_written ? memory_of(sweep, i) : NULL;
        if (written && !sweep->swept[i])
            return "it writes memory that the sets share";
        for (size_t j = 0; written && j < count; j++)
            if (j != i && memory_of(sweep, j) && memory_overlaps(written, memory_of(sweep, j)))
                return "a buffer that it writes overlaps another argument";
    }
    if (sweep->one_set.analysis->writes_without_root &&
        sweep->kernel->program->context->largest_svm_size > 0)
        return "it may write to SVM through a stored pointer";
    return NULL;
}

static const char *find_kernel_obstacle(const struct sweep *sweep) {
    cl_kernel kernel = sweep->kernel;
    uint64_t largest = kernel->program->context->largest_svm_size;
    for (size_t i = 0; i < kernel->signature->parameter_count; i++)
        if (memory_of(sweep, i))
            largest = larger_of(largest, memory_of(sweep, i)->size);
        else if (sweep->swept[i])
            largest = larger_of(largest, sweep->swept[i]->size * sweep->set_count);
    if (kernel->c_kernel)
        return "it is a C function";
    if (kernel->signature->prints)
        return "it prints";
    if (kernel->signature->has_collectives)
        return "it calls a work-group collective function";
    if (kernel->reserved_count > 0)
        return "it has a reservation";
    if (non_uniform_dimensions(&sweep->one_set.whole))
        return "its work-groups are not uniform";
    if (!sweep_kernel_serves(&sweep->one_set.whole, largest))
        return "its buffers or its range are too large";
    return NULL;
}

/* A power of two. An interleaved buffer is never larger than its sets are together. */
static unsigned choose_width(const struct sweep *sweep) {
    uint64_t set_size = 0;
    for (size_t i = 0; i < sweep->kernel->signature->parameter_count; i++)
        set_size += sweep->swept[i] ? sweep->swept[i]->size : 0;
    unsigned width = WIDEST_BATCH;
    while (width > sweep->set_count ||
           (width > NARROWEST_BATCH && width * set_size > USUAL_BATCH_BYTES))
        width /= 2;
    return width;
}

static const struct sweep_kernel *derive_kernel(const struct sweep *sweep, cl_device_id device) {
    const struct kernel_binding *binding = kernel_binding_for(sweep->kernel, device);
    size_t count = binding->signature->parameter_count;
    bool *is_swept = allocate(count, sizeof *is_swept);
    if (!is_swept)
        return NULL;
    for (size_t i = 0; i < count; i++)
        is_swept[i] = sweep->swept[i] != NULL;
    struct set_plan plan = {is_swept, sweep->range.dimensions, choose_width(sweep)};
    const struct sweep_kernel *tasks =
        find_sweep_kernel(binding->code, binding->index, jit_options(device_target(device)), &plan);
    free(is_swept);
    return REQUIRE(tasks, CL_OUT_OF_HOST_MEMORY, "the compiler ran out of memory") ? tasks : NULL;
}

static bool keeps_groups(const struct sweep *sweep) {
    return sweep->tasks->has_barrier || sweep->local_memory_size > 0;
}

/* Where work-groups matter, one of the batch holds the same one of each set. */
static bool batch_fits(const struct sweep *sweep, const struct device_target *target,
                       cl_uint size) {
    const uint64_t *local = sweep->one_set.whole.local_size;
    uint64_t group_size = keeps_groups(sweep) ? local[0] * local[1] * local[2] : 0;
    uint64_t local_size = size * sweep->local_memory_size;
    return local_size <= target->room[IN_LOCAL] &&
           size * group_size <=
               largest_fitting_group(target, sweep->one_set.analysis->signature, local_size);
}

bool plan_task_parallel(struct sweep *sweep, const struct request *request, const char **obstacle) {
    cl_device_id device = request->queue->device;
    sweep->one_set.kernel = sweep->kernel;
    bool needs_gang;
    if (!ndrange_settle(request, sweep->kernel, sweep->range, &sweep->one_set.whole, &needs_gang))
        return false;
    *obstacle =
        needs_gang ? "its work-groups may wait for each other" : find_kernel_obstacle(sweep);
    if (*obstacle)
        return true;
    if (!analyse_launch(&sweep->one_set, device))
        return false;
    *obstacle = find_shared_write(sweep);
    if (*obstacle)
        return true;
    sweep->tasks = derive_kernel(sweep, device);
    if (!sweep->tasks)
        return false;
    if (sweep->tasks->parts_at_barrier)
        *obstacle = "some sets may reach a barrier that others do not";
    if (sweep->tasks->uses_local_memory)
        sweep->local_memory_size = round_up(
            kernel_lay_out_local_memory(sweep->kernel, sweep->one_set.analysis->signature, NULL),
            DEVICE_ALIGNMENT);
    sweep->batch_size = sweep->tasks->plan.width;
    while (sweep->batch_size > 1 && !batch_fits(sweep, device_target(device), sweep->batch_size))
        sweep->batch_size /= 2;
    return true;
}

/* Enqueueing */

/* The buffers of one swept argument. */
struct swept_memory {
    cl_mem all_sets, batch;
    cl_mem rows[BATCHES_UNDER_WAY]; /* if it needs interleaving */
};

struct batches {
    struct sweep *sweep;
    size_t parameter_count;
    cl_kernel kernel;
    struct swept_memory *memories;    /* by parameter */
    cl_event last[BATCHES_UNDER_WAY]; /* of each chain of parts */

    /* The batch in hand. */
    size_t set_count, chain;
};

static bool set_layout(const struct batches *batches) {
    const struct sweep *sweep = batches->sweep;
    size_t count = batches->parameter_count;
    struct set_layout *layout = allocate(1, batches->kernel->signature->parameters[count].size);
    if (!layout)
        return false;
    for (unsigned d = 0; d < 3; d++) {
        layout->global_size[d] = (uint32_t)sweep->one_set.whole.global_size[d];
        layout->local_size[d] = (uint32_t)sweep->one_set.whole.local_size[d];
        layout->group_count[d] = (uint32_t)sweep->one_set.whole.group_count[d];
        layout->global_offset[d] = (uint32_t)sweep->one_set.whole.global_offset[d];
    }
    layout->local_memory_size = (uint32_t)sweep->local_memory_size;
    for (size_t i = 0; i < count; i++)
        layout->set_sizes[i] = sweep->swept[i] ? (uint32_t)sweep->swept[i]->size : 0;
    kernel_set_value(batches->kernel, count, layout);
    free(layout);
    return true;
}

static cl_mem create_buffer(const struct sweep *sweep, size_t size, const void *contents) {
    cl_mem buffer = memory_create(sweep->kernel->program->context, CL_MEM_OBJECT_BUFFER,
                                  CL_MEM_READ_WRITE, size, NULL);
    if (buffer && contents)
        memcpy(buffer->data, contents, size);
    return buffer;
}

static bool create_memories(const struct sweep *sweep, size_t parameter,
                            struct swept_memory *memory) {
    const cl_sweep_arg_manycl *swept = sweep->swept[parameter];
    memory->all_sets = swept->buffer
                           ? retain(swept->buffer)
                           : create_buffer(sweep, swept->size * sweep->set_count, swept->values);
    size_t chains =
        smaller_of(BATCHES_UNDER_WAY, divide_rounding_up(sweep->set_count, sweep->batch_size));
    for (size_t i = 0; i < chains && needs_interleaving(sweep, parameter); i++)
        memory->rows[i] = create_buffer(sweep, swept->size * sweep->tasks->plan.width, NULL);
    return call_status() == CL_SUCCESS;
}

static bool prepare_batches(struct batches *batches) {
    const struct sweep *sweep = batches->sweep;
    for (size_t i = 0; i < batches->parameter_count; i++)
        if (sweep->swept[i] && !create_memories(sweep, i, &batches->memories[i]))
            return false;
    return set_layout(batches);
}

static struct request next_request(const struct batches *batches, cl_command_type type) {
    const cl_event *last = &batches->last[batches->chain];
    return composite_request(&batches->sweep->composite, type, *last != NULL, last);
}

static bool extend_chain(struct batches *batches, const struct request *request, cl_event part) {
    batches->last[batches->chain] = composite_add(&batches->sweep->composite, request, part);
    return batches->last[batches->chain] != NULL;
}

/* A written buffer goes in as well as out, since the kernel may leave some of it as it is. */
static bool add_interleavings(struct batches *batches, bool is_undone) {
    const struct sweep *sweep = batches->sweep;
    for (size_t i = 0; i < batches->parameter_count; i++) {
        const struct swept_memory *memory = &batches->memories[i];
        if (!memory->rows[0] || (is_undone && !sweep->one_set.analysis->arguments[i].is_written))
            continue;
        struct interleaving what = {.sets = memory->batch,
                                    .rows = memory->rows[batches->chain],
                                    .set_count = batches->set_count,
                                    .set_size = sweep->swept[i]->size,
                                    .element_size = sweep->tasks->interleaving[i],
                                    .width = sweep->tasks->plan.width,
                                    .is_undone = is_undone};
        struct request request = next_request(batches, CL_COMMAND_COPY_BUFFER);
        if (!extend_chain(batches, &request, interleaving_create(&request, &what)))
            return false;
    }
    return true;
}

static bool add_launch(struct batches *batches) {
    const struct kernel_launch *own = &batches->sweep->one_set.whole;
    size_t global[] = {batches->set_count, own->global_size[0],
                       own->global_size[1] * own->global_size[2]};
    size_t local[] = {batches->set_count, own->local_size[0],
                      own->local_size[1] * own->local_size[2]};
    struct range range = {.dimensions = own->dimensions == 1 ? 2 : 3,
                          .global_size = global,
                          .local_size = keeps_groups(batches->sweep) ? local : NULL};
    struct request request = next_request(batches, CL_COMMAND_NDRANGE_KERNEL);
    return extend_chain(batches, &request, ndrange_create(&request, batches->kernel, range, NULL));
}

static bool add_batch(struct batches *batches, size_t first_set) {
    const struct sweep *sweep = batches->sweep;
    batches->set_count = smaller_of(sweep->batch_size, sweep->set_count - first_set);
    batches->chain = first_set / sweep->batch_size % BATCHES_UNDER_WAY;
    for (size_t i = 0; i < batches->parameter_count; i++) {
        struct swept_memory *memory = &batches->memories[i];
        if (!sweep->swept[i])
            continue;
        release(memory->batch);
        memory->batch =
            view_sets(memory->all_sets, sweep->swept[i]->size, first_set, batches->set_count);
        if (!memory->batch)
            return false;
        kernel_set_buffer(batches->kernel, i,
                          memory->rows[0] ? memory->rows[batches->chain] : memory->batch);
    }
    return add_interleavings(batches, false) && add_launch(batches) &&
           add_interleavings(batches, true);
}

static void release_memories(struct swept_memory *memory) {
    release(memory->all_sets);
    release(memory->batch);
    for (size_t i = 0; i < BATCHES_UNDER_WAY; i++)
        release(memory->rows[i]);
}

void add_task_parallel(struct sweep *sweep) {
    struct batches batches = {.sweep = sweep,
                              .parameter_count = sweep->kernel->signature->parameter_count,
                              .kernel = kernel_derive(sweep->kernel, sweep->tasks->program)};
    if (batches.kernel)
        batches.memories = allocate(batches.parameter_count, sizeof *batches.memories);
    bool is_added = batches.memories && prepare_batches(&batches);
    for (size_t set = 0; is_added && set < sweep->set_count; set += sweep->batch_size)
        is_added = add_batch(&batches, set);
    for (size_t i = 0; batches.memories && i < batches.parameter_count; i++)
        release_memories(&batches.memories[i]);
    free(batches.memories);
    release(batches.kernel);
}
