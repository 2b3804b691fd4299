#include "runtime/commands/transfer.h"

#include <string.h>

/* Up to here, moving the bytes takes less time than waking a thread to do it. */
enum { LARGEST_QUICK_TRANSFER = 512 << 10 };

struct transfer {
    struct _cl_event command;
    struct place target, source;
    struct extent extent;
    void *pattern;
    size_t pattern_size;
};

static void perform_transfer(cl_event command) {
    const struct transfer *transfer = (struct transfer *)command;
    if (transfer->pattern_size)
        box_fill(transfer->target.box, transfer->pattern, transfer->pattern_size, transfer->extent);
    else
        box_copy(transfer->target.box, transfer->source.box, transfer->extent);
    NOTIFY(has_copied, command, transfer->target, transfer->source, transfer->extent);
}

static cl_event create_transfer(const struct request *request, struct place target,
                                struct place source, struct extent extent, const void *pattern,
                                size_t pattern_size) {
    void *extra = NULL;
    struct transfer *transfer = command_create(
        request, (struct command_size){sizeof *transfer, 2, pattern_size}, pattern ? &extra : NULL);
    if (!transfer)
        return NULL;
    transfer->target = target;
    transfer->source = source;
    transfer->extent = extent;
    transfer->pattern = pattern ? memcpy(extra, pattern, pattern_size) : NULL;
    transfer->pattern_size = pattern_size;
    transfer->command.perform = perform_transfer;
    transfer->command.is_slow = extent_cost(extent) > LARGEST_QUICK_TRANSFER;
    command_hold(&transfer->command, target.memory);
    command_hold(&transfer->command, source.memory);
    NOTIFY(transfer_made, &transfer->command, target.memory, source.memory, extent_size(extent));
    return &transfer->command;
}

cl_event transfer_create(const struct request *request, struct place target, struct place source,
                         struct extent extent) {
    return create_transfer(request, target, source, extent, NULL, 0);
}

static cl_int enqueue_transfer(const struct request *request, struct place target,
                               struct place source, struct extent extent, const void *pattern,
                               size_t pattern_size) {
    cl_event command = extent.width
                           ? create_transfer(request, target, source, extent, pattern, pattern_size)
                           : command_create_empty(request, 0, NULL);
    return command ? command_enqueue(request, command) : call_status();
}

cl_int enqueue_copy(const struct request *request, struct place target, struct place source,
                    struct extent extent) {
    bool may_share = !target.memory || !source.memory ||
                     owner_of_bytes(target.memory) == owner_of_bytes(source.memory);
    bool overlaps = may_share && extent.width > 0 && boxes_overlap(target.box, source.box, extent);
    if (!REQUIRE(!overlaps, CL_MEM_COPY_OVERLAP, "the source and destination regions overlap"))
        return call_status();
    return enqueue_transfer(request, target, source, extent, NULL, 0);
}

cl_int enqueue_host_copy(const struct request *request, enum host_access access,
                         struct place device, struct box host, struct extent extent) {
    if (!check_host_access(device.memory, access))
        return call_status();
    struct place outside = {NULL, host};
    return access == HOST_READS ? enqueue_transfer(request, outside, device, extent, NULL, 0)
                                : enqueue_transfer(request, device, outside, extent, NULL, 0);
}

bool check_pattern(const void *pattern, size_t pattern_size, size_t start, size_t size) {
    return REQUIRE(pattern, CL_INVALID_VALUE, "pattern is null") &&
           REQUIRE(is_power_of_two(pattern_size) && pattern_size <= LARGEST_PATTERN,
                   CL_INVALID_VALUE, "pattern_size is %zu, not a power of two up to %d",
                   pattern_size, LARGEST_PATTERN) &&
           REQUIRE(start % pattern_size == 0 && size % pattern_size == 0, CL_INVALID_VALUE,
                   "the start or the size %zu is not a multiple of pattern_size", size);
}

cl_int enqueue_fill(const struct request *request, struct place target, const void *pattern,
                    size_t pattern_size, struct extent extent) {
    return enqueue_transfer(request, target, (struct place){0}, extent, pattern, pattern_size);
}
