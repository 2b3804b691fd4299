/* One NDRange over several devices. Each device runs some slices of the range, as a launch that has
 * the whole range's sizes and only some of its work-groups. */
#include "common/log.h"
#include "runtime/commands/reservation.h"
#include "runtime/spread/composite.h"
#include "runtime/spread/division.h"
#include "runtime/spread/memo.h"

#include <stdlib.h>

/* The query data of a split's event. */
struct split_record {
    cl_uint part_count;
    cl_split_part_manycl parts[];
};

struct splitter {
    const struct request *request;
    struct range range;
    size_t local_size[3]; /* that all parts have, once it is settled */
    struct split split;
    cl_command_queue *queues; /* for each member: one that only its part uses */
    uint64_t *counts;         /* likewise: its slices */
};

/* Checking */

static bool check_devices(cl_context context, cl_uint count, const cl_device_id *devices) {
    if (!REQUIRE(count > 0 && devices, CL_INVALID_VALUE, "num_devices is 0, or devices is null"))
        return false;
    for (cl_uint i = 0; i < count; i++) {
        if (!check_context_device(context, devices[i], "an entry of devices"))
            return false;
        for (cl_uint j = 0; j < i; j++)
            if (!REQUIRE(devices[i]->root != devices[j]->root ||
                             !pe_set_count_common(&devices[i]->pes, &devices[j]->pes, 1),
                         CL_INVALID_VALUE, "entries %u and %u of devices have PEs in common", j, i))
                return false;
    }
    return true;
}

static bool check_shares(const size_t *shares, cl_uint count) {
    bool has_any = !shares;
    for (cl_uint i = 0; i < count && !has_any; i++)
        has_any = shares[i] > 0;
    return REQUIRE(has_any, CL_INVALID_VALUE, "all of CL_SPLIT_SHARES_MANYCL are 0");
}

/* Preparing */

/* A reservation holds for each part, which the scheduler gives the lowest PEs that it may use. */
static bool describe_member(cl_kernel kernel, cl_device_id device, struct member *member) {
    struct pe_demand demand;
    if (!find_pe_demand(kernel, device, &demand))
        return false;
    member->device = device;
    member->pe_count = demanded_pe_count(&demand, device);
    const struct pe_set *pes = &device->pes;
    if (demand.has_holds && member->pe_count <= demand.holds.usable_count)
        pes = member->pe_count <= demand.holds.own_count ? &demand.holds.own : &demand.holds.usable;
    pe_set_clear(&member->pes, device->root->pe_count);
    for (unsigned pe = 0, count = 0; count < member->pe_count; pe++) {
        if (!pe_set_has(pes, pe))
            continue;
        pe_set_add(&member->pes, demand.pinned_pes ? demand.pinned_pes[count] : pe);
        count++;
    }
    return true;
}

static bool gather_members(struct splitter *splitter, const cl_device_id *devices) {
    struct split *split = &splitter->split;
    if (!(split->members = allocate(split->member_count, sizeof *split->members)) ||
        !(splitter->queues = allocate(split->member_count, sizeof *splitter->queues)) ||
        !(splitter->counts = allocate(split->member_count, sizeof *splitter->counts)))
        return false;
    for (unsigned i = 0; i < split->member_count; i++) {
        splitter->queues[i] = queue_create(splitter->request->queue->context, devices[i], 0);
        if (!splitter->queues[i] ||
            !describe_member(split->launch.kernel, devices[i], &split->members[i]))
            return false;
        splitter->range.pe_count += split->members[i].pe_count;
    }
    return true;
}

static bool settle_on(struct splitter *splitter, unsigned member) {
    struct settled_launch *launch = &splitter->split.launch;
    struct request trial = {.type = CL_COMMAND_NDRANGE_KERNEL, .queue = splitter->queues[member]};
    if (!ndrange_settle(&trial, launch->kernel, splitter->range, &launch->whole, NULL))
        return false;
    for (unsigned d = 0; d < 3; d++)
        splitter->local_size[d] = launch->whole.local_size[d];
    splitter->range.local_size = splitter->local_size;
    return true;
}

/* The device with the smallest work-groups chooses the local size. The launch must suit all the
 * others too, so that whether it is refused does not depend on how it is divided. */
static bool settle_range(struct splitter *splitter) {
    const struct split *split = &splitter->split;
    unsigned strictest = 0;
    for (unsigned i = 1; i < split->member_count; i++)
        if (device_profile(split->members[i].device)->largest_group <
            device_profile(split->members[strictest].device)->largest_group)
            strictest = i;
    bool is_settled = settle_on(splitter, strictest);
    for (unsigned i = 0; i < split->member_count && is_settled; i++)
        is_settled = i == strictest || settle_on(splitter, i);
    return is_settled;
}

static bool divide(struct split *split, uint64_t *counts) {
    const struct spread_properties *asked = &split->properties;
    const struct kernel_launch *whole = &split->launch.whole;
    if (!REQUIRE(asked->dimension < whole->dimensions, CL_INVALID_VALUE,
                 "CL_SPLIT_DIMENSION_MANYCL is %u, but work_dim is only %u", asked->dimension,
                 (unsigned)whole->dimensions) ||
        !analyse_launch(&split->launch, split->members[0].device))
        return false;
    if (recall_division(split, counts))
        return true;
    split->estimate = estimate_launch(&split->launch, NULL);
    if (!split->estimate)
        return false;
    split->dimension = asked->has_dimension ? asked->dimension : split->estimate->cut_dimension;
    split->slice_count = whole->group_count[split->dimension];
    if (!divide_slices(split, counts))
        return false;
    remember_division(split, counts);
    return true;
}

/* Enqueueing */

static bool add_part(const struct splitter *splitter, struct composite *composite, unsigned member,
                     const struct range_part *part) {
    const struct split *split = &splitter->split;
    struct request request = composite_request(composite, CL_COMMAND_NDRANGE_KERNEL, 0, NULL);
    request.queue = splitter->queues[member];
    cl_event command = split->properties.is_placed
                           ? placed_launch_create(&request, &split->launch, splitter->range, part,
                                                  &split->properties)
                           : ndrange_create(&request, split->launch.kernel, splitter->range, part);
    return composite_add(composite, &request, command) != NULL;
}

static void add_parts(const struct splitter *splitter, struct composite *composite) {
    const struct split *split = &splitter->split;
    struct split_record *record =
        allocate(1, sizeof *record + split->member_count * sizeof *record->parts);
    if (!record)
        return;
    composite->query_data = record;
    record->part_count = split->member_count;
    struct range_part part = {.dimension = split->dimension};
    size_t slice_size = splitter->local_size[split->dimension];
    size_t size = split->launch.whole.global_size[split->dimension];
    size_t offset = split->launch.whole.global_offset[split->dimension];
    for (unsigned i = 0; i < split->member_count; i++, part.first += part.count) {
        part.count = splitter->counts[i];
        size_t first = smaller_of(part.first * slice_size, size); /* the last group may be short */
        record->parts[i] = (cl_split_part_manycl){
            part.dimension, offset + first, smaller_of(part.count * slice_size, size - first)};
        if (part.count > 0 && !add_part(splitter, composite, i, &part))
            return;
        log_explain("kernel %s is split: device %u of %u gets %zu ids from %zu in dimension %u",
                    split->launch.kernel->signature->name, i + 1, split->member_count,
                    record->parts[i].size, record->parts[i].first, part.dimension);
    }
}

static void enqueue_parts(const struct splitter *splitter) {
    struct composite composite;
    if (composite_begin(&composite, splitter->request))
        add_parts(splitter, &composite);
    composite_end(&composite);
}

static void release_splitter(struct splitter *splitter) {
    for (unsigned i = 0; splitter->queues && i < splitter->split.member_count; i++)
        release(splitter->queues[i]);
    free(splitter->queues);
    free(splitter->counts);
    free(splitter->split.members);
    free(splitter->split.estimate);
}

cl_int clEnqueueSplitKernelMANYCL(cl_command_queue command_queue, cl_kernel kernel,
                                  cl_uint work_dim, const size_t *global_work_offset,
                                  const size_t *global_work_size, const size_t *local_work_size,
                                  cl_uint num_devices, const cl_device_id *devices,
                                  const cl_spread_properties_manycl *properties,
                                  cl_uint num_events_in_wait_list, const cl_event *event_wait_list,
                                  cl_event *event) {
    struct request request = {CL_COMMAND_SPLIT_KERNEL_MANYCL,
                              command_queue,
                              num_events_in_wait_list,
                              event_wait_list,
                              event,
                              false};
    struct splitter splitter = {
        .request = &request,
        .range = {.dimensions = work_dim,
                  .offset = global_work_offset,
                  .global_size = global_work_size,
                  .local_size = local_work_size},
        .split = {.launch.kernel = kernel, .member_count = num_devices},
    };
    struct split *split = &splitter.split;
    if (begin_request(__func__, &request) && check_kernel(kernel) &&
        check_devices(command_queue->context, num_devices, devices) &&
        read_spread_properties(properties, kernel, true, &split->properties) &&
        check_shares(split->properties.shares, num_devices) && gather_members(&splitter, devices) &&
        settle_range(&splitter) && divide(split, splitter.counts))
        enqueue_parts(&splitter);
    release_splitter(&splitter);
    return call_status();
}

cl_int clGetEventSplitMANYCL(cl_event event, cl_uint capacity, cl_split_part_manycl *parts,
                             cl_uint *count) {
    begin_call(__func__);
    if (!check_handle(event, &event_type, "event") ||
        !REQUIRE(event->type == CL_COMMAND_SPLIT_KERNEL_MANYCL, CL_INVALID_EVENT,
                 "event is not from clEnqueueSplitKernelMANYCL") ||
        !REQUIRE(parts || count, CL_INVALID_VALUE, "both parts and count are null"))
        return call_status();
    const struct split_record *record = event->query_data;
    for (cl_uint i = 0; parts && i < capacity && i < record->part_count; i++)
        parts[i] = record->parts[i];
    if (count)
        *count = record->part_count;
    return CL_SUCCESS;
}
