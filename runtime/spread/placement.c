#include "runtime/spread/placement.h"

#include "model/replay.h"
#include "runtime/objects/memory.h"

#include <stdlib.h>

/* Choosing */

static struct argument_facts facts_of(const struct settled_launch *launch, size_t index) {
    if (launch->analysis)
        return launch->analysis->arguments[index];
    cl_mem_flags flags = launch->kernel->arguments[index].memory->flags;
    return (struct argument_facts){.is_read = true, .is_written = !(flags & CL_MEM_READ_ONLY)};
}

/* A copy would hide what others write meanwhile, and going back it would overwrite that. Others
 * are the other parts of a split, and the kernels that a reserved one may talk to. */
static bool must_stay(const struct settled_launch *launch, struct argument_facts facts,
                      const struct argument_estimate *use, const struct range_part *part) {
    if (facts.is_shared && (part || launch->kernel->reserved_count > 0))
        return true;
    return part && facts.is_written &&
           (use->interleaves[part->dimension] || use->accesses[PATTERN_IRREGULAR] > 0);
}

static struct run_buffer place_argument(const struct settled_launch *launch, size_t index,
                                        cl_uint asked, const struct argument_estimate *use,
                                        const struct range_part *part) {
    struct argument_facts facts = facts_of(launch, index);
    struct run_buffer buffer = {.size = launch->kernel->arguments[index].memory->size,
                                .placement = PLACEMENT_IN_PLACE,
                                .is_overridden = asked != CL_PLACEMENT_AUTO_MANYCL};
    bool is_copied = buffer.is_overridden
                         ? asked == CL_PLACEMENT_COPIED_MANYCL
                         : use->is_repeated && !must_stay(launch, facts, use, part);
    if (is_copied) {
        buffer.size = use->end_byte - use->first_byte;
        buffer.placement = facts.is_written ? PLACEMENT_COPIED_IN_AND_BACK : PLACEMENT_COPIED_IN;
    }
    return buffer;
}

struct launch_placement *choose_placement(const struct settled_launch *launch,
                                          const struct spread_properties *properties,
                                          const struct work_estimate *estimate,
                                          const struct range_part *part) {
    size_t count = launch->kernel->signature->parameter_count;
    struct launch_placement *placement =
        allocate(1, sizeof *placement + count * sizeof *placement->buffers);
    if (!placement)
        return NULL;
    placement->count = count;
    for (size_t i = 0; i < count; i++) {
        placement->buffers[i].placement = PLACEMENT_IN_PLACE;
        if (launch->kernel->arguments[i].memory)
            placement->buffers[i] = place_argument(launch, i, asked_placement(properties, i),
                                                   &estimate->arguments[i], part);
    }
    return placement;
}

/* On the live device */

static enum placement placement_on(cl_device_id device, const struct launch_placement *placement,
                                   size_t index) {
    struct run_launch launch = {.buffer_count = placement->count, .buffers = placement->buffers};
    return replay_placement(device_profile(device), &launch, index);
}

static bool check_room(cl_device_id device, const struct launch_placement *placement) {
    const struct profile *profile = device_profile(device);
    for (size_t i = 0; i < placement->count && profile_has_array_memory(profile); i++) {
        const struct run_buffer *buffer = &placement->buffers[i];
        if (!REQUIRE(!buffer->is_overridden ||
                         placement_on(device, placement, i) == buffer->placement,
                     CL_MEM_OBJECT_ALLOCATION_FAILURE,
                     "argument %zu is to be copied, but its %zu bytes find no room among the %zu "
                     "on the array",
                     i, (size_t)buffer->size, (size_t)profile->array_memory.size))
            return false;
    }
    return true;
}

static struct launch_placement *place_part(const struct settled_launch *launch,
                                           const struct spread_properties *properties,
                                           const struct range_part *part) {
    bool is_whole = !part || part->count == launch->whole.group_count[part->dimension];
    struct group_box box;
    if (!is_whole)
        box = slices_of(&launch->whole, part->dimension, part->first, part->count);
    struct work_estimate *estimate = estimate_launch(launch, is_whole ? NULL : &box);
    struct launch_placement *placement =
        estimate ? choose_placement(launch, properties, estimate, is_whole ? NULL : part) : NULL;
    free(estimate);
    return placement;
}

cl_event placed_launch_create(const struct request *request, const struct settled_launch *launch,
                              struct range range, const struct range_part *part,
                              const struct spread_properties *properties) {
    struct launch_placement *placement = place_part(launch, properties, part);
    cl_event command = NULL;
    if (placement && check_room(request->queue->device, placement)) {
        range.placements = placement->buffers;
        command = ndrange_create(request, launch->kernel, range, part);
    }
    if (command)
        command->query_data = placement;
    else
        free(placement);
    return command;
}

/* The calls */

cl_int clEnqueuePlacedKernelMANYCL(cl_command_queue command_queue, cl_kernel kernel,
                                   cl_uint work_dim, const size_t *global_work_offset,
                                   const size_t *global_work_size, const size_t *local_work_size,
                                   const cl_spread_properties_manycl *properties,
                                   cl_uint num_events_in_wait_list, const cl_event *event_wait_list,
                                   cl_event *event) {
    struct request request = {CL_COMMAND_PLACED_KERNEL_MANYCL,
                              command_queue,
                              num_events_in_wait_list,
                              event_wait_list,
                              event,
                              false};
    struct range range = {.dimensions = work_dim,
                          .offset = global_work_offset,
                          .global_size = global_work_size,
                          .local_size = local_work_size};
    struct settled_launch launch = {.kernel = kernel};
    struct spread_properties asked;
    if (!begin_request(__func__, &request) ||
        !ndrange_settle(&request, kernel, range, &launch.whole, NULL) ||
        !read_spread_properties(properties, kernel, false, &asked) ||
        !analyse_launch(&launch, command_queue->device))
        return call_status();
    cl_event command = placed_launch_create(&request, &launch, range, NULL, &asked);
    return command ? command_enqueue(&request, command) : call_status();
}

cl_int clGetEventPlacementMANYCL(cl_event event, cl_uint arg_index, cl_uint *placement,
                                 size_t *copied_size) {
    static const cl_uint public_values[PLACEMENT_COUNT] = {
        [PLACEMENT_IN_PLACE] = CL_PLACEMENT_IN_PLACE_MANYCL,
        [PLACEMENT_COPIED_IN] = CL_PLACEMENT_COPIED_MANYCL,
        [PLACEMENT_COPIED_IN_AND_BACK] = CL_PLACEMENT_COPIED_AND_BACK_MANYCL,
    };
    begin_call(__func__);
    if (!check_handle(event, &event_type, "event") ||
        !REQUIRE(event->type == CL_COMMAND_PLACED_KERNEL_MANYCL, CL_INVALID_EVENT,
                 "event is not from clEnqueuePlacedKernelMANYCL"))
        return call_status();
    const struct launch_placement *chosen = event->query_data;
    if (!REQUIRE(arg_index < chosen->count && chosen->buffers[arg_index].size > 0,
                 CL_INVALID_ARG_INDEX, "argument %u was not a buffer or an image", arg_index) ||
        !REQUIRE(placement || copied_size, CL_INVALID_VALUE,
                 "both placement and copied_size are null"))
        return call_status();
    enum placement found = placement_on(event->queue->device, chosen, arg_index);
    if (placement)
        *placement = public_values[found];
    if (copied_size)
        *copied_size = found == PLACEMENT_IN_PLACE ? 0 : chosen->buffers[arg_index].size;
    return CL_SUCCESS;
}
