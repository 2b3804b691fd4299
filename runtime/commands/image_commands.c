/* The commands that read, write, copy and fill images. */
#include "runtime/commands/transfer.h"
#include "runtime/objects/image.h"

#include <string.h>

bool find_image_region(cl_command_queue queue, cl_mem image, const char *argument,
                       const size_t *origin, const size_t *region, struct place *place,
                       struct extent *extent) {
    if (!check_image(queue, image, argument) ||
        !REQUIRE(origin && region, CL_INVALID_VALUE, "an origin or the region is null"))
        return false;
    const struct kernel_image *layout = &image->image;
    size_t sizes[3] = {layout->width, layout->height, (size_t)layout->depth * layout->layers};
    size_t pitches[3] = {layout->pixel_size, layout->row_pitch, layout->slice_pitch};
    if (image->type == CL_MEM_OBJECT_IMAGE1D_ARRAY) { /* its layers are the second coordinate */
        sizes[1] = layout->layers;
        sizes[2] = 1;
        pitches[1] = layout->slice_pitch;
    }
    *place = (struct place){image, {image->data, pitches[1], pitches[2]}};
    for (unsigned i = 0; i < 3; i++) {
        if (!REQUIRE(region[i] > 0 && origin[i] < sizes[i] && region[i] <= sizes[i] - origin[i],
                     CL_INVALID_VALUE,
                     "in dimension %u, a region of %zu at %zu does not suit the %zu of %s", i,
                     region[i], origin[i], sizes[i], argument))
            return false;
        place->box.start += origin[i] * pitches[i];
    }
    *extent = (struct extent){region[0] * layout->pixel_size, region[1], region[2]};
    return true;
}

/* Fills in the pitches that are 0. */
static bool complete_host_box(cl_mem image, struct extent extent, struct box *host) {
    bool layers_are_rows = image->type == CL_MEM_OBJECT_IMAGE1D_ARRAY;
    if (!host->row_pitch)
        host->row_pitch = extent.width;
    size_t slice_size = host->row_pitch * (layers_are_rows ? 1 : extent.rows);
    if (!REQUIRE(host->start, CL_INVALID_VALUE, "ptr is null") ||
        !REQUIRE(host->row_pitch >= extent.width, CL_INVALID_VALUE,
                 "row_pitch is less than a row of the region") ||
        !REQUIRE(!host->slice_pitch || image_has_slices(image->type), CL_INVALID_VALUE,
                 "slice_pitch is not 0, but the image has no slices") ||
        !REQUIRE(!host->slice_pitch || host->slice_pitch >= slice_size, CL_INVALID_VALUE,
                 "slice_pitch is less than a slice of the region"))
        return false;
    if (!host->slice_pitch)
        host->slice_pitch = slice_size;
    if (layers_are_rows)
        host->row_pitch = host->slice_pitch;
    return true;
}

static cl_int transfer_image(const char *call, const struct request *request,
                             enum host_access access, cl_mem image, const size_t *origin,
                             const size_t *region, struct box host) {
    struct place place;
    struct extent extent;
    if (!begin_request(call, request) ||
        !find_image_region(request->queue, image, "image", origin, region, &place, &extent) ||
        !complete_host_box(image, extent, &host))
        return call_status();
    return enqueue_host_copy(request, access, place, host, extent);
}

cl_int clEnqueueReadImage(cl_command_queue queue, cl_mem image, cl_bool blocking,
                          const size_t *origin, const size_t *region, size_t row_pitch,
                          size_t slice_pitch, void *ptr, cl_uint num_events,
                          const cl_event *wait_list, cl_event *event) {
    struct request request = {CL_COMMAND_READ_IMAGE, queue, num_events, wait_list, event, blocking};
    struct box host = {ptr, row_pitch, slice_pitch};
    return transfer_image(__func__, &request, HOST_READS, image, origin, region, host);
}

cl_int clEnqueueWriteImage(cl_command_queue queue, cl_mem image, cl_bool blocking,
                           const size_t *origin, const size_t *region, size_t row_pitch,
                           size_t slice_pitch, const void *ptr, cl_uint num_events,
                           const cl_event *wait_list, cl_event *event) {
    struct request request = {
        CL_COMMAND_WRITE_IMAGE, queue, num_events, wait_list, event, blocking};
    struct box host = {(char *)ptr, row_pitch, slice_pitch};
    return transfer_image(__func__, &request, HOST_WRITES, image, origin, region, host);
}

static bool have_same_format(cl_mem a, cl_mem b) {
    return a->image.channel_order == b->image.channel_order &&
           a->image.channel_type == b->image.channel_type;
}

cl_int clEnqueueCopyImage(cl_command_queue queue, cl_mem src_image, cl_mem dst_image,
                          const size_t *src_origin, const size_t *dst_origin, const size_t *region,
                          cl_uint num_events, const cl_event *wait_list, cl_event *event) {
    struct request request = {CL_COMMAND_COPY_IMAGE, queue, num_events, wait_list, event, false};
    struct place source, target;
    struct extent extent;
    if (!begin_request(__func__, &request) ||
        !find_image_region(queue, src_image, "src_image", src_origin, region, &source, &extent) ||
        !find_image_region(queue, dst_image, "dst_image", dst_origin, region, &target, &extent) ||
        !REQUIRE(have_same_format(src_image, dst_image), CL_IMAGE_FORMAT_MISMATCH,
                 "src_image and dst_image have different formats"))
        return call_status();
    return enqueue_copy(&request, target, source, extent);
}

static cl_int copy_with_buffer(const char *call, const struct request *request, cl_mem image,
                               const size_t *origin, const size_t *region, cl_mem buffer,
                               size_t offset) {
    bool to_buffer = request->type == CL_COMMAND_COPY_IMAGE_TO_BUFFER;
    const char *image_name = to_buffer ? "src_image" : "dst_image";
    const char *buffer_name = to_buffer ? "dst_buffer" : "src_buffer";
    struct place pixels;
    struct extent extent;
    if (!begin_request(call, request) || !check_buffer(request->queue, buffer, buffer_name) ||
        !find_image_region(request->queue, image, image_name, origin, region, &pixels, &extent) ||
        !REQUIRE(image->parent != buffer, CL_INVALID_MEM_OBJECT, "%s was created from %s",
                 image_name, buffer_name) ||
        !check_buffer_range(buffer, offset, extent_size(extent), buffer_name))
        return call_status();
    struct place bytes = {buffer, packed_box(buffer->data + offset, extent)};
    return to_buffer ? enqueue_copy(request, bytes, pixels, extent)
                     : enqueue_copy(request, pixels, bytes, extent);
}

cl_int clEnqueueCopyImageToBuffer(cl_command_queue queue, cl_mem src_image, cl_mem dst_buffer,
                                  const size_t *src_origin, const size_t *region, size_t dst_offset,
                                  cl_uint num_events, const cl_event *wait_list, cl_event *event) {
    struct request request = {
        CL_COMMAND_COPY_IMAGE_TO_BUFFER, queue, num_events, wait_list, event, false};
    return copy_with_buffer(__func__, &request, src_image, src_origin, region, dst_buffer,
                            dst_offset);
}

cl_int clEnqueueCopyBufferToImage(cl_command_queue queue, cl_mem src_buffer, cl_mem dst_image,
                                  size_t src_offset, const size_t *dst_origin, const size_t *region,
                                  cl_uint num_events, const cl_event *wait_list, cl_event *event) {
    struct request request = {
        CL_COMMAND_COPY_BUFFER_TO_IMAGE, queue, num_events, wait_list, event, false};
    return copy_with_buffer(__func__, &request, dst_image, dst_origin, region, src_buffer,
                            src_offset);
}

cl_int clEnqueueFillImage(cl_command_queue queue, cl_mem image, const void *fill_color,
                          const size_t *origin, const size_t *region, cl_uint num_events,
                          const cl_event *wait_list, cl_event *event) {
    struct request request = {CL_COMMAND_FILL_IMAGE, queue, num_events, wait_list, event, false};
    struct place target;
    struct extent extent;
    if (!begin_request(__func__, &request) || !require_version_1_2() ||
        !find_image_region(queue, image, "image", origin, region, &target, &extent) ||
        !REQUIRE(fill_color, CL_INVALID_VALUE, "fill_color is null"))
        return call_status();
    union pixel_color color;
    memcpy(&color, fill_color, sizeof color);
    _Alignas(PIXEL_MAX_SIZE) char pixel[PIXEL_MAX_SIZE] = {0};
    pixel_encode(image_format_of(image), color, pixel);
    return enqueue_fill(&request, target, pixel, image->image.pixel_size, extent);
}
