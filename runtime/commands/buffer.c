/* Buffers and sub-buffers: creating them, and the commands that read, write, copy and fill them. */
#include "runtime/commands/transfer.h"
#include "runtime/objects/svm.h"

static cl_mem create_buffer(cl_context context, cl_mem_flags flags, size_t size, void *host_ptr) {
    if (!check_context(context) || !check_memory_flags(flags) ||
        !check_buffer_size(context, size) || !check_host_pointer(flags, host_ptr))
        return NULL;
    cl_mem svm = flags & CL_MEM_USE_HOST_PTR ? svm_find(context, host_ptr) : NULL;
    if (svm && !require_svm_range(context, host_ptr, size, CL_INVALID_BUFFER_SIZE, "host_ptr"))
        return NULL;
    cl_mem buffer = memory_create(context, CL_MEM_OBJECT_BUFFER, flags, size, host_ptr);
    if (!buffer)
        return NULL;
    buffer->svm = retain(svm);
    struct extent all = line_extent(size);
    if (flags & CL_MEM_COPY_HOST_PTR || buffer->mirror)
        box_copy(packed_box(buffer->data, all), packed_box(host_ptr, all), all);
    return buffer;
}

cl_mem clCreateBuffer(cl_context context, cl_mem_flags flags, size_t size, void *host_ptr,
                      cl_int *errcode_ret) {
    begin_call(__func__);
    return call_result(create_buffer(context, flags, size, host_ptr), errcode_ret);
}

cl_mem clCreateBufferWithProperties(cl_context context, const cl_mem_properties *properties,
                                    cl_mem_flags flags, size_t size, void *host_ptr,
                                    cl_int *errcode_ret) {
    begin_call(__func__);
    bool valid =
        require_version_3_0() && check_context(context) && check_memory_properties(properties);
    cl_mem buffer = valid ? create_buffer(context, flags, size, host_ptr) : NULL;
    if (buffer)
        buffer->has_properties = properties != NULL;
    return call_result(buffer, errcode_ret);
}

cl_mem clCreateSubBuffer(cl_mem buffer, cl_mem_flags flags,
                         cl_buffer_create_type buffer_create_type, const void *buffer_create_info,
                         cl_int *errcode_ret) {
    begin_call(__func__);
    const cl_buffer_region *region = buffer_create_info;
    bool valid = REQUIRE(is_buffer(buffer), CL_INVALID_MEM_OBJECT, "buffer is not a buffer") &&
                 REQUIRE(!buffer->parent, CL_INVALID_MEM_OBJECT, "buffer is itself a sub-buffer") &&
                 inherit_memory_flags(buffer, &flags) &&
                 REQUIRE(buffer_create_type == CL_BUFFER_CREATE_TYPE_REGION, CL_INVALID_VALUE,
                         "buffer_create_type is 0x%X", buffer_create_type) &&
                 REQUIRE(region, CL_INVALID_VALUE, "buffer_create_info is null") &&
                 REQUIRE(region->size > 0, CL_INVALID_BUFFER_SIZE, "the region's size is 0") &&
                 check_buffer_range(buffer, region->origin, region->size, "buffer") &&
                 REQUIRE(region->origin % DEVICE_ALIGNMENT == 0, CL_MISALIGNED_SUB_BUFFER_OFFSET,
                         "the region's origin %zu is not a multiple of %d", region->origin,
                         DEVICE_ALIGNMENT);
    return call_result(valid ? memory_create_view(buffer, CL_MEM_OBJECT_BUFFER, flags,
                                                  region->origin, region->size)
                             : NULL,
                       errcode_ret);
}

/* Stretches */

static bool find_stretch(const struct request *request, cl_mem buffer, size_t offset, size_t size,
                         const char *argument, struct place *place) {
    bool may_be_empty = has_version_3_0() || request->type == CL_COMMAND_FILL_BUFFER;
    if (!check_buffer(request->queue, buffer, argument) ||
        !REQUIRE(size > 0 || may_be_empty, CL_INVALID_VALUE, "size is 0") ||
        !check_buffer_range(buffer, offset, size, argument))
        return false;
    *place = (struct place){buffer, packed_box(buffer->data + offset, line_extent(size))};
    return true;
}

static cl_int transfer_stretch(const char *call, const struct request *request,
                               enum host_access access, cl_mem buffer, size_t offset, size_t size,
                               const void *ptr) {
    struct place place;
    if (!begin_request(call, request) ||
        !find_stretch(request, buffer, offset, size, "buffer", &place) ||
        !REQUIRE(ptr, CL_INVALID_VALUE, "ptr is null"))
        return call_status();
    struct extent extent = line_extent(size);
    return enqueue_host_copy(request, access, place, packed_box(ptr, extent), extent);
}

cl_int clEnqueueReadBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset,
                           size_t size, void *ptr, cl_uint num_events, const cl_event *wait_list,
                           cl_event *event) {
    struct request request = {
        CL_COMMAND_READ_BUFFER, queue, num_events, wait_list, event, blocking};
    return transfer_stretch(__func__, &request, HOST_READS, buffer, offset, size, ptr);
}

cl_int clEnqueueWriteBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset,
                            size_t size, const void *ptr, cl_uint num_events,
                            const cl_event *wait_list, cl_event *event) {
    struct request request = {
        CL_COMMAND_WRITE_BUFFER, queue, num_events, wait_list, event, blocking};
    return transfer_stretch(__func__, &request, HOST_WRITES, buffer, offset, size, ptr);
}

cl_int clEnqueueCopyBuffer(cl_command_queue queue, cl_mem src_buffer, cl_mem dst_buffer,
                           size_t src_offset, size_t dst_offset, size_t size, cl_uint num_events,
                           const cl_event *wait_list, cl_event *event) {
    struct request request = {CL_COMMAND_COPY_BUFFER, queue, num_events, wait_list, event, false};
    struct place source, target;
    if (!begin_request(__func__, &request) ||
        !find_stretch(&request, src_buffer, src_offset, size, "src_buffer", &source) ||
        !find_stretch(&request, dst_buffer, dst_offset, size, "dst_buffer", &target))
        return call_status();
    return enqueue_copy(&request, target, source, line_extent(size));
}

cl_int clEnqueueFillBuffer(cl_command_queue queue, cl_mem buffer, const void *pattern,
                           size_t pattern_size, size_t offset, size_t size, cl_uint num_events,
                           const cl_event *wait_list, cl_event *event) {
    struct request request = {CL_COMMAND_FILL_BUFFER, queue, num_events, wait_list, event, false};
    struct place target;
    if (!begin_request(__func__, &request) || !require_version_1_2() ||
        !find_stretch(&request, buffer, offset, size, "buffer", &target) ||
        !check_pattern(pattern, pattern_size, offset, size))
        return call_status();
    return enqueue_fill(&request, target, pattern, pattern_size, line_extent(size));
}

/* Rectangles */

/* One side of a rectangular transfer, as the application describes it. */
struct rectangle {
    const char *name;
    const size_t *origin;
    size_t row_pitch, slice_pitch;
};

static bool read_region(const size_t *region, struct extent *extent) {
    if (!REQUIRE(region && region[0] && region[1] && region[2], CL_INVALID_VALUE,
                 "region is null or has a 0"))
        return false;
    *extent = (struct extent){region[0], region[1], region[2]};
    return true;
}

/* Adds the offset of a byte to `*sum`. False if that overflows. */
static bool add_offset(size_t *sum, const struct box *box, size_t x, size_t y, size_t z) {
    return !__builtin_mul_overflow(y, box->row_pitch, &y) &&
           !__builtin_mul_overflow(z, box->slice_pitch, &z) &&
           !__builtin_add_overflow(*sum, x, sum) && !__builtin_add_overflow(*sum, y, sum) &&
           !__builtin_add_overflow(*sum, z, sum);
}

static bool find_box(const void *base, size_t size, struct rectangle rectangle,
                     struct extent extent, struct box *box) {
    const size_t *origin = rectangle.origin;
    size_t slice_size = 0, first = 0;
    box->row_pitch = rectangle.row_pitch ? rectangle.row_pitch : extent.width;
    bool fits = !__builtin_mul_overflow(box->row_pitch, extent.rows, &slice_size);
    box->slice_pitch = rectangle.slice_pitch ? rectangle.slice_pitch : slice_size;
    if (!REQUIRE(origin, CL_INVALID_VALUE, "%s_origin is null", rectangle.name) ||
        !REQUIRE(box->row_pitch >= extent.width, CL_INVALID_VALUE,
                 "%s_row_pitch is less than region[0]", rectangle.name) ||
        !REQUIRE(box->slice_pitch >= slice_size, CL_INVALID_VALUE,
                 "%s_slice_pitch is less than region[1] rows", rectangle.name))
        return false;
    fits = fits && add_offset(&first, box, origin[0], origin[1], origin[2]);
    size_t end = first;
    fits = fits && add_offset(&end, box, extent.width, extent.rows - 1, extent.slices - 1);
    if (!REQUIRE(fits && end <= size, CL_INVALID_VALUE, "region at %s_origin is out of bounds",
                 rectangle.name))
        return false;
    box->start = (char *)base + first;
    return true;
}

static bool find_rectangle(cl_mem buffer, struct rectangle rectangle, struct extent extent,
                           struct place *place) {
    place->memory = buffer;
    return find_box(buffer->data, buffer->size, rectangle, extent, &place->box);
}

static cl_int transfer_rectangle(const char *call, const struct request *request,
                                 enum host_access access, cl_mem buffer, struct rectangle inside,
                                 struct rectangle outside, const size_t *region, const void *ptr) {
    struct extent extent;
    struct place place;
    struct box host;
    if (!begin_request(call, request) || !check_buffer(request->queue, buffer, "buffer") ||
        !REQUIRE(ptr, CL_INVALID_VALUE, "ptr is null") || !read_region(region, &extent) ||
        !find_rectangle(buffer, inside, extent, &place) ||
        !find_box(ptr, PTRDIFF_MAX, outside, extent, &host))
        return call_status();
    return enqueue_host_copy(request, access, place, host, extent);
}

cl_int clEnqueueReadBufferRect(cl_command_queue queue, cl_mem buffer, cl_bool blocking,
                               const size_t *buffer_origin, const size_t *host_origin,
                               const size_t *region, size_t buffer_row_pitch,
                               size_t buffer_slice_pitch, size_t host_row_pitch,
                               size_t host_slice_pitch, void *ptr, cl_uint num_events,
                               const cl_event *wait_list, cl_event *event) {
    struct request request = {
        CL_COMMAND_READ_BUFFER_RECT, queue, num_events, wait_list, event, blocking};
    struct rectangle inside = {"buffer", buffer_origin, buffer_row_pitch, buffer_slice_pitch};
    struct rectangle outside = {"host", host_origin, host_row_pitch, host_slice_pitch};
    return transfer_rectangle(__func__, &request, HOST_READS, buffer, inside, outside, region, ptr);
}

cl_int clEnqueueWriteBufferRect(cl_command_queue queue, cl_mem buffer, cl_bool blocking,
                                const size_t *buffer_origin, const size_t *host_origin,
                                const size_t *region, size_t buffer_row_pitch,
                                size_t buffer_slice_pitch, size_t host_row_pitch,
                                size_t host_slice_pitch, const void *ptr, cl_uint num_events,
                                const cl_event *wait_list, cl_event *event) {
    struct request request = {
        CL_COMMAND_WRITE_BUFFER_RECT, queue, num_events, wait_list, event, blocking};
    struct rectangle inside = {"buffer", buffer_origin, buffer_row_pitch, buffer_slice_pitch};
    struct rectangle outside = {"host", host_origin, host_row_pitch, host_slice_pitch};
    return transfer_rectangle(__func__, &request, HOST_WRITES, buffer, inside, outside, region,
                              ptr);
}

cl_int clEnqueueCopyBufferRect(cl_command_queue queue, cl_mem src_buffer, cl_mem dst_buffer,
                               const size_t *src_origin, const size_t *dst_origin,
                               const size_t *region, size_t src_row_pitch, size_t src_slice_pitch,
                               size_t dst_row_pitch, size_t dst_slice_pitch, cl_uint num_events,
                               const cl_event *wait_list, cl_event *event) {
    struct request request = {
        CL_COMMAND_COPY_BUFFER_RECT, queue, num_events, wait_list, event, false};
    struct rectangle from = {"src", src_origin, src_row_pitch, src_slice_pitch};
    struct rectangle to = {"dst", dst_origin, dst_row_pitch, dst_slice_pitch};
    struct extent extent;
    struct place source, target;
    if (!begin_request(__func__, &request) || !check_buffer(queue, src_buffer, "src_buffer") ||
        !check_buffer(queue, dst_buffer, "dst_buffer") || !read_region(region, &extent) ||
        !find_rectangle(src_buffer, from, extent, &source) ||
        !find_rectangle(dst_buffer, to, extent, &target) ||
        !REQUIRE(src_buffer != dst_buffer || source.box.row_pitch == target.box.row_pitch ||
                     source.box.slice_pitch == target.box.slice_pitch,
                 CL_INVALID_VALUE, "within one buffer, the row pitches and slice pitches differ"))
        return call_status();
    return enqueue_copy(&request, target, source, extent);
}
