/* Maps, unmaps and migrations. The host and the devices share memory, so their commands
 * only keep their place in the order, unless the object has a mirror. */
#include "runtime/commands/mapping.h"

#include "runtime/commands/transfer.h"
#include "runtime/objects/image.h"

bool check_map_flags(cl_mem memory, cl_map_flags flags) {
    cl_map_flags invalidate = has_version_1_2() ? CL_MAP_WRITE_INVALIDATE_REGION : 0;
    unsigned access = (flags & CL_MAP_READ ? HOST_READS : HOST_NEITHER) |
                      (flags & (CL_MAP_WRITE | invalidate) ? HOST_WRITES : HOST_NEITHER);
    return REQUIRE(flags == invalidate || !(flags & ~(cl_map_flags)(CL_MAP_READ | CL_MAP_WRITE)),
                   CL_INVALID_VALUE, "map_flags 0x%llX has unknown or conflicting bits",
                   (unsigned long long)flags) &&
           check_host_access(memory, access);
}

bool check_migration_flags(cl_mem_migration_flags flags) {
    cl_mem_migration_flags known =
        CL_MIGRATE_MEM_OBJECT_HOST | CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED;
    return REQUIRE(!(flags & ~known), CL_INVALID_VALUE, "flags 0x%llX has unknown bits",
                   (unsigned long long)flags);
}

static bool enqueue_holding(const struct request *request, cl_uint count, const cl_mem *objects) {
    cl_event command = command_create_empty(request, count, objects);
    return command && command_enqueue(request, command) == CL_SUCCESS;
}

/* An object's mirror has the same layout as the object. */
static struct box box_at(cl_mem memory, char *start, struct extent extent) {
    return is_image(memory)
               ? (struct box){start, memory->image.row_pitch, memory->image.slice_pitch}
               : packed_box(start, extent);
}

/* `extent` is what must move between the object and its mirror. */
static cl_event create_command(const struct request *request, cl_mem memory, char *address,
                               struct extent extent) {
    if (!memory->mirror || extent_size(extent) == 0)
        return command_create_empty(request, 1, &memory);
    struct place host = {NULL, box_at(memory, address, extent)};
    struct place device = {memory,
                           box_at(memory, memory->data + (address - memory->mirror), extent)};
    return request->type == CL_COMMAND_UNMAP_MEM_OBJECT
               ? transfer_create(request, device, host, extent)
               : transfer_create(request, host, device, extent);
}

static void *map(const struct request *request, cl_mem memory, cl_map_flags flags, size_t offset,
                 struct extent extent) {
    struct extent none = {0};
    char *address = (memory->mirror ? memory->mirror : memory->data) + offset;
    if (!check_map_flags(memory, flags) ||
        !memory_add_mapping(memory, address, flags == CL_MAP_READ ? none : extent))
        return NULL;
    cl_event command = create_command(request, memory, address,
                                      flags == CL_MAP_WRITE_INVALIDATE_REGION ? none : extent);
    if (command && command_enqueue(request, command) == CL_SUCCESS)
        return address;
    memory_remove_mapping(memory, address);
    return NULL;
}

void *clEnqueueMapBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking,
                         cl_map_flags map_flags, size_t offset, size_t size, cl_uint num_events,
                         const cl_event *wait_list, cl_event *event, cl_int *errcode_ret) {
    struct request request = {CL_COMMAND_MAP_BUFFER, queue, num_events, wait_list, event, blocking};
    bool valid = begin_request(__func__, &request) && check_buffer(queue, buffer, "buffer") &&
                 REQUIRE(size > 0, CL_INVALID_VALUE, "size is 0") &&
                 check_buffer_range(buffer, offset, size, "buffer");
    return call_result(valid ? map(&request, buffer, map_flags, offset, line_extent(size)) : NULL,
                       errcode_ret);
}

void *clEnqueueMapImage(cl_command_queue queue, cl_mem image, cl_bool blocking,
                        cl_map_flags map_flags, const size_t *origin, const size_t *region,
                        size_t *image_row_pitch, size_t *image_slice_pitch, cl_uint num_events,
                        const cl_event *wait_list, cl_event *event, cl_int *errcode_ret) {
    struct request request = {CL_COMMAND_MAP_IMAGE, queue, num_events, wait_list, event, blocking};
    struct place place;
    struct extent extent;
    if (!begin_request(__func__, &request) ||
        !find_image_region(queue, image, "image", origin, region, &place, &extent) ||
        !REQUIRE(image_row_pitch, CL_INVALID_VALUE, "image_row_pitch is null") ||
        !REQUIRE(image_slice_pitch || !image_has_slices(image->type), CL_INVALID_VALUE,
                 "image_slice_pitch is null, but the image has slices"))
        return call_result(NULL, errcode_ret);
    *image_row_pitch = image->image.row_pitch;
    if (image_slice_pitch)
        *image_slice_pitch = image_has_slices(image->type) ? image->image.slice_pitch : 0;
    return call_result(
        map(&request, image, map_flags, (size_t)(place.box.start - image->data), extent),
        errcode_ret);
}

cl_int clEnqueueUnmapMemObject(cl_command_queue queue, cl_mem memobj, void *mapped_ptr,
                               cl_uint num_events, const cl_event *wait_list, cl_event *event) {
    struct request request = {
        CL_COMMAND_UNMAP_MEM_OBJECT, queue, num_events, wait_list, event, false};
    if (!begin_request(__func__, &request) || !check_memory(queue, memobj, "memobj"))
        return call_status();
    struct extent written;
    if (!REQUIRE(memory_find_mapping(memobj, mapped_ptr, &written), CL_INVALID_VALUE,
                 "mapped_ptr is not a mapping of memobj"))
        return call_status();
    cl_event command = create_command(&request, memobj, mapped_ptr, written);
    if (!command)
        return call_status();
    memory_remove_mapping(memobj, mapped_ptr);
    return command_enqueue(&request, command);
}

cl_int clEnqueueMigrateMemObjects(cl_command_queue queue, cl_uint num_mem_objects,
                                  const cl_mem *mem_objects, cl_mem_migration_flags flags,
                                  cl_uint num_events, const cl_event *wait_list, cl_event *event) {
    struct request request = {
        CL_COMMAND_MIGRATE_MEM_OBJECTS, queue, num_events, wait_list, event, false};
    bool valid =
        begin_request(__func__, &request) && require_version_1_2() &&
        REQUIRE(num_mem_objects && mem_objects, CL_INVALID_VALUE, "mem_objects is null or empty") &&
        check_migration_flags(flags);
    for (cl_uint i = 0; valid && i < num_mem_objects; i++)
        valid = check_memory(queue, mem_objects[i], "an entry of mem_objects");
    if (valid)
        enqueue_holding(&request, num_mem_objects, mem_objects);
    return call_status();
}
